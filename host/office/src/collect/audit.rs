//! Replays a sitting's selection.

use thetabox_core::format::{Event, Unfinished};
use thetabox_core::{Bank, ItemId, SittingId, Step, StopReason, Transcript};

use crate::capacity::HostSession;

/// Whether this engine, given the same id and answers, asks the same questions and stops in the same place.
pub(super) fn replays(bank: &Bank<'_>, transcript: &Transcript<'_>) -> bool {
    let Ok(session) = &mut HostSession::start(bank, transcript.opening().id) else { return false };
    transcript.facts().all(|fact| match fact.event {
        Event::Exclude(item) => {
            session.exclude(item);
            true
        }
        Event::Answer { item, score, .. } => session.step() == Step::Ask(item) && session.mark(score).is_ok(),
        Event::Finish { outcome, forfeited } => match session.step() {
            Step::Stop(reason) => reason == outcome.stop_reason && forfeited.is_empty(),
            Step::Ask(_) => {
                let forfeits =
                    session.play_out().take_while(|_| bank.rules().unfinished == Unfinished::Wrong);
                matches!(outcome.stop_reason, StopReason::Time | StopReason::Unfinished)
                    && forfeited.iter().map(ItemId).eq(forfeits)
            }
        },
        _ => true,
    })
}

/// The scored questions of a fixed form, which `max_items` and the blueprint may pick from more.
pub(super) fn fixed_form(bank: &Bank<'_>) -> Vec<ItemId> {
    let Ok(session) = &mut HostSession::start(bank, SittingId::default()) else { return Vec::new() };
    session.play_out().collect()
}

/// The scored questions that a sitting would still have been asked.
pub(super) fn unreached(bank: &Bank<'_>, transcript: &Transcript<'_>) -> Vec<ItemId> {
    let Ok(session) = &mut HostSession::start(bank, transcript.opening().id) else { return Vec::new() };
    for fact in transcript.facts() {
        match fact.event {
            Event::Exclude(item) => session.exclude(item),
            Event::Answer { item, score, .. }
                if session.step() != Step::Ask(item) || session.mark(score).is_err() =>
            {
                return Vec::new();
            }
            _ => {}
        }
    }
    session.play_out().collect()
}
