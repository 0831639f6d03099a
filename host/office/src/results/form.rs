//! The questions that a sitting of a fixed form was given.

use thetabox_core::format::Event;
use thetabox_core::{Bank, ItemId, Step, Transcript};

use crate::capacity::HostSession;

/// Every question of a sitting's fixed form, pretest ones too.
pub fn form_of(bank: &Bank<'_>, transcript: &Transcript<'_>) -> Vec<ItemId> {
    let Ok(session) = &mut HostSession::start(bank, transcript.opening().id) else { return Vec::new() };
    for fact in transcript.facts() {
        if let Event::Exclude(item) = fact.event {
            session.exclude(item);
        }
    }
    session
        .steps_to_come()
        .map_while(|step| if let Step::Ask(item) = step { Some(item) } else { None })
        .collect()
}
