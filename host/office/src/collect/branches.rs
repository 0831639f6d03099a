//! The exports of one sitting, which may have been amended, copied or moved.

use rayon::prelude::*;

use super::history::History;
use super::{Flag, Sitting};

/// The seconds by which two tablets' calendars are allowed to disagree.
const CALENDARS_DIFFER: u32 = 30;

/// Leaves one export of each sitting, or several if they disagree and nothing says which is right.
pub(super) fn keep_latest_exports(sittings: &mut Vec<Sitting>) {
    sittings.par_sort_unstable_by(|one, other| (one.id.0, &other.facts).cmp(&(other.id.0, &one.facts)));
    // An export after the proctor amended a sitting begins with the one before.
    sittings.dedup_by(|shorter, longer| longer.facts.starts_with(&shorter.facts));
    for branches in sittings.chunk_by_mut(|one, other| one.id == other.id).filter(|it| it.len() > 1) {
        choose_among(branches);
        if branches.iter().filter(|branch| is_shown(branch)).count() > 1 {
            branches.iter_mut().for_each(|branch| branch.flags.push(Flag::Forked));
        }
    }
    sittings.retain(is_shown);
}

/// A branch that was finished stays in the table even if it is replaced, for the office to see.
fn is_shown(branch: &Sitting) -> bool {
    !(branch.history.is_replaced && branch.history.was_cut_short)
}

/// The branch that the examinee went on with replaces the others.
fn choose_among(branches: &mut [Sitting]) {
    let is_any_finished = branches.iter().any(|it| !it.history.was_cut_short);
    let first_move =
        branches.iter().map(|it| it.history.moved_at).filter(|&time| time > 0).min().unwrap_or(0);
    let rank = |Sitting { history, answered, written, .. }: &Sitting| {
        (
            // To move a sitting that is already finished is to sit again.
            history.finished_at.is_some_and(|time| time.saturating_add(CALENDARS_DIFFER) < first_move),
            !(is_any_finished && history.is_given_up),
            history.worked_moves,
            !history.was_cut_short,
            (*answered, written.iter().map(String::len).sum::<usize>()),
            !history.has_left,
            history.moves.len(),
        )
    };
    let Some(best) = (0..branches.len()).max_by_key(|&at| rank(&branches[at])) else { return };
    let is_unmoved = |history: &History| history.moves.is_empty() && !history.has_left;
    // Between copies of one kiosk, the rule for sitting twice decides.
    let keeps_copies = is_unmoved(&branches[best].history);
    for (at, Sitting { history, .. }) in branches.iter_mut().enumerate() {
        history.is_replaced = at != best && !(keeps_copies && is_unmoved(history));
    }
}
