//! QTI 1.2, 2.0 to 2.2, and 3.0: one file, or a package in a folder or a zip.

mod body;
mod conditions;
mod feedback;
mod fit;
mod item;
mod occasions;
mod package;
mod processing;
mod ranges;
mod responses;
mod typed;
mod version1;

pub(super) use item::FEEDBACK;
pub(super) use package::read;
