//! The options that settle what stops `family`.

use thetabox_office::error::FamilyError::{self, *};

pub fn of_error(error: &FamilyError) -> String {
    match error {
        TwoNames { .. } => format!(
            "{error}. Give each pupil their own id; if it is one pupil, correct the name, or --ignore that column"
        ),
        NoResults(_) | SeveralModels(_) => format!(
            "{error}; follow each model with its own responses, as in `maths.model maths.csv reading.model reading.csv`"
        ),
        SecondRules { .. } => {
            format!("{error}; put each --exam after its own model or bank, and before the next")
        }
        NotAsPacked(_) => format!(
            "{error}. Give the rules that were packed; or, to grade afresh, give the model and the table that \
             `collect --responses` writes"
        ),
        CorrectionsWithModel(_) => format!("{error}; --drop and --marks go with a bank"),

        UnknownPupil(_) => format!("{error}; check the ids after --only"),

        GrowthWithoutScale(_) => format!(
            "{error}. Leave out --before, or `train` one model on both exams, with questions in common"
        ),
        OtherMethod { .. } => format!(
            "{error}; give the earlier model as --before-model, and the table that `collect --responses` writes as --before"
        ),
        _ => error.to_string(),
    }
}
