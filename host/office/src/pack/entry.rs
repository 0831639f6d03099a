//! Matches a model's items with their questions, and decides which go into the bank.

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use thetabox_core::Curve;
use thetabox_core::format::MARK_UNITS;
use thetabox_core::format::{CalibrationError, MAX_OPTIONS};
use thetabox_files::Progress;
use thetabox_files::text::some_of;
use thetabox_stats::model::{Model, ModelItem};
use thetabox_stats::responses::{Coding, Mark};

use super::Scores;

use crate::error::BankError;
use crate::exam::suggestion;
use crate::questions::{ItemSheet, SheetItem};
use crate::{Note, Result};

/// An item on its way into a bank.
#[derive(Debug, Clone)]
pub(super) struct Entry<'a> {
    pub name: &'a str,
    /// Its position in the model, and its calibration. A pretest item has neither.
    pub calibrated: Option<(usize, &'a ModelItem)>,
    pub row: Option<&'a SheetItem>,
    /// The row again, if the bank has questions to show.
    pub wording: Option<&'a SheetItem>,
    pub scores: Scores,
}

impl<'a> Entry<'a> {
    pub fn is_pretest(&self) -> bool {
        self.row.is_some_and(|row| row.pretest)
    }

    pub fn topic(&self) -> Option<&'a str> {
        self.row?.topic.as_deref()
    }

    pub fn enemies(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.row.into_iter().flat_map(|row| &row.enemies).map(String::as_str)
    }

    pub fn calibration_error(&self) -> Option<CalibrationError> {
        self.calibrated.map(|(_, item)| item.calibration_error)
    }

    /// What its best answer is worth, in [`MARK_UNITS`].
    pub fn mark_units(&self) -> u32 {
        self.scores.marks.last().copied().unwrap_or(MARK_UNITS)
    }

    /// Its curve, or a right/wrong placeholder.
    pub fn curve(&self) -> Curve<'a> {
        let placeholder = || Curve::two_pl(1.0, 0.0).expect("these parameters are in range");
        self.calibrated.and_then(|(_, item)| item.curve()).unwrap_or_else(placeholder)
    }
}

/// The items that can be asked, in the order of the sheet, or else of the model.
pub(super) fn gather<'a>(
    model: Option<&'a Model>,
    sheet: Option<&'a ItemSheet>,
    notes: &mut Vec<String>,
    progress: Progress<'_>,
) -> Result<Vec<Entry<'a>>> {
    let mut known: IndexMap<&str, (usize, &ModelItem)> = model
        .iter()
        .flat_map(|model| model.items.iter().enumerate())
        .map(|(position, item)| (item.item.name.as_str(), (position, item)))
        .collect();
    let rows: Vec<(&str, Option<&SheetItem>)> = match sheet {
        Some(sheet) => sheet.items.iter().map(|row| (row.name.as_str(), Some(row))).collect(),
        None => known.keys().map(|&name| (name, None)).collect(),
    };
    sheet.map(|sheet| check_names(sheet, &known)).transpose()?;
    let worded = model.is_none()
        || rows.iter().any(|(_, row)| {
            row.is_some_and(|row| {
                !row.options.is_empty()
                    || row.composite.is_some()
                    || (row.typed.is_some() && !row.question.is_empty())
            })
        });

    if sheet.is_some() && model.is_some() && !rows.iter().any(|(name, _)| known.contains_key(name)) {
        return Err(BankError::NoSharedNames {
            questions: some_of(rows.iter().map(|(name, _)| *name)),
            items: some_of(known.keys().copied()),
        }
        .into());
    }
    let (mut entries, mut left_out) = (Vec::new(), IndexMap::<String, Vec<&str>>::new());
    for (name, row) in rows {
        let (calibrated, wording) = (known.swap_remove(name), row.filter(|_| worded));
        let mut entry = Entry { name, calibrated, row, wording, scores: Scores::default() };
        if row.is_some_and(|row| row.written.is_some()) {
            continue;
        } else if entry.is_pretest() {
            entry.calibrated = None;
        } else if let Some(reason) = model.and_then(|_| reason_to_leave_out(entry.calibrated, row)) {
            left_out.entry(reason).or_default().push(name);
            continue;
        }
        if let Some(row) = entry.wording {
            let calibrated = entry.calibrated.map(|(_, item)| item);
            check_question(row, calibrated)?;
            // A form states each question's marks, so a pretest item keeps its own, or it would stand out.
            let has_marks = model.is_none() || calibrated.is_some();
            let full_marks = if has_marks { Scores::full_marks(row) } else { Mark::whole(1) };
            let scores =
                Scores::of(row.composite.as_ref(), full_marks, calibrated.map(|known| &known.item.coding));
            entry.scores = scores.map_err(|fault| BankError::question(name, fault))?;
        }
        entries.push(entry);
    }

    known.sort_by(|_, one, _, other| one.0.cmp(&other.0));
    for name in known.into_keys() {
        left_out.entry("it is not in the items table".into()).or_default().push(name);
    }
    notes
        .extend(left_out.into_iter().map(|(reason, names)| format!("left out {}: {reason}", some_of(names))));
    if !worded {
        notes.push(progress.word(&Note::NoQuestions));
    }
    Ok(entries)
}

