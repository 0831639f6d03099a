//! What `pack` makes of `[passages]`.

use super::fixtures::*;
use crate::exams::fixtures::{assert_refused, fixed_length};

fn twenty(passages: &str) -> String {
    format!("{}passages = {{ {passages} }}\n", fixed_length(20))
}

#[test]
fn stated_limits_hold() {
    let reading = Reading::of(&[12; 8]);
    for (limits, lengths) in
        [("min_questions = 5, max_questions = 5", &[5; 4][..]), ("max_passages = 2", &[10; 2])]
    {
        for exam in exams(&reading.bank(&twenty(limits)), 20) {
            assert_eq!(Vec::from_iter(reading.visits(&exam).iter().map(Vec::len)), lengths);
        }
    }
}

#[test]
fn defaults_give_way_to_the_bank_and_say_so() {
    for (sizes, phrase) in [
        (&[2; 30][..], "at most 10 passages"),
        (&[12; 2], "3 to 10 questions"),
        (&[3; 30], "the default min_questions is not always met"),
    ] {
        let reading = Reading::of(sizes);
        let notes = reading.try_pack(&fixed_length(20)).unwrap().notes;
        assert!(notes.iter().any(|note| note.contains(phrase)), "{notes:?}");
        assert_eq!(exams(&reading.bank(&fixed_length(20)), 1)[0].len(), 20);
    }
}

#[test]
fn limits_that_cannot_be_met_are_refused_with_advice() {
    let reading = Reading::of(&[5; 8]).with_topics(|_, passage| usize::from(passage > Some(1)));
    for (rules, phrases) in [
        (twenty("max_passages = 3"), &["max_passages is 3", "at least 4", "lower max_items"][..]),
        (twenty("max_questions = 2"), &["the bank can give 16", "max_items = 16"]),
        (twenty("max_questions = 4") + "topics = { t0 = 0.5, t1 = 0.5 }", &["topic `t0` can give 8"]),
        (twenty("min_questions = 4, max_questions = 3"), &["max_questions is 3", "from 4 to 20"]),
        (twenty("min_questions = 0"), &["min_questions is 0"]),
        (
            twenty("min_questions = 3, max_questions = 3"),
            &["min_questions cannot be met", "change max_items"],
        ),
        (twenty("max_question = 3"), &["did you mean `max_questions`"]),
        (twenty("max_questions = 4").replace("rate = 1", "rate = 0.55"), &["some passage to at least 0.62"]),
    ] {
        assert_refused(reading.try_pack(&rules), phrases);
    }
}

#[test]
fn rules_that_do_not_apply_are_named() {
    for (sizes, rule) in [([0; 20], "information"), ([4; 20], "fixed")] {
        let rules = twenty("max_passages = 2") + &format!("selection.rule = '{rule}'");
        let notes = Reading::of(&sizes).try_pack(&rules).unwrap().notes;
        assert!(notes.iter().any(|note| note.contains("[passages] does not apply")), "{notes:?}");
    }
}

#[test]
fn six_passages_are_enough_if_topics_may_be_one_question_off() {
    let reading = Reading::of(&[4; 24]).with_topics(|_, passage| passage.unwrap() % 4);
    let packed = reading.try_pack(&(twenty("") + "topics = { t0 = 0.25, t1 = 0.25, t2 = 0.25, t3 = 0.25 }"));
    let notes = packed.unwrap().notes.join("\n");
    assert!(notes.contains("at most 6 passages") && !notes.contains("not always met"), "{notes}");
}

#[test]
fn one_long_passage_gives_a_shorter_exam_or_advice_that_can_be_followed() {
    let reading = Reading::of(&[25]);
    assert_eq!(exams(&reading.bank("stop.se = 0"), 1)[0].len(), 20);
    assert_refused(reading.try_pack(&fixed_length(25)), &["of 25; add passages, or set max_items = 20"]);
}

#[test]
fn items_that_the_questions_group_otherwise_than_the_model_are_named() {
    let note = |change: fn(&mut [Option<thetabox::content::Content>])| {
        let mut reading = Reading::of(&[3, 3, 0]).with_variance(0.5);
        let mut passages = Vec::from_iter(reading.sheet.items.iter().map(|row| row.passage.clone()));
        change(&mut passages);
        reading.sheet.items.iter_mut().zip(passages).for_each(|(row, passage)| row.passage = passage);
        let notes = reading.try_pack("selection.rule = 'fixed'").unwrap().notes;
        notes.iter().find_map(|it| Some(it.split_once(": not on the same passage")?.0.replace('`', "")))
    };
    assert_eq!(note(|_| ()), None);
    assert_eq!(note(|passages| passages[0] = None).unwrap(), "q1");
    assert_eq!(note(|passages| passages[6] = passages[0].clone()).unwrap(), "q7");
    let names = note(|passages| passages[4..].fill(None)).unwrap();
    assert!(names.contains("q5") && names.contains("q6") && !names.contains("q4"), "{names}");
}
