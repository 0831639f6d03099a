//! What the form and the key show.

use std::collections::BTreeSet;

use super::{Paper, assert_has, forms, print, text, words};
use crate::exams::fixtures::{sheet, try_pack};
use crate::exams::parts::fixtures::{LISTENING, form, quiz, with_sound};
use crate::support::{Scratch, reference_data};

fn printed(questions: &str, rules: &str) -> String {
    let scratch = form("quiz.csv", questions, rules).scratch();
    print(&scratch, forms(1)).unwrap();
    text(&scratch, "paper.html")
}

fn body(page: &str) -> String {
    words(page.split_once("<body>").unwrap().1)
}

#[test]
fn the_command_writes_three_files_and_never_replaces_typed_answers() {
    let scratch = quiz("").scratch();
    let first = scratch.json("print bank -o paper.html --forms 2");
    assert_eq!(first["forms"][1]["questions"][2], "planets");
    assert_eq!([&first["key"], &first["answers"]], ["paper-key.html", "paper-answers.xlsx"]);
    assert_eq!(scratch.json("print bank -o paper.html --forms 2"), first);
    assert_has(&super::scores(&scratch, "print bank -o paper.html").1, &["replace those of `B-"]);

    scratch.succeeds("print bank -o paper.html --answers a.csv");
    scratch.write("a.csv", text(&scratch, "a.csv") + "007,A\n");
    scratch.refuses("print bank -o paper.html --answers a.csv", &["typed answers, which would be lost"]);
    scratch.write("mine-key.html", "<p>My notes").refuses("print bank -o mine.html", &["did not write"]);
    scratch.refuses("print bank -o paper.html --length 3", &["fixed form", "leave out --length"]);
    let locked =
        scratch.command("print bank -o locked.html").env("THETABOX_PASSPHRASE", "guess").output().unwrap();
    assert!(!locked.status.success() && !scratch.path("locked-key.html").exists());
}

#[test]
fn the_form_is_the_same_whatever_the_keys_are() {
    let with_keys = |choice, number, word| {
        let table = format!(
            "item,question,option_a,option_b,key\na,Which?,this,that,{choice}\nb,How many?,,,{number}\nc,Who?,,,{word}\n"
        );
        let page = printed(&table, "selection.shuffle_options = false");
        page.replace(&page.split_once("Form ").unwrap().1[..5], "")
    };
    assert_eq!(with_keys("A", "12", "Ada"), with_keys("B", "3456", "Grace Hopper"));
}

