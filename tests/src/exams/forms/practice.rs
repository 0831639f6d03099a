//! Checking an answer, and being shown the key.

use thetabox_core::{Error, Verdict};

use super::*;
use crate::journal::fixtures::admit;

pub const WITH_FEEDBACK: &str = "::odd:: Which is odd? {=five#Yes. ~eight#It is 2 times 4. ####Odd numbers leave 1.}\n\n\
    ::half:: Halve 7. {#3.5}";

#[test]
fn the_key_shows_only_once_the_answer_is_final_and_stays_so_after_a_restart() {
    for navigation in ["free", "forward"] {
        let exam = form("quiz.gift", WITH_FEEDBACK, &format!("practice = true\nnavigation = '{navigation}'"));
        let mut desk = exam.desk();
        assert!(desk.does(admit("ana")).send(Command::Check).is_err());
        enter(&mut desk, "eight");
        assert_eq!(desk.kiosk.feedback(), Ok(None));
        let mut desk = exam.boot(std::mem::take(desk.does(Command::Check).kiosk.store())).unwrap();
        let feedback = desk.does(Command::Resume).kiosk.feedback().unwrap().unwrap();
        let remarks: Vec<_> = feedback.remarks.iter().map(|remark| &*remark.text).collect();
        assert_eq!((feedback.verdict, &*feedback.key.unwrap().text), (Verdict::Wrong, "five"));
        assert_eq!(remarks, ["It is 2 times 4.", "Odd numbers leave 1."]);

        enter(&mut desk, "five");
        assert_eq!(shown_entry(&mut desk), "eight");
        enter(desk.answers_with("five"), "half");
        assert_eq!(desk.send(Command::Check), Err(Error::NotANumber));
        assert_eq!(collected(&exam, &desk.does(Command::Type("3.5")).code(1), "").number("score"), 1.0);
    }
}

#[test]
fn an_exam_shows_no_key_and_holds_no_feedback() {
    let exam = form("quiz.gift", WITH_FEEDBACK, "");
    let mut desk = exam.desk();
    enter(desk.does(admit("ana")), "eight");
    assert!(desk.send(Command::Check).is_err());
    desk.answers_with("eight").does(Command::Visit(Place::Item(1)));
    assert_eq!((desk.kiosk.is_final(), desk.kiosk.feedback()), (true, Ok(None)));
    assert!(!String::from_utf8_lossy(exam.bytes).contains("times 4"));
}

#[test]
fn a_script_is_shown_the_feedback_to_each_line() {
    let exam = form("quiz.gift", WITH_FEEDBACK, "practice = true\n[selection]\nshuffle_options = false");
    let screen = String::from_utf8(exam.scratch().run("take bank --id 7", b"b\n3.5\n").stdout).unwrap();
    for text in ["B is wrong.\nThe right answer: five\nIt is 2 times 4.", "3.5 is right.", "Score: 1 of 2"] {
        assert!(screen.contains(text), "{screen}");
    }
}

impl<S: Store> Desk<S> {
    fn answers_with(&mut self, words: &str) -> &mut Self {
        crate::exams::parts::fixtures::answer(self, words);
        self
    }
}
