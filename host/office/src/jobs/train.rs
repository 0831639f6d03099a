//! From past responses to a model.

use std::path::PathBuf;

use thetabox_core::ModelKind;
use thetabox_files::outputs::check_outputs;
use thetabox_files::{Notebook, Progress};
use thetabox_stats::model::Model;
use thetabox_stats::responses::Responses;
use thetabox_stats::train::drm::Settings;
use thetabox_stats::train::{Options, train};

use super::ResponseFiles;
use super::inputs::MODEL;
use crate::Result;
use crate::pack::names_by_passage;

/// What to do.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// The responses, and any tables of marks.
    pub responses: ResponseFiles,
    /// Where the model goes.
    pub output: PathBuf,
    /// The model to fit. By default it is that of the anchors or `options`, or a GPCM for partial credit.
    pub kind: Option<ModelKind>,
    /// The DRM's settings, in place of those in `options`. Any other model refuses them.
    pub drm: Option<Settings>,
    /// An earlier model, whose scale is kept.
    pub anchors: Option<PathBuf>,
    /// How to train.
    pub options: Options,
}

/// What was done.
#[derive(Debug)]
pub struct Report {
    /// The model that was written.
    pub model: Model,
    /// What it was trained on.
    pub responses: Responses,
    /// For each of its items, any [drift](thetabox_stats::model::ModelItem::drift_from).
    pub drift: Vec<Option<[f32; 2]>>,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// Calibrates the items, and writes the model.
pub fn run(request: &Request, progress: Progress<'_>) -> Result<Report> {
    let notebook = Notebook::new(progress);
    let progress = notebook.progress();
    check_outputs(&[(Some(&request.output), MODEL)], request.responses.inputs().chain(&request.anchors))?;
    let mut options = request.options.clone();
    options.anchors = request.anchors.as_deref().map(Model::load).transpose()?.or(options.anchors);
    options.kind = request.kind.or(options.anchors.as_ref().map(|old| old.kind)).unwrap_or(options.kind);
    options.may_widen &= request.kind.is_none();
    options.drm = request.drm.unwrap_or(options.drm);
    if options.kind != ModelKind::Drm && request.drm.is_some() {
        return Err(thetabox_stats::Error::DrmSettingsUnused.into());
    }
    options.drm.check().and(options.check())?;
    let of_network = Settings { item_costs: Settings::default().item_costs, ..options.drm };
    if options.anchors.is_some() && of_network != Settings::default() {
        progress.note(
            &"With anchors a DRM keeps the earlier model's network, so of its settings only the items' costs are used.",
        );
    }

    let reader = request.responses.training_reader(&options, options.kind == ModelKind::Gpcm, progress)?;
    if let Some(sheet) = reader.items.as_ref().filter(|_| options.passages.is_empty()) {
        options.passages = names_by_passage(sheet);
    }
    let responses = match &options.anchors {
        Some(old) => old.read_anchored(&request.responses.paths, &reader)?,
        None => Responses::read(&request.responses.paths, &reader)?,
    };
    progress.status(&responses.summary());
    let model = train(&responses, &options, progress)?;
    progress.check()?;
    model.save(&request.output)?;

    let old = options.anchors.as_ref().map(Model::items_by_name).unwrap_or_default();
    let drift =
        model.items.iter().map(|known| known.drift_from(old.get(&*known.item.name)?, model.population.mean));
    Ok(Report { drift: drift.collect(), model, responses, notes: notebook.notes() })
}
