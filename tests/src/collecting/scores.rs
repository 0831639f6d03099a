//! What `collect` makes of authentic results.

use rand::RngExt;
use thetabox::synthetic::{generator, normal};
use thetabox::tables::Coding;
use thetabox_core::format::Event;
use thetabox_core::{Asking, Command, Screen};

use super::{collect, column, sit};
use crate::exams::fixtures::{fixed_length, sheet, try_pack, typical};
use crate::journal::fixtures::{Exam, admit};

#[test]
fn scores_are_those_of_score_on_the_same_responses_with_or_without_a_dropped_item() {
    let exam = Exam::new(12, &format!("grades.pass = 400\n{}", fixed_length(6)));
    let scratch = exam.scratch();
    let codes: Vec<_> = (0..=6).map(|right| sit(&exam, &format!("s{right}"), 0, right)).collect();
    let first = exam.bank.name(exam.receipt(&codes[0]).answers[0].item).unwrap();
    scratch.write("codes.txt", codes.join("\n")).write("model", typical(12).to_bytes().unwrap());
    for (options, answered) in [(String::new(), "6"), (format!("--drop {first}"), "5")] {
        let (_, rows, _) = collect(&scratch, &format!("codes.txt --responses marks.csv {options}"));
        for (collected, scored) in rows.iter().zip(scratch.table("score model marks.csv")) {
            assert!(
                (collected.number("theta") - scored.number("theta")).abs() < 2e-4,
                "{collected:?} {scored:?}"
            );
            assert!((collected.number("score") - 500.0 - 100.0 * scored.number("theta")).abs() < 0.02);
            assert_eq!((collected.text("answered"), collected.text("flags")), (scored.text("answered"), ""));
        }
        assert_eq!((rows.len(), rows[0].text("answered"), rows[6].text("grade")), (7, answered, "pass"));
    }
    scratch.refuses("collect bank codes.txt --drop q99", &["no item q99"]);
}

#[test]
fn a_roster_shows_who_is_absent_unknown_unfinished_or_there_twice() {
    let exam = Exam::new(20, &fixed_length(4));
    let scratch = exam.scratch();
    let left_early = |id| exam.desk().does(admit(id)).answers(true).does(Command::End).code(1);
    let codes = [
        sit(&exam, "a1", 300, 1),
        sit(&exam, "Ａ1", 200, 4),
        sit(&exam, "A1", 100, 2),
        left_early("A1"),
        left_early("B2"),
        sit(&exam, "7", 0, 1),
    ];
    scratch
        .write("codes.txt", codes.join("\n"))
        .write("roster.csv", "Student ID,Name\nA1,<b>Ana\nB2,Ben\n007,Bond\n");
    let (succeeded, rows, messages) = collect(&scratch, "codes.txt --roster roster.csv --slips slips.html");
    assert!(
        succeeded
            && messages.contains("absent (1)")
            && messages.contains("the first finished sitting counts")
    );
    assert_eq!(column(&rows, "id"), ["7", "A1", "A1", "A1", "A1", "B2", "007"]);
    assert_eq!(column(&rows, "counts"), ["yes", "no", "yes", "no", "no", "yes", "no"]);
    let flags = column(&rows, "flags");
    assert_eq!(
        [flags[0], flags[2], flags[5], flags[6]],
        ["unknown", "repeated", "unfinished incomplete", "absent"]
    );
    for (rule, position) in [("best", 3), ("last", 4)] {
        assert_eq!(
            collect(&scratch, &format!("codes.txt --roster roster.csv --count {rule}")).1[position]
                .text("counts"),
            "yes"
        );
    }
    let slips = String::from_utf8(scratch.read("slips.html")).unwrap();
    assert!(slips.matches("<section").count() == 3 && slips.contains("&lt;b&gt;Ana"));
}

