//! What an examinee reads, sees and hears: one small tree, which every importer makes and every output walks.

mod element;
mod html;
mod markup;
mod maths;
mod media;
mod node;
mod package;
mod parsing;
mod text_form;
mod tidy;
mod tree;

pub(crate) use element::{Child, Element};
pub(crate) use html::{Dialect, data_address, page_style, to_html};
pub(crate) use markup::{Dollars, Markup, Reader, Remarks, gap_mark, is_html};
pub use maths::Formula;
pub(crate) use maths::{Piece, pieces};
pub use media::Media;
pub use node::{Image, Node, Role, Sound};
pub(crate) use package::Package;
pub(crate) use text_form::speaks_of_emphasis;
pub use tree::Content;
