//! One spelling for text that keyboards and word processors write in several ways.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use super::Script;
use crate::characters::{is_invisible, is_line_end};

/// `text` with plain widths and quotes, single spaces, and one line to a paragraph.
pub(crate) fn normalise(text: &str) -> String {
    let plain: Cow<'_, str> = if text.is_ascii() {
        text.into()
    } else {
        text.chars().filter_map(plain).nfkc().filter_map(plain).collect()
    };
    let mut normal = String::with_capacity(plain.len());
    // White space is held back until what follows it is known.
    let (mut previous, mut gap) = (None, None);
    for character in plain.chars() {
        if is_line_end(character) {
            gap = Some('\n');
        } else if character.is_whitespace() || character.is_control() {
            gap = gap.or(Some(' '));
        } else {
            let follows_japanese = gap != Some('\n') && previous.is_some_and(is_japanese);
            let character = match character {
                ',' if follows_japanese => '、',
                '.' if follows_japanese => '。',
                other => other,
            };
            let has_no_spaces = follows_japanese || is_japanese(character);
            normal.extend(gap.take().filter(|&gap| previous.is_some() && (gap == '\n' || !has_no_spaces)));
            normal.push(character);
            previous = Some(character);
        }
    }
    normal
}

fn plain(character: char) -> Option<char> {
    match character {
        _ if is_invisible(character) => None,
        // A soft hyphen.
        '\u{ad}' => None,
        '‘' | '’' | '‚' | '´' | 'ʼ' => Some('\''),
        '“' | '”' | '„' => Some('"'),
        '\u{2010}'..='\u{2015}' | '−' => Some('-'),
        '〜' => Some('~'),
        other => Some(other),
    }
}

fn is_japanese(character: char) -> bool {
    !character.is_ascii() && (matches!(character, '、'..='』') || Script::of(character).is_japanese())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keyboards_agree() {
        assert_eq!(normalise("\u{feff} It’s  “Ｆｉｎｅ”． \r\n\r\n\tYes\u{a0}\n"), "It's \"Fine\".\nYes");
        assert_eq!(normalise("　私は， ﾊﾞｽで３.５分．\r　行く"), "私は、バスで3.5分。\n行く");
        assert_eq!(normalise("葛\u{e0100}城"), "葛城");
    }
}
