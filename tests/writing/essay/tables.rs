//! Which columns are traits, and what scales they may have.

use std::collections::BTreeSet;

use super::*;

fn content(essay: &Record) -> usize {
    essay.number("content") as usize
}

#[test]
fn columns_that_describe_the_writer_are_no_traits() {
    let scratch = Scratch::writing();
    let cells = |at: usize, essay: &Record| {
        let numbers =
            [at % 3, 14 + at % 2, at, 20_260_500 + at, content(essay)].map(|number| number.to_string());
        [&["Kim".into(), "2026-05-03".into()], &numbers[..]].concat()
    };
    scratch.write("essays.csv", english_with("name,handed in,Class,年齢,student_no,when,ideas", cells));
    let traits = scratch.json("essay train essays.csv -o model")["traits"].clone();
    assert_eq!((traits.as_array().unwrap().len(), &traits[0]["name"]), (1, &"ideas".into()));
    assert_eq!(scratch.json("essay train essays.csv -o model --traits class")["traits"][0]["name"], "Class");
    scratch.refuses("essay train essays.csv -o model --traits name", &["row 2, column name", "not a number"]);
    scratch.refuses("essay train essays.csv -o model --traits text", &["cannot be a trait"]);

    scratch.write(
        "essays.csv",
        english_with("grade,ideas", |at, essay| vec![(8 + at % 2).to_string(), content(essay).to_string()]),
    );
    scratch.refuses("essay train essays.csv -o model", &["column grade", "--traits"]);
}

#[test]
fn any_scale_comes_back_with_its_ends_and_without_its_gaps() {
    let scales =
        [["1", "1.5", "2", "2.5"], ["0", "1", "3", "6"], ["-2", "-1", "0", "1"], ["35", "58", "71", "100"]];
    let essays = english_with("half,gaps,signed,percent", |_, essay| {
        scales.map(|scale| scale[content(essay) - 1].into()).into()
    });
    let rows = trained(&essays).table("essay score model essays.csv");
    for (name, scale) in ["half", "gaps", "signed", "percent"].into_iter().zip(scales) {
        let given: BTreeSet<_> =
            rows.iter().map(|row| row.text(name)).filter(|cell| !cell.is_empty()).collect();
        assert_eq!(given, scale.into(), "{name}");
    }
}

#[test]
fn a_trait_may_be_scored_on_only_some_essays() {
    let blanks = ["", "NA", "-1"];
    let cells = |at: usize, essay: &Record| {
        vec![
            essay.text("content").into(),
            if at % 4 == 3 { blanks[at % 3] } else { essay.text("language") }.into(),
        ]
    };
    let scratch = trained(&english_with("content,language", cells));
    let traits = &scratch.json("essay train essays.csv -o model")["traits"];
    assert_eq!((&traits[0]["essays"], &traits[1]["essays"]), (&30.into(), &23.into()));
    // The fourth essay had no score for language; the demo gives it 3.
    assert!((scratch.table("essay score model essays.csv")[3].number("language") - 3.0).abs() <= 1.0);
}

#[test]
fn scores_that_cannot_be_learnt_from_are_refused() {
    let scratch = Scratch::writing();
    let refuses = |cell: &dyn Fn(usize, usize) -> String, phrases: &[&str]| {
        scratch.write("essays.csv", english_with("ideas", |at, essay| vec![cell(at, content(essay))]));
        scratch.refuses("essay train essays.csv -o model", phrases);
    };
    let with = |row: usize, odd: &'static str| {
        move |at, score: usize| if at == row { odd.into() } else { score.to_string() }
    };
    refuses(
        &|at, score| if at < 12 { score.to_string() } else { String::new() },
        &["`ideas`", "12 essays", "needs 20"],
    );
    refuses(&|_, _| "3".into(), &["every score for `ideas` is 3"]);
    refuses(&|_, _| String::new(), &["no column holds scores"]);
    refuses(&with(0, "99"), &["row 2, column ideas", "99 is far", "1 to 4"]);
    refuses(&with(0, "3+"), &["row 2, column ideas", "`3+` is not a number"]);
    assert!(!scratch.path("model").exists());
    scratch
        .write("essays.csv", "id,words,ideas\n1,a,2\n")
        .refuses("essay train essays.csv -o model", &["no column named text"]);
}

