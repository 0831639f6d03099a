//! Skipping, going back, flagging and handing in.

use proptest::prelude::*;
use thetabox_core::{Command, Error, Place, StopReason};

use super::*;
use crate::exams::fixtures::{sheet, try_pack, typical};
use crate::exams::parts::fixtures::{PARTLY_RIGHT, quiz, sit};
use crate::journal::fixtures::admit;
use crate::support::seeded;

const GRADED: &str = "[grades]\npass = 3";

#[test]
fn the_list_has_written_questions_where_the_author_put_them() {
    let mut desk = mixed("").desk();
    let places: Vec<_> = desk.does(admit("ana")).kiosk.list().iter().map(|it| it.place).collect();
    assert_eq!(places, [Place::Item(1), Place::Item(2), Place::Written(0), Place::Item(3), Place::Item(4)]);
    for missing in [Place::Item(0), Place::Item(5), Place::Written(1)] {
        assert_eq!(desk.send(Command::Visit(missing)), Err(Error::NoQuestionPending));
    }
}

#[test]
fn the_last_entry_counts_and_the_list_says_what_is_missing() {
    let exam = mixed("");
    let mut desk = exam.desk();
    desk.does(admit("ana"));
    enter_at(&mut desk, 4, "wet;");
    enter_at(&mut desk, 1, "eight");
    enter_at(&mut desk, 2, "three and a half");
    assert_eq!(desk.kiosk.check_entry(), Err(Error::NotANumber));
    desk.does(Command::Flag { place: Place::Item(2), is_on: true });
    desk.does(Command::Visit(Place::Written(0))).does(Command::Write { place: 0, text: "Because" });
    assert_eq!((standing(&mut desk), desk.kiosk.summary(1).unwrap().answered), ("x?!x.?".into(), 3));

    desk.does(Command::Visit(Place::Item(1)));
    assert_eq!(shown_entry(&mut desk), "eight");
    enter(desk.does(Command::Write { place: 0, text: "Because." }), "five");
    enter_at(&mut desk, 2, "3.5");
    desk.does(Command::HandIn);
    let code = desk.code(1);
    let row = collected(&exam, &code, "");
    assert_eq!((row.number("score"), row.text("stop_reason"), row.text("flags")), (4.0, "handed-in", ""));
    assert_eq!(exam.transcript(&code).written().collect::<Vec<_>>(), [(0, "Because.")]);
}

#[test]
fn blanks_cost_their_marks_and_not_the_grade() {
    for (ending, reason, grade) in [
        (Some(Command::HandIn), "handed-in", "pass"),
        (None, "time", "pass"),
        (Some(Command::End), "unfinished", ""),
    ] {
        let exam = quiz(&format!("minutes = 1\n[scoring]\nunfinished = 'answered'\n{GRADED}"));
        let mut desk = exam.desk();
        enter_at(desk.does(admit("ana")), 3, "Mercury;Venus;Earth;Mars");
        desk.does(ending.unwrap_or(Command::Tick)).waits(61);
        let row = collected(&exam, &desk.code(1), "");
        assert_eq!((row.number("score"), row.text("stop_reason"), row.text("grade")), (4.0, reason, grade));
        assert!(!row.text("flags").contains("differs"), "{row:?}");
    }
}

#[test]
fn a_blank_paper_scores_nothing_and_a_stated_least_still_holds() {
    for (rules, grade) in [("", "below pass"), ("[stop]\nmin_items = 1\n", "")] {
        let exam = quiz(&format!("{rules}{GRADED}"));
        let row = collected(&exam, &exam.desk().does(admit("ana")).does(Command::HandIn).code(1), "");
        assert_eq!(row.text("grade"), grade);
        assert_eq!(row.text("score").parse().ok(), rules.is_empty().then_some(0.0));
    }
}

#[test]
fn a_skipped_question_is_wrong_even_where_unreached_ones_are_left_out() {
    let exam = Exam::new(6, "minutes = 1\n[selection]\nrule = 'fixed'\n[scoring]\nunfinished = 'answered'");
    for (ending, forfeited) in [(Command::Tick, 2), (Command::HandIn, 5)] {
        let mut desk = exam.desk();
        enter_at(desk.does(admit("ana")), 3, "right");
        let code = desk.does(ending).waits(61).code(1);
        assert_eq!(exam.receipt(&code).forfeited.len(), forfeited);
        assert!(!collected(&exam, &code, "").text("flags").contains("differs"));
    }
}

