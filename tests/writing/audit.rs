//! Finding marking mistakes. Expected suspects are the marks that each test gets wrong on purpose.

use std::collections::HashSet;
use std::fs;

use proptest::prelude::*;
use rand::RngExt;
use thetabox::synthetic::generator;
use thetabox_tests::support::{Record, Scratch, records, reference_data, seeded};

use crate::encoder::tiny_encoder;

const HEADER: &str = "id,question,answer,mark\n";
const DEMO: &str = include_str!("../../host/writing/assets/demo/answers.csv");
const DEMO_QUESTIONS: &str = include_str!("../../host/writing/assets/demo/questions.csv");

/// One question, from each answer with its mark and how many gave it. Ids are `ANSWER/MARK/COPY`.
fn question(answers: &[(&str, &str, usize)]) -> String {
    let rows = |&(text, mark, copies): &(&str, &str, usize)| {
        (0..copies).map(|copy| format!("{text}/{mark}/{copy},q,{text},{mark}\n")).collect::<String>()
    };
    HEADER.to_owned() + &answers.iter().map(rows).collect::<String>()
}

fn audit(table: &str, options: &str) -> Vec<Record> {
    Scratch::writing().write("a.csv", table).table(&format!("audit a.csv {options}"))
}

fn flagged(rows: &[Record]) -> Vec<&str> {
    rows.iter().filter(|row| row.text("flagged") == "1").map(|row| row.text("id")).collect()
}

fn suspicion(rows: &[Record], id: &str) -> f64 {
    rows.iter().find(|row| row.text("id") == id).unwrap().number("suspicion")
}

#[test]
fn the_demos_five_planted_slips_come_first_in_both_languages() {
    let scratch = Scratch::writing();
    scratch.write("a.csv", DEMO).write("q.csv", DEMO_QUESTIONS);
    let table = scratch.succeeds("audit a.csv --scheme q.csv");
    assert!(table.starts_with("id,question,mark,suspicion,flagged\n"));
    let rows = records(&table);
    assert_eq!(flagged(&rows), ["s21", "s14", "s19", "s24", "s23"]);
    assert_eq!(flagged(&scratch.table("audit a.csv --top 2")), ["s21", "s14"]);
    assert_eq!(flagged(&scratch.table("audit a.csv --threshold 1")), ["s21"]);
    let summary = scratch.json("audit a.csv --scheme q.csv");
    assert_eq!((summary["answers"].as_u64(), summary["flagged"].as_u64()), (Some(120), Some(5)));
}

#[test]
fn copies_outvote_a_slip_and_a_blank_earns_nothing() {
    let answers = [
        ("Paris", "1", 20),
        ("ＰＡＲＩＳ.", "0", 1),
        ("Lyon", "0", 5),
        ("", "1", 3),
        ("", "0", 1),
        ("Nice", "", 1),
    ];
    let rows = audit(&question(&answers), "");
    assert_eq!(
        HashSet::from_iter(flagged(&rows)),
        HashSet::from(["/1/0", "/1/1", "/1/2", "ＰＡＲＩＳ./0/0"])
    );
    assert_eq!((rows[30].text("id"), rows[30].text("suspicion")), ("Nice//0", ""));
}

#[test]
fn a_sign_a_point_or_a_consistently_marked_case_makes_another_answer() {
    for (right, wrong) in [("1.5", "-1.5"), ("15", "1.5"), ("x > 2", "x < 2"), ("CO", "Co")] {
        let rows = audit(&question(&[(right, "1", 20), (wrong, "0", 3), ("7", "0", 1)]), "");
        assert!(flagged(&rows).is_empty(), "{right} and {wrong}");
    }
}

#[test]
fn small_and_one_sided_questions_raise_no_alarm() {
    let all = |mark| {
        ["it melts", "it melts away", "the ice melts", "melting", "it turns to water"]
            .map(|text| (text, mark, 2))
    };
    for answers in
        [&[("yes", "1", 1)][..], &[("hot", "1", 1), ("cold", "0", 1)], &all("1"), &all("0"), &[("", "0", 2)]]
    {
        assert!(flagged(&audit(&question(answers), "")).is_empty(), "{answers:?}");
    }
}

