//! Forms, groups and the links between them.

use thetabox::Progress;
use thetabox::score::{Score, score};
use thetabox::synthetic::{self, generator, normal};
use thetabox::tables::write_responses;
use thetabox::tables::{Attribute, Responses, ResponsesBuilder};
use thetabox::train::{Assumption, Options};
use thetabox_core::Method;

use super::{assert_near, bank, classes, fit, gap};
use crate::support::Scratch;

fn with_groups(responses: Responses, group_of: impl Fn(usize) -> usize) -> Responses {
    let of_row: Vec<u32> = (0..responses.examinees()).map(|row| group_of(row) as u32).collect();
    let levels = (0..=*of_row.iter().max().unwrap()).map(|level| format!("g{level}")).collect();
    responses.with_attribute(Attribute { name: "group".into(), levels, of_row })
}

#[test]
fn forms_become_groups_even_with_a_few_answers_missing() {
    let responses = classes(&bank(50, 1, |_| 0.0), 1000, &[(-0.5, 0..30), (0.5, 20..50)], 1);
    for responses in [responses.filtered(|row, item| (row * 31 + item * item) % 23 != 0), responses] {
        let model = fit(&responses, Options::default());
        assert_near(gap(&model), 1.0, 0.15, "gap");
        assert!(model.notes[0].contains("10 common items"), "{:?}", model.notes);
        assert_eq!((model.population.mean, model.population.sd), (0.0, 1.0));
        assert!(fit(&responses, Options { priors: false, ..Options::default() }).groups.is_empty());
    }
}

#[test]
fn forms_are_modelled_whatever_the_groups() {
    let responses = classes(&bank(55, 1, |_| 0.0), 400, &[(-0.75, 0..30), (0.75, 25..55)], 1);
    let between_forms = |responses: &Responses| {
        let scores =
            score(&fit(responses, Options::default()), responses, Method::Eap, Progress::Hidden).unwrap();
        let signed = |(score, row): (&Score, usize)| {
            score.estimate.unwrap().theta * if row < 400 { -1.0 } else { 1.0 }
        };
        scores.iter().zip(0..).map(signed).sum::<f32>() / 400.0
    };
    let plain = between_forms(&responses);
    // The classes are 1.5 apart, on a scale whose SD is 1.25.
    assert_near(plain, 1.2, 0.15, "gap");
    for group_of in [|row| row % 2, |row| row / 8, |row| row % 13] {
        assert_near(between_forms(&with_groups(responses.clone(), group_of)), plain, 0.04, "gap with groups");
    }
    let by_sex = fit(&with_groups(responses, |row| row % 2), Options::default());
    assert_eq!(by_sex.groups[1].name, "g1, form 1 (30 items from q1 to q30)");
}

#[test]
fn the_link_follows_the_common_items_when_forms_differ() {
    // Five equally able classes, on forms that get harder by 0.5 each.
    let truth = bank(105, 2, |item| 0.5 * (item / 20) as f32 - 1.0);
    let forms: Vec<_> = (0..5).map(|form| (0.0, 20 * form..20 * form + 25)).collect();
    let model = fit(&classes(&truth, 600, &forms, 2), Options::default());
    assert_eq!(model.groups.len(), 5);
    model.groups.iter().for_each(|group| assert_near(group.mean, 0.0, 0.2, &group.name));
}

#[test]
fn unlinked_forms_need_an_assumption_which_then_decides() {
    let responses = classes(&bank(120, 3, |_| 0.0), 400, &[(-0.5, 0..60), (0.5, 60..120)], 3);
    let assuming = |assumption| fit(&responses, Options { assume: Some(assumption), ..Options::default() });
    assert_near(gap(&assuming(Assumption::EquivalentForms)), 1.0, 0.3, "gap between classes");
    let equal = assuming(Assumption::EquivalentGroups);
    assert_near(gap(&equal), 0.0, 0.02, "gap between equal classes");
    assert!(equal.notes[0].contains("equally able"));

    let scratch = Scratch::new();
    write_responses(&responses, Some(&scratch.path("r.csv"))).unwrap();
    scratch.refuses(
        "train r.csv -o m",
        &["2 parts", "60 items from q61 to q120, 400 examinees", "equivalent-forms", "equivalent-groups"],
    );
    assert!(!scratch.path("m").exists());
    assert!(
        scratch.json("train r.csv --model drm --epochs 30 -o m")["notes"]
            .to_string()
            .contains("equally hard")
    );
}

