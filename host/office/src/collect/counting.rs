//! Which of an examinee's sittings counts.

use std::collections::BTreeSet;

use foldhash::HashSet;
use rayon::prelude::*;
use thetabox_files::text::register_order;

use super::{Flag, Sitting};
use crate::roster::Roster;

/// Which sitting counts when an examinee has several. A void one never does, and an unfinished or abandoned one
/// only if none is finished.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Counting {
    /// The earliest, so that sitting again gains nothing
    #[default]
    First,
    /// The latest
    Last,
    /// The one with the highest score
    Best,
}

impl Counting {
    pub(super) fn rule(self) -> &'static str {
        match self {
            Self::First => "the first finished sitting counts",
            Self::Last => "the last finished sitting counts",
            Self::Best => "the best finished sitting counts",
        }
    }
}

/// Sorts the sittings and marks those that count. Sittings of one `exam` compete.
pub(super) fn choose(sittings: &mut [Sitting], counting: Counting, exam: impl Fn(&Sitting) -> usize + Sync) {
    sittings.par_sort_unstable_by(|one, other| {
        let rest = |it: &Sitting| (exam(it), it.unix_time, it.journal, it.number, it.id.0);
        register_order(&one.examinee)
            .cmp(&register_order(&other.examinee))
            .then_with(|| (rest(one), &one.facts).cmp(&(rest(other), &other.facts)))
    });
    for own in sittings.chunk_by_mut(|one, other| one.examinee == other.examinee && exam(one) == exam(other))
    {
        let is_repeated = own.len() > 1;
        let mut valid: Vec<&mut Sitting> = Vec::new();
        for sitting in own {
            sitting.flags.extend(is_repeated.then_some(Flag::Repeated));
            if !sitting.flags.contains(&Flag::Void) && !sitting.history.is_replaced {
                valid.push(sitting);
            }
        }
        choose_among(valid, counting);
    }
    sittings.iter_mut().for_each(|sitting| sitting.flags.sort());
}

fn choose_among(mut sittings: Vec<&mut Sitting>, counting: Counting) {
    for at in 0..sittings.len() {
        let own = &sittings[at];
        if sittings
            .iter()
            .any(|other| other.journal != own.journal && own.history.was_abandoned(other.unix_time))
        {
            sittings[at].flags.push(Flag::Abandoned);
        }
    }
    // With none finished, the one that got furthest is the one that was meant.
    let progress =
        |it: &Sitting| match it.flags.iter().any(|flag| matches!(flag, Flag::Unfinished | Flag::Abandoned)) {
            true => (it.answered, it.written.iter().map(String::len).sum()),
            false => (usize::MAX, 0),
        };
    let furthest = sittings.iter().map(|sitting| progress(sitting)).max();
    sittings.retain(|sitting| Some(progress(sitting)) == furthest);
    // A proctor's slip in correcting an id must not displace the examinee's own sitting.
    if sittings.iter().any(|sitting| !sitting.flags.contains(&Flag::IdCorrected)) {
        sittings.retain(|sitting| !sitting.flags.contains(&Flag::IdCorrected));
    }
    // One kiosk's own numbering is surer than its calendar.
    if sittings.iter().all(|sitting| sitting.journal == sittings[0].journal) {
        sittings.sort_by_key(|sitting| sitting.number);
    } else if counting != Counting::Best && sittings.iter().any(|sitting| sitting.unix_time.is_none()) {
        sittings.iter_mut().for_each(|sitting| sitting.flags.push(Flag::OrderUnknown));
    }
    let value = |sitting: &Sitting| sitting.score.map_or(f32::NEG_INFINITY, |score| score.value);
    let chosen = match counting {
        Counting::First => sittings.into_iter().next(),
        Counting::Last => sittings.pop(),
        Counting::Best => sittings.into_iter().rev().max_by(|one, other| value(one).total_cmp(&value(other))),
    };
    if let Some(sitting) = chosen {
        sitting.counts = true;
    }
}

/// Gives each sitting the roster's spelling of its id, or flags it. Returns who is absent, which those with a
/// `refused` answer sheet are not.
pub(super) fn call_roll(
    roster: &Roster,
    sittings: &mut [Sitting],
    refused: &BTreeSet<String>,
) -> Vec<String> {
    for sitting in sittings.iter_mut().filter(|sitting| !roster.contains(&sitting.examinee)) {
        match roster.spelling(&sitting.examinee) {
            Some(id) => sitting.examinee = id.into(),
            None => sitting.flags.push(Flag::Unknown),
        }
    }
    let present: HashSet<_> = sittings.iter().map(|sitting| &sitting.examinee).chain(refused).collect();
    let mut absent: Vec<String> =
        roster.people().iter().map(|person| &person.id).filter(|id| !present.contains(id)).cloned().collect();
    absent.sort_by(|one, other| register_order(one).cmp(&register_order(other)));
    absent
}
