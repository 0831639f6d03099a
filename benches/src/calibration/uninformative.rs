//! How often items of pure noise are kept out, and how often sound ones are flagged.

use anyhow::Result;
use rand::RngExt;
use rayon::prelude::*;
use thetabox::model::{Flag, Model, ModelItem, Parameters};
use thetabox::synthetic::{self, Generator, generator};
use thetabox_core::ModelKind::{self, Drm, Gpcm, Rasch, ThreePl, TwoPl};

use super::{TWENTY_QUESTIONS, abilities, adaptive, fit, items, one_form, percent, sparse};
use crate::markdown::print_header;

/// Each number of answers an item, with the number of calibrations.
const SIZES: [(usize, u64); 4] = [(35, 100), (100, 100), (300, 100), (1000, 20)];
/// Every tenth item is noise.
const NOISE_EVERY: usize = 10;

#[derive(Debug, Clone, Copy)]
enum Data {
    /// This many items, with slopes around the second number.
    Form(usize, f32),
    /// 20 of 60 items at random, from three times the examinees.
    Sparse,
    /// 20 of 60 items, chosen as if all were sound, from three times the examinees.
    Adaptive,
    /// A second year on 30 items, anchored to a class of 35 that sat the first 20.
    Anchored,
    /// Five classes streamed by ability, each on its own 30 items, 10 of them shared with the next.
    Streamed,
}

pub fn run() -> Result<()> {
    print_header(
        "Noise kept out / sound items flagged",
        "model | data | 35 answers an item | 100 | 300 | 1,000",
    );
    let kinds = [TwoPl, Rasch, ThreePl, Gpcm, Drm].map(|kind| (kind, Data::Form(30, 1.2)));
    let data = [
        Data::Form(10, 1.2),
        Data::Form(20, 0.8),
        Data::Sparse,
        Data::Adaptive,
        Data::Anchored,
        Data::Streamed,
    ];
    for (kind, data) in kinds.into_iter().chain(data.map(|data| (TwoPl, data))) {
        let cells: Result<Vec<_>> = SIZES.into_iter().map(|size| rates(kind, data, size)).collect();
        println!("| {kind} | {data:?} | {} |", cells?.join(" | "));
    }
    Ok(())
}

fn rates(kind: ModelKind, data: Data, (size, seeds): (usize, u64)) -> Result<String> {
    let models: Vec<Model> = (0..seeds)
        .into_par_iter()
        .map(|seed| calibrate(kind, data, size, &mut generator(seed, 0)))
        .collect::<Result<_>>()?;
    let share = |noise: bool, counts: &dyn Fn(&ModelItem) -> bool| {
        let items = models.iter().flat_map(|model| model.items.iter().enumerate());
        // An adaptive exam asks some items far less than others.
        let seen = items
            .filter(|(at, item)| (at % NOISE_EVERY == 1) == noise && 3 * item.answered >= 2 * size as u64);
        percent(seen.clone().filter(|(_, item)| counts(item)).count() as f64, seen.count() as f64)
    };
    let is_flagged = |item: &ModelItem| item.flags.iter().any(|flag| *flag != Flag::Drifted);
    Ok(format!("{} / {}", share(true, &|item| item.scoring_curve().is_none()), share(false, &is_flagged)))
}

fn calibrate(kind: ModelKind, data: Data, size: usize, random: &mut Generator) -> Result<Model> {
    let (count, slope, examinees) = match data {
        Data::Form(count, slope) => (count, slope, size),
        Data::Sparse | Data::Adaptive => (60, 1.2, 3 * size),
        Data::Anchored => (30, 1.2, size),
        Data::Streamed => (110, 1.2, 5 * size),
    };
    let believed = items(kind, count, slope, random);
    let (truth, mut class) = (with_noise(believed.clone(), random), abilities(examinees, random));
    let responses = match data {
        Data::Form(..) | Data::Anchored => one_form(&truth, 0..count, &class, random)?,
        Data::Sparse => sparse(&truth, &class, random)?,
        Data::Adaptive => adaptive(&believed, &truth, TWENTY_QUESTIONS, &class, random)?.0,
        Data::Streamed => {
            class.sort_by(f32::total_cmp);
            synthetic::responses(&truth, &class, |row| (row / size * 20..).take(30), random)?
        }
    };
    let first_year =
        |random: &mut Generator| fit(kind, &one_form(&truth, 0..20, &abilities(35, random), random)?, None);
    let anchors = matches!(data, Data::Anchored).then(|| first_year(random)).transpose()?;
    fit(kind, &responses, anchors)
}

/// Noise is passed by 20% to 80%, whatever their ability.
fn with_noise(mut model: Model, random: &mut Generator) -> Model {
    const NO_SLOPE: f32 = 0.002;
    for known in model.items.iter_mut().skip(1).step_by(NOISE_EVERY) {
        let passes: f32 = random.random_range(0.2..0.8);
        let difficulty = ((1.0 - passes) / passes).ln() / NO_SLOPE;
        let difficulties = (0..known.item.highest_score()).map(|_| difficulty).collect();
        known.parameters = Some(Parameters { discrimination: NO_SLOPE, difficulties, guessing: 0.0 });
    }
    model
}
