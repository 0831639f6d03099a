//! Keeps a corrected id from putting one examinee's paper in place of another's.

use std::fs;
use std::io::Write;
use std::path::Path;

use thetabox_core::Store;
use thetabox_files::disk::read_file;
use thetabox_files::text::fold;
use thetabox_office::capacity::{HostKiosk, workspace_for};
use thetabox_office::results::MemoryStore;

use super::desk::Desk;
use super::error::Result;
use super::journal::FileStore;
use super::{Error, Sitting};

/// Refuses an `id` that has a sitting which is not void. An earlier correction may have left that in any journal.
pub(super) fn check_is_free(desk: &mut Desk<'_, impl Write>, sitting: &Sitting<'_>, id: &str) -> Result<()> {
    let (bank, folder) = (desk.bank, sitting.journals);
    let [own, theirs] = [sitting.examinee, id].map(|examinee| FileStore::path(folder, bank, examinee));
    let refuse = |journal: &Path| {
        Err(Error::IdTaken {
            id: id.into(),
            journal: journal.into(),
            to_void: (journal == theirs).then(|| id.into()),
        })
    };
    if has_sitting(&mut desk.kiosk, id)? {
        return refuse(&own);
    }
    let mut workspace = workspace_for(bank);
    for entry in fs::read_dir(folder).map_err(|cause| Error::io(folder, cause))? {
        let path = entry.map_err(|cause| Error::io(folder, cause))?.path();
        if path == own || path.extension() != own.extension() {
            continue;
        }
        let found = read_file(&path).map_err(Error::from).and_then(|contents| {
            let (store, fingerprint) = MemoryStore::parse(&contents)?;
            Ok(fingerprint == bank.fingerprint()
                && has_sitting(
                    &mut HostKiosk::open(bank, desk.kiosk.key().clone(), store, &mut workspace)?,
                    id,
                )?)
        });
        match found {
            Ok(true) => return refuse(&path),
            Err(error) if path == theirs => return Err(Error::file(&path, error)),
            // Someone else's damaged journal is for `collect` to name.
            Ok(false) | Err(_) => {}
        }
    }
    Ok(())
}

fn has_sitting(kiosk: &mut HostKiosk<'_, impl Store>, id: &str) -> Result<bool> {
    for number in 1..=kiosk.sittings() {
        let summary = kiosk.summary(number)?;
        if !summary.void && is_same_id(&summary.examinee, id) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Letter case and width do not make another examinee.
pub(super) fn is_same_id(one: &str, other: &str) -> bool {
    fold(one.trim()) == fold(other.trim())
}