/// Question 1 is marked from 1 to 4 and question 2 from 10 to 40; nobody has marked question 3.
#[test]
fn collected_answers_keep_each_question_on_its_own_scale() {
    let essays = scored(ENGLISH);
    let rows = essays.iter().enumerate().flat_map(|(at, essay)| {
        [("1", 1), ("2", 10), ("3", 0)].map(|(question, points)| {
            let mark =
                if points == 0 || at == 0 { String::new() } else { (points * content(essay)).to_string() };
            [
                essay.text("id"),
                question,
                essay.text("prompt"),
                essay.text("text"),
                &mark,
                &(at % 7).to_string(),
            ]
            .map(String::from)
        })
    });
    let scratch = trained(&csv("id,question,prompt,answer,mark,edits", rows));
    let table = scratch.succeeds("essay score model essays.csv");
    assert!(table.starts_with("id,mark,question,referred\n"), "{table}");
    let rows = records(&table);
    assert_eq!(
        (rows.len(), rows[0].text("mark"), rows[1].text("mark"), rows[2].text("mark")),
        (90, "4", "40", "")
    );
    assert!(rows[2].text("referred").starts_with("unknown question"));
    assert_eq!(scratch.table("essay score model essays.csv --questions 2").len(), 30);
    assert_eq!(scratch.json("essay evaluate essays.csv")["traits"][1]["question"], "2");
}

#[test]
fn short_answers_beside_essays_do_not_enter_the_model() {
    let table = |with_short: bool| {
        let rows = scored(ENGLISH).into_iter().enumerate().flat_map(|(at, essay)| {
            let (answer, mark) = [("It is less dense.", "1"), ("It is cold.", "0")][at % 2];
            let id = essay.text("id");
            let short = with_short.then(|| [id, "why", answer, mark].map(String::from));
            short
                .into_iter()
                .chain([[id, "lake", essay.text("text"), essay.text("content")].map(String::from)])
        });
        csv("id,question,answer,mark", rows)
    };
    let scratch = trained(&table(true));
    assert!(scratch.read("model") == trained(&table(false)).read("model"));
    let rows = scratch.table("essay score model essays.csv");
    assert!(rows[0].text("referred").starts_with("unknown question") && !rows[1].text("mark").is_empty());
    let notes = |arguments| String::from_utf8(scratch.run(arguments, b"").stderr).unwrap();
    assert!(notes("essay evaluate essays.csv").contains("Left out as short answers: `why`"));
    assert_eq!(
        scratch.json("essay train essays.csv -o model --questions why,lake")["traits"][0]["essays"],
        60
    );
    scratch.write("short.csv", include_str!("../../../host/writing/assets/demo/answers.csv"));
    assert!(notes("essay train short.csv -o model").contains("look like short answers"));
}

#[test]
fn japanese_points_and_questions_are_read() {
    let rows = scored(JAPANESE).into_iter().enumerate().map(|(at, essay)| {
        let (question, points) = if at < 27 { ("一", 1) } else { ("二", 25) };
        [essay.text("id"), question, essay.text("text"), &format!("{}点", points * content(&essay))]
            .map(String::from)
    });
    let scratch = trained(&csv("受験番号,問題,本文,内容", rows));
    assert_eq!(scratch.json("essay train essays.csv -o model")["traits"][0]["essays"], 27);
}

#[test]
fn outputs_replace_only_their_own_kind() {
    let scratch = trained(ENGLISH);
    scratch.write("marks.csv", "id,content\n1,2\n");
    scratch.refuses("essay train essays.csv -o essays.csv", &["is an input"]);
    scratch.refuses("essay score model essays.csv -o marks.csv", &["would be lost"]);
    scratch.refuses("essay score model essays.csv -o both.csv --feedback both.csv", &["two outputs"]);
    scratch.refuses("essay evaluate essays.csv --html model", &["holds an essay model"]);
    scratch.refuses("essay evaluate essays.csv --scores page.html", &["would hold a table"]);
    for _ in 0..2 {
        scratch.succeeds("essay score model essays.csv -o scores.xlsx --feedback why.csv --html why.html");
    }
    scratch.write("late.csv", "id,text\nlate,Too short.\n");
    for output in ["-o scores.xlsx", "--feedback why.csv", "--html why.html"] {
        scratch.refuses(&format!("essay score model late.csv {output}"), &["would be lost"]);
    }
    scratch.succeeds("essay score model late.csv -o referred.csv");
    scratch.write("referred.csv", text_of(&scratch, "referred.csv").replace("late,,", "late,2,"));
    scratch.refuses("essay score model late.csv -o referred.csv", &["scores for the referred essays"]);
}
