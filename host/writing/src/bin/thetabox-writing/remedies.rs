//! The library's errors and notes, with the remedies that this program's options offer.

use std::any::Any;

use thetabox_files::text::listed;
use thetabox_terminal::explain_file_error;
use thetabox_writing::Error;
use thetabox_writing::encoder::Encoder;
use thetabox_writing::essay::Note;
use thetabox_writing::japanese::Dictionary;

/// `None` leaves a message as the library words it.
pub fn explain(message: &dyn Any) -> Option<String> {
    match message.downcast_ref() {
        Some(note @ Note::NotTraits(_)) => {
            Some(format!("{note} A trait holds numbers; use --traits to choose."))
        }
        Some(note @ Note::ShortAnswers(_)) => Some(format!("{note} Use --questions to choose.")),
        _ => message.downcast_ref().and_then(explain_error),
    }
}

fn explain_error(error: &Error) -> Option<String> {
    use Error::*;
    Some(match error {
        File(cause) => explain_file_error(cause),
        NoDictionary(_) | DamagedDictionary(_) => format!("{error}; run `thetabox-writing setup`"),
        DictionaryDownload(_) => format!(
            "{error}; fetch {} on another computer, and run `thetabox-writing setup --from FILE`",
            Dictionary::ARCHIVE_URL
        ),
        NoEncoderFolder(_) => format!(
            "{error}; give a folder, or a hub name such as {}, which `thetabox-writing setup --encoder NAME` downloads",
            Encoder::ENGLISH
        ),
        EncoderDownload { name, .. } => format!(
            "{error}; check the name and run `thetabox-writing setup --encoder {name}` with a network, or give a \
             folder that holds its config.json, tokenizer.json and model.safetensors"
        ),
        AuditUsesNoEncoder { .. } => {
            format!("{error}; leave out --encoder, or choose a --method of the paper, such as method-2")
        }
        NotATrait(_) => format!("{error}; leave it out of --traits"),
        NoScoreColumn { others, .. } if !others.is_empty() => {
            format!("{error}, or use --traits if it is one of {}", listed(others))
        }
        AmbiguousTrait { traits, .. } => {
            format!("{error}; say with --traits which of {} are", listed(traits))
        }
        TooFewScores { .. } | EqualScores { .. } => format!("{error}, or leave it out with --traits"),
        Folds { essays, .. } => format!(
            "--folds must be at least 2, and at most the number of different essays, which is {essays}"
        ),
        InFold { folds, cause } => format!("with one of {folds} folds held out, {}", explain_error(cause)?),
        BertNeedsEncoder => "the bert model needs --encoder".into(),
        EncoderUnused => "--encoder needs the joint or the bert model".into(),
        TyposUnused => "--typos needs the joint model".into(),
        TyposInEnglish => "--typos is for Japanese, and these essays are in English".into(),
        TrainedWithEncoder(_) => format!("{error}; give that with --encoder"),
        TrainedWithOtherEncoder { trained, .. } => format!("{error}; give the same {trained} with --encoder"),
        TrainedWithoutEncoder => format!("{error}; leave out --encoder"),
        TrainedWithTypos => format!("{error}; give the same one with --typos"),
        TrainedWithOtherTypos => format!("{error}; give that one with --typos, or train again"),
        TrainedWithoutTypos => format!("{error}; leave out --typos"),
        NoRoomForTypos => format!("{error}; give --inject more text"),
        _ => return None,
    })
}
