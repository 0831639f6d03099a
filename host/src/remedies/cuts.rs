//! The options that settle what `booklet` and `cuts` report.

use thetabox_office::cuts::CutsNote;
use thetabox_office::error::CutsError;

pub fn of_error(error: &CutsError) -> String {
    use CutsError::*;
    let remedy = match error {
        NoItems => "; give it with --booklet, or name the items in a column `item` or in the headings",
        BookletWithoutModel => "; name it before the panel's table",
        ResponsesWithoutModel => "; give the table that `collect` wrote as --scores, or train a model",
        ScoresWithModel => "; give --responses in place of --scores",
        MarksWithoutQuestions => "; give them with --items",
        UnknownUnit(_) => "; say which with --unit percent, share or marks. A rating with % needs none",
        UnknownItem { .. } => "; if it is no item, --leave-out its name",
        UnclearColumn => {
            "; --leave-out its name, or keep one column of judgements beside `panelist` and `grade`"
        }
        NoJudgement { .. } => "; mend it, or --leave-out a column that holds no judgements",
        Probability(_) | TooFewPages(_) | NobodyGraded => "",
    };
    format!("{error}{remedy}")
}

pub fn of_note(note: &CutsNote) -> String {
    let remedy = match note {
        CutsNote::NoWording => "--items adds the questions",
        CutsNote::LongBooklet(_) => "--length 60 takes that many items, from the easiest to the hardest",
        CutsNote::UsualScale => "if the exam has its own, give --exam",
        CutsNote::OneMarkEach => "--items gives the questions' own marks",
        CutsNote::NoImpact => "--scores takes it from a table that `collect` wrote",
        CutsNote::WholeForm(_) => "for a shorter exam, give --exam with its max_items, or --responses",
    };
    format!("{note}; {remedy}")
}
