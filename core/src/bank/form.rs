//! How a fixed form is put together for each sitting, and how the examinee moves through it.

use serde::{Deserialize, Serialize};

use super::{Bank, CAN_ASSEMBLE, HAS_PARTS, Section, Selection};
use crate::encoding::{self, Table};
use crate::{Error, FileKind};

/// What [`Section::FORM`] holds. The default is the bank's own order, forward only.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
pub struct FormRules<'a> {
    /// Whether the examinee may skip questions, go back and change answers.
    pub is_free: bool,
    /// In a free form, the fewest answers that get a grade once it is handed in or its time is up.
    pub least_answers: u16,
    /// In a free form, the item that each written question follows, or [`FIRST`](Self::FIRST) or [`LAST`](Self::LAST).
    #[serde(borrow)]
    pub written_after: Table<'a, u16>,
    /// Whether each sitting has the questions in another order.
    pub is_shuffled: bool,
    /// How many items are drawn from each topic, or [`WHOLE`](Self::WHOLE). Empty if nothing is drawn.
    #[serde(borrow)]
    pub draws: Table<'a, u16>,
}

/// A question of a free form.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Place {
    /// The item with this [`number`](crate::Asking::number), from 1.
    Item(u16),
    /// The written question at this [`place`](crate::Writing::place), from 0.
    Written(u8),
}

impl FormRules<'_> {
    /// Stands for the start of the form.
    pub const FIRST: u16 = u16::MAX;
    /// Stands for its end, as does an item that the sitting does not ask.
    pub const LAST: u16 = u16::MAX - 1;
    /// Stands for every item of a topic.
    pub const WHOLE: u16 = u16::MAX;

    /// Whether sittings differ in their scored questions, or in the order of those.
    pub fn varies(&self) -> bool {
        self.is_shuffled || !self.draws.is_empty()
    }
}

impl<'a> Bank<'a> {
    /// The rules of its fixed form.
    #[doc(hidden)]
    #[inline(always)]
    pub fn form(&self) -> FormRules<'a> {
        if CAN_ASSEMBLE { self.decode_form().unwrap_or_default() } else { FormRules::default() }
    }

    /// Whether the examinee may move among the questions and change answers until they hand in.
    ///
    /// Without the feature `parts` this is false, and the same form is given forward only.
    #[inline(always)]
    pub fn is_free(&self) -> bool {
        HAS_PARTS && self.form().is_free
    }

    /// The order in which a form with these `items` lists them and its written questions, which unless it is free
    /// come last.
    #[cfg(feature = "parts")]
    #[doc(hidden)]
    pub fn list_order(&self, items: &[super::ItemId]) -> alloc::vec::Vec<Place> {
        let form = self.form();
        let items_before = |place: u8| {
            let after = super::ItemId(form.written_after.get(place.into()).unwrap_or(FormRules::LAST));
            let passage = self.passage_of(after).filter(|_| form.varies());
            let is_followed =
                |&item| item == after || (passage.is_some() && self.passage_of(item) == passage);
            match items.iter().rposition(is_followed) {
                _ if after.0 == FormRules::FIRST => 0,
                last => last.map_or(items.len(), |last| last + 1),
            }
        };
        let numbered = (1..=items.len()).map(|number| (number, Place::Item(number as u16)));
        let written = (0..self.written_questions()).map(|place| (items_before(place), Place::Written(place)));
        let mut places = alloc::vec::Vec::from_iter(numbered.chain(written));
        places.sort_by_key(|&(number, _)| number);
        places.into_iter().map(|(_, place)| place).collect()
    }

    /// A free form is laid out before the first answer, so no answer may change which questions are asked.
    #[inline(always)]
    pub(super) fn check_form(&self) -> Result<(), Error> {
        let form = if CAN_ASSEMBLE { self.decode_form()? } else { return Ok(()) };
        let is_foreseeable = self.rules().selection == Selection::Fixed && !self.rules().may_stop_early();
        Error::unless(!form.is_free || is_foreseeable, "its form cannot be free")
    }

    fn decode_form(&self) -> Result<FormRules<'a>, Error> {
        self.section(Section::FORM)
            .map_or(Ok(FormRules::default()), |it| encoding::decode(FileKind::Bank, it))
    }
}
