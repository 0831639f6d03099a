//! Each tool from its files to its files: a module with a `Request`, a `Report` and one `run`.
//!
//! A job checks its outputs before it does any work, and writes nothing once it is cancelled. Its notes reach the
//! [observer](thetabox_files::Observer) as they arise, and are in its report too. A table named `-` goes to standard
//! output.

pub mod audit;
pub mod essay_evaluate;
pub mod essay_features;
pub mod essay_score;
pub mod essay_train;
pub mod setup;
pub mod typos_check;
pub mod typos_evaluate;
pub mod typos_train;

mod inputs;
#[cfg(test)]
mod tests;

pub use inputs::{EssayFile, ToolFiles, Training, TypoModelFile};
