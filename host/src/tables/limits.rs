//! The largest tables that are read. Past a limit, reading stops at once with a message that names it.

/// Examinees in all the files of one command.
pub const EXAMINEES: usize = 16_000_000;
/// Items in all the files of one command.
pub const ITEMS: usize = u16::MAX as usize;
/// Responses in all the files of one command.
pub const RESPONSES: usize = 2_000_000_000;
/// Bytes in an id, an item's name or a group's name.
pub const NAME_BYTES: usize = 250;
/// Bytes in any other cell. Excel's longest cell fits in every script.
pub const CELL_BYTES: usize = 128 << 10;
/// Bytes in a row.
pub const ROW_BYTES: usize = 4 << 20;
/// Bytes that a gzip file or a workbook unpacks to, and in a [`Table`](super::Table).
pub const UNPACKED_BYTES: usize = 256 << 20;
/// Cells in a [`Table`](super::Table).
pub const TABLE_CELLS: usize = 20_000_000;
/// Cells in the used ranges of an OpenDocument workbook, which is unpacked whole.
pub const ODS_CELLS: usize = 5_000_000;
/// Bytes in a GIFT or Aiken file.
pub const QUESTION_FILE_BYTES: usize = 32 << 20;
/// Bytes in one image.
pub const IMAGE_BYTES: usize = 4 << 20;
/// Pixels in one image.
pub const IMAGE_PIXELS: usize = 25_000_000;
/// Bytes in all the images of a bank, which a tablet holds in memory.
pub const BANK_IMAGE_BYTES: usize = 64 << 20;

/// The message for a limit that was passed.
pub(crate) fn passed(limit: usize, what: &str) -> String {
    format!("there are more than {} {what}, which is the limit", super::text::grouped(limit))
}
