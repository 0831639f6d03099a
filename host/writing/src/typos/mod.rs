//! Finds typos in Japanese, and notes on style.
//!
//! A [`Model`] is trained on a [`Corpus`] of sound text. Checking a text gives [`Finding`]s, less any in the
//! user's [`SoundWords`]; [`style_notes`] needs no model. A [`Review`] does both for many [`Document`]s, and shows
//! the result. [`evaluate()`] measures a model on sentences whose typos are known.

mod corpus;
mod documents;
mod edits;
mod evaluate;
mod finding;
mod inject;
mod lstm;
mod model;
mod options;
mod packed;
mod review;
mod sentence;
mod sound;
mod style;
mod trigram;

pub use corpus::Corpus;
pub use documents::Document;
pub use evaluate::{Evaluation, Example, Tally, evaluate};
pub use finding::{Finding, Kind};
pub use inject::inject;
pub use model::Model;
pub use options::{Method, Options};
pub use review::{Mark, Review, Reviewed};
pub use sound::SoundWords;
pub use style::style_notes;
