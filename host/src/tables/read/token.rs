//! What a response cell says, in one byte, before its item's coding makes a score of it.

use crate::tables::TypedKey;
use crate::tables::text::{self, clean, fold, option_letter};

/// The whole numbers below this are their own tokens.
pub const NUMBERS: u8 = 100;
/// Option A; the others follow.
pub const LETTERS: u8 = NUMBERS;
pub const WRONG: u8 = LETTERS + thetabox_core::MAX_OPTIONS as u8;
pub const RIGHT: u8 = WRONG + 1;
/// An empty cell that counts as the lowest score.
pub const SKIPPED: u8 = RIGHT + 1;
/// The number of tokens that are responses. Those below are not.
pub const RESPONSES: usize = SKIPPED as usize + 1;
pub const EMPTY: u8 = 253;
pub const NOT_GIVEN: u8 = 254;
pub const UNKNOWN: u8 = 255;

/// A file has few spellings, so a short list is the quickest memory of them.
const REMEMBERED: usize = 24;

#[derive(Clone)]
pub struct Tokeniser<'a> {
    missing: &'a [String],
    by_byte: [u8; 256],
    remembered: Vec<(String, u8)>,
}

impl<'a> Tokeniser<'a> {
    pub fn new(missing: &'a [String]) -> Self {
        let of_byte =
            |byte: usize| str::from_utf8(&[byte as u8]).map_or(UNKNOWN, |cell| classify(cell, missing));
        Self { missing, by_byte: std::array::from_fn(of_byte), remembered: Vec::new() }
    }

    #[inline(always)]
    pub fn of_byte(&self, byte: u8) -> u8 {
        self.by_byte[usize::from(byte)]
    }

    #[inline(always)]
    pub fn of(&mut self, cell: &str) -> u8 {
        match cell.as_bytes() {
            [] => EMPTY,
            &[byte] => self.of_byte(byte),
            b"NA" | b"-1" => NOT_GIVEN,
            _ => self.of_word(cell),
        }
    }

    /// The mark that a typed answer earns. Here -1 and `Na` are answers.
    pub fn of_answer(&self, cell: &str, key: &TypedKey) -> u8 {
        let answer = clean(cell);
        let word = fold(answer);
        let is_absent = text::is_absent(&word) && !word.chars().all(|it| it.is_ascii_alphabetic());
        match key.accepts(answer) {
            _ if answer.is_empty() => EMPTY,
            _ if answer == "NA" => NOT_GIVEN,
            Ok(true) => RIGHT,
            _ if is_absent || is_missing(&word, self.missing) => NOT_GIVEN,
            // A kiosk asks again for a number such as 1,000, which is too late here.
            Err(_) if matches!(key, TypedKey::Number { .. }) && word.contains(char::is_numeric) => UNKNOWN,
            _ => WRONG,
        }
    }

    fn of_word(&mut self, cell: &str) -> u8 {
        if let Some(&(_, token)) = self.remembered.iter().find(|(known, _)| known == cell) {
            return token;
        }
        let token = classify(cell, self.missing);
        if self.remembered.len() < REMEMBERED {
            self.remembered.push((cell.to_owned(), token));
        }
        token
    }
}

fn is_missing(word: &str, missing: &[String]) -> bool {
    let number = text::number(word);
    missing
        .iter()
        .any(|value| fold(value.trim()) == word || (number.is_some() && text::number(value) == number))
}

fn classify(cell: &str, missing: &[String]) -> u8 {
    let word = fold(clean(cell));
    let number = text::number(&word);
    match (&*word, number) {
        ("", _) => EMPTY,
        (_, Some(-1.0)) => NOT_GIVEN,
        _ if text::is_absent(&word) || is_missing(&word, missing) => NOT_GIVEN,
        (_, Some(number)) if number.fract() == 0.0 && (0.0..f64::from(NUMBERS)).contains(&number) => {
            number as u8
        }
        (_, Some(_)) => UNKNOWN,
        // Excel writes truth values in its own language.
        (
            "true" | "wahr" | "vrai" | "verdadero" | "right" | "correct" | "○" | "◯" | "〇" | "✓" | "✔"
            | "正",
            _,
        ) => RIGHT,
        ("false" | "falsch" | "faux" | "falso" | "wrong" | "incorrect" | "×" | "✕" | "✖" | "✗" | "誤", _) => {
            WRONG
        }
        _ => text::option_position(&word).map_or(UNKNOWN, |position| LETTERS + position),
    }
}

/// A response token as messages show it.
pub fn spelled(token: u8) -> String {
    match token {
        0..NUMBERS => token.to_string(),
        LETTERS..WRONG => option_letter(token - LETTERS).to_owned(),
        RIGHT => "a mark for right".to_owned(),
        WRONG.. => "a mark for wrong".to_owned(),
    }
}

/// The message for a cell of a typed question that holds no mark.
pub fn not_a_mark(cell: &str) -> String {
    format!(
        "{cell} is not a mark (0, 1, TRUE or FALSE); use --typed-answers if the cells are what examinees typed"
    )
}

/// The message for a typed answer that may or may not be the right number.
pub fn doubtful_answer(cell: &str) -> String {
    format!(
        "{} is not plainly one number; write it with digits and a point alone, such as 1000 or 0.5",
        text::quoted(clean(cell))
    )
}

/// The message for a cell whose token is [`UNKNOWN`].
pub fn unknown(cell: &str) -> String {
    format!(
        "{} is not a response (a whole score from 0 to 99, an option's letter, TRUE or FALSE); correct it, add \
         it to --missing if it means not given, or --ignore the column if it is not an item",
        text::quoted(clean(cell))
    )
}
