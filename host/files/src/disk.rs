//! Whole files in, and whole files out.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::path::{Component, Path};

use tempfile::NamedTempFile;

use crate::{Error, Result};

/// Reads a file, naming it in any error.
pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(|cause| Error::io(path, cause))
}

/// Replaces a file atomically: whatever happens, `path` holds either its old contents or all of `bytes`.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    write_with(path, |file| file.write_all(bytes))
}

/// Writes a file only if there is none, or an empty one, and says whether it did. Of two that try at once, one does.
pub fn create_file(path: &Path, bytes: &[u8]) -> Result<bool> {
    let create = || match fs::metadata(path) {
        Ok(existing) if !existing.is_file() => fs::write(path, bytes).map(|()| true),
        Ok(existing) if existing.len() > 0 => Ok(false),
        Ok(_) => {
            let mut file = File::options().write(true).open(path)?;
            file.lock()?;
            if file.metadata()?.len() > 0 {
                return Ok(false);
            }
            file.write_all(bytes).and_then(|()| sync(&file)).map(|()| true)
        }
        Err(_) => match draft(path, None, |file| file.write_all(bytes))?.persist_noclobber(path) {
            Err(failure) if failure.error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
            persisted => Ok(persisted.map(|_| true)?),
        },
    };
    create().map_err(|cause| Error::io(path, cause))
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
    Ok(draft(path, permissions, write)?.persist(path).map(drop)?)
}

/// A whole file beside `path`, under a name of its own.
fn draft(
    path: &Path,
    permissions: Option<Permissions>,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<NamedTempFile> {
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
    sync(draft.as_file())?;
    Ok(draft)
}

/// Whether a file's name has one of these endings, in any letter case. The empty one stands for none.
pub fn has_ending(path: &Path, endings: &[&str]) -> bool {
    endings.iter().any(|ending| path.extension().unwrap_or_default().eq_ignore_ascii_case(ending))
}

/// Whether `path` leads into `folder`, through any links. A file that is not there is judged by its own folder.
pub fn is_within(path: &Path, folder: &Path) -> bool {
    let found = path.ancestors().find(|it| it.symlink_metadata().is_ok()).unwrap_or(Path::new("."));
    let climbs = path.strip_prefix(found).unwrap_or(path).components().any(|it| it == Component::ParentDir);
    !climbs
        && found
            .canonicalize()
            .ok()
            .zip(folder.canonicalize().ok())
            .is_some_and(|(it, own)| it.starts_with(own))
}

/// The folder that a file is in.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."))
}

/// Waits until a file is on the disk.
pub fn sync(file: &File) -> io::Result<()> {
    file.sync_all().or_else(|refusal| sync_plainly(file, refusal))
}

/// macOS is asked for a full sync, which a network share may not know. A plain one is then all that there is.
#[cfg(unix)]
fn sync_plainly(file: &File, refusal: io::Error) -> io::Result<()> {
    use rustix::io::Errno;
    match Errno::from_io_error(&refusal) {
        Some(cause) if [Errno::NOTSUP, Errno::NOTTY, Errno::INVAL].contains(&cause) => {
            Ok(rustix::fs::fsync(file)?)
        }
        _ => Err(refusal),
    }
}

#[cfg(not(unix))]
fn sync_plainly(_: &File, refusal: io::Error) -> io::Result<()> {
    Err(refusal)
}

/// Makes a new file's name survive a power cut. Windows needs no such step, and has none.
pub fn sync_folder(folder: &Path) -> std::io::Result<()> {
    if cfg!(unix) { sync(&File::open(folder)?) } else { Ok(()) }
}

/// Whether a name is that of a web page.
pub fn is_page(path: &Path) -> bool {
    has_ending(path, &["html", "htm"])
}

/// Writes an example's files by name, unless one would replace a file that differs from it.
pub fn write_files(folder: &Path, files: &[(&str, impl AsRef<[u8]>)]) -> Result<()> {
    let files: Vec<_> = files.iter().map(|(name, contents)| (folder.join(name), contents.as_ref())).collect();
    if let Some((path, _)) =
        files.iter().find(|(path, ours)| path.exists() && fs::read(path).ok().as_deref() != Some(ours))
    {
        return Err(Error::file(
            path,
            "this is not the example's own file, and it would be lost; choose another folder",
        ));
    }
    fs::create_dir_all(folder).map_err(|cause| Error::io(folder, cause))?;
    files.iter().try_for_each(|(path, contents)| write_file(path, contents))
}

#[cfg(all(test, unix))]
mod tests {
    use rustix::io::Errno;

    use super::*;

    #[test]
    fn a_share_that_knows_no_full_sync_is_written_to_and_a_failing_disk_is_not() {
        let file = tempfile::tempfile().unwrap();
        assert!(sync_plainly(&file, Errno::NOTSUP.into()).is_ok());
        assert!(sync_plainly(&file, Errno::IO.into()).is_err());
    }
}
