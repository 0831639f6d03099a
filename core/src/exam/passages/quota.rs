//! How many more questions each topic must get and may get, for an exam of full length to meet its blueprint.
//!
//! A passage's questions come together, so topics cannot keep to their shares after every question.

use crate::bank::MAX_TOPICS;
use crate::encoding::Table;
use crate::exam::blueprint::{Topics, counts};
use crate::{Answer, Bank, ItemId};

/// A number of questions to come.
#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    pub least: u16,
    pub most: u16,
}

#[derive(Clone)]
pub(super) struct Quota<'b> {
    /// Empty if all items count as topic 0.
    item_topics: Table<'b, u8>,
    spans: [Span; MAX_TOPICS],
    pub topics: usize,
    /// The questions to come.
    pub left: u16,
    /// Those of them that no topic must have.
    spare: u16,
    /// The topics that one more question would not put a whole item ahead of their share.
    pub behind: Topics,
    /// Whether every topic is now within one item of its share.
    pub is_balanced: bool,
    /// Whether enough questions are left for every topic's least.
    pub is_possible: bool,
}

impl<'b> Quota<'b> {
    /// With no regard to topics, after this many `scored` questions.
    pub fn by_length(bank: &Bank<'b>, scored: u16) -> Self {
        let left = full_length(bank).saturating_sub(scored);
        let (item_topics, spans) = (Table::default(), [Span { least: left, most: left }; _]);
        Self {
            item_topics,
            spans,
            topics: 1,
            left,
            spare: 0,
            behind: Topics::MAX,
            is_balanced: true,
            is_possible: true,
        }
    }

    /// Each topic ends with its share of the full length, rounded down or up. If `is_loose`, a share that is a whole
    /// number may be missed by one.
    pub fn by_blueprint(bank: &Bank<'b>, answers: &[Answer], is_loose: bool) -> Self {
        let (weights, (counts, scored)) = (bank.layout.topic_weights, counts(bank, answers));
        let mut quota = Self::by_length(bank, scored as u16);
        if weights.is_empty() {
            return quota;
        }
        (quota.item_topics, quota.topics) = (bank.layout.item_topics, weights.len());
        (quota.spare, quota.behind) = (quota.left, 0);
        let total = weights.iter().map(u32::from).sum::<u32>().max(1);
        let topics = weights.iter().map(u32::from).zip(&counts).zip(&mut quota.spans);
        for (topic, ((weight, &count), span)) in topics.enumerate() {
            let (share, given) = (u32::from(full_length(bank)) * weight, u32::from(count) * total);
            let (down, up) = (share / total, share.div_ceil(total));
            let ends = if is_loose { [up.saturating_sub(1), down + 1] } else { [down, up] };
            let [least, most] = ends.map(|it| (it as u16).saturating_sub(count));
            quota.is_possible &= least <= quota.spare;
            *span = Span { least, most };
            quota.spare = quota.spare.saturating_sub(least);
            quota.behind |= Topics::from(given < (scored + 1) * weight) << topic;
            quota.is_balanced &= given.abs_diff(scored * weight) <= total;
        }
        quota
    }

    #[inline]
    pub fn topic(&self, item: ItemId) -> usize {
        self.item_topics.get(item.index()).map_or(0, usize::from)
    }

    #[inline]
    pub fn is_behind(&self, item: ItemId) -> bool {
        self.behind.wrapping_shr(self.topic(item) as u32) & 1 == 1
    }

    /// The most questions that a topic can still get.
    #[inline]
    pub fn room(&self, topic: usize) -> u16 {
        self.spans
            .get(topic)
            .map_or(0, |span| span.most.min(span.least.saturating_add(self.spare)).min(self.left))
    }

    /// How many of `items` could all be asked.
    pub fn reach(&self, items: impl Iterator<Item = ItemId>) -> u16 {
        if self.topics == 1 {
            return self.left.min(items.count() as u16);
        }
        let mut rest = self.clone();
        items.filter(|&item| rest.take(self.topic(item))).count() as u16
    }

    fn take(&mut self, topic: usize) -> bool {
        let has_room = self.room(topic) > 0;
        if has_room && let Some(span) = self.spans.get_mut(topic) {
            self.spare -= u16::from(span.least == 0);
            *span = Span { least: span.least.saturating_sub(1), most: span.most - 1 };
            self.left -= 1;
        }
        has_room
    }

    /// The questions to come from some topics together.
    pub fn span(&self, includes: impl Fn(usize) -> bool) -> Span {
        let (mut own, mut elsewhere) = (Span::default(), 0_u16);
        for (topic, span) in self.spans.iter().enumerate().take(self.topics) {
            if includes(topic) {
                own = Span { least: own.least + span.least, most: own.most.saturating_add(span.most) };
            } else {
                elsewhere = elsewhere.saturating_add(span.most);
            }
        }
        Span {
            least: own.least.max(self.left.saturating_sub(elsewhere)),
            most: own.most.min(own.least.saturating_add(self.spare)),
        }
    }
}

fn full_length(bank: &Bank<'_>) -> u16 {
    bank.rules().max_items.min(bank.layout.scored)
}
