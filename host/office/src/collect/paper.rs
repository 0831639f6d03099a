//! Sittings on paper, from the tables in which their answers were typed.

use std::collections::{BTreeMap, BTreeSet};

use sha2::{Digest, Sha256};
use thetabox_core::format::ENGINE_VERSION;
use thetabox_core::{Answer, Estimate, Outcome, Reply, SittingId, StopReason};
use thetabox_files::tables::{Table, TableRow};
use thetabox_files::text::{listed, quoted};
use thetabox_files::{Place, Progress};
use thetabox_stats::model::Drm;
use thetabox_stats::responses::Mark;

use super::marker::{Marker, bank_with};
use super::replies::text_of;
use super::{Flag, Sitting};
use crate::capacity::HostReceipt;
use crate::error::ResultsError;
use crate::paper::{AnswerSheet, AnswerTable, Form, FormCode, UnlockedBank, conversion_table, reply_to};
use crate::responses::Marks;
use crate::roster::Roster;
use crate::{Error, Result};

/// Stands for the text of a written answer.
const ON_PAPER: &str = "(on paper)";

/// What the tables of typed answers hold.
#[derive(Default)]
pub(super) struct Papers {
    pub sittings: Vec<Sitting>,
    pub refused: Vec<(String, Error)>,
    /// The examinees of the refused rows.
    pub refused_ids: BTreeSet<String>,
    /// The marks for written answers, by sitting and by the question's place.
    marks: BTreeMap<([u8; 16], u8), (Mark, Place)>,
    /// Those whom the key's table would give another grade.
    regraded: Vec<String>,
}

/// A form, with what scores it.
struct PrintedForm {
    form: Form,
    marker: usize,
    marks_available: Vec<Option<u8>>,
    conversion: Vec<Estimate>,
}

