//! Years on one scale: groups under a DRM, drift, the recovery of a gain and of new items, and the link's error.

use std::ops::Range;

use anyhow::Result;
use rayon::prelude::*;
use thetabox::exchange::{LinkMethod, Occasion, link, link_error};
use thetabox::model::{Flag, Model, Parameters};
use thetabox::synthetic::{self, Generator, generator, normal, normal_population};
use thetabox::tables::Responses;
use thetabox_core::ModelKind::{self, Drm, Rasch, TwoPl};

use super::{fit, one_form};
use crate::markdown::{cells, print_header};

const GAIN: f32 = 0.5;
/// Each model, with the SD of the true items' log slopes.
const MODELS: [(ModelKind, f32); 4] = [(Drm, 0.0), (Drm, 0.3), (Rasch, 0.3), (TwoPl, 0.3)];

#[derive(clap::Args)]
pub struct Args {
    /// Replications of each row
    #[arg(long, default_value_t = 200)]
    seeds: u64,
    /// Only this table
    #[arg(long, value_parser = ["groups", "years", "link"])]
    only: Option<String>,
}

pub fn run(Args { seeds, only }: Args) -> Result<()> {
    let tables: [fn(u64) -> Result<()>; 3] = [groups, years, links];
    let named = ["groups", "years", "link"].into_iter().zip(tables);
    named
        .filter(|(name, _)| only.as_deref().is_none_or(|only| only == *name))
        .try_for_each(|(_, table)| table(seeds))
}

fn bank(count: usize, spread: f32, random: &mut Generator) -> Model {
    let item = |_| Parameters::two_pl(1.2 * normal(random, 0.0, spread).exp(), normal(random, 0.0, 1.0));
    synthetic::model(TwoPl, (0..count).map(item))
}

/// Abilities with exactly this mean and an SD of 1, so that only calibration and the answers add error.
fn cohort(size: usize, mean: f32, random: &mut Generator) -> Vec<f32> {
    let drawn: Vec<f64> = super::abilities(size, random).into_iter().map(f64::from).collect();
    thetabox::compare::statistics::standardised(&drawn).into_iter().map(|z| mean + z as f32).collect()
}

fn mean_over<const N: usize>(
    seeds: u64,
    measure: impl Fn(&mut Generator) -> Result<[f64; N]> + Sync,
) -> Result<[f64; N]> {
    let runs: Vec<_> =
        (0..seeds).into_par_iter().map(|seed| measure(&mut generator(seed, 0))).collect::<Result<_>>()?;
    Ok(std::array::from_fn(|index| runs.iter().map(|run| run[index]).sum::<f64>() / seeds as f64))
}

/// Everyone's answers in one table: each cohort on its own form.
fn together(
    truth: &Model,
    cohorts: &[Vec<f32>],
    forms: &[Range<usize>],
    random: &mut Generator,
) -> Result<Responses> {
    Ok(synthetic::responses(truth, &cohorts.concat(), |row| forms[row / cohorts[0].len()].clone(), random)?)
}

fn groups(seeds: u64) -> Result<()> {
    print_header(
        "Two groups of 500 in a DRM's calibration, 0.500 of the whole SD apart",
        "items | common | SD of log slopes | gap found | SD found",
    );
    for ((length, common), spread) in
        [(10, 10), (20, 20), (40, 40), (30, 10), (30, 5)].into_iter().flat_map(|it| [(it, 0.0), (it, 0.3)])
    {
        let found = mean_over(seeds, |random| {
            let truth = bank(2 * length - common, spread, random);
            let within = (1.0 - GAIN * GAIN / 4.0).sqrt();
            let cohorts = [-0.5, 0.5].map(|side| {
                cohort(500, 0.0, random).into_iter().map(|z| side * GAIN + within * z).collect::<Vec<_>>()
            });
            let responses =
                together(&truth, &cohorts, &[0..length, length - common..2 * length - common], random)?;
            let model = fit(Drm, &responses, None)?;
            let of = |group| normal_population(&model, &responses.filtered(|row, _| row / 500 == group));
            Ok([of(1)?.0 - of(0)?.0, normal_population(&model, &responses)?.1])
        })?;
        println!("| {length} | {common} | {spread} | {} |", cells(found));
    }
    Ok(())
}

