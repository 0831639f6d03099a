//! From responses to a model.

pub mod drm;

mod calibrate;
mod census;
mod design;
mod drm_unit;
mod irt;
mod options;
mod partition;
mod parts;
mod regression;
mod screening;
mod testlets;
mod uninformative;

use census::Census;
use design::Design;
pub use options::{Assumption, Grouping, GuessingPrior, Options};
use parts::Parts;
use thetabox_core::ModelKind;
use thetabox_files::Progress;

use crate::Result;
use crate::model::Model;
use crate::responses::Responses;

/// Beyond this many unknowns the whole information matrix takes many times as long as the fit.
const MOST_JOINT_UNKNOWNS: usize = 3200;
/// In a model that only predicts, standard errors serve only to turn the modes of slopes into means.
const MOST_JOINT_UNKNOWNS_TO_PREDICT: usize = 300;

/// Calibrates the items of `responses`, and flags those that should not be used.
///
/// ```
/// use thetabox_stats::train::{Options, train};
/// use thetabox_core::ModelKind;
/// # let (_, responses) = thetabox_stats::synthetic::sample();
///
/// let options = Options { kind: ModelKind::Rasch, ..Options::default() };
/// let model = train(&responses, &options, thetabox_stats::Progress::Hidden)?;
/// let difficulty = |item: usize| model.items[item].curve().unwrap().difficulty();
/// assert!(difficulty(0) < difficulty(9));
/// # Ok::<(), thetabox_stats::Error>(())
/// ```
pub fn train(responses: &Responses, options: &Options, progress: Progress) -> Result<Model> {
    // A fit has hundreds of short parallel steps. From outside the pool, each would put this thread to sleep.
    rayon::scope(|_| train_within(responses, options, MOST_JOINT_UNKNOWNS, progress))
}

/// As [`train`], for a model whose standard errors nobody will read.
pub(crate) fn train_to_predict(
    responses: &Responses,
    options: &Options,
    progress: Progress,
) -> Result<Model> {
    train_within(responses, options, MOST_JOINT_UNKNOWNS_TO_PREDICT, progress)
}

fn train_within(
    responses: &Responses,
    options: &Options,
    most_joint_unknowns: usize,
    progress: Progress,
) -> Result<Model> {
    let options = &options.applied_to(responses)?;
    options.check()?;
    let census = Census::take(responses, options.kind)?;
    let old = options.anchors.as_ref();
    let mut model = if options.kind == ModelKind::Drm && old.is_none() {
        let (mut model, design) = train_networks(responses, &census, options, progress)?;
        drm_unit::standardise(&mut model, responses, &census, &design, progress)?;
        model
    } else {
        calibrate::calibrate(responses, &census, options, most_joint_unknowns, progress)?
    };
    options.withdraw_from(&mut model);
    if let Some(old) = old {
        drm::keep_network(&mut model, old, responses, &options.drm, progress)?;
    }
    testlets::add_to(&mut model, &options.passages, old, responses, progress)?;
    Ok(model)
}

/// A DRM whose curves stay on the scale of its trained abilities, so that the two predict answers as in the paper.
pub(crate) fn train_for_raw_outputs(
    responses: &Responses,
    options: &Options,
    progress: Progress,
) -> Result<Model> {
    options.check()?;
    Ok(train_networks(responses, &Census::take(responses, options.kind)?, options, progress)?.0)
}

/// A DRM with its items flagged, and the groups that its forms show.
fn train_networks(
    responses: &Responses,
    census: &Census,
    options: &Options,
    progress: Progress,
) -> Result<(Model, Design)> {
    let mut model = drm::fit(responses, &options.drm, options.seed, progress)?;
    let parts = Parts::find(responses, &census.varies, &[]);
    let design = Design::new(responses, &parts, &options.grouping, Some(Assumption::EquivalentForms), true)?;
    let findings = screening::screen(&model, responses, &design, true)?;
    for (item, (known, finding)) in model.items.iter_mut().zip(findings).enumerate() {
        known.flags.extend(census.flag(item).into_iter().chain(finding.flags()));
    }
    let parts = parts.count();
    if parts > 1 {
        model.notes.push(format!(
            "{} {parts} parts that share no item and no examinee. A DRM assumes that their forms are equally hard, so \
             higher scores mean abler examinees.",
            Model::ASSUMED_LINK
        ));
    }
    Ok((model, design))
}
