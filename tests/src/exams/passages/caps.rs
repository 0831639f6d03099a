//! Caps on exposure against the limits under `[passages]`.

use thetabox_core::Bank;

use super::fixtures::*;
use crate::exams::fixtures::assert_refused;

const TWENTY: &str = "stop = { max_items = 20, se = 0 }\n";

/// The exposure of the most exposed passage and the most passages in an exam, in 1,000 exams, and `pack`'s notes.
fn sat(reading: &Reading, rules: &str) -> (f64, usize, String) {
    let packed = reading.try_pack(&format!("{TWENTY}{rules}")).unwrap();
    let (mut readers, mut most) = (vec![0; reading.passages.len()], 0);
    for exam in exams(&Bank::open(packed.bytes.leak()).unwrap(), 1000) {
        let visits = reading.visits(&exam);
        assert_eq!(exam.len(), 20);
        visits.iter().for_each(|visit| readers[reading.passages[visit[0]].unwrap()] += 1);
        most = most.max(visits.len());
    }
    (f64::from(readers.into_iter().max().unwrap()) / 1000.0, most, packed.notes.join("\n"))
}

/// Only the last passage lets twenty questions come from six, or end without a short passage.
fn one_long_passage() -> Reading {
    Reading::of(&[&[3; 30][..], &[5]].concat())
}

#[test]
fn default_limits_give_way_to_a_stated_cap_and_to_the_default_one() {
    for (rules, cap) in [("exposure.max_rate = 0.5", 0.5), ("", 0.55)] {
        let (exposure, passages, notes) = sat(&one_long_passage(), rules);
        assert!(exposure < cap + 0.05 && passages == 7, "{exposure}, {passages}: {notes}");
        assert!(notes.contains("held in simulation"), "{notes}");
    }
}

#[test]
fn the_only_long_passage_of_a_genre_keeps_to_the_cap() {
    let sizes = Vec::from_iter((0..25).map(|passage| if passage % 5 == 0 && passage > 0 { 3 } else { 4 }));
    let reading = Reading::of(&sizes).with_topics(|_, passage| passage.unwrap() % 5);
    let (exposure, passages, notes) =
        sat(&reading, "topics = { t0 = 0.2, t1 = 0.2, t2 = 0.2, t3 = 0.2, t4 = 0.2 }");
    assert!(exposure < 0.7 && passages <= 6, "{exposure}, {passages}: {notes}");
}

#[test]
fn the_default_cap_gives_way_to_a_stated_limit() {
    let (exposure, _, notes) = sat(&one_long_passage(), "passages.min_questions = 3");
    assert!(exposure == 1.0 && notes.contains("are not met"), "{exposure}: {notes}");
}

#[test]
fn the_default_max_questions_rises_for_a_cap() {
    let (exposure, passages, notes) = sat(&Reading::of(&[12; 17]), "exposure.max_rate = 0.2");
    assert!(exposure < 0.24 && passages <= 3, "{exposure}, {passages}: {notes}");
}

#[test]
fn a_refusal_names_the_limit_that_is_in_the_way_of_a_cap() {
    for (reading, cap, limit, phrase) in [
        (one_long_passage(), 0.5, "max_passages = 6", "as max_passages is 6"),
        (one_long_passage(), 0.5, "min_questions = 3", "min_questions cannot be met"),
        (Reading::of(&[12; 17]), 0.2, "max_questions = 6", "0.24 of examinees, as max_questions is 6"),
    ] {
        let rules = format!("{TWENTY}exposure.max_rate = {cap}\npassages.{limit}");
        assert_refused(reading.try_pack(&rules), &[phrase]);
    }
    let may_stop = "stop = { max_items = 20, se = 0.2 }\nexposure.max_rate = 0.2\npassages.max_questions = 6";
    assert_refused(Reading::of(&[12; 17]).try_pack(may_stop), &["in simulation", "raise max_questions"]);
}
