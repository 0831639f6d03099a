//! The best single form, by branch and bound.

use indexmap::IndexSet;

use super::exchange::parallel_forms;
use super::pool::Pool;

/// The search gives up, and keeps its best form so far, once it has looked at this many candidates.
const MOST_LOOKS: usize = 100_000_000;
const MOST_BRANCHES: usize = 200_000;

#[derive(Clone)]
struct Branch {
    is_banned: Vec<bool>,
    /// The passages that count towards the limit, whether or not a form uses them.
    kept: Vec<usize>,
}

/// A branch is bounded by its best form without regard to enemies or passages, and split on a rule that form breaks.
pub(in crate::paper) fn best_form(pool: &Pool) -> Option<Vec<usize>> {
    let count = pool.candidates.len();
    if count < pool.length {
        return None;
    }
    let mut best = if pool.passages > pool.most_passages { parallel_forms(pool, 1).pop()? } else { None };
    let mut waiting = vec![Branch { is_banned: vec![false; count], kept: Vec::new() }];
    for _ in 0..MOST_BRANCHES.min(MOST_LOOKS / count) {
        let Some(mut without) = waiting.pop() else { break };
        let is_open = |passage| without.kept.len() < pool.most_passages || without.kept.contains(&passage);
        let form =
            pool.fill(|at, _| !without.is_banned[at] && pool.candidates[at].passage.is_none_or(is_open));
        if form.len() < pool.length || best.as_ref().is_some_and(|best| pool.value(&form) <= pool.value(best))
        {
            continue;
        }
        let used: IndexSet<usize> = form.iter().filter_map(|&at| pool.candidates[at].passage).collect();
        let undecided = used.iter().find(|passage| !without.kept.contains(passage));
        let mut with = without.clone();
        if let Some(&passage) = undecided.filter(|_| used.len() > pool.most_passages) {
            with.kept.push(passage);
            let candidates = without.is_banned.iter_mut().zip(&pool.candidates);
            candidates.for_each(|(is_banned, it)| *is_banned |= it.passage == Some(passage));
        } else if let Some(&at) = form.iter().find(|&&at| pool.has_enemy(at, &form)) {
            pool.candidates[at].enemies.iter().for_each(|&enemy| with.is_banned[enemy] = true);
            without.is_banned[at] = true;
        } else {
            best = Some(form);
            continue;
        }
        waiting.extend([without, with]);
    }
    best
}
