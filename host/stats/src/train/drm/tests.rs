//! The vector kernels against the paper's equations, written out plainly in f64.

use fearless_simd::Level;
use rand::RngExt;
use statrs::statistics::Statistics;
use thetabox_core::format::{CostWeights, Optimiser};
use thetabox_files::Progress;
use thetabox_numeric::random::generator;

use super::loss::Answers;
use super::strip::STRIP;
use super::tower::Tower;
use super::trainer::Trainer;
use super::weights::{Learned, Weights, step};
use super::{Settings, fit};
use crate::responses::{Item, Responses, ResponsesBuilder};

/// Sparse answers, with rates of success that reach both thresholds of the loss on both sides.
fn responses(examinees: usize, items: usize, share_given: f64) -> Responses {
    let random = &mut generator(1, 0);
    let mut builder =
        ResponsesBuilder::new((0..items).map(|item| Item::right_wrong(format!("q{item}"))).collect());
    for row in 0..examinees {
        let given: Vec<usize> =
            (0..items).filter(|&item| item == row % items || random.random_bool(share_given)).collect();
        let chance = |item: usize| (row % 5 + item % 5) as f64 / 5.0 - 0.3;
        let mut answer = |item| (item, u8::from(random.random::<f64>() < chance(item)));
        builder.push(&row.to_string(), given.into_iter().map(&mut answer));
    }
    builder.finish()
}

fn settings(examinee_widths: [usize; 2], item_widths: [usize; 2]) -> Settings {
    Settings {
        examinee_widths,
        item_widths,
        examinee_costs: CostWeights { low_rate: 0.25, high_rate: 0.75, right_weight: 0.5, wrong_weight: 1.5 },
        item_costs: CostWeights { low_rate: 0.375, high_rate: 0.625, right_weight: 2.0, wrong_weight: 0.25 },
        ..Settings::default()
    }
}

/// One field of every weight: the examinees' own and shared weights, the items' likewise, and the softmax's.
fn gather(trainer: &Trainer<'_>, data: &Responses, field: fn(&Learned) -> [f32; STRIP]) -> [Vec<f64>; 5] {
    let list = |weights: &Weights| {
        weights.learned.iter().flat_map(field).take(weights.values().len()).map(f64::from).collect()
    };
    let own = |tower: &Tower, members: usize| {
        let width = tower.layers().first_bias.len();
        let units = |member: usize| {
            tower.own[member / STRIP * width..][..width].iter().map(move |unit| field(unit)[member % STRIP])
        };
        (0..members).flat_map(units).map(f64::from).collect()
    };
    let Trainer { examinees, items, softmax, .. } = trainer;
    [
        own(examinees, data.examinees()),
        list(&examinees.shared),
        own(items, data.items().len()),
        list(&items.shared),
        list(softmax),
    ]
}

/// Equations 6 to 8.
fn outputs(own: &[f64], shared: &[f64], [first, second]: [usize; 2]) -> Vec<f64> {
    let (hidden, rest) = shared[first..].split_at(first * second);
    let output = |own: &[f64]| {
        let below: Vec<f64> = own.iter().zip(shared).map(|(weight, bias)| (weight + bias).tanh()).collect();
        let input =
            |unit: usize| (0..first).map(|from| hidden[from * second + unit] * below[from]).sum::<f64>();
        (0..second).map(|unit| rest[second + unit] * (input(unit) + rest[unit]).tanh()).sum::<f64>()
            + rest[2 * second]
    };
    own.chunks(first).map(output).collect()
}

/// Each response with its weight in equation 16.
fn weighted(data: &Responses, settings: &Settings) -> Vec<(usize, usize, u8, f64)> {
    let all: Vec<(usize, usize, u8)> = data
        .rows()
        .zip(0..)
        .flat_map(|(row, who)| row.iter().map(move |(item, score)| (who, item, score)))
        .collect();
    let extra = |costs: CostWeights, score: u8, scores: Vec<u8>| {
        let rate = scores.iter().map(|&score| f32::from(score)).sum::<f32>() / scores.len() as f32;
        match score {
            1 if rate <= costs.low_rate => costs.right_weight,
            0 if rate >= costs.high_rate => costs.wrong_weight,
            _ => 0.0,
        }
    };
    let on_item = |item| all.iter().filter(|other| other.1 == item).map(|other| other.2).collect();
    let weigh = |&(who, item, score): &(usize, usize, u8)| {
        let own = extra(settings.examinee_costs, score, data.row(who).scores.to_vec());
        (who, item, score, f64::from(1.0 + own + extra(settings.item_costs, score, on_item(item))))
    };
    all.iter().map(weigh).collect()
}

/// Equations 13 to 16.
fn loss(weights: &[Vec<f64>; 5], responses: &[(usize, usize, u8, f64)], settings: &Settings) -> f64 {
    let theta = outputs(&weights[0], &weights[1], settings.examinee_widths);
    let beta = outputs(&weights[2], &weights[3], settings.item_widths);
    let term = |&(who, item, score, weight): &(usize, usize, u8, f64)| {
        let odds =
            [0, 1].map(|class| (weights[4][class] * (theta[who] - beta[item]) + weights[4][2 + class]).exp());
        -weight * (odds[usize::from(score)] / (odds[0] + odds[1])).ln()
    };
    responses.iter().map(term).sum()
}

