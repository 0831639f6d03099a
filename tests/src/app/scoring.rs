//! The office gives the files and the scores that the commands do. Expected scores are worked by hand.

use std::fs;

use super::App;
use crate::support::{records, words};

const KEY: &str = "--recovery-key office/recovery.key";

/// Of the 4 marks that need no marker, Ann has 3 and Bo 1. Cy is absent.
fn sat() -> App {
    let app = App::with_quiz();
    app.lock();
    let codes = [("1", "A\ndisc\n4\nIt is so."), ("2", "B\ncircle\n5\nNo idea.")]
        .map(|it| app.sit("quiz/exam-1.bank", it.0, it.1));
    app.does("add-results", &[("@results.txt", &codes.join("\n"))]);
    app
}

fn mark(app: &App, id: &str, mark: &str) {
    app.does("save-mark", &[("question", "why"), ("id", id), ("mark", mark)]);
}

#[track_caller]
fn assert_same(app: &App, own: &str, by_command: &str) {
    assert!(app.scratch.read(&format!("office/quiz/{own}")) == app.scratch.read(by_command), "{own} differs");
}

#[test]
fn its_files_are_those_of_the_commands() {
    let app = sat();
    let run = |command: &str| app.scratch.succeeds(&command.replace('~', "office/quiz/").replace("KEY", KEY));
    // A bank's passphrase has a random salt, so only the rest can be equal.
    run("pack --items ~items.csv --exam ~exam.toml -o exam.bank KEY");
    let fingerprint =
        |bank: &str| app.scratch.json(&format!("inspect {bank}"))["fingerprint"].as_str().unwrap().to_owned();
    assert_eq!(fingerprint("exam.bank"), fingerprint("office/quiz/exam-1.bank"));
    app.does("tablets", &[]);
    run("kiosk ~exam-1.bank --roster ~roster.csv -o tablets.html");
    app.does("paper", &[]);
    run("print ~exam-1.bank -o paper.html KEY");

    [("1", "2"), ("2", "0.5")].iter().for_each(|it| mark(&app, it.0, it.1));
    app.does("correct", &[("item", "round"), ("how", "accept"), ("answer", "disc")]);
    app.does("drop", &[("item", "half")]);
    let outputs = ["class.html", "slips.html", "gradebook.csv", "family.html", "scores.xlsx", "grid.xlsx"];
    outputs.iter().for_each(|file| drop(app.does("make", &[("file", file)])));
    let inputs = "~exam-1.bank ~results/results.txt --roster ~roster.csv --items ~corrected.csv --marks ~marks.csv --drop half KEY";
    run(&format!(
        "collect {inputs} -o scores.xlsx --class class.html --slips slips.html --grid grid.xlsx --gradebook gradebook.csv"
    ));
    run(&format!("family {inputs} --exam ~exam.toml -o family.html"));
    for file in ["tablets.html", "paper.html", "paper-key.html"].iter().chain(&outputs[..4]) {
        assert_same(&app, file, file);
    }
    for file in &outputs[4..] {
        let cells = |path: &str| {
            let table = thetabox::tables::Table::read(&app.scratch.path(path)).unwrap();
            thetabox_files::tables::Rows::of(&table, table.header())
        };
        assert!(cells(file) == cells(&format!("office/quiz/{file}")), "{file} differs");
    }
}

