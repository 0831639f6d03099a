//! The parts of the files, for the `thetabox` programs that write them. docs/formats.md has the bytes.
//!
//! The files are a promise, and these names are not: they may change in any release.

pub use crate::bank::{Band, BankFile, BankLayout, Enmity, Entries, ItemRecord, ItemShape, Secret, Section};
pub use crate::encoding::{Record, Table, open, unframe, version_of, write, write_as, written_len};
pub use crate::seal::Seal;
pub use crate::{Code, FileKind, Receipt, WrappedKey};