#[test]
fn partial_credit_is_read_as_people_write_it() {
    for [full, half, none] in
        [["○", "△", "×"], ["TRUE", "0.5", "FALSE"], ["２", "１", "０"], ["4点", "2点", "0点"]]
    {
        let answers =
            [("光と水", full, 9), ("水", half, 9), ("土", none, 9), ("水", full, 1), ("土", "NA", 1)];
        assert_eq!(flagged(&audit(&question(&answers), "")), [format!("水/{full}/0")]);
    }
    let rows = audit(&question(&[("a", "1", 9), ("b", "0", 9), ("a", "11", 1)]), "");
    assert_eq!(flagged(&rows), ["a/11/0"]);
}

#[test]
fn a_model_answer_exposes_a_mistake_that_every_copy_shares() {
    let table = question(&[("it evaporates", "1", 9), ("it turns to vapour", "0", 6), ("it melts", "0", 6)]);
    assert!(flagged(&audit(&table, "")).is_empty());
    let table =
        table.replace('\n', ",It turns to vapour.\n").replacen("It turns to vapour.", "model_answer", 1);
    assert_eq!(
        flagged(&audit(&table, "")),
        [0, 1, 2, 3, 4, 5].map(|copy| format!("it turns to vapour/0/{copy}"))
    );
}

#[test]
fn ability_counts_where_the_text_says_nothing() {
    // Even ids are always right and odd ones wrong, but for one mark. No two answers are alike.
    let (mut table, random) = ("id,question,prompt,answer,mark,sitting\n".to_owned(), &mut generator(1, 0));
    for (question, examinee) in (0..12).flat_map(|question| (0..40).map(move |examinee| (question, examinee)))
    {
        let text: String = (0..8).map(|_| random.random_range('a'..='z')).collect();
        let mark = u8::from(examinee % 2 == 0 && (question, examinee) != (3, 8));
        table += &format!("s{examinee},q{question},Why?,{text},{mark},1\n");
    }
    let rows = audit(&table, "");
    assert_eq!((rows[0].text("id"), rows[0].text("question")), ("s8", "q3"));
}

#[test]
fn a_large_question_is_split_and_gives_one_result_on_any_threads_and_row_order() {
    let words = ["red", "blue", "green", "warm", "small", "round", "dry", "soft", "thin", "heavy", "old"];
    let row = |index: usize| {
        let (is_negated, kind) =
            (index.is_multiple_of(3), [1, 11, 121].map(|step| words[index / step % 11]).join(" "));
        let mark = u8::from(is_negated == (index % 200 == 100));
        format!("{index},q,the {kind} ball does {} float,{mark}\n", if is_negated { "not" } else { "" })
    };
    let scratch = Scratch::writing();
    scratch.write("a.csv", HEADER.to_owned() + &(0..1200).map(row).collect::<String>());
    scratch.write("b.csv", HEADER.to_owned() + &(0..1200).rev().map(row).collect::<String>());
    let run = |file: &str, threads| {
        let output = scratch.command(&format!("audit {file}")).env("RAYON_NUM_THREADS", threads).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    };
    let table = run("a.csv", "1");
    assert_eq!(table, run("a.csv", "3"));
    assert_eq!(table.lines().collect::<HashSet<_>>(), run("b.csv", "2").lines().collect());
    let rows = records(&table);
    assert_eq!(
        HashSet::from_iter(flagged(&rows)),
        HashSet::from(["100", "300", "500", "700", "900", "1100"])
    );
}

#[test]
fn each_of_the_papers_methods_and_the_baseline_finds_a_slip() {
    let answers = [("it melts", "1", 12), ("zero", "0", 12), ("it melts", "0", 1), ("", "1", 1)];
    let scratch = Scratch::writing();
    scratch.write("a.csv", question(&answers) + "lone,other,yes,1\n");
    tiny_encoder(&scratch, "tiny", 1);
    let found = ["/1/0", "it melts/0/0"];
    assert_eq!(flagged(&scratch.table("audit a.csv --method ngram")), found);
    let run = |method: &str| scratch.table(&format!("audit a.csv --encoder tiny --method {method}"));
    for method in [
        "bert-nn",
        "lstm-nn",
        "method-1 --softmax 0.5",
        "method-1-lstm --softmax 0.5",
        "method-2 --softmax 1",
    ] {
        assert_eq!(flagged(&run(method)), found, "{method}");
    }
    // Method 1 keeps high softmax values, and method 2 low ones.
    for method in ["method-1 --softmax 1", "method-2 --softmax 0.5"] {
        assert_eq!(flagged(&run(method)), found[..1], "{method}");
    }
}

