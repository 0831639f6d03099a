//! Questions that a person marks: from the question file, through the kiosks, to the marker's table.

mod collecting;
mod kiosk;
mod power_cuts;
mod questions;
mod terminal;

use thetabox::tables::{ItemSheet, SheetItem, Written};
use thetabox_core::{Command, Screen, Store};

use crate::exams::fixtures::{fixed_length, sheet, try_pack, typical};
use crate::journal::fixtures::{Desk, Exam, admit};

/// Ten choice questions, then `w1`, `w2`, … with these limits.
fn questions(limits: &[u16]) -> ItemSheet {
    let mut questions = sheet(10, 1);
    questions.items.extend(limits.iter().zip(1..).map(|(&limit, number)| SheetItem {
        name: format!("w{number}"),
        question: format!("Explain {number}.").into(),
        written: Some(Written { limit, marks: Some(4), ..Written::ESSAY }),
        ..SheetItem::default()
    }));
    questions
}

/// An adaptive exam of two questions, and then the written ones.
fn exam(limits: &[u16], rules: &str) -> Exam {
    let rules = format!("{}{rules}", fixed_length(2));
    Exam::sealing(&try_pack(Some(&typical(10)), Some(&questions(limits)), &rules).unwrap().bytes)
}

impl<S: Store> Desk<S> {
    fn reaches_writing(&mut self, examinee: &str) -> &mut Self {
        self.does(admit(examinee)).answers(true).answers(false)
    }

    #[track_caller]
    fn writes(&mut self, place: u8, text: &str) -> &mut Self {
        self.does(Command::Write { place, text })
    }

    /// The written question on the screen, and its answer.
    #[track_caller]
    fn draft(&mut self) -> (u8, String) {
        let Screen::Writing(writing) = self.kiosk.screen().unwrap() else {
            panic!("nothing is being written")
        };
        (writing.place, writing.answer.into())
    }
}

fn answers(exam: &Exam, code: &str) -> Vec<(u8, &'static str)> {
    exam.transcript(code).written().collect()
}
