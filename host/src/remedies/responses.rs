//! The options that settle a doubt about a table of responses.

use thetabox_files::text::quoted;
use thetabox_office::error::ResponsesError::{self, *};

const SAY_BLANK: &str = ", so say which holds: --blank wrong if the questions were skipped, or --blank not-given if they were never shown";
const RECODE: &str =
    "correct it, add it to --wrong or to --missing if it means wrong or not given, or --ignore the column";

pub fn explain(error: &ResponsesError) -> String {
    let remedy = match error {
        UnknownIgnored(name) => return format!("there is no column or item {} to --ignore", quoted(name)),
        TypedWithoutQuestions => {
            return "--typed-answers needs --items with numeric or short-answer questions, under the names that the \
                    responses use, and no --map".into();
        }
        TextWithoutOptions => {
            return "--cells text needs --items with the options' text, under the names that the responses use, and no \
                    --map".into();
        }
        WrongAndMissing => return "a value cannot be in both --wrong and --missing".into(),
        OfItem { item, cause } => return format!("item {}: {}", quoted(item), explain(cause)),

        LongWithoutIds | MarksWithoutIds => "; name it with --id",
        RepeatedId { .. } => {
            ", name another column with --id, or use --count first if the rows are one examinee's attempts"
        }
        AttemptOrder { .. } => ", or --ignore this column to go by the rows' order",
        RepeatedResponse { .. } => ", or leave out --same-examinees",
        RepeatedItem { .. } => "; --ignore one",
        UnknownItem { .. } => {
            ", --ignore it, or say which it is with --map, or with --items if it is a question's wording"
        }
        MaybeItem => "; add it to --keep if it is an item, or to --ignore if it is not",
        ItemInTwoFiles { .. } => {
            ". Use --same-items if equal names are the same item, or --map with a table form,position,item that says which are"
        }
        DrawnQuestions(_) => ". Add --same-items if they are alike enough to be one item",
        TooManyScores { .. } => "; if it is no item, --ignore it",
        KeyChanged { .. } | PositionNotInMap { .. } | MarksNotCalibrated(_) => ", or --ignore it",

        EmptyCells { .. } => {
            return format!(
                "{error}{SAY_BLANK}. If there are both kinds, also name a column of forms with --form"
            );
        }
        EmptyCell => SAY_BLANK,
        FormInDoubt { .. } => {
            ". Name each row's form in a column and give it with --form, or write NA where a question was not given. Or \
             use --blank not-given if no question was skipped, or --blank all-wrong if everyone was given every question"
        }
        FormsShareColumns { .. } => {
            ". Use --same-items if they do, or --map with a table form,position,item that says which are which"
        }
        NeedsMap(_) => {
            "; give this file's form with --map, or add --item-names if its headings really are the items' names"
        }
        FormNotInMap { .. } => ". If the file has the items' own names and no forms, add --item-names",

        NotAResponse(_) => {
            return format!(
                "{error}; {RECODE}. An option's text needs --items, and part marks need --model gpcm"
            );
        }
        NotAScore { cell, may_be_partial_credit, .. } => {
            return format!(
                "{error}, or use --wrong {cell} or --missing {cell} if it means wrong or not given{}, --items for the keys to chosen \
             options, or --ignore if the column is no item",
                if *may_be_partial_credit { ", --model gpcm for partial credit" } else { "" }
            );
        }
        NotRightOrWrong(_) => "; use --typed-answers if the cells are what examinees typed",
        NotMarks(_) => return format!("{error}, or {RECODE}"),
        NotAnOption(cell) => {
            return format!("{error}; use --wrong {cell} or --missing {cell} if it means wrong or not given");
        }
        NotOptionText(_) => return format!("{error}; {RECODE}"),
        NoKey(_) => "; give keys with --items, or --ignore the column",
        TextOrCode(_) | OptionOrMark => "; say which with --cells text or --cells codes",
        GradeDisagrees { .. } => {
            ". Other answers may have earned marks, so read the grades download, or give the questions with --items. If \
             the questions only differ in weight, --ignore this column"
        }

        SeveralMarks(_) => ", or --ignore all but one",
        AboveCalibrated { .. } => ", or give --items whose column `marks` allows it",
        Unmarked { .. } => "; --ignore leaves a whole question out",
        MarksForTwoPeople { .. } => {
            "; use --same-examinees if that is one person, or else give each their own id"
        }
        _ => "",
    };
    format!("{error}{remedy}")
}
