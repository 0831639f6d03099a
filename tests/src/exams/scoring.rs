//! From a sitting's facts to its report.

use thetabox::model::Population;
use thetabox_core::{Error, Estimate, Marks};

use super::fixtures::*;

const GRADED: &str =
    "exposure.max_rate = 1\nscale = { mean = 50, sd = 10 }\ngrades = { pass = 45, merit = 60 }\n";

#[test]
fn the_scale_and_grades_follow_the_fitted_population() {
    let mut model = typical(20);
    model.population = Population::normal(1.0, 2.0);
    let bank = bank(Some(&model), None, GRADED);
    assert_eq!(bank.rules().target_se, 0.6);
    let estimate = Estimate { theta: 1.0, se: 1.0 };
    let score = bank.scale_score(estimate);
    assert!(score.value == 50.0 && (score.low - 40.2).abs() < 0.01 && (score.high - 59.8).abs() < 0.01);
    // From a normal table: Φ(2) − Φ(−1) = 0.8186.
    let grade = bank.grade(estimate).unwrap();
    assert!(grade.name == "pass" && (grade.probability - 0.8186).abs() < 5e-4, "{grade:?}");
    let grade_at = |theta| bank.grade(Estimate { theta, se: 0.3 }).unwrap().name;
    assert_eq!([-0.01, 0.0, 3.0].map(grade_at), ["below pass", "pass", "merit"]);
}

#[test]
fn stopping_early_scores_as_finishing_with_wrong_answers() {
    for method in ["eap", "map", "wle"] {
        let bank = typical_bank(60, &format!("{GRADED}scoring.method = '{method}'"));
        for lucky in [0, 3, 10] {
            let (mut stalls, mut finishes) = (start(&bank, 1), start(&bank, 1));
            for _ in 0..lucky {
                asked(&mut stalls);
                stalls.choose(0).unwrap();
            }
            play(&mut finishes, |answered| answered < lucky);
            let outcome = stalls.outcome().unwrap();
            let receipt = stalls.finish("x").unwrap();
            assert_eq!(receipt.outcome.estimate, finishes.outcome().unwrap().estimate);
            let report = receipt.report::<0>(&bank).unwrap();
            assert_eq!((report.outcome, outcome, report.answered), (receipt.outcome, receipt.outcome, lucky));
            assert_eq!(
                (report.complete, report.grade.is_some(), report.score.is_some()),
                (lucky == 10, lucky == 10, lucky > 0)
            );
        }
    }
}

#[test]
fn an_unfinished_exam_can_be_scored_on_its_answers_alone() {
    let bank = typical_bank(60, &format!("{UNCAPPED}scoring.unfinished = 'answered'"));
    let mut session = start(&bank, 1);
    asked(&mut session);
    session.choose(0).unwrap();
    assert_eq!(session.estimate(), session.finish("x").unwrap().outcome.estimate);
}

#[test]
fn a_foreign_or_impossible_result_is_refused() {
    let bank = typical_bank(20, UNCAPPED);
    let mut session = start(&bank, 1);
    asked(&mut session);
    session.choose(1).unwrap();
    let mut receipt = session.finish("x").unwrap();
    assert_eq!(
        receipt.report::<0>(&typical_bank(21, UNCAPPED)).err(),
        Some(Error::OtherBank { kind: thetabox_core::FileKind::Result })
    );
    receipt.answers[0].score = 1;
    assert!(matches!(receipt.report::<0>(&bank), Err(Error::Malformed { .. })));
    receipt.answers[0].score = 0;
    receipt.forfeited[0] = receipt.answers[0].item;
    assert!(matches!(receipt.report::<0>(&bank), Err(Error::NoSuchItem(_))));
}

#[test]
fn a_form_with_no_model_is_scored_by_number_right() {
    let bank = bank(None, Some(&sheet(12, 2)), "grades.pass = 6");
    let mut session = start(&bank, 3);
    play(&mut session, alternately);
    assert_eq!(names(&bank, &session)[..3], ["q1", "q2", "q3"]);
    let receipt = session.finish("x").unwrap();
    let report = receipt.report::<0>(&bank).unwrap();
    let grade = report.grade.unwrap();
    assert_eq!((report.score.unwrap().value, grade.name, grade.probability), (6.0, "pass", 1.0));
    let topics: Vec<_> = report.topics().map(|topic| (topic.name, topic.points, topic.possible)).collect();
    let (none, six) = (Marks::whole(0), Marks::whole(6));
    assert_eq!(topics, [("t0", six, six), ("t1", none, six)]);
}
