//! Cuts delimited text into blocks of whole rows, which threads can then split into cells on their own.

use csv_core::{ReadFieldResult, ReaderBuilder};
use memchr::{memchr, memchr2, memchr3, memrchr};

/// Separates the cells of a row that had quotes. No text holds it.
const UNQUOTED_SEPARATOR: u8 = 0;

/// A row of cells.
#[derive(Debug, Clone, Copy)]
pub struct Record<'a> {
    /// The row's number as a spreadsheet shows it.
    pub line: u32,
    /// The cells not yet taken.
    pub rest: Option<&'a str>,
    /// What stands between them.
    pub separator: u8,
}

impl Record<'_> {
    /// Passes over up to `most` empty cells, and returns how many.
    #[inline(always)]
    pub fn skip_empty(&mut self, most: usize) -> usize {
        let Some(rest) = self.rest else { return 0 };
        let (words, tail) = rest.as_bytes()[..most.min(rest.len())].as_chunks::<16>();
        let others = |word: &[u8; 16]| u128::from_le_bytes(*word) ^ u128::from_le_bytes([self.separator; 16]);
        let skipped = match words.iter().map(others).enumerate().find(|&(_, others)| others != 0) {
            Some((word, others)) => 16 * word + others.trailing_zeros() as usize / 8,
            None => 16 * words.len() + tail.iter().take_while(|&&byte| byte == self.separator).count(),
        };
        self.rest = Some(&rest[skipped..]);
        skipped
    }
}

impl<'a> Iterator for Record<'a> {
    type Item = &'a str;

    #[inline(always)]
    fn next(&mut self) -> Option<&'a str> {
        let rest = self.rest?;
        let end = rest.bytes().position(|byte| byte == self.separator);
        self.rest = end.map(|end| &rest[end + 1..]);
        Some(end.map_or(rest, |end| &rest[..end]))
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Span {
    pub line: u32,
    start: u32,
    end: u32,
    has_quotes: bool,
}

/// Where the rows of some text are. Empty lines are counted, and left out.
#[derive(Debug, Default)]
pub(super) struct Cuts {
    pub spans: Vec<Span>,
    /// The bytes of text that whole rows take up.
    pub consumed: usize,
    /// The rows before the first that is not whole.
    pub lines: u32,
}

impl Cuts {
    /// Finds the further whole rows of `text`. Returns false at a row whose quote is not closed as it should be.
    pub fn extend(&mut self, text: &str, delimiter: u8, is_last: bool) -> bool {
        let text = text.as_bytes();
        while self.consumed < text.len() {
            let rest = &text[self.consumed..];
            let (length, has_quotes) = match row_length(rest, delimiter) {
                RowEnd::StrayQuote => return false,
                RowEnd::InQuotes => return !is_last,
                // The next piece may go on with this row, or with the second half of its line end.
                RowEnd::At(length, _) if length + 1 >= rest.len() && !is_last => break,
                RowEnd::At(length, has_quotes) => (length, has_quotes),
            };
            self.lines = self.lines.saturating_add(1);
            if length > 0 {
                let start = self.consumed as u32;
                self.spans.push(Span { line: self.lines, start, end: start + length as u32, has_quotes });
            }
            let line_end = if rest[length..].starts_with(b"\r\n") { 2 } else { 1 };
            self.consumed += rest.len().min(length + line_end);
        }
        true
    }
}

enum RowEnd {
    /// The row's length, and whether it has a quoted cell.
    At(usize, bool),
    InQuotes,
    /// A quote that would swallow the rows below it.
    StrayQuote,
}

fn is_padding(byte: u8, delimiter: u8) -> bool {
    byte == b' ' && delimiter != b' '
}

#[inline]
fn row_length(text: &[u8], delimiter: u8) -> RowEnd {
    if let [b'\n' | b'\r', ..] = text {
        return RowEnd::At(0, false);
    }
    let (mut at, mut has_quotes) = (0, false);
    while let Some(found) = memchr3(b'\n', b'\r', b'"', &text[at..]) {
        let open = at + found;
        if text[open] != b'"' {
            return RowEnd::At(open, has_quotes);
        }
        at = open + 1;
        if text[..open]
            .iter()
            .rfind(|&&byte| !is_padding(byte, delimiter))
            .is_some_and(|&byte| byte != delimiter)
        {
            continue;
        }
        has_quotes = true;
        loop {
            let Some(inside) = memchr(b'"', &text[at..]) else { return RowEnd::InQuotes };
            at += inside + 1;
            if text.get(at) != Some(&b'"') {
                break;
            }
            at += 1;
        }
        let next = text[at..].iter().find(|&&byte| !is_padding(byte, delimiter));
        let ends_cell = next.is_none_or(|byte| [delimiter, b'\n', b'\r'].contains(byte));
        if !ends_cell && memchr2(b'\n', b'\r', &text[open..at]).is_some() {
            return RowEnd::StrayQuote;
        }
    }
    RowEnd::At(text.len(), has_quotes)
}

/// Calls `visit` with each of the rows of `text` at `spans`.
pub(super) fn each_record<E>(
    text: &str,
    spans: &[Span],
    delimiter: u8,
    mut visit: impl FnMut(Record<'_>) -> Result<(), E>,
) -> Result<(), E> {
    let (mut reader, mut unquoted) = (None, Vec::new());
    for &Span { line, start, end, has_quotes } in spans {
        let row = &text[start as usize..end as usize];
        if has_quotes {
            let reader = reader.get_or_insert_with(|| ReaderBuilder::new().delimiter(delimiter).build());
            unquote(row.as_bytes(), delimiter, reader, &mut unquoted);
            let row = str::from_utf8(&unquoted).expect("only ASCII was removed");
            visit(Record { line, rest: Some(row), separator: UNQUOTED_SEPARATOR })?;
        } else {
            visit(Record { line, rest: Some(row), separator: delimiter })?;
        }
    }
    Ok(())
}

/// R quotes only the first cell or two, so whatever follows the last quote is copied in one go.
fn unquote(mut row: &[u8], delimiter: u8, reader: &mut csv_core::Reader, cells: &mut Vec<u8>) {
    cells.clear();
    cells.resize(row.len() + 1, UNQUOTED_SEPARATOR);
    let plain_tail = memrchr(b'"', row).map_or(row.len(), |quote| row.len() - quote - 1);
    let mut length = 0;
    while row.len() > plain_tail {
        let indent = row
            .iter()
            .position(|&byte| !is_padding(byte, delimiter))
            .filter(|&at| row[at] == b'"')
            .unwrap_or(0);
        reader.reset();
        let (result, read, written) = reader.read_field(&row[indent..], &mut cells[length..]);
        row = &row[indent + read..];
        length += written + usize::from(matches!(result, ReadFieldResult::Field { .. }));
    }
    cells.truncate(length);
    cells.extend(row.iter().map(|&byte| if byte == delimiter { UNQUOTED_SEPARATOR } else { byte }));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_of_empty_cells_of_any_length_are_skipped_up_to_the_limit() {
        for (empty, most) in (0..50).flat_map(|empty| (0..70).map(move |most| (empty, most))) {
            let row = ",".repeat(empty) + "é,,,,,,,,,,,,,,1";
            let mut record = Record { line: 1, rest: Some(&row), separator: b',' };
            assert_eq!(record.skip_empty(most), empty.min(most));
            assert_eq!(record.rest, Some(&row[empty.min(most)..]));
        }
    }
}
