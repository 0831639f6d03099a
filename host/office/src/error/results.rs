//! Why results cannot be collected or inspected.

use std::path::PathBuf;

use thetabox_files::text::{listed, quoted};

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum ResultsError {
    #[error("{} is not a bank; the bank comes first", first.display())]
    BankNotFirst { first: PathBuf, bank: PathBuf },
    #[error("this is not a thetabox file, and holds no result code")]
    NotOurs,
    #[error("a bank goes only with a result or a journal")]
    BankNotNeeded,
    #[error("there is no result code in it")]
    NoCode,
    #[error("there is no result code in it")]
    TableAsResults,
    #[error("{0}")]
    Unreadable(String),
    #[error("it is from another bank, whose fingerprint is {0:016x}; give that bank too")]
    OtherBank(u64),
    #[error("{examinee} has not finished, after {answered} answers")]
    UnderWay { examinee: String, answered: usize },
    #[error("it hands the sitting of {0} to another tablet, whose result is not here")]
    Moving(String),
    #[error(
        "no answer of {0} had reached this computer's disk, so their exam starts afresh; the old tablet has them"
    )]
    NothingToMove(String),
    #[error("only {seen} of a code's {count} frames are here; scan the others")]
    FramesMissing { seen: usize, count: usize },
    #[error("its records are lost")]
    RecordsLost,
    #[error("its headings do not say what was printed; give the forms' key page too")]
    NoFormCodes,
    #[error(
        "a form's code in it was changed; restore that heading, or delete it and give the forms' key page too"
    )]
    DamagedFormCode,
    #[error(
        "these are answers from paper, whose letters only the bank that was printed can score; give it in place of the model"
    )]
    PaperWithModel,
    #[error("there is no item {0} to drop; give its name in the items table")]
    UnknownDropped(String),
    /// The name was to be dropped, or else to be one column of responses.
    #[error("{} is one question in {one} and another in {other}", quoted(item))]
    Namesakes { item: String, one: String, other: String, is_dropped: bool },
    #[error("the banks score {0} differently; write their responses apart")]
    ScoredDifferently(String),
    #[error("the banks have over 65,535 items; write their responses apart")]
    TooManyItems,

    #[error("sections by {} need a roster with that column", quoted(.0))]
    SectionsWithoutRoster(String),
    #[error("the roster has no column {} besides its ids and names{}", quoted(column), match &others[..] {
        [] => String::new(),
        others => format!("; it has {}", listed(others)),
    })]
    NotOnRoster { column: String, others: Vec<String> },
    #[error(
        "nobody who sat is on the roster: the responses have the ids {ids}, and the roster has {listed_ids}"
    )]
    NobodyOnRoster { ids: String, listed_ids: String },
    #[error("two examinees have the id {}, and the roster can say who only one of them is", quoted(.0))]
    OneIdForTwo(String),
    #[error("the examinees in it have no ids, so they cannot be matched with those in another file")]
    NoIds,
    #[error("a gradebook's file holds one exam on one scale, and these results are from several")]
    SeveralExams,

    #[error("the corrected questions lack {missing}, and have {strangers}, which the bank lacks")]
    OtherQuestions { missing: String, strangers: String },
    #[error("item {0} has a new key, which is empty; fill it in")]
    EmptyKey(String),
    #[error(
        "item {0} has a new key, but also another wording, options or type than was sat; change only the key"
    )]
    Reworded(String),
    #[error("item {0} has a new key, but was calibrated with the old one")]
    KeyIsCalibrated(String),

    /// Marks were given, or else a table of the written answers was asked for.
    #[error("the exam has no written questions")]
    NoWrittenQuestions { has_marks: bool },
    #[error("{} answered a question {} in two exams", quoted(id), quoted(question))]
    WrittenInTwoExams { id: String, question: String },
}
