//! `thetabox family`.

use super::{drawn, sat, wide, with_model};
use crate::exams::fixtures::{fixed_length, typical};
use crate::journal::fixtures::{Exam, admit};
use crate::support::{Scratch, assert_near, repository};

const RULES: &str = "title = 'Maths'\ngrades.pass = 500\n[meanings]\npass = 'Ready for <algebra>.'\n";
const MATHS: &str = "family model now.csv --exam exam.toml --items items.csv";

/// Thirty pupils on 40 items in two topics. `s1` gets all of geometry wrong and all else right, and got none before.
fn class() -> Scratch {
    let model = typical(40);
    let scratch = with_model(&model);
    for (name, seed, first) in [("now.csv", 1, "1,0"), ("before.csv", 2, "0,0")] {
        let table = wide(&sat(&model, &drawn(30, 0.0, 1.0, 1), seed), "", |_| String::new());
        scratch.write(
            name,
            table.replace(table.lines().nth(1).unwrap(), &format!("s1,{}", [first; 20].join(","))),
        );
    }
    let items =
        (0..40).map(|item| format!("q{},Why?,a,b,A,{}\n", item + 1, ["number", "geometry"][item % 2]));
    scratch.write("items.csv", "item,question,A,B,key,topic\n".to_owned() + &String::from_iter(items));
    let roster = (1..=30).map(|pupil| format!("s{pupil},Name<{pupil}>,7A,allergy\n"));
    scratch.write("roster.csv", "id,name,class,medical\n".to_owned() + &String::from_iter(roster));
    scratch.write("exam.toml", RULES);
    scratch
}

#[test]
fn a_sheet_has_the_score_its_meaning_a_percentile_growth_and_topics() {
    let scratch = class();
    let command = format!("{MATHS} --roster roster.csv --before before.csv --each out --topics topics.csv");
    scratch.notes(
        &command,
        &["not on the sheets: `medical`", "do not say what these grades mean: `below pass`"],
    );
    let page = scratch
        .page_says("out/family-s1.html", &["Name&lt;1&gt;", "class 7A", "The score grew", "Needs more work"]);
    assert!(!page.contains("allergy") && !page.contains("Name&lt;2"), "{page}");
    let topics = scratch.rows("topics.csv");
    assert_eq!([topics[0].text("remark"), topics[1].text("remark")], ["strength", "weakness"]);

    for row in scratch.table("score model now.csv --exam exam.toml") {
        let [score, low, high] = ["score", "score_low", "score_high"].map(|it| row.number(it).floor());
        let figures = format!("Score {score} Likely range (95%) {low} – {high}");
        let page = scratch.page_says(&format!("out/family-{}.html", row.text("id")), &[&figures]);
        assert_eq!(page.contains("Ready for &lt;algebra&gt;."), row.text("grade") == "pass");
        let shown = page.split("Percentile ").nth(1).unwrap().split(' ').next().unwrap();
        // The logistic curve at 1.702 z is within 0.01 of the normal one.
        let expected = 100.0 / (1.0 + (-1.702 * row.number("theta")).exp());
        assert_near(shown.parse::<f64>().unwrap(), expected, 1.6, "the percentile");
    }
}

#[test]
fn a_model_and_a_bank_share_a_sheet() {
    let (scratch, exam) = (class(), Exam::new(12, &format!("title = 'Reading'\n{}", fixed_length(6))));
    let codes = ["s1", "s31"].map(|id| exam.desk().does(admit(id)).finishes(|number| number < 5));
    scratch.write("bank", exam.scratch().read("bank")).write("codes.txt", codes.join("\n"));
    scratch.notes(
        &format!("{MATHS} bank codes.txt --each out"),
        &["Maths: no result, so it is not on their sheets: `s31`"],
    );
    let score = scratch.table("collect bank codes.txt")[0].number("score").floor();
    scratch.page_says("out/family-s1.html", &["Maths Score", &format!("Reading s1 Score {score} ")]);
    assert!(!scratch.page_says("out/family-s31.html", &["Reading"]).contains("Maths"));
}

#[test]
fn a_sheet_is_in_the_exams_language() {
    let scratch = class();
    for (language, phrase) in [("ja", "パーセンタイル"), ("ar", "الرتبة المئينية"), ("fr", "Rang centile")]
    {
        scratch.write("exam.toml", format!("language = '{language}'\n{RULES}"));
        scratch.succeeds(&format!("{MATHS} --before before.csv -o all.html"));
        assert!(!scratch.page_says("all.html", &[phrase]).contains("The "), "{language}");
    }
}

