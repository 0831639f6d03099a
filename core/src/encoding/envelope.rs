//! The frame around every file: magic number, format version, length, postcard body and checksum.

use serde::{Deserialize, Serialize};

use super::Writer;
use crate::{Error, FileKind};

const HEADER_LEN: usize = 10;
const CHECKSUM_LEN: usize = 8;
/// The bytes that the frame adds to a body.
pub(crate) const FRAME_LEN: usize = HEADER_LEN + CHECKSUM_LEN;
/// Sixteen tables check a large model several times as fast as one, but take 32 KiB that a board cannot spare.
type Checksum =
    crc::Crc<u64, crc::Table<{ if usize::BITS == 64 || cfg!(target_family = "wasm") { 16 } else { 1 } }>>;
static CHECKSUM: Checksum = Checksum::new(&crc::CRC_64_XZ);

#[inline(never)] // Inside a larger function, a Cortex-M0 runs short of registers for the loop.
fn checksum_of(bytes: &[u8]) -> u64 {
    CHECKSUM.checksum(bytes)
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
    // A file that ends inside its magic number is reported as truncated, below.
    if kind.description().magic.iter().zip(bytes).any(|(expected, found)| expected != found) {
        let foreign = Error::NotThetabox { expected: kind };
        return Err(FileKind::of(bytes).map_or(foreign, |found| Error::WrongKind { expected: kind, found }));
    }
    let truncated = |expected| Error::Truncated { kind, found: bytes.len(), expected };
    let &[_, _, _, _, v0, v1, l0, l1, l2, l3] =
        bytes.first_chunk::<HEADER_LEN>().ok_or(truncated(FRAME_LEN))?;
    let version = u16::from_le_bytes([v0, v1]);
    if !(1..=kind.version()).contains(&version) {
        return Err(Error::Version { kind, found: version, supported: kind.version() });
    }
    let expected = (u32::from_le_bytes([l0, l1, l2, l3]) as usize).saturating_add(FRAME_LEN);
    let extra = bytes.len().checked_sub(expected).ok_or(truncated(expected))?;
    if extra > 0 {
        return Err(Error::TrailingBytes { kind, extra });
    }
    let (covered, stored) = bytes.split_last_chunk::<CHECKSUM_LEN>().ok_or(truncated(expected))?;
    let checksum = u64::from_le_bytes(*stored);
    if checksum_of(covered) != checksum {
        return Err(Error::Checksum { kind });
    }
    Ok((covered.get(HEADER_LEN..).unwrap_or_default(), checksum))
}

/// The format version that a frame's header announces.
pub fn version_of(bytes: &[u8]) -> Option<u16> {
    bytes.first_chunk().map(|&[_, _, _, _, low, high]| u16::from_le_bytes([low, high]))
}

/// The number of bytes that [`write()`] needs for `body`.
pub fn written_len(body: &impl Serialize) -> usize {
    let mut counter = Writer::new(&mut []);
    counter.encode(body);
    counter.len().saturating_add(FRAME_LEN)
}

/// Encodes and frames `body` at the start of `buffer`, and returns the part used.
pub fn write<'b>(kind: FileKind, body: &impl Serialize, buffer: &'b mut [u8]) -> Result<&'b [u8], Error> {
    write_as(kind, kind.version(), body, buffer)
}

/// Like [`write()`], for a `body` that an earlier `version` of the format can hold.
pub fn write_as<'b>(
    kind: FileKind,
    version: u16,
    body: &impl Serialize,
    buffer: &'b mut [u8],
) -> Result<&'b [u8], Error> {
    let mut out = Writer::new(body_of(buffer));
    out.encode(body);
    let length = out.len();
    frame_as(kind, version, buffer, length)
}

/// The part of `buffer` that a frame leaves for a body.
pub(crate) fn body_of(buffer: &mut [u8]) -> &mut [u8] {
    let end = buffer.len().saturating_sub(CHECKSUM_LEN);
    buffer.get_mut(HEADER_LEN..end).unwrap_or_default()
}

/// Frames the first `length` bytes of [`body_of`] the buffer, where they are.
pub(crate) fn frame(kind: FileKind, buffer: &mut [u8], length: usize) -> Result<&[u8], Error> {
    frame_as(kind, kind.version(), buffer, length)
}

fn frame_as(kind: FileKind, version: u16, buffer: &mut [u8], length: usize) -> Result<&[u8], Error> {
    let needed = length.saturating_add(FRAME_LEN);
    let too_small = Error::BufferTooSmall { kind, found: buffer.len(), needed };
    let file = buffer.get_mut(..needed).ok_or(too_small)?;
    let (covered, checksum) = file.split_last_chunk_mut::<CHECKSUM_LEN>().ok_or(too_small)?;
    let length = u32::try_from(length).map_err(|_| kind.malformed("it is larger than 4 GiB"))?;
    let ([m0, m1, m2, m3], [v0, v1]) = (kind.description().magic, version.to_le_bytes());
    let [l0, l1, l2, l3] = length.to_le_bytes();
    *covered.first_chunk_mut().ok_or(too_small)? = [m0, m1, m2, m3, v0, v1, l0, l1, l2, l3];
    *checksum = checksum_of(covered).to_le_bytes();
    Ok(file)
}
