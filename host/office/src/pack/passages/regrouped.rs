//! Finds the items that the questions put on other passages than the model does.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use thetabox_files::text::some_of;
use thetabox_stats::model::Testlets;

use crate::pack::entry::Entry;

/// Names them. `passages` has the positions of the `entries` on each of the questions' passages.
pub(super) fn note(model: &Testlets, entries: &[Entry<'_>], passages: &[Vec<usize>]) -> Option<String> {
    let (known, scored) = (model.by_item(), &entries[..entries.partition_point(|it| !it.is_pretest())]);
    let in_model: Vec<_> = scored.iter().map(|entry| known.get(entry.name).copied()).collect();
    let mut in_questions = vec![None; entries.len()];
    for (passage, items) in passages.iter().enumerate() {
        items.iter().for_each(|&item| in_questions[item] = Some(passage));
    }
    in_questions.truncate(scored.len());
    let moved = &strays(&in_model, &in_questions) | &strays(&in_questions, &in_model);
    let names: BTreeSet<_> = moved.iter().map(|&item| scored[item].name).collect();
    (!known.is_empty() && !names.is_empty()).then(|| {
        format!(
            "{}: not on the same passage as in the model. Selection and standard errors follow the questions, so \
             give every question on a passage exactly the same text, or train again",
            some_of(names)
        )
    })
}

/// The items that share a passage in `one` grouping, and that the `other` parts from most of that passage.
fn strays(one: &[Option<usize>], other: &[Option<usize>]) -> BTreeSet<usize> {
    let mut passages = BTreeMap::<usize, Vec<usize>>::new();
    for (item, passage) in one.iter().enumerate() {
        passage.inspect(|&passage| passages.entry(passage).or_default().push(item));
    }
    let parted = |items: &Vec<usize>| {
        let fellows = |passage| items.iter().filter(|&&item| other[item] == Some(passage)).count();
        let main = items.iter().filter_map(|&item| other[item]).min_by_key(|&it| Reverse(fellows(it)));
        Vec::from_iter(items.iter().copied().filter(|&item| main.is_none() || other[item] != main))
    };
    passages.values().filter(|items| items.len() > 1).flat_map(parted).collect()
}
