//! Finds an encoder's files: in a folder, in the Hugging Face cache, or on the hub.

use std::path::{self, Path, PathBuf};

use thetabox_files::Progress;
use thetabox_files::disk::read_file;

use super::hub::{self, Revision};
use super::weights::Config;
use crate::{Error, Result};

pub(super) const CONFIG: &str = "config.json";
pub(super) const TOKENIZER: &str = "tokenizer.json";
pub(super) const WEIGHTS: &str = "model.safetensors";
const FILES: [&str; 3] = [CONFIG, TOKENIZER, WEIGHTS];

/// The name that finds the encoder from any working folder, and the folder that holds its files.
pub(super) fn find(name: &str, progress: Progress<'_>) -> Result<(String, PathBuf)> {
    let folder = Path::new(name);
    if folder.is_dir() {
        if let Some(missing) = FILES.iter().find(|file| !folder.join(file).is_file()) {
            let needs = format!("an encoder's folder holds {CONFIG}, {TOKENIZER} and {WEIGHTS}");
            return Err(Error::file(folder, format!("there is no {missing}; {needs}")));
        }
        let whole = path::absolute(folder).map_err(|cause| Error::io(folder, cause))?;
        return Ok((whole.to_string_lossy().into(), folder.to_owned()));
    }
    let folder = match cached(name) {
        Some(folder) => folder,
        None if could_be_on_hub(name) => download(name, progress)?,
        None => return Err(Error::NoEncoderFolder(name.into())),
    };
    Ok((name.to_owned(), folder))
}

/// Whether this is `OWNER/MODEL`, and not more likely a mistyped path, which is none of the hub's business.
fn could_be_on_hub(name: &str) -> bool {
    let well_formed = |part: &str| {
        part.starts_with(|first: char| first.is_ascii_alphanumeric())
            && part.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter))
    };
    name.split_once('/')
        .is_some_and(|(owner, model)| well_formed(owner) && well_formed(model) && !Path::new(owner).is_dir())
}

fn cached(name: &str) -> Option<PathBuf> {
    hub::cached(name).filter(|folder| FILES.iter().all(|file| folder.join(file).is_file()))
}

fn download(name: &str, progress: Progress<'_>) -> Result<PathBuf> {
    let failed = |cause| match progress.check() {
        Ok(()) => Error::EncoderDownload { name: name.into(), cause },
        Err(cancelled) => cancelled.into(),
    };
    let revision = Revision::newest(name, CONFIG).map_err(failed)?;
    let config = revision.fetch(CONFIG, progress).map_err(failed)?;
    // Refuses another architecture before fetching its weights.
    Config::parse(Path::new(name), &read_file(&config)?)?;
    revision
        .fetch(TOKENIZER, progress)
        .and_then(|_| revision.fetch(WEIGHTS, progress))
        .and_then(|_| revision.adopt())
        .map_err(failed)?;
    Ok(config.with_file_name(""))
}
