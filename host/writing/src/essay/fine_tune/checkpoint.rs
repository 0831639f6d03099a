//! Saves a run's state, so that an interrupted one goes on to the very result that it would have had.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use thetabox_files::disk::{read_file, write_file};
use thetabox_files::{Error, Result};

const MAGIC: &[u8] = b"thetabox checkpoint 1\n";

#[derive(Serialize, Deserialize)]
pub(super) struct State<Floats> {
    pub steps: usize,
    pub weights: Floats,
    /// Adam's moments, which a finished run no longer needs.
    pub moments: Option<[Floats; 2]>,
}

/// One run's file: the magic, the run's hash, a [`State`], and a checksum of them all.
pub(super) struct Checkpoint {
    path: PathBuf,
    run: [u8; 32],
}

impl Checkpoint {
    /// `run` is a hash of all that the result depends on. Fails now, not after an epoch, if nothing can be saved.
    pub fn new(folder: &Path, run: [u8; 32]) -> Result<Self> {
        let writable = fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
        writable.map_err(|cause| Error::io(folder, cause))?;
        Ok(Self { path: folder.join("fine-tuning.checkpoint"), run })
    }

    pub fn save(&self, state: &State<&[Vec<f32>]>) -> Result<()> {
        let bytes = postcard::to_extend(state, [MAGIC, &self.run].concat());
        let mut bytes = bytes.map_err(|cause| Error::file(&self.path, cause))?;
        bytes.extend(Sha256::digest(&bytes));
        write_file(&self.path, &bytes)
    }

    /// The state last saved, if any was.
    pub fn load(&self) -> Result<Option<State<Vec<Vec<f32>>>>> {
        if !self.path.exists() {
            return Ok(None);
        }
        let refusal = |problem: &str| {
            Error::file(&self.path, format!("{problem}; name another folder, or delete this to start again"))
        };
        let damaged = || refusal("this checkpoint is damaged, or from another release");
        let bytes = read_file(&self.path)?;
        let whole =
            bytes.split_last_chunk::<32>().filter(|(rest, checksum)| Sha256::digest(rest) == **checksum);
        let rest = whole.and_then(|(rest, _)| rest.strip_prefix(MAGIC)).ok_or_else(damaged)?;
        let Some(state) = rest.strip_prefix(&self.run) else {
            return Err(refusal("this checkpoint was made with other essays, scores, settings or encoder"));
        };
        postcard::from_bytes(state).map(Some).map_err(|_| damaged())
    }
}
