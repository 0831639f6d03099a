//! From responses to a model.

pub mod drm;

mod booklets;
mod calibrate;
mod census;
mod design;
mod irt;
mod options;
mod partition;
mod screening;

use census::Census;
use design::Parts;
pub(crate) use design::booklet_of_each_form;
pub use options::{Assumption, Grouping, GuessingPrior, Options};
use thetabox_core::ModelKind;

use crate::model::Model;
use crate::tables::Responses;
use crate::{Progress, Result};

/// Calibrates the items of `responses`, and flags those that should not be used.
///
/// ```
/// use thetabox::{Progress, model::Parameters, synthetic, train};
///
/// let items = (0..20).map(|item| Parameters::two_pl(1.0, item as f32 / 10.0 - 1.0));
/// let truth = synthetic::model(thetabox_core::ModelKind::TwoPl, items);
/// let mut random = synthetic::generator(1, 0);
/// let abilities: Vec<f32> = (0..1000).map(|_| synthetic::normal(&mut random, 0.0, 1.0)).collect();
/// let responses = synthetic::responses(&truth, &abilities, |_| 0..20, &mut random)?;
///
/// let model = train::train(&responses, &train::Options::default(), Progress::Hidden)?;
/// assert!((model.items[0].curve().unwrap().difficulty() + 1.0).abs() < 0.3);
/// # Ok::<(), thetabox::Error>(())
/// ```
pub fn train(responses: &Responses, options: &Options, progress: Progress) -> Result<Model> {
    options.check()?;
    let census = Census::take(responses, options.kind)?;
    if options.kind != ModelKind::Drm {
        return calibrate::calibrate(responses, &census, options, progress);
    }
    let mut model = drm::fit(responses, &options.drm, options.seed, progress)?;
    let suspicions = screening::screen(&model, responses)?;
    for (item, (known, suspicion)) in model.items.iter_mut().zip(suspicions).enumerate() {
        known.flags.extend(census.flag(item).into_iter().chain(suspicion));
    }
    let parts = Parts::find(responses, &census.varies, &[]).count();
    if parts > 1 {
        model.notes.push(format!(
            "The responses fall into {parts} parts that share no item and no examinee. A DRM assumes that their forms \
             are equally hard, so higher scores mean abler examinees."
        ));
    }
    Ok(model)
}
