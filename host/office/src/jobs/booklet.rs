//! An ordered-item booklet, for setting cut scores by the bookmark method.

use std::path::PathBuf;

use thetabox_files::disk::write_file;
use thetabox_files::outputs::{Output, PageKind, check_outputs};
use thetabox_files::text::fold;
use thetabox_files::{Notebook, Progress};
use thetabox_stats::model::Model;

use super::inputs::{beside, questions_to_ask};
use crate::Result;
use crate::cuts::{Booklet, CutsNote, Design, USUAL_GRADE, booklet_page, is_template, write_template};
use crate::exam::Exam;

/// What to do.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// The model.
    pub model: PathBuf,
    /// The questions. Without them, a page has only its item's name.
    pub items: Option<PathBuf>,
    /// Whether to leave out the questions that cannot be shown, in place of stopping.
    pub skip_unsupported: bool,
    /// The rules that give a title, a scale and the names of grades.
    pub exam: Option<PathBuf>,
    /// The grades to set, lowest first; by default the exam's, or `pass`.
    pub grades: Vec<String>,
    /// What the booklet is to be like.
    pub design: Design,
    /// Where it goes.
    pub output: PathBuf,
    /// Where the empty table for the panel goes; for `booklet.html`, by default `booklet-bookmarks.xlsx`.
    pub bookmarks: Option<PathBuf>,
}

/// What was done.
#[derive(Debug)]
pub struct Report {
    /// The pages.
    pub booklet: Booklet,
    /// Where the empty table went.
    pub bookmarks: PathBuf,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// Orders the items, and writes the booklet and the table for its bookmarks.
pub fn run(request: &Request, progress: Progress<'_>) -> Result<Report> {
    let notebook = Notebook::new(progress);
    let progress = notebook.progress();
    let bookmarks = request.bookmarks.clone().unwrap_or_else(|| beside(&request.output, "-bookmarks.xlsx"));
    let outputs = [
        (Some(&*request.output), Output::Page(PageKind::Booklet)),
        (Some(&bookmarks), Output::TableWith(is_template)),
    ];
    check_outputs(&outputs, request.items.iter().chain(&request.exam).chain([&request.model]))?
        .check_no_rows("a panel's bookmarks")?;
    let model = Model::load(&request.model)?;
    let exam = request.exam.as_deref().map(Exam::read).transpose()?.unwrap_or_default();
    let survey =
        request.items.as_deref().map(|path| questions_to_ask(path, request.skip_unsupported, progress));
    let sheet = survey.transpose()?.map(|survey| survey.sheet);
    if sheet.is_none() {
        progress.note(&CutsNote::NoWording);
    }
    let booklet = Booklet::new(&model, sheet.as_ref(), &request.design, progress)?;
    let grades = grades(&request.grades, &exam);
    let page = booklet_page(&booklet, &model, sheet.as_ref(), &exam, &grades)?;
    if let Some(old) = Booklet::read(&request.output).ok().filter(|old| old.label() != booklet.label()) {
        progress.note(&format!(
            "this replaces booklet {}, whose pages differ, so hand out no copy of it",
            old.label()
        ));
    }
    progress.check()?;
    write_template(&bookmarks, &booklet, &grades)?;
    write_file(&request.output, page.as_bytes())?;
    Ok(Report { booklet, bookmarks, notes: notebook.notes() })
}

fn grades(given: &[String], exam: &Exam) -> Vec<String> {
    let (mut stated, mut seen) = (Vec::from_iter(&exam.grades), foldhash::HashSet::default());
    stated.sort_by(|one, other| one.1.total_cmp(other.1));
    let names =
        if given.is_empty() { stated.into_iter().map(|it| it.0).collect() } else { Vec::from_iter(given) };
    let names = names.into_iter().map(|name| name.trim().to_owned());
    let names: Vec<String> = names.filter(|name| !name.is_empty() && seen.insert(fold(name))).collect();
    if names.is_empty() { vec![USUAL_GRADE.into()] } else { names }
}
