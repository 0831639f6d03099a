//! A tablet's end of the link.

use thetabox_core::{Command, Error, Key, Screen};

use super::channel::{Call, PublicKey, Secret};
use super::messages::{Answer, Claim, Guidance, JournalPart, Order, Progress, Report, Seat, Stage};
use crate::exam::TabletKiosk;

/// The bytes of records in one request, unless one alone is longer. The longest fits with all else that a report holds.
const RECORD_BYTES: usize = 48_000;
pub const MOST_REPORTED: usize = 8;

/// The number of sittings, and of records unless a sitting is open.
type Stamp = (u16, Option<usize>);

/// What a tablet knows of its hub.
pub struct Link {
    own: Secret,
    hub: PublicKey,
    claim: Claim,
    call: Option<Call>,
    ticket: u64,
    held: usize,
    /// The last that the hub said, unless the tablet is not admitted.
    pub guidance: Option<Guidance>,
    /// Reading these takes a pass over the journal, so they are kept with a stamp of the state that they are of.
    sittings: Option<(Stamp, Vec<Progress>)>,
}

/// What an answer came to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Heard {
    /// It is not from the hub.
    Noise,
    /// The next report should follow at once.
    More,
    /// The next report can wait.
    Enough,
}

impl Link {
    /// A link from the tablet with this private key.
    pub fn new(own: Secret, hub: PublicKey) -> Self {
        Self {
            own,
            hub,
            claim: Claim::Silent,
            call: None,
            ticket: 0,
            held: 0,
            guidance: None,
            sittings: None,
        }
    }

    /// Says who wants to sit here. An answer that is on its way is about someone else, so it is dropped.
    pub fn claim(&mut self, claim: Claim) {
        if let Some(guidance) = &mut self.guidance {
            guidance.seat = if matches!(claim, Claim::Wants(_)) { Seat::Asked } else { Seat::Open };
        }
        (self.claim, self.call) = (claim, None);
    }

    /// The bank's key, if the hub has just sent it.
    pub fn key(&self) -> Option<Key> {
        self.guidance.as_ref()?.key.map(Key::from_bytes)
    }

    /// Whether the hub has all of the kiosk's records on its disk.
    pub fn is_held(&self, kiosk: &mut TabletKiosk<'_>) -> bool {
        self.held == kiosk.store().records.len()
    }

    /// The body of the next request. `fresh` is random, and never used again.
    pub fn report(&mut self, kiosk: Option<&mut TabletKiosk<'_>>, fresh: Secret) -> Result<String, Error> {
        let journal = kiosk.map(|kiosk| self.part_of(kiosk)).transpose()?;
        let claim = match &self.claim {
            Claim::Silent if journal.is_some() => Claim::Keep,
            claim => claim.clone(),
        };
        let (call, body) =
            Call::start(&self.own, &self.hub, fresh, &Report { ticket: self.ticket, claim, journal })
                .ok_or(Error::Storage("a record is too long"))?;
        self.call = Some(call);
        Ok(body)
    }

    fn part_of(&mut self, kiosk: &mut TabletKiosk<'_>) -> Result<JournalPart, Error> {
        let (sittings, journal) = (self.progress(kiosk)?, kiosk.store());
        let (mut records, mut bytes) = (Vec::new(), 0);
        for record in journal.records.iter().skip(self.held) {
            bytes += record.0.len();
            if bytes > RECORD_BYTES && !records.is_empty() {
                break;
            }
            records.push(record.0.clone());
        }
        let clock = journal.clock.as_ref().map(|mark| mark.0.clone());
        Ok(JournalPart { from: self.held, records, total: journal.records.len(), clock, sittings })
    }

    fn progress(&mut self, kiosk: &mut TabletKiosk<'_>) -> Result<Vec<Progress>, Error> {
        let last = kiosk.sittings();
        let stamp = (last, kiosk.answered().is_none().then(|| kiosk.store().records.len()));
        if self.sittings.as_ref().is_none_or(|known| known.0 != stamp) {
            let all = (1..=last).map(|number| Ok(Progress::of(number, &kiosk.summary(number)?)));
            let mut all = all.collect::<Result<Vec<_>, Error>>()?;
            let latest = all.pop();
            let unexported = all.into_iter().filter(|it| !it.is_exported).take(MOST_REPORTED - 1);
            self.sittings = Some((stamp, unexported.chain(latest).collect()));
        }
        let mut sittings = self.sittings.clone().unwrap_or_default().1;
        if let Some((open, answered)) = sittings.last_mut().zip(kiosk.answered()) {
            (open.answered, open.seconds_left) = (answered, kiosk.seconds_left());
            open.last_order = kiosk.last_order().unwrap_or(0);
            open.stage = match (kiosk.is_asking(), kiosk.is_writing()) {
                (true, true) => Stage::Writing,
                (true, false) => Stage::Answering,
                _ if matches!(kiosk.screen()?, Screen::Held { interrupted: true, .. }) => Stage::Interrupted,
                _ => Stage::Paused,
            };
        }
        Ok(sittings)
    }

