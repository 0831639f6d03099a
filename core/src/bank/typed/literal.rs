//! Texts compared with no Unicode tables. Banks of version 1 are marked so, and so it must never change.

use super::characters::{lines, narrow};

/// Whether `typed` is one of the lines of `accepted`, but for width, runs of spaces and most capitals.
pub(in crate::bank) fn is_listed(accepted: &str, typed: &str, match_case: bool) -> bool {
    lines(accepted).any(|line| literal(line, match_case).eq(literal(typed, match_case)))
}

/// One space between words, and none around them.
fn literal(text: &str, match_case: bool) -> impl Iterator<Item = char> {
    let mut previous = ' ';
    let characters = text.trim().chars().map(narrow);
    characters
        .filter(move |&character| core::mem::replace(&mut previous, character) != ' ' || character != ' ')
        .map(move |character| if match_case { character } else { small(character) })
}

/// The small letter of a Latin, Greek or Cyrillic capital.
fn small(letter: char) -> char {
    let code = letter as u32;
    let small = match letter {
        'A'..='Z' | 'À'..='Ö' | 'Ø'..='Þ' | 'Α'..='Ρ' | 'Σ'..='Ϋ' | 'А'..='Я' => code + 32,
        'Ѐ'..='Џ' => code + 80,
        'Ā'..='į' | 'Ĳ'..='ķ' | 'Ŋ'..='ŷ' | 'Ș'..='ț' | 'Ґ'..='ҿ' | 'Ạ'..='ỿ' => code | 1,
        'Ĺ'..='ň' | 'Ź'..='ž' if code % 2 == 1 => code + 1,
        'Ơ' | 'Ư' | 'ς' => code + 1,
        _ => code,
    };
    char::from_u32(small).unwrap_or(letter)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_first_version_bank_allows_for_width_runs_of_spaces_and_case() {
        assert!(is_listed("New  York", "ＮＥＷ\u{3000}york", false) && is_listed("l'été", "L’ÉTÉ", false));
        assert!(!is_listed("CO", "Co", true) && !is_listed("5 cm", "5cm", false));
    }

    #[test]
    fn small_letters_are_those_of_the_standard_library() {
        for letter in ('\0'..'\u{2000}').filter(|&letter| small(letter) != letter && letter != 'ς') {
            assert!(letter.to_lowercase().eq([small(letter)]), "{letter}");
        }
    }
}