#[test]
fn a_form_chosen_by_the_answers_is_no_group() {
    let truth = bank(50, 4, |_| 0.0);
    let all = classes(&truth, 3000, &[(0.0, 0..50)], 4);
    let is_routed_up = |row| all.row(row).scores[..10].iter().sum::<u8>() > 5;
    let multistage = all.filtered(|row, item| item < 10 || (item >= 30) == is_routed_up(row));
    let model = fit(&multistage, Options::default());
    assert!(model.groups.is_empty(), "{:?}", model.groups);
    let slopes = |model: &thetabox::model::Model| {
        model.items.iter().map(|item| item.curve().unwrap().discrimination()).sum::<f32>()
    };
    assert_near(slopes(&model) / slopes(&truth), 1.0, 0.06, "slopes");
}

#[test]
fn adaptive_data_is_one_population() {
    let truth = bank(120, 5, |item| item as f32 / 30.0 - 2.0);
    let random = &mut generator(5, 0);
    let mut builder = ResponsesBuilder::new(truth.items.iter().map(|known| known.item.clone()).collect());
    for row in 0..2000 {
        let (theta, mut place, mut answers) = (normal(random, 0.0, 1.0), 60.0, Vec::new());
        for step in 2..22 {
            let aim: f32 = normal(random, place, 6.0);
            let open = (0..120).filter(|item| answers.iter().all(|(asked, _)| asked != item));
            let item: usize = open.min_by_key(|&item| (item as f32 - aim).abs() as u32).unwrap();
            let score = synthetic::draw_score(random, &truth.items[item].curve().unwrap(), theta);
            place += (f32::from(score) - 0.5) * 80.0 / step as f32;
            answers.push((item, score));
        }
        answers.sort_unstable();
        builder.push(&row.to_string(), answers);
    }
    let model = fit(&builder.finish(), Options::default());
    assert!(model.groups.is_empty());
    let seen = || model.items.iter().zip(&truth.items).filter(|(item, _)| item.answered > 200);
    let errors = seen().map(|(ours, truth)| {
        (ours.usable_curve().unwrap().difficulty() - truth.curve().unwrap().difficulty()).powi(2)
    });
    assert!((errors.sum::<f32>() / seen().count() as f32).sqrt() < 0.2);
}

#[test]
fn tiny_groups_are_pooled_and_small_ones_shrunk() {
    let responses = classes(&bank(20, 6, |_| 0.0), 630, &[(0.0, 0..20)], 6);
    let model =
        fit(&with_groups(responses, |row| if row < 600 { row / 15 } else { row / 3 }), Options::default());
    assert_eq!(model.groups.len(), 41);
    assert_eq!((model.groups[40].name.as_str(), model.groups[40].examinees), ("small groups, pooled", 30));
    // Unshrunk, the means of 15 equally able examinees would scatter with an SD of 0.29.
    assert!((model.groups.iter().map(|group| group.mean.powi(2)).sum::<f32>() / 41.0).sqrt() < 0.12);
}

#[test]
fn equal_answers_get_equal_scores_in_any_group() {
    let responses = classes(&bank(10, 7, |_| 0.0), 300, &[(-1.0, 0..10), (1.0, 0..10)], 7);
    let scratch = Scratch::new();
    write_responses(&with_groups(responses, |row| row / 300), Some(&scratch.path("r.csv"))).unwrap();
    assert_eq!(scratch.json("train r.csv -o m")["groups"].as_array().unwrap().len(), 2);
    scratch.write("two.csv", "id,group,q1,q2,q3\nx,g0,1,0,1\ny,g1,1,0,1\n");
    let scores = scratch.table("score m two.csv");
    assert_eq!(scores[0].text("theta"), scores[1].text("theta"));
}
