//! Questions, and the files that they come in and go out as: tables, GIFT, Aiken, Moodle XML and QTI.

mod aiken;
mod cloze;
mod comment;
mod composite;
mod correcting;
mod decimal;
mod drafts;
mod export;
mod feedback;
mod found;
mod gift;
mod image;
mod key_words;
mod listing;
mod moodle;
mod names;
mod qti;
mod range;
mod read;
mod settle;
mod sheet;
mod table;
mod topics;
mod twins;
mod typed;
mod written;

pub use comment::{Comment, Occasion};
pub use composite::{Composite, FULL_CREDIT, Options, Part, PartKey};
pub use drafts::{Drafts, Problem};
pub use export::Proof;
pub(crate) use export::{Export, proof_style, self_contained};
pub(crate) use found::PINNED;
pub use image::SheetImage;
pub use listing::{LeftOut, Survey};
pub use sheet::{ItemSheet, SheetItem};
pub(crate) use twins::equal_options;
pub use typed::TypedKey;
pub use written::Written;

pub use crate::content::Content;
