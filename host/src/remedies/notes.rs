//! The options that a note points to.

use std::io::{IsTerminal, stdin};

use thetabox_office::Note::{self, *};

pub fn of_office(note: &Note) -> String {
    match note {
        OtherAttempts { .. } => format!("{note} (see --count)"),
        NoItemInQuestions => format!("{note} in --items (see --map)"),
        SharedIds(_) => format!("{note} (see --same-examinees)"),
        OddNames(_) => format!("{note} (see --ignore)"),
        UnitSd => {
            "Every slope is 1 and no ability SD was given, so it is taken as 1; see --ability-sd.".into()
        }
        NoQuestions => format!("{note}; add them with --items"),
        NoTestletVariance => {
            format!("{note}; give `train` the passages with --items, or use `import --testlet-variance`")
        }
        AreWritten(_) => format!("{note}; `collect --written` writes the answers"),
        Encrypted => format!("{note}; give its bank with --bank"),
        NoTranslation(language) => format!(
            "{note}. `thetabox translation {language} -o {language}.toml` writes them to translate, for --translation"
        ),
        NoMeanings { .. } => {
            format!("{note}; put your words under [meanings] in the rules, and give those as --exam")
        }
        NoTopics(_) => format!("{note}; give the questions, with a topic column, as --items"),
        ColumnsNotShown(_) => format!("{note} (see --show)"),
        AwaitingCodes if stdin().is_terminal() => format!("{note} Ctrl-D ends the list."),
        AwaitingCodes => String::new(),
        LookalikeIds(_) => format!("{note} unless --roster lists only one spelling"),
        DoubtfulKey { can_correct: true, .. } => {
            format!("{note}. If it is wrong, correct the question file and add --items FILE")
        }
        DoubtfulKey { .. } => format!("{note}. If it is wrong, --drop the item"),
        WrongTyped { is_literal: false, .. } => format!("{note} with --items FILE."),
        WrongTyped { .. } => format!(
            "{note} with --items FILE. An earlier release packed this bank, so spacing and the like count; --items \
             forgives them even with no key changed."
        ),
        NotInBank => "in --items, but not in the bank, so not used".into(),
        NotCorrected => "not in --items, so marked by the bank's key".into(),
        Reworded => "worded differently in --items, with the same key, so marked as sat".into(),
        NoKeyChanged => "--items changes none of the bank's keys".into(),
        WrittenLeftOut(_) => format!("{note}; --marks adds the marks"),
        NothingWritten => {
            format!(
                "{note}; to count them as 0, add --written marks.xlsx, and then collect with --marks marks.xlsx"
            )
        }
        MarksFromPaper { unmarked: 0, .. } => {
            format!(
                "{note}. To leave their written questions out, collect the kiosks' results without the paper"
            )
        }
        MarksFromPaper { .. } => format!(
            "{note}. Mark the answers in the table that --written FILE writes, and collect again with --marks FILE"
        ),
        PaperInFolder => {
            "answers from paper, not scored; to score a table in a folder, name it on the command line too"
                .into()
        }
        StillToMark => {
            "to get the answers that are still to mark as a table, add --written to-mark.xlsx".into()
        }
        MarksLeftOut => "the marks, which --marks would add again,".into(),
    }
}

pub fn of_statistics(note: &thetabox_stats::Note) -> String {
    match note {
        thetabox_stats::Note::Sampled { size, all } => {
            format!("The figures are for a random {size} of the {all} examinees; --sample changes that.")
        }
        thetabox_stats::Note::FewerSplits { .. } => format!("{note} With --sample, all are trained."),
        thetabox_stats::Note::NoChoices => format!("{note}, as `collect --choices` writes it, and --items"),
    }
}
