//! The exports of one sitting, which may have been amended, copied or moved.

use rayon::prelude::*;

use super::history::History;
use super::{Flag, Sitting};

/// Leaves one export of each sitting, or several if they disagree and nothing says which is right.
pub(super) fn keep_latest_exports(sittings: &mut Vec<Sitting>) {
    sittings.par_sort_unstable_by(|one, other| (one.id.0, &other.facts).cmp(&(other.id.0, &one.facts)));
    // An export after the proctor amended a sitting begins with the one before.
    sittings.dedup_by(|shorter, longer| longer.facts.starts_with(&shorter.facts));
    let mut stays = Vec::with_capacity(sittings.len());
    for branches in sittings.chunk_by_mut(|one, other| one.id == other.id) {
        let staying = which_stay(branches);
        let is_rival = |(branch, &stays): (&Sitting, _)| stays || !branch.history.was_cut_short;
        if branches.iter().zip(&staying).filter(|&it| is_rival(it)).count() > 1 {
            branches.iter_mut().for_each(|branch| branch.flags.push(Flag::Forked));
        }
        stays.extend(staying);
    }
    let mut stays = stays.into_iter();
    sittings.retain(|_| stays.next().unwrap_or(true));
}

/// The branch that the examinee moved on to replaces what stayed behind.
fn which_stay(branches: &[Sitting]) -> Vec<bool> {
    let rank = |&(_, it): &(usize, &Sitting)| {
        let work = (it.answered, it.written.iter().map(String::len).sum::<usize>());
        (
            it.history.worked_moves,
            !it.history.has_left,
            !it.history.was_cut_short,
            work,
            it.history.moves.len(),
        )
    };
    let Some((best, Sitting { history, .. })) = branches.iter().enumerate().max_by_key(rank) else {
        return Vec::new();
    };
    let is_its_equal = |other: &History| !other.has_left && other.moves.len() == history.moves.len();
    branches.iter().enumerate().map(|(at, it)| at == best || is_its_equal(&it.history)).collect()
}
