//! Why tables of responses or marks cannot be read as they stand.

use std::path::PathBuf;

use thetabox_core::Curve;
use thetabox_files::text::{counted, listed, quoted};
use thetabox_stats::responses::{Mark, option_letter};

const TWO_READINGS: &str = "The two readings give very different scores";

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum ResponsesError {
    #[error("no file of responses was given")]
    NoFiles,
    #[error("there is no column or item {} to leave out", quoted(.0))]
    UnknownIgnored(String),
    #[error(
        "typed answers need numeric or short-answer questions, under the names that the responses use, and no map"
    )]
    TypedWithoutQuestions,
    #[error(
        "cells of text need questions with the options' text, under the names that the responses use, and no map"
    )]
    TextWithoutOptions,
    #[error("a value cannot mean both wrong and not given")]
    WrongAndMissing,

    #[error("a long table needs a column of ids")]
    LongWithoutIds,
    #[error("the id {} is repeated from row {first_row}; give each examinee their own", quoted(id))]
    RepeatedId { id: String, first_row: u32 },
    #[error("the attempts of {} could be in either order; remove one", quoted(id))]
    AttemptOrder { id: String },
    #[error("the response of {} to {} is repeated in two files; keep one", quoted(id), quoted(item))]
    RepeatedResponse { id: String, item: String },

    #[error("this column and column {other_column} are both {}", quoted(item))]
    RepeatedItem { item: String, other_column: String },
    #[error("there is no item named {} among the calibrated ones ({calibrated}); correct it", quoted(item))]
    UnknownItem { item: String, calibrated: String },
    #[error("this column is named like a detail of the examinee, but holds only 0 and 1")]
    MaybeItem,
    #[error("{} is in {} too, and may or may not be the same question", quoted(item), other_file.display())]
    ItemInTwoFiles { item: String, other_file: PathBuf },
    #[error("examinees had different questions here, such as {}, as when a quiz draws or shuffles them", quoted(.0))]
    DrawnQuestions(String),
    #[error("{} has {scores} different scores, and an item can have {}", quoted(item), Curve::MAX_STEPS + 1)]
    TooManyScores { item: String, scores: usize },
    #[error(
        "item {} was calibrated with the key {}, but the items file gives {}; calibrate it afresh under a new name",
        quoted(item), option_letter(*calibrated), option_letter(*given)
    )]
    KeyChanged { item: String, calibrated: u8, given: u8 },

    /// `layout` describes which cells of the file are filled.
    #[error(
        "this cell {} no answer. {layout}. {TWO_READINGS}",
        if *cells > 1 { format!("and {} hold", counted(cells - 1, "other")) } else { "holds".into() }
    )]
    EmptyCells { cells: usize, layout: String },
    #[error("this cell holds no answer, and the file does not show why. {TWO_READINGS}")]
    EmptyCell,
    #[error("{reason}. {layout}")]
    FormInDoubt { reason: String, layout: String },
    #[error(
        "the forms {} and {} have the same columns, which may or may not hold the same questions",
        quoted(one),
        quoted(other)
    )]
    FormsShareColumns { one: String, other: String },
    #[error("the items were calibrated through a map, in which {} is a position on a form and not an item", quoted(.0))]
    NeedsMap(String),
    #[error(
        "there is no form {} for {}, only {}; a form is a file's name, or a value of its column of forms",
        quoted(form), file.display(), listed(forms)
    )]
    FormNotInMap { form: String, file: PathBuf, forms: Vec<String> },
    #[error("{} has no item at this position; add it there", map.display())]
    PositionNotInMap { map: PathBuf },

    /// The place of a long table's cell does not show its item.
    #[error("item {}: {cause}", quoted(item))]
    OfItem { item: String, cause: Box<ResponsesError> },
    #[error("{} is not a response (a whole score from 0 to 99, an option's letter, TRUE or FALSE)", quoted(.0))]
    NotAResponse(String),
    #[error("{cell} is not one of this item's scores ({scores}); correct it")]
    NotAScore { cell: String, scores: String, may_be_partial_credit: bool },
    /// A cell of a typed question, as the message shows it.
    #[error("{0} is not a mark (0, 1, TRUE or FALSE)")]
    NotRightOrWrong(String),
    #[error("{} is not plainly one number; write it with digits and a point alone, such as 1000 or 0.5", quoted(.0))]
    NotANumber(String),
    #[error("{} is not a number of marks that this question can have; finish marking it", quoted(.0))]
    NotMarks(String),
    #[error("{0} is not one of the options, which count from 1 or A")]
    NotAnOption(String),
    #[error("{} is not the text of one of this question's options", quoted(.0))]
    NotOptionText(String),
    #[error("{0} is a chosen option, but the item has no key")]
    NoKey(String),
    #[error("{0} could be an option's text, or its position or a mark")]
    TextOrCode(String),
    #[error("this could be the option chosen or a mark")]
    OptionOrMark,
    #[error("every response is 1, which could be a right answer or the first option; write TRUE or A")]
    AllOnes,
    #[error("{right} of {answers} responses equal the right answer, which does not give this grade")]
    GradeDisagrees { right: usize, answers: usize },

    #[error("a table of marks needs a column of ids")]
    MarksWithoutIds,
    #[error("an answer counts once, and these have several marks: {}. Put their total in a column `mark`", listed(.0))]
    SeveralMarks(Vec<String>),
    #[error("{mark} is more than the question's {available} marks")]
    AboveAvailable { mark: Mark, available: Mark },
    #[error("{mark} is above {highest}, the highest mark that this question was calibrated on; correct it")]
    AboveCalibrated { mark: Mark, highest: Mark },
    #[error(
        "{answer} has no mark yet{}. Give each a mark, or NA if the question was not given",
        if *others > 0 { format!(" and {} with it", counted(*others, "other")) } else { String::new() }
    )]
    Unmarked { answer: String, others: usize },
    #[error("the question {} has marks, but is not calibrated; train with its marks", quoted(.0))]
    MarksNotCalibrated(String),
    #[error("the question {} was calibrated with options, so it takes no marks; rename it", quoted(.0))]
    MarksForOptions(String),
    #[error("the question {} is among both the responses and the marks; keep it in one", quoted(.0))]
    MarkedAndAnswered(String),
    #[error("{} has both a response and a mark for {}; keep one", quoted(id), quoted(item))]
    ResponseAndMark { id: String, item: String },
    #[error("{} has marks, and is in two files", quoted(id))]
    MarksForTwoPeople { id: String },
    #[error(
        "the ids do not match: {in_marks} only in the marks, and {in_responses} only in the responses. A spreadsheet \
         turns 007 into 7, so correct them; if they are other people, give each of the latter a row with the mark NA"
    )]
    IdsDiffer { in_marks: String, in_responses: String },
    #[error("there are more than 65,535 items, which is the limit")]
    TooManyItems,
}
