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
