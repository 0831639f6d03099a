//! Exams on paper: choosing and printing forms, and reading the answers that a teacher types from them.

mod answers;
mod assembly;
mod booklet;
mod cell;
mod conversion;
mod form;
mod key;
mod note;
mod parts;
mod passages;
mod plan;
mod spreadsheet;
mod wording;

pub(crate) use answers::{AnswerSheet, AnswerTable, is_template, write_template};
pub(crate) use booklet::booklet;
pub(crate) use conversion::conversion_table;
pub(crate) use form::{Form, FormCode, FormQuestion, UnlockedBank};
pub(crate) use key::key_page;
pub use note::PaperNote;
pub(crate) use parts::reply_to;
pub use plan::Design;
pub(crate) use plan::plan;
