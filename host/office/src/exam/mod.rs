//! `exam.toml`: the rules of an exam, as a person writes them.

mod grades;
mod rules;
mod spelling;

pub(crate) use grades::Grades;
pub(crate) use rules::within;
pub use rules::{
    Choosing, Exam, Exposure, Navigation, Passages, ReportingScale, Scoring, Share, Stop, Writing,
};
pub(crate) use spelling::{explain, suggestion};
