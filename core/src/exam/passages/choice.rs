//! Chooses between staying on a passage, opening another, and asking a discrete item.
//!
//! The choices that let the rest of the exam keep its limits come first. Information decides among those.

use core::ops::RangeInclusive;

use super::quota::Quota;
use super::stock::{Cost, Forecast, MISSING_QUESTION, Stock};
use super::visit::{Visit, passages_read};
use crate::ItemId;
use crate::bank::{MAX_TOPICS, PassageRules};
use crate::exam::blueprint::Topics;
use crate::exam::next::Standing;
use crate::exam::select::Shortlist;

/// A passage that has been read is kept while its next question tells this share of what a new one's would.
const WORTH_STAYING: f32 = 0.5;
/// If exposure control admits too little, the odds of admission are doubled this many times, fewest first.
const DOUBLINGS: [u32; 4] = [1, 2, PassageRules::MOST_DOUBLINGS, 8];
const ADMITS_ALL: u32 = u16::BITS;

#[derive(Clone, Copy)]
pub(super) struct Chooser<'c> {
    pub standing: &'c Standing<'c>,
    pub limits: &'c PassageRules<'c>,
    pub visit: Option<Visit>,
    pub quota: &'c Quota<'c>,
}

/// What a sitting may choose from.
#[derive(Clone, Copy)]
struct Pool {
    doublings: u32,
    /// Whether it has the passages of which an earlier sitting saw some.
    has_seen: bool,
}

/// A choice's cost, and whether it serves no topic that is behind. The lower, the better.
type Rank = (Cost, bool);

#[derive(Clone, Copy)]
struct Choice {
    rank: Rank,
    item: ItemId,
    /// The mean information of the questions that this choice commits the exam to.
    information: f32,
}

/// Each strand's stock, and the forecast for the whole exam.
struct Plan {
    stocks: [Stock; MAX_TOPICS],
    whole: Forecast,
    /// The topics that have a discrete item to ask.
    discrete: Topics,
}

