//! When two short texts are the same answer.

use alloc::string::String;

use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup, Script};

use super::characters::lines;
use super::number::{Comma, Decimal};
use super::unicode::{is_superscript, plain_form};
use crate::Error;

/// The scripts that put no spaces between words.
const UNSPACED: [Script; 10] = [
    Script::Han,
    Script::Hiragana,
    Script::Katakana,
    Script::Bopomofo,
    Script::Yi,
    Script::Thai,
    Script::Lao,
    Script::Khmer,
    Script::Myanmar,
    Script::Tibetan,
];

/// Whether `typed` is one of the lines of `accepted`.
///
/// If there are several lines, those that are numbers are compared by value. A single line, and a code such as
/// `007`, are compared as text.
pub(super) fn is_accepted(
    accepted: &str,
    typed: &str,
    match_case: bool,
    comma: Comma,
) -> Result<bool, Error> {
    let typed = plain_form(typed);
    let keys = || lines(accepted).map(plain_form);
    if keys().any(|key| same(&key, &typed, match_case)) {
        return Ok(true);
    }
    let number = Decimal::read(&typed, Comma::Decimal, false).filter(|_| accepted.contains('\n'));
    let Some(number) = number else { return Ok(false) };
    let is_code = |key: &str| matches!(key.as_bytes(), [b'0', b'0'..=b'9', ..]);
    let values =
        || keys().filter(|key| !is_code(key)).filter_map(|key| Decimal::read(&key, Comma::Ambiguous, false));
    if values().next().is_some() && Decimal::read(&typed, comma, false).is_none() {
        return Err(Error::NotANumber);
    }
    Ok(values().any(|value| value == number))
}

fn same(key: &str, typed: &str, match_case: bool) -> bool {
    let is_same = |key: &str, typed: &str| compared_form(key, match_case) == compared_form(typed, match_case);
    // In Turkish, I is the capital of ı.
    let turkish = |text: &str| text.replace("I\u{307}", "i").replace('I', "ı");
    is_same(key, typed)
        || (!match_case
            && (key.contains('ı') || typed.contains('ı'))
            && is_same(&turkish(key), &turkish(typed)))
}

/// A [`plain_form`] with only what tells one answer from another.
pub(in crate::bank) fn compared_form(plain: &str, match_case: bool) -> String {
    let text = if match_case { plain.trim().into() } else { fold_case(plain.trim()) };
    let text = text.strip_suffix('.').filter(|rest| !rest.is_empty()).unwrap_or(&text);
    let (mut form, mut before) = (String::with_capacity(text.len()), None);
    for word in text.split(' ').filter(|word| !word.is_empty()) {
        let mut bases = word.chars().filter(|&character| !is_in(GeneralCategoryGroup::Mark, character));
        if before.is_some() && before == word.chars().next().and_then(Spaced::of) {
            form.push(' ');
        }
        form.push_str(word);
        before = bases.next_back().and_then(Spaced::of);
    }
    form
}

/// Lower case, upper case and then lower case again gives Unicode's full case folding, in which ẞ, ß and ss are equal.
/// It would also turn ı into i, so ı is left alone.
fn fold_case(decomposed: &str) -> String {
    let mut folded = String::with_capacity(decomposed.len());
    for letter in decomposed.chars().flat_map(char::to_lowercase) {
        match letter {
            '\0'..='\x7f' | 'ı' => folded.push(letter),
            // İ is the capital of i.
            '\u{307}' if folded.ends_with('i') => {}
            _ => folded.extend(letter.to_uppercase().flat_map(char::to_lowercase)),
        }
    }
    folded
}

/// A space matters only between two characters of one of these kinds.
#[derive(Clone, Copy, PartialEq)]
enum Spaced {
    Digit,
    Letter,
}

impl Spaced {
    fn of(character: char) -> Option<Self> {
        let is_letter = is_in(GeneralCategoryGroup::Letter, character)
            && !is_superscript(character)
            && !UNSPACED.contains(&CodePointMapData::<Script>::new().get(character));
        if character.is_ascii_digit() { Some(Self::Digit) } else { is_letter.then_some(Self::Letter) }
    }
}

fn is_in(group: GeneralCategoryGroup, character: char) -> bool {
    group.contains(CodePointMapData::<GeneralCategory>::new().get(character))
}
