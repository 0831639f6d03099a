//! The shipped files agree with each other and with the code that uses them. Plural forms and directions are CLDR's.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use proptest::prelude::*;
use regex_lite::Regex;
use thetabox::languages::{Direction, Translations};

use super::{notes, with_bank};
use crate::support::{repository, seeded};

fn files_under(folder: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(repository().join(folder)).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|it| if it.is_dir() { files_under(it.to_str().unwrap()) } else { vec![it] }).collect()
}

fn text_under(folder: &str) -> String {
    files_under(folder).iter().map(|path| fs::read_to_string(path).unwrap()).collect()
}

/// The first group of each match.
fn found(pattern: &str, text: &str) -> BTreeSet<String> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|groups| groups[1].to_owned()).collect()
}

fn english_keys() -> BTreeSet<String> {
    let file = fs::read_to_string(repository().join("host/office/assets/languages/en.toml")).unwrap();
    let sections = file.split("\n[").skip(1).map(|section| section.split_once(']').unwrap());
    let keys = |(section, lines)| {
        found(r"(?m)^(\w+)[ .]", lines).into_iter().map(move |it| format!("{section}.{it}"))
    };
    sections.flat_map(keys).collect()
}

#[test]
fn every_shipped_file_has_the_english_phrases_and_placeholders() {
    let (scratch, files) = (with_bank("en"), files_under("host/office/assets/languages"));
    assert_eq!(files.len(), Translations::shipped().each_for_exam("en").count());
    for path in files {
        let file = fs::read_to_string(&path).unwrap();
        assert!(path.ends_with("en.toml") || file.contains("Model-translated"), "{}", path.display());
        let notes =
            notes(scratch.write("own.toml", file), "kiosk exam.bank -o exam.html --translation own.toml");
        assert!(!notes.contains("lacks"), "{}: {notes}", path.display());
    }
}

#[test]
fn the_page_and_the_office_use_all_of_the_phrases_and_no_others() {
    let (keys, scripts) = (english_keys(), text_under("host/kiosk/page/scripts"));
    let on_page = |name: &String| ["page", "shared"].map(|section| format!("{section}.{name}"));
    // A call's first argument, less what it is compared with.
    let calls = Vec::from_iter(found(r"\b(?:say|sayOfEach|refusal)\(\s*([^,()]*)", &scripts)).join("\n");
    let calls = Regex::new(r#"[=!]== "\w+""#).unwrap().replace_all(&calls, "");
    for name in found(r#""(\w+)""#, &calls) {
        let known = on_page(&name).iter().filter(|&key| keys.contains(key)).count();
        assert_eq!(known, 1, "the page says `{name}`, which must be under one of [page] and [shared]");
    }
    let in_office = found(r#""((?:shared|page|slip|family|paper)\.\w+)""#, &text_under("host/office/src"));
    let in_office = BTreeSet::from_iter(in_office.into_iter().filter(|key| !key.ends_with(".html")));
    assert_eq!(Vec::from_iter(in_office.difference(&keys)), [""; 0], "these are not in en.toml");

    // Some names are put together, as in `${reason}Title`.
    let (names, endings) = (found(r#""(\w+)""#, &scripts), found(r"`\$\{\w+\}(\w+)`", &calls));
    let joined = names.iter().flat_map(|name| endings.iter().map(move |ending| format!("{name}{ending}")));
    let used: BTreeSet<_> =
        joined.chain(names.clone()).flat_map(|it| on_page(&it)).chain(in_office).collect();
    assert_eq!(Vec::from_iter(keys.difference(&used)), [""; 0], "nothing says these");
}

#[test]
fn a_count_chooses_its_languages_plural_form() {
    let translations = Translations::shipped();
    for (language, key, count, said) in [
        ("en", "page.minutes", "0", "0 minutes"),
        ("en", "page.minutes", "1", "1 minute"),
        ("en", "shared.marks", "1.5", "1.5 marks"),
        ("fr", "page.minutes", "0", "0 minute"),
        ("fr", "shared.marks", "1.5", "1.5 point"),
        ("fr", "page.minutes", "1000000", "1000000 minutes"),
        ("es", "page.minutes", "0", "0 minutos"),
        ("ja", "page.minutes", "1", "1分"),
        ("ar", "page.youAnswered", "0", "لم تُجب عن أي سؤال."),
        ("ar", "page.youAnswered", "1", "أجبت عن سؤال واحد."),
        ("ar", "page.youAnswered", "2", "أجبت عن سؤالين."),
        ("ar", "page.youAnswered", "103", "أجبت عن 103 أسئلة."),
        ("ar", "page.youAnswered", "11", "أجبت عن 11 سؤالًا."),
        ("ar", "page.youAnswered", "100", "أجبت عن 100 سؤال."),
    ] {
        assert_eq!(translations.for_exam(language).say(key, &[("count", &count)]), said);
    }
}

#[test]
fn an_exams_tag_finds_its_words_and_direction() {
    let translations = Translations::shipped();
    let leftward =
        [("ar-eg", "ar"), ("he", "en"), ("fa-ir", "en"), ("ur", "en"), ("ckb", "en"), ("pa-arab", "en")];
    let rightward = [
        ("fr-ca", "fr"),
        ("es-419", "es"),
        ("ja-jp-x", "ja"),
        ("pt-br", "en"),
        ("ar-latn", "en"),
        ("jam", "en"),
    ];
    for (cases, direction) in [(leftward, Direction::RightToLeft), (rightward, Direction::LeftToRight)] {
        for (exam, language) in cases {
            let words = translations.for_exam(exam);
            assert_eq!((&*words.language(), words.exam_direction()), (language, direction), "{exam}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_value_stays_text_whatever_it_and_the_tag_hold(tag in "(ar|ja|he)?[-a-z\"<é]{0,6}", grade in "[<>&\"{}a-z]{1,12}") {
        let translations = Translations::shipped();
        let words = translations.for_exam(&tag);
        prop_assert!(words.say("shared.below", &[("grade", &grade)]).contains(&grade));
        let html = words.below(&grade);
        let text = Regex::new(r#"<bdi lang="[-\w]+">|</bdi>"#).unwrap().replace_all(&html, "");
        prop_assert!(!text.contains(['<', '>', '"']), "{html}");
    }
}
