//! A model's parameters as a table.

use std::path::PathBuf;

use thetabox_files::outputs::{Output, check_outputs};
use thetabox_files::tables::{Cell, TableWriter};
use thetabox_files::{Notebook, Progress};
use thetabox_stats::model::Model;

use crate::Result;
use crate::error::ParametersError;
use crate::exchange::{Dialect, ParameterTable};

const ABILITY_COLUMNS: [&str; 2] = ["id", "theta"];

/// What to do.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// The model.
    pub model: PathBuf,
    /// Whose columns to write.
    pub to: Dialect,
    /// Whether to list the training examinees' abilities in place of the items.
    pub abilities: bool,
    /// Where the table goes.
    pub output: Option<PathBuf>,
}

/// What was done.
#[derive(Debug)]
pub struct Report {
    /// The model that was read.
    pub model: Model,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// Writes a model's items, or the abilities that a DRM learned.
pub fn run(request: &Request, progress: Progress<'_>) -> Result<Report> {
    let notebook = Notebook::new(progress);
    let progress = notebook.progress();
    let kind = if request.abilities {
        Output::Table(&ABILITY_COLUMNS)
    } else {
        Output::TableWith(ParameterTable::is_header)
    };
    let earlier = check_outputs(&[(request.output.as_deref(), kind)], [&request.model])?;
    let model = Model::load(&request.model)?;
    progress.check()?;
    if request.abilities {
        let abilities = &model.drm.as_ref().ok_or(ParametersError::NoAbilities(model.kind))?.abilities;
        earlier.check_examinees(abilities.iter().map(|ability| &*ability.id))?;
        if let Some(output) = &request.output {
            let mut table = TableWriter::create(Some(output), &ABILITY_COLUMNS)?;
            abilities
                .iter()
                .try_for_each(|ability| table.row([Cell::Text(&ability.id), ability.theta.into()]))?;
            table.finish()?;
        }
    } else {
        let table = ParameterTable::new(&model, request.to)?;
        table.notes().iter().for_each(|note| progress.note(note));
        request.output.iter().try_for_each(|output| table.write(Some(output)))?;
    }
    Ok(Report { model, notes: notebook.notes() })
}
