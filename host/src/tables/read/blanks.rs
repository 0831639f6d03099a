//! Settles what a file's empty cells mean: not given where they follow a [design](super::design), and otherwise
//! what `--blank` says.

use foldhash::HashMap;

use super::design::{Design, Pattern, Placed, Purpose};
use super::part::{Part, check_size};
use super::{Account, Request, token};
use crate::tables::Blank;
use crate::tables::rows::{FormIndex, Forms};
use crate::tables::text::{counted, fold};
use crate::{Error, Result};

const COMPLETE: u32 = u32::MAX;

/// Which cells of each row are not empty. `NA` fills a cell.
#[derive(Default)]
pub struct Filled {
    patterns: Forms,
    index: FormIndex,
    pattern_of_row: Vec<u32>,
}

/// The message for empty cells that could mean either.
pub fn ask(finding: &str) -> String {
    format!(
        "{finding}, and the file does not show why. The two readings give very different scores, so say which \
         holds: --blank wrong if the questions were skipped, or --blank not-given if they were never shown"
    )
}

impl Filled {
    /// Adds a row with these filled columns, or one without empty cells.
    #[inline]
    pub fn push(&mut self, columns: Option<&[u16]>) {
        let pattern = columns.map_or(COMPLETE, |columns| self.index.intern(&mut self.patterns, columns));
        self.pattern_of_row.push(pattern);
    }

    pub fn append(&mut self, other: &Self) {
        let patterns = self.index.intern_all(&mut self.patterns, &other.patterns);
        let renumbered = |&pattern: &u32| patterns.get(pattern as usize).copied().unwrap_or(COMPLETE);
        self.pattern_of_row.extend(other.pattern_of_row.iter().map(renumbered));
    }

    /// Adds the skipped questions to `part`. `locate` gives the file's row and column for an examinee and item.
    pub fn settle(
        &self,
        part: &mut Part,
        request: &Request<'_>,
        account: &mut Account,
        locate: impl Fn(usize, usize) -> (u32, usize),
    ) -> Result<()> {
        if self.patterns.len() == 0 {
            return Ok(());
        }
        let all: Vec<u16> = (0..part.columns.len()).map(|column| column as u16).collect();
        let mut patterns: Vec<_> =
            self.patterns.iter().chain([&*all]).map(|columns| Pattern { columns, rows: 0 }).collect();
        let pattern_of = |row: usize| (self.pattern_of_row[row] as usize).min(self.patterns.len());
        (0..part.rows.len()).for_each(|row| patterns[pattern_of(row)].rows += 1);

        let blank = request.options.reading.blank;
        let purpose = Purpose { skips_are_wrong: blank == Some(Blank::Wrong), is_scoring: request.is_closed };
        let design = match blank {
            Some(Blank::AllWrong) => Design::single(all.len()),
            _ => Design::find(&patterns, all.len(), known_forms(part, request), purpose),
        };
        let placed: Vec<Placed<'_>> = patterns.iter().map(|pattern| design.place(pattern.columns)).collect();
        let skips = |pattern: usize| placed[pattern].form.len() - patterns[pattern].columns.len();
        let skipped_in = |pattern: usize| {
            let filled = patterns[pattern].columns;
            placed[pattern].form.iter().copied().filter(move |column| filled.binary_search(column).is_err())
        };
        let skipped: usize = (0..patterns.len()).map(|pattern| patterns[pattern].rows * skips(pattern)).sum();
        let empty: usize = patterns.iter().map(|it| it.rows * (all.len() - it.columns.len())).sum();
        let refuse = |is_culprit: &dyn Fn(usize) -> bool, message: String| -> Result<(), Error> {
            let Some(row) = (0..part.rows.len()).find(|&row| is_culprit(pattern_of(row))) else {
                return Ok(());
            };
            let (line, column) = locate(row, skipped_in(pattern_of(row)).next().map_or(0, usize::from));
            Err(part.header.cell_error(line, column, message))
        };
        if blank.is_none() {
            let finding = match skipped {
                1 => "this cell is empty".to_owned(),
                _ => format!("this cell and {} are empty", counted(skipped.saturating_sub(1), "other")),
            };
            refuse(&|pattern| skips(pattern) > 0, ask(&finding))?;
        }
        let unclear = "the file seems to hold several forms, but this row's cannot be told. Write NA where a question \
                       was not given, or use --blank all-wrong if everyone was given every question";
        refuse(&|pattern| placed[pattern].is_guess && skips(pattern) > 0, unclear.to_owned())?;

        check_size(&part.header.path, 0, part.rows.cells.len() + skipped)?;
        if skipped > 0 {
            part.rows.rewrite(skipped, |row, cells| {
                if skips(pattern_of(row)) > 0 {
                    cells.extend(skipped_in(pattern_of(row)).map(|column| (column, token::SKIPPED)));
                }
            });
        }
        account.skipped += skipped;
        account.empty_by_design += empty - skipped;
        let names = |form: &[u16]| {
            form.iter().map(|&column| part.columns[usize::from(column)].item.clone()).collect()
        };
        // Under a map the columns are positions, which say nothing about a later file.
        account.forms.extend(design.forms().filter(|_| request.options.map.is_none()).map(names));
        Ok(())
    }
}

/// The forms that the model remembers and whose columns this file has.
fn known_forms(part: &Part, request: &Request<'_>) -> Vec<Vec<u16>> {
    let columns: HashMap<String, u16> =
        part.columns.iter().map(|column| fold(&column.item)).zip(0..=u16::MAX).collect();
    let form = |names: &Vec<String>| {
        let mut form: Vec<u16> =
            names.iter().map(|name| columns.get(&fold(name)).copied()).collect::<Option<_>>()?;
        form.sort_unstable();
        form.dedup();
        Some(form)
    };
    request.options.reading.forms.iter().filter_map(form).collect()
}
