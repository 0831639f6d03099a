//! The largest tables that are read. Past a limit, reading stops at once with a message that names it.

/// Items in all the files of one command.
pub const ITEMS: usize = u16::MAX as usize;
/// Bytes in an id, an item's name or a group's name.
pub const NAME_BYTES: usize = 250;
/// Bytes in any other cell. Excel's longest cell fits in every script.
pub const CELL_BYTES: usize = 128 << 10;
/// Bytes in a row.
pub const ROW_BYTES: usize = 4 << 20;
/// Bytes that a gzip file or a workbook unpacks to, and in a [`Table`](crate::tables::Table).
pub const UNPACKED_BYTES: usize = 256 << 20;
/// Cells in a [`Table`](crate::tables::Table).
pub const TABLE_CELLS: usize = 20_000_000;
/// Cells in the used ranges of an OpenDocument workbook, which is unpacked whole.
pub const ODS_CELLS: usize = 5_000_000;

/// The message for a limit that was passed.
pub fn passed(limit: usize, what: &str) -> String {
    format!("there are more than {} {what}, which is the limit", crate::text::grouped(limit))
}
