//! Who answered what, in memory that follows the number of responses.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::read::Account;
use super::rows::{Rows, rows_by, span};
use super::text::fold;
use super::{Mark, Reading, ResponsesBuilder};

/// An item as response files know it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Item {
    /// The column's heading, or the `item` cell of a long table.
    pub name: String,
    /// How its cells become scores.
    pub coding: Coding,
}

impl Item {
    /// An item whose cells are 0 and 1.
    pub fn right_wrong(name: impl Into<String>) -> Self {
        Self { name: name.into(), coding: Coding::Scores(vec![0, 1]) }
    }

    /// The highest score: 1 for a right/wrong item.
    pub fn highest_score(&self) -> u8 {
        self.coding.highest_score()
    }
}

/// How an item's cells become the scores 0, 1, …. The model keeps it, so later files are read the same way.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Coding {
    /// The cell values in rising order; each scores its position.
    Scores(Vec<i32>),
    /// Cells are chosen options, and the one at this position, from 0, is right.
    Key(u8),
    /// Cells are marks for a written answer, and each score starts at one of these, in rising order.
    Marks(Vec<Mark>),
}

impl Coding {
    pub(crate) fn highest_score(&self) -> u8 {
        match self {
            Self::Scores(values) => values.len().saturating_sub(1) as u8,
            Self::Key(_) => 1,
            Self::Marks(marks) => marks.len().saturating_sub(1) as u8,
        }
    }
}

/// Examinees' ids, exactly as typed, in one allocation.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Ids {
    text: String,
    ends: Vec<u32>,
}

impl Ids {
    /// Adds an id at the end.
    ///
    /// # Panics
    /// Past 4 GiB of ids.
    #[inline]
    pub(super) fn push(&mut self, id: &str) {
        self.text.push_str(id);
        self.ends.push(self.text.len().try_into().expect("ids fit in 4 GiB"));
    }

    /// The id of the examinee in `row`.
    #[inline]
    pub fn get(&self, row: usize) -> &str {
        &self.text[span(&self.ends, row)]
    }

    /// Every id, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.len()).map(|row| self.get(row))
    }

    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(super) fn bytes(&self) -> usize {
        self.text.len()
    }

    pub(super) fn append(&mut self, other: &Self) {
        let start = self.text.len() as u32;
        self.text.push_str(&other.text);
        self.ends.extend(other.ends.iter().map(|end| start + end));
    }
}

/// A column that describes examinees, such as `group`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Attribute {
    /// The column's heading.
    pub name: String,
    /// Its distinct values, in order of first appearance. An empty cell is the value `""`.
    pub levels: Vec<String>,
    /// For each examinee, a position in `levels`.
    pub of_row: Vec<u32>,
}

impl Attribute {
    /// The name of the one whose groups each get a mean and an SD.
    pub const GROUP: &str = "group";
    /// The name of the one that declares each examinee's form, whatever its column is called.
    pub const FORM: &str = "test form";

    /// The rows that have each level.
    pub(crate) fn rows_by_level(&self) -> Vec<Vec<usize>> {
        rows_by(&self.of_row, self.levels.len())
    }
}

/// One examinee's responses.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Row<'a> {
    /// The items given, as rising positions in [`Responses::items`].
    pub items: &'a [u16],
    /// The score on each.
    pub scores: &'a [u8],
}

impl<'a> Row<'a> {
    /// Each item's position with its score.
    pub fn iter(&self) -> impl Iterator<Item = (usize, u8)> + Clone + use<'a> {
        self.items.iter().zip(self.scores).map(|(&item, &score)| (usize::from(item), score))
    }
}

/// A table of scored responses.
///
/// Two tables are equal if they hold the same, however they were read.
#[derive(Debug, Clone, Default)]
pub struct Responses {
    pub(super) items: Vec<Item>,
    pub(super) ids: Ids,
    pub(super) rows: Rows,
    /// Parallel to the scores if any cell was a chosen option, and otherwise empty.
    pub(super) choices: Vec<u8>,
    /// Rows and items, in order.
    pub(super) forfeits: Vec<(u32, u16)>,
    pub(super) attributes: Vec<Attribute>,
    pub(super) reading: Reading,
    pub(super) account: Account,
}

impl PartialEq for Responses {
    fn eq(&self, other: &Self) -> bool {
        (&self.items, &self.ids, &self.rows, &self.choices, &self.forfeits, &self.attributes)
            == (&other.items, &other.ids, &other.rows, &other.choices, &other.forfeits, &other.attributes)
    }
}

impl Responses {
    /// Stands in [`choices`](Self::choices) where no option was chosen.
    pub const NO_CHOICE: u8 = u8::MAX;

