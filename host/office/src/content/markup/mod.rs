//! From plain text, Markdown and HTML to content.

mod elements;
mod reader;
mod styles;
mod text;

pub(crate) use reader::{Reader, Remarks};
pub(crate) use text::{Markup, gap_mark, is_html};

pub(crate) use super::maths::Dollars;
