//! The exam's limits on passages, and the order in which they give way if no form keeps them.

use thetabox_core::Bank;
use thetabox_files::Progress;

use super::PaperNote;
use super::assembly::{Limits, Pool, best_form};
use crate::exam::Passages;

/// The limits that `pack` settled, but for a number of `passages` that is given.
pub(super) fn limits_of(bank: &Bank<'_>, passages: Option<usize>, length: usize) -> Limits {
    let rules = bank.passage_rules();
    let usual = rules.map_or(Passages::usual_most(length as u16), |rules| rules.max_passages);
    Limits {
        most_passages: passages.unwrap_or(usual.into()),
        most_questions: rules.map_or(length, |rules| rules.max_questions.into()),
        keeps_least: true,
    }
}

/// The best form, with the pool under the limits that allowed it. Its passages may rise to `most_passages`.
pub(super) fn best_within(mut pool: Pool, most_passages: usize) -> Option<(Pool, Vec<usize>)> {
    let wanted = pool.limits;
    let mut under = |limits| {
        pool.limits = limits;
        best_form(&pool).map(|form| (limits, form))
    };
    let (limits, form) = under(wanted).or_else(|| {
        let (limits, form) = [wanted.most_questions, usize::MAX].into_iter().find_map(|most_questions| {
            let loose = Limits { most_questions, keeps_least: false, ..wanted };
            with_fewest_passages(wanted.most_passages, most_passages, |most_passages| {
                under(Limits { most_passages, ..loose })
            })
        })?;
        let strict = Limits { keeps_least: true, ..limits };
        (strict != wanted).then(|| under(strict)).flatten().or(Some((limits, form)))
    })?;
    pool.limits = limits;
    Some((pool, form))
}

/// What is found `under` the lowest limit on passages, from `wanted` to `most`, that allows a form.
fn with_fewest_passages<T>(
    wanted: usize,
    most: usize,
    mut under: impl FnMut(usize) -> Option<T>,
) -> Option<T> {
    under(wanted).or_else(|| {
        let (mut too_few, mut enough, mut found) = (wanted, most, (most > wanted).then(|| under(most))??);
        while enough > too_few + 1 {
            let middle = too_few.midpoint(enough);
            match under(middle) {
                Some(form) => (enough, found) = (middle, form),
                None => too_few = middle,
            }
        }
        Some(found)
    })
}

pub(super) fn note_missed(wanted: Limits, kept: Limits, progress: Progress<'_>) {
    let (needed, most_questions) = (kept.most_passages, wanted.most_questions);
    let notes = [
        (!kept.keeps_least).then_some(PaperNote::FewerQuestions),
        (needed > wanted.most_passages)
            .then_some(PaperNote::MorePassages { wanted: wanted.most_passages, needed }),
        (kept.most_questions > most_questions).then_some(PaperNote::MoreQuestions(most_questions)),
    ];
    notes.iter().flatten().for_each(|note| progress.note(note));
}