#[test]
fn the_order_of_options_tells_nothing_and_the_key_follows_it() {
    let scratch = quiz("grades.pass = 7").scratch();
    print(&scratch, forms(26)).unwrap();
    let (papers, keys) = (Paper::all(&scratch), text(&scratch, "paper-key.html"));
    for (question, right) in [(1, "amphibian"), (2, "Mercury"), (3, "wet"), (4, "five")] {
        let letters: BTreeSet<_> = papers.iter().map(|paper| paper.cell(question, right)).collect();
        assert!(letters.len() > 1, "{right} is always {letters:?}");
    }
    for (paper, key) in papers.iter().zip(keys.split(r#"<section class="key""#).skip(1)) {
        assert_ne!(paper.cell(2, "Mercury;Venus;Earth;Mars"), "A;B;C;D");
        let rows = [
            format!("Form {}", paper.label),
            format!("2.1 {} (1) 2.2 {} (1)", paper.cell(1, "amphibian"), paper.cell(1, "mammal")),
            format!("3.4 {} (1) 4", paper.cell(2, "Mars")),
            format!("4.1 {} (1) 4.2 99 to 101 (1) 4.3 ice (1) | snow (0.5) 3", paper.cell(3, "wet")),
            format!("5 {} 0.5 odd", paper.cell(4, "five")),
            "out of 12.5. pass from 7.".into(),
        ];
        assert_has(&words(key), &rows.each_ref().map(|row| &**row));
    }
}

#[test]
fn unshuffled_keys_that_are_all_first_are_noted() {
    for (rules, is_noted) in [("language = 'ar'", true), ("", false)] {
        let scratch = Scratch::new();
        scratch.write("bank", try_pack(None, Some(&sheet(8, 1)), rules).unwrap().bytes);
        assert_eq!(print(&scratch, forms(1)).unwrap().notes.concat().contains("right option is A"), is_noted);
    }
}

#[test]
fn unshuffled_ticks_and_gaps_are_noted_and_so_are_forms_that_are_alike() {
    let notes = |question: &str, rules| {
        let questions = String::from_iter((1..=3).map(|it| format!("::q{it}:: Q{it} {question}\n\n")));
        print(&form("quiz.gift", &questions, rules).scratch(), forms(2)).unwrap().notes.concat()
    };
    let ticks = "{~%50%bon ~%50%juste ~%-50%non ~%-50%rien}";
    let gaps = "{=bon ~faux ~nul} et {=juste ~non ~rien}.";
    assert_has(&notes(ticks, "language = 'fr'"), &["right option is A", "differ only in their labels"]);
    assert_has(&notes(&format!("{ticks}\n\nOù {gaps}"), "language = 'fr'"), &["right option is A"]);
    assert_has(&notes(gaps, "selection.shuffle_options = false"), &["right option is A"]);
    assert!(!notes("{~%50%bon ~%-50%non ~%50%juste ~%-50%rien}", "language = 'fr'").contains("option is A"));
    assert_eq!(notes(ticks, ""), "");
}

#[test]
fn only_print_replaces_forms_and_keys() {
    let (scratch, papers) = super::printed(&quiz(""), 1);
    super::type_rows(&scratch, &[papers[0].row("1", &["A"])]);
    for (page, contents) in [("paper.html", "forms to print"), ("paper-key.html", "the key to printed forms")]
    {
        let before = scratch.read(page);
        for command in ["score bank typed.csv --slips", "kiosk bank -o"] {
            scratch.refuses(&format!("{command} {page}"), &[contents]);
        }
        assert_eq!(scratch.read(page), before);
    }
    scratch.refuses("print bank -o paper-key.html", &["the key to printed forms"]);
}

#[test]
fn a_passage_comes_once_above_its_questions() {
    let table = "item,type,passage,question,key,limit\ntides,passage,,The Moon pulls on the sea.,,\n\
        a,,tides,What pulls?,Moon,\nb,,,Two and two?,four,\nc,,tides,On what?,sea,\nd,written,tides,Why?,,300\n";
    let page = printed(table, "minutes = 30\nwritten.minutes = 10");
    assert_has(
        &body(&page),
        &[
            "Minutes allowed: 30 Questions 1, 3–4 The Moon pulls on the sea. 1 What pulls? 2 Two and two?",
            "3 On what? See the text above question 1. 4 Why? Write at most 300 characters.",
        ],
    );
    assert_eq!(page.matches("The Moon pulls").count(), 1);
    assert_eq!(
        page.split_once(r#"<section class="written"#).unwrap().1.matches(r#"class="line""#).count(),
        5
    );
}

#[test]
fn a_match_says_what_to_do_and_options_have_full_size_fractions() {
    let page = printed("item,type,question,option_a,option_b\nm,match,Pair,a -> $\\frac12$,b -> 2\n", "");
    assert_has(&body(&page), &["1 Pair Choose a letter for each row"]);
    assert_has(&page, &["<mfrac>", ":is(.options, .prompts) math { math-style: normal; }"]);
}

#[test]
fn recordings_are_named_on_the_form_and_played_from_the_key() {
    let scratch = with_sound(LISTENING, "").scratch();
    print(&scratch, forms(1)).unwrap();
    let [page, key] = ["paper.html", "paper-key.html"].map(|name| text(&scratch, name));
    assert!(body(&page).contains("Recording 1") && !page.contains("<audio"));
    assert_has(
        &key.replace("&#x2f;", "/"),
        &["2 times", r#"<audio controls src="data:audio/wav;base64,UklGR"#],
    );
}

#[test]
fn text_stays_text_and_runs_in_the_exams_direction() {
    let table = "item,question,option_a,option_b,key\na,DNA هو <script> و $x^2$,-2,نعم,A\n";
    let page = printed(table, "language = 'ar-EG'\ntitle = '<b>'");
    assert_has(
        &page,
        &[
            r#"<html lang="ar-eg" dir="rtl">"#,
            r#"content">DNA هو &lt;script&gt;"#,
            r#"<bdi dir="ltr">-2</bdi>"#,
        ],
    );
    assert_has(&page, &["<msup>", "@font-face", "<title>&lt;b&gt;</title>"]);
    let mostly_arabic = printed(&table.replace("<script>", "الحمض النووي"), "");
    assert_has(&mostly_arabic, &[r#"<bdi dir="rtl">DNA هو"#]);
    assert_has(&printed(table, "language = 'sd-Deva'"), &[r#"dir="ltr">"#]);
}

#[test]
fn a_long_formula_can_break_before_its_signs() {
    let terms = Vec::from_iter((1..=12).map(|power| format!("{power}x^{{{power}}}"))).join(" + ");
    let page = printed(&format!("item,question,key\na,Find $y = -{terms}$ and $1 + 1$.,200\n"), "");
    assert_eq!(page.matches("<wbr/>").count(), 12);
}

#[test]
fn real_banks_print_with_their_pictures_and_tables() {
    let Some(file) = reference_data("questions/moodle-xml/samples/amc2moodle.xml") else { return };
    let scratch = Scratch::new();
    scratch.succeeds(&format!("pack --items {file} --skip-unsupported --unsealed -o bank"));
    let report = print(&scratch, forms(1)).unwrap();
    assert_eq!(Paper::all(&scratch)[0].questions.len(), report.forms[0].1.len());
    assert_has(
        &text(&scratch, "paper.html"),
        &["data:image/png;base64,", "data:image/svg+xml;base64,", "<caption>"],
    );
}