#[test]
fn marks_and_corrections_change_the_scores() {
    let app = sat();
    app.shows("collect", &["2 of 3", "Still missing: 1 3 Cy"]);
    app.shows("results", &["Ann 3 / 4", "Bo 1 / 4", "leave out the written answers"]);
    app.refuses("save-mark", &[("question", "why"), ("id", "1"), ("mark", "4")], "from 0 to 3");
    [("1", "２"), ("2", "0.5")].iter().for_each(|it| mark(&app, it.0, it.1));
    app.refuses("save-mark", &[("question", "why"), ("id", "1"), ("mark", "1")], "changed in another tab");
    app.shows("results", &["Ann 5 / 7", "Bo 1.5 / 7"]);
    let said =
        app.does("correct", &[("item", "prime"), ("how", "options"), ("right", "1")])["said"].to_string();
    assert!(said.contains("Ann: 5 / 7 → 4 / 7") && said.contains("Bo: 1.5 / 7 → 2.5 / 7"), "{said}");
    app.does("correct", &[("item", "half"), ("how", "accept"), ("answer", "5")]);
    app.shows("results", &["Ann 4 / 7", "Bo 4.5 / 7"]);
    app.does("drop", &[("item", "half")]);
    app.shows("results", &["Ann 2 / 5", "Bo 2.5 / 5"]);
    app.does("drop", &[("item", "half"), ("restore", "yes")]);
    ["prime", "half"]
        .iter()
        .for_each(|item| drop(app.does("correct", &[("item", item), ("how", "original")])));
    app.shows("results", &["Ann 5 / 7", "Bo 1.5 / 7"]);
}

#[test]
fn a_bank_that_was_handed_out_is_kept() {
    let app = App::with_quiz();
    app.lock();
    let (first, bank) =
        (app.sit("quiz/exam-1.bank", "1", "A\ncircle\n4\nSo."), app.scratch.read("office/quiz/exam-1.bank"));
    app.write("items.csv", app.read("items.csv").replace("Halve 8.", "What is half of 8?"));
    app.shows("hand-out", &["have changed since you locked"]);
    app.lock();
    let second = app.sit("quiz/exam-2.bank", "2", "B\ncircle\n4\nSo.");
    for code in [&first, &second, &first] {
        app.does("add-results", &[("@results.txt", code)]);
    }
    app.shows("results", &["Results from 2 pupils", "Ann 4 / 4", "Bo 3 / 4"]);
    assert!(app.scratch.read("office/quiz/exam-1.bank") == bank);
}

#[test]
fn answers_lead_to_an_adaptive_exam_on_their_scale() {
    let app = App::new();
    let (mut items, mut responses) = (String::from("item,question,key\n"), String::from("id"));
    for item in 0..20 {
        items += &format!("q{item},What is {item} less {item}?,0\n");
        responses += &format!(",q{item}");
    }
    for pupil in 0..300 {
        let is_right =
            |item: u32| pupil % 30 + (pupil * 7 + item * item * 13 + pupil / 30 * item) % 23 > 15 + item;
        responses += &format!(
            "\np{pupil}{}",
            String::from_iter((0..20).map(|item| [",0", ",1"][usize::from(is_right(item))]))
        );
    }
    app.does("import", &[("@items.csv", &items)]);
    app.write("responses.csv", responses);
    app.does("calibrate", &[]);
    app.shows("next-term", &["by the answers of 300 pupils"]);
    app.scratch.succeeds("train office/quiz/responses.csv --items office/quiz/items.csv -o calibrated.model");
    app.scratch.succeeds(
        "report calibrated.model office/quiz/responses.csv --items office/quiz/items.csv -o report.html",
    );
    assert_same(&app, "calibrated.model", "calibrated.model");
    // Each front end words its own remedies.
    let remedy = ", as collect --choices writes it, and --items";
    assert!(
        app.read("report.html")
            == String::from_utf8(app.scratch.read("report.html")).unwrap().replace(remedy, "")
    );

    app.does("make-next", &[("title", "later")]);
    app.does("simulate?exam=later", &[]);
    app.screen("report?exam=later&file=simulation.html");
    app.does("pack?exam=later", &[("passphrase", "four other random words")]);
    let code = app.sit("later/exam-1.bank", "1", &["0"; 20].join("\n"));
    app.does("add-results?exam=later", &[("@results.txt", &code)]);
    let scores = app
        .scratch
        .table(&format!("collect office/later/exam-1.bank office/later/results/results.txt {KEY}"));
    assert!(scores[0].number("score") > 600.0, "all right is far above the mean of 500");
    app.shows("results?exam=later", &[&format!("1 {}", scores[0].number("score").floor()), "Likely range"]);
}