    /// Takes the body of the answer to the last report. It changes no sitting: [`obey`](Self::obey) does that.
    pub fn hear(&mut self, body: &[u8], kiosk: Option<&mut TabletKiosk<'_>>) -> Heard {
        let Some(call) = self.call.take() else { return Heard::More };
        match call.finish(body) {
            None => return Heard::Noise,
            Some(Answer::Waiting) => self.guidance = None,
            Some(Answer::Stale(ticket)) => {
                self.ticket = ticket;
                return Heard::More;
            }
            Some(Answer::Admitted(guidance)) => {
                if matches!(guidance.seat, Seat::Granted(_) | Seat::Moving(_)) || self.claim == Claim::Nobody
                {
                    self.claim = Claim::Keep;
                }
                // A hub that can store nothing is not asked any faster.
                let has_moved = std::mem::replace(&mut self.held, guidance.held) != guidance.held;
                (self.ticket, self.guidance) = (guidance.ticket, Some(guidance));
                if has_moved && kiosk.is_some_and(|kiosk| !self.is_held(kiosk)) {
                    return Heard::More;
                }
            }
        }
        Heard::Enough
    }

    /// Whether the hub's last answer asks for anything that has not been done.
    pub fn has_work(&self, kiosk: &TabletKiosk<'_>) -> bool {
        self.guidance.as_ref().is_some_and(|Guidance { saved, seat, orders, .. }| {
            let has_order = |last| orders.iter().any(|order| order.0 > last);
            !saved.is_empty() || kiosk.last_order().map_or(matches!(seat, Seat::Moving(_)), has_order)
        })
    }

    /// Marks the results that the hub has, takes over a sitting that it sent, and carries out its orders.
    pub fn obey(&mut self, kiosk: &mut TabletKiosk<'_>, now_ms: u64) -> Result<(), Error> {
        let Some(guidance) = &mut self.guidance else { return Ok(()) };
        for (sitting, revision) in guidance.saved.drain(..) {
            // One that was amended meanwhile goes again.
            kiosk.apply(now_ms, Command::ConfirmExport { sitting, revision }).ok();
            self.sittings = None;
        }
        if let Seat::Moving(code) = &guidance.seat {
            // If this tablet cannot take it, the teacher sees that the move is still waiting.
            kiosk.take_over(code, &self.own).ok();
            guidance.seat = Seat::Open;
        }
        for &(number, order) in &guidance.orders {
            if kiosk.last_order().is_some_and(|last| number > last) {
                kiosk.note_order(number)?;
                carry_out(order, kiosk, now_ms);
            }
        }
        Ok(())
    }

    /// Keeps up with a `command` that the kiosk has carried out.
    pub fn follow(
        &mut self,
        command: Command<'_>,
        kiosk: &mut TabletKiosk<'_>,
        now_ms: u64,
    ) -> Result<(), Error> {
        match command {
            Command::Start(admission) => {
                let is_granted = |it: &Guidance| it.seat == Seat::Granted(admission.examinee.into());
                let orders = self.guidance.as_ref().map_or(&[][..], |it| &it.orders);
                orders.last().map_or(Ok(()), |last| kiosk.note_order(last.0))?;
                // Of the orders from before it began, only more time still means anything.
                let grants = orders.iter().filter(|it| matches!(it.1, Order::AddTime(_)));
                for grant in grants.filter(|_| self.guidance.as_ref().is_some_and(is_granted)) {
                    carry_out(grant.1, kiosk, now_ms);
                }
                self.claim(Claim::Keep);
            }
            Command::Erase => (self.held, self.call, self.sittings) = (0, None, None),
            Command::CorrectId { .. }
            | Command::Void { .. }
            | Command::ConfirmExport { .. }
            | Command::RetractExport { .. } => self.sittings = None,
            _ => {}
        }
        Ok(())
    }
}

/// An order that comes too late, or that the sitting has no room to record, changes nothing.
fn carry_out(order: Order, kiosk: &mut TabletKiosk<'_>, now_ms: u64) {
    match order {
        Order::Pause => kiosk.apply(now_ms, Command::Pause),
        Order::Resume => kiosk.apply(now_ms, Command::Resume),
        Order::AddTime(seconds) => kiosk.apply(now_ms, Command::AddTime(seconds)),
        Order::End => kiosk.apply(now_ms, Command::End),
        Order::Leave => kiosk.leave(),
    }
    .ok();
}
