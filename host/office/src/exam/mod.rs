//! `exam.toml`: the rules of an exam, as a person writes them.

mod family;
mod grades;
mod rules;
mod scale;
mod spelling;

pub use family::{ComparedWith, Family};
pub(crate) use grades::Grades;
pub use rules::{Choosing, Exam, Exposure, Navigation, Passages, Scoring, Share, Stop, Writing};
pub(crate) use rules::{language_tag, within};
pub use scale::ReportingScale;
pub(crate) use spelling::{explain, suggestion};
