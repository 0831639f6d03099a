//! Finds typos in Japanese, and notes on style.
//!
//! A [`Model`] is trained on a [`Corpus`] of sound text. Checking a text gives [`Finding`]s, less any in the
//! user's [`SoundWords`]. [`evaluate`] measures a model on sentences whose typos are known.

mod corpus;
mod documents;
mod evaluate;
mod finding;
mod model;
mod packed;
mod sentence;
mod sound;
mod trigram;

pub use corpus::{Batch, Corpus};
pub use evaluate::{Evaluation, Example, Tally, evaluate};
pub use finding::{Finding, Kind};
pub use model::{Method, Model, Options};
pub use sound::SoundWords;
