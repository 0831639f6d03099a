//! Builds a table of responses in memory.

use super::rows::RowsBuilder;
use super::{Ids, Item, Parts, Responses};

/// Builds [`Responses`] row by row.
///
/// ```
/// use thetabox_stats::responses::{Item, ResponsesBuilder};
///
/// let mut builder = ResponsesBuilder::new(vec![Item::right_wrong("q1"), Item::right_wrong("q2")]);
/// builder.push("007", [(0, 1), (1, 0)]);
/// builder.push("008", [(1, 1)]);
/// assert_eq!(builder.finish().count(), 3);
/// ```
#[derive(Debug)]
pub struct ResponsesBuilder {
    items: Vec<Item>,
    ids: Ids,
    rows: RowsBuilder,
    choices: Vec<u8>,
    forfeits: Vec<(u32, u16)>,
}

impl ResponsesBuilder {
    /// Starts a table of these items.
    ///
    /// # Panics
    /// With more than 65,535 items.
    pub fn new(items: Vec<Item>) -> Self {
        assert!(items.len() <= usize::from(u16::MAX));
        Self {
            items,
            ids: Ids::default(),
            rows: RowsBuilder::default(),
            choices: Vec::new(),
            forfeits: Vec::new(),
        }
    }

    /// Adds an examinee with their `(item, score)` pairs.
    ///
    /// # Panics
    /// Unless the items exist and rise, and each score is one that its item has.
    pub fn push(&mut self, id: &str, responses: impl IntoIterator<Item = (usize, u8)>) {
        let mut previous = None;
        self.rows.push(responses.into_iter().map(|(item, score)| {
            assert!(score <= self.items[item].highest_score() && previous.replace(item) < Some(item));
            (item as u16, score)
        }));
        self.ids.push(id);
    }

    /// Gives the latest examinee's [choices](Responses::choices), one for each of their responses.
    pub fn choose(&mut self, choices: impl ExactSizeIterator<Item = Option<u8>>) {
        self.choices.resize(self.rows.rows.cells.len() - choices.len(), Responses::NO_CHOICE);
        self.choices.extend(choices.map(|choice| choice.unwrap_or(Responses::NO_CHOICE)));
    }

    /// Gives the items that the latest examinee [forfeited](Responses::forfeited), in rising order.
    pub fn forfeit(&mut self, items: impl IntoIterator<Item = usize>) {
        let row = self.ids.len() as u32 - 1;
        self.forfeits.extend(items.into_iter().map(|item| (row, item as u16)));
    }

    /// The finished table.
    pub fn finish(self) -> Responses {
        let Self { items, ids, rows, choices, forfeits } = self;
        Parts { items, ids, rows: rows.rows, choices, forfeits, ..Parts::default() }.into()
    }
}

impl Responses {
    /// The same examinees and items, with only the responses for which `keep(row, item)` holds, and no choices or
    /// forfeits.
    pub fn filtered(&self, mut keep: impl FnMut(usize, usize) -> bool) -> Self {
        let mut builder = ResponsesBuilder::new(self.0.items.clone());
        for (row, id) in self.0.ids.iter().enumerate() {
            builder.push(id, self.row(row).iter().filter(|&(item, _)| keep(row, item)));
        }
        Self(Parts {
            attributes: self.0.attributes.clone(),
            reading: self.0.reading.clone(),
            ..builder.finish().0
        })
    }
}
