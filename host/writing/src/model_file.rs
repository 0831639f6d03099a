//! The two kinds of file that these tools keep their models in.

use serde::Deserialize;
use thetabox_core::format::{self, Description};
use thetabox_core::{Error, FileKind};

pub const ESSAY_MODEL: FileKind =
    FileKind::Other(&Description { magic: *b"TBXE", version: 1, name: "essay model" });
pub const TYPO_MODEL: FileKind =
    FileKind::Other(&Description { magic: *b"TBXT", version: 1, name: "typo model" });

/// Returns the body and the checksum. If the file is the other kind of model, the error names it.
pub fn open<'a, T: Deserialize<'a>>(expected: FileKind, bytes: &'a [u8]) -> Result<(T, u64), Error> {
    match [ESSAY_MODEL, TYPO_MODEL].into_iter().find(|kind| kind.begins(bytes)) {
        Some(found) if found != expected => Err(Error::WrongKind { expected, found }),
        _ => format::open(expected, bytes),
    }
}
