//! Gives a trained DRM the origin and unit of true ability.
//!
//! The network's outputs are estimates, which their errors spread wider than ability. With their SD as the unit, every
//! difference between groups would show too small, by a tenth on twenty items.

use thetabox_core::Curve;
use thetabox_files::Progress;

use super::census::Census;
use super::design::Design;
use super::drm;
use super::irt::{self, Role, Specification};
use crate::model::{Model, Parameters};
use crate::responses::Responses;
use crate::{Error, Result};

/// Moves the curves and the network to the scale on which the examinees' ability has mean 0 and SD 1, and sets the
/// items' errors there. The population keeps its shape.
pub(super) fn standardise(
    model: &mut Model,
    responses: &Responses,
    census: &Census,
    design: &Design,
    progress: Progress,
) -> Result<()> {
    let slope = drm::slope(model).ok_or(Error::DrmIsFlat)?;
    let specification = Specification {
        kind: model.kind,
        common_slope: Some(slope),
        responses,
        score_counts: &census.score_counts,
        design,
        assume: None,
        priors: true,
        guessing_prior: None,
        anchored_population: Some(&model.population),
        most_joint_unknowns: 0,
    };
    let counted = model.items.iter().map(|known| known.scoring_curve().and(known.parameters.as_ref()));
    let roles: Vec<_> = counted.map(|parameters| parameters.map_or(Role::LeftOut, Role::Anchor)).collect();
    let (mean, sd) = irt::ability_moments(&specification, &roles, progress)?;

    let slope = ((slope * sd) as f32).clamp(Parameters::LEAST_DISCRIMINATION, Curve::MAX_DISCRIMINATION);
    let position = |old: f32| ((f64::from(old) - mean) / sd) as f32;
    for known in &mut model.items {
        let difficulty = known.curve().map(|curve| position(curve.difficulty()));
        known.parameters = difficulty
            .map(|b| Parameters::two_pl(slope, b.clamp(-Curve::MAX_DIFFICULTY, Curve::MAX_DIFFICULTY)));
        if known.scoring_curve().is_some() {
            known.calibration_error = known.likely_error(model.kind);
        }
    }
    if let Some(network) = &mut model.drm {
        network.output = network.output.view().iter().map(|weight| weight / sd as f32).collect();
        network.output_bias = position(network.output_bias);
    }
    Ok(())
}
