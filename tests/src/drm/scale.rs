//! Orientation, standardisation, the population and convergence.

use thetabox::compare::statistics::{pearson, rmse, standardised};
use thetabox::tables::{Responses, ResponsesBuilder};
use thetabox::train::drm::Settings;
use thetabox_core::Method;
use thetabox_core::format::Optimiser;

use super::{complete, thetas, trained, trained_abilities};

/// A row for each number right, from none to all, with the easiest items right.
fn ladder(like: &Responses) -> Responses {
    let (mut builder, items) = (ResponsesBuilder::new(like.items().to_vec()), like.items().len());
    for right in 0..=items {
        builder.push(&right.to_string(), (0..items).map(|item| (item, u8::from(item < right))));
    }
    builder.finish()
}

#[test]
fn every_seed_is_oriented_and_all_right_is_the_highest() {
    for seed in 0..8 {
        let items = [5, 16][seed as usize % 2];
        let (truth, responses) = complete(190, items, seed);
        let model = trained(&responses, Settings::default(), seed);
        let abilities = trained_abilities(&model);
        assert!(pearson(&abilities, &truth) > 0.55, "seed {seed}");
        assert!(rmse(&abilities, &standardised(&abilities)) < 1e-5, "seed {seed}");
        for method in Method::ALL {
            let steps = thetas(&model, &ladder(&responses), method);
            assert!(steps.is_sorted_by(|lower, higher| lower < higher), "seed {seed}, {method:?}: {steps:?}");
        }
    }
}

#[test]
fn a_five_item_test_has_a_smooth_population_and_no_outlying_scores() {
    let (truth, responses) = complete(600, 5, 1);
    let model = trained(&responses, Settings::default(), 1);
    let density: Vec<f32> = model.population.log_density.view().iter().collect();
    let peaks = density.windows(3).filter(|near| near[1] > near[0] && near[1] >= near[2]).count();
    assert_eq!(peaks, 1, "{density:?}");

    let error = |estimates: &[f64]| rmse(&standardised(estimates), &truth);
    let means = thetas(&model, &responses, Method::Eap);
    let totals: Vec<f64> = responses.rows().map(|row| row.scores.iter().sum::<u8>().into()).collect();
    assert!(
        error(&means) < 1.02 * error(&totals),
        "the total is sufficient here, and nearly linear in ability"
    );
    assert!(error(&means) < error(&trained_abilities(&model)));
}

#[test]
fn perfect_scorers_do_not_set_the_scale_of_scores() {
    let (truth, responses) = complete(600, 8, 2);
    assert!(responses.rows().filter(|row| !row.scores.contains(&0)).count() > 5);
    let [usual, longer] = [300, 900].map(|epochs| {
        let optimiser = Optimiser { epochs, ..Optimiser::default() };
        thetas(
            &trained(&responses, Settings { optimiser, ..Settings::default() }, 2),
            &responses,
            Method::Eap,
        )
    });
    assert!(rmse(&usual, &longer) < 0.01);
    // With the true parameters, the posterior SD on these eight items is about 0.55.
    assert!(rmse(&usual, &truth) < 0.62);
}

#[test]
fn training_that_stops_short_is_not_called_converged() {
    let (_, responses) = complete(150, 40, 3);
    let converged = |epochs, rate| {
        let optimiser = Optimiser { epochs, rate, ..Optimiser::default() };
        trained(&responses, Settings { optimiser, ..Settings::default() }, 3).fit.unwrap().converged
    };
    assert!(converged(300, 0.01));
    assert!(!converged(10, 0.01));
    assert!(!converged(30, 1e-6), "abilities that stand still far from the minimum");
}

#[test]
fn empty_rows_and_unseen_items_get_no_estimates() {
    let responses = complete(120, 12, 4).1.filtered(|row, item| row % 10 != 0 && item != 3);
    let model = trained(
        &responses,
        Settings { examinee_widths: [17, 1], item_widths: [3, 65], ..Settings::default() },
        4,
    );
    for (row, ability) in model.drm.as_ref().unwrap().abilities.iter().enumerate() {
        assert_eq!((ability.id.as_str(), ability.theta.is_none()), (responses.ids().get(row), row % 10 == 0));
    }
    let abilities = trained_abilities(&model);
    assert!(rmse(&abilities, &standardised(&abilities)) < 1e-5);
    assert!(
        model.items.iter().enumerate().all(|(position, item)| item.parameters.is_none() == (position == 3))
    );
}
