//! Keys with wildcards.

use super::text::compared_form;
use super::unicode::plain_form;

/// Whether `typed` fits a `pattern`, in which `*` stands for any text and `\*` for a star.
pub(in crate::bank) fn fits(pattern: &str, typed: &str, match_case: bool) -> bool {
    let form = |text: &str| compared_form(&plain_form(text), match_case).replace(' ', "");
    let (pattern, typed) = (form(pattern).replace("\\*", "\0"), form(typed));
    let mut pieces = pattern.split('*').map(|piece| piece.replace('\0', "*"));
    let Some(mut rest) = typed.strip_prefix(&pieces.next().unwrap_or_default()) else { return false };
    let Some(last) = pieces.next_back() else { return rest.is_empty() };
    for piece in pieces {
        let Some((_, after)) = rest.split_once(&piece) else { return false };
        rest = after;
    }
    rest.ends_with(&last)
}