#[test]
fn the_page_shows_the_other_side_and_keeps_text_as_text() {
    let scratch = Scratch::writing();
    scratch.write("a.csv", question(&[("<b>hot", "1", 9), ("<b>hot", "0", 1), ("cold", "0", 4)]));
    scratch.succeeds("audit a.csv --html a.html -o a.xlsx");
    scratch.succeeds("audit a.csv --html a.html -o a.xlsx");
    let page = String::from_utf8(scratch.read("a.html")).unwrap();
    for phrase in ["Marked 0, and may deserve 1", "the same answer", "and 8 more", "&lt;b&gt;hot"] {
        assert!(page.contains(phrase), "{phrase}");
    }
    assert!(!page.contains("<b>hot"));
}

#[test]
fn bad_input_is_named_and_nothing_is_lost() {
    let scratch = Scratch::writing();
    for (rows, phrases) in [
        ("1,q,a,1\n2,q,b,maybe\n", &["row 3, column mark", "`maybe` is not a mark"][..]),
        ("1,q,a,-2\n", &["row 2, column mark"]),
        ("1,q,a,3\n2,q,b,○\n", &["row 3", "use numbers alone"]),
        ("1,,a,1\n", &["row 2, column question"]),
        ("1,q,a,\n", &["no answer has a mark"]),
    ] {
        scratch.write("a.csv", HEADER.to_owned() + rows).refuses("audit a.csv", phrases);
    }
    scratch.write("a.csv", "id,question,answer\n1,q,a\n").refuses("audit a.csv", &["no column named mark"]);
    scratch.write("a.csv", DEMO).write("q.csv", "question,model_answers\nother,yes\n");
    scratch.refuses("audit a.csv --scheme q.csv", &["none of the answers' questions"]);
    scratch.refuses("audit a.csv -o a.csv", &["is an input"]);
    scratch.refuses("audit a.csv --html q.csv", &["would be lost"]);
    scratch.refuses("audit a.csv --encoder tiny", &["uses no encoder"]);
    assert_eq!(scratch.read("a.csv"), DEMO.as_bytes());
}

#[test]
fn flipped_marks_on_beetle_rank_far_higher_than_by_the_baseline() {
    let Some(path) = reference_data("writing/beetle-answers.csv") else { return };
    let is_flipped = |id: &str| id.ends_with("07") || id.ends_with("57");
    let flip = |line: &str| match line.rsplit_once(',') {
        Some((start, mark)) if is_flipped(&line[..5]) => format!("{start},{}\n", u8::from(mark == "0")),
        _ => format!("{line}\n"),
    };
    let table: String = fs::read_to_string(path).unwrap().lines().map(flip).collect();
    let average_precision = |options| {
        let rows = audit(&table, options);
        let ranks: Vec<_> = rows.iter().zip(1..).filter(|(row, _)| is_flipped(row.text("id"))).collect();
        ranks.iter().zip(1..).map(|((_, rank), found)| f64::from(found) / f64::from(*rank)).sum::<f64>()
            / ranks.len() as f64
    };
    let (default, baseline) = (average_precision(""), average_precision("--method ngram"));
    assert!(baseline > 0.1 && default > 1.3 * baseline, "{default} against {baseline}");
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn any_table_gives_each_row_once_in_order_of_a_probability(
        answers in prop::collection::vec((0..3, "[ab1 .?水の-]{0,7}", 0..14), 1..60),
    ) {
        let row = |(id, (question, text, mark))| format!("{id},q{question},{text},{mark}\n");
        let rows = audit(&(HEADER.to_owned() + &answers.iter().cloned().enumerate().map(row).collect::<String>()), "");
        prop_assert_eq!(rows.len(), answers.len());
        let suspicions: Vec<_> = (0..answers.len()).map(|id| suspicion(&rows, &id.to_string())).collect();
        prop_assert!(suspicions.iter().all(|suspicion| (0.0..=1.0).contains(suspicion)));
        prop_assert!(rows.is_sorted_by(|a, b| a.number("suspicion") >= b.number("suspicion")));
    }
}
