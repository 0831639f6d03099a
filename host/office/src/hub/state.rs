//! A hub's state, in memory and from the disk.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use thetabox_core::{Bank, Key};
use thetabox_kiosk::link::{Progress, PublicKey, Secret, public_key};
use thetabox_kiosk::pin::Pin;

use super::device::Device;
use super::files::{Folder, RoomFile, TabletFiles};
use super::room::Room;
use crate::Result;
use crate::capacity::{HostKiosk, workspace_for};
use crate::kiosk::Page;
use crate::results::MemoryStore;
use crate::roster::Roster;
use crate::seal::random;

/// The hub of one bank, which [`jobs::hub`](crate::jobs::hub) opens. Any number of threads can call it.
pub struct Hub {
    /// The page for tablets. It holds no more than a locked page does.
    pub page: String,
    /// Tells this page from any other.
    pub edition: String,
    /// The exam's title.
    pub title: String,
    /// The most questions in a sitting, less written ones.
    pub questions: usize,
    bank: Vec<u8>,
    pub(super) key: Key,
    pub(super) secret: Secret,
    pub(super) folder: Folder,
    /// Nobody waits for the disk while holding this. A tablet's files are locked before it, and never after.
    room: Mutex<Room>,
    files: Mutex<BTreeMap<PublicKey, Arc<Mutex<TabletFiles>>>>,
}

pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Hub {
    pub(crate) fn open(page: &Page<'_>, key: Key, roster: Option<Roster>, results: &Path) -> Result<Self> {
        let folder = Folder::open(results, page.bank().fingerprint())?;
        let RoomFile { secret, phase } = match folder.room()? {
            Some(room) => room,
            None => {
                let room = RoomFile { secret: random()?, phase: Default::default() };
                folder.save_room(&room).map(|()| room)?
            }
        };
        let (html, edition) = page.for_hub(public_key(&secret))?;
        let hub = Self {
            page: html,
            edition,
            title: page.bank().title().into(),
            questions: page.bank().longest_exam(),
            bank: page.bytes().into(),
            key,
            secret,
            folder,
            room: Room { roster, phase, ..Room::default() }.into(),
            files: Mutex::default(),
        };
        hub.folder.tablets()?.iter().try_for_each(|key| hub.recall(key))?;
        Ok(hub)
    }

    fn recall(&self, key: &PublicKey) -> Result<()> {
        let files = self.files_of(key)?;
        let files = locked(&files);
        let sittings = self.with_kiosk(&files, |kiosk| {
            let all = (1..=kiosk.sittings()).map(|number| Ok(Progress::of(number, &kiosk.summary(number)?)));
            all.collect::<Result<Vec<_>, _>>()
        });
        // One tablet's unreadable records must not keep the class from opening.
        let (sittings, mut room) = (sittings.unwrap_or_default(), self.room());
        let mut device =
            Device { terms: files.terms.clone(), ticket: u64::from_le_bytes(random()?), ..Device::default() };
        // The copy may be behind the terms, so it cannot use up a grant.
        device.sittings.extend(sittings.iter().map(|it| (it.number, it.clone())));
        device
            .saved
            .extend(sittings.iter().filter(|it| it.is_exported).map(|it| (it.number, (it.id, it.revision))));
        room.serial = device.terms.orders.iter().map(|order| order.0).fold(room.serial, u32::max);
        room.devices.extend(device.terms.is_admitted.then_some((*key, device)));
        Ok(())
    }

    /// The PIN that opens the proctor's screen on its tablets.
    pub fn pin(&self) -> String {
        Pin::of(&self.key).digits().into()
    }

    pub(super) fn room(&self) -> MutexGuard<'_, Room> {
        locked(&self.room)
    }

    pub(super) fn files_of(&self, key: &PublicKey) -> Result<Arc<Mutex<TabletFiles>>> {
        let mut all = locked(&self.files);
        if !all.contains_key(key) {
            all.insert(*key, Arc::new(self.folder.tablet(key)?.into()));
        }
        Ok(all[key].clone())
    }

    /// Writes a tablet's terms, if they have changed.
    pub(super) fn save_terms(&self, key: &PublicKey, files: &mut TabletFiles) -> Result<()> {
        let terms = self.room().devices.get(key).map(|device| device.terms.clone());
        self.folder.save_terms(key, files, terms.unwrap_or_default())
    }

    /// Works on a tablet's journal as the tablet would. Nothing that `work` does to it is kept.
    pub(super) fn with_kiosk<T>(
        &self,
        files: &TabletFiles,
        work: impl FnOnce(&mut HostKiosk<'_, MemoryStore>) -> Result<T, thetabox_core::Error>,
    ) -> Result<T> {
        let bank = Bank::open(&self.bank)?;
        let mut workspace = workspace_for(&bank);
        Ok(work(&mut HostKiosk::open(&bank, self.key.clone(), files.copy.store(), &mut workspace)?)?)
    }
}
