//! Forms that are shuffled, or drawn from their topics.

use std::collections::BTreeMap;

use thetabox::tables::ItemSheet;
use thetabox::take::{HostSession, MemoryStore, workspace_for};
use thetabox_core::{Admission, ItemId, Kiosk, SittingId};

use super::*;
use crate::exams::fixtures::try_pack;

const SITTINGS: usize = 3000;

/// Items `a0` to `a11` and `b0` to `b3` of those topics, `c` of none, and three passages `p`, `q` and `r` with three
/// questions each, of the topic `reading`. An essay goes with passage `q`.
fn table() -> String {
    let row = |name: &str, topic: &str, passage: &str| {
        format!("{name},choice,{name}?,right,wrong,A,{topic},{passage},1\n")
    };
    let plain = [("a", 12), ("b", 4)].map(|(topic, count)| {
        (0..count).map(|number| row(&format!("{topic}{number}"), topic, "")).collect::<String>()
    });
    let reading = ["p", "q", "r"].map(|text| {
        (0..3)
            .map(|number| row(&format!("{text}{number}"), "reading", &format!("Text {text}.")))
            .collect::<String>()
    });
    let (plain, lone, reading) = (plain.concat(), row("c", "", ""), reading.concat());
    format!(
        "item,type,question,option_a,option_b,key,topic,passage,marks\n{plain}{lone}{reading}w,essay,Why?,,,,,Text q.,5\n"
    )
}

fn forms(rules: &str) -> Vec<Vec<&'static str>> {
    let bank = form("quiz.csv", &table(), rules).bank;
    let names = |seed: usize| {
        let mut session = HostSession::start(bank, SittingId((seed as u128).to_le_bytes())).unwrap();
        session.play_out().map(|item| bank.name(item).unwrap()).collect()
    };
    (0..SITTINGS).map(names).collect()
}

/// Checks a count of sittings against its binomial distribution.
#[track_caller]
fn is_about(count: usize, chance: f64) {
    let (mean, sd) = (SITTINGS as f64 * chance, (SITTINGS as f64 * chance * (1.0 - chance)).sqrt());
    assert!((count as f64 - mean).abs() <= 4.0 * sd, "{count} against {mean}");
}

fn keeps_passages_together(form: &[&str]) -> bool {
    let follows = |(at, name): (usize, &&str)| match name.split_at(1) {
        (text @ ("p" | "q" | "r"), number @ ("1" | "2")) => {
            at > 0 && form[at - 1] == format!("{text}{}", number.parse::<u8>().unwrap() - 1)
        }
        _ => true,
    };
    form.iter().enumerate().all(follows)
}

#[test]
fn a_draw_takes_so_many_of_each_topic_and_favours_no_item() {
    let (forms, mut counts) = (forms("[draw]\na = 3\nReading = 6"), BTreeMap::<&str, usize>::new());
    for form in &forms {
        let topics: String =
            form.iter().map(|name| if name[..1] < *"p" { &name[..1] } else { "t" }).collect();
        assert!(topics == "aaabbbbctttttt" && keeps_passages_together(form), "{form:?}");
        form.iter().for_each(|name| *counts.entry(name).or_default() += 1);
    }
    assert_eq!(counts.len(), 26);
    for (name, count) in counts {
        is_about(
            count,
            [("a", 0.25), ("b", 1.0), ("c", 1.0)]
                .iter()
                .find(|it| name.starts_with(it.0))
                .map_or(2.0 / 3.0, |it| it.1),
        );
    }
}

#[test]
fn a_shuffle_asks_everything_once_and_puts_any_question_first() {
    let forms = forms("[selection]\nshuffle_questions = true");
    for form in &forms {
        assert!(
            std::collections::BTreeSet::from_iter(form).len() == 26 && keeps_passages_together(form),
            "{form:?}"
        );
    }
    for first in ["a0", "a11", "b2", "c"] {
        is_about(forms.iter().filter(|form| form[0] == first).count(), 1.0 / 26.0);
    }
}

#[test]
fn in_a_shuffled_draw_a_large_topic_is_no_likelier_to_come_first() {
    let forms = forms("[selection]\nshuffle_questions = true\n[draw]\na = 2\nb = 2\nreading = 0");
    assert!(forms.iter().all(|form| form.len() == 5));
    is_about(forms.iter().filter(|form| form[0].starts_with('a')).count(), 0.4);
}

