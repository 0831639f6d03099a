//! Reruns the experiments of Kinoshita and Ueno's paper, and prints them beside its figures as Markdown.

mod figure;
mod linked_forms;
mod printed;
mod real_data;
mod two_populations;

use anyhow::Result;
use rayon::prelude::*;
use thetabox::Progress;
use thetabox::compare::Candidate;
use thetabox::train::drm::Settings;
use thetabox::train::{Assumption, Grouping, Options, train};
use thetabox_core::{Method, ModelKind};

use crate::designs::{Design, ItemGenerator, Sample, trained_abilities};

const GENERATORS: [ItemGenerator; 2] = [ItemGenerator::Stated, ItemGenerator::Swapped];

pub fn run() -> Result<()> {
    linked_forms::table_2()?;
    two_populations::table_3()?;
    two_populations::table_4()?;
    figure::figure_5()?;
    real_data::table_5()
}

/// The paper's DRM with and without its costs, a one-population 2PL, and thetabox's default.
///
/// An assumption counts only where forms are unlinked, as they also are when a whole class fails every common item.
fn methods(seed: u64) -> [Candidate; 4] {
    let drm = |name: &str, drm| Candidate {
        name: name.into(),
        training: Options { kind: ModelKind::Drm, drm, seed, ..Options::default() },
        raw_outputs: true,
    };
    let two_pl = |name: &str, grouping, assumption| Candidate {
        name: name.into(),
        training: Options { grouping, assume: Some(assumption), seed, ..Options::default() },
        raw_outputs: false,
    };
    [
        drm("DRM", Settings::default()),
        drm("DRM, no costs", Settings::default().without_costs()),
        two_pl("2PL", Grouping::One, Assumption::EquivalentGroups),
        two_pl("default", Grouping::Auto, Assumption::EquivalentForms),
    ]
}

fn estimates(sample: &Sample, method: &Candidate) -> Result<Vec<f64>> {
    let model = train(&sample.responses, &method.training, Progress::Hidden)?;
    if method.raw_outputs { Ok(trained_abilities(&model)) } else { sample.scores(&model, Method::Eap) }
}

/// For each seed, `measure` of a fresh sample.
fn replicate<T: Send>(
    design: Design,
    seeds: u64,
    measure: impl Fn(&Sample, u64) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    (0..seeds).into_par_iter().map(|seed| measure(&design.draw(seed)?, seed)).collect()
}
