//! An office's own translation, from the file to start from to the page.

use serde_json::Value;

use super::{notes, text, with_bank};
use crate::support::Scratch;

const KIOSK: &str = "kiosk exam.bank -o exam.html --translation own.toml";

/// The translation that the page starts in.
fn first(scratch: &Scratch) -> Value {
    let page = text(scratch, "exam.html");
    let words = page.split("id=\"words\">").nth(1).unwrap().split('<').next().unwrap();
    let words: Value = serde_json::from_str(words).unwrap();
    words["translations"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["language"] == words["first"])
        .unwrap()
        .clone()
}

#[test]
fn a_file_to_start_from_is_whole_and_has_its_languages_plural_forms() {
    for (language, forms) in [("ru", "few many one other"), ("zh-TW", "other"), ("fr-CA", "one other")] {
        let (scratch, start) = (with_bank(language), format!("translation {language} -o own.toml"));
        scratch.succeeds(&start);
        let notes = notes(&scratch, KIOSK);
        assert!(!notes.contains("own.toml lacks") && !notes.contains("no translation"), "{notes}");
        assert_eq!(notes.contains("phrases still in English"), language != "fr-CA", "{notes}");
        let words = first(&scratch);
        assert_eq!(words["language"], language);
        assert_eq!(
            Vec::from_iter(words["phrases"]["minutes"].as_object().unwrap().keys().map(|it| &**it)).join(" "),
            forms
        );
        scratch.refuses(&start, &["own.toml", "would be lost"]);
    }
    Scratch::new().refuses("translation German -o de.toml", &["no language code"]);
}

#[test]
fn phrases_that_are_still_english_are_counted() {
    let phrases = "page.back = 'Zurück'\nslip.topic = 'Topic'\nshared.betweenItems = ', '\n\
        shared.marks = { one = 'ein Punkt', other = '{count} marks' }";
    for (language, is_noted) in [("de", true), ("fr", true), ("en-GB", false)] {
        let scratch = with_bank(language);
        let notes = notes(scratch.write("own.toml", format!("language = '{language}'\n{phrases}")), KIOSK);
        assert_eq!(notes.contains("still in English"), is_noted, "{notes}");
        assert_eq!(notes.contains("2 phrases still in English: `shared.marks`, `slip.topic`"), is_noted);
    }
}

#[test]
fn a_file_is_read_however_notepad_saves_it() {
    let scratch = with_bank("de");
    let file = "language = \"de\"\r\nname = \"Deutsch\"\r\n[page]\r\nback = \"Zurück\u{a0}</script>\"\r\n";
    let marked = format!("\u{feff}{file}");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let ansi = file.chars().map(|letter| letter as u8).collect();
    for bytes in [file.into(), marked.clone().into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), ansi]
    {
        scratch.write("own.toml", bytes).succeeds(KIOSK);
        assert_eq!(first(&scratch)["phrases"]["back"]["other"], "Zurück\u{a0}</script>");
    }
}

#[test]
fn what_a_file_lacks_comes_from_the_shipped_one_and_then_english_with_a_note() {
    for (language, source, close) in [("fr-CA", "the shipped `fr`", Some("Fermer")), ("de", "English", None)]
    {
        let scratch = with_bank(language);
        let notes =
            notes(scratch.write("own.toml", format!("language = '{language}'\npage.back = 'B'")), KIOSK);
        assert!(notes.contains("own.toml lacks") && notes.contains(source), "{notes}");
        let phrases = &first(&scratch)["phrases"];
        assert_eq!(
            [phrases["back"]["other"].as_str(), phrases["close"]["other"].as_str()],
            [Some("B"), close]
        );
    }
}

#[test]
fn the_closest_file_is_chosen_and_a_language_with_none_is_noted() {
    for (exam, offered, chosen) in [
        ("pt-BR", ["pt-PT", "pt"], "pt"),
        ("pt-BR", ["pt", "pt-BR"], "pt-BR"),
        ("pt-BR", ["de", "pt-PT"], "pt-PT"),
        ("zh-HK", ["zh", "zh-Hant"], "zh-Hant"),
        ("sw", ["de", "pt"], "en"),
    ] {
        let scratch = with_bank(exam);
        let [one, other] = offered.map(|tag| format!("language = '{tag}'"));
        let notes = notes(
            scratch.write("own.toml", one).write("b.toml", other),
            &format!("{KIOSK} --translation b.toml"),
        );
        assert_eq!(first(&scratch)["language"], chosen);
        assert!(notes.contains(&format!("own.toml is for `{}`", offered[0])), "{notes}");
        assert_eq!(notes.contains("no translation for the exam's language, `sw`"), chosen == "en", "{notes}");
    }
}

#[test]
fn a_faulty_file_is_refused_by_its_name_and_key() {
    let scratch = with_bank("de");
    for (lines, phrases) in [
        ("[page]\nbeginn = 'Los'", &["`page.beginn`", "did you mean `begin`"][..]),
        ("[slip]\nbegin = 'Los'", &["`slip.begin`", "under [page]"]),
        ("begin = 'Los'", &["`begin`", "under a heading"]),
        (
            "[page]\nquestion = 'Frage {Nummer}'\nof = 'von'",
            &["`page.question` has {Nummer}", "`page.of` lacks {count}"],
        ),
        ("[page]\nback = 'Zurück }'", &["`page.back`", "brace"]),
        ("[page]\nback = ''", &["`page.back` is empty"]),
        ("[page]\nback = 3", &["`page.back`", "quotes"]),
        ("[page]\nback = “Zurück”", &["line 3", "straight quotes"]),
        ("[page]\nback = { one = 'a', other = 'b' }", &["`page.back.one`", "counts nothing"]),
        ("[page]\nminutes.one = 'eine Minute'", &["`page.minutes`", "`other`"]),
        ("[page]\nminutes = { few = 'a', other = '{count}' }", &["`page.minutes.few`", "has one, other"]),
    ] {
        scratch
            .write("own.toml", format!("language = 'de'\n{lines}"))
            .refuses(KIOSK, &[phrases, &["own.toml"]].concat());
    }
    scratch.write("own.toml", "[page]").refuses(KIOSK, &["own.toml", "give its language"]);
    scratch
        .write("own.toml", "language = 'de'")
        .refuses(&format!("{KIOSK} --translation own.toml"), &["give one"]);
    assert!(!scratch.path("exam.html").exists());
}
