//! What must hold of any calibration.

use proptest::prelude::*;
use thetabox::Progress;
use thetabox::model::{Model, Parameters};
use thetabox::synthetic::{self, generator, normal};
use thetabox::tables::write_responses;
use thetabox::tables::{Coding, Item, Responses, ResponsesBuilder};
use thetabox::train::{Assumption, Options, train};
use thetabox_core::ModelKind;

use super::{assert_near, bank, classes, fit};
use crate::support::{Scratch, seeded};

/// The marginal log-likelihood under the model's population, by a fine grid in f64.
fn log_likelihood(model: &Model, responses: &Responses) -> f64 {
    let nodes: Vec<f32> = (-1200..=1200).map(|node| node as f32 * 0.005).collect();
    let at_nodes = |(item, score): (usize, u8)| -> Vec<f64> {
        let curve = model.items[item].curve().unwrap();
        nodes.iter().map(|z| f64::from(curve.probability(z * model.population.sd, score)).ln()).collect()
    };
    let mut cells = std::collections::HashMap::new();
    let mut marginal = |row: thetabox::tables::Row<'_>| {
        let mut logs: Vec<f64> = nodes.iter().map(|&z| -0.5 * f64::from(z * z)).collect();
        for cell in row.iter() {
            logs.iter_mut()
                .zip(&*cells.entry(cell).or_insert_with(|| at_nodes(cell)))
                .for_each(|(sum, log)| *sum += log);
        }
        let peak = logs.iter().copied().fold(f64::MIN, f64::max);
        peak + (logs.iter().map(|log| (log - peak).exp()).sum::<f64>() * 0.005 / std::f64::consts::TAU.sqrt())
            .ln()
    };
    responses.rows().map(&mut marginal).sum()
}

#[test]
fn a_very_long_test_gets_the_nodes_that_it_needs() {
    let responses = classes(&bank(1500, 1, |_| 0.0), 100, &[(0.0, 0..1500)], 1);
    let model = fit(&responses, Options { kind: ModelKind::Rasch, ..Options::default() });
    assert_near(
        model.fit.as_ref().unwrap().log_likelihood,
        log_likelihood(&model, &responses),
        0.1,
        "log-likelihood",
    );
    assert_near(model.population.sd, 1.3, 0.25, "the fitted SD");
}

#[test]
fn right_wrong_and_partial_credit_items_calibrate_together() {
    let item = |index: usize| Parameters {
        difficulties: (0..1 + index % 4).map(|step| 0.6 * step as f32 - 0.1 * index as f32).collect(),
        ..Parameters::two_pl(0.8 + 0.05 * index as f32, 0.0)
    };
    let truth = synthetic::model(ModelKind::Gpcm, (0..12).map(item));
    let responses = classes(&truth, 3000, &[(0.0, 0..12)], 2).filtered(|row, item| (row + item) % 7 != 0);
    let model = fit(&responses, Options { kind: ModelKind::Gpcm, priors: false, ..Options::default() });
    assert_near(
        model.fit.as_ref().unwrap().log_likelihood,
        log_likelihood(&model, &responses),
        0.02,
        "log-likelihood",
    );
    assert!(log_likelihood(&model, &responses) > log_likelihood(&truth, &responses));
    assert_errors_are_honest(&model, &truth, 0.5);
}

/// The errors, in units of their standard errors, must have a root mean square near 1.
#[track_caller]
fn assert_errors_are_honest(model: &Model, truth: &Model, tolerance: f64) {
    let (mut slopes, mut steps) = (Vec::new(), Vec::new());
    for (ours, truth) in model.items.iter().zip(&truth.items) {
        let (errors, ours, truth) = (
            ours.standard_errors.as_ref().unwrap(),
            ours.parameters.as_ref().unwrap(),
            truth.parameters.as_ref().unwrap(),
        );
        slopes.push((ours.discrimination - truth.discrimination) / errors.discrimination.unwrap());
        let pairs = ours.difficulties.view().iter().zip(truth.difficulties.view().iter());
        steps.extend(pairs.zip(&errors.difficulties).map(|((ours, truth), error)| (ours - truth) / error));
    }
    for (name, values) in [("slopes", slopes), ("difficulties", steps)] {
        assert_near(
            (values.iter().map(|z| z * z).sum::<f32>() / values.len() as f32).sqrt(),
            1.0,
            tolerance,
            name,
        );
    }
}

#[test]
fn standard_errors_are_honest_when_sampled_and_when_blockwise() {
    let truth = bank(40, 3, |_| 0.0);
    assert_errors_are_honest(
        &fit(&classes(&truth, 45_000, &[(0.0, 0..40)], 3), Options::default()),
        &truth,
        0.35,
    );

    let (truth, random) = (bank(1700, 4, |_| 0.0), &mut generator(4, 0));
    let abilities: Vec<f32> = (0..12_000).map(|_| normal(random, 0.0, 1.0)).collect();
    let given = |row: usize| {
        let mut items = rand::seq::index::sample(&mut generator(4, 10 + row as u64), 1700, 40).into_vec();
        items.sort_unstable();
        items
    };
    let sparse = synthetic::responses(&truth, &abilities, given, random).unwrap();
    assert_errors_are_honest(&fit(&sparse, Options::default()), &truth, 0.12);
}

#[test]
fn the_model_does_not_depend_on_the_number_of_threads() {
    let scratch = Scratch::new();
    let responses = classes(&bank(40, 5, |_| 0.0), 5000, &[(-0.3, 0..25), (0.3, 15..40)], 5);
    write_responses(&responses, Some(&scratch.path("r.csv"))).unwrap();
    let [one, three] = ["1", "3"].map(|threads| {
        assert!(
            scratch
                .command("train r.csv --model 3pl -o m")
                .env("RAYON_NUM_THREADS", threads)
                .output()
                .unwrap()
                .status
                .success()
        );
        scratch.read("m")
    });
    assert!(one == three);
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(120) })]

    /// Noise, perfect scales, gaps and empty rows give a sound file or a refusal, never a panic or a NaN.
    #[test]
    fn any_small_table_gives_a_model_or_a_refusal(
        rows in prop::collection::vec(prop::collection::vec(0..12_u8, 6), 10..40),
        kind in prop::sample::select(&[ModelKind::TwoPl, ModelKind::Rasch, ModelKind::ThreePl, ModelKind::Gpcm][..]),
        (priors, ordered, gaps) in (any::<bool>(), any::<bool>(), 0..8_u8),
    ) {
        let scores: u8 = if kind == ModelKind::Gpcm { 3 } else { 2 };
        let item = |item| Item { name: format!("q{item}"), coding: Coding::Scores((0..scores.into()).collect()) };
        let mut builder = ResponsesBuilder::new((0..6).map(item).collect());
        for row in &rows {
            let score = |item: usize| if ordered { u8::from(row[0] > 2 * item as u8) } else { row[item] % scores };
            builder.push("someone", (0..6).filter(|&item| row[item] >= gaps).map(|item| (item, score(item))));
        }
        let options = Options { kind, priors, assume: Some(Assumption::EquivalentGroups), ..Options::default() };
        match train(&builder.finish(), &options, Progress::Hidden) {
            Ok(model) => {
                let fit = model.fit.as_ref().unwrap();
                prop_assert!(fit.log_likelihood < 0.0 && (fit.converged || !priors), "{fit:?}");
                prop_assert_eq!(Model::from_bytes(&model.to_bytes().unwrap()).unwrap(), model);
            }
            Err(error) => prop_assert!(error.to_string().contains("cannot identify"), "{error}"),
        }
    }
}
