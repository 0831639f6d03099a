//! How well the default calibration links forms, keeps a scale and copes with a small class.

use anyhow::Result;
use rand::seq::index::sample;
use rayon::prelude::*;
use thetabox::Progress;
use thetabox::compare::statistics::{pearson, rmse, standardised};
use thetabox::model::{Model, Parameters};
use thetabox::score::score;
use thetabox::synthetic::{self, generator, normal};
use thetabox::tables::{Attribute, ReadOptions, Responses, ResponsesBuilder};
use thetabox::train::{Assumption, Grouping, Options, train};
use thetabox_core::{Method, ModelKind};

use crate::designs::{Assignment, Design, ItemGenerator, trained_abilities};
use crate::markdown::{cells, print_header};
use crate::peers::reference_responses;

const SEEDS: u64 = 10;

pub fn run() -> Result<()> {
    papers_design(Assignment::ByAbility)?;
    papers_design(Assignment::Random)?;
    next_cohort()?;
    unequal_forms()?;
    small_classes()
}

fn fit(responses: &Responses, options: Options) -> Result<Model> {
    Ok(train(responses, &options, Progress::Hidden)?)
}

/// The mean over seeds of each of `N` measures.
fn mean_over<const N: usize>(
    seeds: u64,
    measure: impl Fn(u64) -> Result<[f64; N]> + Sync + Send,
) -> Result<[f64; N]> {
    let runs: Vec<[f64; N]> = (1..=seeds).into_par_iter().map(measure).collect::<Result<_>>()?;
    Ok(std::array::from_fn(|index| runs.iter().map(|run| run[index]).sum::<f64>() / seeds as f64))
}

fn papers_design(assignment: Assignment) -> Result<()> {
    print_header(
        &format!("RMSE of standardised abilities, assignment {assignment:?}, 100 a form, {SEEDS} seeds"),
        "items | common | one population | DRM | default | with a column of sexes | true parameters",
    );
    let mut means = [0.0; 5];
    for (items, common) in [10, 30, 50].into_iter().flat_map(|items| [(items, 5), (items, 0)]) {
        let design = Design { generator: ItemGenerator::Stated, assignment, items, common, form_size: 100 };
        let errors = mean_over(SEEDS, |seed| {
            let sample = design.draw(seed)?;
            let error = |model: &Model| sample.scores(model, Method::Eap).map(|scores| sample.rmse(&scores));
            let one = Options {
                grouping: Grouping::One,
                assume: Some(Assumption::EquivalentGroups),
                ..Options::default()
            };
            let default = Options {
                assume: (common == 0).then_some(Assumption::EquivalentForms),
                ..Options::default()
            };
            let drm = Options { kind: ModelKind::Drm, seed, ..Options::default() };
            let of_row = (0..sample.abilities.len() as u32).map(|row| row % 2).collect();
            let sexes = Attribute { name: "group".into(), levels: vec!["F".into(), "M".into()], of_row };
            Ok([
                error(&fit(&sample.responses, one)?)?,
                sample.rmse(&trained_abilities(&fit(&sample.responses, drm)?)),
                error(&fit(&sample.responses, default.clone())?)?,
                error(&fit(&sample.responses.clone().with_attribute(sexes), default)?)?,
                error(&sample.truth)?,
            ])
        })?;
        println!("| {items} | {common} | {} |", cells(errors));
        means.iter_mut().zip(errors).for_each(|(mean, error)| *mean += error / 6.0);
    }
    let [one, drm, default, _, truth] = means;
    println!("| mean | | {} |", cells(means));
    println!(
        "\ndefault ÷ true parameters {:.3}, ÷ DRM {:.3}, ÷ one population {:.3}",
        default / truth,
        default / drm,
        default / one
    );
    Ok(())
}

/// Steeper slopes would lower the RMSE above, by pulling each class's scores together, at the cost of everyone
/// who sits those items later. This measures their side.
fn next_cohort() -> Result<()> {
    print_header(
        "A new cohort on random forms, scored with items calibrated on classes (30 items, 5 common)",
        "classes assigned | mean slope ÷ true | RMSE ÷ that of true parameters | 95% intervals cover",
    );
    for assignment in [Assignment::ByAbility, Assignment::Random] {
        let measures = mean_over(SEEDS, |seed| {
            let design =
                Design { generator: ItemGenerator::Stated, assignment, items: 30, common: 5, form_size: 100 };
            let classes = design.draw(seed)?;
            let model = fit(&classes.responses, Options::default())?;
            let slopes = |model: &Model| {
                model
                    .items
                    .iter()
                    .filter_map(|item| item.curve())
                    .map(|curve| curve.discrimination())
                    .sum::<f32>()
            };
            let random = &mut generator(seed, 1);
            let abilities: Vec<f32> = classes.abilities.iter().map(|_| normal(random, 0.0, 1.0)).collect();
            let responses =
                synthetic::responses(&classes.truth, &abilities, |row| (row % 10 * 25..).take(30), random)?;
            let errors = |model: &Model| -> Result<Vec<(f64, f64)>> {
                let estimates =
                    score(model, &responses, Method::Eap, Progress::Hidden)?.into_iter().zip(&abilities);
                Ok(estimates
                    .filter_map(|(score, theta)| {
                        score.estimate.map(|found| ((found.theta - theta).into(), found.se.into()))
                    })
                    .collect())
            };
            let (ours, ideal) = (errors(&model)?, errors(&classes.truth)?);
            let squares = |errors: &[(f64, f64)]| errors.iter().map(|(error, _)| error * error).sum::<f64>();
            let covered = ours.iter().filter(|(error, se)| error.abs() <= 1.96 * se).count();
            Ok([
                (slopes(&model) / slopes(&classes.truth)).into(),
                (squares(&ours) / squares(&ideal)).sqrt(),
                covered as f64 / ours.len() as f64,
            ])
        })?;
        println!("| {assignment:?} | {} |", cells(measures));
    }
    Ok(())
}

