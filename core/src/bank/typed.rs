//! Reads typed answers as they were meant, with no floating point and no Unicode tables, which a board has no room for.

/// The most significant digits that are compared.
const DIGITS: u32 = 18;

/// A decimal number. The fields are in an order, and have signs, that make the derived order the numeric one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Decimal {
    sign: i8,
    magnitude: i32,
    digits: i64,
}

impl Decimal {
    /// Reads `-1.5`, `1,5`, `.5` or `1.5e-3`. `1,500` is refused: it is 1.5 in Paris and 1500 in London.
    pub fn parse(text: &str) -> Option<Self> {
        // A Japanese keyboard types these for the minus, full stop and comma keys.
        let mut text = text.chars().map(|character| match plain(character) {
            'ー' => '-',
            '。' => '.',
            '、' => ',',
            other => other,
        });
        let mut next = text.next();
        let sign = take_sign(&mut next, &mut text);
        let (mut digits, mut kept, mut magnitude) = (0_i64, 0, 0_i32);
        let (mut point, mut any, mut decimals) = (None, false, 0_u32);
        loop {
            match next {
                Some(digit @ '0'..='9') => {
                    let significant = kept > 0 || digit != '0';
                    if significant && kept < DIGITS {
                        (digits, kept) = (digits * 10 + i64::from(digit as u8 - b'0'), kept + 1);
                    }
                    magnitude = magnitude.saturating_add(i32::from(significant) - i32::from(point.is_some()));
                    (any, decimals) = (true, decimals.saturating_add(point.is_some().into()));
                }
                Some(mark @ ('.' | ',')) if point.is_none() => point = Some(mark),
                _ => break,
            }
            next = text.next();
        }
        if !any || (point == Some(',') && decimals == 3 && (1..=3).contains(&magnitude)) {
            return None;
        }
        if let Some(letter) = next {
            next = text.next().filter(|_| matches!(letter, 'e' | 'E'));
            let (sign, mut exponent) = (take_sign(&mut next, &mut text), 0_i32);
            for digit in [next?].into_iter().chain(text) {
                exponent = exponent.saturating_mul(10).saturating_add(digit.to_digit(10)? as i32);
            }
            magnitude = magnitude.saturating_add(i32::from(sign) * exponent);
        }
        let sign = if kept == 0 { 0 } else { sign };
        let digits = (kept..DIGITS).fold(digits, |digits, _| digits * 10) * i64::from(sign);
        Some(Self { sign, magnitude: magnitude.saturating_mul(sign.into()), digits })
    }
}

fn take_sign(next: &mut Option<char>, rest: &mut impl Iterator<Item = char>) -> i8 {
    let sign = if *next == Some('-') { -1 } else { 1 };
    if matches!(next, Some('-' | '+')) {
        *next = rest.next();
    }
    sign
}

/// Whether `typed` is one of the lines of `accepted`.
pub(super) fn same_text(accepted: &str, typed: &str, match_case: bool) -> bool {
    let mut lines = accepted.as_bytes().split(|&byte| byte == b'\n').flat_map(core::str::from_utf8);
    lines.any(|line| folded(line, match_case).eq(folded(typed, match_case)))
}

/// One space between words, and none around them.
fn folded(text: &str, match_case: bool) -> impl Iterator<Item = char> {
    let mut previous = ' ';
    let characters = text.trim().chars().map(plain);
    characters
        .filter(move |&character| core::mem::replace(&mut previous, character) != ' ' || character != ' ')
        .map(move |character| if match_case { character } else { small(character) })
}

/// The ASCII character that a full-width one, or a tablet's "smart" punctuation, stands for.
fn plain(character: char) -> char {
    match character {
        '！'..='～' => char::from((character as u32 - 0xFEE0) as u8),
        '\u{2010}'..='\u{2015}' | '−' => '-',
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        _ if character.is_whitespace() => ' ',
        _ => character,
    }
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
    extern crate std;
    use std::format;

    use proptest::prelude::*;

    use super::{Decimal, same_text, small};

    #[test]
    fn a_number_is_read_however_it_is_typed() {
        for same in [
            &["1.5", "1,5", "+01.50", "１．５", "1。5", "15e-1", "0.015E+2"][..],
            &["-0.25", "−,25", "ー０，２５０", "-25e-2"],
            &["0", "-0.0", "0e9"],
            &["1234.567", "1234,567"],
        ] {
            assert!(same.iter().all(|text| Decimal::parse(text).is_some()), "{same:?}");
            assert!(same.iter().all(|text| Decimal::parse(text) == Decimal::parse(same[0])), "{same:?}");
        }
        for unclear in ["", "-", ".", "1,500", "1,234.5", "1 000", "3/4", "5 cm", "1e", "1e+", "e1", "--1"] {
            assert_eq!(Decimal::parse(unclear), None, "{unclear}");
        }
    }

    #[test]
    fn text_is_matched_whatever_its_width_spacing_and_case() {
        assert!(same_text("Tokyo\nNew  York", "ＮＥＷ\u{3000}york", false));
        assert!(same_text("l'été", "L’ÉTÉ", false) && same_text("東京", "東京", true));
        assert!(!same_text("CO", "Co", true) && !same_text("New York", "NewYork", false));
        assert!(!same_text("été", "ete", false));
    }

    #[test]
    fn small_letters_are_those_of_the_standard_library() {
        for letter in ('\0'..'\u{2000}').filter(|&letter| small(letter) != letter && letter != 'ς') {
            assert!(letter.to_lowercase().eq([small(letter)]), "{letter}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn numbers_are_ordered_as_floats_are(numbers in [(-2000..2000, -3..3), (-2000..2000, -3..3)]) {
            let texts = numbers.map(|(digits, exponent)| format!("{}e{exponent}", f64::from(digits) / 8.0));
            let [one, other] = texts.each_ref().map(|text| text.parse::<f64>().unwrap());
            let order = Decimal::parse(&texts[0]).unwrap().cmp(&Decimal::parse(&texts[1]).unwrap());
            prop_assert_eq!(Some(order), one.partial_cmp(&other));
        }
    }
}