#[test]
fn a_blank_that_was_handed_in_is_a_wrong_response() {
    let mut questions = sheet(4, 3);
    questions.items[3].pretest = true;
    let exam = Exam::sealing(&try_pack(None, Some(&questions), "").unwrap().bytes);
    let mut desk = exam.desk();
    desk.does(admit("ana"));
    let is_second = |number: &u16| match desk.does(Command::Visit(Place::Item(*number))).kiosk.screen() {
        Ok(Screen::Question(asking)) => asking.item.0 == 1,
        _ => false,
    };
    (1..=4).find(is_second).unwrap();
    enter(&mut desk, "right");
    let scratch = exam.scratch();
    scratch
        .write("results", desk.does(Command::HandIn).code(1))
        .succeeds("collect bank results --responses r.csv");
    assert!(String::from_utf8(scratch.read("r.csv")).unwrap().contains("ana,0,1,0,0"));
}

#[test]
fn answers_given_one_by_one_make_the_result_of_a_forward_form() {
    let results = ["", "navigation = 'forward'"].map(|rules| {
        let exam = quiz(rules);
        let receipt = exam.receipt(&sit(&exam, "ana", &PARTLY_RIGHT));
        (exam.bank.is_free(), receipt.outcome, receipt.answers)
    });
    assert_eq!((results[0].0, results[1].0, results[0].1.stop_reason), (true, false, StopReason::Length));
    assert_eq!((results[0].1, &results[0].2), (results[1].1, &results[1].2));
}

#[test]
fn only_a_form_that_is_known_beforehand_is_free() {
    let pack = |rules: &str| try_pack(Some(&typical(20)), Some(&sheet(20, 3)), rules);
    let is_free = |rules: &str| thetabox_core::Bank::open(&pack(rules).unwrap().bytes).unwrap().is_free();
    let (fixed, early) = ("[selection]\nrule = 'fixed'\n", "[stop]\nse = 0.4\n");
    assert!(is_free(fixed) && !is_free("") && !is_free(&format!("{fixed}{early}")));
    for (rules, cause) in [(String::new(), "adaptive"), (format!("{fixed}{early}"), "stop early")] {
        assert!(pack(&format!("navigation = 'free'\n{rules}")).unwrap_err().to_string().contains(cause));
    }
    assert!(!mixed("minutes = 30\n[written]\nminutes = 10").bank.is_free());
    let mut desk = quiz("navigation = 'forward'").desk();
    assert_eq!(desk.does(admit("ana")).send(Command::Visit(Place::Item(2))), Err(Error::NoQuestionPending));
    assert_eq!(desk.send(Command::HandIn), Err(Error::NoQuestionPending));
}

proptest! {
    #![proptest_config(seeded(64))]

    /// The same answers, given in order to a forward form, are the reference.
    #[test]
    fn any_wandering_scores_as_its_last_entries_do(steps in prop::collection::vec((1..=8_u16, 0..5_u8), 0..30)) {
        let rules = "[selection]\nrule = 'fixed'";
        let (exam, forward) = (Exam::new(8, rules), Exam::new(8, &format!("navigation = 'forward'\n{rules}")));
        let (mut desk, mut is_right) = (exam.desk(), [false; 9]);
        desk.does(admit("ana"));
        for (number, action) in steps {
            match action {
                0 => {
                    let before = (standing(&mut desk), desk.question(), shown_entry(&mut desk));
                    desk = exam.boot(desk.kiosk.into_store()).unwrap();
                    desk.does(Command::Resume);
                    prop_assert_eq!((standing(&mut desk), desk.question(), shown_entry(&mut desk)), before);
                }
                1 => _ = desk.does(Command::Flag { place: Place::Item(number), is_on: number % 2 == 0 }),
                _ => {
                    let options = desk.does(Command::Visit(Place::Item(number))).question().2;
                    let wrong = options.iter().find(|&option| option != "right").unwrap();
                    enter(&mut desk, ["right", wrong, ""][usize::from(action) - 2]);
                    is_right[usize::from(number)] = action == 2;
                }
            }
        }
        let found = exam.receipt(&desk.does(Command::HandIn).code(1)).outcome.estimate;
        let expected = forward.receipt(&forward.desk().does(admit("ana")).finishes(|number| is_right[number]));
        prop_assert_eq!(found, expected.outcome.estimate);
    }
}

#[test]
fn a_topic_is_out_of_its_blanks_too() {
    let exam = quiz("");
    let mut desk = exam.desk();
    enter_at(desk.does(admit("ana")), 3, "Mercury;Venus;Earth;Mars");
    let receipt = exam.receipt(&desk.does(Command::HandIn).code(1));
    let report = receipt.report::<0>(exam.bank).unwrap();
    let topics: Vec<_> =
        report.topics().map(|it| format!("{} {} of {}", it.name, it.points, it.possible)).collect();
    assert_eq!(topics, ["maths 0 of 2.5", "science 4 of 10"]);
}
