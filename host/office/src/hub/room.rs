//! Who sits where, and what the teacher has ordered. Nothing here touches the disk.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::time::{Instant, SystemTime, UNIX_EPOCH};

use thetabox_core::Admission;
use thetabox_files::text::fold;
use thetabox_kiosk::link::{Claim, Order, Phase, Progress, PublicKey, Stage};

use super::device::{Device, Grant};
use crate::roster::Roster;

/// The most tablets that can wait to be admitted, in all and from one address.
const MOST_WAITING: (usize, usize) = (1000, 50);

#[derive(Default)]
pub struct Room {
    pub roster: Option<Roster>,
    pub phase: Phase,
    pub devices: BTreeMap<PublicKey, Device>,
    /// The number of the last order.
    pub serial: u32,
}

impl Room {
    pub fn is_listed(&self, id: &str) -> bool {
        self.roster.as_ref().is_none_or(|roster| roster.contains(id))
    }

    /// Tells two ids of one examinee from those of two.
    fn is_one(&self, one: &str, other: &str) -> bool {
        one == other || (self.roster.is_none() && fold(one) == fold(other))
    }

    /// The id that a claim asks for, as the roster spells it.
    fn wish_of(&self, claim: &Claim) -> Option<String> {
        let Claim::Wants(typed) = claim else { return None };
        let id = Admission::check_examinee(typed).ok()?;
        Some(self.roster.as_ref().and_then(|roster| roster.spelling(id)).unwrap_or(id).into())
    }

    /// Lists a tablet that is not admitted, if it asks to be.
    pub fn greet(&mut self, key: PublicKey, claim: &Claim, source: IpAddr) {
        if !self.devices.contains_key(&key) {
            self.devices.retain(|_, it| it.terms.is_admitted || !it.is_away());
            let waiting = Vec::from_iter(self.devices.values().filter(|it| !it.terms.is_admitted));
            let neighbours = waiting.iter().filter(|it| it.seen.is_some_and(|seen| seen.1 == source)).count();
            if *claim == Claim::Silent || waiting.len() >= MOST_WAITING.0 || neighbours >= MOST_WAITING.1 {
                return;
            }
        }
        let wish = self.wish_of(claim);
        let device = self.devices.entry(key).or_default();
        (device.wish, device.seen) = (wish, Some((Instant::now(), source)));
    }

    /// Grants an admitted tablet's claim, unless that is for the teacher to decide.
    pub fn weigh(&mut self, key: &PublicKey, claim: &Claim) {
        let wish = self.wish_of(claim);
        let Some(device) = self.devices.get_mut(key) else { return };
        device.wish = None;
        let is_settled = |grant: &Grant| grant.handover.is_some() || Some(&grant.examinee) == wish.as_ref();
        if matches!(claim, Claim::Silent | Claim::Keep)
            || device.open_sitting().is_some()
            || device.grant().is_some_and(is_settled)
        {
            return;
        }
        (device.terms.grant, device.wish) = (None, wish.clone());
        // Whoever has finished could otherwise sit again, under the id of someone absent.
        let is_first = device.terms.last.is_none();
        if wish.is_some_and(|id| is_first && self.is_listed(&id) && !self.is_taken(&id)) {
            self.grant(key, None);
        }
    }

    /// Each sitting of an examinee that is not void, with its tablet.
    pub fn sittings_of<'r>(
        &'r self,
        id: &'r str,
    ) -> impl Iterator<Item = (&'r PublicKey, &'r Progress)> + Clone {
        let all =
            self.devices.iter().flat_map(|(key, device)| device.sittings.values().map(move |it| (key, it)));
        all.filter(move |(_, it)| it.stage != Stage::Void && self.is_one(&it.examinee, id))
    }

    /// The tablets at which an examinee is sitting, or may begin.
    pub fn holders_of(&self, id: &str) -> Vec<PublicKey> {
        let holds = |device: &Device| device.examinee().is_some_and(|own| self.is_one(own, id));
        self.devices.iter().filter(|(_, device)| holds(device)).map(|(key, _)| *key).collect()
    }

    fn is_taken(&self, id: &str) -> bool {
        !self.holders_of(id).is_empty() || self.sittings_of(id).next().is_some()
    }

    /// The tablet and number of the sitting that an examinee would go on with.
    pub fn unfinished(&self, id: &str) -> Option<(PublicKey, u16)> {
        let own = self.sittings_of(id);
        let went_on = |sitting: &Progress| {
            let reach = |it: &Progress| (it.moves, it.stage == Stage::Over);
            own.clone().any(|(_, other)| other.id == sitting.id && reach(other) > reach(sitting))
        };
        let unfinished = own.clone().filter(|(_, it)| it.stage != Stage::Over && !went_on(it));
        unfinished.max_by_key(|(_, it)| (it.is_open(), it.answered)).map(|(key, it)| (*key, it.number))
    }

    /// Grants a tablet's wish, and takes the examinee from any other. Returns the tablets whose terms changed.
    pub fn grant(&mut self, key: &PublicKey, handover: Option<String>) -> Vec<PublicKey> {
        let Some(examinee) = self.devices.get_mut(key).and_then(|device| device.wish.take()) else {
            return Vec::new();
        };
        let mut changed = self.holders_of(&examinee);
        let mut orders = changed.first().map_or(Vec::new(), |other| self.devices[other].terms.orders.clone());
        // To move a sitting is to let it go on, even if an end was still on its way to the old tablet.
        orders.retain(|order| order.1 != Order::End);
        self.order(&changed, Order::Leave);
        let resumes = handover.is_some() && self.phase == Phase::Running;
        if let Some(Device { terms, .. }) = self.devices.get_mut(key) {
            (terms.orders, terms.grant) = (orders, Some(Grant { examinee, handover }));
        }
        if resumes {
            self.order(&[*key], Order::Resume);
        }
        changed.push(*key);
        changed
    }

    pub fn order(&mut self, keys: &[PublicKey], order: Order) {
        // Numbers follow the calendar, so none comes twice even if the last orders never reached the disk.
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs() as u32;
        self.serial = now.max(self.serial + 1);
        for key in keys {
            let device = self.devices.get_mut(key).filter(|device| device.examinee().is_some());
            device.into_iter().for_each(|device| device.terms.orders.push((self.serial, order)));
        }
    }
}
