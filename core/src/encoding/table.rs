//! Fixed-width records in borrowed bytes. postcard can neither seek nor borrow `&[f32]`; this can do both.

use core::marker::PhantomData;
use core::ops::Range;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A value with a fixed-width, little-endian encoding.
pub trait Record: Sized {
    /// The width in bytes.
    const WIDTH: usize;

    /// Decodes the record at the start of `bytes` and moves past it.
    fn take(bytes: &mut &[u8]) -> Option<Self>;

    /// Appends the encoding to `out`.
    fn put(&self, out: &mut impl Extend<u8>);
}

macro_rules! number_records {
    ($($number:ty),*) => {$(
        impl Record for $number {
            const WIDTH: usize = size_of::<Self>();

            #[inline]
            fn take(bytes: &mut &[u8]) -> Option<Self> {
                let (first, rest) = bytes.split_first_chunk()?;
                *bytes = rest;
                Some(Self::from_le_bytes(*first))
            }

            fn put(&self, out: &mut impl Extend<u8>) {
                out.extend(self.to_le_bytes());
            }
        }
    )*};
}
number_records!(u8, u16, u32, u64, f32);

impl<const N: usize> Record for [u8; N] {
    const WIDTH: usize = N;

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let first;
        (first, *bytes) = bytes.split_first_chunk()?;
        Some(*first)
    }

    fn put(&self, out: &mut impl Extend<u8>) {
        out.extend(self.iter().copied());
    }
}

/// Defines a struct that is a [`Record`] of its fields, in order and without padding.
macro_rules! record {
    ($(#[$meta:meta])* pub struct $name:ident { $($(#[$doc:meta])* pub $field:ident: $kind:ty,)* }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Default)]
        pub struct $name { $($(#[$doc])* pub $field: $kind,)* }

        impl $crate::encoding::Record for $name {
            const WIDTH: usize = 0 $(+ <$kind as $crate::encoding::Record>::WIDTH)*;

            #[inline]
            fn take(bytes: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: $crate::encoding::Record::take(bytes)?,)* })
            }

            fn put(&self, out: &mut impl Extend<u8>) {
                $($crate::encoding::Record::put(&self.$field, out);)*
            }
        }
    };
}
pub(crate) use record;

/// A borrowed array of records, with no alignment requirement.
#[derive(Debug, PartialEq)]
pub struct Table<'a, T> {
    bytes: &'a [u8],
    record: PhantomData<T>,
}

impl<'a, T: Record> Table<'a, T> {
    /// Views bytes that [`Record::put`] wrote. A partial last record is ignored.
    pub const fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, record: PhantomData }
    }

    /// The number of records.
    pub const fn len(&self) -> usize {
        self.bytes.len() / T::WIDTH
    }

    /// Whether there is no record.
    pub const fn is_empty(&self) -> bool {
        self.bytes.len() < T::WIDTH
    }

    /// The record at `index`.
    #[inline]
    pub fn get(&self, index: usize) -> Option<T> {
        T::take(&mut self.bytes.get(index.checked_mul(T::WIDTH)?..)?.get(..T::WIDTH)?)
    }

    /// The records in `range`.
    #[inline]
    pub fn slice(&self, range: Range<usize>) -> Option<Self> {
        self.bytes.get(range.start.checked_mul(T::WIDTH)?..range.end.checked_mul(T::WIDTH)?).map(Self::new)
    }

    /// Every record, in order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = T> + Clone + use<'a, T> {
        self.bytes.chunks_exact(T::WIDTH).filter_map(|mut bytes| T::take(&mut bytes))
    }
}

impl<'a, T> Table<'a, T> {
    /// The encoded records, which are cheaper to index than the table. `WIDTH` is the record's.
    #[inline]
    pub(crate) fn rows<const WIDTH: usize>(&self) -> &'a [[u8; WIDTH]] {
        self.bytes.as_chunks().0
    }
}

impl<'a> Table<'a, u8> {
    pub(crate) fn bytes(&self) -> &'a [u8] {
        self.bytes
    }
}

impl<T> Clone for Table<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Table<'_, T> {}

impl<T: Record> Default for Table<'_, T> {
    fn default() -> Self {
        Self::new(&[])
    }
}

impl<T> Serialize for Table<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.bytes)
    }
}

impl<'de: 'a, 'a, T: Record> Deserialize<'de> for Table<'a, T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = <&[u8]>::deserialize(deserializer)?;
        if bytes.len() % T::WIDTH == 0 {
            Ok(Self::new(bytes))
        } else {
            Err(de::Error::custom("partial record"))
        }
    }
}
