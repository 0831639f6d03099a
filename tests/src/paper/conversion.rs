//! Scale scores from paper, against sums over every pattern of answers on a fine grid.

use thetabox::model::Parameters;
use thetabox::synthetic;
use thetabox_core::ModelKind;

use super::{Paper, assert_has, forms, print, scores, text, type_rows, words};
use crate::exams::fixtures::{fixed_length, sheet, try_pack, two_pl};
use crate::support::Scratch;

const ITEMS: [(f32, f32); 6] = [(2.4, -1.0), (0.6, -0.5), (0.7, 0.0), (2.2, 0.3), (0.8, 0.9), (1.9, 1.5)];

/// The scale score and its error among those who give any of `patterns`. `chances` are those of each item's scores.
fn posterior(patterns: &[Vec<usize>], chances: impl Fn(usize, f64) -> Vec<f64>) -> (f64, f64) {
    let mut moments = [0.0; 3];
    for theta in (-400..=400).map(|step| f64::from(step) / 50.0) {
        let likelihood = |pattern: &Vec<usize>| -> f64 {
            pattern.iter().enumerate().map(|(item, &score)| chances(item, theta)[score]).product()
        };
        let weight = (-0.5 * theta * theta).exp() * patterns.iter().map(likelihood).sum::<f64>();
        moments.iter_mut().zip(0..).for_each(|(moment, power)| *moment += weight * theta.powi(power));
    }
    let mean = moments[1] / moments[0];
    (500.0 + 100.0 * mean, 100.0 * (moments[2] / moments[0] - mean * mean).sqrt())
}

/// The generalised partial credit model, of which the 2PL is the case of one step.
fn chances(slope: f32, steps: &[f32], theta: f64) -> Vec<f64> {
    let odds =
        |score| steps[..score].iter().map(|&step| f64::from(slope) * (theta - f64::from(step))).sum::<f64>();
    let odds: Vec<f64> = (0..=steps.len()).map(|score| odds(score).exp()).collect();
    odds.iter().map(|it| it / odds.iter().sum::<f64>()).collect()
}

fn right_or_wrong(item: usize, theta: f64) -> Vec<f64> {
    chances(ITEMS[item].0, &[ITEMS[item].1], theta)
}

fn every_pattern(items: u32, scores: usize) -> Vec<Vec<usize>> {
    (0..scores.pow(items))
        .map(|code| (0..items).map(|item| code / scores.pow(item) % scores).collect())
        .collect()
}

/// Checks each row of the key's table, whose pass mark is 520.
fn check_table(scratch: &Scratch, patterns: &[Vec<usize>], chances: impl Fn(usize, f64) -> Vec<f64>) {
    let key = text(scratch, "paper-key.html");
    let table = key.split_once("Raw score").unwrap().1.split_once("</table>").unwrap().0;
    let rows: Vec<String> = table.split("<tr>").skip(1).map(words).collect();
    assert_eq!(rows.len(), patterns.last().unwrap().iter().sum::<usize>() + 1);
    for (raw, row) in rows.iter().enumerate() {
        let alike: Vec<_> = patterns.iter().filter(|it| it.iter().sum::<usize>() == raw).cloned().collect();
        let (score, error) = posterior(&alike, &chances);
        let [score, low, high] = [0.0, -1.0, 1.0].map(|side| (score + side * 1.959_964 * error).floor());
        let grade = if score >= 520.0 { "pass" } else { "below pass" };
        assert_eq!(*row, format!("{raw} {score} {low} – {high} {grade}"));
    }
}

fn calibrated() -> Scratch {
    let (scratch, rules) = (Scratch::new(), fixed_length(6) + "grades.pass = 520");
    scratch.write("bank", try_pack(Some(&two_pl(ITEMS)), Some(&sheet(6, 2)), &rules).unwrap().bytes);
    print(&scratch, forms(1)).unwrap();
    scratch
}

#[test]
fn the_keys_table_is_the_posterior_of_each_raw_score() {
    check_table(&calibrated(), &every_pattern(6, 2), right_or_wrong);
}

#[test]
fn partial_credit_counts_its_steps() {
    let items = [(1.2, [-1.0, 0.2]), (0.8, [0.5, 0.1]), (1.6, [0.0, 1.4])];
    let parameters = items.map(|(slope, steps)| Parameters {
        difficulties: steps.into_iter().collect(),
        ..Parameters::two_pl(slope, 0.0)
    });
    let (model, mut sheet, scratch) =
        (synthetic::model(ModelKind::Gpcm, parameters), sheet(3, 1), Scratch::new());
    for row in &mut sheet.items {
        (row.key, row.options) = (None, ["never", "sometimes", "always"].map(Into::into).into());
    }
    scratch.write(
        "bank",
        try_pack(Some(&model), Some(&sheet), &(fixed_length(3) + "grades.pass = 520")).unwrap().bytes,
    );
    print(&scratch, forms(1)).unwrap();
    check_table(&scratch, &every_pattern(3, 3), |item, theta| chances(items[item].0, &items[item].1, theta));
    assert_has(&words(&text(&scratch, "paper-key.html")), &["B (50%) | C 2 1 from 50%, 2 from 100%"]);
}

#[test]
fn typed_answers_get_the_score_of_their_pattern_and_another_grade_by_hand_is_named() {
    let (scratch, patterns) = (calibrated(), every_pattern(6, 2));
    let paper = &Paper::all(&scratch)[0];
    // A blank and a wrong option score alike.
    let answer = |(item, &score): (usize, &usize)| [["wrong", ""][item % 2], "right"][score];
    let row = |(id, pattern): (usize, &Vec<usize>)| {
        paper.row(&id.to_string(), &Vec::from_iter(pattern.iter().enumerate().map(answer)))
    };
    type_rows(&scratch, &Vec::from_iter(patterns.iter().enumerate().map(row)));
    let rows = scratch.table("score bank typed.csv");
    assert_eq!(rows.len(), 64);
    for (row, pattern) in rows.iter().zip(&patterns) {
        let (score, error) = posterior(std::slice::from_ref(pattern), right_or_wrong);
        assert!((row.number("score") - score).abs() < 0.05, "{row:?} for {score}");
        assert!((100.0 * row.number("se") - error).abs() < 0.05, "{row:?} for {error}");
    }
    // Three right are short of a pass by hand, but these are the three that tell most.
    let telling = paper.row("keen", &["right", "", "", "right", "", "right"]);
    type_rows(&scratch, &[telling, paper.row("best", &["right"; 6])]);
    assert_has(&scores(&scratch, "score bank typed.csv").1, &["gives another grade to `keen`;"]);
}
