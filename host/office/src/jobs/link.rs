//! One model on another's scale.

use std::path::PathBuf;
use thetabox_files::Progress;

use thetabox_files::outputs::check_outputs;
use thetabox_stats::link::{Link, LinkMethod, link};
use thetabox_stats::model::Model;

use super::inputs::MODEL;
use crate::Result;
use crate::error::ParametersError;

/// What to do.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// The model to rescale.
    pub new: PathBuf,
    /// The model whose scale is kept.
    pub old: PathBuf,
    /// How to choose the slope and intercept.
    pub method: LinkMethod,
    /// Common items that must not hold the link.
    pub ignore: Vec<String>,
    /// Where the linked model goes.
    pub output: PathBuf,
}

/// What was done.
#[derive(Debug)]
pub struct Report {
    /// The model that was written.
    pub model: Model,
    /// The line between the scales, and the items that disagree with it.
    pub link: Link,
}

/// Rescales the new model, and writes it.
pub fn run(request: &Request, progress: Progress<'_>) -> Result<Report> {
    check_outputs(&[(Some(&request.output), MODEL)], [&request.new, &request.old])?;
    let (new, mut old) = (Model::load(&request.new)?, Model::load(&request.old)?);
    for name in &request.ignore {
        let known = old.items.iter_mut().find(|known| known.item.name == name.trim());
        let missing = || ParametersError::UnknownIgnored { model: request.old.clone(), item: name.clone() };
        known.ok_or_else(missing)?.parameters = None;
    }
    let (model, link) = link(&new, &old, request.method)?;
    progress.check()?;
    model.save(&request.output)?;
    Ok(Report { model, link })
}
