//! Sittings that moved between kiosks or were abandoned on one.

use std::ops::Range;

use thetabox_core::format::{Event, Fact};
use thetabox_core::{StopReason, Summary, Transcript};

/// An interruption in the last tenth of the time is no reason to sit again.
const LAST_PART: u32 = 10;

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct History {
    /// The journal and number that it had on each kiosk that it moved to.
    pub moves: Vec<(u32, u16)>,
    /// The number of those at which the examinee did anything.
    pub worked_moves: usize,
    pub has_left: bool,
    /// Whether the clock or the proctor ended it.
    pub was_cut_short: bool,
    /// Whether it was resumed after an interruption, and then only ran out of time.
    ran_out_unattended: bool,
    /// If it ran out of time, the seconds of the calendar from the examinee's last work to the end.
    idle: Range<u32>,
}

impl History {
    pub fn of(transcript: &Transcript<'_>, summary: &Summary, is_free: bool) -> Self {
        let is_cut = |reason| matches!(reason, StopReason::Time | StopReason::Unfinished);
        let was_cut_short = summary.stop_reason().is_none_or(is_cut);
        if !was_cut_short && summary.moves == 0 {
            return Self::default();
        }
        let facts = Vec::from_iter(transcript.facts());
        let cut_at = facts.iter().find_map(|fact| match fact.event {
            Event::Finish { outcome, .. } if is_cut(outcome.stop_reason) => Some(fact.seconds),
            _ => None,
        });
        // What is ticked when a sitting is cut short becomes an answer then, with nobody there.
        let is_work = |fact: &&Fact<'_>| match fact.event {
            Event::Answer { .. } => Some(fact.seconds) != cut_at,
            event => matches!(event, Event::Written { .. }),
        };
        // A free form's answers and all written ones stand at the end, so only their times tell.
        let is_idle_from = |at: usize| {
            let is_later = |fact: &Fact<'_>| {
                fact.seconds > facts[at].seconds || (!is_free && matches!(fact.event, Event::Answer { .. }))
            };
            was_cut_short && !facts[at..].iter().filter(is_work).any(is_later)
        };
        let moves = Vec::from_iter(facts.iter().enumerate().filter_map(|(at, fact)| match fact.event {
            Event::Moved { journal, sitting } => Some((at, (journal, sitting))),
            _ => None,
        }));
        let is_deserted = |(at, fact): (usize, &Fact<'_>)| {
            fact.event == Event::Restart
                && summary.seconds - fact.seconds >= summary.seconds / LAST_PART
                && is_idle_from(at)
        };
        let (ran_out, start) = (summary.stop_reason() == Some(StopReason::Time), summary.unix_time);
        let last_work = facts.iter().filter(is_work).map(|fact| fact.seconds).max().unwrap_or(0);
        let end = start.saturating_add(summary.seconds).saturating_add(summary.paused_seconds);
        Self {
            worked_moves: moves.iter().filter(|(at, _)| !is_idle_from(*at)).count(),
            moves: moves.into_iter().map(|(_, place)| place).collect(),
            has_left: summary.has_left,
            was_cut_short,
            ran_out_unattended: ran_out && facts.iter().enumerate().any(is_deserted),
            idle: if ran_out && start > 0 { start.saturating_add(last_work + 1)..end } else { 0..0 },
        }
    }

    /// Whether its time ran out with nobody at it, given when the examinee began another sitting.
    pub fn was_abandoned(&self, other_start: Option<u32>) -> bool {
        self.ran_out_unattended || other_start.is_some_and(|start| self.idle.contains(&start))
    }
}
