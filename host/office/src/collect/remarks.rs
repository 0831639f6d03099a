//! What the office should know of a collection.

use std::collections::BTreeSet;

use foldhash::HashMap;
use thetabox_files::Progress;
use thetabox_files::text::{fold, listed};

use super::{Collection, Flag, Options, Sitting};
use crate::Note;

impl Collection<'_> {
    /// The examinees who have a sitting with this flag, each once.
    pub fn flagged(&self, flag: Flag) -> Vec<&str> {
        let flagged = self.sittings.iter().filter(|sitting| sitting.flags.contains(&flag));
        let mut examinees: Vec<&str> = flagged.map(|sitting| &*sitting.examinee).collect();
        examinees.dedup();
        examinees
    }

    pub(super) fn remarks(
        &self,
        options: &Options,
        skipped: &[String],
        unnamed_tables: &[String],
        progress: Progress<'_>,
    ) -> Vec<String> {
        let mut notes = Vec::new();
        let mut note = |what: &str, names: Vec<&str>| {
            notes
                .extend((!names.is_empty()).then(|| format!("{what} ({}): {}", names.len(), listed(&names))));
        };
        note("passed over, with no result code", skipped.iter().map(String::as_str).collect());
        note(&progress.word(&Note::PaperInFolder), unnamed_tables.iter().map(String::as_str).collect());
        note("absent", self.absent.iter().map(String::as_str).collect());
        for flag in Flag::ALL {
            let rule =
                if flag == Flag::Repeated { format!("; {}", options.counting.rule()) } else { String::new() };
            note(&format!("{}{rule}", flag.meaning()), self.flagged(flag));
        }
        note("scored without", options.dropped.iter().map(String::as_str).collect());
        let corrected = self.banks.iter().flat_map(|marker| {
            let items = marker.plain.items().filter(|item| marker.corrected.contains_key(&item.index()));
            items.filter_map(|item| marker.plain.name(item))
        });
        note("marked by a corrected key", corrected.collect());
        if let Some(sheet) = &options.items {
            note(&progress.word(&Note::NotInBank), self.rows_in_no_bank(sheet));
            note(&progress.word(&Note::NotCorrected), self.questions_without(sheet));
            note(&progress.word(&Note::Reworded), self.reworded(sheet));
        }
        if options.items.is_some() && self.banks.iter().all(|marker| marker.corrected.is_empty()) {
            notes.push(progress.word(&Note::NoKeyChanged));
        }
        if self.banks.iter().any(|marker| marker.plain.model().is_none() && !marker.dropped.is_empty()) {
            notes.push(
                "scores count the questions that are left, and each grade needs the same share of them"
                    .into(),
            );
        }
        notes.extend(self.exam_remarks());
        notes.extend(self.lookalike_ids().map(|note| progress.word(&note)));
        notes.extend(self.gaps());
        notes.extend(self.written_remark().map(|note| progress.word(&note)));
        notes
    }

    /// A keyboard may have typed one examinee's id in two widths, on two kiosks.
    fn lookalike_ids(&self) -> Option<Note> {
        let mut first = HashMap::default();
        let ids = self.sittings.iter().map(|sitting| &sitting.examinee);
        let others: BTreeSet<_> = ids.filter(|&id| *first.entry(fold(id)).or_insert(id) != id).collect();
        (!others.is_empty()).then(|| Note::LookalikeIds(others.into_iter().cloned().collect()))
    }

    /// Kiosks number their sittings, so a result that never arrived shows between two that did.
    fn gaps(&self) -> Vec<String> {
        let mut journals = HashMap::<_, Vec<(u16, &str)>>::default();
        for Sitting { bank, journal, number, history, examinee, .. } in &self.sittings {
            for &(journal, number) in history.moves.iter().chain([&(*journal, *number)]) {
                journals.entry((bank, journal)).or_default().push((number, examinee));
            }
        }
        let mut gaps = Vec::new();
        for sittings in journals.values_mut() {
            sittings.sort_by_key(|sitting| sitting.0);
            let mut expected = 1;
            for (number, examinee) in sittings {
                if let missing @ 1.. = number.saturating_sub(expected) {
                    gaps.push(format!("the kiosk that {examinee} used gave {missing} sitting(s) just before, with no result here"));
                }
                expected = number.saturating_add(1);
            }
        }
        gaps.sort();
        gaps
    }
}
