//! What the hub knows of one tablet.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use thetabox_kiosk::link::{Order, Progress, Seat, Stage};

/// A tablet asks every second.
const SILENCE: Duration = Duration::from_secs(6);
const MOST_SITTINGS: usize = 200;

#[derive(Default)]
pub struct Device {
    pub terms: Terms,
    /// The id that was asked for at it, and has not been granted.
    pub wish: Option<String>,
    /// By their numbers.
    pub sittings: BTreeMap<u16, Progress>,
    /// By a sitting's number, the id and revision of its result on the hub's disk.
    pub saved: BTreeMap<u16, ([u8; 16], u16)>,
    pub ticket: u64,
    /// When it last asked, and from where.
    pub seen: Option<(Instant, IpAddr)>,
    /// Why something of its could not be stored, the last time that it asked.
    pub failure: Option<String>,
    /// Whether a result was written from the copy of its open sitting since then.
    pub has_stand_in: bool,
}

/// What the teacher has decided for a tablet, which outlasts a restart.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    pub is_admitted: bool,
    /// The permission for its next sitting.
    pub grant: Option<Grant>,
    /// The number and id of its last sitting.
    pub last: Option<(u16, [u8; 16])>,
    /// For the granted sitting, or else the last one.
    pub orders: Vec<(u32, Order)>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Grant {
    pub examinee: String,
    /// The sitting to go on with, if it is no new one.
    pub handover: Option<String>,
}

impl Device {
    pub fn is_away(&self) -> bool {
        self.seen.is_none_or(|(time, _)| time.elapsed() > SILENCE)
    }

    /// Whether the teacher has moved its examinee to another tablet.
    pub fn is_given_up(&self) -> bool {
        self.terms.orders.iter().any(|order| order.1 == Order::Leave)
    }

    /// A grant that was withdrawn is kept, since a tablet that is away may have used it.
    pub fn grant(&self) -> Option<&Grant> {
        self.terms.grant.as_ref().filter(|_| !self.is_given_up())
    }

    pub fn open_sitting(&self) -> Option<&Progress> {
        self.sittings.values().next_back().filter(|sitting| sitting.is_open())
    }

    /// Whether the teacher has ended its sitting, and it fell silent before it could obey.
    pub fn is_ended_unheard(&self) -> bool {
        let Some(sitting) = self.open_sitting().filter(|_| self.is_away()) else { return false };
        self.terms.orders.iter().any(|&(number, order)| number > sitting.last_order && order == Order::End)
    }

    /// Whose sitting the teacher's orders would reach.
    pub fn examinee(&self) -> Option<&str> {
        let own = self.open_sitting().filter(|_| !self.is_given_up());
        own.map(|it| &*it.examinee).or(self.grant().map(|it| &*it.examinee))
    }

    pub fn is_saved(&self, sitting: &Progress) -> bool {
        self.saved.get(&sitting.number) == Some(&(sitting.id, sitting.revision))
    }

    /// Takes the tablet's word on its sittings. A new one uses up the grant.
    pub fn follow(&mut self, sittings: &[Progress]) {
        let Some(last) = sittings.last() else { return self.sittings.clear() };
        self.sittings.extend(sittings.iter().map(|it| (it.number, it.clone())));
        self.sittings
            .retain(|&number, _| number <= last.number && usize::from(last.number - number) < MOST_SITTINGS);
        // One that was exported by hand is not reported again, so its end may never have been heard.
        for (_, earlier) in self.sittings.range_mut(..last.number).filter(|(_, it)| it.is_open()) {
            (earlier.stage, earlier.seconds_left) = (Stage::Over, None);
        }
        if self.terms.last.replace((last.number, last.id)) != self.terms.last
            && self.terms.grant.take().is_none_or(|grant| grant.examinee != last.examinee)
        {
            self.terms.orders.clear();
        }
    }

    pub fn seat(&self, is_listed: impl Fn(&str) -> bool) -> Seat {
        match (self.grant(), &self.wish) {
            (Some(Grant { handover: Some(code), .. }), _) => Seat::Moving(code.clone()),
            (Some(grant), _) => Seat::Granted(grant.examinee.clone()),
            (None, Some(wish)) if is_listed(wish) => Seat::Asked,
            (None, Some(_)) => Seat::Unlisted,
            (None, None) => Seat::Open,
        }
    }
}
