//! `thetabox-writing essay`

mod evaluation;
mod referrals;
mod scoring;
mod tables;
mod tools;

use thetabox_tests::support::{Record, Scratch, records};

const ENGLISH: &str = include_str!("../../../host/writing/assets/demo/essays-en.csv");
const JAPANESE: &str = include_str!("../../../host/writing/assets/demo/essays-ja.csv");
const TRAITS: [&str; 3] = ["content", "organisation", "language"];

/// The demo's thirty scored essays.
fn scored(demo: &str) -> Vec<Record> {
    records(demo)[..30].to_vec()
}

/// A table with these headings, separated by commas.
fn csv<Cell: AsRef<str>>(
    header: &str,
    rows: impl IntoIterator<Item = impl IntoIterator<Item = Cell>>,
) -> String {
    let quoted = |cell: Cell| format!("\"{}\"", cell.as_ref().replace('"', "\"\""));
    let lines = rows.into_iter().map(|row| row.into_iter().map(quoted).collect::<Vec<_>>().join(",") + "\n");
    format!("{header}\n{}", lines.collect::<String>())
}

/// The scored English essays as `id,text`, and then `columns` with the cells that `cells` gives each.
fn english_with(columns: &str, cells: impl Fn(usize, &Record) -> Vec<String>) -> String {
    let rows = scored(ENGLISH).into_iter().enumerate();
    let rows = rows.map(|(at, essay)| {
        [vec![essay.text("id").into(), essay.text("text").into()], cells(at, &essay)].concat()
    });
    csv(&format!("id,text,{columns}"), rows)
}

/// A folder with `essays.csv`, and `model` trained on it.
fn trained(essays: &str) -> Scratch {
    let scratch = Scratch::writing();
    scratch.write("essays.csv", essays).succeeds("essay train essays.csv -o model");
    scratch
}

/// What `model` makes of some texts on the demo's prompt.
fn score(scratch: &Scratch, demo: &str, texts: &[&str], options: &str) -> Vec<Record> {
    let first = &scored(demo)[0];
    let rows =
        texts.iter().zip(1..).map(|(&text, id)| [id.to_string(), first.text("prompt").into(), text.into()]);
    scratch
        .write("new.csv", csv("id,prompt,text", rows))
        .table(&format!("essay score model new.csv {options}"))
}

fn text_of(scratch: &Scratch, file: &str) -> String {
    String::from_utf8(scratch.read(file)).unwrap().trim_start_matches('\u{feff}').to_owned()
}