fn reason_to_leave_out(calibrated: Option<(usize, &ModelItem)>, row: Option<&SheetItem>) -> Option<String> {
    let Some((_, item)) = calibrated else {
        return Some("it is not in the model (mark it as pretest to collect answers to it)".into());
    };
    if matches!(item.item.coding, Coding::Marks(_)) && row.is_none_or(|row| row.composite.is_none()) {
        return Some("it was calibrated on a marker's marks, and no kiosk can score it".into());
    }
    let flag = item.flags.iter().find(|flag| flag.excludes());
    item.usable_curve()
        .is_none()
        .then(|| flag.map_or("it does not favour abler examinees".into(), ToString::to_string))
}

fn check_names(sheet: &ItemSheet, known: &IndexMap<&str, (usize, &ModelItem)>) -> Result<()> {
    let mut names = HashSet::default();
    if let Some(row) = sheet.items.iter().find(|row| !names.insert(row.name.as_str())) {
        return Err(
            BankError::questions([&*row.name], format!("the items table has {} twice", row.name)).into()
        );
    }
    let written: HashSet<&str> =
        sheet.items.iter().filter(|row| row.written.is_some()).map(|row| &*row.name).collect();
    for row in &sheet.items {
        if let Some(enemy) = row.enemies.iter().find(|enemy| written.contains(enemy.as_str())) {
            return Err(BankError::question(
                &row.name,
                format!("has the enemy {enemy}, which is written, so everyone is asked it"),
            )
            .into());
        }
        let exists = |enemy: &str| names.contains(enemy) || known.contains_key(enemy);
        if let Some(enemy) = row.enemies.iter().find(|enemy| !exists(enemy)) {
            let advice = suggestion(enemy, sheet.items.iter().map(|row| row.name.as_str()));
            return Err(BankError::question(
                &row.name,
                format!("has the enemy {enemy}, but there is no such item{advice}"),
            )
            .into());
        }
    }
    Ok(())
}

fn check_question(row: &SheetItem, calibrated: Option<&ModelItem>) -> Result<()> {
    let (name, count) = (&row.name, row.options.len());
    if row.asked_text().trim().is_empty() && row.image.is_none() && row.question.fault().is_none() {
        return Err(BankError::question(name, "needs a question").into());
    } else if row.composite.is_some() {
        return Ok(());
    }
    if row.typed.is_some() {
        return match calibrated.map(|known| &known.item) {
            _ if count > 0 => {
                Err(BankError::question(name, "takes a typed answer, so it can have no options").into())
            }
            Some(known) if known.highest_score() > 1 || matches!(known.coding, Coding::Key(_)) => {
                Err(BankError::question(
                    name,
                    "takes a typed answer, but was calibrated with options or partial credit; give it a new \
                 name, or train again",
                )
                .into())
            }
            _ => Ok(()),
        };
    }
    if !(2..=MAX_OPTIONS).contains(&count) {
        return Err(BankError::question(
            name,
            format!(
                "needs 2 to {MAX_OPTIONS} options, and has {count}; for a typed answer, give it the type \
             number or text, and for one that a person marks, written or essay"
            ),
        )
        .into());
    }
    let highest = calibrated.map_or(1, |known| known.item.highest_score());
    if highest > 1 {
        if row.key.is_some() || count != usize::from(highest) + 1 {
            return Err(BankError::question(name, format!(
                "is scored from 0 to {highest}, so it needs an option for each score, lowest first, and no key"
            )).into());
        }
        return Ok(());
    }
    let letter = |position: u8| char::from(b'A' + position % 26);
    match (row.key, calibrated.map(|known| &known.item.coding)) {
        (Some(key), Some(&Coding::Key(trained))) if key != trained => {
            Err(BankError::other_key(name, key, trained).into())
        }
        (Some(key), _) if usize::from(key) < count => Ok(()),
        _ => {
            Err(BankError::question(name, format!("needs a key from A to {}", letter(count as u8 - 1)))
                .into())
        }
    }
}

/// Everyone sits the same fixed form, so the later of two enemies would never be asked.
pub(super) fn part_enemies(entries: &mut Vec<Entry<'_>>, notes: &mut Vec<String>) {
    let (mut kept, mut barred_by) = (HashSet::default(), HashMap::default());
    entries.retain(|entry| {
        let rival = barred_by.get(entry.name).copied().or(entry.enemies().find(|enemy| kept.contains(enemy)));
        match rival {
            Some(rival) => {
                notes.push(format!("left out {}: its enemy {rival} comes earlier in the form", entry.name))
            }
            None => {
                kept.insert(entry.name);
                barred_by.extend(entry.enemies().map(|enemy| (enemy, entry.name)));
            }
        }
        rival.is_none()
    });
}

/// The most marks that a form of `length` of these could have.
pub(super) fn most_marks(entries: &[Entry<'_>], length: u16) -> f32 {
    let mut marks: Vec<u32> = entries.iter().map(Entry::mark_units).collect();
    marks.sort_unstable();
    let units: f64 = marks.iter().rev().take(length.into()).map(|&units| f64::from(units)).sum();
    (units / f64::from(MARK_UNITS)) as f32
}
