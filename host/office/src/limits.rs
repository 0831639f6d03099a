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
/// Bytes in one recording.
pub const SOUND_BYTES: usize = 16 << 20;
/// Bytes in all the images and recordings of a bank, which a tablet holds in memory.
pub const BANK_MEDIA_BYTES: usize = 64 << 20;
/// Bytes in an XML file with its embedded files, or in a zip of questions.
pub const XML_BYTES: usize = 128 << 20;
/// Files in a package of questions.
pub const PACKAGE_FILES: usize = 200_000;
/// Elements in one XML file.
pub const ELEMENTS: usize = 4_000_000;
/// Elements within each other, in XML or HTML.
pub const NESTING: usize = 100;
/// Bytes of TeX in one formula.
pub const TEX_BYTES: usize = 4000;
/// Pictures in one question, option or passage.
pub const PICTURES: usize = 200;
/// Paragraphs in a passage that is joined from descriptions.
pub const PARAGRAPHS: usize = 1000;
/// Bytes in the passages of a file, if each is counted once for each of its questions.
pub const PASSAGE_BYTES: usize = 64 << 20;