/// Two forms of 30 items that share 5. The second's own items are harder by 1, and its class is abler by `gap`.
fn unequal_forms() -> Result<()> {
    print_header(
        "Estimated gap between two classes whose forms differ by 1, 40 seeds",
        "a form | true gap | default | its RMSE | common items alone | its RMSE",
    );
    for (size, gap) in [100, 1000].into_iter().flat_map(|size| [(size, 0.0), (size, 0.5)]) {
        let [default, default_error, plain, plain_error] = mean_over(40, |seed| {
            let random = &mut generator(seed, 0);
            let centre = |item| [-0.5, 0.0, 0.5][usize::from(item >= 25) + usize::from(item >= 30)];
            let items = (0..55).map(|item| {
                Parameters::two_pl(1.2 * normal(random, 0.0, 0.3).exp(), normal(random, centre(item), 0.6))
            });
            let truth = synthetic::model(ModelKind::TwoPl, items);
            let abilities: Vec<f32> =
                (0..2 * size).map(|row| normal(random, gap * ((row / size) as f32 - 0.5), 1.0)).collect();
            let responses =
                synthetic::responses(&truth, &abilities, |row| (row / size * 25..).take(30), random)?;
            let of_row = (0..2 * size).map(|row| (row / size) as u32).collect();
            let responses = responses.with_attribute(Attribute {
                name: "group".into(),
                levels: vec!["a".into(), "b".into()],
                of_row,
            });
            let found = |priors| -> Result<f64> {
                let groups = fit(&responses, Options { priors, ..Options::default() })?.groups;
                Ok(((groups[1].mean - groups[0].mean) / groups[0].sd.hypot(groups[1].sd)
                    * std::f32::consts::SQRT_2)
                    .into())
            };
            let (default, plain) = (found(true)?, found(false)?);
            Ok([default, (default - f64::from(gap)).powi(2), plain, (plain - f64::from(gap)).powi(2)])
        })?;
        println!(
            "| {size} | {gap} | {} |",
            cells([default, default_error.sqrt(), plain, plain_error.sqrt()])
        );
    }
    Ok(())
}

/// Calibrates on 35 of ECPE's examinees, and scores all of them.
fn small_classes() -> Result<()> {
    let Some(path) = reference_responses("ecpe") else { return Ok(()) };
    let ecpe = Responses::read(&[path], &ReadOptions::default())?;
    let thetas = |model: &Model, responses: &Responses| -> Result<Vec<f64>> {
        let scores = score(model, responses, Method::Eap, Progress::Hidden)?;
        Ok(standardised(
            &scores
                .iter()
                .map(|score| score.estimate.map_or(0.0, |found| found.theta.into()))
                .collect::<Vec<_>>(),
        ))
    };
    let reference = thetas(&fit(&ecpe, Options::default())?, &ecpe)?;
    let halves = [0, 1].map(|half| ecpe.filtered(|_, item| item % 2 == half));
    print_header(
        "Calibrated on 35 of ECPE's examinees, 200 samples",
        "model | RMSE against the full calibration | split-half correlation | share of items dropped",
    );
    for kind in [ModelKind::TwoPl, ModelKind::Rasch] {
        let measures = mean_over(200, |seed| {
            let mut class = ResponsesBuilder::new(ecpe.items().to_vec());
            for row in sample(&mut generator(seed, 0), ecpe.examinees(), 35) {
                class.push(ecpe.ids().get(row), ecpe.row(row).iter());
            }
            let model = fit(&class.finish(), Options { kind, ..Options::default() })?;
            let dropped = model.items.iter().filter(|item| item.usable_curve().is_none()).count();
            let agreement = pearson(&thetas(&model, &halves[0])?, &thetas(&model, &halves[1])?);
            Ok([
                rmse(&thetas(&model, &ecpe)?, &reference),
                agreement,
                dropped as f64 / model.items.len() as f64,
            ])
        })?;
        println!("| {kind} | {} |", cells(measures));
    }
    Ok(())
}
