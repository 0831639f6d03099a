//! The hub's folder: its own key, and for each tablet its terms and its journal.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use data_encoding::HEXLOWER;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use thetabox_files::disk::{has_ending, read_file, sync_folder, write_file};
use thetabox_kiosk::link::{Phase, PublicKey, Secret, code_of};

use super::copy::{JournalCopy, too_much};
use super::device::Terms;
use crate::{Error, Result};

const ROOM: &str = "room.json";
const MOST_RESULTS: usize = 500;

pub struct Folder {
    results: PathBuf,
    own: PathBuf,
    bank: u64,
    /// Keeps a second hub out for as long as it is open.
    _lock: File,
}

#[derive(Serialize, Deserialize)]
pub struct RoomFile {
    /// It is not the bank's key, which every admitted tablet has.
    pub secret: Secret,
    pub phase: Phase,
}

/// All that is on the disk for one tablet.
pub struct TabletFiles {
    pub copy: JournalCopy,
    /// As last written.
    pub terms: Terms,
    results_written: usize,
}

impl Folder {
    pub fn open(results: &Path, bank: u64) -> Result<Self> {
        let own = results.join(format!(".hub-{bank:016x}"));
        let lock = fs::create_dir_all(&own).and_then(|()| File::create(own.join("lock")));
        let lock = lock.map_err(|cause| Error::io(results, cause))?;
        lock.try_lock()
            .map_err(|_| thetabox_files::Error::file(results, "this class is open in another window"))?;
        Ok(Self { results: results.into(), own, bank, _lock: lock })
    }

    pub fn room(&self) -> Result<Option<RoomFile>> {
        read(&self.own.join(ROOM))
    }

    pub fn save_room(&self, room: &RoomFile) -> Result<()> {
        write(&self.own.join(ROOM), room)
    }

    /// The tablets that have been admitted.
    pub fn tablets(&self) -> Result<Vec<PublicKey>> {
        let entries = fs::read_dir(&self.own).map_err(|cause| Error::io(&self.own, cause))?;
        let key = |path: PathBuf| HEXLOWER.decode(path.file_stem()?.as_encoded_bytes()).ok()?.try_into().ok();
        Ok(entries
            .flatten()
            .map(|it| it.path())
            .filter(|it| has_ending(it, &["json"]))
            .filter_map(key)
            .collect())
    }

    pub fn tablet(&self, key: &PublicKey) -> Result<TabletFiles> {
        Ok(TabletFiles {
            copy: JournalCopy::open(self.path(key, "journal"), self.bank)?,
            terms: read(&self.path(key, "json"))?.unwrap_or_default(),
            results_written: 0,
        })
    }

    pub fn save_terms(&self, key: &PublicKey, files: &mut TabletFiles, terms: Terms) -> Result<()> {
        if files.terms != terms {
            write(&self.path(key, "json"), &terms)?;
            files.terms = terms;
        }
        Ok(())
    }

    /// The file is named after the code's checksum, so no result ever replaces another.
    pub fn save_result(&self, key: &PublicKey, files: &mut TabletFiles, code: &str) -> Result<()> {
        let path =
            self.results.join(format!("results-hub-{}-{}.txt", code_of(key), &code[code.len() - 12..]));
        if files.results_written >= MOST_RESULTS {
            return Err(too_much(&path));
        }
        write_file(&path, format!("{code}\n").as_bytes())?;
        files.results_written += 1;
        sync_folder(&self.results).map_err(|cause| Error::io(&path, cause))
    }

    fn path(&self, key: &PublicKey, ending: &str) -> PathBuf {
        self.own.join(HEXLOWER.encode(key)).with_extension(ending)
    }
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    let damaged =
        |_| thetabox_files::Error::file(path, "it is damaged; delete it, and admit the tablets again");
    Ok(path.exists().then(|| serde_json::from_slice(&read_file(path)?).map_err(damaged)).transpose()?)
}

fn write(path: &Path, value: &impl Serialize) -> Result<()> {
    Ok(write_file(path, serde_json::json!(value).to_string().as_bytes())?)
}
