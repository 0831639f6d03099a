//! Notes whose remedy is a setting, which a front end may name.

use thetabox_files::text::{counted, listed, quoted};

/// Something that a job tells its user, through [`Progress::word`](thetabox_files::Progress::word).
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant and fields are")]
pub enum Note {
    #[error("each examinee's {which} finished attempt counts, and not {}", counted(*others, "other attempt"))]
    OtherAttempts { which: &'static str, others: usize },
    #[error("no item has the name or wording of a question")]
    NoItemInQuestions,
    #[error("{} with an id from an earlier file taken for other people", counted(*.0, "row"))]
    SharedIds(usize),
    #[error("taken for items, though not numbered like the rest: {}", listed(.0))]
    OddNames(Vec<String>),
    #[error("Every slope is 1 and no ability SD was given, so it is taken as 1.")]
    UnitSd,
    #[error("the bank has no questions, so it can be simulated but not sat")]
    NoQuestions,
    #[error(
        "the model has no testlet variance, so standard errors take the answers on a passage as independent, and may be \
         too small"
    )]
    NoTestletVariance,
    #[error("{0}: written, so no kiosk scores them")]
    AreWritten(String),
    #[error("the rest is encrypted")]
    Encrypted,
    #[error("there is no translation for the exam's language, {}, so thetabox's own words are in English", quoted(.0))]
    NoTranslation(String),
    #[error("{title}: the sheets do not say what these grades mean: {}", listed(grades))]
    NoMeanings { title: String, grades: Vec<String> },
    #[error("{0}: the sheets have no topics, as a model does not know them")]
    NoTopics(String),
    #[error("columns of the roster that are not on the sheets: {}", listed(.0))]
    ColumnsNotShown(Vec<String>),

    #[error("Scan or paste the codes, one a line.")]
    AwaitingCodes,
    #[error("ids that differ from another only in case or width: {}; they are taken for other people", listed(.0))]
    LookalikeIds(Vec<String>),
    #[error("check the key of {}: of {answered} in the abler half, {evidence}", quoted(item))]
    DoubtfulKey { item: String, answered: usize, evidence: String, can_correct: bool },
    /// `is_literal` if an earlier release packed a key, so that spacing and the like count.
    #[error(
        "the commonest wrong typed answers:{lines}\n  To accept one, add it to the key in the question file, as in \
         `colour | color`, or widen a number's range, and collect again"
    )]
    WrongTyped { lines: String, is_literal: bool },
    #[error("among the corrected questions, but not in the bank, so not used")]
    NotInBank,
    #[error("not among the corrected questions, so marked by the bank's key")]
    NotCorrected,
    #[error("worded differently in the corrected questions, with the same key, so marked as sat")]
    Reworded,
    #[error("the corrected questions change none of the bank's keys")]
    NoKeyChanged,
    #[error("scores and grades leave out the {}, which a person marks", counted(*.0, "written answer"))]
    WrittenLeftOut(usize),
    #[error("scores and grades leave out the written questions, which nobody answered")]
    NothingWritten,
    /// `unmarked` counts the sittings from kiosks that now lack a mark.
    #[error(
        "there are written marks in {}, so every score and grade now includes the written questions, also for those \
         who sat on a tablet or another kiosk. An empty answer earns 0{}",
        listed(tables),
        match unmarked {
            0 => String::new(),
            _ => format!(", and there is no score yet for {} with an unmarked answer", counted(*unmarked, "sitting")),
        }
    )]
    MarksFromPaper { tables: Vec<String>, unmarked: usize },
    #[error("answers from paper, not scored, since a table in a folder is read only if it is named too")]
    PaperInFolder,
    #[error("some written answers are still to mark")]
    StillToMark,
    #[error("the marks, which could be added again,")]
    MarksLeftOut,
}
