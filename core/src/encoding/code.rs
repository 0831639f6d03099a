//! Bytes as one line of capital letters and digits, which survives any serial port and suits QR codes.
//!
//! This is RFC 4648's base 32 without padding. It stands here because data-encoding, against which it is tested,
//! takes more flash than a small board has left, and has paths to a panic.

use core::fmt::{self, Write};

use crate::{Error, FileKind};

/// A framed file, displayed as text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Code<B>(pub B);

impl<B: AsRef<[u8]>> fmt::Display for Code<B> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        base32_digits(self.0.as_ref())
            .map(|digit| if digit < 26 { b'A' + digit } else { b'2' - 26 + digit })
            .try_for_each(|character| formatter.write_char(character.into()))
    }
}

impl Code<()> {
    /// Decodes `text` into `buffer`, for which the text's own length is always enough. No two texts decode alike.
    #[doc(hidden)]
    pub fn decode<'b>(kind: FileKind, text: &str, buffer: &'b mut [u8]) -> Result<&'b mut [u8], Error> {
        let garbled = kind.malformed("a character of the code is missing or wrong");
        let (mut held, mut bits, mut length) = (0_u32, 0, 0);
        for character in text.as_bytes().trim_ascii() {
            let digit = match character {
                b'A'..=b'Z' => character - b'A',
                b'2'..=b'7' => character - b'2' + 26,
                _ => return Err(garbled),
            };
            (held, bits) = (held << 5 | u32::from(digit), bits + 5);
            if bits >= 8 {
                bits -= 8;
                *buffer.get_mut(length).ok_or(garbled)? = (held >> bits) as u8;
                (held, length) = (held & ((1 << bits) - 1), length + 1);
            }
        }
        buffer.get_mut(..length).filter(|_| bits < 5 && held == 0).ok_or(garbled)
    }
}

/// Five bits at a time, highest first, with zeros after the last.
pub(crate) fn base32_digits(bytes: &[u8]) -> impl Iterator<Item = u8> {
    (0..bytes.len().saturating_mul(8)).step_by(5).map(|bit| {
        let byte = |at: usize| bytes.get(at).copied().unwrap_or(0);
        (u16::from_be_bytes([byte(bit / 8), byte(bit / 8 + 1)]) >> (11 - bit % 8)) as u8 & 31
    })
}

#[cfg(test)]
mod tests {
    extern crate std;
    use std::string::{String, ToString};
    use std::vec::Vec;

    use data_encoding::BASE32_NOPAD;
    use proptest::prelude::*;

    use super::{Code, FileKind};

    proptest! {
        #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn it_writes_and_reads_as_data_encoding_does(bytes: Vec<u8>, text in "[AAAQ27Z8a]{0,12}") {
            let decode = |text: &String| Code::decode(FileKind::Result, text, &mut [0; 200]).ok().map(|it| it.to_vec());
            let code = Code(&bytes).to_string();
            prop_assert_eq!(&code, &BASE32_NOPAD.encode(&bytes));
            prop_assert_eq!(decode(&code), Some(bytes));
            prop_assert_eq!(decode(&text), BASE32_NOPAD.decode(text.as_bytes()).ok());
        }
    }
}
