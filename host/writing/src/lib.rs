//! Written answers: find marking mistakes, score essays on several traits, and find typos in Japanese.
//!
//! [`audit`], [`essay`] and [`typos`] are the three tools, and [`japanese`] and [`encoder`] read text for them. Each
//! of the [`jobs`] takes one from its files to its files. Tables are [`thetabox_files`]'s.

#![deny(missing_docs)]

pub mod audit;
pub mod encoder;
pub mod essay;
#[doc(hidden)]
pub mod example;
pub mod japanese;
pub mod jobs;
pub mod typos;

mod characters;
mod download;
mod error;
mod headings;
mod math;
mod model_file;

pub use error::{Error, Result};
pub use thetabox_files::{Observer, Progress};
