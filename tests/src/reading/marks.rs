//! Marks for written answers, joined to the same examinees' responses.

use thetabox::tables::{Coding, ItemSheet, ReadOptions, Responses};

use super::{assert_refused, grid, item_names, read_all};
use crate::support::Scratch;

const RESPONSES: &str = "id,q1,q2\n007,1,0\n008,0,1\n009,1,1\n";
const HEADER: &str = "id,question,prompt,answer,mark\n";

fn read_with(tables: &[&str], options: &ReadOptions) -> Result<Responses, String> {
    let names = ["responses.csv", "marks.csv", "more.csv"];
    let files = [RESPONSES].iter().chain(tables).zip(names).map(|(table, name)| (name, table.as_bytes()));
    read_all(&files.collect::<Vec<_>>(), options)
}

/// One question's answers, each `answer,mark`.
fn marked(cells: [&str; 3]) -> String {
    let rows = cells.iter().zip(7..).map(|(cells, id)| format!("00{id},w,\"Why,\nthen?\",{cells}\n"));
    HEADER.to_owned() + &rows.collect::<String>()
}

fn read(cells: [&str; 3]) -> Result<Responses, String> {
    read_with(&[&marked(cells)], &ReadOptions::default())
}

#[test]
fn marks_join_by_id_in_any_order_and_keep_their_halves() {
    let marks = format!(
        "{HEADER}009,w,?,3,\"2,5\"\n007,w,?,b,0\n008,w,?,c,1\n008,v,?,x,○\n007,v,?,y,×\n009,v,?,z,○\n"
    );
    let responses = read_with(&[&marks], &ReadOptions::default()).unwrap();
    assert_eq!(item_names(&responses), ["q1", "q2", "w", "v"]);
    assert_eq!(grid(&responses), ["1000", "0111", "1121"]);
    assert_eq!(
        responses.items()[2].coding,
        Coding::Marks(["0", "1", "2.5"].map(|it| it.parse().unwrap()).into())
    );
    assert!(responses.attribute("group").is_none());
}

#[test]
fn an_unmarked_answer_stops_the_command_whatever_blank_says() {
    for blank in [None, Some(thetabox::tables::Blank::Wrong), Some(thetabox::tables::Blank::NotGiven)] {
        let mut options = ReadOptions::default();
        options.reading.blank = blank;
        let unmarked = read_with(&[&marked(["a,1", "b,", "c,"])], &options);
        assert_refused(unmarked, &["marks.csv", "row 3", "column mark", "`008`", "no mark yet and 1 other"]);
    }
    assert_refused(read([",1", ",", ",0"]), &["`008`", "no mark yet"]);
    for doubtful in ["b,-", "b,-1", "b,good", "b,A"] {
        assert_refused(read(["a,1", doubtful, "c,0"]), &["row 3", "is not a mark"]);
    }
}

#[test]
fn what_counts_as_nothing_or_is_left_out_is_said() {
    let responses = read(["a,3", ",", "c,NA"]).unwrap();
    assert_eq!(grid(&responses), ["101", "010", "11."]);
    for note in ["1 empty answer with no mark counted as 0", "1 answer marked as not given"] {
        assert!(responses.summary().contains(note), "{}", responses.summary());
    }
    let lacking = read_with(&["id,question,mark\n007,w,1\n009,w,0\n"], &ReadOptions::default()).unwrap();
    assert!(lacking.summary().contains("scored without it: `008`"), "{}", lacking.summary());
}

#[test]
fn ids_that_a_spreadsheet_changed_and_repeated_rows_are_refused() {
    let read = |marks: &str| read_with(&[marks], &ReadOptions::default());
    assert_refused(read(&marked(["a,1", "b,0", "c,1"]).replace("00", "")), &["`7`", "`007`", "do not match"]);
    assert_refused(
        read(&marked(["a,1", "b,0", "c,1"]).replace("009", "008")),
        &["row 4", "row 3", "keep one"],
    );
    assert_refused(read("id,question,mark\n007,q1,1\n"), &["`q1`", "both"]);
    let newcomer = read(&(marked(["a,1", "b,0", "c,1"]) + "010,w,?,d,1\n")).unwrap();
    assert_eq!((newcomer.ids().get(3), &*grid(&newcomer)[3]), ("010", "..1"));
}

#[test]
fn a_person_marks_what_the_scorer_referred_and_has_the_last_word() {
    let scored = "id,content,question,referred\n007,2,w,\n008,,w,off topic\n009,4,w,\n";
    assert_refused(
        read_with(&[scored], &ReadOptions::default()),
        &["row 3", "column content", "no mark yet"],
    );
    let by_hand = marked(["a,", "b,1", "c,3"]);
    for tables in [[scored, &by_hand], [&by_hand, scored]] {
        let responses = read_with(&tables, &ReadOptions::default()).unwrap();
        assert_eq!(grid(&responses), ["101", "010", "112"]);
        assert!(responses.summary().contains("1 mark from the scorer replaced"), "{}", responses.summary());
    }
    let second_opinion = marked(["a,2", "b,2", "c,3"]);
    assert_refused(read_with(&[&by_hand, &second_opinion], &ReadOptions::default()), &["`008`", "keep one"]);
}

