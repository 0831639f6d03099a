//! Notes on paper forms whose remedy is a setting, which a front end may name.

use thetabox_files::text::counted;

/// Something that printing tells its user, through [`Progress::word`](thetabox_files::Progress::word).
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant and fields are")]
pub enum PaperNote {
    #[error("chosen without the {} that cannot be answered without a recording", counted(*.0, "question"))]
    RecordingsLeftOut(usize),
    #[error("no form was found with at most {}, so one may have {needed}", counted(*wanted, "passage"))]
    MorePassages { wanted: usize, needed: usize },
    #[error("no form was found with at most {} on a passage, which is the exam's max_questions, so one may have more", counted(*.0, "question"))]
    MoreQuestions(usize),
    #[error("no form was found with the exam's min_questions on every passage, so one may have fewer")]
    FewerQuestions,
    #[error("the bank is too small for separate forms, so more than one has each of {}", counted(*.0, "question"))]
    SharedQuestions(usize),
    #[error("a form of {} gets no grade, since the exam's min_items is {least}", counted(*length, "question"))]
    TooShortToGrade { length: usize, least: usize },
}