#[test]
fn the_writing_tools_point_out_a_slip_beside_its_answer() {
    std::sync::LazyLock::force(&crate::support::WRITING_BINARY);
    let app = App::new();
    app.does(
        "import",
        &[(
            "@items.csv",
            "item,question,key,type,marks\nsum,1 + 1?,2,number,\nwhy,Why does ice float?,,written,1\n",
        )],
    );
    app.lock();
    let answer = |pupil: usize| ["Ice is less dense than water.", "It is cold and white."][pupil % 2];
    let codes = Vec::from_iter(
        (0..24).map(|it| app.sit("quiz/exam-1.bank", &format!("p{it}"), &format!("2\n{}", answer(it)))),
    );
    app.does("add-results", &[("@results.txt", &codes.join("\n"))]);
    // The fifth has a right answer, and no mark for it.
    (0..24).for_each(|it| mark(&app, &format!("p{it}"), if it % 2 == 0 && it != 4 { "1" } else { "0" }));
    app.does("hints", &[]);
    let page = words(&app.screen("marking?only=suspect"));
    assert!(page.contains("water. p4 Similar answers got another mark") && !page.contains("p6"), "{page}");
    assert_eq!(records(&fs::read_to_string(app.scratch.path("office/quiz/marks.csv")).unwrap()).len(), 24);
}

#[test]
fn a_correction_never_takes_the_place_of_another_versions_key() {
    let app = sat();
    let accept = [("item", "round"), ("how", "accept"), ("answer", "disc")];
    app.does("correct", &accept);
    app.write("items.csv", app.read("items.csv").replace("circle", "ring"));
    app.refuses("pack", &[("passphrase", "any")], "round has a corrected key");
    app.does("correct", &[("item", "round"), ("how", "original")]);
    app.lock();
    app.does("add-results", &[("@cy.txt", &app.sit("quiz/exam-2.bank", "3", "A\nring\n4\nSo."))]);
    app.refuses("correct", &accept, "different keys or marks");
    app.does("correct", &[("item", "half"), ("how", "accept"), ("answer", "5")]);
    app.shows("results", &["Ann 3 / 4", "Bo 3 / 4", "Cy 4 / 4"]);
}

#[test]
fn tables_from_paper_add_up_or_replace_their_earlier_selves() {
    let app = App::with_quiz();
    app.lock();
    app.does("paper", &[]);
    let header =
        thetabox::tables::Table::read_header(&app.scratch.path("office/quiz/paper-answers.xlsx")).unwrap();
    let form = header.last().unwrap().split([' ', ':']).nth(2).unwrap();
    let drop_table = |id: &str, answers: &str| {
        let table = format!("\"{}\"\n{id},{form},{answers}\n", header.join("\",\""));
        app.does("add-results", &[("@answers.csv", &table)])["said"].to_string()
    };
    drop_table("1", "A,circle,5,2");
    assert!(!drop_table("2", "B,circle,4,").contains("takes the place"));
    assert!(drop_table("1", "A,circle,4,2").contains("takes the place of answers.csv"));
    app.shows("marking", &["1 to mark", "Marked in the table from paper: 1."]);
    mark(&app, "2", "1");
    app.shows("results", &["Ann 6 / 7", "Bo 4 / 7"]);
}

#[test]
fn a_key_that_is_edited_after_the_exam_is_offered_for_scoring() {
    let app = sat();
    app.write("items.csv", app.read("items.csv").replace("circle", "circle | disc"));
    app.shows("results", &["round was edited under Questions", "Ann 3 / 4"]);
    app.shows("keys", &["Score with the edited key"]);
    app.does("correct", &[("item", "round"), ("how", "edited")]);
    app.shows("results", &["Ann 4 / 4"]);
    assert!(!app.screen("results").contains("was edited"));
    app.shows("question?at=1", &["scored with a corrected key"]);
}