#[test]
fn of_several_traits_one_is_chosen() {
    let scored = "id,content,grammar,question,referred\n007,2,1,w,\n008,1,2,w,\n009,4,2,w,\n";
    assert_refused(read_with(&[scored], &ReadOptions::default()), &["`content`, `grammar`", "--ignore"]);
    let options = ReadOptions { ignore: vec!["content".into()], ..ReadOptions::default() };
    assert_eq!(grid(&read_with(&[scored], &options).unwrap()), ["100", "011", "111"]);
    let audited = "id,question,mark,suspicion,flagged\n008,w,1,0.9,yes\n007,w,0,0.1,no\n009,w,1,0.1,no\n";
    assert_eq!(grid(&read_with(&[audited], &ReadOptions::default()).unwrap()), ["100", "011", "111"]);
}

#[test]
fn a_mark_is_checked_against_those_available() {
    let items = ItemSheet::parse("items.csv", b"item,question,type,marks\nw,Why?,essay,4").ok();
    let options = ReadOptions { items, ..ReadOptions::default() };
    assert_refused(read_with(&[&marked(["a,1", "b,44", "c,4"])], &options), &["row 3", "44", "4 marks"]);
}

/// Forty examinees, whose marks for `w` are `mark` of their number right.
fn class(mark: impl Fn(usize) -> f32) -> Scratch {
    let is_right =
        |person: usize, item: usize| (person * 7 + item * item * 5) % 13 + 3 * item < person / 2 + 9;
    let (mut responses, mut marks) = ("id,q0,q1,q2,q3,q4,q5\n".to_owned(), HEADER.to_owned());
    for person in 0..40 {
        let cells: String = (0..6).map(|item| if is_right(person, item) { ",1" } else { ",0" }).collect();
        responses += &format!("s{person}{cells}\n");
        marks += &format!("s{person},w,?,text,{}\n", mark(person));
    }
    let scratch = Scratch::new();
    scratch.write("responses.csv", responses).write("marks.csv", marks);
    scratch
}

#[test]
fn train_takes_partial_credit_by_default_and_agrees_with_the_same_marks_in_a_wide_table() {
    let doubled = |person: usize| (person + person % 3 * 6) / 13;
    let scratch = class(|person| doubled(person) as f32 / 2.0);
    assert_eq!(scratch.json("train responses.csv marks.csv -o whole")["model"], "gpcm");
    let plain = String::from_utf8(scratch.read("responses.csv")).unwrap();
    let cell = |row: usize| row.checked_sub(1).map_or("q6".into(), |person| doubled(person).to_string());
    scratch.write(
        "wide.csv",
        plain.lines().zip(0..).map(|(line, row)| format!("{line},{}\n", cell(row))).collect::<String>(),
    );
    scratch.succeeds("train wide.csv --model gpcm -o wide");
    let scores = scratch.succeeds("score whole responses.csv marks.csv");
    assert_eq!(scores, scratch.succeeds("score wide wide.csv"));

    scratch.write("items.csv", scratch.succeeds("items whole")).succeeds("import items.csv -o imported");
    assert_eq!(scratch.table("score imported marks.csv responses.csv")[39].text("answered"), "7");
    scratch.refuses("train responses.csv marks.csv --model rasch -o no", &["partial credit", "gpcm"]);
    scratch
        .write("high.csv", "id,question,mark\ns1,w,9\n")
        .refuses("score whole high.csv", &["row 2", "above"]);

    scratch.succeeds("train responses.csv -o choice");
    scratch.refuses("score choice responses.csv marks.csv", &["`w`", "not calibrated"]);
    assert_eq!(scratch.json("train responses.csv marks.csv --anchors choice -o linked")["model"], "gpcm");
    let slope = |model: &str| scratch.table(&format!("items {model}"))[2].number("a");
    assert_eq!(slope("linked"), slope("choice"));
}

#[test]
fn right_and_wrong_marks_keep_the_2pl_and_a_long_scale_is_banded() {
    let scratch = class(|person| f32::from(person + person % 3 * 6 > 24));
    assert_eq!(scratch.json("train responses.csv marks.csv -o m")["model"], "2pl");
    let scratch = class(|person| (30 + person + person % 3 * 9) as f32);
    let notes = String::from_utf8(scratch.run("train responses.csv marks.csv -o m", b"").stderr).unwrap();
    assert!(notes.contains("counted as the step at or below (30, "), "{notes}");
    scratch.write("new.csv", "id,question,mark\na,w,0\nb,w,55.5\nc,w,80\n");
    let thetas: Vec<f64> = scratch.table("score m new.csv").iter().map(|row| row.number("theta")).collect();
    assert!(thetas.is_sorted_by(|lower, higher| lower < higher), "{thetas:?}");
}
