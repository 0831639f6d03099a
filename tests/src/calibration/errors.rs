//! Scores' standard errors allow for the calibration's. Examinees come from N(0, 1), which is the true scale.

use thetabox::Progress;
use thetabox::exchange::{LinkMethod, link};
use thetabox::model::Model;
use thetabox::score::score;
use thetabox::simulate::{Examinees, simulate};
use thetabox::synthetic::{self, Generator, draw_score, generator, normal};
use thetabox::tables::ResponsesBuilder;
use thetabox::train::Options;
use thetabox_core::{Bank, Estimate, Method, Outcome, Step, StopReason};

use super::{assert_near, bank, classes, fit};
use crate::exams::fixtures::{self, UNCAPPED, fixed_length, sheet, start, try_pack};
use crate::journal::fixtures::{Exam, admit};
use crate::support::Scratch;

/// Forms of 30 items, each sharing 10 with the year before.
fn year(truth: &Model, year: usize, size: usize, seed: u64, anchors: Option<Model>) -> Model {
    let form = Model { items: truth.items[20 * year..][..30].to_vec(), ..truth.clone() };
    fit(
        &classes(&form, size, &[(0.0, 0..30)], 10 * seed + year as u64),
        Options { anchors, ..Options::default() },
    )
}

fn one_class(size: usize) -> (Model, Model) {
    let truth = bank(30, 1, |_| 0.0);
    (year(&truth, 0, size, 1, None), truth)
}

fn taken_as_known(mut model: Model) -> Model {
    model.items.iter_mut().for_each(|item| item.calibration_error = Default::default());
    model
}

/// The outcome and the length of an exam that is answered as `truth` says.
fn sit(bank: &Bank<'_>, truth: &Model, theta: f32, random: &mut Generator) -> (Outcome, usize) {
    let mut session = start(bank, theta.to_bits());
    while let Step::Ask(item) = session.step() {
        let known = truth.items.iter().find(|known| Some(&*known.item.name) == bank.name(item)).unwrap();
        session.mark(draw_score(random, &known.curve().unwrap(), theta)).unwrap();
    }
    (session.outcome().unwrap(), session.answers().len())
}

/// Coverage on the fourth year's form and on adaptive exams, over calibrations by `calibrate`.
fn coverage(calibrate: impl Fn(&Model, u64) -> Model) -> [f64; 2] {
    const SEEDS: u64 = 100;
    const EXAMINEES: usize = 50;
    let mut shares = [0.0; 2];
    for seed in 0..SEEDS {
        let (truth, random) = (bank(90, seed, |_| 0.0), &mut generator(seed, 9));
        let model = calibrate(&truth, seed);
        let abilities: Vec<f32> = (0..EXAMINEES).map(|_| normal(random, 0.0, 1.0)).collect();
        let form = Model { items: truth.items[60..].to_vec(), ..truth.clone() };
        let responses = synthetic::responses(&form, &abilities, |_| 0..30, random).unwrap();
        let exam = fixtures::bank(Some(&model), None, UNCAPPED);
        for (on_form, &theta) in
            score(&model, &responses, Method::Eap, Progress::Hidden).unwrap().iter().zip(&abilities)
        {
            let estimates = [on_form.estimate.unwrap(), sit(&exam, &truth, theta, random).0.estimate];
            for (share, Estimate { theta: found, se }) in shares.iter_mut().zip(estimates) {
                *share += f64::from((found - theta).abs() <= 1.96 * se) / (SEEDS as f64 * EXAMINEES as f64);
            }
        }
    }
    shares
}

#[test]
fn intervals_cover_after_four_anchored_years_of_35_pupils() {
    let chained =
        |truth: &Model, seed| (0..4).fold(None, |old, at| Some(year(truth, at, 35, seed, old))).unwrap();
    coverage(chained).into_iter().for_each(|share| assert_near(share, 0.95, 0.02, "coverage"));
    assert!(coverage(|truth, seed| taken_as_known(chained(truth, seed)))[0] < 0.9);
}

#[test]
fn intervals_cover_after_four_linked_years_of_35_pupils() {
    let linked = |truth: &Model, seed| {
        let years = (0..4).map(|at| year(truth, at, 35, seed, None));
        years.reduce(|old, new| link(&new, &old, LinkMethod::default()).unwrap().0).unwrap()
    };
    coverage(linked).into_iter().for_each(|share| assert_near(share, 0.95, 0.02, "coverage"));
}

/// The standard errors of a normal sample's mean and SD.
#[test]
fn one_class_leaves_the_error_of_its_mean_and_sd() {
    let [shift, _, stretch, _] = one_class(400).0.items[0].calibration_error.parts();
    assert_near(shift, 1.0 / 400_f64.sqrt(), 0.005, "the shift");
    assert_near(stretch, 1.0 / 800_f64.sqrt(), 0.005, "the stretch");
}

