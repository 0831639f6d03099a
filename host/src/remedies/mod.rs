//! The library's errors and notes in the command line's words. Only here does a remedy name an option.

mod cuts;
mod family;
mod notes;
mod paper;
mod responses;

use std::any::Any;

use thetabox_files::text::{counted, quoted};
use thetabox_office::Error;
use thetabox_office::error::{BankError, ParametersError, ResultsError, SummaryError};
use thetabox_stats::Error as StatsError;
use thetabox_terminal::explain_file_error;

/// An error or a note with the options that would settle it. None for a message that is not the library's own.
pub fn explain(message: &dyn Any) -> Option<String> {
    (message.downcast_ref().map(of_any))
        .or_else(|| message.downcast_ref().map(of_statistics))
        .or_else(|| message.downcast_ref().map(notes::of_office))
        .or_else(|| message.downcast_ref().map(notes::of_statistics))
        .or_else(|| message.downcast_ref().map(paper::of_note))
        .or_else(|| message.downcast_ref().map(cuts::of_note))
}

fn of_any(error: &Error) -> String {
    match error {
        Error::At { place, cause } => format!("{place}: {}", of_any(cause)),
        Error::File(error) => explain_file_error(error),
        Error::Stats(error) => of_statistics(error),
        Error::Responses(error) => responses::explain(error),
        Error::Parameters(error) => of_parameters(error),
        Error::Bank(error) => of_bank(error),
        Error::Family(error) => family::of_error(error),
        Error::Results(error) => of_results(error),
        Error::Paper(error) => paper::of_error(error),
        Error::Summary(error @ SummaryError::EarlierItemUnknown(_)) => {
            format!("{error}. If it has a model of its own, give that with --before-model")
        }
        Error::Cuts(error) => cuts::of_error(error),
        Error::Core(thetabox_core::Error::NoWording) => {
            "the bank has no questions to show; pack it again with --items".into()
        }
        Error::Core(_) | Error::Summary(_) | Error::FrontEnd(_) => error.to_string(),
    }
}

fn of_statistics(error: &StatsError) -> String {
    use StatsError::*;
    match error {
        UnknownWithdrawal { item } => format!("there is no item `{item}` to --withdraw"),
        Unlinked { .. } => format!(
            "{error}\nSay what you know: --assume equivalent-forms if the forms are equally hard, or --assume \
             equivalent-groups if the groups are equally able"
        ),
        EquivalentFormsWithoutPriors => {
            "equivalent forms are linked through the items' prior, so they cannot go with --no-priors".into()
        }
        DrmWithGroups => format!("{error}; leave out --no-priors and --group"),
        DrmSettingsUnused => "the Deep Response Model's options need --model drm".into(),
        DrmNotCompared => "the Deep Response Model's options need drm in --models".into(),
        DrmTooLarge { .. } => format!("{error}, or use --model 2pl"),
        DrmLinked => format!("{error}; train the later one with --anchors and the earlier model"),
        AnchorsOfAnotherKind { .. } => format!("{error}; leave out --model"),
        ScalesNotLinked => format!(
            "{error}. Train the later model with --anchors and the earlier one, or train one model on both occasions' \
             responses"
        ),
        LinkOnlyAssumed => format!(
            "{error}. Give both exams some questions in common, or have some examinees sit both. Then train again \
             without --assume, and without --anchors from this model"
        ),
        EqualDifficulties => format!("{error}; use --method stocking-lord"),
        _ => error.to_string(),
    }
}

fn of_parameters(error: &ParametersError) -> String {
    use ParametersError::*;
    match error {
        AmbiguousD => format!(
            "{error}; say which with --from mirt or --from catr. If it is the constant 1.7, head it scaling"
        ),
        LooksLikeMirt => format!("{error}; if they are, add --from mirt"),
        LooksLikeCatr => format!("{error}; if they are, add --from catr"),
        NotMirtColumns => format!("{error}; for a,b,c,d use --from catr"),
        NotCatrColumns => format!("{error}; for a1,d,g,u or a,b,g,u use --from mirt"),
        UnreadParameter { heading } => {
            format!("{error}, or add --ignore {} if scores do not depend on it", quoted(heading))
        }
        GradedOrGpcm { .. } => format!("{error}; add --gpcm if they are gpcm items"),
        BadScaling => "--scaling must be a positive number, such as 1.7".into(),
        NoKeys => "none of its items has a key in --items; the names must match".into(),
        NeedsAbilitySd => {
            format!("{error}; give it with --ability-sd: it is sqrt(coef(fit, simplify = TRUE)$cov)")
        }
        CatrCannotMix => format!("{error}, or train with --model gpcm"),
        NoAbilities(_) => format!("{error}; use `thetabox score`"),
        UnknownIgnored { model, item } => format!("{} has no item `{item}` to --ignore", model.display()),
        NotOwnColumns => error.to_string(),
    }
}

fn of_bank(error: &BankError) -> String {
    use BankError::*;
    match error {
        Unsupported { rest: rest @ 1.., .. } => {
            format!("{error}\n--skip-unsupported takes the other {}", counted(*rest, "question"))
        }
        NoTopics(_) => format!("{error}; topics come from the topic column of --items"),
        NoSharedNames { .. } => format!(
            "{error}. `thetabox questions` writes the questions as a table, where they can be renamed"
        ),
        QuestionsAsModel(path) => format!("{error}; give it as --items {}", path.display()),
        OtherPassphrase(_) => format!("{error}; --force changes the passphrase, and keeps its results valid"),
        WouldReplace(_) => format!(
            "{error}; choose another name, or replace it with --force. To correct a key after the exam, keep the bank \
             and give the corrected questions to `collect --items`"
        ),
        NoPlaceForRecoveryKey { cause } => {
            let cause = cause.as_ref().map(|cause| format!(": {cause}")).unwrap_or_default();
            format!("{error}; name a file for it with --recovery-key{cause}")
        }
        _ => error.to_string(),
    }
}

fn of_results(error: &ResultsError) -> String {
    use ResultsError::*;
    match error {
        BankNotFirst { first, bank } => {
            format!("{error}, as in `thetabox collect {} {}`", bank.display(), first.display())
        }
        BankNotNeeded => "--bank goes only with a result or a journal".into(),
        TableAsResults => format!(
            "{error}; a table goes after --marks, --roster or --items, unless it is the one that `print` wrote for \
             answers from paper. Other responses are scored with a model, and not a bank"
        ),
        UnderWay { .. } => format!("{error}; resume it with `take`, or end it with `take --end`"),
        Namesakes { is_dropped: true, .. } => format!("{error}; for --drop, collect them apart"),
        Namesakes { .. } => format!("{error}; for --responses, collect them apart"),
        OtherQuestions { missing, strangers } => format!(
            "--items lacks {missing}, and has {strangers}, which the bank lacks. Give the file that was packed, with the \
             names and wording that were sat, and change only the key"
        ),
        SectionsWithoutRoster(_) => format!("{error}; give it with --roster"),
        NoIds => format!("{error}; name the column of ids with --id"),
        SeveralExams => format!("{error}; for --gradebook, collect them apart"),
        EmptyKey(_) => format!("{error}, or --drop the item"),
        KeyIsCalibrated(_) => format!("{error}; --drop it, and train again for later exams"),
        NoWrittenQuestions { has_marks: true } => format!("{error}; leave out --marks"),
        NoWrittenQuestions { .. } => format!("{error}; leave out --written"),
        WrittenInTwoExams { .. } => format!("{error}; for --marks, collect them apart"),
        _ => error.to_string(),
    }
}
