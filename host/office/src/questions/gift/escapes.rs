//! GIFT's backslashes and markers.

use crate::content::{Dollars, Formula, Markup, Piece, pieces};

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

/// Takes a marker such as `[html]` off the front of `text`.
pub(super) fn split_markup(text: &str, default: Markup) -> (Markup, &str) {
    [
        ("[html]", Markup::Html),
        ("[markdown]", Markup::Markdown),
        ("[plain]", Markup::Plain),
        ("[moodle]", Markup::Unmarked),
    ]
    .into_iter()
    .find_map(|(marker, markup)| Some((markup, text.strip_prefix(marker)?)))
    .unwrap_or((default, text))
}

/// People leave the signs of their TeX unescaped, where they would start answers, and `\neq` would start a line.
pub(in crate::questions) fn escape_formulas(text: &str) -> String {
    let escaped = |piece| match piece {
        Piece::Tex { typed, .. } if !has_doubled_command(typed) => escape_formula(typed),
        Piece::Text(text) | Piece::Tex { typed: text, .. } => text.to_owned(),
        Piece::Dollar => "\\$".into(),
    };
    pieces(text, Dollars::IfPlainlyTex).into_iter().map(escaped).collect()
}

fn escape_formula(typed: &str) -> String {
    let is_raw = !["{=", "{~", "{#", "\\{", "\\=", "\\:"].iter().any(|it| typed.contains(it));
    let (mut escaped, mut follows_backslash) = (String::new(), false);
    for (at, letter) in typed.char_indices() {
        let starts_escape = letter == '\\' && !follows_backslash;
        let needs_backslash = if starts_escape && typed[at + 1..].starts_with('n') {
            let word = typed[at + 1..].split(|it: char| !it.is_ascii_alphabetic()).next().unwrap_or_default();
            // In raw TeX a long word is a slip or a rare command, and must be refused by name.
            (is_raw && word.len() > 2) || is_command(word)
        } else {
            is_raw && "\\{}=~#".contains(letter)
        };
        escaped.extend(needs_backslash.then_some('\\').into_iter().chain([letter]));
        follows_backslash = starts_escape;
    }
    escaped
}

/// A known command may fail alone too, for want of its arguments.
fn is_command(word: &str) -> bool {
    const UNSUPPORTED: [&str; 6] = ["newcommand", "newenvironment", "newline", "noindent", "nobreak", "num"];
    UNSUPPORTED.contains(&word)
        || !Formula::from_tex(&format!("\\{word}"), false)
            .is_err_and(|cause| cause.contains("Unknown command"))
}

/// Whether the backslashes are escaped already, as in `\\frac`.
fn has_doubled_command(tex: &str) -> bool {
    tex.split("\\\\").skip(1).any(|rest| rest.bytes().take_while(u8::is_ascii_alphabetic).count() > 1)
}
