//! No answer that the hub acknowledged is lost or counted twice, whatever the network does.

use data_encoding::HEXLOWER;
use proptest::prelude::*;
use thetabox::collect::Source;
use thetabox::hub::{Order, Standing};
use thetabox_core::Command;
use thetabox_kiosk::link::Seat;

use super::{Exam, LOOPBACK, QUESTIONS, Tablet, number_of};
use crate::support::seeded;

#[test]
fn a_sitting_outlasts_any_network_restarts_and_moves() {
    let exam = Exam::new("forward");
    proptest!(seeded(24), |(steps in prop::collection::vec((0..12_u8, any::<prop::sample::Index>()), 10..60))| {
        std::fs::remove_dir_all(exam.scratch.path("results")).ok();
        let mut hub = exam.hub();
        let (mut tablet, mut dead, mut sent) = (Tablet::admitted(&exam, &hub, "1"), Vec::new(), Vec::new());
        tablet.begin("1");
        tablet.settle(&hub);
        let (mut given, mut acknowledged, mut added) = (Vec::new(), 0, 0);
        for (step, index) in steps {
            match step {
                0..=1 if given.len() + 1 < QUESTIONS => {
                    given.push(index.index(2) as u8);
                    tablet.kiosk.apply(0, Command::Choose(given[given.len() - 1])).unwrap();
                }
                // The request is lost, or its answer is, or neither.
                2..=6 => {
                    let body = sent.push_mut(tablet.report());
                    let answer = (step > 2).then(|| hub.answer(body.as_bytes(), LOOPBACK).unwrap());
                    answer.filter(|_| step > 3).inspect(|answer| tablet.hear(answer));
                    if tablet.link.is_held(&mut tablet.kiosk) {
                        acknowledged = given.len();
                    }
                }
                7..=8 if !sent.is_empty() => drop(hub.answer(index.get(&sent).as_bytes(), LOOPBACK)),
                9 => {
                    drop(hub);
                    hub = exam.hub();
                }
                10 if added < 5 => {
                    hub.order(None, Order::AddTime(60)).unwrap();
                    added += 1;
                }
                11 if dead.len() < 3 => {
                    let mut spare = Tablet::admitted(&exam, &hub, "1");
                    hub.allow(&spare.key, "1").unwrap();
                    spare.settle(&hub);
                    let kept = number_of(&mut spare.kiosk).unwrap() - 1;
                    prop_assert!((acknowledged..=given.len()).contains(&kept));
                    given.truncate(kept);
                    dead.push(std::mem::replace(&mut tablet, spare));
                }
                _ => {}
            }
        }
        tablet.settle(&hub);
        prop_assert_eq!(tablet.kiosk.seconds_left(), Some(600 + 60 * added));
        while given.len() < QUESTIONS {
            tablet.kiosk.apply(0, Command::Choose(*given.push_mut(0))).unwrap();
        }
        dead.iter_mut().chain([&mut tablet]).for_each(|tablet| tablet.settle(&hub));
        prop_assert!(dead.iter().all(|tablet| !tablet.kiosk.is_asking()));
        let (sittings, refused) = exam.collect(Source::Path(exam.scratch.path("results")));
        prop_assert_eq!((sittings.len(), refused.len()), (1, 0));
        prop_assert_eq!(Vec::from_iter(sittings[0].answers.iter().filter_map(|it| it.option)), given);
    });
}

#[test]
fn a_tablet_that_began_unheard_is_stopped_once_its_pupil_is_seated_elsewhere() {
    let exam = Exam::new("forward");
    let hub = exam.hub();
    let mut first = Tablet::admitted(&exam, &hub, "1");
    first.begin("1");
    let mut second = Tablet::admitted(&exam, &hub, "1");
    assert_eq!(hub.register().asking[0].standing, Standing::WantsSeat);
    hub.allow(&second.key, "1").unwrap();
    [&mut second, &mut first].into_iter().for_each(|tablet| tablet.settle(&hub));
    assert_eq!(second.link.guidance.unwrap().seat, Seat::Granted("1".into()));
    assert!(first.kiosk.summary(1).unwrap().has_left);
}

#[test]
fn a_tablet_that_is_erased_and_used_again_loses_neither_result() {
    let exam = Exam::new("forward");
    let hub = exam.hub();
    let mut tablet = Tablet::admitted(&exam, &hub, "1");
    for id in ["1", "2"] {
        tablet.begin(id);
        (0..QUESTIONS).for_each(|_| tablet.kiosk.apply(0, Command::Choose(0)).unwrap());
        assert!(tablet.kiosk.apply(0, Command::Erase).is_err(), "the hub does not have it yet");
        tablet.settle(&hub);
        tablet.kiosk.apply(0, Command::Erase).unwrap();
        tablet.link.follow(Command::Erase, &mut tablet.kiosk, 0).unwrap();
    }
    let (sittings, _) = exam.collect(Source::Path(exam.scratch.path("results")));
    assert_eq!(Vec::from_iter(sittings.iter().map(|it| (&*it.examinee, it.answered))), [("1", 6), ("2", 6)]);
}

#[test]
fn a_tablet_that_dies_just_before_it_is_ended_still_gets_a_result() {
    let exam = Exam::new("forward");
    let hub = exam.hub();
    let mut tablet = Tablet::admitted(&exam, &hub, "1");
    tablet.begin("1");
    tablet.kiosk.apply(0, Command::Choose(0)).unwrap();
    tablet.settle(&hub);
    hub.order(Some(tablet.key), Order::End).unwrap();
    while hub.register().examinees[0].standing != Standing::EndedUnheard {
        std::thread::sleep(std::time::Duration::from_millis(100));
    }
    let (sittings, _) = exam.collect(Source::Path(exam.scratch.path("results")));
    assert_eq!(Vec::from_iter(sittings.iter().map(|it| (&*it.examinee, it.answered))), [("1", 1)]);
}

#[test]
fn a_move_says_so_if_no_answer_could_be_stored() {
    let exam = Exam::new("forward");
    let hub = exam.hub();
    let mut old = Tablet::admitted(&exam, &hub, "1");
    let copy = format!(".hub-{:016x}/{}.journal", exam.bank.fingerprint(), HEXLOWER.encode(&old.key));
    std::fs::create_dir(exam.scratch.path("results").join(copy)).unwrap();
    old.begin("1");
    old.kiosk.apply(0, Command::Choose(0)).unwrap();
    old.settle(&hub);
    let mut spare = Tablet::admitted(&exam, &hub, "1");
    assert!(hub.allow(&spare.key, "1").unwrap_err().to_string().contains("starts afresh"));
    spare.settle(&hub);
    assert_eq!(spare.link.guidance.unwrap().seat, Seat::Granted("1".into()));
}
