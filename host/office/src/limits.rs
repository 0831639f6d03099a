//! The most that a job reads, besides the limits of any table.

pub use thetabox_files::limits::*;

/// Examinees in all the files of one command.
pub const EXAMINEES: usize = 16_000_000;
/// Responses in all the files of one command.
pub const RESPONSES: usize = 2_000_000_000;
/// Bytes in a GIFT or Aiken file.
pub const QUESTION_FILE_BYTES: usize = 32 << 20;
/// Bytes in one image.
pub const IMAGE_BYTES: usize = 4 << 20;
/// Pixels in one image.
pub const IMAGE_PIXELS: usize = 25_000_000;
/// Bytes in all the images of a bank, which a tablet holds in memory.
pub const BANK_IMAGE_BYTES: usize = 64 << 20;
