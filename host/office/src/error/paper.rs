//! Why an exam cannot be printed.

use thetabox_files::text::counted;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum PaperError {
    #[error("forms have the letters A to Z, so there can be 1 to 26, and not {0}")]
    FormCount(usize),
    #[error("a form of this bank can have 1 to {most} questions, and not {length}")]
    Length { length: usize, most: usize },
    #[error("a bank with no model has a fixed form, whose questions are not chosen when it is printed")]
    NotCalibrated,
    #[error(
        "no form of {} was found that keeps to the blueprint and the enemies{}",
        counted(*length, "question"),
        passages.map(|most| format!(", with at most {}", counted(most, "passage"))).unwrap_or_default()
    )]
    NoForm { length: usize, passages: Option<usize> },
}
