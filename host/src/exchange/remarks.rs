//! The `flags` cell of the item table.

use crate::model::ModelItem;

const KEPT_OUT: &str = "kept out of exams: ";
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
