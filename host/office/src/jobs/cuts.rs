//! From a panel's bookmarks or Angoff ratings to cut scores.

use std::path::PathBuf;

use thetabox_files::disk::write_file;
use thetabox_files::outputs::check_outputs;
use thetabox_files::{Notebook, Progress};
use thetabox_stats::model::Model;

use super::ResponseFiles;
use super::inputs::PAGE;
use crate::cuts::{
    Booklet, Bookmark, Cohort, CutsNote, Metric, Panel, Rated, Standard, Unit, angoff, bookmarks, panel_page,
};
use crate::error::CutsError;
use crate::exam::Exam;
use crate::questions::ItemSheet;
use crate::{Error, Result};

/// What to do.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// The model. Without one, ratings give cuts in marks.
    pub model: Option<PathBuf>,
    /// The panel's table.
    pub panel: PathBuf,
    /// Its sheet, in a workbook.
    pub sheet: Option<String>,
    /// Its columns, panelists and items to leave out.
    pub ignore: Vec<String>,
    /// The booklet, if the table has bookmarks. Otherwise it has Angoff ratings.
    pub booklet: Option<PathBuf>,
    /// Which page a bookmark names.
    pub bookmark: Bookmark,
    /// What a rating with no percent sign is; by default the only unit that fits.
    pub unit: Option<Unit>,
    /// The round that counts; by default each grade's last.
    pub round: Option<u32>,
    /// The exam's rules.
    pub exam: Option<PathBuf>,
    /// The exam's questions, and any responses to try the cuts on in place of the model's population.
    pub responses: ResponseFiles,
    /// With no model, a table of scores to try them on.
    pub scores: Option<PathBuf>,
    /// Where the page for the panel goes.
    pub page: Option<PathBuf>,
}

/// What was done.
#[derive(Debug)]
pub struct Report {
    /// The cuts, and what they would do.
    pub standard: Standard,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// Works out the cuts, tries them on examinees, and writes the page.
pub fn run(request: &Request, progress: Progress<'_>) -> Result<Report> {
    let notebook = Notebook::new(progress);
    let progress = notebook.progress();
    let Request { model, panel, booklet, exam, responses: files, scores, page, .. } = request;
    let inputs = [model, booklet, exam, scores].into_iter().flatten().chain([panel]).chain(files.inputs());
    check_outputs(&[(page.as_deref(), PAGE)], inputs)?;
    match model {
        None if booklet.is_some() => return Err(CutsError::BookletWithoutModel.into()),
        None if !files.paths.is_empty() => return Err(CutsError::ResponsesWithoutModel.into()),
        Some(_) if scores.is_some() => return Err(CutsError::ScoresWithModel.into()),
        Some(_) if exam.is_none() => progress.note(&CutsNote::UsualScale),
        _ => {}
    }
    let model = model.as_deref().map(Model::load).transpose()?;
    let exam = exam.as_deref().map(Exam::read).transpose()?.unwrap_or_default();
    let reader = files.reader(progress)?;
    let (mut standard, items) = judged(request, model.as_ref(), reader.items.as_ref(), &exam, progress)?;
    standard.note_doubts(&exam, progress);
    let exam = &standard.applied_to(&exam).map_err(|cause| Error::in_file(panel, cause))?;
    let cohort = match (&model, scores) {
        (Some(model), _) if files.paths.is_empty() => {
            Some(Cohort::of_population(model, reader.items.as_ref(), exam, progress)?)
        }
        (Some(model), _) => {
            Some(Cohort::of_responses(model, &model.read_responses(&files.paths, &reader)?, exam, progress)?)
        }
        (None, Some(scores)) => Some(Cohort::of_marks(scores, &items, progress)?),
        (None, None) => None,
    };
    match &cohort {
        Some(cohort) => cohort.try_out(&mut standard),
        None => progress.note(&CutsNote::NoImpact),
    }
    progress.check()?;
    if let Some(page) = page {
        write_file(page, panel_page(&standard, cohort.as_ref(), &exam.title, &notebook.notes())?.as_bytes())?;
    }
    Ok(Report { standard, notes: notebook.notes() })
}

/// The panel's cuts, and for ratings the items of the exam.
fn judged<'m>(
    request: &Request,
    model: Option<&'m Model>,
    sheet: Option<&ItemSheet>,
    exam: &Exam,
    progress: Progress<'_>,
) -> Result<(Standard, Rated<'m>)> {
    let Request { panel: path, ignore, round, .. } = request;
    let table = Panel::open(path, request.sheet.as_deref(), progress)?;
    let scale = model.map(|model| Metric::of(model, exam)).transpose()?;
    if let (Some(file), Some(model), Some(metric)) = (&request.booklet, model, scale) {
        let booklet = Booklet::read(file)?;
        booklet.check_model(model, file)?;
        let panel = Panel::read(&table, None, ignore, progress)?;
        let grades = bookmarks(&panel, &booklet, request.bookmark, &metric, progress)?;
        let standard =
            Standard::new(Some(booklet.probability), booklet.items(), metric, grades, *round, path)?;
        return Ok((standard, Rated::default()));
    }
    let known = match (model, sheet) {
        (Some(model), _) => Rated::of_model(model),
        (None, Some(sheet)) => Rated::of_form(sheet, exam, progress)?,
        (None, None) => Rated::default(),
    };
    let panel = Panel::read(&table, Some(&known), ignore, progress)?;
    let ratings = angoff(&panel, &known, request.unit, scale, progress)?;
    let standard = Standard::new(None, ratings.items.len(), ratings.metric, ratings.grades, *round, path)?;
    Ok((standard, if sheet.is_some() { known } else { ratings.items }))
}
