//! Options that an examinee cannot tell apart.

use unicode_normalization::UnicodeNormalization;

use super::SheetItem;
use crate::content::Content;

/// The positions of each two options that an examinee cannot tell apart.
pub(crate) fn equal_options(options: &[Content]) -> impl Iterator<Item = [usize; 2]> {
    let texts: Vec<String> = options.iter().map(|option| option.trim().nfc().collect()).collect();
    let pairs = (0..texts.len()).flat_map(|later| (0..later).map(move |earlier| [earlier, later]));
    let are_alike = |one: &Content, other: &Content| one == other || (one.is_plain() && other.is_plain());
    pairs.filter(move |&[earlier, later]| {
        texts[earlier] == texts[later] && are_alike(&options[earlier], &options[later])
    })
}

impl SheetItem {
    /// With no key, the options are a scale, and each has its own score.
    pub(crate) fn unfair_options(&self) -> Option<&'static str> {
        let is_unfair =
            equal_options(&self.options).any(|pair| self.key.is_none_or(|key| pair.contains(&key.into())));
        let mut lists = self.composite.iter().flat_map(|key| &key.parts).filter_map(|part| part.options());
        let has_unfair_part = lists
            .any(|it| equal_options(&it.options).any(|[one, other]| it.credits[one] != it.credits[other]));
        (is_unfair || has_unfair_part)
            .then_some("two options read the same but score differently; reword one")
    }
}
