//! From scored essays to how well a model would agree with their markers.

use std::path::PathBuf;

use thetabox_files::disk::write_file;
use thetabox_files::outputs::{Output, PageKind, check_outputs};
use thetabox_files::{Notebook, Progress};

use super::Training;
use crate::Result;
use crate::essay::{Evaluation, Plan, evaluate};

/// What to do.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// The essays, and how to learn from them.
    pub training: Training,
    /// How to split them.
    pub plan: Plan,
    /// Where the table of each trait's figures goes.
    pub table: Option<PathBuf>,
    /// Where the table of the marker's and the model's scores goes.
    pub scores: Option<PathBuf>,
    /// Where the page goes.
    pub page: Option<PathBuf>,
}

/// What was done.
#[derive(Debug)]
pub struct Report {
    /// The agreement on the essays that were held out.
    pub evaluation: Evaluation,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// Cross-validates a model, and writes the results.
pub fn run(request: &Request, progress: Progress<'_>) -> Result<Report> {
    let notebook = Notebook::new(progress);
    let progress = notebook.progress();
    let Training { essays, traits, tools, options } = &request.training;
    let [table, scores, page] = [&request.table, &request.scores, &request.page].map(Option::as_deref);
    let outputs = [
        (table, Output::Table(&Evaluation::COLUMNS)),
        (scores, Output::Table(&Evaluation::SCORE_COLUMNS)),
        (page, Output::Page(PageKind::Report)),
    ];
    let earlier = check_outputs(&outputs, request.training.inputs())?;
    let essays = essays.read(traits, &notebook)?;
    earlier.check_answers(essays.essays.iter().map(|essay| (&*essay.id, &*essay.question)))?;
    let evaluation =
        tools.lend(None, progress, |tools| evaluate(&essays, &request.plan, options, tools, progress))?;
    evaluation.notes.iter().for_each(|note| notebook.remark(note));
    if table.is_some() {
        evaluation.write_table(table)?;
    }
    if scores.is_some() {
        evaluation.write_scores(scores)?;
    }
    progress.check()?;
    if let Some(page) = page {
        write_file(page, evaluation.page()?.as_bytes())?;
    }
    Ok(Report { evaluation, notes: notebook.notes() })
}