#[test]
fn a_kiosk_collect_and_score_give_the_same_error() {
    let (model, _) = one_class(35);
    let exam = Exam::sealing(&try_pack(Some(&model), Some(&sheet(30, 1)), &fixed_length(12)).unwrap().bytes);
    let code = exam.desk().does(admit("007")).finishes(|number| number % 3 > 0);
    let receipt = exam.receipt(&code);
    let item = |answer: &thetabox_core::Answer| {
        fixtures::name(exam.bank, answer.item)[1..].parse::<usize>().unwrap() - 1
    };
    let mut answers: Vec<_> = receipt.answers.iter().map(|answer| (item(answer), answer.score)).collect();
    answers.sort_unstable();
    // So many equal rows are scored by another path than one is.
    for rows in [1, 1000] {
        let mut builder = ResponsesBuilder::new(model.items.iter().map(|known| known.item.clone()).collect());
        (0..rows).for_each(|row| builder.push(&row.to_string(), answers.iter().copied()));
        let responses = builder.finish();
        let scored = |model: &Model| {
            score(model, &responses, Method::Eap, Progress::Hidden).unwrap()[0].estimate.unwrap()
        };
        let (widened, plain) = (scored(&model), scored(&taken_as_known(model.clone())));
        assert_eq!(widened, receipt.outcome.estimate);
        assert!(widened.theta == plain.theta && widened.se > 1.05 * plain.se);
    }
    let row = &exam.scratch().write("result.txt", &code).table("collect bank result.txt")[0];
    assert_eq!(row.text("flags"), "");
    assert_near(row.number("se"), receipt.outcome.estimate.se, 1e-3, "the collected error");
}

#[test]
fn an_exam_claims_only_the_precision_that_it_has_and_gives_up_on_what_it_cannot_reach() {
    let rules = format!("{UNCAPPED}stop = {{ se = 0.3, max_items = 80 }}");
    for (size, usual_end) in [(35, StopReason::NoUsefulItem), (1000, StopReason::Precision)] {
        let truth = bank(200, 2, |_| 0.0);
        let model = fit(&classes(&truth, size, &[(0.0, 0..200)], 2), Options::default());
        let notes = try_pack(Some(&model), None, &rules).unwrap().notes;
        assert_eq!(notes.iter().any(|note| note.contains("known too loosely")), size == 35);
        let [exams, plain] = [model.clone(), taken_as_known(model)].map(|model| {
            let (exam, random) = (fixtures::bank(Some(&model), None, &rules), &mut generator(1, 0));
            (-100..100).map(|step| sit(&exam, &truth, step as f32 / 70.0, random)).collect::<Vec<_>>()
        });
        assert!(
            exams.iter().all(|(end, _)| end.stop_reason != StopReason::Precision || end.estimate.se <= 0.3)
        );
        assert!(exams.iter().filter(|(end, _)| end.stop_reason == usual_end).count() > 180);
        let questions = |exams: &[(Outcome, usize)]| exams.iter().map(|exam| exam.1).sum::<usize>() as f64;
        assert!(questions(&exams) < if size == 35 { 1.3 } else { 1.06 } * questions(&plain));
    }
}

#[test]
fn a_simulation_has_the_errors_that_scores_allow_for() {
    let truth = bank(90, 3, |_| 0.0);
    let model = (0..4).fold(None, |old, at| Some(year(&truth, at, 35, 3, old))).unwrap();
    let exam = fixtures::bank(Some(&model), None, UNCAPPED);
    let overall = simulate(&exam, Examinees::Simulated(5000), 1, Progress::Hidden).unwrap().overall;
    assert_near(overall.coverage.unwrap(), 0.95, 0.012, "coverage");
}

#[test]
fn errors_survive_export_and_import_and_plain_likelihood_has_none() {
    let ((model, truth), scratch) = (one_class(35), Scratch::new());
    scratch.write("m", model.to_bytes().unwrap());
    scratch.succeeds("items m -o items.csv");
    scratch.succeeds("import items.csv -o again");
    let errors = |model: &Model| model.items.iter().map(|item| item.calibration_error).collect::<Vec<_>>();
    assert_eq!(errors(&Model::load(&scratch.path("again")).unwrap()), errors(&model));
    scratch.write("bad.csv", "item,a,b,calibration_error\nq1,1,0,0.1 0.2\n");
    scratch.refuses("import bad.csv -o x", &["calibration_error", "four numbers"]);

    let plain =
        fit(&classes(&truth, 500, &[(0.0, 0..30)], 1), Options { priors: false, ..Options::default() });
    assert_eq!(taken_as_known(plain.clone()), plain);
}
