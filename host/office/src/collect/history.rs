//! Sittings that moved between kiosks or were abandoned on one.

use std::ops::Range;

use thetabox_core::format::{Event, Fact};
use thetabox_core::{Bank, StopReason, Summary, Transcript};

/// An interruption in the last tenth of the time is no reason to sit again.
const LAST_PART: u32 = 10;

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct History {
    /// The journal and number that it had on each kiosk that it moved to.
    pub moves: Vec<(u32, u16)>,
    /// The number of those at which the examinee did anything.
    pub worked_moves: usize,
    /// When it first moved, and when the examinee finished it if it never did, in seconds since 1970.
    pub moved_at: u32,
    pub finished_at: Option<u32>,
    /// Whether another branch of it counts in its place.
    pub is_replaced: bool,
    pub has_left: bool,
    /// Whether it was ended early, or ran out of time with nobody at it.
    pub is_given_up: bool,
    /// Whether the clock or the proctor ended it.
    pub was_cut_short: bool,
    /// Whether it was resumed after an interruption, and then only ran out of time.
    ran_out_unattended: bool,
    /// If it ran out of time, the seconds of the calendar from the examinee's last work to the end.
    idle: Range<u32>,
}

impl History {
    pub fn of(transcript: &Transcript<'_>, summary: &Summary, bank: &Bank<'_>) -> Self {
        let is_cut = |reason| matches!(reason, StopReason::Time | StopReason::Unfinished);
        let was_cut_short = summary.stop_reason().is_none_or(is_cut);
        // The clock of a device that slept may show more than the time allowed.
        let allowed = [bank.written_seconds(), summary.extra_seconds]
            .into_iter()
            .fold(bank.rules().seconds, u32::saturating_add);
        let (ran_out, start) = (summary.stop_reason() == Some(StopReason::Time), summary.unix_time);
        let seconds = if ran_out { summary.seconds.min(allowed) } else { summary.seconds };
        let end = start.saturating_add(seconds).saturating_add(summary.paused_seconds);
        if !was_cut_short && summary.moves == 0 {
            // The length of an interruption is not known.
            return Self {
                finished_at: (start > 0 && summary.interruptions == 0).then_some(end),
                ..Self::default()
            };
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
                fact.seconds > facts[at].seconds
                    || (!bank.is_free() && matches!(fact.event, Event::Answer { .. }))
            };
            was_cut_short && !facts[at..].iter().filter(is_work).any(is_later)
        };
        let moves = Vec::from_iter(facts.iter().enumerate().filter_map(|(at, fact)| match fact.event {
            Event::Moved { journal, sitting, unix_time } => Some((at, (journal, sitting), unix_time)),
            _ => None,
        }));
        let is_deserted = |(at, fact): (usize, &Fact<'_>)| {
            fact.event == Event::Restart
                && seconds.saturating_sub(fact.seconds) >= seconds / LAST_PART
                && is_idle_from(at)
        };
        let ran_out_unattended = ran_out && facts.iter().enumerate().any(is_deserted);
        let last_work = facts.iter().filter(is_work).map(|fact| fact.seconds).max().unwrap_or(0);
        Self {
            worked_moves: moves.iter().filter(|it| !is_idle_from(it.0)).count(),
            moves: moves.iter().map(|it| it.1).collect(),
            moved_at: moves.first().map_or(0, |it| it.2),
            finished_at: None,
            is_replaced: false,
            is_given_up: was_cut_short && (!ran_out || ran_out_unattended),
            has_left: summary.has_left,
            was_cut_short,
            ran_out_unattended,
            idle: if ran_out && start > 0 { start.saturating_add(last_work + 1)..end } else { 0..0 },
        }
    }

    /// Whether its time ran out with nobody at it, given when the examinee began another sitting.
    pub fn was_abandoned(&self, other_start: Option<u32>) -> bool {
        self.ran_out_unattended || other_start.is_some_and(|start| self.idle.contains(&start))
    }
}
