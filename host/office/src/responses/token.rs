//! What a response cell says, in one byte, before its item's coding makes a score of it.

use std::sync::{Arc, Mutex};

use indexmap::IndexSet;
use thetabox_files::text::{self, clean, fold};
use thetabox_stats::responses::{Mark, Reading, option_letter};

/// The whole numbers below this are their own tokens.
pub const NUMBERS: u8 = 100;
/// Option A; the others follow.
pub const LETTERS: u8 = NUMBERS;
pub const WRONG: u8 = LETTERS + thetabox_core::format::USUAL_OPTIONS as u8;
pub const RIGHT: u8 = WRONG + 1;
/// Marks that are not whole are numbered from here as they are met. There is room for each hundredth of a mark.
pub const FRACTIONS: u8 = RIGHT + 1;
/// A skip, or a value that the user listed as wrong, which counts as the lowest score.
pub const SKIPPED: u8 = FRACTIONS + 100;
pub const FORFEITED: u8 = SKIPPED + 1;
/// The number of tokens that are kept in rows. Those below are not.
pub const RESPONSES: usize = FORFEITED as usize + 1;
pub const EMPTY: u8 = 253;
pub const NOT_GIVEN: u8 = 254;
pub const UNKNOWN: u8 = 255;

/// The cell of a question that was never reached, and counts as wrong in scores but not in calibration.
pub const FORFEITED_CELL: &str = "forfeited";

/// A file has few spellings, so a short list is the quickest memory of them.
const REMEMBERED: usize = 24;

#[derive(Clone)]
pub struct Tokeniser {
    /// The user's own values, folded, each with its number and its token.
    listed: Vec<(String, Option<f64>, u8)>,
    by_byte: [u8; 256],
    remembered: Vec<(String, u8)>,
    /// Shared with every clone, so that a token means the same on each thread.
    fractions: Arc<Mutex<IndexSet<Mark>>>,
}

impl Tokeniser {
    pub fn new(reading: &Reading) -> Self {
        let wrong = reading.wrong.iter().map(|value| (value, SKIPPED));
        let values = wrong.chain(reading.missing.iter().map(|value| (value, NOT_GIVEN)));
        let listed =
            values.map(|(value, token)| (fold(value.trim()), text::number(value.trim()), token)).collect();
        let mut tokeniser =
            Self { listed, by_byte: [0; 256], remembered: Vec::new(), fractions: Arc::default() };
        let of_byte =
            |byte: usize| str::from_utf8(&[byte as u8]).map_or(UNKNOWN, |cell| tokeniser.classify(cell));
        tokeniser.by_byte = std::array::from_fn(of_byte);
        tokeniser
    }

    #[inline(always)]
    pub fn of_byte(&self, byte: u8) -> u8 {
        self.by_byte[usize::from(byte)]
    }

    /// A mark that is not whole is [`UNKNOWN`] here, since most such columns are no items.
    #[inline(always)]
    pub fn of(&mut self, cell: &str) -> u8 {
        match cell.as_bytes() {
            [] => EMPTY,
            &[byte] => self.of_byte(byte),
            b"NA" if self.listed.is_empty() => NOT_GIVEN,
            _ => self.of_word(cell),
        }
    }

    /// The token of a cell that the user listed as wrong or as not given.
    pub fn of_listed(&self, cell: &str) -> Option<u8> {
        self.listed.first()?;
        let (word, number) = (fold(cell), text::number(cell));
        let found = self.listed.iter().find(|it| it.0 == word || (number.is_some() && it.1 == number));
        found.map(|&(.., token)| token)
    }

    pub fn of_marks(&self, marks: f64) -> u8 {
        let mark = Mark::nearest(marks).filter(|&mark| mark < Mark::whole(NUMBERS.into()));
        match mark.map(|mark| (mark, f64::from(mark))) {
            None => UNKNOWN,
            Some((_, whole)) if whole.fract() == 0.0 => whole as u8,
            Some((mark, _)) => {
                let number = self.fractions.lock().expect("no holder panics").insert_full(mark).0;
                (FRACTIONS..SKIPPED).nth(number).unwrap_or(UNKNOWN)
            }
        }
    }

    /// The marks that a token stands for.
    pub fn mark(&self, token: u8) -> Option<Mark> {
        match token {
            0..NUMBERS => Some(Mark::whole(token.into())),
            WRONG | RIGHT => Some(Mark::whole((token == RIGHT).into())),
            FRACTIONS..SKIPPED => self
                .fractions
                .lock()
                .expect("no holder panics")
                .get_index((token - FRACTIONS).into())
                .copied(),
            _ => None,
        }
    }

    /// A response token as messages show it.
    pub fn spelled(&self, token: u8) -> String {
        match (token, self.mark(token)) {
            (RIGHT, _) => "a mark for right".to_owned(),
            (WRONG, _) => "a mark for wrong".to_owned(),
            (_, Some(mark)) => mark.to_string(),
            _ => option_letter(token - LETTERS).to_owned(),
        }
    }

    fn of_word(&mut self, cell: &str) -> u8 {
        if let Some(&(_, token)) = self.remembered.iter().find(|(known, _)| known == cell) {
            return token;
        }
        let token = self.classify(cell);
        if self.remembered.len() < REMEMBERED {
            self.remembered.push((cell.to_owned(), token));
        }
        token
    }

    fn classify(&self, cell: &str) -> u8 {
        let word = fold(clean(cell));
        if let Some(token) = self.of_listed(&word).filter(|_| !word.is_empty()) {
            return token;
        }
        match (&*word, text::number(&word)) {
            // Each of these is a skip in some files, and a question that was not shown in others.
            ("", _) | (_, Some(-1.0)) => EMPTY,
            _ if text::is_dash(&word) => EMPTY,
            _ if text::is_absent(&word) => NOT_GIVEN,
            (_, Some(number)) if number.fract() == 0.0 && (0.0..f64::from(NUMBERS)).contains(&number) => {
                number as u8
            }
            (_, Some(_)) => UNKNOWN,
            (FORFEITED_CELL, _) => FORFEITED,
            // Excel writes truth values in its own language.
            (
                "true" | "wahr" | "vrai" | "verdadero" | "right" | "correct" | "○" | "◯" | "〇" | "✓" | "✔"
                | "正",
                _,
            ) => RIGHT,
            (
                "false" | "falsch" | "faux" | "falso" | "wrong" | "incorrect" | "×" | "✕" | "✖" | "✗" | "誤",
                _,
            ) => WRONG,
            _ => thetabox_stats::responses::option_position(&word)
                .map_or(UNKNOWN, |position| LETTERS + position),
        }
    }
}

/// Whether a token is an answer, and not one of the ways to have none.
pub fn is_answer(token: u8) -> bool {
    token < SKIPPED || token == UNKNOWN
}
