//! Who answered what, in memory that follows the number of responses.

use rayon::prelude::*;
use thetabox_files::tables::span;
use thetabox_files::text::fold;

use super::rows::Rows;
use super::{Account, Attribute, Item, Reading, Row};

/// Examinees' ids, exactly as typed.
pub type Ids = thetabox_files::tables::Strings;

/// A table of scored responses.
///
/// Two tables are equal if they hold the same, however they were read.
#[derive(Debug, Clone, Default)]
pub struct Responses(pub(super) Parts);

/// What [`Responses`] are made of, for a [`Reader`](super::Reader) to fill in.
#[derive(Debug, Clone, Default)]
pub struct Parts {
    /// See [`Responses::items`].
    pub items: Vec<Item>,
    /// One for each of the rows.
    pub ids: Ids,
    /// Each examinee's scores, by the position of their item.
    pub rows: Rows,
    /// Parallel to the scores if any cell was a chosen option, and otherwise empty.
    pub choices: Vec<u8>,
    /// The row and item of each [forfeit](Responses::forfeited), in order.
    pub forfeits: Vec<(u32, u16)>,
    /// See [`Responses::attributes`].
    pub attributes: Vec<Attribute>,
    /// See [`Responses::reading`].
    pub reading: Reading,
    /// What [`Responses::summary`] says of the files.
    pub account: Account,
}

impl Parts {
    /// See [`Responses::choices`].
    pub fn choices(&self, row: usize) -> Option<&[u8]> {
        (!self.choices.is_empty()).then(|| &self.choices[span(&self.rows.ends, row)])
    }
}

impl From<Parts> for Responses {
    fn from(parts: Parts) -> Self {
        Self(parts)
    }
}

impl PartialEq for Responses {
    fn eq(&self, other: &Self) -> bool {
        (&self.0.items, &self.0.ids, &self.0.rows, &self.0.choices, &self.0.forfeits, &self.0.attributes)
            == (
                &other.0.items,
                &other.0.ids,
                &other.0.rows,
                &other.0.choices,
                &other.0.forfeits,
                &other.0.attributes,
            )
    }
}

impl Responses {
    /// Stands in [`choices`](Self::choices) where no option was chosen.
    pub const NO_CHOICE: u8 = u8::MAX;

    /// The items, in the order of the file.
    pub fn items(&self) -> &[Item] {
        &self.0.items
    }

    /// The examinees' ids.
    pub fn ids(&self) -> &Ids {
        &self.0.ids
    }

    /// The number of examinees, with or without answers.
    pub fn examinees(&self) -> usize {
        self.0.rows.len()
    }

    /// The number of responses given.
    pub fn count(&self) -> usize {
        self.0.rows.cells.len()
    }

    /// One examinee's responses.
    #[inline]
    pub fn row(&self, row: usize) -> Row<'_> {
        self.0.rows.get(row)
    }

    /// Every examinee's responses, in order.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> + Clone {
        (0..self.examinees()).map(|row| self.row(row))
    }

    /// The position of the option chosen in each of a row's responses, if cells were options.
    pub fn choices(&self, row: usize) -> Option<&[u8]> {
        self.0.choices(row)
    }

    /// The items that an examinee never reached, by stopping or running out of time. They count as wrong in a score,
    /// and are no responses, so calibration takes them as not given.
    #[inline]
    pub fn forfeited(&self, row: usize) -> impl Iterator<Item = usize> + Clone {
        let own = &self.0.forfeits[self.0.forfeits.partition_point(|&(other, _)| (other as usize) < row)..];
        own.iter().take_while(move |&&(other, _)| other as usize == row).map(|&(_, item)| item.into())
    }

    /// The rows of the examinees who answered something.
    pub(crate) fn rows_with_answers(&self) -> impl Iterator<Item = usize> {
        (0..self.examinees()).filter(|&row| !self.row(row).items.is_empty())
    }

    /// For each item, how many examinees got each score.
    pub(crate) fn score_counts(&self) -> Vec<Vec<u64>> {
        let scores = |item: &Item| usize::from(item.highest_score()) + 1;
        let stride = self.0.items.iter().map(scores).max().unwrap_or(1);
        let none = || vec![0_u64; stride * self.0.items.len()];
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
            .zip(&self.0.items)
            .map(|(counts, item)| counts[..scores(item)].to_vec())
            .collect()
    }

    /// For each set of items, how many examinees were given it.
    pub(crate) fn examinees_by_item_set(&self) -> Vec<usize> {
        let mut examinees = vec![0; self.item_sets()];
        self.0.rows.set_of_row.iter().for_each(|&set| examinees[set as usize] += 1);
        examinees
    }

    /// The number of distinct sets of items that examinees were given.
    pub fn item_sets(&self) -> usize {
        self.0.rows.sets.len()
    }

    /// The items of one set.
    #[inline]
    pub(crate) fn item_set(&self, set: usize) -> &[u16] {
        self.0.rows.sets.get(set)
    }

    /// The set of items that an examinee was given.
    #[inline]
    pub(crate) fn item_set_of(&self, row: usize) -> usize {
        self.0.rows.set_of_row[row] as usize
    }

    /// The columns that describe examinees.
    pub fn attributes(&self) -> &[Attribute] {
        &self.0.attributes
    }

    /// The column of this name that describes examinees, in any letter case.
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.0.attributes.iter().find(|attribute| fold(&attribute.name) == fold(name))
    }

    /// The choices that the file was read with.
    pub fn reading(&self) -> &Reading {
        &self.0.reading
    }

    /// Adds a column that describes examinees, in place of any with its name.
    ///
    /// # Panics
    /// If it does not have one of its levels for each examinee.
    pub fn with_attribute(mut self, attribute: Attribute) -> Self {
        assert_eq!(attribute.of_row.len(), self.examinees());
        assert!(attribute.of_row.iter().all(|&level| (level as usize) < attribute.levels.len()));
        self.0.attributes.retain(|old| old.name != attribute.name);
        self.0.attributes.push(attribute);
        self
    }
}
