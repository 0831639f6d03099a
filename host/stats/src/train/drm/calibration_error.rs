//! The error in a DRM's curves. Its training gives no covariance, so this follows from the counts of answers.

use statrs::statistics::Statistics;
use thetabox_files::Progress;

use crate::Result;
use crate::model::{Model, ScaleError};
use crate::responses::Responses;
use crate::score::posterior_means;

/// Sets the error of each item that counts in scores.
///
/// A DRM's unit is the SD of its estimates, which their errors make wider than that of true ability. Scores and
/// their standard errors are therefore too small by about half the errors' share of the variance, at any sample size.
pub(crate) fn allow_for_calibration(model: &mut Model, responses: &Responses) -> Result<()> {
    let scores = posterior_means(model, responses, Progress::Hidden)?;
    let error_share = scores.iter().filter_map(|score| Some(f64::from(score.estimate?.se).powi(2))).mean();
    let of_unit = ScaleError { stretch: (0.5 * error_share).powi(2), ..ScaleError::default() };
    for item in model.items.iter_mut().filter(|item| item.scoring_curve().is_some()) {
        let of_sample = item.likely_error(model.kind);
        item.calibration_error =
            (ScaleError::of(of_sample) + of_unit).with_own(f64::from(of_sample.own()) + error_share);
    }
    Ok(())
}
