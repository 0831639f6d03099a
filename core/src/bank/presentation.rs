//! What a screen that is more than text shows: formulas, tables, pictures and sounds in their places.
//!
//! The core only decrypts these. docs/reference/formats.md has what they hold.

use alloc::vec;
use alloc::vec::Vec;

use super::{Bank, ItemId, Section};
use crate::encoding::Table;
use crate::{Error, Key};

impl<'a> Bank<'a> {
    /// A presentation, as JSON: that of each item in turn, then of each written question, then each passage. It is
    /// empty for a question whose text is all that there is to show.
    #[doc(hidden)]
    pub fn presentation(&self, index: usize, key: &Key) -> Result<Vec<u8>, Error> {
        let position = self.image_position(self.layout.images) + self.layout.written.len();
        let position = position.saturating_add(index);
        let end = self.feedback_section().map_or(usize::MAX, |feedback| feedback.first as usize);
        let Some(secret) = self.secret(position).filter(|_| position < end) else { return Ok(Vec::new()) };
        Ok(self.reveal_secret(position, key, &mut vec![0; secret.body.len()])?.into())
    }

    /// Whether any presentation has a formula.
    pub fn has_formulas(&self) -> bool {
        self.section(Section::FORMULAS).is_some()
    }

    /// The names of the questions that have pictures or sounds in their wording.
    pub fn questions_with_media(&self) -> impl Iterator<Item = &'a str> {
        let numbers = Table::<u32>::new(self.section(Section::WITH_MEDIA).unwrap_or_default());
        numbers.iter().filter_map(|number| match (number as usize).checked_sub(self.items().len()) {
            None => self.name(ItemId(number as u16)),
            Some(place) => self.written_name(place.try_into().ok()?),
        })
    }
}
