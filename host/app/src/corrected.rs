//! Corrected keys. `collect` applies one to every version of an exam that has a question of its name.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use thetabox_files::Progress;
use thetabox_files::disk::read_file;
use thetabox_office::questions::{Drafts, ItemSheet, SheetItem};

use crate::exam::{CORRECTED, Exam, ITEMS};
use crate::fault::{Fault, Result};
use crate::visit::Visit;

/// The questions as they were when a bank was packed from them.
pub fn snapshot_of(bank: &Path) -> PathBuf {
    bank.with_extension("items.csv")
}

pub fn questions_in(exam: &Exam, file: impl AsRef<Path>) -> Result<Vec<SheetItem>> {
    Ok(Drafts::open(&exam.file(file)?)?.check()?.into_iter().flatten().flatten().collect())
}

/// The questions of all these banks, the latest first.
pub fn handed_out(exam: &Exam, banks: &[PathBuf]) -> Result<Vec<SheetItem>> {
    Ok(banks
        .iter()
        .rev()
        .map(|bank| questions_in(exam, snapshot_of(bank)))
        .collect::<Result<Vec<_>>>()?
        .concat())
}

pub fn corrections(exam: &Exam) -> Result<ItemSheet> {
    let sheet = exam.existing(CORRECTED)?.map(|path| ItemSheet::open(&path, Progress::Hidden));
    Ok(sheet.transpose()?.unwrap_or_default())
}

/// The questions whose key or marks were edited after the `banks` were sat, and whose scores do not follow that yet.
pub fn edited_since(visit: &Visit, exam: &Exam, banks: &[PathBuf]) -> Result<Arc<Vec<String>>> {
    let stamp = format!("{banks:?} {}", exam.digest(&[ITEMS, CORRECTED])?);
    if let Some(known) = visit.office.recall(exam, "edited", &stamp) {
        return Ok(known);
    }
    let now = exam.read(ITEMS)?;
    let mut names = Vec::new();
    if !banks.iter().any(|bank| read_file(&snapshot_of(bank)).is_ok_and(|then| then == now)) {
        let mut versions = HashMap::<String, Vec<SheetItem>>::default();
        for item in handed_out(exam, banks)?.into_iter().chain(corrections(exam)?.items) {
            versions.entry(item.name.clone()).or_default().push(item);
        }
        let is_edited = |item: &SheetItem| {
            versions.get(&item.name).is_some_and(|own| {
                *own[0].question == *item.question && !own.iter().any(|it| it.is_same_as(item))
            })
        };
        // A table that cannot be read is shown as such under Questions, and must not hide the results.
        names.extend(questions_in(exam, ITEMS).into_iter().flatten().filter(is_edited).map(|it| it.name));
    }
    Ok(visit.office.remember(exam, "edited", &stamp, names))
}

/// Refuses, in the words of `phrase`, a correction that would replace two different keys or marks among `versions`.
pub fn check_corrections(exam: &Exam, versions: &[SheetItem], phrase: &'static str) -> Result<()> {
    for correction in corrections(exam)?.items {
        let own = Vec::from_iter(versions.iter().filter(|it| it.name == correction.name));
        let replaced = Vec::from_iter(own.iter().filter(|it| !it.is_same_as(&correction)));
        if own.iter().any(|it| it.weight != own[0].weight)
            || replaced.iter().any(|it| !it.is_same_as(replaced[0]))
        {
            return Err(Fault::about(phrase, correction.name));
        }
    }
    Ok(())
}
