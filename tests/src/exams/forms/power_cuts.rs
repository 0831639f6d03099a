//! A free form when the power fails.

use thetabox::synthetic::generator;
use thetabox_core::format::Event;
use thetabox_core::{FlashStore, ItemId, SittingId, StopReason, Table, Transcript};

use super::*;
use crate::journal::fixtures::admit;
use crate::journal::mock_flash::MockFlash;

/// All that the examinee could see of the sitting, or its marks, essay and reasons once it is over.
fn state(exam: &Exam, desk: &mut Desk<impl Store>) -> String {
    if desk.kiosk.summary(1).unwrap().open {
        let shown = desk.does(Command::Resume).kiosk.list().iter().position(|it| it.is_shown);
        return format!("{shown:?} {} {} {}", standing(desk), shown_entry(desk), desk.kiosk.is_final());
    }
    let (code, closing) = (desk.code(1), desk.kiosk.summary(1).unwrap().closing);
    let written: Vec<_> = exam.transcript(&code).written().collect();
    format!("{} {closing:?} {written:?}", exam.receipt(&code).outcome.estimate.theta)
}

#[test]
fn a_cut_at_any_byte_keeps_each_change_wholly_or_not_at_all() {
    type Step = fn(&mut Desk<FlashStore<&mut MockFlash>>);
    let steps: [Step; 11] = [
        |desk| enter(desk, "eight"),
        |desk| enter(desk, "five"),
        |desk| _ = desk.does(Command::Check),
        |desk| _ = desk.does(Command::Flag { place: Place::Item(1), is_on: true }),
        |desk| _ = desk.does(Command::Visit(Place::Item(4))),
        |desk| enter(desk, "wet;100"),
        |desk| _ = desk.does(Command::Visit(Place::Written(0))),
        |desk| _ = desk.does(Command::Write { place: 0, text: "So." }),
        |desk| _ = desk.does(Command::Visit(Place::Item(2))),
        |desk| enter(desk, "3.5"),
        |desk| _ = desk.does(Command::HandIn),
    ];
    let table = MIXED.replace("marks\n", "marks,limit\n").replace(",4\n", ",4,20\n");
    let exam = Exam::sealing(form("quiz.csv", &table, "practice = true").bytes);
    let mut flash = MockFlash::provisioned(&exam, 16);
    let mut desk = exam.boot(flash.store()).unwrap();
    desk.does(admit("ana"));
    let (random, mut cuts) = (&mut generator(9, 0), 0);
    for step in steps {
        let (before, mut image) = (state(&exam, &mut desk), desk.kiosk.store().flash().bytes.clone());
        desk.kiosk.store().flash().log.clear();
        step(&mut desk);
        let after = state(&exam, &mut desk);
        assert_ne!(before, after);
        for operation in &desk.kiosk.store().flash().log {
            for (cut, at_once) in (0..operation.len()).flat_map(|cut| [(cut, false), (cut, true)]) {
                let mut torn = MockFlash::holding(image.clone());
                operation.tear(&mut torn.bytes, cut, at_once, random);
                let found = state(&exam, &mut exam.boot(torn.store()).unwrap());
                assert!(found == before || found == after, "{found} is neither {before} nor {after}");
                cuts += 1;
            }
            operation.complete(&mut image);
        }
    }
    assert_eq!(state(&exam, &mut desk), r#"5 Some(HandedIn) [(0, "So.")]"#);
    assert!(cuts > 1000, "{cuts}");
}

#[test]
fn a_cut_while_the_time_runs_out_gives_no_time_back() {
    let exam = mixed("minutes = 1");
    let mut desk = exam.desk();
    enter(desk.does(admit("ana")), "five");
    enter_at(&mut desk, 2, "3.5");
    let mut store = desk.waits(60).kiosk.store().clone();
    // The two answers, the finish and the close.
    for _ in 0..4 {
        store.records.pop();
        assert_eq!(state(&exam, &mut exam.boot(store.clone()).unwrap()), "3 Some(Time) []");
    }
}

#[test]
fn the_events_have_the_numbers_that_the_manual_gives() {
    let start = [&[0, 0, 16][..], &[9; 16], &[1, 0, 1, 0, 0, 1, b'x']].concat();
    let bytes =
        [&start[..], &[1, 23, 0, 5, 1, 24, 1, 2, 1, 1, 25, 3, 1, 26, 7, 1, 27, 16], &[9; 16], &[2, 4, 0]]
            .concat();
    let events: Vec<_> = Transcript::from_bytes(0, &bytes).unwrap().facts().map(|fact| fact.event).collect();
    let flag = Event::Flag { place: Place::Written(2), is_on: true };
    let expected =
        [Event::Visit(Place::Item(5)), flag, Event::Check(ItemId(3)), Event::HandIn(StopReason::HandedIn)];
    assert_eq!(events[1..5], expected);
    assert_eq!(events[5], Event::Form { id: SittingId([9; 16]), items: Table::new(&[4, 0]) });
}
