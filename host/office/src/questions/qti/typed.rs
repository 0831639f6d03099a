//! The texts and numbers that a QTI item's program compares a typed answer with.

use super::fit::{Kind, MOST_CANDIDATES, Slot};
use crate::content::Content;
use crate::questions::TypedKey;
use crate::questions::range::Range;

/// A slot with these keys. The first that accepts a text which the file calls `right` is tried first.
pub(super) fn slot(variable: &str, keys: Vec<TypedKey>, right: &[String]) -> Slot {
    let between = midpoints(&keys[..keys.len().min(MOST_CANDIDATES)]);
    let value = |key: &TypedKey| match key {
        TypedKey::Text { accepted, .. } => accepted.clone(),
        TypedKey::Pattern { pattern, .. } => {
            pattern.replace("\\*", "\0").replace('*', "\u{2603}").replace('\0', "*")
        }
        // Where no other range, which may earn something else, can decide.
        TypedKey::Number { .. } => {
            let holds = |key: &TypedKey, value: &str| key.accepts(value) == Ok(true);
            let inside = between.iter().filter(|value| holds(key, value));
            let own = inside.min_by_key(|value| {
                keys.iter().take(MOST_CANDIDATES).filter(|other| holds(other, value)).count()
            });
            own.cloned().unwrap_or_else(|| key.range().map_or(0.0, |range| range.ends()[0]).to_string())
        }
    };
    let is_right = |key: &TypedKey| right.iter().any(|text| key.accepts(text) == Ok(true));
    let right = keys.iter().position(is_right).into_iter().collect();
    let values = keys.iter().take(MOST_CANDIDATES + 1).map(value).collect();
    Slot { prompt: Content::default(), variable: variable.into(), values, kind: Kind::Typed(keys), right }
}

pub(super) fn exactly(text: &str, is_number: bool) -> Result<TypedKey, String> {
    if is_number { TypedKey::number(text) } else { TypedKey::text(vec![text.trim().into()], true) }
}

/// A number within one of the `tolerances`, or within the first below it and the second above.
pub(super) fn near(value: &str, tolerances: &str, unit: &str) -> Result<TypedKey, String> {
    let within =
        |tolerance: Option<&str>| TypedKey::number(&format!("{value}±{}{unit}", tolerance.unwrap_or("0")));
    let each = || tolerances.split_whitespace();
    Ok(match (within(each().next())?, within(each().next_back())?) {
        (TypedKey::Number { low, .. }, TypedKey::Number { high, .. }) => TypedKey::Number { low, high },
        (key, _) => key,
    })
}

/// A number with no bound on one side is taken to go as far as any that can be typed.
pub(super) fn between(low: Option<&str>, high: Option<&str>) -> Result<TypedKey, String> {
    TypedKey::number(&format!("{}..{}", low.unwrap_or("-1e15"), high.unwrap_or("1e15")))
}

/// The middle of each stretch that the ends of the keys' ranges cut the numbers into.
fn midpoints(keys: &[TypedKey]) -> Vec<String> {
    let mut ends: Vec<f64> = keys.iter().filter_map(TypedKey::range).flat_map(Range::ends).collect();
    ends.sort_by(f64::total_cmp);
    ends.dedup();
    ends.windows(2).map(|pair| pair[0].midpoint(pair[1]).to_string()).collect()
}
