//! The token of a cell, under each way in which a column can hold responses.

use thetabox_files::text::{self, clean, fold, quoted};
use thetabox_stats::responses::Coding;

use super::Cells;
use super::item_column::Holds;
use super::request::Request;
use super::same_text::{cell_in, is_same_text};
use super::token::{self, EMPTY, LETTERS, RIGHT, Tokeniser, UNKNOWN, WRONG};
use crate::error::ResponsesError;
use crate::questions::{SheetItem, TypedKey};

/// Reads one item's cells.
#[derive(Clone, Copy)]
pub struct CellReader<'a> {
    pub holds: Holds,
    question: Option<&'a SheetItem>,
    takes_fractions: bool,
}

impl<'a> CellReader<'a> {
    pub fn new(item: &str, holds: Holds, request: &Request<'a>) -> Self {
        let takes_fractions = match request.coding(item) {
            Some(coding) => matches!(coding, Coding::Marks(_)),
            None => request.options.partial_credit && !request.is_typed(item),
        };
        Self { holds, question: request.sheet_item(item), takes_fractions }
    }

    /// The token for a cell. Only a column of [answers](Holds::Answers) looks at the rest of the `row`.
    #[inline(always)]
    pub fn token(&self, cell: &str, tokeniser: &mut Tokeniser, row: &[&str]) -> u8 {
        match self.holds {
            Holds::Codes if !self.takes_fractions => tokeniser.of(cell),
            Holds::Answers { right } => self.of_text(clean(cell), cell_in(row, right), tokeniser),
            _ => self.of_text(clean(cell), "", tokeniser),
        }
    }

    fn of_text(&self, cell: &str, right: &str, tokeniser: &mut Tokeniser) -> u8 {
        if self.holds == Holds::Codes {
            return match tokeniser.of(cell) {
                UNKNOWN => text::number(cell).map_or(UNKNOWN, |marks| tokeniser.of_marks(marks)),
                token => token,
            };
        } else if cell.is_empty() {
            return EMPTY;
        }
        let key = self.question.and_then(|question| question.typed.as_ref());
        let answer = match (self.holds, key) {
            (Holds::Typed { is_as_saved }, Some(key)) => typed(cell, key, is_as_saved),
            (Holds::OptionText, _) => option_with_text(self.question, cell).map(|option| LETTERS + option),
            (Holds::Answers { .. }, _) if is_same_text(cell, right) => Some(RIGHT),
            (Holds::Answers { .. }, _) => (!text::is_dash(cell)).then_some(WRONG),
            _ => self.points(cell).map(|marks| tokeniser.of_marks(marks)),
        };
        // A value that the user listed as wrong or not given may also be somebody's right answer.
        let is_meant = answer == Some(RIGHT) || (self.holds == Holds::OptionText && answer.is_some());
        tokeniser.of_listed(cell).filter(|_| !is_meant).or(answer).unwrap_or_else(|| {
            Some(tokeniser.of(cell)).filter(|&it| !token::is_answer(it)).unwrap_or(UNKNOWN)
        })
    }

    /// A penalty is a wrong answer. More than the question's marks is none.
    fn points(&self, cell: &str) -> Option<f64> {
        let (marks, most) = cell.split_once('/').map_or((cell, None), |(marks, most)| (marks, Some(most)));
        let marks = text::number(marks.trim())?.max(0.0);
        match self.holds {
            Holds::PointsOutOf(usual) => Some(marks / most.map_or(usual, |most| text::number(most.trim()))?)
                .filter(|&share| share <= 1.0),
            _ => Some(marks),
        }
    }

    /// What is wrong with a cell whose token is [`UNKNOWN`].
    pub fn complaint(&self, cell: &str) -> ResponsesError {
        let cell = clean(cell).to_owned();
        match self.holds {
            Holds::Typed { .. } => ResponsesError::NotANumber(cell),
            Holds::OptionText => ResponsesError::NotOptionText(cell),
            Holds::Codes if self.question.is_some_and(|question| question.typed.is_some()) => {
                ResponsesError::NotRightOrWrong(quoted(&cell))
            }
            Holds::Codes => ResponsesError::NotAResponse(cell),
            _ => ResponsesError::NotMarks(cell),
        }
    }
}

/// None for a cell that is no answer. Here -1 and `Na` are answers.
fn typed(answer: &str, key: &TypedKey, is_as_saved: bool) -> Option<u8> {
    let word = fold(answer);
    match key.accepts(answer) {
        _ if !is_as_saved && matches!(answer, "NA" | token::FORFEITED_CELL) => None,
        Ok(true) => Some(RIGHT),
        _ if text::is_dash(&word) => None,
        // A kiosk asks again for a number such as 1,000, which is too late here.
        Err(thetabox_core::Error::NotANumber) if word.contains(char::is_numeric) => Some(UNKNOWN),
        _ => Some(WRONG),
    }
}

/// The position of the one option that reads `text`.
pub fn option_with_text(question: Option<&SheetItem>, text: &str) -> Option<u8> {
    let question = question.filter(|question| question.options.len() <= thetabox_core::format::USUAL_OPTIONS);
    let options = || question.into_iter().flat_map(|question| &question.options).zip(0..);
    let only = |is_match: &dyn Fn(&str) -> bool| {
        let mut matches = options().filter(|(option, _)| is_match(option)).map(|(_, position)| position);
        matches.next().filter(|_| matches.next().is_none())
    };
    only(&|option| option == text).or_else(|| only(&|option| is_same_text(option, text)))
}

/// Whether more of some `(item, cell)` pairs can only be an option's text than can only be a code. Either way, a cell
/// of the other kind is then an error.
pub fn are_option_text<'c>(pairs: impl Iterator<Item = (&'c str, &'c str)>, request: &Request<'_>) -> bool {
    if request.options.items.is_none() || request.options.cells.is_some() {
        return request.options.cells == Some(Cells::Text);
    }
    let mut tokeniser = request.tokeniser.clone();
    let evidence = |(item, cell): (&str, &str)| {
        let question = request.sheet_item(item).filter(|question| !question.options.is_empty())?;
        let options = question.options.len() as u8;
        let token = Some(tokeniser.of(cell)).filter(|&token| token::is_answer(token))?;
        let is_code = token <= options
            || (LETTERS..LETTERS + options).contains(&token)
            || matches!(token, WRONG | RIGHT);
        Some(i64::from(option_with_text(Some(question), cell).is_some()) - i64::from(is_code))
    };
    pairs.filter_map(evidence).sum::<i64>() > 0
}
