//! Pretest questions among passages.

use super::fixtures::*;
use crate::exams::fixtures::fixed_length;

fn pretested(reading: &Reading, exam: &[usize]) -> Vec<usize> {
    exam.iter().copied().filter(|&item| reading.sheet.items[item].pretest).collect()
}

#[test]
fn discrete_ones_come_between_passages_and_all_are_asked() {
    let reading = Reading::of(&[[5; 10], [0; 10]].concat()).with_pretest(50..60);
    for exam in exams(&reading.bank(&fixed_length(20)), 100) {
        reading.visits(&exam);
        assert_eq!((exam.len(), pretested(&reading, &exam).len()), (22, 2));
    }
}

#[test]
fn one_on_a_passage_is_asked_only_with_its_scored_questions() {
    let reading = Reading::of(&[6; 12]).with_pretest((0..72).step_by(6));
    for exam in exams(&reading.bank(&fixed_length(20)), 100) {
        assert_eq!(pretested(&reading, &exam).len(), 2);
        assert!(
            reading.visits(&exam).iter().all(|it| it.len() - pretested(&reading, it).len() >= 3),
            "{exam:?}"
        );
    }
}

#[test]
fn a_new_passage_is_tried_as_a_unit_but_never_for_one_question() {
    let reading = Reading::of(&[&[5; 12][..], &[1]].concat()).with_pretest(50..61);
    let notes = reading.try_pack(&fixed_length(20)).unwrap().notes;
    assert!(notes.iter().any(|note| note.starts_with("q61: never asked")), "{notes:?}");
    let mut tried = std::collections::BTreeSet::new();
    for exam in exams(&reading.bank(&fixed_length(20)), 100) {
        let trial = pretested(&reading, &exam);
        assert!(trial.len() == 3 && reading.visits(&exam).contains(&trial), "{exam:?}");
        tried.extend(trial);
    }
    assert!(tried.into_iter().eq(50..60));

    let notes = reading.try_pack(&(fixed_length(20) + "selection.pretest_items = 2")).unwrap().notes;
    assert!(notes.iter().any(|note| note.contains("pretest_items is too few")), "{notes:?}");
}
