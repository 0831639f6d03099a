//! Whole files in, and whole files out.

use std::fs;
use std::io::Write;
use std::path::Path;

use serde::Serialize;
use tempfile::NamedTempFile;
use thetabox_core::format::{self, FileKind};

use crate::{Error, Result};

/// Reads a file, naming it in any error.
pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(|cause| Error::io(path, cause))
}

/// Replaces a file atomically: whatever happens, `path` holds either its old contents or all of `bytes`.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut draft = draft_for(path)?;
    draft.write_all(bytes).map_err(|cause| Error::io(path, cause))?;
    publish(draft, path)
}

/// A temporary file beside `path`, with the permissions that `path` has or would get.
pub(crate) fn draft_for(path: &Path) -> Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(match fs::metadata(path) {
        Ok(existing) => existing.permissions(),
        Err(_) => std::os::unix::fs::PermissionsExt::from_mode(0o666),
    });
    builder
        .prefix(".thetabox-")
        .tempfile_in(path.parent().unwrap_or(path))
        .map_err(|cause| Error::io(path, cause.kind().into()))
}

/// Makes a finished draft durable and moves it to `path`.
pub(crate) fn publish(draft: NamedTempFile, path: &Path) -> Result<()> {
    draft.as_file().sync_all().map_err(|cause| Error::io(path, cause))?;
    draft.persist(path).map(drop).map_err(|failure| Error::io(path, failure.error))
}

/// The bytes of a thetabox file with this body.
pub(crate) fn sealed(kind: FileKind, body: &impl Serialize) -> Result<Vec<u8>> {
    let mut bytes = vec![0; format::sealed_len(kind, body)?];
    format::seal(kind, body, &mut bytes)?;
    Ok(bytes)
}