#[test]
fn a_drawn_sitting_resumes_with_its_own_questions_and_is_scored_on_them() {
    let rules = "[selection]\nshuffle_questions = true\n[draw]\na = 2\nb = 1\n[grades]\npass = 13";
    let exam = Exam::sealing(form("quiz.csv", &table(), rules).bytes);
    let names = |desk: &mut Desk<_>| -> Vec<String> {
        let list = desk.kiosk.list();
        let name = |it: thetabox_core::Listed| match it.place {
            Place::Written(_) => "w".into(),
            place => desk.does(Command::Visit(place)).question().1.lines().last().unwrap().replace('?', ""),
        };
        list.into_iter().map(name).collect()
    };
    let excluded: Vec<_> = (0..9).map(ItemId).collect();
    for examinee in ["ana", "ben", "cy", "di"] {
        let (key, workspace) = (exam.key.clone(), workspace_for(exam.bank).leak());
        let mut desk = Desk {
            kiosk: Kiosk::open(exam.bank, key, MemoryStore::default(), workspace).unwrap(),
            now_ms: 0,
        };
        let before = names(desk.does(Command::Start(Admission {
            examinee,
            excluded: &excluded,
            ..Admission::default()
        })));
        assert!(before.join(" ").contains("q2 w") && !before.contains(&"a0".into()), "{before:?}");
        (1..=13).for_each(|number| enter_at(&mut desk, number, "right"));
        let workspace = workspace_for(exam.bank).leak();
        desk.kiosk = Kiosk::open(exam.bank, exam.key.clone(), desk.kiosk.into_store(), workspace).unwrap();
        assert_eq!(names(desk.does(Command::Resume)), before);
        let row = collected(&exam, &desk.does(Command::HandIn).code(1), "--drop a9,a10,b0");
        let dropped = before.iter().filter(|name| ["a9", "a10", "b0"].contains(&name.as_str())).count();
        assert_eq!((row.number("score"), row.text("grade")), (13.0 - dropped as f64, "pass"));
        assert_eq!(row.text("flags"), "interrupted");
    }
}

#[test]
fn a_draw_that_cannot_be_fair_is_refused() {
    let uneven = table().replace("a3?,right,wrong,A,a,,1", "a3?,right,wrong,A,a,,2");
    for (table, rules, cause) in [
        (table(), "[draw]\nb = 5", "asks for 5 of `b`, which has 4"),
        (table(), "[draw]\nreadng = 1", "did you mean `reading`"),
        (table(), "[draw]\na = 1\nA = 2", "twice"),
        (table(), "[draw]\na = 1\n[stop]\nmax_items = 3", "make 15"),
        (table(), "[draw]\na = 1\n[topics]\na = 1", "keep one"),
        (table(), "[draw]\na = 1\npractice = true", "belongs at the top"),
        (uneven.clone(), "[draw]\na = 2", "the marks of a3 differ"),
        (uneven, "[selection]\nshuffle_questions = true\n[stop]\nmax_items = 12", "the marks of a3 differ"),
    ] {
        let sheet = ItemSheet::parse("quiz.csv", table.as_bytes()).unwrap();
        let refusal = try_pack(None, Some(&sheet), rules).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{rules}: {refusal}");
    }
}

#[test]
fn losing_the_record_of_the_start_changes_no_answer() {
    let gaps = "g,gaps,Pick {=right ~b ~c ~d ~e ~f} and {=right ~b ~c ~d ~e ~f}.,,,,,,1\n";
    let exam = form("quiz.csv", &(table() + gaps), "[draw]\na = 3\nb = 1\nreading = 0");
    for examinee in ["ana", "ben", "cy"] {
        let mut desk = exam.desk();
        desk.does(crate::journal::fixtures::admit(examinee));
        (1..=6)
            .for_each(|number| enter_at(&mut desk, number, if number < 6 { "right" } else { "right;right" }));
        let mut store = desk.kiosk.into_store();
        store.records.remove(0);
        let row = collected(&exam, &exam.boot(store).unwrap().does(Command::End).code(1), "");
        assert!(row.number("score") == 6.0 && row.text("flags").contains("lost-records"), "{row:?}");
    }
}

#[test]
fn a_second_sitting_gets_a_whole_new_draw_or_none() {
    let rules = "[scoring]\nunfinished = 'answered'\n[draw]\na = 5\nb = 0\nreading = 0\nc = 0";
    let exam = form("quiz.csv", &table().replace("c?,right,wrong,A,", "c?,right,wrong,A,c"), rules);
    let scratch = exam.scratch();
    let mut seen = std::collections::BTreeSet::new();
    for (id, excluded) in [("1", ""), ("2", "--exclude 1")] {
        let screen = scratch.run(&format!("take bank --id {id} {excluded}"), b"a\n").stdout;
        let code = String::from_utf8_lossy(&screen).lines().last().unwrap().to_owned();
        let mut earlier = HostSession::start(exam.bank, exam.receipt(&code).sitting).unwrap();
        seen.iter().for_each(|&item| earlier.exclude(item));
        assert_eq!(
            thetabox::take::form_of(exam.bank, &exam.transcript(&code)),
            Vec::from_iter(earlier.clone().play_out())
        );
        seen.extend(earlier.play_out());
        scratch.write(id, screen);
    }
    assert_eq!(seen.len(), 10);
    scratch.refuses("take bank --id 3 --exclude 1 --exclude 2", &["only 2 items are new", "needs 5"]);
}
