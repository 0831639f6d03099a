//! The written part of an exam: the questions that a person marks, and the time that is kept for them.

use thetabox_core::format::{MAX_WRITTEN_CHARACTERS, MAX_WRITTEN_QUESTIONS, Rules};
use thetabox_files::Progress;
use thetabox_files::text::some_of;

use crate::error::BankError;
use crate::exam::Exam;
use crate::questions::{ItemSheet, SheetItem, Written};
use crate::{Note, Result};

pub(super) struct WrittenPart<'a> {
    /// In the order of the sheet.
    pub questions: Vec<(&'a SheetItem, Written)>,
    /// The seconds kept for them.
    pub seconds: u32,
}

impl<'a> WrittenPart<'a> {
    pub fn gather(sheet: Option<&'a ItemSheet>) -> Result<Self> {
        let rows = sheet.iter().flat_map(|sheet| &sheet.items);
        let questions: Vec<_> = rows.filter_map(|row| Some((row, row.written?))).collect();
        if questions.len() > MAX_WRITTEN_QUESTIONS {
            let count = questions.len();
            return Err(BankError::questions(questions.iter().map(|(row, _)| &*row.name), format!(
                "everyone is asked every written question, so there can be {MAX_WRITTEN_QUESTIONS}, and not {count}"
            )).into());
        }
        for (row, terms) in &questions {
            let fault = if row.asked_text().trim().is_empty()
                && row.image.is_none()
                && row.question.fault().is_none()
            {
                "needs a question"
            } else if row.pretest {
                "is written, so everyone is asked it and no kiosk scores it; it cannot be a pretest item"
            } else if !row.enemies.is_empty() {
                "is written, so everyone is asked it; it can have no enemies"
            } else if !(1..=MAX_WRITTEN_CHARACTERS).contains(&terms.limit.into()) {
                "has a limit that no kiosk can hold"
            } else {
                continue;
            };
            return Err(BankError::question(&row.name, fault).into());
        }
        Ok(Self { questions, seconds: 0 })
    }

    pub fn rows(&self) -> impl Iterator<Item = &'a SheetItem> + Clone {
        self.questions.iter().map(|&(row, _)| row)
    }

    /// Takes the time that is kept for writing out of the time for the other questions.
    pub fn keep_time(
        &mut self,
        exam: &Exam,
        rules: &mut Rules,
        is_free: bool,
        notes: &mut Vec<String>,
        progress: Progress<'_>,
    ) -> Result<()> {
        if self.questions.is_empty() {
            let note = "there are no written questions, so [written] does not apply";
            notes.extend(exam.written.minutes.map(|_| note.into()));
            return Ok(());
        }
        let names = some_of(self.rows().map(|row| row.name.as_str()));
        notes.push(progress.word(&Note::AreWritten(names)));
        match (exam.written.minutes, exam.minutes) {
            (Some(kept), Some(all)) if kept >= 0.0 && (kept * 60.0).round() < rules.seconds as f32 => {
                self.seconds = (kept * 60.0).round() as u32;
                rules.seconds -= self.seconds;
                notes.push(format!("of the {all} minutes, the last {kept} are kept for the written questions"));
            }
            (Some(kept), _) => {
                return Err(BankError::rule("written", format!(
                    "minutes under [written] is {kept}, and is the part of the exam's time that is kept for writing; \
                     it needs a greater `minutes` at the top"
                )).into());
            }
            (None, Some(all)) if rules.max_items > 0 && !is_free => notes.push(format!(
                "whoever spends all {all} minutes on the other questions never sees the written ones; keep time for \
                 them with minutes under [written]"
            )),
            (None, _) => {}
        }
        Ok(())
    }
}