#[test]
fn a_form_with_no_model_is_ranked_in_its_class_and_has_no_growth() {
    let scratch = Scratch::new();
    scratch.write("quiz.csv", "item,question,key,type\na,One?,x,short answer\nb,Two?,x,short answer\n");
    scratch.succeeds("pack --items quiz.csv -o bank --unsealed");
    scratch.succeeds("print bank -o paper.html --answers sheet.csv");
    let header = String::from_utf8(scratch.read("sheet.csv")).unwrap().lines().next().unwrap().to_owned();
    let form = &header.split("keep for ").nth(1).unwrap()[..5];
    let rows = (0..10).map(|pupil| format!("\np{pupil},{form},x,{}", if pupil < 2 { "x" } else { "y" }));
    scratch.write("sheet.csv", header.clone() + &String::from_iter(rows));
    scratch.succeeds("family bank sheet.csv --each out");
    // Eight are below, and half of the two who tie.
    scratch.page_says("out/family-p0.html", &["Score 2 / 2", "Percentile 90", "the 10 pupils"]);
    scratch.refuses("family bank sheet.csv --before sheet.csv -o all.html", &["is not growth"]);
}

#[test]
fn doubts_about_who_or_what_a_sheet_is_on_are_refused() {
    let scratch = class();
    scratch.succeeds("train before.csv -o apart");
    scratch.refuses(
        &format!("{MATHS} --before before.csv --before-model apart -o all.html"),
        &["not on one scale"],
    );
    scratch.refuses(&format!("{MATHS} --only s99 -o all.html"), &["`s99` has no result"]);
    scratch.refuses("family model now.csv before.csv -o all.html", &["`s1`"]);
    scratch.succeeds(&format!("{MATHS} -o all.html"));
    scratch.refuses(&format!("{MATHS} --only s1 -o all.html"), &["all.html", "`s2`"]);
    scratch.write("exam.toml", RULES.replace("pass = 'R", "pas = 'R"));
    scratch.refuses(&format!("{MATHS} -o all.html"), &["`pas`, which is no grade", "pass"]);
}

#[test]
fn a_drm_of_version_1_gives_sheets() {
    let scratch = Scratch::new();
    scratch.write("model", std::fs::read(repository().join("tests/samples/v1/drm.model")).unwrap());
    let model = thetabox::model::Model::load(&scratch.path("model")).unwrap();
    scratch.write("now.csv", wide(&sat(&model, &drawn(3, 0.0, 1.0, 1), 1), "", |_| String::new()));
    scratch.succeeds("family model now.csv --each out");
    let score = scratch.table("score model now.csv")[0].number("theta");
    let score = 500.0 + 100.0 * (score - f64::from(model.population.mean)) / f64::from(model.population.sd);
    scratch.page_says("out/family-s1.html", &[&format!("Score {} ", score.floor())]);
}

/// `now.csv` with a name for each pupil.
fn named(scratch: &Scratch, file: &str, name: &str, id: &str) {
    let table = String::from_utf8(scratch.read("now.csv")).unwrap();
    let row = |(line, number): (&str, usize)| match line.split_once(',').unwrap().1 {
        items if number == 0 => format!("id,name,{items}\n"),
        answers => format!("{id}{number},{name} {number},{answers}\n"),
    };
    scratch.write(file, String::from_iter(table.lines().zip(0..).map(row)));
}

#[test]
fn one_id_for_two_people_never_shares_a_sheet() {
    let scratch = class();
    named(&scratch, "ann.csv", "Ann", "s");
    named(&scratch, "bob.csv", "Bob", "s");
    named(&scratch, "upper.csv", "Ann", "S");
    scratch.refuses("family model ann.csv model bob.csv -o all.html", &["`Ann 1`", "`Bob 1`"]);
    scratch.refuses("family model ann.csv --roster roster.csv -o all.html", &["`Ann 1`", "`Name<1>`"]);
    scratch.refuses("family model ann.csv --before bob.csv -o all.html", &["someone else under these ids"]);
    assert_eq!(scratch.table("summary model ann.csv --before bob.csv")[0].text("n_both"), "0");

    assert_eq!(
        scratch.json("family model ann.csv --exam exam.toml model upper.csv --each out")["sheets"],
        30
    );
    scratch.page_says("out/family-s1.html", &["Ann 1"]);
    scratch.refuses("family model ann.csv --exam exam.toml --each out", &["would be lost"]);
    scratch.refuses("family model bob.csv --exam exam.toml model bob.csv --each out", &["would be lost"]);
}

#[test]
fn versions_of_one_exam_are_one_cohort() {
    let scratch = Scratch::new();
    let mut codes = Vec::new();
    for (version, items) in [("one", 6), ("two", 7)] {
        let exam = Exam::new(items, &format!("title = 'Quiz'\n{}", fixed_length(6)));
        let sits =
            |pupil| exam.desk().does(admit(&format!("{version}{pupil}"))).finishes(|number| number <= pupil);
        codes.extend((0..6).map(sits));
        scratch.write(version, exam.scratch().read("bank"));
    }
    scratch.write("codes.txt", codes.join("\n")).write("exam.toml", "family.percentile = 'cohort'");
    scratch.succeeds("family one two codes.txt --exam exam.toml --each out");
    scratch.page_says("out/family-one0.html", &["the 12 pupils"]);
}
