//! A sitting that is under way, sealed for the journey to another kiosk.

use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use super::result::sealed;
use super::{Drafts, Edit, Event, Fact, Journal, Store};
use crate::encoding::Writer;
use crate::{Bank, Error, ItemId, Place};

/// Something of which only the latest fact matters. Leaving out the others keeps a handover short enough to scan.
#[derive(PartialEq)]
enum Slot {
    Entry(ItemId),
    Flag(Place),
    Shown,
    Order,
}

impl Slot {
    fn of(event: Event<'_>) -> Option<Self> {
        Some(match event {
            Event::Enter { item, .. } => Self::Entry(item),
            Event::Flag { place, .. } => Self::Flag(place),
            Event::Visit(_) | Event::Turn(_) => Self::Shown,
            Event::Obeyed(_) => Self::Order,
            _ => return None,
        })
    }
}

/// All that a sitting needs to go on, as it stood when it left this kiosk, or as it stands at `seconds` if it has not.
pub(crate) fn write_handover(
    journal: &mut Journal<'_, impl Store>,
    sitting: u16,
    bank: &Bank<'_>,
    mut seconds: u32,
) -> Result<String, Error> {
    let mut room = vec![0; Drafts::len(bank.written_limits())];
    let (_, mut drafts) = Drafts::split_off(bank.written_limits(), &mut room);
    let (mut kept, mut typed_at, mut has_left) = (Vec::<(Option<Slot>, Vec<u8>)>::new(), None, false);
    journal.read(sitting, &mut |fact| {
        if has_left {
            return;
        }
        seconds = seconds.max(fact.seconds);
        match fact.event {
            Event::Left => has_left = true,
            // The other kiosk's calendar may differ, so it cannot measure a pause that began here.
            Event::Tick | Event::PausedAt(_) => {}
            Event::Edit(edit) => typed_at = drafts.apply(edit).map(|()| fact.seconds).or(typed_at),
            event => {
                let spent = match event {
                    Event::Answer { item, .. } if !bank.is_free() => Some(Slot::Entry(item)),
                    _ => Slot::of(event),
                };
                kept.retain(|(slot, _)| spent.is_none() || *slot != spent);
                kept.push((Slot::of(event), encoded(fact)));
            }
        }
    })?;
    let written = (0..bank.written_questions()).filter_map(|place| {
        let text = Some(drafts.text(place)).filter(|text| !text.is_empty())?;
        Some(Fact { seconds: typed_at?, event: Event::Edit(Edit { place, before: 0, after: 0, text }) })
    });
    let last = written.chain([Fact { seconds, event: Event::Left }]).map(encoded);
    sealed(bank, &journal.key, kept.into_iter().map(|(_, bytes)| bytes).chain(last).flatten().collect())
}

fn encoded(fact: Fact<'_>) -> Vec<u8> {
    let mut counter = Writer::new(&mut []);
    fact.put(&mut counter);
    let mut bytes = vec![0; counter.len()];
    fact.put(&mut Writer::new(&mut bytes));
    bytes
}
