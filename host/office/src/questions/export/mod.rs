//! Questions on their way out. Each format but the proof sheet reads back as the same questions.

mod feedback;
mod formats;
mod moodle;
mod proof;
mod qti;
mod scoring;
mod table;

pub(crate) use formats::{Export, self_contained};
pub use proof::Proof;
pub(crate) use proof::proof_style;
pub(super) use table::{heading, rows_for};