impl Chooser<'_> {
    /// The next question on a passage that has not yet had its least.
    pub fn owed_item(&self) -> Option<ItemId> {
        let Visit { passage, scored, .. } = self.visit?;
        (scored < self.limits.least_on(passage)).then(|| self.best_on(passage, scored))?
    }

    /// The best next question, and the cost of the exam that it leads to. Passages that an earlier sitting saw are
    /// considered only if `has_seen`.
    pub fn planned_item(&self, has_seen: bool) -> Option<(Cost, ItemId)> {
        let among = |doublings| self.choose(Pool { doublings, has_seen }).map(|it| (it.rank.0, it.item));
        let admitted = among(0);
        if matches!(admitted, Some((0, _))) || self.standing.bank.layout.admissions.is_empty() {
            return admitted;
        }
        // Exposure control is set aside only to fill the exam. Doing so for the limits could show one passage to all.
        let fills_exam = |choice: &(Cost, ItemId)| choice.0 < MISSING_QUESTION;
        let best = among(PassageRules::MOST_DOUBLINGS).filter(fills_exam).or_else(|| among(ADMITS_ALL))?;
        let mut widening = admitted.into_iter().chain(DOUBLINGS.into_iter().filter_map(among));
        widening.find(|it| it.0 <= best.0).or(Some(best))
    }

    fn choose(&self, pool: Pool) -> Option<Choice> {
        let plan = self.plan(pool);
        // A discrete item is set against a passage's best question, or it would beat nearly every passage's mean.
        let fresh = match (self.new_passage(&plan, pool), self.discrete_item(&plan, pool)) {
            (Some(passage), Some(alone)) if passage.rank == alone.rank => {
                Some(if alone.information > self.information(passage.item) { alone } else { passage })
            }
            (Some(passage), Some(alone)) => Some(if alone.rank < passage.rank { alone } else { passage }),
            (passage, alone) => passage.or(alone),
        };
        let beats = |stay: &Choice, fresh: Choice| match stay.rank.0 == fresh.rank.0 {
            true => stay.information >= WORTH_STAYING * fresh.information,
            false => stay.rank < fresh.rank,
        };
        self.staying(&plan).filter(|stay| fresh.is_none_or(|fresh| beats(stay, fresh))).or(fresh)
    }

    fn plan(&self, pool: Pool) -> Plan {
        let (Standing { bank, answers, .. }, quota) = (self.standing, self.quota);
        let whole = Forecast::of_passages(passages_read(bank, answers), false);
        let mut plan = Plan { stocks: [Stock::default(); _], whole, discrete: 0 };
        for (passage, first, reach) in self.unread(pool) {
            if let Some(stock) = plan.stocks.get_mut(self.strand(quota.topic(first))) {
                stock.change(self.later_reach(passage, first, reach), 1);
            }
        }
        let mut counted = [0; MAX_TOPICS];
        for item in bank.scored_items().filter(|&item| self.is_discrete_in(pool, item)) {
            let topic = quota.topic(item);
            if let Some(count) = counted.get_mut(topic).filter(|count| **count < quota.room(topic))
                && let Some(stock) = plan.stocks.get_mut(self.strand(topic))
            {
                (*count, stock.discrete) = (*count + 1, stock.discrete + 1);
                plan.discrete |= 1 << topic;
            }
        }
        for (strand, stock) in plan.stocks.iter_mut().enumerate().take(quota.topics) {
            stock.span = quota.span(|topic| self.strand(topic) == strand);
            plan.whole = plan.whole + stock.forecast(0, self.limits);
        }
        plan
    }

    /// The least cost of taking some number of `questions` in a topic's strand, from a unit that `withdraw` takes
    /// out of its stock.
    fn cost(
        &self,
        plan: &Plan,
        topic: usize,
        questions: RangeInclusive<u16>,
        withdraw: impl FnOnce(&mut Stock) -> Forecast,
    ) -> Option<Cost> {
        let mut stock = *plan.stocks.get(self.strand(topic))?;
        let others = plan.whole - stock.forecast(0, self.limits) + withdraw(&mut stock);
        let whole = |taken| others + stock.forecast(taken, self.limits);
        questions.map(|taken| whole(taken).cost(self.limits, self.quota.left.saturating_sub(taken))).min()
    }

    fn staying(&self, plan: &Plan) -> Option<Choice> {
        let Visit { passage, scored, .. } = self.visit?;
        let more = u16::from(self.limits.max_questions).checked_sub(scored).filter(|&more| more > 0)?;
        let item = self.best_on(passage, scored)?;
        let questions = 1..=self.reach(passage).min(more);
        let cost = self.cost(plan, self.quota.topic(item), questions, |_| Forecast::default())?;
        Some(Choice { rank: (cost, false), item, information: self.information(item) })
    }

    /// A passage is worth the information of its best `min_questions`, so a shorter one is worth less.
    fn new_passage(&self, plan: &Plan, pool: Pool) -> Option<Choice> {
        let drawn_from = self.standing.bank.rules().randomesque.into();
        let (mut best, mut best_rank) = (Shortlist::new(drawn_from), (Cost::MAX, true));
        let worth = |passage| {
            let mut items = Shortlist::new(self.limits.min_questions.into());
            self.open_on(passage).for_each(|item| _ = items.offer(self.information(item), item));
            items.total() / f32::from(self.limits.min_questions)
        };
        for (passage, first, reach) in self.unread(pool) {
            let least = self.limits.least_on(passage);
            let cost = self.cost(plan, self.quota.topic(first), least.min(reach)..=reach, |stock| {
                stock.change(self.later_reach(passage, first, reach), -1);
                Forecast::of_passages(1, reach < least)
            })?;
            let rank = (cost, !self.open_on(passage).any(|item| self.quota.is_behind(item)));
            if rank < best_rank {
                (best, best_rank) = (Shortlist::new(drawn_from), rank);
            }
            if rank == best_rank {
                best.offer(worth(passage), first);
            }
        }
        let passage = self.standing.bank.passage_of(self.standing.one_of(&best)?)?;
        Some(Choice { rank: best_rank, item: self.best_on(passage, 0)?, information: worth(passage) })
    }

    fn discrete_item(&self, plan: &Plan, pool: Pool) -> Option<Choice> {
        let ranked =
            (0..self.quota.topics).filter(|topic| plan.discrete >> topic & 1 == 1).filter_map(|topic| {
                let cost = self.cost(plan, topic, 1..=1, |stock| {
                    stock.discrete -= 1;
                    Forecast::default()
                })?;
                Some(((cost, self.quota.behind >> topic & 1 == 0), topic))
            });
        let (rank, _) = ranked.clone().min()?;
        let topics: Topics = ranked.filter(|it| it.0 == rank).map(|(_, topic)| 1 << topic).sum();
        let allows = |item| {
            topics.wrapping_shr(self.quota.topic(item) as u32) & 1 == 1 && self.is_discrete_in(pool, item)
        };
        let item = self.standing.best_allowed(
            self.standing.closed,
            Some(&allows),
            self.standing.bank.rules().randomesque,
        )?;
        Some(Choice { rank, item, information: self.information(item) })
    }

    /// The best question on a passage that has had `scored`. It is in a topic that is behind, and its enemies leave
    /// the passage its least, if there is such a one.
    fn best_on(&self, passage: u16, scored: u16) -> Option<ItemId> {
        let (bank, open) = (self.standing.bank, self.open_on(passage));
        let to_spare =
            (open.clone().count() + usize::from(scored)).saturating_sub(self.limits.least_on(passage).into());
        let drawbacks = |item| {
            let spoils = bank.enemies(item).filter(|&enemy| self.is_open_on(passage, enemy)).count();
            (spoils > to_spare, !self.quota.is_behind(item))
        };
        let fewest = open.map(drawbacks).min()?;
        self.standing.best_allowed(
            self.standing.closed,
            Some(&|item| self.is_open_on(passage, item) && drawbacks(item) == fewest),
            1,
        )
    }

    /// Each passage that could be opened, with its first item and the most questions that it could get.
    fn unread(&self, pool: Pool) -> impl Iterator<Item = (u16, ItemId, u16)> {
        let others = self.limits.passages().filter(|&it| self.visit.is_none_or(|visit| visit.passage != it));
        others.filter_map(move |passage| {
            let first = self.limits.items_on(passage).next().filter(|&first| self.admits(pool, first))?;
            let reach = self.reach(passage).min(self.limits.max_questions.into());
            (reach > 0 && (pool.has_seen || !self.was_seen(passage))).then_some((passage, first, reach))
        })
    }

    /// Whether an item on the passage was excluded, as opposed to being ruled out by an enemy.
    fn was_seen(&self, passage: u16) -> bool {
        let Standing { bank, answers, closed, .. } = self.standing;
        let is_answered = |enemy| answers.iter().any(|answer| answer.item == enemy);
        self.limits
            .items_on(passage)
            .any(|item| closed.contains(item) && !bank.enemies(item).any(is_answered))
    }

    /// How many more questions a passage could give. Two enemies cannot both be asked, so an item is counted only if
    /// it has fewer enemies on the passage than each of those has. A tie goes to the earlier item.
    fn reach(&self, passage: u16) -> u16 {
        let enemies = |item| self.standing.bank.enemies(item).filter(|&it| self.is_open_on(passage, it));
        let order = |item| (enemies(item).count(), item);
        let is_first = |&item: &ItemId| enemies(item).all(|enemy| order(item) < order(enemy));
        self.quota.reach(self.open_on(passage).filter(is_first))
    }

    /// What a plan can count on from a passage that has this `reach` now; 0 if that is under its least.
    fn later_reach(&self, passage: u16, first: ItemId, reach: u16) -> u16 {
        let (least, topic) = (self.limits.least_on(passage), self.quota.topic(first));
        // Where topics cut across passages, the next question may use up a topic that this one has.
        let is_mixed =
            self.limits.items_on(passage).any(|item| self.is_open(item) && self.quota.topic(item) != topic);
        if reach < least { 0 } else { reach.saturating_sub(is_mixed.into()).max(least) }
    }

    fn open_on(&self, passage: u16) -> impl Iterator<Item = ItemId> + Clone {
        self.limits.items_on(passage).filter(|&item| self.is_open(item))
    }

    #[inline]
    fn is_open_on(&self, passage: u16, item: ItemId) -> bool {
        self.standing.bank.passage_of(item) == Some(passage) && self.is_open(item)
    }

    #[inline]
    fn is_discrete_in(&self, pool: Pool, item: ItemId) -> bool {
        self.standing.bank.passage_of(item).is_none() && self.is_open(item) && self.admits(pool, item)
    }

    #[inline]
    fn is_open(&self, item: ItemId) -> bool {
        let Standing { bank, closed, .. } = self.standing;
        bank.is_scored(item) && !closed.contains(item) && self.quota.room(self.quota.topic(item)) > 0
    }

    /// A passage is admitted as a whole, by the draw for its first item.
    #[inline]
    fn admits(&self, pool: Pool, item: ItemId) -> bool {
        self.standing.admission_draw(item).is_none_or(|(drawn, limit)| drawn >> pool.doublings <= limit)
    }

    fn strand(&self, topic: usize) -> usize {
        self.limits.strands.get(topic).filter(|_| self.quota.topics > 1).map_or(0, usize::from)
    }

    fn information(&self, item: ItemId) -> f32 {
        self.standing.bank.curve(item).map_or(0.0, |curve| curve.information(self.standing.target()))
    }
}
