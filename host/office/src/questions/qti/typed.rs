//! The texts and numbers that a QTI item's program compares a typed answer with.

use super::fit::{Kind, Slot};
use crate::content::Content;
use crate::questions::TypedKey;
use crate::questions::range::Range;

/// A slot with these keys. The first that accepts a text which the file calls `right` is tried first.
pub(super) fn slot(variable: &str, keys: Vec<TypedKey>, right: &[String]) -> Slot {
    let value = |key: &TypedKey| match key {
        TypedKey::Text { accepted, .. } => accepted.clone(),
        TypedKey::Pattern { pattern, .. } => {
            pattern.replace("\\*", "\0").replace('*', "\u{2603}").replace('\0', "*")
        }
        // Near an end, where a narrower range with more credit is unlikely to reach.
        TypedKey::Number { .. } => {
            key.range().map(Range::ends).map_or(0.0, |[low, high]| low + (high - low) / 1000.0).to_string()
        }
    };
    let is_right = |key: &TypedKey| right.iter().any(|text| key.accepts(text) == Ok(true));
    let right = keys.iter().position(is_right).into_iter().collect();
    let values = keys.iter().map(value).collect();
    Slot { prompt: Content::default(), variable: variable.into(), values, kind: Kind::Typed(keys), right }
}

pub(super) fn exactly(text: &str, is_number: bool) -> Result<TypedKey, String> {
    if is_number { TypedKey::number(text) } else { TypedKey::text(vec![text.trim().into()], true) }
}

/// A number with no bound on one side is taken to go as far as any that can be typed.
pub(super) fn between(low: Option<&str>, high: Option<&str>) -> Result<TypedKey, String> {
    TypedKey::number(&format!("{}..{}", low.unwrap_or("-1e15"), high.unwrap_or("1e15")))
}
