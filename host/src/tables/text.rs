//! Users' text, on its way in and out.

use std::borrow::Cow;

/// Makes users' text safe for a terminal: each control character but a line feed or a tab becomes `�`.
pub fn printable(text: &str) -> Cow<'_, str> {
    let drives = |letter: char| letter.is_control() && !matches!(letter, '\n' | '\t');
    if text.contains(drives) { text.replace(drives, "\u{fffd}").into() } else { text.into() }
}
