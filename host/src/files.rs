//! Whole files in, and whole files out.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;
use thetabox_core::format::{self, FileKind};

use crate::{Error, Result};

/// Reads a file, naming it in any error.
pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(|cause| Error::io(path, cause))
}

/// Replaces a file atomically: whatever happens, `path` holds either its old contents or all of `bytes`.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    write_with(path, |file| file.write_all(bytes))
}

/// Replaces a file atomically with what `write` writes.
pub fn write_with(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
    let written = match fs::metadata(path) {
        // Renaming over /dev/null or a named pipe would destroy it.
        Ok(existing) if !existing.is_file() => File::create(path).and_then(|mut file| write(&mut file)),
        Ok(existing) if existing.permissions().readonly() => {
            Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"))
        }
        // A link keeps pointing at the file, and the file keeps its permissions.
        Ok(existing) => {
            path.canonicalize().and_then(|file| replace(&file, Some(existing.permissions()), write))
        }
        Err(_) => replace(path, None, write),
    };
    written.map_err(|cause| Error::io(path, cause))
}

fn replace(
    path: &Path,
    permissions: Option<Permissions>,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(permissions.clone().unwrap_or(std::os::unix::fs::PermissionsExt::from_mode(0o666)));
    // The cause alone: the draft's name would only puzzle.
    let mut draft =
        builder.prefix(".thetabox-").tempfile_in(folder_of(path)).map_err(|cause| match cause.kind() {
            io::ErrorKind::NotFound => io::Error::new(cause.kind(), "its folder does not exist"),
            kind => kind.into(),
        })?;
    if let Some(permissions) = permissions {
        // Some file systems, such as a USB stick's, have none to keep.
        draft.as_file().set_permissions(permissions).ok();
    }
    write(draft.as_file_mut())?;
    draft.as_file().sync_all()?;
    draft.persist(path).map(drop).map_err(|failure| failure.error)
}

/// The folder that a file is in.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."))
}

/// Makes a new file's name survive a power cut. Windows needs no such step, and has none.
pub(crate) fn sync_folder(folder: &Path) -> std::io::Result<()> {
    if cfg!(unix) { fs::File::open(folder)?.sync_all() } else { Ok(()) }
}

/// The bytes of a thetabox file with this body.
pub fn framed(kind: FileKind, body: &impl Serialize) -> Result<Vec<u8>> {
    let mut bytes = vec![0; format::written_len(body)];
    format::write(kind, body, &mut bytes)?;
    Ok(bytes)
}
