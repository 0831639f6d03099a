//! Which banks are versions of one exam, so that sitting both is sitting again.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use thetabox_core::{Bank, ItemId};
use thetabox_files::text::listed;

use super::Collection;
use super::marker::Marker;
use crate::Result;
use crate::error::ResultsError;

/// Gives the versions of each exam one number. The numbers do not depend on the order of the banks.
pub(super) fn number(banks: &mut [Marker<'_>]) -> Result<()> {
    if banks.len() < 2 {
        return Ok(());
    }
    let questions = banks.iter().map(Marker::wordings).collect::<Result<Vec<_>>>()?;
    let mut order: Vec<usize> = (0..banks.len()).collect();
    order.sort_by_key(|&bank| (banks[bank].plain.title(), banks[bank].open.bank.fingerprint()));
    for (place, &one) in order.iter().enumerate() {
        banks[one].exam = place;
        for &other in &order[..place] {
            let (title, [ours, theirs]) = (banks[one].plain.title(), [&questions[one], &questions[other]]);
            let is_alike = 2 * ours.intersection(theirs).count() >= ours.len().min(theirs.len());
            if title == banks[other].plain.title() && (!title.is_empty() || is_alike) {
                let (first, second) = (banks[one].exam, banks[other].exam);
                let joined = banks.iter_mut().filter(|bank| bank.exam == first.max(second));
                joined.for_each(|bank| bank.exam = first.min(second));
            }
        }
    }
    Ok(())
}

/// Refuses any of the items that `is_used` picks if two exams give its name to different questions.
pub(super) fn check_names(
    banks: &[Marker<'_>],
    is_dropped: bool,
    is_used: impl Fn(&str) -> bool,
) -> Result<()> {
    let mut first_use = HashMap::default();
    for marker in banks {
        for item in marker.plain.items() {
            let Some(name) = marker.plain.name(item).filter(|name| is_used(name)) else { continue };
            let (other, asked) = *first_use.entry(name).or_insert((marker, item));
            if other.exam != marker.exam && wording(&other.plain, asked) != wording(&marker.plain, item) {
                let (item, one, other) = (name.into(), other.open.name.clone(), marker.open.name.clone());
                return Err(ResultsError::Namesakes { item, one, other, is_dropped }.into());
            }
        }
    }
    Ok(())
}

fn wording(bank: &Bank<'_>, item: ItemId) -> Option<String> {
    bank.question(item).map(|question| format!("{}\n{}", question.text, question.options.join("\n")))
}

impl Marker<'_> {
    fn wordings(&self) -> Result<HashSet<String>> {
        let mut wordings: HashSet<_> =
            self.plain.items().filter_map(|item| wording(&self.plain, item)).collect();
        let (bank, mut buffer) = (&self.open.bank, vec![0; self.open.bank.longest_question()]);
        for place in 0..bank.written_questions() {
            wordings.insert(bank.reveal_written(place, &self.open.key, &mut buffer)?.text.to_owned());
        }
        Ok(wordings)
    }
}

impl Collection<'_> {
    /// Refuses to put different questions of one name into one column of responses.
    pub fn check_item_names(&self) -> Result<()> {
        check_names(&self.banks, false, |_| true)
    }

    /// Says how two banks of one title were taken, wherever someone sat both.
    pub(super) fn exam_remarks(&self) -> BTreeSet<String> {
        let mut pairs = BTreeSet::new();
        for own in self.sittings.chunk_by(|one, other| one.examinee == other.examinee) {
            pairs.extend(
                own.array_windows().map(|[one, next]| (one.bank.min(next.bank), one.bank.max(next.bank))),
            );
        }
        let remark = |(one, other): (usize, usize)| {
            let (one, other) = (&self.banks[one], &self.banks[other]);
            let verdict = match (one.plain.title(), one.exam == other.exam) {
                (title, _) if title != other.plain.title() => return None,
                ("", false) => "have no title and mostly different questions, so they are two exams",
                ("", true) => "have no title and share half or more of their questions, so they are one exam",
                _ => "have one title, so they are one exam",
            };
            let advice = if one.exam == other.exam { "; if they are two, collect them apart" } else { "" };
            Some(format!("{} {verdict}{advice}", listed([&one.open.name, &other.open.name])))
        };
        pairs.into_iter().filter(|(one, other)| one != other).filter_map(remark).collect()
    }
}
