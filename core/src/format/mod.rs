//! How thetabox's files are laid out. Programs that only give exams need nothing from here but [`Receipt`].

mod envelope;
mod receipt;
mod table;

pub use crate::bank::layout::{Band, BankLayout, Enmity, Entries, ItemRecord};
pub use envelope::{FileKind, open, seal, sealed_len};
pub use receipt::Receipt;
pub(crate) use table::record;
pub use table::{Record, Table};
