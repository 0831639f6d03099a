//! Each thing that an office does, from its files to its files: a module with a `Request`, a `Report` and one `run`.
//!
//! A job checks its outputs before it does any work, and writes nothing once it is cancelled. Its notes reach the
//! [observer](thetabox_files::Observer) as they arise, and are in its report too. A table named `-` goes to standard
//! output.

pub mod booklet;
pub mod collect;
pub mod compare;
pub mod cuts;
pub mod family;
pub mod hub;
pub mod import;
pub mod inspect;
pub mod items;
pub mod kiosk;
pub mod link;
pub mod pack;
pub mod print;
pub mod provision;
pub mod questions;
pub mod report;
pub mod score;
pub mod simulate;
pub mod summary;
pub mod train;
pub mod translation;

mod class_files;
mod inputs;

pub use inputs::ResponseFiles;
