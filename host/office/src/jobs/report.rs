//! A model checked against responses.

use std::path::PathBuf;

use thetabox_files::disk::write_file;
use thetabox_files::outputs::{Output, check_outputs};
use thetabox_files::{Notebook, Progress};
use thetabox_stats::diagnose::{Diagnosis, Options, diagnose};
use thetabox_stats::model::Model;

use super::ResponseFiles;
use super::inputs::{PAGE, file_name};
use crate::Result;
use crate::report::{CalibrationReport, tables};

/// What to do.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// The model.
    pub model: PathBuf,
    /// The responses. The page shows the wording of any questions given with them.
    pub responses: ResponseFiles,
    /// See [`Options::dif`].
    pub dif: Vec<String>,
    /// Where the report with plots goes.
    pub page: Option<PathBuf>,
    /// Where each item's statistics go.
    pub item_table: Option<PathBuf>,
    /// Where each examinee's go.
    pub person_table: Option<PathBuf>,
    /// Where the DIF comparisons go.
    pub dif_table: Option<PathBuf>,
}

/// What was done.
#[derive(Debug)]
pub struct Report {
    /// The findings and statistics.
    pub diagnosis: Diagnosis,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// Diagnoses the model, and writes the page and the tables that were asked for.
pub fn run(request: &Request, progress: Progress<'_>) -> Result<Report> {
    let notebook = Notebook::new(progress);
    let progress = notebook.progress();
    let Request { responses: files, page, item_table, person_table, dif_table, .. } = request;
    let outputs = [
        (page.as_deref(), PAGE),
        (item_table.as_deref(), Output::Table(&tables::ITEM_COLUMNS)),
        (person_table.as_deref(), Output::Table(&tables::EXAMINEE_COLUMNS)),
        (dif_table.as_deref(), Output::Table(&tables::DIF_COLUMNS)),
    ];
    let earlier = check_outputs(&outputs, files.inputs().chain([&request.model]))?;
    let (model, mut reader) = (&Model::load(&request.model)?, files.reader(progress)?);
    reader.attributes.extend_from_slice(&request.dif);
    let responses = &model.read_responses(&files.paths, &reader)?;
    earlier.check_examinees(responses.ids().iter())?;
    let diagnosis = diagnose(model, responses, &Options { dif: request.dif.clone() }, progress)?;

    progress.check()?;
    if let Some(page) = page {
        let sources: Vec<_> = files.paths.iter().map(|path| file_name(path)).collect();
        let title = &format!("{} on {}", file_name(&request.model), sources.join(", "));
        let report = CalibrationReport {
            title,
            model,
            responses,
            diagnosis: &diagnosis,
            sheet: reader.items.as_ref(),
        };
        write_file(page, report.to_html()?.as_bytes())?;
    }
    item_table.iter().try_for_each(|file| tables::write_items(&diagnosis, file))?;
    person_table.iter().try_for_each(|file| tables::write_examinees(&diagnosis, file, responses.ids()))?;
    dif_table.iter().try_for_each(|file| tables::write_dif(&diagnosis, file))?;
    Ok(Report { diagnosis, notes: notebook.notes() })
}
