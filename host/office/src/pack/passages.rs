//! Which items share a passage.

use foldhash::HashMap;

use super::entry::Entry;
use crate::content::Content;

/// The number of each entry's passage, counted in the order in which they first come.
pub(super) fn numbers<'a>(entries: &[Entry<'a>]) -> Vec<Option<u16>> {
    let (mut alike, mut count) = (HashMap::<&str, Vec<(&Content, u16)>>::default(), 0);
    let number = |entry: &Entry<'a>| {
        let passage = entry.row?.passage.as_ref()?;
        let known = alike.entry(passage).or_default();
        if !known.iter().any(|it| it.0 == passage) {
            known.push((passage, count));
            count += 1;
        }
        known.iter().find(|it| it.0 == passage).map(|it| it.1)
    };
    entries.iter().map(number).collect()
}
