//! The header that stands before each entry in flash. docs/reference/formats.md has its layout.

use crc::{Algorithm, Crc, Digest, NoTable};

/// No table, because a board has time to spare but no flash.
static DATA_CRC: Crc<u32, NoTable> =
    Crc::<u32, NoTable>::new(&Algorithm { init: 0x7777_7777, check: 0x741D_2ECE, ..crc::CRC_32_ISCSI });
static LENGTH_CRC: Crc<u16, NoTable> = Crc::<u16, NoTable>::new(&Algorithm {
    poly: 0x7458,
    check: 0xFB2B,
    residue: 0x1DFC,
    ..crc::CRC_16_IBM_SDLC
});

#[derive(Clone, Copy)]
pub(super) struct EntryHeader {
    pub checksum: u32,
    pub length: u16,
}

impl EntryHeader {
    pub const WIDTH: usize = 8;

    pub fn of(entry: &[u8]) -> Option<Self> {
        let mut checksum = Checksum::new();
        checksum.update(entry);
        Some(Self { checksum: checksum.finish(), length: entry.len().try_into().ok()? })
    }

    /// There is none in erased flash, in zeros, or where the length is damaged.
    pub fn from_bytes([a, b, c, d, low, high, check @ ..]: [u8; Self::WIDTH]) -> Option<Self> {
        let header =
            Self { checksum: u32::from_le_bytes([a, b, c, d]), length: u16::from_le_bytes([low, high]) };
        (!matches!(a, 0 | 0xFF) && check == header.length_check()).then_some(header)
    }

    pub fn to_bytes(self) -> [u8; Self::WIDTH] {
        let ([a, b, c, d], [low, high]) = (self.checksum.to_le_bytes(), self.length.to_le_bytes());
        let [check_low, check_high] = self.length_check();
        [a, b, c, d, low, high, check_low, check_high]
    }

    fn length_check(self) -> [u8; 2] {
        LENGTH_CRC.checksum(&self.length.to_le_bytes()).min(0xFFFE).to_le_bytes()
    }
}

/// An entry's checksum, taken piece by piece.
pub(super) struct Checksum(Digest<'static, u32, NoTable>);

impl Checksum {
    pub fn new() -> Self {
        Self(DATA_CRC.digest())
    }

    pub fn update(&mut self, piece: &[u8]) {
        self.0.update(piece);
    }

    /// Its first byte is never 0 or 0xFF, so that it differs from blank flash from the start.
    pub fn finish(self) -> u32 {
        let crc = self.0.finalize();
        crc ^ u32::from(matches!(crc as u8, 0 | 0xFF))
    }
}
