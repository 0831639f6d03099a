//! The checks that the responses did not allow, so that a report with no finding is not taken for a clean bill.

use foldhash::HashSet;
use thetabox_files::Progress;
use thetabox_files::text::{counted, listed};

use super::dif::MOST_GROUPS;
use super::statistics::FEWEST_EXAMINEES;
use super::{Diagnosis, Dif, ItemStatistics, Unchecked};
use crate::Note;
use crate::model::Model;

pub(super) fn of(diagnosis: &Diagnosis, model: &Model, progress: Progress) -> Vec<Unchecked> {
    let mut unchecked = Vec::new();
    let mut add = |check: String, reason: String| unchecked.push(Unchecked { check, reason });
    let answered: Vec<&ItemStatistics> = diagnosis.items.iter().filter(|item| item.answered > 0).collect();
    let some = |is_unchecked: &dyn Fn(&ItemStatistics) -> bool| {
        let names: Vec<_> =
            answered.iter().filter(|item| is_unchecked(item)).map(|item| &item.item).collect();
        match names.len() {
            0 => None,
            count if count == answered.len() => Some(format!("all {}", counted(count, "item"))),
            count => Some(format!("{} ({})", counted(count, "item"), listed(names))),
        }
    };
    let known = |item: &ItemStatistics| &model.items[item.position_in_model];
    let has_choices = |item: &ItemStatistics| !item.options.is_empty();
    let too_few = format!("fewer than {FEWEST_EXAMINEES} examinees");

    if let Some(items) = some(&|item| !has_choices(item) && known(item).item.highest_score() == 1) {
        add(format!("The keys of {items}"), progress.word(&Note::NoChoices));
    }
    if let Some(items) = some(&|item| has_choices(item) && item.answered < FEWEST_EXAMINEES) {
        add(format!("The keys of {items}"), format!("{too_few} answered"));
    }
    for Dif { column, comparisons, groups_left_out, .. } in &diagnosis.dif {
        if comparisons.is_empty() {
            let reason = format!("no two groups have {FEWEST_EXAMINEES} answers each to the same item");
            add(format!("DIF by {column}"), reason);
            continue;
        }
        if *groups_left_out > 0 {
            let groups = counted(*groups_left_out, "smaller group");
            add(
                format!("DIF by {column} in {groups}"),
                format!(
                    "a group needs {FEWEST_EXAMINEES} examinees, and to be among the {MOST_GROUPS} largest"
                ),
            );
        }
        let compared: HashSet<&str> = comparisons.iter().map(|comparison| &*comparison.item).collect();
        if let Some(items) =
            some(&|item| known(item).usable_curve().is_some() && !compared.contains(&*item.item))
        {
            add(format!("DIF by {column} in {items}"), format!("{too_few} of a group answered"));
        }
    }
    if let Some(items) = some(&|item| known(item).usable_curve().is_some() && item.theta_fit.is_none()) {
        add(format!("The fit of {items}"), "there are too few answers".into());
    }
    if diagnosis.dependence.pairs_checked == 0 {
        add("Dependence between items".into(), format!("{too_few} answered any two items"));
    }
    if diagnosis.forms.iter().all(|form| form.contrast.is_none()) {
        add("A second dimension".into(), "it takes a fixed form that enough examinees sat".into());
    }
    if let absent @ 1.. = model.items.len().saturating_sub(answered.len()) {
        add(format!("{} of the model", counted(absent, "item")), "these responses hold no answers".into());
    }
    unchecked
}
