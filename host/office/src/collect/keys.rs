//! Keys that look wrong, and the questions that a sheet of corrections has for a bank.

use foldhash::{HashMap, HashSet};
use thetabox_core::format::MAX_OPTIONS;
use thetabox_core::{Bank, ItemId, Marking, Question};
use thetabox_files::Progress;
use thetabox_files::text::{listed, quoted};
use thetabox_stats::responses::option_letter;

use super::corrections::{self, Corrections, is_reworded};
use super::marker::Marker;
use super::{Collection, Sitting};
use crate::error::ResultsError;
use crate::questions::{ItemSheet, SheetItem};
use crate::{Note, Result};

/// Fewer examinees than this agree on a wrong answer too often by chance.
const FEWEST_AGREEING: usize = 6;

/// The bank's questions that have another key in `sheet`, each with that key. `names` are those of every bank's.
pub(super) fn corrections<'a>(
    bank: &Bank<'a>,
    sheet: &'a ItemSheet,
    dropped: &[String],
    names: &HashSet<&str>,
) -> Result<Corrections<'a>> {
    let pairs = paired(bank, sheet);
    let known: Vec<_> = pairs.iter().filter_map(|&(item, row)| Some((item, row?))).collect();
    // A question with no title is named after its wording, so a change of wording hides its new key.
    let missing: Vec<_> = (pairs.iter().filter(|(_, row)| row.is_none()))
        .filter_map(|&(item, _)| Some((bank.name(item)?, bank.question(item)?.text)))
        .filter(|&(name, _)| !dropped.iter().any(|dropped| dropped == name))
        .collect();
    let strangers: Vec<_> = strangers(names, sheet).iter().map(|row| (&*row.name, &*row.question)).collect();
    let is_in_no_bank = sheet.items.iter().all(|row| !names.contains(&*row.name));
    if is_in_no_bank || !(missing.is_empty() || strangers.is_empty()) {
        return Err(ResultsError::OtherQuestions {
            missing: described(&missing),
            strangers: described(&strangers),
        }
        .into());
    }
    corrections::among(bank, known.into_iter().filter(|(_, row)| !dropped.contains(&row.name)))
}

/// Each of the bank's questions, with its row if the sheet has one.
fn paired<'s>(bank: &Bank<'_>, sheet: &'s ItemSheet) -> Vec<(ItemId, Option<&'s SheetItem>)> {
    let rows: HashMap<&str, &SheetItem> = sheet.items.iter().map(|row| (&*row.name, row)).collect();
    bank.items().map(|item| (item, bank.name(item).and_then(|name| rows.get(name).copied()))).collect()
}

pub(super) fn item_names<'b, 'a: 'b>(banks: impl Iterator<Item = &'b Bank<'a>>) -> HashSet<&'b str> {
    banks.flat_map(|bank| bank.items().filter_map(|item| bank.name(item))).collect()
}

/// The rows with a key that are in none of the banks.
fn strangers<'s>(names: &HashSet<&str>, sheet: &'s ItemSheet) -> Vec<&'s SheetItem> {
    sheet.items.iter().filter(|row| row.written.is_none() && !names.contains(&*row.name)).collect()
}

/// Questions by name and wording, since a name may be only a digest.
fn described(questions: &[(&str, &str)]) -> String {
    let (names, wordings): (Vec<_>, Vec<_>) = questions.iter().copied().unzip();
    if names.is_empty() {
        "no other question".into()
    } else {
        format!("{} ({})", listed(names), listed(wordings))
    }
}

/// How the abler half answered one question.
#[derive(Clone, Default)]
struct Tally {
    answered: usize,
    right: usize,
    chosen: [usize; MAX_OPTIONS],
}

impl Collection<'_> {
    pub(super) fn rows_in_no_bank<'s>(&self, sheet: &'s ItemSheet) -> Vec<&'s str> {
        strangers(&item_names(self.banks.iter().map(|marker| &marker.plain)), sheet)
            .iter()
            .map(|row| &*row.name)
            .collect()
    }

    pub(super) fn questions_without(&self, sheet: &ItemSheet) -> Vec<&str> {
        self.questions_where(sheet, |row, _| row.is_none())
    }

    pub(super) fn reworded(&self, sheet: &ItemSheet) -> Vec<&str> {
        self.questions_where(sheet, |row, asked| row.is_some_and(|row| is_reworded(row, asked)))
    }

    fn questions_where(
        &self,
        sheet: &ItemSheet,
        holds: fn(Option<&SheetItem>, &Question<'_>) -> bool,
    ) -> Vec<&str> {
        let mut names = Vec::new();
        for Marker { plain, dropped, .. } in &self.banks {
            for (item, row) in paired(plain, sheet).into_iter().filter(|(item, _)| !dropped.contains(item)) {
                names.extend(
                    plain.name(item).filter(|_| plain.question(item).is_some_and(|it| holds(row, &it))),
                );
            }
        }
        names
    }

    pub(super) fn doubtful_keys(&self, progress: Progress<'_>) -> Vec<String> {
        let mut notes = Vec::new();
        for (position, marker) in self.banks.iter().enumerate() {
            let own = self.counted().filter(|sitting| sitting.bank == position);
            let mut ranked: Vec<(f32, &Sitting)> = own.filter_map(|it| Some((it.score?.value, it))).collect();
            ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
            let mut tallies = vec![Tally::default(); marker.plain.items().len()];
            for answer in ranked[..ranked.len().div_ceil(2)].iter().flat_map(|(_, sitting)| &sitting.answers)
            {
                let tally = &mut tallies[answer.item.index()];
                tally.answered += 1;
                tally.right += usize::from(answer.score > 0);
                if let Some(count) =
                    answer.option.and_then(|option| tally.chosen.get_mut(usize::from(option)))
                {
                    *count += 1;
                }
            }
            notes.extend(
                marker
                    .plain
                    .items()
                    .zip(&tallies)
                    .filter_map(|(item, tally)| Some(progress.word(&marker.doubt(item, tally)?))),
            );
        }
        notes
    }
}

impl Marker<'_> {
    /// A question with the key that counts.
    pub(super) fn question(&self, item: ItemId) -> Option<Question<'_>> {
        let asked = self.plain.question(item)?;
        Some(Question {
            marking: self.corrected.get(&item.index()).map_or(asked.marking, |it| it.marking()),
            ..asked
        })
    }

    fn doubt(&self, item: ItemId, &Tally { answered, right, chosen }: &Tally) -> Option<Note> {
        let question = self.question(item)?;
        let (rival, count) = (0..).zip(chosen).max_by_key(|&(_, count)| count)?;
        let evidence = match question.marking {
            Marking::Key(key) if count >= FEWEST_AGREEING && 2 * count > answered && count >= 3 * right => {
                let option = |at: u8| {
                    Some(format!(
                        "{} ({})",
                        option_letter(at),
                        quoted(question.options.get(usize::from(at))?)
                    ))
                };
                format!("{count} chose {}, and {right} the key {}", option(rival)?, option(key)?)
            }
            Marking::Number { .. } | Marking::Text { .. } | Marking::LiteralText { .. }
                if right == 0 && answered >= 2 * FEWEST_AGREEING =>
            {
                "none gave it".into()
            }
            _ => return None,
        };
        let can_correct = self.plain.model().is_none() || !self.plain.is_scored(item);
        Some(Note::DoubtfulKey { item: self.plain.name(item)?.into(), answered, evidence, can_correct })
    }
}
