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
use crate::bank::PassageRules;

impl Standing<'_> {
    #[inline(never)]
    pub(super) fn next_by_passage(&self, limits: &PassageRules<'_>) -> Step {
        let visit = Visit::latest(self.bank, self.answers);
        let step = self.scored_step(limits, visit);
        self.pretest_by_passage(limits, visit, step).map_or(step, Step::Ask)
    }

    fn scored_step(&self, limits: &PassageRules<'_>, visit: Option<Visit>) -> Step {
        let (rules, quota) = (self.bank.rules(), Quota::by_blueprint(self.bank, self.answers));
        let chooser = Chooser { standing: self, limits, visit, quota: &quota };
        let owed = chooser.owed_item();
        let may_stop = owed.is_none() && quota.is_balanced;
        if (may_stop || self.scored >= rules.max_items)
            && let Some(reason) = self.reason_to_stop()
        {
            return Step::Stop(reason);
        }
        // Until `min_items`, an exam whose topics have run out leaves the blueprint, so that it can give a grade.
        let off_blueprint = || {
            let chooser = Chooser { quota: &Quota::by_length(self.bank, self.scored), ..chooser };
            chooser.owed_item().or_else(|| chooser.planned_item())
        };
        let item = owed.or_else(|| chooser.planned_item());
        match item.or_else(|| (self.scored < rules.min_items).then(off_blueprint)?) {
            None => Step::Stop(StopReason::NoItemLeft),
            Some(item) if may_stop && self.nothing_is_useful(item) => Step::Stop(StopReason::NoUsefulItem),
            Some(item) => Step::Ask(item),
        }
    }
}
