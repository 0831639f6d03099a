//! `print`, and `score` for answers from paper.

mod assembly;
mod conversion;
mod doubts;
mod pages;
mod scoring;
mod written;

use thetabox::Progress;
use thetabox::jobs::print::{Report, Request, run};
use thetabox::paper::Design;
use thetabox::tables::Table;

use crate::journal::fixtures::Exam;
use crate::support::{PASSPHRASE, Record, Scratch, records};

/// Prints the file `bank` to paper.html, with paper.csv for the answers.
fn print(scratch: &Scratch, design: Design) -> thetabox::Result<Report> {
    let [bank, output, answers] = ["bank", "paper.html", "paper.csv"].map(|name| scratch.path(name));
    run(
        &Request { bank, design, output, answers: Some(answers), ..Request::default() },
        &mut { PASSPHRASE },
        Progress::Hidden,
    )
}

fn forms(count: usize) -> Design {
    Design { forms: Some(count), ..Design::default() }
}

fn printed(exam: &Exam, count: usize) -> (Scratch, Vec<Paper>) {
    let scratch = exam.scratch();
    print(&scratch, forms(count)).unwrap();
    let papers = Paper::all(&scratch);
    (scratch, papers)
}

fn column<'r>(rows: &'r [Record], heading: &str) -> Vec<&'r str> {
    rows.iter().map(|row| row.text(heading)).collect()
}

fn text(scratch: &Scratch, name: &str) -> String {
    String::from_utf8(scratch.read(name)).unwrap()
}

/// The words of some HTML, with a space for each tag.
fn words(html: &str) -> String {
    let pieces = html.split('<').map(|tag| tag.split_once('>').map_or(tag, |it| it.1));
    let text = pieces.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ");
    text.replace("&#x2f;", "/").replace(['\u{2068}', '\u{2069}'], "")
}

/// One form, as an examinee has it.
struct Paper {
    label: String,
    /// The HTML of each question.
    questions: Vec<String>,
}

impl Paper {
    fn all(scratch: &Scratch) -> Vec<Self> {
        let paper = |booklet: &str| Self {
            label: booklet.split_once("Form ").unwrap().1[..5].into(),
            questions: booklet.split(r#"<section class="question">"#).skip(1).map(Into::into).collect(),
        };
        text(scratch, "paper.html").split(r#"<table class="booklet""#).skip(1).step_by(2).map(paper).collect()
    }

    /// The cell for an answer in the words of the page, with `;` between its parts and `+` between ticked options.
    fn cell(&self, question: usize, answer: &str) -> String {
        let options = self.questions[question].split(r#"<span class="letter">"#).skip(1);
        let options: Vec<String> =
            options.map(|option| words(option.split("</div>").next().unwrap())).collect();
        let letter = |chosen: &str| {
            options
                .iter()
                .find(|option| option[2..] == *chosen)
                .map_or(chosen, |option| &option[..1])
                .to_owned()
        };
        Vec::from_iter(answer.split(';').map(|part| part.split('+').map(letter).collect::<String>()))
            .join(";")
    }

    fn row(&self, id: &str, answers: &[&str]) -> Vec<String> {
        let cells = answers.iter().enumerate().map(|(question, answer)| self.cell(question, answer));
        [id.into(), self.label.clone()].into_iter().chain(cells).collect()
    }
}

/// Writes typed.csv, which is paper.csv with these rows.
fn type_rows(scratch: &Scratch, rows: &[Vec<String>]) {
    let mut table = csv::WriterBuilder::new().flexible(true).from_path(scratch.path("typed.csv")).unwrap();
    table.write_record(Table::read_header(&scratch.path("paper.csv")).unwrap()).unwrap();
    rows.iter().for_each(|row| table.write_record(row).unwrap());
}

/// The table and the messages of a command, which may refuse some rows.
fn scores(scratch: &Scratch, command: &str) -> (Vec<Record>, String) {
    let output = scratch.run(command, b"");
    (records(str::from_utf8(&output.stdout).unwrap()), String::from_utf8(output.stderr).unwrap())
}

#[track_caller]
fn assert_has(text: &str, phrases: &[&str]) {
    let missing: Vec<_> = phrases.iter().filter(|phrase| !text.contains(**phrase)).collect();
    assert!(missing.is_empty(), "{missing:?} not in: {text}");
}
