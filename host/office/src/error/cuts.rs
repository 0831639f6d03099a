//! Why a panel's judgements give no cut score.

use thetabox_files::text::quoted;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum CutsError {
    #[error("the response probability is {0}, and must be from 0.05 to 0.95, such as 0.67")]
    Probability(f64),
    #[error("a booklet needs at least 2 pages, and would have {0}")]
    TooFewPages(usize),
    #[error("it names none of the items, so it has no Angoff ratings, and bookmarks need their booklet")]
    NoItems,
    #[error("a booklet's pages become scores only with the model that it was made from")]
    BookletWithoutModel,
    #[error("responses are scored with a model, and there is none")]
    ResponsesWithoutModel,
    #[error("a table of scores is for an exam with no model")]
    ScoresWithModel,
    #[error("nobody would get a grade, which takes the exam's min_items answers")]
    NobodyGraded,
    #[error("the items' marks differ, and are taken only from the questions")]
    MarksWithoutQuestions,
    #[error("{} could be a percentage, a share from 0 to 1, or marks", quoted(.0))]
    UnknownUnit(String),
    #[error("there is no item {}{advice}", quoted(name))]
    UnknownItem { name: String, advice: String },
    #[error("it is not clear whose judgements this column has, or for which grade")]
    UnclearColumn,
    #[error("{} is not {expected}", quoted(cell))]
    NoJudgement { cell: String, expected: String },
}