    /// The items, in the order of the file.
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// The examinees' ids.
    pub fn ids(&self) -> &Ids {
        &self.ids
    }

    /// The number of examinees, with or without answers.
    pub fn examinees(&self) -> usize {
        self.rows.len()
    }

    /// The number of responses given.
    pub fn count(&self) -> usize {
        self.rows.cells.len()
    }

    /// One examinee's responses.
    #[inline]
    pub fn row(&self, row: usize) -> Row<'_> {
        self.rows.get(row)
    }

    /// Every examinee's responses, in order.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> + Clone {
        (0..self.examinees()).map(|row| self.row(row))
    }

    /// The position of the option chosen in each of a row's responses, if cells were options.
    pub fn choices(&self, row: usize) -> Option<&[u8]> {
        (!self.choices.is_empty()).then(|| &self.choices[span(&self.rows.ends, row)])
    }

    /// The items that an examinee never reached, by stopping or running out of time. They count as wrong in a score,
    /// and are no responses, so calibration takes them as not given.
    #[inline]
    pub fn forfeited(&self, row: usize) -> impl Iterator<Item = usize> + Clone {
        let own = &self.forfeits[self.forfeits.partition_point(|&(other, _)| (other as usize) < row)..];
        own.iter().take_while(move |&&(other, _)| other as usize == row).map(|&(_, item)| item.into())
    }

    /// The rows of the examinees who answered something.
    pub(crate) fn rows_with_answers(&self) -> impl Iterator<Item = usize> {
        (0..self.examinees()).filter(|&row| !self.row(row).items.is_empty())
    }

    /// For each item, how many examinees got each score.
    pub(crate) fn score_counts(&self) -> Vec<Vec<u64>> {
        let scores = |item: &Item| usize::from(item.highest_score()) + 1;
        let stride = self.items.iter().map(scores).max().unwrap_or(1);
        let none = || vec![0_u64; stride * self.items.len()];
        let count = |mut counts: Vec<u64>, row| {
            self.row(row).iter().for_each(|(item, score)| counts[item * stride + usize::from(score)] += 1);
            counts
        };
        let add =
            |one: Vec<u64>, other: Vec<u64>| one.iter().zip(other).map(|(one, other)| one + other).collect();
        let counts =
            (0..self.examinees()).into_par_iter().with_min_len(4096).fold(none, count).reduce(none, add);
        counts
            .chunks_exact(stride)
            .zip(&self.items)
            .map(|(counts, item)| counts[..scores(item)].to_vec())
            .collect()
    }

    /// For each form, how many examinees were given it.
    pub(crate) fn examinees_by_form(&self) -> Vec<usize> {
        let mut examinees = vec![0; self.forms()];
        self.rows.form_of_row.iter().for_each(|&form| examinees[form as usize] += 1);
        examinees
    }

    /// The number of *forms*: distinct sets of items given.
    pub fn forms(&self) -> usize {
        self.rows.forms.len()
    }

    /// The items of one form.
    #[inline]
    pub(crate) fn form(&self, form: usize) -> &[u16] {
        self.rows.forms.get(form)
    }

    /// The form that an examinee was given.
    #[inline]
    pub(crate) fn form_of(&self, row: usize) -> usize {
        self.rows.form_of_row[row] as usize
    }

    /// The columns that describe examinees.
    pub fn attributes(&self) -> &[Attribute] {
        &self.attributes
    }

    /// The column of this name that describes examinees, in any letter case.
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| fold(&attribute.name) == fold(name))
    }

    /// The choices that the file was read with.
    pub fn reading(&self) -> &Reading {
        &self.reading
    }

    /// Adds a column that describes examinees, in place of any with its name.
    ///
    /// # Panics
    /// If it does not have one of its levels for each examinee.
    pub fn with_attribute(mut self, attribute: Attribute) -> Self {
        assert_eq!(attribute.of_row.len(), self.examinees());
        assert!(attribute.of_row.iter().all(|&level| (level as usize) < attribute.levels.len()));
        self.attributes.retain(|old| old.name != attribute.name);
        self.attributes.push(attribute);
        self
    }

    /// The same examinees and items, with only the responses for which `keep(row, item)` holds, and no choices or
    /// forfeits.
    pub fn filtered(&self, mut keep: impl FnMut(usize, usize) -> bool) -> Self {
        let mut builder = ResponsesBuilder::new(self.items.clone());
        for (row, id) in self.ids.iter().enumerate() {
            builder.push(id, self.row(row).iter().filter(|&(item, _)| keep(row, item)));
        }
        Self { attributes: self.attributes.clone(), reading: self.reading.clone(), ..builder.finish() }
    }
}
