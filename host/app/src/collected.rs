//! An exam's results as `collect` gives them, remembered until a file changes.

use std::path::PathBuf;
use std::sync::Arc;

use thetabox_office::collect::{Overview, Refusal};
use thetabox_office::jobs::collect::{self as job, Request};

use crate::corrected::{check_corrections, handed_out};
use crate::exam::{CORRECTED, DROPPED, Exam, MARKS, ROSTER, digest, file_name};
use crate::fault::Result;
use crate::visit::Visit;
use crate::work::locked;

#[derive(Default)]
pub struct Collected {
    /// The request that gave it, with no outputs. It has no bank if nothing was handed out.
    pub request: Request,
    pub overview: Overview,
    pub absent: Vec<String>,
    pub refused: Vec<Refusal>,
    pub notes: Vec<String>,
}

impl Collected {
    /// The results before any correction or mark.
    pub fn as_sat(visit: &Visit, exam: &Exam) -> Result<Arc<Self>> {
        Self::of(visit, exam, "as sat", request(exam.banks(), exam)?, &[ROSTER])
    }

    /// The results that count. Banks that nobody sat are left out, since a correction need not fit them.
    pub fn scored(visit: &Visit, exam: &Exam) -> Result<Arc<Self>> {
        let as_sat = Self::as_sat(visit, exam)?;
        let (items, marks, dropped) = (exam.existing(CORRECTED)?, exam.existing(MARKS)?, dropped(exam)?);
        let marks = Vec::from_iter(marks.filter(|_| !as_sat.overview.written.is_empty()));
        if as_sat.overview.standings.is_empty() || (items.is_none() && marks.is_empty() && dropped.is_empty())
        {
            return Ok(as_sat);
        }
        let banks = as_sat.banks_sat(exam);
        if items.is_some() && banks.len() > 1 {
            let mut versions = handed_out(exam, &banks)?;
            versions.retain(|item| !dropped.contains(&item.name));
            check_corrections(exam, &versions, "fault.versionsDiffer")?;
        }
        let request = Request { items, marks, dropped, ..request(banks, exam)? };
        Self::of(visit, exam, "scored", request, &[ROSTER, CORRECTED, MARKS])
    }

    pub fn banks_sat(&self, exam: &Exam) -> Vec<PathBuf> {
        let was_sat = |bank: &PathBuf| self.overview.standings.iter().any(|it| it.bank == file_name(bank));
        exam.banks().into_iter().filter(was_sat).collect()
    }

    /// The number of pupils with a sitting that counts.
    pub fn pupils(&self) -> usize {
        self.overview.standings.iter().filter(|standing| standing.counts).count()
    }

    /// `edited` are told by their contents, since two edits can fall within one tick of a file's clock.
    fn of(
        visit: &Visit,
        exam: &Exam,
        what: &'static str,
        request: Request,
        edited: &[&str],
    ) -> Result<Arc<Self>> {
        if !request.bank.exists() {
            return Ok(Arc::default());
        }
        let stamp =
            |path: &PathBuf| format!("{:?}", path.metadata().map(|it| (it.len(), it.modified().ok())).ok());
        let stamps = request.results.iter().chain([&request.bank]).map(stamp);
        let stamp = digest(stamps.chain([format!("{request:?}"), exam.digest(edited)?]));
        if let Some(known) = visit.office.recall(exam, what, &stamp) {
            return Ok(known);
        }
        let _turn = locked(&visit.office.collecting);
        if let Some(known) = visit.office.recall(exam, what, &stamp) {
            return Ok(known);
        }
        let keys = &mut &visit.office.keyring;
        let (report, overview) = job::run_and_read(&request, keys, visit.progress(), |it| it.overview())?;
        let job::Report { absent, refused, notes, .. } = report;
        Ok(visit.office.remember(exam, what, &stamp, Self { request, overview, absent, refused, notes }))
    }
}

fn request(mut banks: Vec<PathBuf>, exam: &Exam) -> Result<Request> {
    let bank = banks.pop().unwrap_or_default();
    Ok(Request {
        bank,
        results: [banks, exam.result_files()].concat(),
        roster: exam.existing(ROSTER)?,
        ..Request::default()
    })
}

/// The names of the questions that are scored without.
pub fn dropped(exam: &Exam) -> Result<Vec<String>> {
    Ok(String::from_utf8_lossy(&exam.read(DROPPED)?)
        .lines()
        .filter(|it| !it.is_empty())
        .map(Into::into)
        .collect())
}
