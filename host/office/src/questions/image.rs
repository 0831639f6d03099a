//! The picture that a table's row names.

use std::fs;
use std::path::PathBuf;

use thetabox_files::disk::read_file;
use thetabox_files::text::quoted;
use thetabox_files::{Error, Result};

use crate::content::Media;
use crate::limits;

/// The picture that a question names.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SheetImage {
    /// The file.
    pub path: PathBuf,
    /// What a screen reader says for it; may be empty.
    pub alt: String,
}

impl SheetImage {
    pub(super) fn new(file: &str, alt: &str) -> Result<Self, String> {
        if file.is_empty()
            || file.contains("://")
            || file.starts_with("data:")
            || file.starts_with(['/', '\\']) && file[1..].starts_with(['/', '\\'])
        {
            let file = quoted(file);
            return Err(format!(
                "the image {file} is not a file; save it beside the questions, and give its name"
            ));
        }
        Ok(Self { path: file.replace('\\', "/").into(), alt: alt.trim().to_owned() })
    }

    /// Reads the file, and refuses one that is too large, of another type, or an SVG that is more than a drawing.
    pub fn load(&self) -> Result<Media> {
        let refuse = |message: String| Error::file(&self.path, message);
        let metadata = fs::metadata(&self.path).map_err(|cause| Error::io(&self.path, cause))?;
        if !metadata.is_file() {
            return Err(refuse("this is not a file".into()));
        }
        if metadata.len() > limits::IMAGE_BYTES as u64 {
            return Err(refuse(limits::passed(limits::IMAGE_BYTES, "bytes") + "; save it smaller"));
        }
        Media::image(&self.path.to_string_lossy(), read_file(&self.path)?.into()).map_err(refuse)
    }
}
