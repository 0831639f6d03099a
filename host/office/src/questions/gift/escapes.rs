//! GIFT's backslashes.

/// The positions in `text` of the characters that no backslash escapes.
pub(super) fn unescaped(text: &str) -> impl Iterator<Item = usize> {
    let mut is_escaped = false;
    text.char_indices().filter_map(move |(at, letter)| {
        let was_escaped = is_escaped;
        is_escaped = letter == '\\' && !was_escaped;
        (!was_escaped).then_some(at)
    })
}

pub(super) fn find(text: &str, mark: &str) -> Option<usize> {
    unescaped(text).find(|&at| text[at..].starts_with(mark))
}

pub(super) fn split_once<'t>(text: &'t str, mark: &str) -> Option<(&'t str, &'t str)> {
    find(text, mark).map(|at| (&text[..at], &text[at + mark.len()..]))
}

/// A backslash before anything else, as in TeX, is itself.
pub(super) fn unescape(text: &str) -> String {
    let (mut plain, mut letters) = (String::new(), text.chars().peekable());
    while let Some(letter) = letters.next() {
        plain.push(match letters.next_if(|next| letter == '\\' && "\\:#={}~n".contains(*next)) {
            Some('n') => '\n',
            escaped => escaped.unwrap_or(letter),
        });
    }
    plain
}