fn years(seeds: u64) -> Result<()> {
    print_header(
        "Forms of 30 items that share 15, and a cohort that is abler by 0.500",
        "model | SD of log slopes | examinees a year | gain found | its RMSE | new items: bias in b | RMSE | \
         any false alarm | finds a shift of 0.3 | 0.5 | 1",
    );
    for ((kind, spread), size) in MODELS.into_iter().flat_map(|it| [100, 500, 3000].map(|size| (it, size))) {
        let [gain, gain_square, bias, square, rates @ ..] = mean_over(seeds, |random| {
            let truth = bank(45, spread, random);
            let old = fit(kind, &one_form(&truth, 0..30, &cohort(size, 0.0, random), random)?, None)?;
            let unit = f64::from(old.population.sd);
            let mut next_year = |shift: f32| {
                let (mut truth, leaked) = (truth.clone(), truth.items[15].curve().expect("it is made up"));
                truth.items[15].parameters =
                    Some(Parameters::two_pl(leaked.discrimination(), leaked.difficulty() - shift));
                fit(kind, &one_form(&truth, 15..45, &cohort(size, GAIN, random), random)?, Some(old.clone()))
            };
            let new = next_year(0.0)?;
            let by_name = new.items_by_name();
            let errors = truth.items[30..].iter().filter_map(|known| {
                let found = by_name[&*known.item.name].usable_curve()?.difficulty();
                Some(f64::from(found) / unit - f64::from(known.curve()?.difficulty()))
            });
            let errors: Vec<f64> = errors.collect();
            let mean =
                |power| errors.iter().map(|error| error.powi(power)).sum::<f64>() / errors.len() as f64;
            let mut finds = |shift| -> Result<f64> {
                Ok(next_year(shift)?.items_by_name()["q16"].flags.contains(&Flag::Drifted).into())
            };
            let gain = f64::from(new.groups[0].mean) / unit;
            let alarm = new.items.iter().any(|known| known.flags.contains(&Flag::Drifted));
            let gain_square = (gain - f64::from(GAIN)).powi(2);
            Ok([gain, gain_square, mean(1), mean(2), alarm.into(), finds(0.3)?, finds(0.5)?, finds(1.0)?])
        })?;
        let recovery = cells([gain, gain_square.sqrt(), bias, square.sqrt()]);
        println!("| {kind} | {spread} | {size} | {recovery} | {} |", cells(rates));
    }
    Ok(())
}

/// How the years come to be on one scale.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Route {
    Anchored,
    Linked,
    /// One calibration of all the years' answers.
    Together,
    /// One calibration, in which everyone answered every item.
    OneSample,
}

fn links(seeds: u64) -> Result<()> {
    use Route::*;
    print_header(
        "The error that a change of form leaves in a gain of 0.500; forms of 30 items",
        "model | SD of log slopes | route | years | common items | examinees a year | stated | found | found ÷ stated | \
         found, with the unit's error",
    );
    let designs = [
        (Anchored, 2, 10, 200),
        (Anchored, 2, 10, 1000),
        (Anchored, 2, 20, 200),
        (Anchored, 3, 10, 200),
        (Together, 2, 10, 200),
        (Together, 3, 10, 200),
        (OneSample, 2, 10, 200),
        (Linked, 2, 10, 200),
    ];
    for ((kind, spread), (route, years, common, size)) in
        MODELS.into_iter().flat_map(|it| designs.map(|design| (it, design)))
    {
        if kind == Rasch || (kind == Drm && route == Linked) {
            continue;
        }
        let forms: Vec<_> = (0..years).map(|year| year * (30 - common)..year * (30 - common) + 30).collect();
        let [stated, found, whole] = mean_over(seeds, |random| {
            let truth = bank(forms[years - 1].end, spread, random);
            let mean = |year: usize| GAIN * year as f32 / (years - 1) as f32;
            let cohorts: Vec<_> = (0..years).map(|year| cohort(size, mean(year), random)).collect();
            let [first, last] = calibrate(kind, route, &truth, &cohorts, &forms, random)?;
            // Fresh cohorts, so large that their own answers add next to no error.
            let [weaker, abler] = [0.0, GAIN].map(|mean| cohort(20_000, mean, random));
            let before = one_form(&truth, forms[0].clone(), &weaker, random)?;
            let unchanged = one_form(&truth, forms[0].clone(), &abler, random)?;
            let now = one_form(&truth, forms[years - 1].clone(), &abler, random)?;
            let stated = link_error(
                Occasion { model: &first, responses: &before },
                Occasion { model: &last, responses: &now },
            )?;
            let end = normal_population(&last, &now)?.0;
            // Calibrated together, the years' differences are part of the unit.
            let between =
                (0..years).map(|year| (mean(year) - GAIN / 2.0).powi(2)).sum::<f32>() / years as f32;
            let unit = if matches!(route, Together | OneSample) { (1.0 + between).sqrt() } else { 1.0 };
            let whole = end - normal_population(&first, &before)?.0 - f64::from(GAIN / unit);
            Ok([stated, end - normal_population(&first, &unchanged)?.0, whole].map(|error| error * error))
        })?
        .map(f64::sqrt);
        let figures = cells([stated, found, found / stated, whole]);
        println!("| {kind} | {spread} | {route:?} | {years} | {common} | {size} | {figures} |");
    }
    Ok(())
}

/// The models of the first year and of the last.
fn calibrate(
    kind: ModelKind,
    route: Route,
    truth: &Model,
    cohorts: &[Vec<f32>],
    forms: &[Range<usize>],
    random: &mut Generator,
) -> Result<[Model; 2]> {
    if matches!(route, Route::Together | Route::OneSample) {
        let whole: Vec<_> = forms.iter().map(|_| 0..truth.items.len()).collect();
        let forms = if route == Route::Together { forms } else { &whole };
        let model = fit(kind, &together(truth, cohorts, forms, random)?, None)?;
        return Ok([model.clone(), model]);
    }
    let first = fit(kind, &one_form(truth, forms[0].clone(), &cohorts[0], random)?, None)?;
    let mut last = first.clone();
    for (form, cohort) in forms.iter().zip(cohorts).skip(1) {
        let responses = one_form(truth, form.clone(), cohort, random)?;
        last = match route {
            Route::Linked => link(&fit(kind, &responses, None)?, &last, LinkMethod::default())?.0,
            _ => fit(kind, &responses, Some(last))?,
        };
    }
    Ok([first, last])
}
