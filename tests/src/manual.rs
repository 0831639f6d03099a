//! The commands in the README and the walk-through work as printed, and the manual's links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{BINARY, Scratch, WRITING_BINARY, records, repository};

fn page(name: &str) -> String {
    fs::read_to_string(repository().join(name)).unwrap()
}

/// Runs a page's `sh` blocks in one shell, with A as every answer. A `csv` block is saved under the name before it.
fn follow(name: &str) -> (Scratch, String) {
    let (scratch, page) = (Scratch::new(), page(name));
    let parts: Vec<&str> = page.split("```").collect();
    let mut script = String::new();
    for pair in parts.chunks_exact(2) {
        match pair[1].split_once('\n').unwrap() {
            ("csv", table) => drop(scratch.write(pair[0].rsplit('`').nth(1).unwrap(), table)),
            ("sh", commands) => script += commands,
            _ => {}
        }
    }
    // The programs are built already, `tests/install` tries installing, and this test is part of `tests/run`.
    let script = script.replace("cargo run --release --", "thetabox");
    let is_tried_elsewhere = |line: &&str| line.starts_with("cargo install") || line.starts_with("tests/run");
    let script: Vec<&str> = script.lines().filter(|line| !is_tried_elsewhere(line)).collect();

    let programs = [&BINARY, &WRITING_BINARY].map(|program| program.parent().unwrap().to_owned());
    let system = std::env::var_os("PATH").unwrap();
    let path = std::env::join_paths(programs.into_iter().chain(std::env::split_paths(&system))).unwrap();
    let mut shell = Command::new("bash");
    shell.arg("-euc").arg(format!("exec < <(yes A)\n{}", script.join("\n")));
    let output =
        scratch.confine(&mut shell).env("PATH", path).env_remove("THETABOX_PASSPHRASE").output().unwrap();
    assert!(output.status.success(), "{name}: {}", String::from_utf8_lossy(&output.stderr));
    (scratch, String::from_utf8(output.stdout).unwrap())
}

#[test]
fn the_readme_leads_to_a_score() {
    let (scratch, _) = follow("README.md");
    let scores = thetabox::tables::Table::read(&scratch.path("thetabox-demo/scores.xlsx")).unwrap();
    let row = scores.rows().next().unwrap();
    let number = |name| row.number(scores.require(name).unwrap()).unwrap().unwrap();
    assert_eq!((scores.rows().len(), row.text(scores.require("id").unwrap())), (1, "007"));
    // Each sitting shuffles its options afresh, so the score itself varies.
    assert!((10.0..=25.0).contains(&number("answered")));
    assert!(number("score_low") < number("score") && number("score") < number("score_high"));
}

#[test]
fn the_walk_through_leads_from_a_sheet_to_an_adaptive_score() {
    let (scratch, printed) = follow("docs/guide/walkthrough.md");
    let first_form = records(&String::from_utf8(scratch.read("responses.csv")).unwrap());
    assert_eq!(first_form.iter().map(|row| row.text("id")).collect::<Vec<_>>(), ["01"]);
    assert!(["0", "1"].contains(&first_form[0].text("prime")));
    let adaptive = records(&printed[printed.rfind("id,").unwrap()..]);
    assert!((10.0..=25.0).contains(&adaptive[0].number("answered")));
}

#[test]
fn links_lead_to_files_and_headings() {
    let folders = ["docs", "docs/guide", "docs/reference", "docs/measurements"];
    let docs = folders.iter().flat_map(|folder| fs::read_dir(repository().join(folder)).unwrap());
    let docs = docs.map(|entry| entry.unwrap().path());
    let pages: Vec<PathBuf> =
        docs.filter(|path| path.extension().is_some_and(|ending| ending == "md")).collect();
    let readme = page("README.md");
    for path in pages.iter().chain([&repository().join("README.md")]) {
        let name = path.strip_prefix(repository()).unwrap().to_str().unwrap();
        let is_listed = name == "README.md" || readme.contains(&format!("({name})"));
        assert!(is_listed, "the README does not list {name}");
        let text = fs::read_to_string(path).unwrap();
        // Every other part is code.
        let prose = text.split('`').step_by(2).collect::<String>();
        let links = prose.split("](").skip(1).map(|rest| rest.split_once(')').unwrap().0);
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            assert!(target.exists(), "{name} links to {link}");
            assert!(anchor.is_empty() || has_heading(&target, anchor), "{name} links to {link}");
        }
    }
}

fn has_heading(page: &Path, anchor: &str) -> bool {
    let as_anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
    };
    fs::read_to_string(page).unwrap().lines().any(|line| line.starts_with('#') && as_anchor(line) == anchor)
}
