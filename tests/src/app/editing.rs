//! Questions, pupils and rules are brought in and edited, and nothing is lost.

use std::fs;

use super::{App, QUIZ};
use crate::support::reference_data;

fn names(app: &App) -> Vec<String> {
    app.scratch.rows("office/quiz/items.csv").iter().map(|row| row.text("item").into()).collect()
}

#[test]
fn a_broken_question_comes_in_and_is_mended_where_it_is_shown() {
    let app = App::new();
    app.does("import", &[("@quiz.csv", &QUIZ.replace("7,9,A", "7,9,"))]);
    app.shows("questions", &["4 questions", "One question cannot be asked yet"]);
    app.refuses("pack", &[("passphrase", "any")], "Mend or delete them first");
    let version = app.version("question?at=0");
    let fields = [("version", &*version), ("item", "prime"), ("type", "choice"), ("question", "Which is prime?")];
    let options = [("option", ""), ("option", "9"), ("option", "7"), ("right", "2")];
    assert!(app.does("save-question", &[&fields[..], &options].concat())["problem"].is_null());
    let row = &app.scratch.rows("office/quiz/items.csv")[0];
    assert_eq!(["option_a", "option_b", "key"].map(|it| row.text(it)), ["9", "7", "B"]);
    app.lock();
}

#[test]
fn a_second_drop_adds_only_what_is_new() {
    let app = App::with_quiz();
    app.does("import", &[("@again.csv", &QUIZ.replace("Halve 8.,,,4", "Halve 6.,,,3"))]);
    assert_eq!(names(&app), ["prime", "round", "half", "why", "half-2"]);
    app.does("add-pupils", &[("list", "Bo\nDee")]);
    assert_eq!(app.read("roster.csv").lines().skip(1).collect::<Vec<_>>(), ["1,Ann", "2,Bo", "3,Cy", "4,Dee"]);
}

#[test]
fn a_change_from_excel_is_kept_and_a_clash_is_refused() {
    let app = App::with_quiz();
    let version = app.version("question?at=1");
    let edit = [("at", "1"), ("version", &*version), ("item", "round"), ("question", "Mine"), ("key", "disc")];
    // Excel in much of Europe saves with semicolons. The rows were sorted too.
    let mut lines = Vec::from_iter(QUIZ.replace(',', ";").replace("Why?", "Why so?").lines().map(String::from));
    lines[1..].sort();
    app.write("items.csv", lines.join("\r\n").replace("circle", "ring"));
    let theirs = app.read("items.csv");
    app.refuses("save-question", &edit, "changed in another tab or program");
    assert_eq!(app.read("items.csv"), theirs);
    app.write("items.csv", lines.join("\r\n"));
    app.does("save-question", &edit);
    assert_eq!(names(&app), ["half", "prime", "round", "why"]);
    app.shows("questions", &["Mine", "Why so?"]);

    let version = app.version("rules");
    app.write("exam.toml", "# Agreed in May\nminutes = 20\n[exposure]\nmax_rate = 0.5\n");
    app.refuses("save-rules", &[("version", &version), ("minutes", "30")], "changed in another");
    app.does("save-rules", &[("version", &app.version("rules")), ("minutes", "30"), ("may_go_back", "yes")]);
    assert_eq!(app.read("exam.toml"), "# Agreed in May\nminutes = 30\n[exposure]\nmax_rate = 0.5\n");
}

#[test]
fn each_deletion_can_be_undone() {
    let app = App::with_quiz();
    app.lock();
    app.does("add-results", &[("@ann.txt", &app.sit("quiz/exam-1.bank", "1", "A\ncircle\n4\nSo."))]);
    let files = || ["items.csv", "roster.csv", "results/ann.txt"].map(|it| fs::read(app.scratch.path("office/quiz").join(it)).ok());
    let before = files();
    for (action, field) in [
        ("delete-question", ("version", &*app.version("question?at=1"))),
        ("delete-pupil", ("version", &app.version("pupils"))),
        ("remove-results", ("file", "results/ann.txt")),
        ("delete-exam", ("", "")),
    ] {
        let done = app.does(action, &[field]);
        assert_ne!(files(), before, "{action}");
        app.shows("", &["Deleted things"]);
        let id = [("id", done["undo"].as_str().unwrap())];
        app.does("undo", &id);
        app.refuses("undo", &id, "done already");
        assert_eq!(files(), before, "{action}");
    }
}

#[test]
fn real_exports_keep_their_questions_through_the_offices_table() {
    let Some(folder) = reference_data("questions/moodle-xml") else { return };
    let (app, mut compared) = (App::new(), 0);
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let direct = app.scratch.run(&format!("questions {} -o direct.xml", path.display()), b"");
        let (true, Ok(text)) = (direct.status.success(), fs::read_to_string(&path)) else { continue };
        app.does("import", &[("@export.xml", &text)]);
        app.scratch.succeeds("questions office/quiz/items.csv -o through.xml");
        assert!(app.scratch.read("direct.xml") == app.scratch.read("through.xml"), "{}", path.display());
        ["direct.xml", "through.xml", "office/quiz/items.csv"].iter().for_each(|it| fs::remove_file(app.scratch.path(it)).unwrap());
        compared += 1;
    }
    assert!(compared > 0);
}
