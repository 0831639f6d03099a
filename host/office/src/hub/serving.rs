//! Answers a tablet. It is told that something is held only once that is on the disk.

use std::net::IpAddr;
use std::time::Instant;

use thetabox_kiosk::link::{
    Answer, Caller, Guidance, JournalPart, MOST_REPORTED, Progress, PublicKey, Report,
};

use super::files::TabletFiles;
use super::state::{Hub, locked};
use crate::Result;
use crate::seal::random;

impl Hub {
    /// The body of the answer to a request from `source`, unless it is not one that a page of this hub wrote.
    pub fn answer(&self, body: &[u8], source: IpAddr) -> Option<String> {
        let caller = Caller::receive(&self.secret, random().ok()?, body)?;
        let answer = self.consider(&caller.key, &caller.report, source)?;
        caller.answer(&answer)
    }

    fn consider(&self, key: &PublicKey, report: &Report, source: IpAddr) -> Option<Answer> {
        let mut room = self.room();
        if !room.devices.get(key).is_some_and(|device| device.terms.is_admitted) {
            room.greet(*key, &report.claim, source);
            return Some(Answer::Waiting);
        }
        drop(room);
        let (files, ticket) = (self.files_of(key).ok()?, u64::from_le_bytes(random().ok()?));
        let mut files = locked(&files);
        match self.room().devices.get_mut(key)? {
            device if device.ticket != report.ticket => return Some(Answer::Stale(device.ticket)),
            device => {
                (device.ticket, device.seen, device.has_stand_in) =
                    (ticket, Some((Instant::now(), source)), false)
            }
        }
        let (mut held, mut saved, mut stored) = (0, Vec::new(), Ok(()));
        if let Some(part) = report.journal.as_ref().filter(|part| part.sittings.len() <= MOST_REPORTED) {
            held = part.from;
            stored = files.copy.accept(part).and_then(|count| {
                held = count;
                if held == part.total { self.save_results(key, &mut files, part, &mut saved) } else { Ok(()) }
            });
            let mut room = self.room();
            room.devices.get_mut(key)?.follow(&part.sittings);
            room.weigh(key, &report.claim);
        }
        let stored = stored.and(self.save_terms(key, &mut files));
        let mut room = self.room();
        room.devices.get_mut(key)?.failure = stored.err().map(|error| error.to_string());
        let device = &room.devices[key];
        Some(Answer::Admitted(Guidance {
            ticket,
            key: report.journal.is_none().then(|| self.key.to_bytes()),
            held,
            saved,
            phase: room.phase,
            seat: device.seat(|id| room.is_listed(id)),
            orders: device.terms.orders.clone(),
        }))
    }

    /// Writes the result of each sitting that is over, and lists in `saved` those that the tablet can mark as exported.
    fn save_results(
        &self,
        key: &PublicKey,
        files: &mut TabletFiles,
        part: &JournalPart,
        saved: &mut Vec<(u16, u16)>,
    ) -> Result<()> {
        for sitting @ &Progress { number, id, revision, .. } in
            part.sittings.iter().filter(|it| !it.is_open())
        {
            if !self.room().devices.get(key).is_some_and(|device| device.is_saved(sitting)) {
                let code = self.with_kiosk(files, |kiosk| match kiosk.summary(number)? {
                    own if (own.id.0, own.revision) == (id, revision) => {
                        Ok(kiosk.result_code(number)?.to_string())
                    }
                    _ => Err(thetabox_core::Error::NotExported(number)),
                })?;
                self.folder.save_result(key, files, &code)?;
                self.room().devices.entry(*key).or_default().saved.insert(number, (id, revision));
            }
            saved.extend((!sitting.is_exported).then_some((number, revision)));
        }
        Ok(())
    }
}
