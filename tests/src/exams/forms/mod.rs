//! Fixed forms: moving freely, draws and shuffles, and practice.

mod draws;
mod free;
mod power_cuts;
mod practice;
mod terminal;

use thetabox_core::{Command, Completion, Entry, Place, Screen, Store};

use super::parts::fixtures::{form, reply};
use crate::journal::fixtures::{Desk, Exam};

/// Four items of 1, 2, 1 and 2 marks, with an essay after the second.
pub const MIXED: &str = "item,type,question,option_a,option_b,option_c,key,marks\n\
    odd,choice,Which is odd?,five,eight,two,A,1\n\
    half,number,Halve 7.,,,,3.5,2\n\
    why,essay,Why?,,,,,4\n\
    capital,text,Name the capital of Peru.,,,,Lima,1\n\
    water,gaps,\"Water is {=wet ~dry} and boils at {#100}.\",,,,,2\n";

fn mixed(rules: &str) -> Exam {
    Exam::sealing(form("quiz.csv", MIXED, rules).bytes)
}

/// Ticks or types an answer to the item on the screen, by its words.
#[track_caller]
fn enter(desk: &mut Desk<impl Store>, words: &str) {
    let (number, _, options) = desk.question();
    let text = if desk.kiosk.parts().unwrap().is_some() { reply(desk, words) } else { words.into() };
    let place = options.iter().position(|option| option == words);
    desk.does(Command::Enter {
        number,
        entry: place.map_or(Entry::Text(&text), |it| Entry::Choice(it as u8)),
    });
}

#[track_caller]
fn enter_at(desk: &mut Desk<impl Store>, number: u16, words: &str) {
    enter(desk.does(Command::Visit(Place::Item(number))), words);
}

/// A character for each question: `.` blank, `?` incomplete or `x` answered, with `!` after a flagged one.
fn standing(desk: &mut Desk<impl Store>) -> String {
    let sign = |it: &thetabox_core::Listed| {
        let completion = match it.completion {
            Completion::Blank => ".",
            Completion::Incomplete => "?",
            Completion::Answered => "x",
        };
        [completion, if it.is_flagged { "!" } else { "" }].concat()
    };
    desk.kiosk.list().iter().map(sign).collect()
}

/// What is ticked or typed on the screen, in words.
fn shown_entry(desk: &mut Desk<impl Store>) -> String {
    match desk.kiosk.screen().unwrap() {
        Screen::Question(asking) => match asking.entry {
            Some(Entry::Choice(place)) => asking.options[usize::from(place)].into(),
            Some(Entry::Text(text)) => text.into(),
            None => String::new(),
        },
        Screen::Writing(writing) => writing.answer.into(),
        _ => String::new(),
    }
}

/// The one row that `collect` makes of a result.
#[track_caller]
fn collected(exam: &Exam, code: &str, options: &str) -> crate::support::Record {
    exam.scratch().write("results", code).table(&format!("collect bank results {options}")).remove(0)
}
