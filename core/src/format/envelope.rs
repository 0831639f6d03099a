//! The frame around every file: magic number, format version, length, postcard body and checksum.

use core::fmt;

use serde::{Deserialize, Serialize};

use super::Writer;
use crate::Error;

const HEADER_LEN: usize = 10;
const CHECKSUM_LEN: usize = 8;
/// The bytes that the frame adds to a body.
pub(crate) const FRAME_LEN: usize = HEADER_LEN + CHECKSUM_LEN;
/// Sixteen tables check a large model several times as fast as one, but take 32 KiB that a board cannot spare.
type Checksum = crc::Crc<u64, crc::Table<{ if usize::BITS == 64 { 16 } else { 1 } }>>;
static CHECKSUM: Checksum = Checksum::new(&crc::CRC_64_XZ);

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
    /// The sittings that `take` has given.
    Journal,
    /// One board's wrapped key.
    Provision,
    /// The office's key to the banks that it has sealed.
    RecoveryKey,
    /// An essay scorer, as `thetabox-writing essay train` writes it.
    EssayModel,
    /// A typo detector, as `thetabox-writing typos train` writes it.
    TypoModel,
}

impl FileKind {
    /// The kind that the magic number at the start of `bytes` announces.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        use FileKind::*;
        [Model, Bank, Result, Journal, Provision, RecoveryKey, EssayModel, TypoModel]
            .into_iter()
            .find(|kind| bytes.starts_with(&kind.magic()))
    }

    /// The format version that this release writes.
    pub const fn version(self) -> u16 {
        1
    }

    const fn magic(self) -> [u8; 4] {
        match self {
            Self::Model => *b"TBXM",
            Self::Bank => *b"TBXB",
            Self::Result => *b"TBXR",
            Self::Journal => *b"TBXJ",
            Self::Provision => *b"TBXP",
            Self::RecoveryKey => *b"TBXK",
            Self::EssayModel => *b"TBXE",
            Self::TypoModel => *b"TBXT",
        }
    }

    pub(crate) const fn malformed(self, cause: &'static str) -> Error {
        Error::Malformed { kind: self, cause }
    }

    pub(crate) const fn garbled(self) -> Error {
        self.malformed("its contents do not follow the format")
    }
}

impl fmt::Display for FileKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Model => "model",
            Self::Bank => "bank",
            Self::Result => "result",
            Self::Journal => "journal",
            Self::Provision => "provisioning",
            Self::RecoveryKey => "recovery key",
            Self::EssayModel => "essay model",
            Self::TypoModel => "typo model",
        })
    }
}

/// Checks the frame and decodes the body in place. Also returns the checksum, which identifies the file.
pub fn open<'a, T: Deserialize<'a>>(kind: FileKind, bytes: &'a [u8]) -> Result<(T, u64), Error> {
    let (body, checksum) = unframe(kind, bytes)?;
    Ok((decode(kind, body)?, checksum))
}

/// Decodes all of `bytes`, where postcard alone would pass over any that are left.
pub(crate) fn decode<'a, T: Deserialize<'a>>(kind: FileKind, bytes: &'a [u8]) -> Result<T, Error> {
    match postcard::take_from_bytes(bytes) {
        Ok((value, [])) => Ok(value),
        _ => Err(kind.garbled()),
    }
}

/// Checks the frame, and returns the body and the checksum.
pub fn unframe(kind: FileKind, bytes: &[u8]) -> Result<(&[u8], u64), Error> {
    match FileKind::of(bytes) {
        Some(found) if found != kind => return Err(Error::WrongKind { expected: kind, found }),
        None if !kind.magic().starts_with(bytes) => return Err(Error::NotThetabox { expected: kind }),
        _ => {}
    }
    let truncated = |expected| Error::Truncated { kind, found: bytes.len(), expected };
    let &[_, _, _, _, v0, v1, l0, l1, l2, l3] =
        bytes.first_chunk::<HEADER_LEN>().ok_or(truncated(FRAME_LEN))?;
    let version = u16::from_le_bytes([v0, v1]);
    if version != kind.version() {
        return Err(Error::Version { kind, found: version, supported: kind.version() });
    }
    let expected = (u32::from_le_bytes([l0, l1, l2, l3]) as usize).saturating_add(FRAME_LEN);
    let extra = bytes.len().checked_sub(expected).ok_or(truncated(expected))?;
    if extra > 0 {
        return Err(Error::TrailingBytes { kind, extra });
    }
    let (covered, stored) = bytes.split_last_chunk::<CHECKSUM_LEN>().ok_or(truncated(expected))?;
    let checksum = u64::from_le_bytes(*stored);
    if CHECKSUM.checksum(covered) != checksum {
        return Err(Error::Checksum { kind });
    }
    Ok((covered.get(HEADER_LEN..).unwrap_or_default(), checksum))
}

/// The number of bytes that [`write()`] needs for `body`.
pub fn written_len(body: &impl Serialize) -> usize {
    let mut counter = Writer::new(&mut []);
    counter.encode(body);
    counter.len().saturating_add(FRAME_LEN)
}

/// Encodes and frames `body` at the start of `buffer`, and returns the part used.
pub fn write<'b>(kind: FileKind, body: &impl Serialize, buffer: &'b mut [u8]) -> Result<&'b [u8], Error> {
    let mut out = Writer::new(body_of(buffer));
    out.encode(body);
    let length = out.len();
    frame(kind, buffer, length)
}

/// The part of `buffer` that a frame leaves for a body.
pub(crate) fn body_of(buffer: &mut [u8]) -> &mut [u8] {
    let end = buffer.len().saturating_sub(CHECKSUM_LEN);
    buffer.get_mut(HEADER_LEN..end).unwrap_or_default()
}

/// Frames the first `length` bytes of [`body_of`] the buffer, where they are.
pub(crate) fn frame(kind: FileKind, buffer: &mut [u8], length: usize) -> Result<&[u8], Error> {
    let needed = length.saturating_add(FRAME_LEN);
    let too_small = Error::BufferTooSmall { kind, found: buffer.len(), needed };
    let file = buffer.get_mut(..needed).ok_or(too_small)?;
    let (covered, checksum) = file.split_last_chunk_mut::<CHECKSUM_LEN>().ok_or(too_small)?;
    let length = u32::try_from(length).map_err(|_| kind.malformed("it is larger than 4 GiB"))?;
    let ([m0, m1, m2, m3], [v0, v1]) = (kind.magic(), kind.version().to_le_bytes());
    let [l0, l1, l2, l3] = length.to_le_bytes();
    *covered.first_chunk_mut().ok_or(too_small)? = [m0, m1, m2, m3, v0, v1, l0, l1, l2, l3];
    *checksum = CHECKSUM.checksum(covered).to_le_bytes();
    Ok(file)
}
