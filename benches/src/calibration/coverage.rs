//! How often a new examinee's 95% interval holds their true ability, when the items were calibrated on a sample.
//!
//! Everyone is drawn from N(0, 1), and that is the true scale. No estimate is rescaled to fit it.

use anyhow::Result;
use rayon::prelude::*;
use thetabox::Progress;
use thetabox::exchange::{LinkMethod, link};
use thetabox::model::Model;
use thetabox::score::score;
use thetabox::synthetic::{self, Generator, generator};
use thetabox_core::ModelKind::{self, Drm, Gpcm, Rasch, ThreePl, TwoPl};
use thetabox_core::{Estimate, Method};

use super::{TWENTY_QUESTIONS, abilities, adaptive, fit, items, one_form, percent, sparse};
use crate::markdown::print_header;

/// Each size, with the number of calibrations. A small one's error varies far more.
const SIZES: [(usize, u64); 4] = [(35, 200), (100, 100), (300, 50), (1000, 25)];
const NEW_EXAMINEES: usize = 200;
const FORM: usize = 30;
/// Each form shares 10 items with the next.
const STRIDE: usize = 20;
const USUAL_STOP: &str = "exposure.max_rate = 1";

#[derive(Debug, Clone, Copy)]
enum Data {
    /// This many years, each anchored to the one before.
    Years(usize),
    /// Five years, each calibrated alone and then linked.
    Linked,
    /// Five classes, each on its own form, calibrated together.
    Forms,
    /// 20 of 60 items at random, from three times the examinees.
    Sparse,
    /// 20 of 60 items chosen adaptively, from three times the examinees.
    Adaptive,
}

pub fn run() -> Result<()> {
    print_header(
        "Coverage on the newest form / on adaptive exams from the whole bank",
        "model | calibration | 35 a class | the same, items taken as known | 100 | 300 | 1,000",
    );
    let data = [
        Data::Years(1),
        Data::Years(5),
        Data::Years(10),
        Data::Linked,
        Data::Forms,
        Data::Sparse,
        Data::Adaptive,
    ];
    let kinds =
        [Rasch, ThreePl, Gpcm].into_iter().flat_map(|kind| [1, 5].map(|years| (kind, Data::Years(years))));
    for (kind, data) in data
        .map(|data| (TwoPl, data))
        .into_iter()
        .chain(kinds)
        .chain([1, 5].map(|years| (Drm, Data::Years(years))))
    {
        let mut cells = Vec::new();
        for (size, seeds) in SIZES {
            let trial = |seed| trial(kind, data, size, &mut generator(seed, size as u64));
            let trials: Vec<_> = (0..seeds).into_par_iter().map(trial).collect::<Result<_>>()?;
            let whole = (trials.len() * NEW_EXAMINEES) as f64;
            let share = |at: usize| percent(trials.iter().map(|covered| covered[at] as f64).sum(), whole);
            cells.push(format!("{} / {}", share(0), share(1)));
            cells.extend((size == SIZES[0].0).then(|| format!("{} / {}", share(2), share(3))));
        }
        println!("| {kind} | {data:?} | {} |", cells.join(" | "));
    }
    Ok(())
}

/// The number covered on the form and on adaptive exams, and then the same with the items taken as known.
fn trial(kind: ModelKind, data: Data, size: usize, random: &mut Generator) -> Result<Vec<usize>> {
    let count = match data {
        Data::Years(years) => FORM + (years - 1) * STRIDE,
        Data::Linked | Data::Forms => FORM + 4 * STRIDE,
        Data::Sparse | Data::Adaptive => 60,
    };
    let truth = items(kind, count, 1.2, random);
    let model = calibrate(&truth, data, size, random)?;
    let mut as_known = model.clone();
    as_known.items.iter_mut().for_each(|item| item.calibration_error = Default::default());
    let class = abilities(NEW_EXAMINEES, random);
    let holds = |(estimate, theta): &(Estimate, &f32)| (estimate.theta - *theta).abs() <= 1.96 * estimate.se;
    let (responses, mut covered) = (one_form(&truth, count - FORM..count, &class, random)?, Vec::new());
    for model in [&model, &as_known] {
        let on_form = score(model, &responses, Method::Eap, Progress::Hidden)?
            .into_iter()
            .filter_map(|score| score.estimate);
        for estimates in [on_form.collect(), adaptive(model, &truth, USUAL_STOP, &class, random)?.1] {
            covered.push(estimates.into_iter().zip(&class).filter(holds).count());
        }
    }
    Ok(covered)
}

fn calibrate(truth: &Model, data: Data, size: usize, random: &mut Generator) -> Result<Model> {
    let responses = match data {
        Data::Years(_) | Data::Linked => {
            let mut year = |first: usize, anchors| {
                fit(
                    truth.kind,
                    &one_form(truth, first..first + FORM, &abilities(size, random), random)?,
                    anchors,
                )
            };
            let mut model = year(0, None)?;
            for first in (STRIDE..=truth.items.len() - FORM).step_by(STRIDE) {
                model = match data {
                    Data::Linked => link(&year(first, None)?, &model, LinkMethod::default())?.0,
                    _ => year(first, Some(model))?,
                };
            }
            return Ok(model);
        }
        Data::Forms => synthetic::responses(
            truth,
            &abilities(5 * size, random),
            |row| (row / size * STRIDE..).take(FORM),
            random,
        )?,
        Data::Sparse => sparse(truth, &abilities(3 * size, random), random)?,
        Data::Adaptive => adaptive(truth, truth, TWENTY_QUESTIONS, &abilities(3 * size, random), random)?.0,
    };
    fit(truth.kind, &responses, None)
}
