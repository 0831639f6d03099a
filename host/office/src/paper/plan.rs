//! Decides which questions each form has, and in what order.

use foldhash::HashSet;
use indexmap::IndexMap;
use thetabox_core::format::{PartKey, Selection};
use thetabox_core::{Arrangement, Bank, ItemId, Marking, SittingId};
use thetabox_files::Progress;
use thetabox_files::text::counted;

use super::PaperNote;
use super::assembly::{Pool, parallel_forms};
use super::form::{Form, UnlockedBank};
use super::parts::parts_of;
use super::passages::{best_within, limits_of, note_missed};
use super::wording::Setting;
use crate::Result;
use crate::capacity::{HostSession, MAX_QUESTIONS};
use crate::error::PaperError;

const MOST_FORMS: usize = 26;

/// What the forms are to be like.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Design {
    /// How many there are; by default one.
    pub forms: Option<usize>,
    /// The scored questions in each; by default the exam's `max_items`.
    pub length: Option<usize>,
    /// The most passages in each; by default the exam's `max_passages`.
    pub passages: Option<usize>,
    /// Whether questions with recordings are chosen as readily as others.
    pub recordings: bool,
}

pub(crate) fn plan(bank: UnlockedBank<'_>, design: &Design, progress: Progress<'_>) -> Result<Vec<Form>> {
    let (plain, count) = (bank.plain, design.forms.unwrap_or(1));
    let is_tailored = design.length.or(design.passages).is_some();
    if !(1..=MOST_FORMS).contains(&count) {
        return Err(PaperError::FormCount(count).into());
    } else if is_tailored && plain.model().is_none() {
        return Err(PaperError::NotCalibrated.into());
    }
    let settings = Setting::of_items(plain)?;
    let is_fixed = plain.rules().selection == Selection::Fixed && !plain.rules().may_stop_early();
    let lists = if plain.model().is_none() || (is_fixed && !is_tailored) {
        (0..count as u8).map(|number| played_out(bank, number)).collect::<Result<_>>()?
    } else {
        assembled(plain, &settings, design, progress)?
    };
    if let pretest @ 1.. = plain.items().len() - plain.scored_items().len() {
        progress.note(&format!("{} not printed", counted(pretest, "pretest question")));
    }
    let form = |(items, number): (Vec<ItemId>, u8)| Form::new(bank, number, items);
    let forms = lists.into_iter().zip(0..).map(form).collect::<Result<Vec<_>>>()?;
    if are_right_options_first(plain, &forms[0]) {
        progress.note(&"nearly every right option is A, or A and the next letters, which examinees may notice; set shuffle_options = true under [selection]");
    }
    if count > 1
        && forms.iter().all(|form| form.items() == forms[0].items() && form.orders == forms[0].orders)
    {
        progress.note(&"the forms differ only in their labels; shuffle_options or shuffle_questions under [selection] can vary them");
    }
    Ok(forms)
}

/// Whether the author wrote the right options first, and the bank does not shuffle them.
fn are_right_options_first(bank: &Bank<'_>, form: &Form) -> bool {
    let mut firsts = Vec::new();
    for (&item, orders) in form.items().iter().zip(&form.orders) {
        let parts = bank.question(item).filter(|it| it.marking != Marking::Scale);
        let parts = parts.and_then(|question| parts_of(&question).ok());
        // The lists of a match or an order are always shuffled.
        let Some(parts) =
            parts.filter(|it| !matches!(it.arrangement, Arrangement::Match | Arrangement::Order))
        else {
            continue;
        };
        for (_, key) in &parts.parts {
            if let PartKey::Options { list, credits, .. } = key {
                let list = usize::from(*list);
                let is_wrong = orders[list].iter().map(|&option| credits[usize::from(option)] <= 0);
                let is_fixed = parts.lists[list].fixed & 1 == 1;
                // Gaps are shuffled in every language, and would hide a pattern in the other questions.
                if is_fixed || parts.arrangement != Arrangement::Gaps {
                    firsts.push(is_fixed && is_wrong.is_sorted());
                }
            }
        }
    }
    firsts.len() >= 3 && 10 * firsts.iter().filter(|&&is_first| is_first).count() >= 9 * firsts.len()
}

