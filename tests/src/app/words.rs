//! The office's two languages say the same things, and know the library's messages as they are today.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use regex_lite::Regex;

use crate::support::repository;

/// A language's phrases with their placeholders, and then its lines of messages.
fn words(language: &str) -> (BTreeSet<(String, BTreeSet<String>)>, String) {
    let file =
        fs::read_to_string(repository().join(format!("host/app/assets/words/{language}.toml"))).unwrap();
    let (phrases, messages) = file.split_once("\n[messages]\n").unwrap();
    let (placeholder, mut section) = (Regex::new(r"\{\w+\}").unwrap(), "");
    let phrases = phrases.lines().filter_map(|line| {
        section = line.strip_prefix('[').unwrap_or(section);
        let (key, phrase) = line.split_once(" = ").filter(|(key, _)| !key.ends_with("One"))?;
        Some((
            format!("{}.{key}", section.trim_end_matches(']')),
            placeholder.find_iter(phrase).map(|it| it.as_str().into()).collect(),
        ))
    });
    (phrases.collect(), messages.into())
}

fn sources(folder: &Path) -> String {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| if path.is_dir() { sources(&path) } else { fs::read_to_string(path).unwrap() }).collect()
}

#[test]
fn each_phrase_that_is_used_is_in_both_languages() {
    let (english, japanese) = (words("en").0, words("ja").0);
    assert_eq!(Vec::from_iter(english.symmetric_difference(&japanese)), Vec::<&(_, _)>::new());
    let code = ["src", "assets/screens"].map(|it| sources(&repository().join("host/app").join(it))).concat();
    let used = Regex::new(r#""((common|home|questions|editor|pupils|rules|handOut|class|collect|marking|keys|results|nextTerm|fault)\.\w+)"( ~)?"#).unwrap();
    for found in used.captures_iter(&code).filter(|it| it.get(3).is_none()) {
        let is_file = [".csv", ".html", ".txt"].iter().any(|ending| found[1].ends_with(ending));
        assert!(is_file || english.iter().any(|(key, _)| *key == found[1]), "{} has no words", &found[1]);
    }
}

#[test]
fn each_message_that_is_reworded_is_one_of_the_librarys() {
    let code = ["app", "files", "office", "stats"]
        .map(|it| sources(&repository().join("host").join(it).join("src")))
        .concat();
    let code = Regex::new(r"\\\n *").unwrap().replace_all(&code, "");
    for line in [words("en").1, words("ja").1].concat().lines() {
        // The library puts some messages together from clauses.
        let clauses = line.split('"').nth(1).unwrap().split(['…', '(', ')', ';', ':', ',', '`']);
        let longest = clauses.map(str::trim).max_by_key(|clause| clause.len()).unwrap();
        assert!(code.contains(longest), "no message has `{longest}`");
    }
}
