//! Replays a sitting's selection.

use foldhash::HashSet;
use thetabox_core::format::{Event, Fact, Unfinished};
use thetabox_core::{Bank, ItemId, SittingId, Step, StopReason, Transcript};

use crate::capacity::HostSession;
use crate::results::form_of;

/// Whether this engine, given the same id and answers, asks the same questions and stops in the same place.
pub(super) fn replays(bank: &Bank<'_>, transcript: &Transcript<'_>) -> bool {
    if bank.is_free() {
        return fits_form(bank, transcript);
    }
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

/// A free form's answers come in any order, and its blanks may be anywhere.
fn fits_form(bank: &Bank<'_>, transcript: &Transcript<'_>) -> bool {
    let form = form_of(bank, transcript);
    transcript.facts().all(|fact| match fact.event {
        Event::Answer { item, .. } => form.contains(&item),
        Event::Finish { forfeited, .. } => {
            let blanks =
                Vec::from_iter(unanswered(form.clone(), transcript).filter(|&item| bank.is_scored(item)));
            let counted =
                if bank.rules().unfinished == Unfinished::Wrong { blanks.len() } else { forfeited.len() };
            forfeited.iter().map(ItemId).eq(blanks.into_iter().take(counted))
        }
        _ => true,
    })
}

/// The scored questions of a fixed form, which `max_items` and the blueprint may pick from more. If they are drawn for
/// each sitting, these are one draw, and worth as much as any other.
pub(super) fn fixed_form(bank: &Bank<'_>) -> Vec<ItemId> {
    let Ok(session) = &mut HostSession::start(bank, SittingId::default()) else { return Vec::new() };
    session.play_out().collect()
}

/// The scored questions of a sitting's fixed form that have no answer.
pub(super) fn unreached(bank: &Bank<'_>, transcript: &Transcript<'_>) -> Vec<ItemId> {
    blanks(bank, transcript).filter(|&item| bank.is_scored(item)).collect()
}

/// The same with its pretest questions.
pub(super) fn blanks(bank: &Bank<'_>, transcript: &Transcript<'_>) -> impl Iterator<Item = ItemId> + use<> {
    unanswered(form_of(bank, transcript), transcript)
}

fn unanswered(form: Vec<ItemId>, transcript: &Transcript<'_>) -> impl Iterator<Item = ItemId> + use<> {
    let answer = |fact: Fact<'_>| if let Event::Answer { item, .. } = fact.event { Some(item) } else { None };
    let answered: HashSet<ItemId> = transcript.facts().filter_map(answer).collect();
    form.into_iter().filter(move |item| !answered.contains(item))
}
