//! A sheet for each pupil's family, with their results in one subject or in several.

mod bank;
mod change;
mod page;
mod pupils;
mod responses;
mod standing;
mod subject;
mod table;

pub(crate) use page::Sheets;
pub(crate) use pupils::Pupils;
pub(crate) use subject::Subject;
pub(crate) use table::{TOPIC_COLUMNS, write_topics};
