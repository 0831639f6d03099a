//! The options that settle what `print` reports.

use thetabox_office::error::PaperError;
use thetabox_office::paper::PaperNote;

pub fn of_error(error: &PaperError) -> String {
    match error {
        PaperError::NotCalibrated => format!("{error}; leave out --length and --passages"),
        PaperError::NoForm { passages: Some(_), .. } => {
            format!("{error}; raise --passages, or lower --length")
        }
        PaperError::NoForm { .. } => format!("{error}; ask for fewer with --length"),
        PaperError::FormCount(_) | PaperError::Length { .. } => error.to_string(),
    }
}

pub fn of_note(note: &PaperNote) -> String {
    match note {
        PaperNote::RecordingsLeftOut(_) => format!("{note}; --recordings allows them"),
        PaperNote::MorePassages { .. } => format!("{note}; a lower --length needs fewer"),
        PaperNote::MoreQuestions(_) => format!("{note}; a lower --length or more --passages may allow one"),
        PaperNote::FewerQuestions => format!("{note}; another --length may allow one"),
        PaperNote::SharedQuestions(_) => {
            format!("{note}; fewer --forms or a lower --length would share less")
        }
        PaperNote::TooShortToGrade { .. } => format!("{note}; raise --length"),
    }
}
