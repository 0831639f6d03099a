//! From responses to scores.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use thetabox_core::Method;
use thetabox_files::outputs::{Output, check_outputs};
use thetabox_files::tables::Table;
use thetabox_files::{Notebook, Progress};
use thetabox_stats::model::Model;
use thetabox_stats::responses::Responses;
use thetabox_stats::score::{Score, score};

use super::ResponseFiles;
use super::inputs::require_ids;
use crate::error::ResultsError;
use crate::exam::Exam;
use crate::paper::is_template;
use crate::responses::ReadOptions;
use crate::roster::{Roster, person_columns};
use crate::scores::{Grading, ScoreTable, is_header, own_columns};
use crate::{Error, Result};

/// No table that a person typed is larger, and a larger workbook would take long to open twice.
const LARGEST_TYPED_TABLE: u64 = 1 << 20;

/// What to do.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// The model.
    pub model: PathBuf,
    /// The responses, and any tables of marks.
    pub responses: ResponseFiles,
    /// The rules that give a scale and grades.
    pub exam: Option<PathBuf>,
    /// A table of names, classes and the like, which follow the scores.
    pub roster: Option<PathBuf>,
    /// How to estimate ability. By default it is as the rules say, or else by the posterior mean.
    pub method: Option<Method>,
    /// Where the table goes.
    pub output: Option<PathBuf>,
}

/// What was done.
#[derive(Debug)]
pub struct Report {
    /// The estimator that was used.
    pub method: Method,
    /// What was scored.
    pub responses: Responses,
    /// One for each of its rows.
    pub scores: Vec<Score>,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// Estimates each examinee's ability, and writes the table of scores.
pub fn run(request: &Request, progress: Progress<'_>) -> Result<Report> {
    let notebook = Notebook::new(progress);
    let progress = notebook.progress();
    let inputs =
        request.responses.inputs().chain([&request.model]).chain(&request.exam).chain(&request.roster);
    let earlier = check_outputs(&[(request.output.as_deref(), Output::TableWith(is_header))], inputs)?;
    let model = Model::load(&request.model)?;
    if let Some(path) = request.responses.paths.iter().find(|path| is_from_paper(path)) {
        return Err(Error::in_file(path, ResultsError::PaperWithModel));
    }
    let exam = request.exam.as_deref().map(Exam::read).transpose()?;
    let grading = exam.as_ref().map(|exam| Grading::new(&model, exam)).transpose()?;
    let method = request.method.or(exam.map(|exam| exam.scoring.method)).unwrap_or(Method::Eap);
    let roster =
        request.roster.as_deref().map(|path| Roster::read_for_results(path, progress)).transpose()?;
    let reader = ReadOptions { person_columns: true, ..request.responses.reader(progress)? };
    let responses = model.read_responses(&request.responses.paths, &reader)?;
    progress.status(&responses.summary());
    earlier.check_examinees(responses.ids().iter())?;
    let scores = score(&model, &responses, method, progress)?;

    let scored = responses.ids().iter().zip(&scores).filter(|(_, score)| score.estimate.is_some());
    let scored = LazyCell::new(|| scored.map(|(id, _)| id).collect::<HashSet<_>>());
    earlier
        .check_rows("theta", "the scores", |theta, row| !theta.is_empty() && !scored.contains(row.text(0)))?;
    drop(scored);
    let mut people = own_columns(&responses, &request.responses.paths);
    if let Some(roster) = &roster {
        require_ids(&responses)?;
        people = person_columns(responses.ids(), people, roster, progress)?;
    }
    progress.check()?;
    if let Some(output) = &request.output {
        let table =
            ScoreTable { ids: responses.ids(), scores: &scores, grading: grading.as_ref(), people: &people };
        earlier.check_columns(output, &table.replaceable_columns())?;
        table.write(Some(output))?;
    }
    Ok(Report { method, responses, scores, notes: notebook.notes() })
}

/// A model whose items are numbered would take the printed numbers for their names.
fn is_from_paper(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.len() <= LARGEST_TYPED_TABLE)
        && Table::read_header(path).is_ok_and(|header| is_template(&header))
}