/// The questions of a fixed form, which may be drawn or shuffled for each sitting.
fn played_out(bank: UnlockedBank<'_>, number: u8) -> Result<Vec<ItemId>> {
    let sitting = SittingId(bank.key.tag(&[b"paper sitting", &[number]]));
    Ok(HostSession::start(bank.plain, sitting)?.play_out().collect())
}

/// The questions on each passage, and each other question alone, in the order in which they first come.
fn by_passage(items: Vec<ItemId>, settings: &[Setting]) -> Vec<Vec<ItemId>> {
    let mut groups = IndexMap::<_, Vec<_>>::new();
    for item in items {
        groups.entry(settings[item.index()].passage.ok_or(item)).or_default().push(item);
    }
    groups.into_values().collect()
}

fn assembled(
    bank: &Bank<'_>,
    settings: &[Setting],
    design: &Design,
    progress: Progress<'_>,
) -> Result<Vec<Vec<ItemId>>> {
    let most = bank.scored_items().len().min(MAX_QUESTIONS);
    let length = design.length.unwrap_or(most.min(bank.rules().max_items.into()));
    if !(1..=most).contains(&length) {
        return Err(PaperError::Length { length, most }.into());
    }
    let task = progress.task("Assembling", None);
    let (heard, silent): (Vec<_>, Vec<_>) =
        bank.scored_items().partition(|item| settings[item.index()].has_recording);
    let wanted = limits_of(bank, design.passages, length);
    let attempt = |items: Vec<ItemId>| {
        best_within(Pool::new(bank, &items, settings, length, wanted), design.passages.unwrap_or(length))
    };
    let without_recordings = (!design.recordings && !heard.is_empty()).then(|| attempt(silent)).flatten();
    if without_recordings.is_some() {
        progress.note(&PaperNote::RecordingsLeftOut(heard.len()));
    }
    let (pool, best) = (without_recordings.or_else(|| attempt(bank.scored_items().collect())))
        .ok_or(PaperError::NoForm { length, passages: design.passages })?;
    note_missed(wanted, pool.limits, progress);
    task.advance(1)?;
    let forms = match design.forms {
        Some(count @ 2..) => {
            parallel_forms(&pool, count).into_iter().map(|it| it.unwrap_or(best.clone())).collect()
        }
        _ => vec![best],
    };
    let forms: Vec<_> = forms.iter().map(|form| easiest_first(bank, pool.items(form), settings)).collect();
    let mut seen = HashSet::default();
    let shared: HashSet<_> = forms.iter().flatten().filter(|&item| !seen.insert(item)).collect();
    if !shared.is_empty() {
        progress.note(&PaperNote::SharedQuestions(shared.len()));
    }
    let least = bank.rules().min_items.into();
    if length < least && bank.grades().next().is_some() {
        progress.note(&PaperNote::TooShortToGrade { length, least });
    }
    Ok(forms)
}

/// A calibrated bank has lost the author's order, so a passage's questions go by their names, with q9 before q10.
fn easiest_first(bank: &Bank<'_>, mut items: Vec<ItemId>, settings: &[Setting]) -> Vec<ItemId> {
    items.sort_by_key(|&item| bank.name(item).map(|name| (name.len(), name)));
    let difficulty = |&item: &ItemId| bank.curve(item).map_or(0.0, |curve| curve.difficulty());
    let mean = |group: &[ItemId]| group.iter().map(difficulty).sum::<f32>() / group.len() as f32;
    let mut groups = by_passage(items, settings);
    groups.sort_by(|one, other| mean(one).total_cmp(&mean(other)));
    groups.concat()
}
