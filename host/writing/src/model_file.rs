//! The two kinds of file that these tools keep their models in.

use serde::{Deserialize, Serialize};
use thetabox_core::format::{self, Description};
use thetabox_core::{Error, FileKind};
use thetabox_files::outputs::Output;

const ESSAY: Description = Description { magic: *b"TBXE", version: 1, name: "essay model" };
const TYPO: Description = Description { magic: *b"TBXT", version: 1, name: "typo model" };

pub const ESSAY_MODEL: FileKind = FileKind::Other(&ESSAY);
pub const TYPO_MODEL: FileKind = FileKind::Other(&TYPO);
pub const ESSAY_OUTPUT: Output<'_> = Output::Stored(ESSAY.magic);
pub const TYPO_OUTPUT: Output<'_> = Output::Stored(TYPO.magic);

/// Returns the body and the checksum. If the file is the other kind of model, the error names it.
pub fn open<'a, T: Deserialize<'a>>(expected: FileKind, bytes: &'a [u8]) -> Result<(T, u64), Error> {
    match [ESSAY_MODEL, TYPO_MODEL].into_iter().find(|kind| kind.begins(bytes)) {
        Some(found) if found != expected => Err(Error::WrongKind { expected, found }),
        _ => format::open(expected, bytes),
    }
}

pub fn framed(kind: FileKind, body: &impl Serialize) -> Result<Vec<u8>, Error> {
    let mut bytes = vec![0; format::written_len(body)];
    format::write(kind, body, &mut bytes)?;
    Ok(bytes)
}
