//! Written answers: find marking mistakes, score essays on several traits, and find typos in Japanese.
//!
//! [`audit`], [`essay`] and [`typos`] are the three tools. [`japanese`] and [`encoder`] read text for them. Tables,
//! errors and progress bars are [`thetabox`]'s.

#![deny(missing_docs)]

pub mod audit;
pub mod encoder;
pub mod essay;
#[doc(hidden)]
pub mod example;
pub mod japanese;
pub mod typos;

mod characters;
mod download;
mod headings;
mod math;
mod model_file;