impl Papers {
    /// Scores every row by the form that it names among `codes`.
    pub fn read(
        tables: &[Table],
        codes: &[(String, Option<FormCode>)],
        banks: &[Marker<'_>],
        roster: Option<&Roster>,
        progress: Progress<'_>,
    ) -> Result<Self> {
        let (mut papers, mut forms) = (Self::default(), Vec::<PrintedForm>::new());
        for (file, code) in codes {
            if !forms.iter().any(|known| Some(&known.form.code) == code.as_ref()) {
                forms.push(
                    recover(code.as_ref(), banks).map_err(|cause| Error::in_file(file.as_ref(), cause))?,
                );
            }
        }
        let mut rows = BTreeMap::<_, Vec<_>>::new();
        for table in tables {
            if forms.is_empty() {
                return Err(Error::in_file(table.path(), ResultsError::NoFormCodes));
            }
            let (answers, mut unused) = (AnswerTable::new(table, progress)?, Vec::new());
            for row in table.rows() {
                let source = format!("{}, row {}", table.path().display(), row.line());
                let id = answers.id(row);
                if answers.is_unused(row) {
                    unused.push(if id.is_empty() { format!("row {}", row.line()) } else { id.into() });
                    continue;
                }
                let examinee = roster.and_then(|roster| roster.spelling(id)).unwrap_or(id).to_owned();
                match papers.read_row(&examinee, &answers, row, &forms, banks) {
                    Ok(sitting) => rows.entry((sitting.bank, examinee)).or_default().push((source, sitting)),
                    Err(fault) => papers.refuse(source, examinee, fault),
                }
            }
            if table.rows().len() == 0 {
                progress.note(&format!("{} has no answers typed in it", table.path().display()));
            } else if !unused.is_empty() {
                progress.note(&format!(
                    "with no answers typed, so not scored: {}; for a sheet that was handed in blank, type - in its cells",
                    listed(unused)
                ));
            }
        }
        rows.into_values().for_each(|own| papers.accept(own));
        if !papers.refused_ids.is_empty() {
            progress
                .note(&format!("with a refused row, which is not scored: {}", listed(&papers.refused_ids)));
        }
        if !papers.regraded.is_empty() {
            progress.note(&format!(
                "the key's table, which counts only points, gives another grade to {}; the grade here also weighs \
                 which questions were right, as a tablet's does",
                listed(&papers.regraded)
            ));
        }
        Ok(papers)
    }

    fn refuse(&mut self, source: String, examinee: String, fault: String) {
        self.refused_ids.extend(Some(examinee).filter(|id| !id.is_empty()));
        self.refused.push((source, ResultsError::Unreadable(fault).into()));
    }

    /// Takes the rows of one id. If they differ, one is likelier another examinee's than a second sitting.
    fn accept(&mut self, own: Vec<(String, Sitting)>) {
        if own.iter().all(|(_, sitting)| sitting.facts == own[0].1.facts) {
            // Rows that spell the id differently are still copies of one sitting.
            let id = own.iter().map(|(_, sitting)| sitting.id.0).min().map(SittingId).unwrap_or_default();
            return self.sittings.extend(own.into_iter().map(|(_, sitting)| Sitting { id, ..sitting }));
        }
        for (source, Sitting { examinee, .. }) in own {
            let fault = format!("{} has other answers in another row; keep one", quoted(&examinee));
            self.refuse(source, examinee, fault);
        }
    }

    fn read_row<'t>(
        &mut self,
        examinee: &str,
        answers: &AnswerTable<'t>,
        row: TableRow<'t>,
        forms: &[PrintedForm],
        banks: &[Marker<'_>],
    ) -> Result<Sitting, String> {
        if examinee.is_empty() {
            return Err("the id is empty; fill it in".into());
        }
        let codes: Vec<_> = forms.iter().map(|printed| &printed.form.code).collect();
        let printed = &forms[answers.form_of(row, &codes)?];
        let marker = &banks[printed.marker];
        let sheet =
            answers.read(row, &printed.form, |item| marker.question(item), &printed.marks_available)?;
        let id = sitting_id(&printed.form.code, answers.id(row));
        let sitting =
            Sitting::on_paper(examinee, id, &sheet, printed, marker).map_err(|cause| cause.to_string())?;
        for (place, (_, mark)) in (0..).zip(&sheet.written) {
            let cell = |column| Place {
                cell: answers.table.heading_place(column).cell.map(|(_, heading)| (row.line(), heading)),
                path: answers.table.path().into(),
            };
            self.marks.extend(mark.map(|(mark, column)| ((sitting.id.0, place), (mark, cell(column)))));
        }
        let raw: usize = sitting.answers.iter().map(|answer| usize::from(answer.score)).sum();
        let by_hand = printed.conversion.get(raw).and_then(|&estimate| marker.plain.grade(estimate));
        let differs = by_hand.zip(sitting.grade.as_ref()).is_some_and(|(by_hand, own)| by_hand.name != own);
        self.regraded.extend(differs.then(|| examinee.into()));
        Ok(sitting)
    }

    /// Adds the written marks of those among `sittings` that count. Returns the tables that gave marks, if there were
    /// none before.
    pub fn add_marks(
        &self,
        marks: &mut Option<Marks>,
        sittings: &[Sitting],
        banks: &[Marker<'_>],
    ) -> Result<BTreeSet<String>> {
        let cells = sittings.iter().filter(|sitting| sitting.counts).flat_map(|sitting| {
            let own = self.marks.range((sitting.id.0, 0)..=(sitting.id.0, u8::MAX));
            own.map(move |(&(_, place), (mark, cell))| (sitting, place, *mark, cell))
        });
        // A dash says that nothing was written, and not that marking has begun.
        let first_tables: BTreeSet<_> = (cells.clone())
            .filter(|&(sitting, place, ..)| {
                marks.is_none() && !sitting.written[usize::from(place)].is_empty()
            })
            .map(|(.., cell)| cell.path.display().to_string())
            .collect();
        if marks.is_some() || !first_tables.is_empty() {
            for (sitting, place, mark, cell) in cells {
                let question = banks[sitting.bank].plain.written_name(place).unwrap_or_default();
                marks.get_or_insert_default().enter(&sitting.examinee, question, mark, cell)?;
            }
        }
        Ok(first_tables)
    }
}

/// The form that `code` records, with what scores it.
fn recover(code: Option<&FormCode>, banks: &[Marker<'_>]) -> Result<PrintedForm> {
    let code = code.ok_or(ResultsError::DamagedFormCode)?;
    let marker = bank_with(code.bank, banks)?;
    let Marker { open, plain, dropped, corrected, .. } = &banks[marker];
    let bank = UnlockedBank { plain, key: &open.key, fingerprint: code.bank };
    let form = Form::recover(bank, code).ok_or(ResultsError::DamagedFormCode)?;
    let is_as_packed = plain.model().is_some() && dropped.is_empty() && corrected.is_empty();
    let conversion = if is_as_packed { conversion_table(plain, form.items()) } else { Vec::new() };
    Ok(PrintedForm { form, marker, marks_available: banks[marker].marks_available()?, conversion })
}

/// The id stays the same when an answer is corrected or a roster is added, so that new slips may replace the old.
fn sitting_id(code: &FormCode, typed_id: &str) -> SittingId {
    let digest = Sha256::digest([&code.bank.to_le_bytes(), typed_id.as_bytes()].concat());
    SittingId(std::array::from_fn(|at| digest[at]))
}

impl Sitting {
    /// A blank counts as wrong whatever the rule for unfinished exams, since every question was in the examinee's hands.
    fn on_paper(
        examinee: &str,
        id: SittingId,
        sheet: &AnswerSheet,
        printed: &PrintedForm,
        marker: &Marker<'_>,
    ) -> Result<Self> {
        let (code, stop_reason) = (&printed.form.code, StopReason::HandedIn);
        let (mut answers, mut replies, mut blank, mut dropped) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (&item, lines) in code.items.iter().zip(&sheet.replies) {
            match lines.as_ref().zip(marker.question(item)) {
                _ if marker.dropped.contains(&item) => dropped.push(item),
                None => blank.push(item),
                Some((lines, question)) => {
                    let reply = reply_to(&question, lines);
                    let option = if let Reply::Option(option) = reply { Some(option) } else { None };
                    answers.push(Answer { item, option, score: question.score_stored(reply)? });
                    replies.push((item, reply));
                }
            }
        }
        let receipt = HostReceipt {
            bank: code.bank,
            engine: ENGINE_VERSION,
            sitting: id,
            examinee,
            outcome: Outcome { estimate: Estimate { theta: 0.0, se: 0.0 }, stop_reason },
            // The core would hold each option against the bank's own key, which may have been corrected.
            answers: answers.iter().map(|&answer| Answer { option: None, ..answer }).collect(),
            forfeited: blank.iter().copied().collect(),
            seconds: 0,
        };
        let is_begun = sheet.replies.iter().any(Option::is_some) || sheet.written.iter().any(|it| it.0);
        let is_graded = is_begun && code.items.len() >= marker.plain.rules().min_items.into();
        let marks = Vec::from_iter(sheet.written.iter().map(|it| it.1.map(|(mark, _)| mark.to_string())));
        let mut sitting = Self {
            flags: [Flag::Paper].into_iter().chain((!is_graded).then_some(Flag::Incomplete)).collect(),
            texts: replies.into_iter().filter_map(text_of).collect(),
            answers,
            forfeited: blank.clone(),
            written: sheet.written.iter().map(|it| if it.0 { ON_PAPER } else { "" }.into()).collect(),
            unreached: blank,
            dropped,
            facts: postcard::to_allocvec(&(examinee, code, &sheet.replies, marks))
                .expect("texts and lists always encode"),
            ..Self::unscored(examinee, id, printed.marker, stop_reason)
        };
        let bank = marker.as_corrected();
        sitting.score(marker, &receipt, &receipt.report::<{ Drm::MAX_WIDTH }>(&bank)?, is_graded)?;
        Ok(sitting)
    }
}
