//! Reads typed answers as they were meant. Only the feature `unicode` brings tables, which a board has no room for.

mod characters;
mod literal;
mod number;
#[cfg(feature = "parts")]
mod pattern;
#[cfg(feature = "unicode")]
mod text;
#[cfg(feature = "unicode")]
mod unicode;

pub(super) use literal::is_listed;
pub(super) use number::Comma;
use number::Decimal;
#[cfg(feature = "parts")]
pub(super) use pattern::fits;
#[cfg(feature = "unicode")]
pub(super) use {text::compared_form, unicode::plain_form};

use crate::Error;

/// Whether `typed` is a number from `low` to `high`.
///
/// A fraction answers only a key that is one. Otherwise `12/4` would be a right answer to "What is 12/4?"
pub(super) fn is_within(low: &str, high: &str, typed: &str, comma: Comma) -> Result<bool, Error> {
    #[cfg(feature = "unicode")]
    let typed = &number::without_whole_part(plain_form(typed));
    let takes_fractions = low.bytes().any(|byte| byte == b'/');
    let number = Decimal::read(typed, comma, takes_fractions).ok_or(Error::NotANumber)?;
    Ok(range(low, high).is_some_and(|(low, high)| low <= number && number <= high))
}

/// Whether `low` and `high` are numbers, in that order.
pub(super) fn is_range(low: &str, high: &str) -> bool {
    range(low, high).is_some_and(|(low, high)| low <= high)
}

fn range(low: &str, high: &str) -> Option<(Decimal, Decimal)> {
    Decimal::read(low, Comma::Decimal, true).zip(Decimal::read(high, Comma::Decimal, true))
}

/// Whether `typed` is one of the lines of `accepted`. Without the tables it may miss a match, but finds no false one.
#[cfg_attr(not(feature = "unicode"), expect(unused_variables))]
pub(super) fn is_accepted(
    accepted: &str,
    typed: &str,
    match_case: bool,
    comma: Comma,
) -> Result<bool, Error> {
    let is_listed = is_listed(accepted, typed, match_case);
    #[cfg(feature = "unicode")]
    if !is_listed {
        return text::is_accepted(accepted, typed, match_case, comma);
    }
    Ok(is_listed)
}
