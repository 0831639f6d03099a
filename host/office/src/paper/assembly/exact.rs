//! The best single form, by branch and bound.

use indexmap::IndexSet;

use super::exchange::parallel_forms;
use super::pool::{Limits, Pool};

/// The search gives up, and keeps its best form so far, once it has looked at this many candidates.
const MOST_LOOKS: usize = 100_000_000;
const MOST_BRANCHES: usize = 200_000;

#[derive(Clone, Default)]
struct Branch {
    is_banned: Vec<bool>,
    /// The candidates that a form must have.
    forced: Vec<usize>,
    /// The passages that count towards the limit, whether or not a form uses them.
    kept: Vec<usize>,
    /// The passages that a form must use.
    needed: Vec<usize>,
}

/// How a branch's best form stands with the rules.
enum Verdict {
    Sound,
    /// No form of the branch keeps them.
    Hopeless,
    /// Every form that keeps them is in one of these. The second is searched first.
    Split([Branch; 2]),
}

/// A branch is bounded by its best form without regard to enemies or passages, and split on a rule that form breaks.
pub(in crate::paper) fn best_form(pool: &Pool) -> Option<Vec<usize>> {
    let count = pool.candidates.len();
    if !pool.has_enough() {
        return None;
    }
    let mut best = if pool.passages > 0 { parallel_forms(pool, 1).pop()? } else { None };
    let mut waiting = vec![Branch { is_banned: vec![false; count], ..Branch::default() }];
    for _ in 0..MOST_BRANCHES.min(MOST_LOOKS / count) {
        let Some(branch) = waiting.pop() else { break };
        let form = pool.fill(&branch.forced, |at, _| branch.allows(pool, at));
        if form.len() < pool.length
            || !branch.forced.iter().all(|at| form.contains(at))
            || best.as_ref().is_some_and(|best| pool.value(&form) <= pool.value(best))
        {
            continue;
        }
        match branch.judge(pool, &form) {
            Verdict::Sound => best = Some(form),
            Verdict::Hopeless => {}
            Verdict::Split(branches) => waiting.extend(branches),
        }
    }
    best
}

impl Branch {
    fn allows(&self, pool: &Pool, at: usize) -> bool {
        let is_open = |passage| self.kept.len() < pool.limits.most_passages || self.kept.contains(&passage);
        !self.is_banned[at] && pool.candidates[at].passage.is_none_or(is_open)
    }

    fn judge(self, pool: &Pool, form: &[usize]) -> Verdict {
        let Limits { most_passages, most_questions, .. } = pool.limits;
        let used: IndexSet<usize> = form.iter().filter_map(|&at| pool.candidates[at].passage).collect();
        let on = |passage| {
            (0..pool.candidates.len()).filter(move |&at| pool.candidates[at].passage == Some(passage))
        };
        let undecided = used.iter().find(|passage| !self.kept.contains(passage));
        let short = (self.needed.iter().chain(&used).copied())
            .find(|&passage| pool.count_on(passage, form) < pool.least_on(passage));
        let (mut without, mut with) = (self.clone(), self);
        if let Some(&passage) = undecided.filter(|_| used.len() > most_passages) {
            without.ban(on(passage));
            with.kept.push(passage);
        } else if let Some(&at) = form.iter().find(|&&at| pool.has_enemy(at, form)) {
            without.ban([at]);
            with.ban(pool.candidates[at].enemies.iter().copied());
        } else if let Some(&passage) = used.iter().find(|&&it| pool.count_on(it, form) > most_questions) {
            let spare = on(passage).rfind(|at| form.contains(at) && !with.forced.contains(at));
            let Some(at) = spare.filter(|_| pool.count_on(passage, &with.forced) <= most_questions) else {
                return Verdict::Hopeless;
            };
            without.ban([at]);
            with.forced.push(at);
            // The form can best do without its weakest question there.
            return Verdict::Split([with, without]);
        } else if let Some(passage) = short.filter(|passage| !with.needed.contains(passage)) {
            without.ban(on(passage));
            with.needed.push(passage);
        } else if let Some(passage) = short {
            let Some(at) = on(passage).find(|&at| !form.contains(&at) && with.allows(pool, at)) else {
                return Verdict::Hopeless;
            };
            without.ban([at]);
            with.forced.push(at);
        } else {
            return Verdict::Sound;
        }
        Verdict::Split([without, with])
    }

    fn ban(&mut self, candidates: impl IntoIterator<Item = usize>) {
        candidates.into_iter().for_each(|at| self.is_banned[at] = true);
    }
}
