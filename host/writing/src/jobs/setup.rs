//! Installs what the tools need in order to work without a network.

use std::path::PathBuf;

use thetabox_files::Progress;

use crate::Result;
use crate::encoder::Encoder;
use crate::japanese::Dictionary;

/// What to install.
#[derive(Debug, Clone)]
pub enum Request {
    /// The Japanese dictionary, from IPADIC's archive or folder. With neither it is downloaded, unless it is there.
    Dictionary(Option<PathBuf>),
    /// An encoder, by its hub name. One in a folder is only checked.
    Encoder(String),
}

/// What is now ready.
#[derive(Debug)]
pub enum Report {
    /// The dictionary was already in this file.
    DictionaryKept(PathBuf),
    /// The dictionary was compiled to this file.
    DictionaryInstalled(PathBuf),
    /// The encoder, which has read a text.
    Encoder(Box<Encoder>),
}

/// Installs the dictionary or an encoder.
pub fn run(request: &Request, progress: Progress<'_>) -> Result<Report> {
    match request {
        Request::Encoder(name) => {
            let encoder = Encoder::load(name, progress)?;
            // Only reading a text shows that the tokenizer and the weights work together.
            encoder.sentence_vectors(&["A test. 試験です。"], progress)?;
            Ok(Report::Encoder(encoder.into()))
        }
        Request::Dictionary(sources) => {
            let path = Dictionary::default_path()?;
            if sources.is_none() {
                if Dictionary::open(&path).is_ok() {
                    return Ok(Report::DictionaryKept(path));
                }
                progress.status(&format!("Downloading {}", Dictionary::ARCHIVE_URL));
            }
            Dictionary::install(&path, sources.as_deref(), progress)?;
            Ok(Report::DictionaryInstalled(path))
        }
    }
}
