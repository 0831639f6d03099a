//! What the teacher does. Each action takes effect even if it cannot be stored, and then says so in its error.

use thetabox_kiosk::link::{Order, Phase, PublicKey};

use super::device::Device;
use super::files::RoomFile;
use super::register::Register;
use super::state::{Hub, locked};
use crate::Result;
use crate::error::ResultsError;
use crate::seal::random;

impl Hub {
    /// Who has joined, and how far each is.
    pub fn register(&self) -> Register {
        // A tablet can fall silent after it was told to end. Any failure is among its row's.
        let _ = self.stand_in_for_the_silent();
        self.room().register()
    }

    /// Gives these waiting tablets the bank's key, the next time that they ask.
    pub fn admit(&self, tablets: &[PublicKey]) -> Result<()> {
        for key in tablets {
            if let Some(device) = self.room().devices.get_mut(key).filter(|it| !it.terms.is_admitted) {
                (device.terms.is_admitted, device.wish, device.ticket) =
                    (true, None, u64::from_le_bytes(random()?));
            }
        }
        self.save(tablets)
    }

    /// Frees the id that a tablet was granted. One that has had no sitting also has to be admitted again.
    pub fn dismiss(&self, tablet: &PublicKey) -> Result<()> {
        let mut room = self.room();
        room.devices.retain(|key, device| key != tablet || device.terms.last.is_some());
        room.devices.entry(*tablet).and_modify(|device| device.terms.grant = None);
        drop(room);
        self.save(&[*tablet])
    }

    /// Grants the `id` that a tablet asks for. A sitting that is under way elsewhere moves to it.
    pub fn allow(&self, tablet: &PublicKey, id: &str) -> Result<()> {
        let source = self.room().unfinished(id);
        let files = source.map(|(key, _)| self.files_of(&key)).transpose()?;
        // While these are locked the old tablet is told of nothing as held, so the handover has all that it was told.
        let files = files.as_deref().map(locked);
        let handover = source.zip(files.as_ref()).map(|((_, number), files)| {
            self.with_kiosk(files, |kiosk| {
                (kiosk.sittings() >= number).then(|| kiosk.handover(number)).transpose()
            })
        });
        let (handover, mut room) = (handover.transpose()?.flatten(), self.room());
        let is_asking =
            room.devices.get(tablet).is_some_and(|it| it.terms.is_admitted && it.wish.as_deref() == Some(id));
        let starts_afresh = is_asking && source.is_some() && handover.is_none();
        let changed = if is_asking { room.grant(tablet, handover) } else { Vec::new() };
        drop((room, files));
        self.save(&changed)?;
        if starts_afresh { Err(ResultsError::NothingToMove(id.into()).into()) } else { Ok(()) }
    }

    /// Gives an order to the sitting at one tablet, or to the whole room. Resuming the room also starts it.
    pub fn order(&self, tablet: Option<PublicKey>, order: Order) -> Result<()> {
        let mut room = self.room();
        let tablets = tablet.map_or_else(|| room.devices.keys().copied().collect(), |key| vec![key]);
        room.order(&tablets, order);
        room.phase = match (tablet, order) {
            (None, Order::Resume) => Phase::Running,
            (None, Order::Pause) => Phase::Paused,
            (None, Order::End) => Phase::Ended,
            _ => room.phase,
        };
        let phase = room.phase;
        drop(room);
        let saved = self.folder.save_room(&RoomFile { secret: self.secret, phase }).and(self.save(&tablets));
        if order == Order::End { saved.and(self.stand_in_for_the_silent()) } else { saved }
    }

    /// Ends the lesson: each sitting that is still open gets a result from the answers that have arrived.
    pub fn close(&self) -> Result<()> {
        let tablets = Vec::from_iter(self.room().devices.keys().copied());
        // A class that is opened again in the middle of an exam goes on as it was.
        let is_under_way =
            self.room().devices.values().any(|it| it.open_sitting().is_some() && !it.is_given_up());
        let phase = if is_under_way { self.room().phase } else { Phase::Gathering };
        let room = RoomFile { secret: self.secret, phase };
        for_each(&tablets, |key| self.stand_in(key)).and(self.folder.save_room(&room))
    }

    fn stand_in_for_the_silent(&self) -> Result<()> {
        let is_due = |device: &Device| device.is_ended_unheard() && !device.has_stand_in;
        let due = Vec::from_iter(self.room().devices.iter().filter(|it| is_due(it.1)).map(|it| *it.0));
        for_each(&due, |key| {
            let written = self.stand_in(key);
            self.room().devices.entry(*key).and_modify(|device| {
                device.has_stand_in = written.is_ok() && device.is_away();
                device.failure = device.failure.take().or(written.as_ref().err().map(ToString::to_string));
            });
            written
        })
    }

    /// Writes a result from the copy of an open sitting. The tablet's own replaces it, if that ever comes.
    fn stand_in(&self, key: &PublicKey) -> Result<()> {
        if self.room().devices.get(key).is_none_or(|device| device.open_sitting().is_none()) {
            return Ok(());
        }
        let files = self.files_of(key)?;
        let mut files = locked(&files);
        let code = self.with_kiosk(&files, |kiosk| {
            let left = kiosk.answered().map(|_| kiosk.leave()).transpose()?;
            left.map(|()| Ok(kiosk.result_code(kiosk.sittings())?.to_string())).transpose()
        })?;
        code.map_or(Ok(()), |code| self.folder.save_result(key, &mut files, &code))
    }

    fn save(&self, tablets: &[PublicKey]) -> Result<()> {
        for_each(tablets, |key| self.save_terms(key, &mut locked(&*self.files_of(key)?)))
    }
}

/// One tablet's failure must not cost the others their turn. Returns the first.
fn for_each(tablets: &[PublicKey], work: impl Fn(&PublicKey) -> Result<()>) -> Result<()> {
    Vec::from_iter(tablets.iter().map(work)).into_iter().collect()
}