#[test]
fn a_first_fixed_form_feeds_train_and_its_adaptive_successor_feeds_anchors() {
    let form = Exam::sealing(&try_pack(None, Some(&sheet(10, 2)), "grades.pass = 5").unwrap().bytes);
    let scratch = form.scratch();
    // Abler examinees get more right, but not always the same ones.
    let class = |exam: &Exam| {
        let sit = |pupil: usize| {
            let is_right =
                |number: usize| (pupil * 7 + number * number * 13 + pupil * number * 5) % 11 <= pupil % 10;
            exam.desk().does(admit(&format!("p{pupil}"))).finishes(is_right)
        };
        (0..120).map(sit).collect::<Vec<_>>().join("\n")
    };
    scratch.write("codes.txt", class(&form)).succeeds("collect bank codes.txt --responses first.csv");
    assert_eq!(scratch.json("train first.csv -o model")["responses"], 1200);

    // As if it had been calibrated on chosen options, with two new questions to try out.
    let (mut model, mut questions) = (typical(10), sheet(12, 2));
    model.items.iter_mut().for_each(|known| known.item.coding = Coding::Key(0));
    questions.items[10..].iter_mut().for_each(|row| row.pretest = true);
    let rules = format!("selection.pretest_items = 2\n{}", fixed_length(6));
    let adaptive = Exam::sealing(&try_pack(Some(&model), Some(&questions), &rules).unwrap().bytes);
    // This class answers as the model says, or its anchors would seem to have drifted.
    let random = &mut generator(4, 0);
    let sit = |pupil: usize| {
        let (mut desk, ability) = (adaptive.desk(), normal(random, 0.0, 1.0));
        desk.does(admit(&format!("p{pupil}")));
        while desk.kiosk.is_asking() {
            let Ok(Screen::Question(Asking { item, .. })) = desk.kiosk.screen() else {
                panic!("no question")
            };
            let chance = adaptive.bank.curve(item).unwrap().probability(ability, 1);
            desk.answers(random.random_bool(chance.into()));
        }
        desk.code(1)
    };
    let codes = (0..120).map(sit).collect::<Vec<_>>().join("\n");
    scratch.write("bank", adaptive.bytes).write("model", model.to_bytes().unwrap()).write("codes.txt", codes);
    scratch.succeeds("collect bank codes.txt --responses second.csv");
    assert_eq!(scratch.json("train second.csv --anchors model -o next")["responses"], 960);
}

#[test]
fn dropping_a_question_from_a_fixed_form_keeps_the_pass_mark_the_same_share() {
    let form = Exam::sealing(&try_pack(None, Some(&sheet(10, 2)), "grades.pass = 5").unwrap().bytes);
    let scratch = form.scratch();
    scratch.write("codes.txt", [sit(&form, "a", 0, 5), sit(&form, "b", 0, 6)].join("\n"));
    let (_, rows, _) = collect(&scratch, "codes.txt --drop q1,q2");
    assert_eq!((column(&rows, "score"), column(&rows, "theta")), (vec!["3", "4"], vec!["", ""]));
    assert!(rows[0].text("grade") != "pass" && rows[1].text("grade") == "pass");
}

#[test]
fn dropping_a_question_that_a_fixed_form_never_asks_changes_no_grade() {
    let rules = "grades.pass = 3\nstop.max_items = 4";
    let form = Exam::sealing(&try_pack(None, Some(&sheet(10, 2)), rules).unwrap().bytes);
    let scratch = form.scratch();
    scratch.write("codes.txt", [sit(&form, "a", 0, 2), sit(&form, "b", 0, 3)].join("\n"));
    let (_, rows, _) = collect(&scratch, "codes.txt --drop q8,q9");
    assert_eq!(column(&rows, "grade"), ["below pass", "pass"]);
}

#[test]
fn timed_out_and_damaged_sittings_are_scored_and_never_refused() {
    let exam = Exam::new(20, &format!("minutes = 1\n{}", fixed_length(4)));
    let (scratch, mut desk) = (exam.scratch(), exam.desk());
    let late = desk.does(admit("late")).answers(true).waits(60).code(1);
    let mut desk = exam.desk();
    desk.does(admit("unlucky")).finishes(|_| true);
    desk.kiosk.store().records.remove(2);
    assert!(exam.transcript(&desk.code(1)).facts().any(|fact| fact.event == Event::Lost(1)));
    let (succeeded, rows, _) =
        collect(scratch.write("codes.txt", format!("{late}\n{}", desk.code(1))), "codes.txt");
    assert_eq!((succeeded, column(&rows, "stop_reason")), (true, vec!["time", "length"]));
    assert_eq!(column(&rows, "flags"), ["incomplete", "incomplete lost-records"]);
}
