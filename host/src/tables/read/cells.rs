//! The ways in which a column can hold responses, and the token of a cell under each.

use super::Request;
use super::token::{self, EMPTY, LETTERS, RIGHT, Tokeniser, UNKNOWN, WRONG};
use crate::tables::text::{self, clean, fold, quoted};
use crate::tables::{Coding, SheetItem, TypedKey};

/// What the cells of questions with options hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Cells {
    /// The text of the option that was chosen.
    Text,
    /// Its letter or position, or a mark.
    Codes,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Holds {
    /// Scores, marks for right and wrong, or options' letters or positions.
    Codes,
    /// The text of the option chosen.
    OptionText,
    /// What the examinee typed. As a tool saved it, even `NA` is their answer.
    Typed { is_as_saved: bool },
    /// Marks, as the exam's own program gave them.
    Points,
    /// Such marks, out of this many or of what the cell says, as in `1.00 / 2`. They are read as out of 1.
    PointsOutOf(Option<f64>),
    /// An answer, which is right if it equals the one in this column.
    Answers { right: usize },
}

impl Holds {
    pub fn is_points(self) -> bool {
        matches!(self, Self::Points | Self::PointsOutOf(_))
    }
}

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

    /// Only [answers](Holds::Answers) need the whole `row`.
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
        // A code in --missing or --wrong may also be somebody's right answer.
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

    /// The message for a cell whose token is [`UNKNOWN`].
    pub fn complaint(&self, cell: &str) -> String {
        let cell = quoted(clean(cell));
        let remedy = "correct it, add it to --wrong or to --missing if it means wrong or not given, or --ignore the column";
        match self.holds {
            Holds::Typed { .. } => {
                format!(
                    "{cell} is not plainly one number; write it with digits and a point alone, such as 1000 or 0.5"
                )
            }
            Holds::OptionText => {
                format!("{cell} is not the text of one of this question's options; {remedy}")
            }
            Holds::Codes if self.question.is_some_and(|question| question.typed.is_some()) => {
                not_a_mark(&cell)
            }
            Holds::Codes => format!(
                "{cell} is not a response (a whole score from 0 to 99, an option's letter, TRUE or FALSE); {remedy}. \
                 An option's text needs --items, and part marks need --model gpcm"
            ),
            _ => format!(
                "{cell} is not a number of marks that this question can have; finish marking it, or {remedy}"
            ),
        }
    }
}

/// A row may end before `column`.
pub fn cell_in<'r>(row: &[&'r str], column: usize) -> &'r str {
    clean(row.get(column).unwrap_or(&""))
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

/// The message for a cell of a typed question that holds no mark.
pub fn not_a_mark(cell: &str) -> String {
    format!(
        "{cell} is not a mark (0, 1, TRUE or FALSE); use --typed-answers if the cells are what examinees typed"
    )
}

/// Text as it is compared: whatever its spacing, letter case and width.
pub fn loosely(text: &str) -> String {
    fold(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn is_same_text(one: &str, other: &str) -> bool {
    one == other
        || loosely(one) == loosely(other)
        || text::number(one).is_some_and(|it| Some(it) == text::number(other))
}

/// The position of the one option that reads `text`.
pub fn option_with_text(question: Option<&SheetItem>, text: &str) -> Option<u8> {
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
