//! Places pretest questions so that they split no passage, and bring none for a single question.

use super::visit::Visit;
use crate::bank::PassageRules;
use crate::exam::chance::Purpose;
use crate::exam::next::Standing;
use crate::{ItemId, Step};

impl Standing<'_> {
    /// The pretest question that comes before `step`, if any does.
    pub(super) fn pretest_by_passage(
        &self,
        limits: &PassageRules<'_>,
        visit: Option<Visit>,
        step: Step,
    ) -> Option<ItemId> {
        let (bank, open) = (self.bank, self.open_pretest_items());
        let left =
            u32::from(bank.rules().pretest_items).checked_sub(self.pretested()).filter(|&it| it > 0)?;
        let is_own = |item| visit.is_some_and(|visit| bank.passage_of(item) == Some(visit.passage));
        let (stays, is_due) = match step {
            Step::Ask(item) => (is_own(item), self.is_pretest_due()),
            Step::Stop(_) => (false, true),
        };
        // A passage of pretest items alone is opened only if it can get its least.
        let stands_alone = |&item: &ItemId| {
            bank.passage_of(item).is_none_or(|passage| {
                let (items, least) = (limits.items_on(passage), limits.least_on(passage).max(2));
                !is_own(item)
                    && !items.clone().any(|item| bank.is_scored(item))
                    && left.min(items.filter(|&item| !self.closed.contains(item)).count() as u32)
                        >= least.into()
            })
        };
        let takes_own = visit.is_some_and(|visit| {
            // The exam may meet no other passage with a pretest item. So this one's is asked before it is due, unless
            // a pretest item that needs no scored passage is left for later.
            let is_turn = is_due || !open.clone().any(|item| stands_alone(&item));
            let place = self.chance.below(
                Purpose::PretestOnPassage,
                visit.passage.into(),
                limits.least_on(visit.passage),
            );
            match visit.scored {
                0 => visit.asked < limits.max_questions.into(),
                scored => is_turn && (!stays || scored > place),
            }
        });
        // One with enemies comes last, so that it cannot cut its passage short.
        let own =
            open.clone().filter(|&item| is_own(item) && !(stays && bank.enemies(item).next().is_some()));
        let own = takes_own.then(|| self.first_pretest_of(own)).flatten();
        own.or_else(|| (is_due && !stays).then(|| self.first_pretest_of(open.filter(stands_alone)))?)
    }
}
