//! The grid, the answers and the gradebook. Expected values are worked by hand.

use proptest::prelude::*;
use thetabox_core::{Command, Entry, Place};

use super::{collect, column, sit};
use crate::exams::fixtures::fixed_length;
use crate::exams::parts::fixtures::{PARTLY_RIGHT, RIGHT, WRONG, quiz, reply};
use crate::journal::fixtures::{Exam, admit};
use crate::support::{Record, Scratch, records, seeded};

const ROSTER: &str = "id,name,class,email\nana,Ana,7A,a@x.test\nben,=Ben,7A,b@x.test\ncho,チョウ,7B,c@x.test\n\
                      dee,Dee,7B,d@x.test\neve,Eve,10A,e@x.test\n";

/// Ana earns all 12.5 marks, Ben 6.5 and Cho none. Dee is stopped after two questions, and Eve is absent. Question `n`
/// takes `10 n` seconds.
pub fn quiz_class() -> Scratch {
    let exam = quiz("title = 'Quiz'\nnavigation = 'forward'\ngrades.pass = 6");
    let sits = |(id, answers): (&str, &[&str])| {
        let mut desk = exam.desk();
        desk.does(admit(id));
        for (answer, number) in answers.iter().zip(1..) {
            match desk.waits(10 * number).question().2.iter().position(|option| option == answer) {
                Some(place) if number == 5 => desk.does(Command::Choose(place as u8)),
                _ => {
                    let lines = reply(&mut desk, answer);
                    desk.does(Command::Type(&lines))
                }
            };
        }
        if answers.len() < RIGHT.len() {
            desk.does(Command::End);
        }
        desk.code(1)
    };
    let codes =
        [("ana", &RIGHT[..]), ("ben", &PARTLY_RIGHT), ("cho", &WRONG), ("dee", &RIGHT[..2])].map(sits);
    let scratch = exam.scratch();
    scratch.write("codes.txt", codes.join("\n")).write("ana.txt", &codes[0]).write("roster.csv", ROSTER);
    scratch
}

pub fn text(scratch: &Scratch, name: &str) -> String {
    String::from_utf8(scratch.read(name)).unwrap().trim_start_matches('\u{feff}').into()
}

fn table(scratch: &Scratch, name: &str) -> Vec<Record> {
    records(&text(scratch, name))
}

#[test]
fn the_grid_has_each_questions_marks_and_they_add_up_to_the_score() {
    let scratch = quiz_class();
    scratch.succeeds("collect bank codes.txt --roster roster.csv --grid grid.csv");
    let start = "id,name,class,email,score,out_of,grade,primes,animals,planets,water,odd,bank,sitting\n\
                 ana,Ana,7A,a@x.test,12.5,12.5,pass,2,3,4,3,0.5,bank,";
    assert!(text(&scratch, "grid.csv").starts_with(start), "{}", text(&scratch, "grid.csv"));
    let rows = table(&scratch, "grid.csv");
    assert_eq!(column(&rows, "water"), ["3", "1.5", "0", "0", ""]);
    assert_eq!(column(&rows, "name"), ["Ana", "'=Ben", "チョウ", "Dee", "Eve"]);
    for row in &rows[..4] {
        let marks = ["primes", "animals", "planets", "water", "odd"].map(|name| row.number(name));
        assert_eq!(marks.iter().sum::<f64>(), row.number("score"));
    }
    scratch.succeeds("collect bank codes.txt --roster roster.csv --grid grid.csv --drop planets");
    assert!(text(&scratch, "grid.csv").contains(",8.5,8.5,pass,2,3,3,0.5,"));
}

#[test]
fn answers_have_the_files_letters_the_words_and_the_times_even_beside_a_dropped_question() {
    let scratch = quiz_class();
    scratch.succeeds("collect bank codes.txt --roster roster.csv --answers answers.csv --drop animals");
    let rows = table(&scratch, "answers.csv");
    let (ana, ben, dee) = (&rows[..4], &rows[4..8], &rows[12..]);
    assert_eq!(
        [ana[0].text("option"), ana[0].text("answer"), ana[0].text("class")],
        ["AB", "two + three", "7A"]
    );
    assert_eq!(column(ben, "answer"), ["three", "Mercury; Earth; Venus; Mars", "dry; 99; Snow", "eight"]);
    assert_eq!(column(ben, "outcome"), ["partly-right", "partly-right", "partly-right", "wrong"]);
    assert_eq!(column(ben, "seconds"), ["10", "30", "40", "50"]);
    assert_eq!(column(ben, "answered_at"), ["10", "60", "100", "150"]);
    assert_eq!(column(dee, "outcome"), ["right", "not-reached", "not-reached", "not-reached"]);
}

#[test]
fn the_gradebook_has_nothing_that_stops_or_misleads_moodle() {
    let scratch = quiz_class();
    scratch.write("roster.csv", ROSTER.replace("dee,", "di,"));
    let (_, _, notes) = collect(&scratch, "codes.txt --roster roster.csv --gradebook moodle.csv");
    assert_eq!(
        text(&scratch, "moodle.csv"),
        "ID number,Name,Quiz (%),Quiz (marks),Quiz (grade),class,email\nana,Ana,100,12.5,pass,7A,a@x.test\n\
         ben,'=Ben,52,6.5,pass,7A,b@x.test\ncho,チョウ,0,0,below pass,7B,c@x.test\n"
    );
    assert!(notes.contains("left out of the gradebook, not on the roster (1): `dee`"), "{notes}");

    scratch.write("roster.csv", ROSTER.replace("b@x.test", ""));
    let (_, _, notes) = collect(&scratch, "codes.txt --roster roster.csv --gradebook moodle.csv");
    assert!(
        notes.contains("lacks the column `email`") && !text(&scratch, "moodle.csv").contains('@'),
        "{notes}"
    );
    scratch.refuses("collect bank codes.txt --gradebook moodle.xlsx", &[".csv"]);
}

