//! How thetabox's files are laid out; docs/formats.md has the bytes. Programs that only give exams need none of it.

mod code;
mod envelope;
mod table;
mod writer;

pub use code::Code;
pub(crate) use code::base32_digits;
pub(crate) use envelope::{FRAME_LEN, body_of, decode, frame};
pub use envelope::{FileKind, open, unframe, write, written_len};
pub(crate) use table::record;
pub use table::{Record, Table};
pub(crate) use writer::Writer;

pub use crate::bank::layout::{Band, BankLayout, Enmity, Entries, ItemRecord, ItemShape};
pub use crate::bank::secrets::{BankFile, Secret};
pub use crate::exam::Receipt;
pub use crate::seal::{Seal, WrappedKey};