#[test]
fn gradients_match_finite_differences() {
    let cases = [
        (Level::new(), 300, 0.3, settings([7, 3], [1, 6])),
        (Level::baseline(), 70, 0.3, settings([11, 18], [5, 1])),
        (Level::new(), 40, 0.3, settings([6, 67], [66, 2])),
        // Answers this far apart are taken one by one.
        (Level::new(), 200, 0.06, settings([7, 3], [1, 6])),
    ];
    for (level, examinees, share_given, mut settings) in cases {
        // With no decay, Adam's running mean is the last gradient itself.
        settings.optimiser = Optimiser { mean_decay: 0.0, square_decay: 0.0, ..settings.optimiser };
        let data = responses(examinees, 67, share_given);
        let (answers, weighted) = (Answers::new(&data, &settings), weighted(&data, &settings));
        assert!(
            [1.0, 1.25, 1.5, 2.5, 3.0].iter().all(|&weight| weighted.iter().any(|each| each.3 == weight))
        );
        let mut trainer = Trainer::new(level, &answers, &settings, 3);
        (1..=12).for_each(|epoch| trainer.epoch(&step(settings.optimiser, epoch)));

        let mut weights = gather(&trainer, &data, |learned| learned.value.0);
        trainer.epoch(&step(settings.optimiser, 13));
        for (group, gradient) in gather(&trainer, &data, |learned| learned.mean.0).iter().enumerate() {
            let largest = gradient.iter().fold(0.0, |largest: f64, value| largest.max(value.abs()));
            for index in (0..gradient.len()).rev().step_by(1 + gradient.len() / 90) {
                let mut nudged = |change: f64| {
                    weights[group][index] += change;
                    loss(&weights, &weighted, &settings)
                };
                let expected = (nudged(1e-5) - nudged(-2e-5)) / 2e-5;
                weights[group][index] += 1e-5;
                let found = gradient[index];
                assert!(
                    (found - expected).abs() < 2e-4 * largest,
                    "{group}/{index}: {found}, not {expected}"
                );
            }
        }
    }
}

#[test]
fn adam_follows_equations_17_to_19() {
    let optimiser = Optimiser { rate: 0.05, mean_decay: 0.8, square_decay: 0.95, epsilon: 0.01, epochs: 40 };
    let mut weights = Weights::new(vec![2.0; 70]);
    let (mut expected, mut mean, mut square) = (2.0, 0.0, 0.0);
    for epoch in 1..=optimiser.epochs {
        let gradient = f32::from(epoch).sin() + 0.3;
        weights.descend(Level::new(), &step(optimiser, epoch), &[gradient; 70]);
        mean = 0.8 * mean + 0.2 * f64::from(gradient);
        square = 0.95 * square + 0.05 * f64::from(gradient).powi(2);
        let unbiased = |value: f64, decay: f64| value / (1.0 - decay.powi(epoch.into()));
        expected -= 0.05 / (unbiased(square, 0.95).sqrt() + 0.01) * unbiased(mean, 0.8);
    }
    assert!(weights.values().iter().all(|&found| (f64::from(found) - expected).abs() < 1e-5));
}

/// The stored network, given a training examinee's own weights, must give their trained ability in the core, and
/// with the stored curves the likelihood that the paper's equations give.
#[test]
fn the_core_runs_the_network_as_the_trainer_does() {
    let (data, mut settings) = (responses(70, 20, 0.3), settings([9, 21], [4, 4]));
    settings.optimiser.epochs = 40;
    let answers = Answers::new(&data, &settings);
    let mut signs = Vec::new();
    for seed in 0..6 {
        let model = fit(&data, &settings, seed, Progress::Hidden).unwrap();
        let drm = model.drm.as_ref().unwrap();
        let mut trainer = Trainer::new(Level::new(), &answers, &settings, seed);
        (1..=40).for_each(|epoch| trainer.epoch(&step(settings.optimiser, epoch)));
        signs.push(trainer.head().slope > 0.0);
        let [own, ..] = gather(&trainer, &data, |learned| learned.value.0);
        let run = |own: &[f64]| {
            // With no responses fold-in leaves its weights at zero, so the examinee's go into the bias.
            let mut personal = drm.clone();
            personal.first_bias =
                drm.first_bias.view().iter().zip(own).map(|(bias, &own)| bias + own as f32).collect();
            f64::from(personal.network().fold_in::<21>([]).unwrap().theta)
        };
        let thetas: Vec<f64> = own.chunks(9).map(run).collect();
        let trained: Vec<f64> = drm.abilities.iter().map(|trained| trained.theta.unwrap().into()).collect();
        let (mean, sd) = (thetas.iter().mean(), thetas.iter().population_std_dev());
        let gaps = thetas.iter().zip(trained).map(|(theta, trained)| (theta - mean) / sd - trained);
        assert!(gaps.quadratic_mean() < 1e-5);

        let mut log_likelihood = 0.0;
        for (row, &theta) in data.rows().zip(&thetas) {
            let chance = |(item, score): (usize, u8)| {
                model.items[item].curve().unwrap().probability(theta as f32, score)
            };
            log_likelihood += row.iter().map(|response| f64::from(chance(response)).ln()).sum::<f64>();
        }
        let weights = gather(&trainer, &data, |learned| learned.value.0);
        let expected = -loss(&weights, &weighted(&data, &settings.without_costs()), &settings);
        assert!((log_likelihood - expected).abs() < 0.01, "{log_likelihood}, not {expected}");
        assert!((model.fit.as_ref().unwrap().log_likelihood - expected).abs() < 0.01);
    }
    assert!(signs.contains(&true) && signs.contains(&false), "both orientations must be covered");
}
