//! The README and the guide work as printed, in bash and in PowerShell, and the manual holds together.

mod reader;

use std::fs;
use std::path::{Path, PathBuf};

use self::reader::{Reader, Shell, WRITTEN_ANSWER, blocks};
use crate::support::{Scratch, records, repository};

const FOLDERS: [&str; 3] = ["docs/guide", "docs/reference", "docs/measurements"];
const MOST_WORDS_IN_THE_GUIDE: usize = 9000;

fn read(page: impl AsRef<Path>) -> String {
    fs::read_to_string(repository().join(page)).unwrap()
}

/// The targets of a page's links, other than those to the web.
fn links(page: &str) -> Vec<String> {
    // Every other part is code.
    let prose: String = page.split('`').step_by(2).collect();
    let targets = prose.split("](").skip(1).map(|rest| rest.split_once(')').unwrap().0);
    targets.filter(|target| !target.starts_with("http")).map(str::to_owned).collect()
}

fn pages_in(folder: &str) -> Vec<PathBuf> {
    let files = fs::read_dir(repository().join(folder)).unwrap().map(|entry| entry.unwrap().path());
    files.filter(|path| path.extension().is_some_and(|ending| ending == "md")).collect()
}

fn follow_the_readme(shell: Shell) {
    let mut reader = Reader::new(shell, Scratch::new());
    reader.follow(&read("README.md"));
    reader.expect_an_adaptive_score("007");
}

fn follow_the_guide(shell: Shell) {
    let mut reader = Reader::new(shell, Scratch::new().with_dictionary());
    let mut right_in_the_terminal = f64::NAN;
    for name in links(&read("docs/guide/README.md")).iter().filter(|link| !link.contains('/')) {
        let page = read(format!("docs/guide/{name}"));
        let (page, after_marking) = ["## Add the marks", "## Score the sheets"]
            .iter()
            .find_map(|it| page.split_once(it))
            .unwrap_or((&page, ""));
        reader.follow(page);
        match name.as_str() {
            "tablets.md" => assert!(!reader.file("quiz.html").contains("Which of these is prime?")),
            "terminal.md" => {
                let score = reader.printed.split_once("Score: ").unwrap().1;
                right_in_the_terminal = score[..1].parse().unwrap();
            }
            "results.md" => {
                assert_eq!(reader.column("scores.xlsx", "name"), ["Pupil One", "Pupil Two"]);
                assert_eq!(reader.column("scores.xlsx", "flags"), ["", "absent"]);
                // The corrected key accepts `perimeter`.
                assert_eq!(reader.number("scores.xlsx", "score"), right_in_the_terminal + 1.0);
                assert_eq!(reader.column("scores.xlsx", "grade")[0], "pass");
                assert_eq!(reader.number("without-half.xlsx", "answered"), 3.0);
                assert!(reader.file("slips.html").contains("Pupil One"));
            }
            "written-answers.md" => {
                assert_eq!(reader.column("marks.xlsx", "answer"), [WRITTEN_ANSWER]);
                reader.mark("marks.xlsx", 2.0);
                reader.follow(after_marking);
                assert_eq!(reader.number("scores.xlsx", "score"), right_in_the_terminal + 1.0 + 2.0);
            }
            "paper.md" => {
                reader.type_answers("paper-answers.xlsx", ["A02", "-", "-", "90", "Circumference", "2.5"]);
                reader.follow(after_marking);
                assert_eq!(reader.number("paper-scores.xlsx", "score"), 1.0 + 1.0 + 2.5);
                assert_eq!(reader.column("everyone.xlsx", "flags"), ["", "paper"]);
            }
            "calibrate.md" => {
                let quiz = records(&reader.file("../responses.csv"));
                assert_eq!(["id", "angle", "circle"].map(|heading| quiz[0].text(heading)), ["A01", "1", "1"]);
                assert_eq!(reader.column("parameters.xlsx", "flags"), [""; 300]);
                reader.expect("The other checks found no problem.");
            }
            "adaptive.md" => reader.expect_an_adaptive_score("A01"),
            "next-year.md" => {
                let scores = reader.column("paper-scores.xlsx", "score");
                let total: f64 = scores.iter().map(|score| score.parse::<f64>().unwrap()).sum();
                assert!((total / 2400.0 - 500.0).abs() < 5.0, "the same answers keep the same mean");
            }
            "reports.md" => {
                assert_eq!(reader.number("groups.xlsx", "n"), 2400.0);
                assert!(reader.file("family.html").contains("Percentile"));
            }
            "pass-mark.md" => reader.expect("merit = …"),
            "writing-tools.md" => {
                assert_eq!(reader.column("audit.xlsx", "id")[0], "s21");
                assert_eq!(reader.column("essay-scores.xlsx", "content").len(), 34);
            }
            _ => {}
        }
    }
}

