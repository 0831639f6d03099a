//! Questions, pupils and rules are brought in and edited, and nothing is lost.

use std::fs;

use super::{App, QUIZ, files_under};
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
    let fields =
        [("version", &*version), ("item", "prime"), ("type", "choice"), ("question", "Which is prime?")];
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
    assert_eq!(
        app.read("roster.csv").lines().skip(1).collect::<Vec<_>>(),
        ["1,Ann", "2,Bo", "3,Cy", "4,Dee"]
    );
}

#[test]
fn a_change_from_excel_is_kept_and_a_clash_is_refused() {
    let app = App::with_quiz();
    let version = app.version("question?at=1");
    let edit =
        [("at", "1"), ("version", &*version), ("item", "round"), ("question", "Mine"), ("key", "disc")];
    // Excel in much of Europe saves with semicolons. The rows were sorted too.
    let mut lines =
        Vec::from_iter(QUIZ.replace(',', ";").replace("Why?", "Why so?").lines().map(String::from));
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
    let files = || {
        ["items.csv", "roster.csv", "results/ann.txt"]
            .map(|it| fs::read(app.scratch.path("office/quiz").join(it)).ok())
    };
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
    let Some(folder) = reference_data("questions/moodle-xml/teachers") else { return };
    let (app, mut compared) = (App::new(), 0);
    for path in files_under(folder.into()) {
        let direct = app.scratch.run(&format!("questions {} -o direct.xml", path.display()), b"");
        let (true, Ok(text)) = (direct.status.success(), fs::read_to_string(&path)) else { continue };
        app.does("import", &[("@export.xml", &text)]);
        app.scratch.succeeds("questions office/quiz/items.csv -o through.xml");
        assert!(app.scratch.read("direct.xml") == app.scratch.read("through.xml"), "{}", path.display());
        ["direct.xml", "through.xml", "office/quiz/items.csv"]
            .iter()
            .for_each(|it| fs::remove_file(app.scratch.path(it)).unwrap());
        compared += 1;
    }
    assert!(compared > 0);
}

#[test]
fn an_edit_changes_only_what_its_form_shows() {
    let app = App::new();
    app.write(
        "items.csv",
        "item,question,option_a,option_b,option_c,key,type,feedback,pretest\nessay,Why?,,,,,essay,Because.,\n\
         half,Which?,x,y,z,%50%A | B,choice,,\ngrey,Colour?,,,,\"grey\ngray\",text,,1.0\nslip,Which?,x,y,,V,choice,,\n",
    );
    let save = |at: usize, fields: &[(&str, &str)]| {
        let version = app.version(&format!("question?at={at}"));
        app.does("save-question", &[&[("version", &*version), ("question", "New?")], fields].concat());
        app.scratch.rows("office/quiz/items.csv").remove(at)
    };
    assert_eq!(save(0, &[("item", "essay"), ("type", "essay")]).text("feedback"), "Because.");
    let options = [("option", ""), ("option", "y"), ("option", "z")];
    let row =
        save(1, &[&[("item", "half"), ("type", "choice"), ("key", "%50%A | B")], &options[..]].concat());
    assert_eq!(row.text("option_b"), "y", "the key still names it");
    let page = app.screen("question?at=2");
    assert!(page.contains("grey\ngray</textarea>") && page.contains(r#"name="pretest" value="yes" checked"#));
    assert!(app.screen("question?at=3").contains(r#"value="V""#), "a faulty key is shown, to be mended");
}

#[test]
fn no_pupil_gets_anothers_id_or_is_listed_twice() {
    let app = App::with_quiz();
    let roster = || Vec::from_iter(app.read("roster.csv").lines().skip(1).map(String::from));
    app.lock();
    app.does("delete-pupil", &[("version", &app.version("pupils?find=Cy"))]);
    app.does("add-pupils", &[("list", "Di")]);
    assert_eq!(roster(), ["1,Ann", "2,Bo", "4,Di"]);

    app.write("roster.csv", "name,house\nAnn,Red\nBo,Blue\n");
    let undo = app.does("delete-column", &[("column", "house")])["undo"].clone();
    app.does("save-pupil", &[("version", &app.version("pupils")), ("cell name", "Anne")]);
    app.does("undo", &[("id", undo.as_str().unwrap())]);
    assert_eq!(roster(), ["Ann,Anne,Red", "Bo,Bo,Blue"]);
}

#[test]
fn two_files_of_one_name_both_come_in() {
    let app = App::new();
    app.does("import", &[("@q.gift", "::one:: 1 + 0? {#1}"), ("@q.gift", "::two:: 1 + 1? {#2}")]);
    assert_eq!(names(&app), ["one", "two"]);
}

#[test]
fn an_answer_beside_a_key_in_braces_is_refused() {
    let app = App::new();
    app.write(
        "items.csv",
        "item,question,key\ncell,What holds DNA?,{1:SA:=nucleus~%50%gene} | the nucleus\n",
    );
    app.shows("questions", &["a key in braces must be the whole cell"]);
    app.shows("question?at=0", &["This key gives part marks."]);
}

#[test]
fn what_an_import_leaves_out_is_said() {
    let question = |kind: &str, more: &str| {
        format!(
            "<question type='{kind}'><name><text>{kind}</text></name><questiontext><text>Why?</text></questiontext>{more}</question>"
        )
    };
    let essay = question("essay", "<graderinfo><text>Look for density.</text></graderinfo>");
    let (app, quiz) = (App::new(), format!("<quiz>{essay}{}</quiz>", question("calculated", "")));
    let said = app.does("import", &[("@quiz.xml", &quiz)])["said"].to_string();
    assert!(said.contains("information for graders is left out"), "{said}");
    app.shows("questions?problems=yes", &["line 1: "]);
}
