//! A table on its way in: its header, then its rows in blocks.

use rayon::prelude::*;

use super::records::{Cuts, Span, each_record};
use super::{Header, Record, Sought, Source, layout};
use crate::{Error, Result, limits};

/// The top of a table is read until it has this many lines, or twice as many bytes as the longest row.
const TOP_LINES: usize = 100;
const BLOCKS_AT_ONCE: usize = 4;

/// Some whole rows.
pub struct Block {
    text: String,
    spans: Vec<Span>,
    delimiter: u8,
}

impl Block {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.spans.len()
    }

    /// Visits each row.
    pub fn each<E>(&self, visit: impl FnMut(Record<'_>) -> Result<(), E>) -> Result<(), E> {
        each_record(&self.text, &self.spans, self.delimiter, visit)
    }
}

/// The rows below a header.
pub struct Stream<'a> {
    /// The file.
    pub source: Source<'a>,
    delimiter: u8,
    /// Text that is in no block yet, and the rows before it.
    pending: String,
    lines: u32,
    more: bool,
    header_line: u32,
}

impl<'a> Stream<'a> {
    /// Finds the header. Also returns the first rows below it, cleaned and without their trailing empty cells.
    pub fn start(mut source: Source<'a>, sought: Sought<'_>) -> Result<(Self, Header, Vec<Vec<String>>)> {
        let (mut top, mut more) = (String::new(), true);
        while more
            && top.len() <= 2 * limits::ROW_BYTES
            && top.split(['\n', '\r']).nth(2 * TOP_LINES).is_none()
        {
            more = source.read_into(&mut top)?;
        }
        let delimiter = match source.sheet {
            Some(_) => b',',
            None if sought.may_be_spaced && layout::is_spaced(&top, !more)? => b' ',
            None => layout::delimiter(&top, !more)?,
        };
        let found = layout::find_header(&source.path, &top, delimiter, !more, sought.headings)?;
        let mut stream = Self { source, delimiter, pending: top, lines: 0, more, header_line: 0 };
        let Some((header, sample)) = found else {
            stream.next_block()?;
            return Err(stream
                .source
                .error("it is empty; a table needs a header at its top, and rows below"));
        };
        stream.header_line = header.line;
        Ok((stream, header, sample))
    }

    /// The next rows, unless the table has ended.
    pub fn next_block(&mut self) -> Result<Option<Block>> {
        let mut cuts = Cuts { lines: self.lines, ..Cuts::default() };
        loop {
            let quotes_close = cuts.extend(&self.pending, self.delimiter, !self.more);
            let refuse =
                |message: &str| self.source.error(format!("row {}: {message}", u64::from(cuts.lines) + 1));
            if !quotes_close {
                return Err(refuse(
                    "a cell starts with a quote (\") that is never closed; remove or close it",
                ));
            }
            if self.pending.len() - cuts.consumed > limits::ROW_BYTES {
                let limit = limits::passed(limits::ROW_BYTES, "bytes in this row");
                return Err(refuse(&format!("{limit}; look for a quote (\") that is never closed")));
            }
            if cuts.consumed > 0 || !self.more {
                break;
            }
            self.more = self.source.read_into(&mut self.pending)?;
        }
        let rest = self.pending.split_off(cuts.consumed);
        let text = std::mem::replace(&mut self.pending, rest);
        if self.lines < self.header_line {
            cuts.spans.retain(|span| span.line > self.header_line);
        }
        self.lines = cuts.lines;
        Ok((!text.is_empty()).then_some(Block { text, spans: cuts.spans, delimiter: self.delimiter }))
    }

    /// Runs `parse` on blocks side by side, and `merge` on the results in the order of the file. So the error
    /// reported is the file's first, whatever the number of threads.
    pub fn fold<Parsed: Send, E: From<Error> + Send>(
        &mut self,
        parse: impl Fn(&Block) -> Result<Parsed, E> + Sync,
        mut merge: impl FnMut(Parsed) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        let task = self.source.progress.task("Reading", self.source.length);
        let (mut blocks, mut parsed) = (Vec::new(), Vec::new());
        let mut failed = false;
        loop {
            let merge_and_read = || -> Result<Vec<Result<Block>>, E> {
                parsed.into_iter().try_for_each(|result: Result<Parsed, E>| merge(result?))?;
                let mut next = Vec::new();
                while !failed
                    && next.len() < BLOCKS_AT_ONCE
                    && let Some(block) = self.next_block().transpose()
                {
                    failed = block.is_err();
                    task.advance(block.as_ref().map_or(0, |block| block.text.len() as u64))?;
                    next.push(block);
                }
                Ok(next)
            };
            let parse_all = || blocks.into_par_iter().map(|block: Result<Block>| parse(&block?)).collect();
            let (next, results): (_, Vec<_>) = rayon::join(merge_and_read, parse_all);
            (blocks, parsed) = (next?, results);
            if blocks.is_empty() && parsed.is_empty() {
                return Ok(());
            }
        }
    }
}
