//! Adaptive selection that takes a passage as a unit, and then adapts within it.
//!
//! Nothing is kept between steps: the plan is made afresh from the answers, so a resumed sitting goes on alike.

mod choice;
mod pretest;
mod quota;
mod stock;
mod visit;

use choice::Chooser;
use quota::Quota;
use visit::Visit;

use super::next::Standing;
use super::{Step, StopReason};
use crate::ItemId;
use crate::bank::PassageRules;

impl Standing<'_> {
    #[inline(never)]
    pub(super) fn next_by_passage(&self, limits: &PassageRules<'_>) -> Step {
        let visit = Visit::latest(self.bank, self.answers);
        let step = self.scored_step(limits, visit);
        self.pretest_by_passage(limits, visit, step).map_or(step, Step::Ask)
    }

    fn scored_step(&self, limits: &PassageRules<'_>, visit: Option<Visit>) -> Step {
        let rules = self.bank.rules();
        let [exact, loose] =
            [false, true].map(|is_loose| Quota::by_blueprint(self.bank, self.answers, is_loose));
        let chooser = |quota| Chooser { standing: self, limits, visit, quota };
        let choosers: &[_] = match exact.topics {
            1 => &[chooser(&exact)],
            _ if exact.is_possible => &[chooser(&exact), chooser(&loose)],
            _ => &[chooser(&loose)],
        };
        let owed = choosers.iter().find_map(Chooser::owed_item);
        let may_stop = owed.is_none() && exact.is_balanced;
        if (may_stop || self.scored >= rules.max_items)
            && let Some(reason) = self.reason_to_stop()
        {
            return Step::Stop(reason);
        }
        // Until `min_items`, an exam whose topics have run out leaves the blueprint, so that it can give a grade.
        let off_blueprint = || {
            let chooser =
                Chooser { standing: self, limits, visit, quota: &Quota::by_length(self.bank, self.scored) };
            chooser.owed_item().or_else(|| planned_item(&[chooser]))
        };
        let item = owed.or_else(|| planned_item(choosers));
        match item.or_else(|| (self.scored < rules.min_items).then(off_blueprint)?) {
            None => Step::Stop(StopReason::NoItemLeft),
            Some(item) if may_stop && self.nothing_is_useful(item) => Step::Stop(StopReason::NoUsefulItem),
            Some(item) => Step::Ask(item),
        }
    }
}

/// The choice of the first chooser, unless a later one keeps the limits better.
fn planned_item(choosers: &[Chooser<'_>]) -> Option<ItemId> {
    let among = |has_seen| {
        choosers.iter().fold(None, |best, chooser| match best {
            Some((0, _)) => best,
            _ => best.into_iter().chain(chooser.planned_item(has_seen)).min_by_key(|choice| choice.0),
        })
    };
    among(false).or_else(|| among(true)).map(|choice| choice.1)
}
