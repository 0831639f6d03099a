//! The frame around every file: magic number, format version, length, postcard body and checksum.

use core::fmt;

use serde::{Deserialize, Serialize};

use crate::Error;

const HEADER_LEN: usize = 10;
const CHECKSUM_LEN: usize = 8;
static CHECKSUM: crc::Crc<u64> = crc::Crc::<u64>::new(&crc::CRC_64_XZ);

/// The kinds of file that thetabox writes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    /// Calibrated items, as `train` writes them.
    Model,
    /// An exam ready for a device, as `pack` writes it.
    Bank,
    /// One sitting's answers and score.
    Result,
}

impl FileKind {
    /// The kind that the magic number at the start of `bytes` announces.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        [Self::Model, Self::Bank, Self::Result].into_iter().find(|kind| bytes.starts_with(&kind.magic()))
    }

    /// The format version that this release writes.
    pub const fn version(self) -> u16 {
        match self {
            Self::Model | Self::Bank | Self::Result => 1,
        }
    }

    const fn magic(self) -> [u8; 4] {
        match self {
            Self::Model => *b"TBXM",
            Self::Bank => *b"TBXB",
            Self::Result => *b"TBXR",
        }
    }

    pub(crate) const fn malformed(self, cause: &'static str) -> Error {
        Error::Malformed { kind: self, cause }
    }
}

impl fmt::Display for FileKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Model => "model",
            Self::Bank => "bank",
            Self::Result => "result",
        })
    }
}

/// Checks the frame and decodes the body in place. Also returns the checksum, which identifies the file.
pub fn open<'a, T: Deserialize<'a>>(kind: FileKind, bytes: &'a [u8]) -> Result<(T, u64), Error> {
    match FileKind::of(bytes) {
        Some(found) if found != kind => return Err(Error::WrongKind { expected: kind, found }),
        None if !kind.magic().starts_with(bytes) => return Err(Error::NotThetabox { expected: kind }),
        _ => {}
    }
    let truncated = |expected| Error::Truncated { kind, found: bytes.len(), expected };
    let &[_, _, _, _, v0, v1, l0, l1, l2, l3] =
        bytes.first_chunk::<HEADER_LEN>().ok_or(truncated(HEADER_LEN + CHECKSUM_LEN))?;
    let version = u16::from_le_bytes([v0, v1]);
    if version != kind.version() {
        return Err(Error::Version { kind, found: version, supported: kind.version() });
    }
    let expected = (u32::from_le_bytes([l0, l1, l2, l3]) as usize).saturating_add(HEADER_LEN + CHECKSUM_LEN);
    let extra = bytes.len().checked_sub(expected).ok_or(truncated(expected))?;
    if extra > 0 {
        return Err(Error::TrailingBytes { kind, extra });
    }
    let (covered, stored) = bytes.split_last_chunk::<CHECKSUM_LEN>().ok_or(truncated(expected))?;
    let checksum = u64::from_le_bytes(*stored);
    if CHECKSUM.checksum(covered) != checksum {
        return Err(Error::Checksum { kind });
    }
    match postcard::take_from_bytes(covered.get(HEADER_LEN..).unwrap_or_default()) {
        Ok((body, [])) => Ok((body, checksum)),
        _ => Err(kind.malformed("its contents do not follow the format")),
    }
}

/// The number of bytes that [`seal`] writes for `body`.
pub fn sealed_len<T: Serialize>(kind: FileKind, body: &T) -> Result<usize, Error> {
    let size: usize = postcard::serialize_with_flavor(body, postcard::ser_flavors::Size::default())
        .map_err(|_| kind.malformed("it cannot be encoded"))?;
    Ok(size.saturating_add(HEADER_LEN + CHECKSUM_LEN))
}

/// Encodes and frames `body` at the start of `buffer`, and returns the part used.
pub fn seal<'b, T: Serialize>(kind: FileKind, body: &T, buffer: &'b mut [u8]) -> Result<&'b [u8], Error> {
    let needed = sealed_len(kind, body)?;
    let too_small = Error::BufferTooSmall { kind, found: buffer.len(), needed };
    let file = buffer.get_mut(..needed).ok_or(too_small)?;
    let (covered, checksum) = file.split_last_chunk_mut::<CHECKSUM_LEN>().ok_or(too_small)?;
    let (header, contents) = covered.split_first_chunk_mut::<HEADER_LEN>().ok_or(too_small)?;
    let length = u32::try_from(contents.len()).map_err(|_| kind.malformed("it is larger than 4 GiB"))?;
    let ([m0, m1, m2, m3], [v0, v1]) = (kind.magic(), kind.version().to_le_bytes());
    let [l0, l1, l2, l3] = length.to_le_bytes();
    *header = [m0, m1, m2, m3, v0, v1, l0, l1, l2, l3];
    postcard::to_slice(body, contents).map_err(|_| too_small)?;
    *checksum = CHECKSUM.checksum(covered).to_le_bytes();
    Ok(file)
}
