//! Sittings on paper, from the tables in which their answers were typed.

use std::collections::BTreeMap;

use sha2::{Digest, Sha256};
use thetabox_core::format::ENGINE_VERSION;
use thetabox_core::{Answer, Estimate, ItemId, Outcome, Reply, SittingId, StopReason};
use thetabox_files::tables::{Table, TableRow};
use thetabox_files::text::{listed, quoted};
use thetabox_files::{Place, Progress};
use thetabox_stats::model::Drm;
use thetabox_stats::responses::Mark;

use super::marker::{Marker, bank_with};
use super::{Flag, Sitting, typed};
use crate::capacity::HostReceipt;
use crate::error::ResultsError;
use crate::paper::{AnswerSheet, AnswerTable, Form, FormCode, UnlockedBank, conversion_table, reply_to};
use crate::responses::Marks;
use crate::{Error, Result};

/// Stands for the text of a written answer.
const ON_PAPER: &str = "(on paper)";

/// What the tables of typed answers hold.
#[derive(Default)]
pub(super) struct Papers {
    pub sittings: Vec<Sitting>,
    pub refused: Vec<(String, Error)>,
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
        banks: &mut Vec<Marker<'_>>,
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
                if answers.is_unused(row) {
                    unused.push(answers.id(row));
                    continue;
                }
                match papers.read_row(&answers, row, &forms, banks) {
                    Ok(sitting) => rows.entry(sitting.id.0).or_default().push((source, sitting)),
                    Err(fault) => papers.refuse(source, fault),
                }
            }
            if table.rows().len() == 0 {
                progress.note(&format!("{} has no answers typed in it", table.path().display()));
            } else if !unused.is_empty() {
                progress.note(&format!("with no form and no answers, so not scored: {}", listed(unused)));
            }
        }
        rows.into_values().for_each(|own| papers.accept(own));
        if !papers.regraded.is_empty() {
            progress.note(&format!(
                "the key's table, which counts only points, gives another grade to {}; the grade here also weighs \
                 which questions were right, as a tablet's does",
                listed(&papers.regraded)
            ));
        }
        Ok(papers)
    }

    fn refuse(&mut self, source: String, fault: String) {
        self.refused.push((source, ResultsError::Unreadable(fault).into()));
    }

    /// Takes the rows of one id. If they differ, one is likelier another examinee's than a second sitting.
    fn accept(&mut self, own: Vec<(String, Sitting)>) {
        if own.iter().all(|(_, sitting)| sitting.facts == own[0].1.facts) {
            return self.sittings.extend(own.into_iter().map(|(_, sitting)| sitting));
        }
        for (source, sitting) in own {
            self.refuse(
                source,
                format!("{} has other answers in another row; keep one", quoted(&sitting.examinee)),
            );
        }
    }

    fn read_row<'t>(
        &mut self,
        answers: &AnswerTable<'t>,
        row: TableRow<'t>,
        forms: &[PrintedForm],
        banks: &[Marker<'_>],
    ) -> Result<Sitting, String> {
        let id = Some(answers.id(row)).filter(|id| !id.is_empty()).ok_or("the id is empty; fill it in")?;
        let codes: Vec<_> = forms.iter().map(|printed| &printed.form.code).collect();
        let printed = &forms[answers.form_of(row, &codes)?];
        let marker = &banks[printed.marker];
        let sheet =
            answers.read(row, &printed.form, |item| marker.question(item), &printed.marks_available)?;
        let sitting = Sitting::on_paper(id, &sheet, printed, marker).map_err(|cause| cause.to_string())?;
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
        self.regraded.extend(differs.then(|| id.into()));
        Ok(sitting)
    }

    /// Adds the written marks of those among `sittings` that count. Their ids are by now the roster's.
    pub fn add_marks(
        &self,
        marks: &mut Option<Marks>,
        sittings: &[Sitting],
        banks: &[Marker<'_>],
    ) -> Result<()> {
        for sitting in sittings.iter().filter(|sitting| sitting.counts) {
            for (&(_, place), (mark, cell)) in self.marks.range((sitting.id.0, 0)..=(sitting.id.0, u8::MAX)) {
                let question = banks[sitting.bank].plain.written_name(place).unwrap_or_default();
                marks.get_or_insert_default().enter(&sitting.examinee, question, *mark, cell)?;
            }
        }
        Ok(())
    }
}

/// The form of a code. One with no model whose questions are not those of its bank's marker gets a marker of its own.
fn recover(code: Option<&FormCode>, banks: &mut Vec<Marker<'_>>) -> Result<PrintedForm> {
    let code = code.ok_or(ResultsError::DamagedFormCode)?;
    let first = bank_with(code.bank, banks)?;
    let Marker { open, plain, dropped, corrected, exam, .. } = &banks[first];
    let bank = UnlockedBank { plain, key: &open.key, fingerprint: code.bank };
    let form = Form::recover(bank, code).ok_or(ResultsError::DamagedFormCode)?;
    let marks_available = banks[first].marks_available()?;
    let is_as_packed = plain.model().is_some() && dropped.is_empty() && corrected.is_empty();
    let conversion = if is_as_packed { conversion_table(plain, form.items()) } else { Vec::new() };
    let sorted = |items: &[ItemId]| std::collections::BTreeSet::from_iter(items.to_vec());
    let suits = |marker: &Marker<'_>| {
        marker.open.bank.fingerprint() == code.bank
            && (plain.model().is_some() || sorted(&marker.form) == sorted(form.items()))
    };
    let marker = banks.iter().position(suits).unwrap_or(banks.len());
    if marker == banks.len() {
        let own = Marker::new(open, plain.clone(), dropped.clone(), form.items().into(), corrected.clone());
        banks.push(Marker { exam: *exam, ..own });
    }
    Ok(PrintedForm { form, marker, marks_available, conversion })
}

impl Sitting {
    /// A blank counts as wrong whatever the rule for unfinished exams, since every question was in the examinee's hands.
    fn on_paper(
        examinee: &str,
        sheet: &AnswerSheet,
        printed: &PrintedForm,
        marker: &Marker<'_>,
    ) -> Result<Self> {
        let (code, stop_reason) = (&printed.form.code, StopReason::HandedIn);
        // It stays the same when an answer is corrected, so that new slips may replace the old.
        let digest = Sha256::digest([&code.bank.to_le_bytes(), examinee.as_bytes()].concat());
        let id = SittingId(std::array::from_fn(|at| digest[at]));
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
            examinee: examinee.into(),
            id,
            estimate: None,
            score: None,
            grade: None,
            answered: 0,
            stop_reason,
            counts: false,
            flags: [Flag::Paper].into_iter().chain((!is_graded).then_some(Flag::Incomplete)).collect(),
            seconds: 0,
            unix_time: None,
            wrong_texts: typed::wrong_among(replies, &answers, marker),
            answers,
            forfeited: blank.clone(),
            written: sheet.written.iter().map(|it| if it.0 { ON_PAPER } else { "" }.into()).collect(),
            marks: None,
            topics: Vec::new(),
            unmarked: Vec::new(),
            unreached: blank,
            closing: None,
            dropped,
            former_ids: Vec::new(),
            bank: printed.marker,
            journal: 0,
            number: 0,
            facts: postcard::to_allocvec(&(examinee, code, &sheet.replies, marks))
                .expect("texts and lists always encode"),
        };
        let bank = marker.as_corrected();
        sitting.score(marker, &receipt, &receipt.report::<{ Drm::MAX_WIDTH }>(&bank)?, is_graded)?;
        Ok(sitting)
    }
}
