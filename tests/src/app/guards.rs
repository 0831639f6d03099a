//! Nobody else gets in, nothing leaves the folder, and users' text stays text.

use std::fs;
use std::os::unix::fs::symlink;

use super::{App, SCREENS, files_under, form};
use crate::support::PASSPHRASE;

const SECRET: &str = "item,question,key\nsecret,A secret from outside,1\n";

#[test]
fn only_the_token_from_the_offices_own_page_gets_in() {
    let app = App::with_quiz();
    let (origin, token) = app.address.trim_end_matches('/').rsplit_once('/').unwrap();
    let port = origin.rsplit(':').next().unwrap();
    let (rebound, local) = (format!("other.example:{port}"), format!("localhost:{port}"));
    assert_eq!(token.len(), 32);
    for (name, body) in
        [("questions", None), ("script.js", None), ("recovery-key", None), ("delete-exam", Some(form(&[])))]
    {
        let place = app.place(name);
        for wrong in ["", &token[1..], &format!("{token}0"), &"0".repeat(32)] {
            assert_eq!(
                app.request(&place.replace(token, wrong), &[], body.clone()).0,
                403,
                "{name} with `{wrong}`"
            );
        }
        for header in
            [("host", &*rebound), ("host", "127.0.0.1"), ("origin", "null"), ("origin", "http://127.0.0.1:1")]
        {
            assert_eq!(app.request(&place, &[header], body.clone()).0, 403, "{name} with {header:?}");
        }
    }
    assert_eq!(app.request(&app.place("delete-exam"), &[], None).0, 405, "a link changes nothing");
    for header in [("origin", origin), ("host", &local)] {
        assert_eq!(app.request(&app.place("questions"), &[header], None).0, 200);
    }
    assert_ne!(App::new().address.rsplit('/').nth(1), Some(token));
}

#[test]
fn no_name_or_link_leads_out_of_the_folder() {
    let app = App::with_quiz();
    let outside = app.scratch.path("outside");
    fs::create_dir(&outside).unwrap();
    app.scratch
        .write("outside/items.csv", SECRET)
        .write("outside/picture.svg", "<svg xmlns='http://www.w3.org/2000/svg'/>");
    symlink(&outside, app.scratch.path("office/linked")).unwrap();
    symlink(outside.join("items.csv"), app.scratch.path("office/quiz/class.html")).unwrap();
    for exam in [
        "..",
        "../outside",
        "quiz/../../outside",
        "..%2Foutside",
        "..%5Coutside",
        outside.to_str().unwrap(),
        "linked",
    ] {
        let (status, page) = app.request(&app.place(&format!("questions?exam={exam}")), &[], None);
        assert!(status == 422 && page.contains("There is no such exam"), "{exam}");
        app.refuses(&format!("delete-exam?exam={exam}"), &[], "no such exam");
    }
    for file in ["../../outside/items.csv", "../recovery.key", "items.csv", "class.html"] {
        for screen in ["download", "report"] {
            assert_eq!(app.request(&app.place(&format!("{screen}?file={file}")), &[], None).0, 422, "{file}");
        }
        app.refuses("remove-results", &[("file", file)], "");
    }
    app.refuses("import", &[("@../../../outside/items.csv", "replaced")], "No file came");
    app.refuses("undo", &[("id", "../../../outside")], "");
    for image in ["../../outside/picture.svg", outside.join("picture.svg").to_str().unwrap()] {
        app.write("items.csv", format!("item,question,key,image\nq1,What?,1,{image}\n"));
        app.shows("questions", &["The picture is outside the exam"]);
        app.refuses("try", &[], "cannot be asked yet");
    }
    app.does("new-exam", &[("title", "../outside/made")]);
    assert_eq!((files_under(outside).len(), app.scratch.read("outside/items.csv")), (2, SECRET.into()));
}

#[test]
fn users_text_stays_text_on_every_screen() {
    const TEXT: &str = "'><u-mark onx=1>{{7*7}}</textarea>";
    let (app, id) = (App::new(), "<u-mark>");
    let questions = format!(
        "item,question,option_a,option_b,key,type,topic,format\n{id}1,{TEXT},{TEXT},b,A,choice,{TEXT},plain\n\
         {id}2,{TEXT}2,,,{TEXT},text,{TEXT},plain\n{id}3,{TEXT}3,,,,written,,plain\n"
    );
    app.does("import", &[("@<u-mark>.csv", &questions)]);
    app.does("add-pupils", &[("@list.csv", &format!("id,name,{id}\n{id},{TEXT},{TEXT}\n{id}2,{TEXT},\n"))]);
    let version = app.version("rules");
    let rules = [("version", &*version), ("title", TEXT), ("grade", id), ("cut", "1"), ("meaning", TEXT)];
    app.does("save-rules", &rules);
    app.lock();
    let code = app.sit("quiz/exam-1.bank", id, &format!("A\n{TEXT}x\n{TEXT}"));
    app.does("add-results", &[("@<u-mark>.txt", &format!("{code}\n{}", &code[..code.len() - 9]))]);
    app.does("drop", &[("item", &format!("{id}1"))]);
    app.does("delete-column", &[("column", id)]);

    let mut screens = Vec::from_iter(SCREENS.into_iter().chain(["", "unlock"]).map(String::from));
    screens.extend(
        (0..3).map(|at| format!("question?at={at}")).chain(["pupils?find=%22%3E%3Cu-mark%3E".into()]),
    );
    for file in ["class.html", "slips.html", "family.html"] {
        app.does("make", &[("file", file)]);
        screens.extend(["view", "report"].map(|screen| format!("{screen}?file={file}")));
    }
    for screen in screens {
        let page = app.screen(&screen);
        assert!(page.contains("&lt;u-mark") && !page.contains("<u-mark"), "{screen}");
        assert!(!page.contains("&gt;49"), "{screen} took text for a template");
    }
}

#[test]
fn the_passphrase_is_in_no_file() {
    let app = App::with_quiz();
    app.lock();
    app.does("tablets", &[]);
    app.does("paper", &[]);
    fs::rename(app.scratch.path("office/recovery.key"), app.scratch.path("elsewhere.key")).unwrap();
    assert!(app.request(&app.place("collect"), &[], None).1.contains("need its passphrase"));
    app.refuses("open-lock", &[("passphrase", "another")], "does not open");
    app.does("open-lock", &[("passphrase", PASSPHRASE)]);
    app.shows("collect", &["0 of 3"]);
    let files = files_under(app.scratch.path(""));
    assert!(files.len() > 8);
    for file in files {
        assert!(
            !String::from_utf8_lossy(&fs::read(&file).unwrap()).contains(PASSPHRASE),
            "{}",
            file.display()
        );
    }
}
