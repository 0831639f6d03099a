//! Which cells of each row are filled. `NA` fills a cell.

use std::cmp::Reverse;

use thetabox_files::text::{counted, quoted};
use thetabox_stats::responses::rows::{SetIndex, Sets};

use super::item_column::ItemColumn;

const COMPLETE: u32 = u32::MAX;

/// The filled columns of the rows read so far.
#[derive(Default)]
pub struct Filled {
    patterns: Sets,
    index: SetIndex,
    pub pattern_of_row: Vec<u32>,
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

    /// None if no cell is empty.
    pub fn patterns(&self, width: usize) -> Option<Patterns<'_>> {
        let all = || (0..width).map(|column| column as u16).collect();
        (self.patterns.len() > 0).then(|| Patterns { filled: self, width, all: all() })
    }
}

/// A whole file's filled columns.
pub struct Patterns<'a> {
    filled: &'a Filled,
    pub width: usize,
    all: Vec<u16>,
}

/// The filled columns that some rows have in common.
#[derive(Debug, Clone, Copy)]
pub struct Pattern<'a> {
    pub columns: &'a [u16],
    pub rows: usize,
    /// What [`Patterns::number`] gives for these rows.
    pub number: usize,
}

/// How many of some rows filled each column.
pub struct Tally {
    pub rows: usize,
    pub filled: Vec<usize>,
}

impl Patterns<'_> {
    pub fn rows(&self) -> usize {
        self.filled.pattern_of_row.len()
    }

    pub fn all_columns(&self) -> Vec<u16> {
        self.all.clone()
    }

    /// Rows with the same number have the same pattern.
    pub fn number(&self, row: usize) -> usize {
        (self.filled.pattern_of_row[row] as usize).min(self.filled.patterns.len())
    }

    pub fn filled(&self, row: usize) -> &[u16] {
        self.numbered(self.number(row))
    }

    fn numbered(&self, number: usize) -> &[u16] {
        if number < self.filled.patterns.len() { self.filled.patterns.get(number) } else { &self.all }
    }

    /// The distinct patterns of `rows`, without the empty one.
    pub fn among(&self, rows: impl IntoIterator<Item = usize>) -> Vec<Pattern<'_>> {
        let mut numbers: Vec<usize> = rows.into_iter().map(|row| self.number(row)).collect();
        numbers.sort_unstable();
        let pattern =
            |run: &[usize]| Pattern { columns: self.numbered(run[0]), rows: run.len(), number: run[0] };
        numbers.chunk_by(PartialEq::eq).map(pattern).filter(|pattern| !pattern.columns.is_empty()).collect()
    }

    pub fn tally(&self, rows: impl IntoIterator<Item = usize>) -> Tally {
        Tally::of(&self.among(rows), self.width)
    }

    /// What the file looks like, in a sentence.
    pub fn describe(&self, columns: &[ItemColumn]) -> String {
        const SHOWN: usize = 3;
        let mut patterns = self.among(0..self.rows());
        patterns.sort_by_key(|pattern| Reverse((pattern.rows, pattern.columns.len())));
        let name = |column: u16| quoted(&columns[usize::from(column)].item);
        let run = |run: &[u16]| match *run {
            [first, .., last] => format!("{} to {}", name(first), name(last)),
            _ => name(run[0]),
        };
        let line = |pattern: &Pattern<'_>| {
            let runs: Vec<&[u16]> = pattern.columns.chunk_by(|one, next| one + 1 == *next).collect();
            let answered = match runs.len() {
                ..=SHOWN => runs.into_iter().map(run).collect::<Vec<_>>().join(" and "),
                _ => format!("{} scattered items", pattern.columns.len()),
            };
            format!("{} with {answered}", counted(pattern.rows, "row"))
        };
        // Among many patterns, one that a single row has says nothing of the file.
        let is_telling = |pattern: &&Pattern<'_>| pattern.rows > 1 || patterns.len() <= SHOWN;
        let mut lines: Vec<String> = patterns.iter().take(SHOWN).take_while(is_telling).map(line).collect();
        let (others, noun) = (&patterns[lines.len()..], if lines.is_empty() { "row" } else { "other row" });
        let lengths = || others.iter().map(|pattern| pattern.columns.len());
        if let Some((least, most)) = lengths().min().zip(lengths().max()) {
            let rows = counted(others.iter().map(|pattern| pattern.rows).sum(), noun);
            let range = if least == most { most.to_string() } else { format!("{least} to {most}") };
            lines.push(format!("{rows} with {range} answers"));
        }
        format!("The file has {}, and {}", counted(self.width, "item"), lines.join("; "))
    }
}

impl Tally {
    pub fn of<'a>(patterns: impl IntoIterator<Item = &'a Pattern<'a>>, width: usize) -> Self {
        let mut tally = Self { rows: 0, filled: vec![0; width] };
        for pattern in patterns {
            tally.rows += pattern.rows;
            pattern.columns.iter().for_each(|&column| tally.filled[usize::from(column)] += pattern.rows);
        }
        tally
    }

    pub fn add(&mut self, other: &Self) {
        self.rows += other.rows;
        self.filled.iter_mut().zip(&other.filled).for_each(|(filled, more)| *filled += more);
    }

    /// The columns that anyone filled.
    pub fn columns(&self) -> Vec<u16> {
        (0..=u16::MAX)
            .zip(&self.filled)
            .filter(|(_, filled)| **filled > 0)
            .map(|(column, _)| column)
            .collect()
    }

    /// How many columns most of these rows filled, and none of the `other` rows did.
    pub fn own_columns(&self, other: &Self) -> usize {
        self.filled
            .iter()
            .zip(&other.filled)
            .filter(|&(&here, &there)| 2 * here > self.rows && there == 0)
            .count()
    }
}
