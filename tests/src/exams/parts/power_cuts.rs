//! Replies in parts and the plays of a sound, when the power fails.

use thetabox::synthetic::generator;
use thetabox_core::format::Event;
use thetabox_core::{Command, Entry, Error, ItemId, Reply, Screen, Store, Transcript};

use super::fixtures::*;
use crate::journal::fixtures::{Desk, admit};
use crate::journal::mock_flash::MockFlash;

/// The questions answered, the plays, and what is entered.
fn state(desk: &mut Desk<impl Store>) -> (u16, usize, Option<String>) {
    let entry = match desk.kiosk.screen().unwrap() {
        Screen::Question(asking) => asking.entry.map(|entry| format!("{entry:?}")),
        _ => None,
    };
    (desk.kiosk.summary(1).unwrap().answered, desk.kiosk.plays(0), entry)
}

#[test]
fn a_cut_at_any_byte_keeps_each_reply_and_play_wholly_or_not_at_all() {
    let (exam, answers) = (with_sound(LISTENING, "navigation = 'forward'"), ["drum", "wet;100"]);
    let mut flash = MockFlash::provisioned(&exam, 16);
    let mut desk = exam.boot(flash.store()).unwrap();
    desk.does(admit("ana"));
    let (random, mut cuts) = (&mut generator(8, 0), 0);
    for step in ["play", "enter", "play", "confirm", "enter", "confirm"] {
        let (before, number) = (state(&mut desk), desk.question().0);
        let (mut image, text) =
            (desk.kiosk.store().flash().bytes.clone(), reply(&mut desk, answers[number - 1]));
        desk.kiosk.store().flash().log.clear();
        desk.does(match step {
            "play" => Command::Play(0),
            "enter" => Command::Enter { number, entry: Entry::Text(&text) },
            _ => Command::Type(&text),
        });
        let after = state(&mut desk);
        assert_ne!(before, after);
        for operation in &desk.kiosk.store().flash().log {
            for (cut, at_once) in (0..operation.len()).flat_map(|cut| [(cut, false), (cut, true)]) {
                let mut torn = MockFlash::holding(image.clone());
                operation.tear(&mut torn.bytes, cut, at_once, random);
                let mut desk = exam.boot(torn.store()).unwrap();
                if desk.kiosk.summary(1).unwrap().open {
                    desk.does(Command::Resume);
                }
                let found = state(&mut desk);
                assert!(found == before || found == after, "{step}: {found:?}");
                for words in &answers[found.0.into()..] {
                    answer(&mut desk, words);
                }
                assert_eq!(marks_in(&exam, &desk.code(1)), [0.5, 1.0]);
                cuts += 1;
            }
            operation.complete(&mut image);
        }
    }
    assert!(cuts > 300, "{cuts}");
}

#[test]
fn plays_are_counted_across_restarts_and_afresh_for_each_examinee() {
    let exam = with_sound(LISTENING, "");
    let mut desk = exam.desk();
    assert_eq!(desk.send(Command::Play(0)), Err(Error::NoQuestionPending));
    desk.does(admit("ana"));
    for plays in 1..=2 {
        desk.does(Command::Play(0));
        desk = exam.boot(desk.kiosk.into_store()).unwrap();
        assert!(desk.send(Command::Play(0)).is_err());
        assert_eq!((desk.does(Command::Resume).kiosk.plays(0), desk.kiosk.plays(1)), (plays, 0));
    }
    assert_eq!(desk.does(Command::End).does(admit("ben")).kiosk.plays(0), 0);
}

#[test]
fn plays_are_counted_in_a_written_question_too() {
    let exam = with_sound("item,type,question,audio,plays\nw1,written,What do you hear?,sound.wav,1\n", "");
    let mut desk = begun(&exam, "ana", &[]);
    desk.does(Command::Play(0));
    assert_eq!(exam.boot(desk.kiosk.into_store()).unwrap().does(Command::Resume).kiosk.plays(0), 1);
}

#[test]
fn the_longest_replies_fit_the_least_workspace() {
    let gaps = "{=a} ".repeat(60);
    let table: String = (1..=3).map(|number| format!("q{number},gaps,{number}: {gaps}\n")).collect();
    let exam = form("quiz.csv", &format!("item,type,question\n{table}"), "minutes = 1");
    let longest = vec!["x".repeat(64); 60].join(";");
    let mut desk = begun(&exam, "ana", &[&longest, &longest]);
    let too_long = vec!["語".repeat(50); 70].join("\n");
    desk.does(Command::Enter { number: 3, entry: Entry::Text(&too_long) });
    let mut desk = exam.boot(desk.kiosk.into_store()).unwrap();
    assert_eq!(marks_in(&exam, &desk.does(Command::Resume).waits(61).code(1)), [0.0; 3]);
}

#[test]
fn plays_and_replies_have_the_numbers_that_the_manual_gives() {
    let start = [&[0, 0, 16][..], &[9; 16], &[1, 0, 1, 0, 0, 1, b'x']].concat();
    let bytes = [&start[..], &[1, 22, 5, 2, 2, 3, 2, 4], b"AC\n7", &[2]].concat();
    let events: Vec<_> = Transcript::from_bytes(0, &bytes).unwrap().facts().map(|fact| fact.event).collect();
    let answer = Event::Answer { item: ItemId(3), reply: Reply::Parts("AC\n7"), score: 2 };
    assert_eq!(events[1..], [Event::Play(5), answer]);
}