#[test]
fn the_readme_leads_to_a_score_in_bash() {
    follow_the_readme(Shell::bash());
}

#[test]
fn the_readme_leads_to_a_score_in_powershell() {
    Shell::powershell().into_iter().for_each(follow_the_readme);
}

#[test]
fn the_guide_works_from_first_page_to_last_in_bash() {
    follow_the_guide(Shell::bash());
}

#[test]
fn the_guide_works_from_first_page_to_last_in_powershell() {
    Shell::powershell().into_iter().for_each(follow_the_guide);
}

/// Windows PowerShell 5.1 cannot be run here. It has no `&&` or `<`, its `>` writes UTF-16, its pipes re-encode
/// text, and it expands no `*`. So a shared command is plain words, which every shell passes on unchanged.
#[test]
fn shared_commands_have_no_sign_that_a_shell_interprets() {
    for path in pages_in("docs/guide").iter().chain([&repository().join("README.md")]) {
        for block in blocks(&read(path)).iter().filter(|block| block.language == "sh") {
            let sign = block.body.chars().find(|&c| !c.is_ascii_alphanumeric() && !" \n-./_".contains(c));
            assert_eq!(sign, None, "in {}:\n{}", path.display(), block.body);
        }
    }
}

#[test]
fn the_guide_is_short() {
    let guide: String = pages_in("docs/guide").iter().map(read).collect();
    let words = guide.split_whitespace().filter(|word| word.chars().any(char::is_alphanumeric)).count();
    assert!(
        words < MOST_WORDS_IN_THE_GUIDE,
        "it has {words} words; move what is for look-up to the reference"
    );
}

#[test]
fn every_page_is_in_its_index_and_every_index_in_the_readme() {
    let in_the_readme = links(&read("README.md"));
    for folder in FOLDERS {
        let index = format!("{folder}/README.md");
        assert!(in_the_readme.contains(&index), "the README does not list {index}");
        let listed = links(&read(&index));
        for path in pages_in(folder) {
            let name = path.file_name().unwrap().to_str().unwrap().to_owned();
            assert!(name == "README.md" || listed.contains(&name), "{index} does not list {name}");
        }
    }
    for path in pages_in("docs") {
        let name = format!("docs/{}", path.file_name().unwrap().display());
        assert!(in_the_readme.contains(&name), "the README does not list {name}");
    }
}

#[test]
fn links_lead_to_files_and_headings() {
    let mut broken = Vec::new();
    for path in FOLDERS.into_iter().chain([".", "docs", "core"]).flat_map(pages_in) {
        for link in links(&read(&path)) {
            let (file, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            if !target.exists() || !(anchor.is_empty() || has_heading(&target, anchor)) {
                broken.push(format!("{} links to {link}", path.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}

fn has_heading(page: &Path, anchor: &str) -> bool {
    let as_anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
    };
    read(page).lines().any(|line| line.starts_with('#') && as_anchor(line) == anchor)
}
