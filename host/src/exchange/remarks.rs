//! The `flags` cell of the item table.

use crate::model::{Flag, ModelItem};

pub(crate) const KEPT_OUT: &str = "kept out of exams: ";
const SEPARATOR: &str = "; ";

/// An item's flags in plain words, saying first if it is kept out of exams. Empty for a sound item.
pub fn remarks(item: &ModelItem) -> String {
    let mut reasons: Vec<String> = item.flags.iter().map(ToString::to_string).collect();
    if item.usable_curve().is_some() {
        return reasons.join(SEPARATOR);
    }
    if reasons.is_empty() {
        let reason =
            if item.parameters.is_none() { "it has no parameters" } else { "its slope is not positive" };
        reasons.push(reason.to_owned());
    }
    format!("{KEPT_OUT}{}", reasons.join(SEPARATOR))
}

/// Reads [`remarks`] back: the flags that it names, and whether it keeps the item out of exams.
pub(super) fn parse(remarks: &str) -> (Vec<Flag>, bool) {
    use Flag::*;
    let plain = [NotSeen, AllRight, AllWrong, Constant, Reversed, MaybeReversed, Flat, Unbounded, Drifted];
    let known = || (0..26).flat_map(|key| [Miskeyed(key), MaybeMiskeyed(key)]).chain(plain);
    let reasons = remarks.trim_start_matches(KEPT_OUT).split(SEPARATOR).filter(|reason| !reason.is_empty());
    let flags = reasons.filter_map(|reason| known().find(|flag| flag.to_string() == reason)).collect();
    (flags, remarks.starts_with(KEPT_OUT.trim_end_matches([':', ' '])))
}
