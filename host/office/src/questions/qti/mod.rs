//! QTI 1.2, 2.0 to 2.2, and 3.0: one file, or a package in a folder or a zip.

mod body;
mod conditions;
mod fit;
mod item;
mod package;
mod processing;
mod ranges;
mod typed;
mod version1;

pub(super) use package::read;
