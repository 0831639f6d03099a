//! The next question of a fixed form that is shuffled, or drawn from its topics.

use super::blueprint::Topics;
use super::chance::Purpose;
use super::next::Standing;
use crate::ItemId;
use crate::bank::FormRules;

/// How many more questions each topic may give. A topic's position is a byte.
type Quotas = [u16; 1 << u8::BITS];

impl Standing<'_> {
    /// The questions on a passage stay together, in the author's order.
    #[inline(never)]
    pub(super) fn drawn_item(&self, topics: Topics) -> Option<ItemId> {
        let (bank, form) = (self.bank, self.bank.form());
        let scored = self.answers.iter().map(|answer| answer.item).filter(|&item| bank.is_scored(item));
        let mut quotas: Quotas = [FormRules::WHOLE; _];
        quotas.iter_mut().zip(form.draws.iter()).for_each(|(quota, drawn)| *quota = drawn);
        if !form.draws.is_empty() {
            scored.clone().for_each(|item| _ = self.use_quota(&mut quotas, item));
        }

        let has_quota = |item| bank.topic_of(item).and_then(|topic| quotas.get(topic)) != Some(&0);
        let open = self.open_items(topics).filter(|&item| has_quota(item));
        let first_beside = |item| {
            let passage = bank.passage_of(item)?;
            open.clone().find(|&other| bank.passage_of(other) == Some(passage))
        };
        if let Some(item) = scored.clone().next_back().and_then(first_beside) {
            return Some(item);
        }

        let draw =
            |count: usize| self.chance.below(Purpose::FormPlace, self.scored.into(), count as u16).into();
        if form.draws.is_empty() && topics == Topics::MAX {
            // The same choice as below, without a look at each item.
            let count =
                Some(self.closed.count_absent(bank.layout.scored.into())).filter(|&count| count > 0)?;
            let place = ItemId(self.closed.nth_absent(draw(count))? as u16);
            return first_beside(place).or(Some(place));
        }
        // An item stands for each place that is left in the form, so a large topic is no likelier to come first.
        let places = || {
            let mut left = quotas;
            open.clone().filter(move |&item| self.use_quota(&mut left, item))
        };
        let place = places().nth(if form.is_shuffled { draw(places().count()) } else { 0 })?;
        let topic = bank.topic_of(place);
        if topic.and_then(|topic| form.draws.get(topic)).is_none_or(|drawn| drawn == FormRules::WHOLE) {
            return first_beside(place).or(Some(place));
        }
        open.filter(|&item| bank.topic_of(item) == topic).min_by_key(|&item| {
            let unit =
                bank.passage_of(item).map_or(item.0.into(), |passage| 1 << u16::BITS | u32::from(passage));
            (self.chance.draw(Purpose::FormDraw, unit), unit)
        })
    }

    /// Counts `item` against its topic, if that has a question left to give.
    fn use_quota(&self, quotas: &mut Quotas, item: ItemId) -> bool {
        let Some(quota) = self.bank.topic_of(item).and_then(|topic| quotas.get_mut(topic)) else {
            return true;
        };
        core::mem::replace(quota, quota.saturating_sub(1)) > 0
    }
}
