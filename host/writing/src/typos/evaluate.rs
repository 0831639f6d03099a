//! Measures a model on sentences whose typos are known.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use rayon::prelude::*;
use thetabox_files::tables::{Cell, TableRow, TableWriter};
use thetabox_files::{Error, Progress, Result};

use super::sentence::is_kanji;
use super::{Finding, Model, SoundWords};
use crate::characters::difference;
use crate::headings::read_table;
use crate::japanese::Dictionary;

/// A longer flag, in characters, points at nothing in particular.
const LONGEST_FLAG: usize = 6;

/// A sentence with one typo, and the same sentence without it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Example {
    /// With the typo.
    pub wrong: String,
    /// Corrected.
    pub right: String,
    /// The wrong characters; none where something is missing.
    pub characters: Range<usize>,
    /// The name that it is counted under.
    pub kind: String,
}

impl Example {
    /// The header of a table of examples.
    pub const COLUMNS: [&'static str; 5] = ["wrong", "right", "start", "end", "kind"];

    /// Takes the typo to be all that lies between the sentences' common start and common end. Its kind is
    /// `missing`, `extra`, `transposed`, `kanji` or `kana`.
    ///
    /// ```
    /// let example = thetabox_writing::typos::Example::new("本をを読む。", "本を読む。");
    /// assert_eq!((example.characters, &*example.kind), (2..3, "extra"));
    /// ```
    pub fn new(wrong: &str, right: &str) -> Self {
        let (typed, meant): (Vec<char>, Vec<char>) = (wrong.chars().collect(), right.chars().collect());
        let (start, typed, meant) = difference(&typed, &meant);
        let kind = match (typed, meant) {
            ([], _) => "missing",
            (_, []) => "extra",
            ([a, b], [c, d]) if (a, b) == (d, c) => "transposed",
            _ if typed.iter().chain(meant).copied().any(is_kanji) => "kanji",
            _ => "kana",
        };
        Self {
            wrong: wrong.into(),
            right: right.into(),
            characters: start..start + typed.len(),
            kind: kind.into(),
        }
    }

    /// Reads a table with `wrong` and `right`, and optionally `start`, `end` and `kind`.
    pub fn read(path: &Path, progress: Progress<'_>) -> Result<Vec<Self>> {
        let table = read_table(path, None, &["wrong", "right"], progress)?;
        let (wrong, right) = (table.require("wrong")?, table.require("right")?);
        let (span, kind) = (table.column("start").zip(table.column("end")), table.column("kind"));
        let example = |row: TableRow<'_>| {
            if row.text(wrong) == row.text(right) {
                return Err(
                    row.error(right, "this is the same as `wrong`; each row needs a typo and its fix")
                );
            }
            let mut example = Self::new(row.untouched(wrong), row.untouched(right));
            if let Some((start, end)) = span
                && let Some((from, to)) = row.number(start)?.zip(row.number(end)?)
            {
                let length = example.wrong.chars().count();
                if !(0.0 <= from && from <= to && to <= length as f64 && from.fract() + to.fract() == 0.0) {
                    return Err(row.error(end, format!("{from} to {to} is no place in the {length} characters of `wrong`; count characters from 0")));
                }
                example.characters = from as usize..to as usize;
            }
            if let Some(kind) = kind.map(|kind| row.text(kind)).filter(|kind| !kind.is_empty()) {
                example.kind = kind.into();
            }
            Ok(example)
        };
        if table.rows().len() == 0 {
            return Err(Error::file(path, "there are no sentences below its header"));
        }
        table.rows().map(example).collect()
    }

    /// Writes a table that [`read`](Self::read) reads.
    pub fn write(examples: &[Self], path: &Path) -> Result<()> {
        let mut table = TableWriter::create(Some(path), &Self::COLUMNS)?;
        for Self { wrong, right, characters, kind } in examples {
            table.row([
                Cell::Text(wrong),
                Cell::Text(right),
                characters.start.into(),
                characters.end.into(),
                Cell::Text(kind),
            ])?;
        }
        table.finish()
    }

    /// Judges the flags on the wrong sentence, beside the number on the right one.
    pub(crate) fn tally(&self, flags: &[Finding], flags_on_right: usize) -> Tally {
        let touches = |flag: &&Finding| {
            let Range { start, end } = flag.characters;
            start <= self.characters.end && self.characters.start <= end && end - start <= LONGEST_FLAG
        };
        let hit = flags.iter().filter(touches).min_by(|one, other| other.score.total_cmp(&one.score));
        Tally {
            errors: 1,
            flags: flags.len() + flags_on_right,
            hits: hit.is_some().into(),
            fixed: hit
                .and_then(|hit| hit.applied(&self.wrong))
                .is_some_and(|fixed| fixed == self.right)
                .into(),
        }
    }
}

/// Counts over some examples. A share of nothing is 0.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// The known typos.
    pub errors: usize,
    /// The flags, on the wrong and the corrected sentences together.
    pub flags: usize,
    /// The typos that a flag of at most 6 characters touches. Every other flag is false.
    pub hits: usize,
    /// The hits whose suggestion gives the corrected sentence.
    pub fixed: usize,
}

