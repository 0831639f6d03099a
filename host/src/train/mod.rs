//! From responses to a model.

pub mod drm;

mod calibrate;
mod census;
mod design;
mod irt;
mod options;
mod partition;
mod parts;
mod regression;
mod screening;
mod uninformative;

use census::Census;
use design::Design;
pub use options::{Assumption, Grouping, GuessingPrior, Options};
use parts::Parts;
use thetabox_core::ModelKind;

use crate::model::Model;
use crate::tables::Responses;
use crate::{Progress, Result};

/// Calibrates the items of `responses`, and flags those that should not be used.
///
/// ```
/// use thetabox::train::{Options, train};
/// use thetabox_core::ModelKind;
/// # let (_, responses) = thetabox::synthetic::sample();
///
/// let options = Options { kind: ModelKind::Rasch, ..Options::default() };
/// let model = train(&responses, &options, thetabox::Progress::Hidden)?;
/// let difficulty = |item: usize| model.items[item].curve().unwrap().difficulty();
/// assert!(difficulty(0) < difficulty(9));
/// # Ok::<(), thetabox::Error>(())
/// ```
pub fn train(responses: &Responses, options: &Options, progress: Progress) -> Result<Model> {
    options.check()?;
    let census = Census::take(responses, options.kind)?;
    if options.kind != ModelKind::Drm {
        return calibrate::calibrate(responses, &census, options, progress);
    }
    let mut model = drm::fit(responses, &options.drm, options.seed, progress)?;
    let parts = Parts::find(responses, &census.varies, &[]);
    let design = Design::new(responses, &parts, &Grouping::Auto, Some(Assumption::EquivalentForms), true)?;
    let findings = screening::screen(&model, responses, &design)?;
    for (item, (known, finding)) in model.items.iter_mut().zip(findings).enumerate() {
        known.flags.extend(census.flag(item).into_iter().chain(finding.flags()));
    }
    drm::allow_for_calibration(&mut model, responses)?;
    let parts = parts.count();
    if parts > 1 {
        model.notes.push(format!(
            "The responses fall into {parts} parts that share no item and no examinee. A DRM assumes that their forms \
             are equally hard, so higher scores mean abler examinees."
        ));
    }
    Ok(model)
}