#[test]
fn an_adaptive_exams_percentages_rise_with_its_scores_and_its_grid_has_only_what_was_asked() {
    let exam = Exam::new(30, &fixed_length(6));
    let (scratch, codes) =
        (exam.scratch(), [0, 2, 4, 6].map(|right| sit(&exam, &format!("s{right}"), 0, right)));
    let left = exam.desk().does(admit("t")).answers(true).does(Command::End).code(1);
    scratch.write("codes.txt", codes.join("\n") + "\n" + &left);
    scratch.succeeds("collect bank codes.txt --gradebook moodle.csv --grid grid.csv");
    let percentages =
        Vec::from_iter(table(&scratch, "moodle.csv")[..4].iter().map(|row| row.number("bank (%)")));
    assert!(percentages.is_sorted() && percentages[0] > 0.0 && percentages[3] < 100.0, "{percentages:?}");
    let marks = |line: &str| line.split(',').skip(5).filter(|cell| ["0", "1"].contains(cell)).count();
    assert_eq!(Vec::from_iter(text(&scratch, "grid.csv").lines().skip(1).map(marks)), [6, 6, 6, 6, 1]);
}

#[test]
fn a_second_run_replaces_each_output_unless_a_pupil_or_a_column_would_be_lost() {
    let scratch = quiz_class();
    for output in ["--class c.html", "--grid g.xlsx", "--grid g.csv", "--answers a.csv", "--gradebook m.csv"]
    {
        for results in ["ana.txt", "codes.txt", "codes.txt"] {
            scratch.succeeds(&format!("collect bank {results} --roster roster.csv {output}"));
        }
        scratch.refuses(
            &format!("collect bank ana.txt --roster roster.csv {output}"),
            &["3 examinees", "`ben`"],
        );
    }
    scratch.refuses("collect bank codes.txt --grid g.csv", &["`class`"]);
    scratch.refuses("collect bank codes.txt --grid a.csv", &["a table with the columns"]);
    scratch.refuses("collect bank codes.txt --slips c.html", &["a class's results"]);
}

proptest! {
    #![proptest_config(seeded(12))]

    /// Each pupil takes the questions backwards, and answers each rightly, partly, wrongly or not at all.
    #[test]
    fn in_a_free_form_every_output_agrees_with_the_scores(
        pupils in prop::collection::vec(prop::array::uniform5(0..4_usize), 1..6),
    ) {
        let exam = quiz("navigation = 'free'");
        let sits = |(id, kinds): (usize, &[usize; 5])| {
            let mut desk = exam.desk();
            desk.does(admit(&id.to_string()));
            for (at, &kind) in kinds.iter().enumerate().rev().filter(|(_, kind)| **kind < 3) {
                let answer = [RIGHT, PARTLY_RIGHT, WRONG][kind][at];
                let (number, _, options) = desk.does(Command::Visit(Place::Item(at as u16 + 1))).waits(3).question();
                let lines = if at < 4 { reply(&mut desk, answer) } else { String::new() };
                let choice = options.iter().position(|option| option == answer).filter(|_| at == 4);
                desk.does(Command::Enter { number, entry: choice.map_or(Entry::Text(&lines), |it| Entry::Choice(it as u8)) });
            }
            desk.does(Command::HandIn).code(1)
        };
        let scratch = exam.scratch();
        scratch.write("codes.txt", Vec::from_iter(pupils.iter().enumerate().map(sits)).join("\n"));
        let scores = scratch.table("collect bank codes.txt --grid g.csv --answers a.csv --class c.html");
        let (grid, answers) = (table(&scratch, "g.csv"), table(&scratch, "a.csv"));
        for ((kinds, score), (row, own)) in pupils.iter().zip(&scores).zip(grid.iter().zip(answers.chunks(5))) {
            let marks = [[2.0, 3.0, 4.0, 3.0, 0.5], [1.0, 2.0, 2.0, 1.5, 0.0], [0.0; 5], [0.0; 5]];
            let expected: [f64; 5] = std::array::from_fn(|at| marks[kinds[at]][at]);
            prop_assert_eq!(["primes", "animals", "planets", "water", "odd"].map(|it| row.number(it)), expected);
            prop_assert_eq!(own.iter().map(|it| it.number("marks")).sum::<f64>(), score.text("score").parse().unwrap_or(0.0));
            let blanks = kinds.iter().filter(|&&kind| kind == 3).count();
            prop_assert_eq!(own.iter().filter(|it| it.text("outcome") == "blank").count(), blanks);
            prop_assert!(own.iter().all(|it| it.text("seconds").is_empty()));
            prop_assert!(blanks == 5 || own[0].number("order") == (5 - blanks) as f64);
        }
    }
}