impl Tally {
    /// The share of flags that are right.
    pub fn precision(&self) -> f64 {
        share(self.hits, self.flags)
    }

    /// The share of typos that are found.
    pub fn recall(&self) -> f64 {
        share(self.hits, self.errors)
    }

    /// The harmonic mean of precision and recall.
    pub fn f(&self) -> f64 {
        share(2 * self.hits, self.flags + self.errors)
    }

    /// The share of hits with the right fix first.
    pub fn right_fix(&self) -> f64 {
        share(self.fixed, self.hits)
    }

    /// Its counts and its shares, in the order of [`Evaluation::COLUMNS`].
    pub fn figures(&self) -> ([usize; 3], [f64; 4]) {
        ([self.errors, self.flags, self.hits], [self.precision(), self.recall(), self.f(), self.right_fix()])
    }

    fn add(&mut self, other: Self) {
        self.errors += other.errors;
        self.flags += other.flags;
        self.hits += other.hits;
        self.fixed += other.fixed;
    }
}

fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

/// How a model did.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Evaluation {
    /// On all the examples.
    pub all: Tally,
    /// On those of each kind.
    pub kinds: BTreeMap<String, Tally>,
}

impl Evaluation {
    /// The header of [`write`](Self::write).
    pub const COLUMNS: [&str; 8] =
        ["kind", "errors", "flags", "hits", "precision", "recall", "f", "right_fix"];

    /// Writes a row for all the examples, and one for each kind.
    pub fn write(&self, path: &Path) -> Result<()> {
        let mut table = TableWriter::create(Some(path), &Self::COLUMNS)?;
        let kinds = self.kinds.iter().map(|(kind, tally)| (kind.as_str(), tally));
        for (kind, tally) in [("all", &self.all)].into_iter().chain(kinds) {
            let (counts, shares) = tally.figures();
            table
                .row([kind.into()].into_iter().chain(counts.map(Cell::from)).chain(shares.map(Cell::from)))?;
        }
        table.finish()
    }
}

/// Checks each example's wrong and corrected sentence. Style notes play no part.
///
/// ```no_run
/// use thetabox_writing::Progress;
/// use thetabox_writing::japanese::Dictionary;
/// use thetabox_writing::typos::{Example, Model, evaluate};
///
/// let examples = [Example::new("本をを読む。", "本を読む。")];
/// let evaluation = evaluate(&Model::load("ja.typos".as_ref())?, &Dictionary::installed()?, &examples, Progress::Hidden)?;
/// println!("recall {:.2}", evaluation.all.recall());
/// # Ok::<(), thetabox_writing::Error>(())
/// ```
pub fn evaluate(
    model: &Model,
    dictionary: &Dictionary,
    examples: &[Example],
    progress: Progress<'_>,
) -> Result<Evaluation> {
    let sound = SoundWords::default();
    let check = |text| model.check(text, dictionary, &sound);
    let task = progress.task("Checking", Some(examples.len() as u64));
    let tallies = examples.par_iter().map(|example| {
        task.advance(1)?;
        Ok(example.tally(&check(&example.wrong), check(&example.right).len()))
    });
    let tallies = tallies.collect::<Result<Vec<_>>>()?;
    let mut evaluation = Evaluation::default();
    for (example, tally) in examples.iter().zip(tallies) {
        evaluation.all.add(tally);
        evaluation.kinds.entry(example.kind.clone()).or_default().add(tally);
    }
    Ok(evaluation)
}

#[cfg(test)]
mod tests {
    use super::super::Kind;
    use super::*;

    #[test]
    fn one_short_flag_that_touches_is_right_and_all_others_are_false() {
        let example = Example::new("昨日は図書館で本読んで過ごした。", "昨日は図書館で本を読んで過ごした。");
        assert_eq!((example.characters.clone(), &*example.kind), (8..8, "missing"));
        let flag = |characters, suggestion: &str, score| Finding {
            characters,
            kind: Kind::Dropped,
            suggestion: Some(suggestion.into()),
            score,
        };
        let counts = |flags: &[Finding]| {
            let tally = example.tally(flags, 1);
            (tally.flags, tally.hits, tally.fixed)
        };
        assert_eq!(counts(&[flag(7..9, "本を読", 0.9), flag(8..9, "", 0.5)]), (3, 1, 1));
        assert_eq!(counts(&[flag(7..9, "本を読", 0.5), flag(8..9, "", 0.9)]), (3, 1, 0));
        assert_eq!(counts(&[flag(2..8, "", 0.5)]), (2, 1, 0));
        assert_eq!(counts(&[flag(1..8, "", 0.5), flag(9..10, "", 0.5)]), (3, 0, 0));
        let tally = Tally { errors: 10, flags: 5, hits: 4, fixed: 3 };
        assert_eq!([tally.precision(), tally.recall(), tally.right_fix()], [0.8, 0.4, 0.75]);
        assert!((tally.f() - 2.0 * 0.8 * 0.4 / 1.2).abs() < 1e-12);
    }
}
