//! From essays to their scores and feedback.

use std::path::PathBuf;

use thetabox_files::disk::write_file;
use thetabox_files::outputs::{Output, PageKind, check_outputs};
use thetabox_files::text::counted;
use thetabox_files::{Notebook, Progress};

use super::{EssayFile, ToolFiles};
use crate::Result;
use crate::essay::{Essays, Model, Referral, Scored, Scores, Scoring, Traits};

/// What to do.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// The model.
    pub model: PathBuf,
    /// The essays.
    pub essays: EssayFile,
    /// The tools of its training. The encoder need be named only if its folder has moved.
    pub tools: ToolFiles,
    /// Whether to score the essays that are referred to a person too.
    pub score_referred: bool,
    /// Where the table of scores goes.
    pub table: Option<PathBuf>,
    /// Where the table of what moved each score goes.
    pub feedback: Option<PathBuf>,
    /// Where the page goes.
    pub page: Option<PathBuf>,
}

/// What was done.
#[derive(Debug)]
pub struct Report {
    /// What was scored.
    pub essays: Essays,
    /// One for each essay.
    pub rows: Vec<Scored>,
    /// How many essays were referred for each reason, the commonest first.
    pub referrals: Vec<(Referral, usize)>,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// Scores each essay or refers it to a person, and writes the results.
pub fn run(request: &Request, progress: Progress<'_>) -> Result<Report> {
    let notebook = Notebook::new(progress);
    let progress = notebook.progress();
    let model = Model::load(&request.model)?;
    let essays = request.essays.read(&Traits::Named(Vec::new()), &notebook)?;
    let [table, feedback, page] = [&request.table, &request.feedback, &request.page].map(Option::as_deref);
    let outputs = [
        (table, Output::Table(&model.columns(&essays))),
        (feedback, Output::Table(&Scores::FEEDBACK_COLUMNS)),
        (page, Output::Page(PageKind::Feedback)),
    ];
    let earlier =
        check_outputs(&outputs, request.tools.typos.iter().chain([&request.model, &request.essays.path]))?;
    earlier.check_answers(essays.essays.iter().map(|essay| (&*essay.id, &*essay.question)))?;
    if !request.score_referred {
        // The model left these scores empty, so any that are there were filled in by a person.
        earlier.check_rows("referred", "scores for the referred essays", |reason, row| {
            !reason.is_empty() && (1..=model.traits().len()).any(|column| !row.text(column).is_empty())
        })?;
    }

    let scoring = Scoring { feedback: feedback.or(page).is_some(), score_referred: request.score_referred };
    let scores = request
        .tools
        .lend(model.encoder(), progress, |tools| model.score(&essays, scoring, tools, progress))?;
    let referrals = scores.referrals();
    let referred = referrals.iter().map(|(referral, count)| {
        format!("For a person to score: {} ({}).", counted(*count, "essay"), referral.reason())
    });
    referred.chain(model.warnings()).for_each(|note| notebook.remark(&note));
    if feedback.is_some() {
        scores.write_feedback(feedback)?;
    }
    progress.check()?;
    if let Some(page) = page {
        write_file(page, scores.page()?.as_bytes())?;
    }
    if table.is_some() {
        scores.write_table(table)?;
    }
    Ok(Report { rows: scores.rows, essays, referrals, notes: notebook.notes() })
}
