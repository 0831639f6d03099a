//! Decides what comes next: a reason to stop, a pretest item, or the best item that the rules allow.

use super::blueprint::{self, Topics};
use super::chance::{Chance, Purpose};
use super::criteria::{mean_information, variance_removed};
use super::item_set::ItemBits;
use super::report::{widened, with_dependence};
use super::select::{Search, Shortlist};
use super::{Answer, Step, StopReason};
use crate::bank::{CAN_ASSEMBLE, HAS_PARTS, Rules, Selection};
use crate::{Bank, Estimate, ItemId, Method, Posterior};

/// The points that stand for the posterior in selection: enough for a normal one to be sampled every half SD.
const SKETCH: usize = 16;

/// All that the next step depends on.
pub(super) struct Standing<'s> {
    pub bank: &'s Bank<'s>,
    pub chance: Chance,
    pub posterior: &'s Posterior<'s>,
    pub estimate: Estimate,
    pub answers: &'s [Answer],
    pub scored: u16,
    pub closed: ItemBits<'s>,
    /// The closed items, and with the feature `parts` those that exposure control refuses.
    pub barred: ItemBits<'s>,
}

impl Standing<'_> {
    pub fn next(&self) -> Step {
        if let Some(limits) = self.bank.passage_rules() {
            return self.next_by_passage(limits);
        }
        if let Some(reason) = self.reason_to_stop() {
            return Step::Stop(reason);
        }
        match self.pretest_item().or_else(|| self.scored_item()) {
            None => Step::Stop(StopReason::NoItemLeft),
            Some(item) if self.nothing_is_useful(item) => Step::Stop(StopReason::NoUsefulItem),
            Some(item) => Step::Ask(item),
        }
    }

    pub(super) fn reason_to_stop(&self) -> Option<StopReason> {
        let rules = self.bank.rules();
        if self.scored < rules.min_items {
            return None;
        }
        let mut items = self.answers.iter().map(|answer| answer.item);
        // The reported standard error is never below the posterior SD, so it is worked out only once that meets a goal.
        let early = self.goal_met_by(self.estimate).and_then(|_| {
            let estimate @ Estimate { theta, se } = with_dependence(self.bank, self.estimate, items.clone());
            self.goal_met_by(widened(self.bank, estimate, &mut || items.next(), Method::Eap)).or_else(|| {
                self.goal_met_by(Estimate { theta, se: Rules::OVERSHOOT * se })
                    .map(|_| StopReason::NoUsefulItem)
            })
        });
        early.or((self.scored >= rules.max_items).then_some(StopReason::Length))
    }

    fn goal_met_by(&self, estimate: Estimate) -> Option<StopReason> {
        let rules = self.bank.rules();
        if rules.target_se > 0.0 && estimate.se <= rules.target_se {
            Some(StopReason::Precision)
        } else {
            let is_sure = rules.confidence > 0.0 && self.bank.rank(estimate).1 >= rules.confidence;
            is_sure.then_some(StopReason::Grade)
        }
    }

    /// Looks past the blueprint and exposure control, so that one weak topic or unlucky draw cannot end the exam.
    pub(super) fn nothing_is_useful(&self, chosen: ItemId) -> bool {
        let (rules, layout, theta) = (self.bank.rules(), &self.bank.layout, self.estimate.theta);
        let useful = |item| {
            self.bank.curve(item).is_some_and(|curve| curve.information(theta) >= rules.min_information)
        };
        if rules.min_information <= 0.0 || self.scored < rules.min_items || useful(chosen) {
            return false;
        }
        let mut best = Shortlist::new(1);
        Search::new(layout, theta, self.closed, None, &mut best).run();
        !best.item(0).is_some_and(useful)
    }

    fn pretest_item(&self) -> Option<ItemId> {
        let is_due = self.pretested() < self.bank.rules().pretest_items.into() && self.is_pretest_due();
        is_due.then(|| self.first_pretest_of(self.open_pretest_items()))?
    }

    /// The number of pretest questions so far.
    #[inline(always)]
    pub(super) fn pretested(&self) -> u32 {
        self.answers.len() as u32 - u32::from(self.scored)
    }

    /// The shortest exam is cut into a stretch for each pretest question, which comes at a random place in it.
    #[inline(always)]
    pub(super) fn is_pretest_due(&self) -> bool {
        let (rules, asked) = (self.bank.rules(), self.pretested());
        let span = rules.shortest().min(self.bank.layout.scored);
        let offset = self.chance.below(Purpose::PretestPlace, asked, span);
        let place = (asked * u32::from(span) + u32::from(offset)) / u32::from(rules.pretest_items).max(1);
        u32::from(self.scored) >= place
    }

    #[inline(always)]
    pub(super) fn open_pretest_items(&self) -> impl Iterator<Item = ItemId> + Clone {
        let layout = &self.bank.layout;
        (layout.scored..layout.items.len() as u16).map(ItemId).filter(|&item| !self.closed.contains(item))
    }

    /// The first in this sitting's order of the pretest items.
    #[inline(always)]
    pub(super) fn first_pretest_of(&self, items: impl Iterator<Item = ItemId>) -> Option<ItemId> {
        items.min_by_key(|item| self.chance.draw(Purpose::PretestItem, item.0.into()))
    }

    fn scored_item(&self) -> Option<ItemId> {
        if self.bank.layout.topic_weights.is_empty() {
            return self.best_of(Topics::MAX);
        }
        let mut spent = 0;
        loop {
            let due = blueprint::due(self.bank, self.answers, spent);
            if due == 0 {
                // Exclusions or enemies have used up a topic. Until `min_items`, the exam leaves the blueprint so
                // that the examinee can still get a grade.
                return (self.scored < self.bank.rules().min_items).then(|| self.best_of(Topics::MAX))?;
            }
            if let Some(item) = self.best_of(due) {
                return Some(item);
            }
            spent |= due;
        }
    }

    fn best_of(&self, topics: Topics) -> Option<ItemId> {
        let rules = self.bank.rules();
        if rules.selection == Selection::Fixed {
            return match CAN_ASSEMBLE && self.bank.form().varies() {
                true => self.drawn_item(topics),
                false => self.open_items(topics).next(),
            };
        }
        let draws_each = !HAS_PARTS && !self.bank.layout.admissions.is_empty();
        let allows = |item| {
            self.is_in(item, topics)
                && (HAS_PARTS || self.admission_draw(item).is_none_or(|(drawn, limit)| drawn <= limit))
        };
        let allows = (draws_each || topics != Topics::MAX).then_some(&allows as &dyn Fn(_) -> _);
        self.best_allowed(self.barred, allows, rules.randomesque)
            .or_else(|| self.nearest_to_admission(topics))
    }

    /// One of the best `drawn_from` items that are not `closed`, and that `allows` lets through.
    #[inline]
    pub(super) fn best_allowed(
        &self,
        closed: ItemBits<'_>,
        allows: Option<&dyn Fn(ItemId) -> bool>,
        drawn_from: u8,
    ) -> Option<ItemId> {
        let criterion = match self.bank.rules().selection {
            Selection::Fixed | Selection::Information | Selection::CutScore => None,
            Selection::PosteriorInformation => Some(mean_information as fn(&_, &_) -> f32),
            Selection::PosteriorVariance => Some(variance_removed as fn(&_, &_) -> f32),
        };
        let (target, mut best) = (self.target(), Shortlist::new(drawn_from.into()));
        if let Some(criterion) = criterion {
            let mut candidates = Shortlist::new(Rules::SHORTLIST);
            Search::new(&self.bank.layout, target, closed, allows, &mut candidates).run();
            let sketch = self.posterior.sketch::<SKETCH>();
            for item in (0..).map_while(|rank| candidates.item(rank)) {
                best.offer(criterion(&self.bank.curve(item)?, sketch.as_slice()), item);
            }
        } else {
            Search::new(&self.bank.layout, target, closed, allows, &mut best).run();
        }
        self.one_of(&best)
    }

    /// The ability at which information counts.
    #[inline(always)]
    pub(super) fn target(&self) -> f32 {
        let theta = self.estimate.theta;
        if self.bank.rules().selection == Selection::CutScore { self.bank.nearest_cut(theta) } else { theta }
    }

    #[inline(always)]
    pub(super) fn one_of(&self, best: &Shortlist) -> Option<ItemId> {
        match best.len() {
            0 | 1 => best.item(0),
            count => {
                best.item(self.chance.below(Purpose::Randomesque, self.scored.into(), count as u16).into())
            }
        }
    }

    /// The scored items in `topics` that are not closed, in the bank's order.
    #[inline]
    pub(super) fn open_items(&self, topics: Topics) -> impl Iterator<Item = ItemId> + Clone {
        let scored = self.closed.absent(0, 1).take_while(|&index| index < self.bank.layout.scored.into());
        scored.map(|index| ItemId(index as u16)).filter(move |&item| self.is_in(item, topics))
    }

    #[inline]
    fn is_in(&self, item: ItemId, topics: Topics) -> bool {
        let in_topics = |topic: u8| topics.wrapping_shr(topic.into()) & 1 == 1;
        topics == Topics::MAX || self.bank.layout.item_topics.get(item.index()).is_some_and(in_topics)
    }

    /// This sitting's draw for an item, and the highest draw that admits it.
    #[inline]
    pub(super) fn admission_draw(&self, item: ItemId) -> Option<(u32, u32)> {
        let limit = self.bank.layout.admissions.get(item.index())?;
        Some((self.chance.admission(item), limit.into()))
    }

    /// The item to ask when exposure control has refused them all: the one that it refused most narrowly. Always
    /// taking the most informative would overexpose that item.
    fn nearest_to_admission(&self, topics: Topics) -> Option<ItemId> {
        self.open_items(topics)
            .min_by_key(|&item| self.admission_draw(item).map(|(drawn, limit)| (drawn << 16) / (limit + 1)))
    }
}
