//! What every part of the page draws on.

use crate::collect::Collection;
use crate::collect::catalogue::Catalogue;

pub(super) struct Class<'c> {
    pub collection: &'c Collection<'c>,
    pub catalogue: &'c Catalogue<'c>,
}

/// A note's clause as a sentence.
pub(super) fn sentence(clause: &str) -> String {
    let mut letters = clause.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}
