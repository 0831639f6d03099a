//! Tables in and out: the forms that files take, what is refused, and `score`.

mod blanks;
mod cells;
mod exports;
mod files;
mod formats;
mod forms;
mod item_sheets;
mod limits;
mod marks;
mod output;
mod overwriting;
mod positions;
mod scoring;

use std::path::PathBuf;
use thetabox::model::{Model, Parameters};
use thetabox::synthetic;
use thetabox::tables::{Blank, Item, Known, ReadOptions, Reader, Reading, Responses};
use thetabox::{Observer, Progress};
use thetabox_core::ModelKind;

use crate::support::{CommandLine, Scratch};

/// Reads files with these names and contents. An error comes back as its message.
fn read_all(files: &[(&str, &[u8])], options: &ReadOptions) -> Result<Responses, String> {
    let scratch = Scratch::new();
    let paths: Vec<_> =
        files.iter().map(|(name, contents)| scratch.write(name, contents).path(name)).collect();
    let options = ReadOptions { progress: Progress::Observed(&CommandLine), ..options.clone() };
    Responses::read(&paths, &options).map_err(|error| CommandLine.word(&error))
}

/// Reads against known items, and only those if `is_closed`.
fn read_known(paths: &[PathBuf], items: &[Item], is_closed: bool, options: &ReadOptions) -> Responses {
    options.read(paths, Known { items, is_closed, reading: &Reading::default() }).unwrap()
}

fn read_with(contents: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Responses, String> {
    read_all(&[("class.csv", contents.as_ref())], options)
}

fn read(contents: impl AsRef<[u8]>) -> Result<Responses, String> {
    read_with(contents, &ReadOptions::default())
}

fn blank(meaning: Blank) -> ReadOptions<'static> {
    ReadOptions { reading: Reading { blank: Some(meaning), ..Reading::default() }, ..ReadOptions::default() }
}

/// Rows of 28 cells for [`wide`], right where `is_given` and otherwise empty.
fn rows(count: usize, is_given: impl Fn(usize) -> bool) -> Vec<String> {
    vec![(0..28).map(|item| if is_given(item) { '1' } else { '_' }).collect(); count]
}

#[track_caller]
pub fn assert_refused<T>(result: Result<T, String>, phrases: &[&str]) {
    let Err(message) = result else { panic!("accepted, where {phrases:?} was expected") };
    phrases.iter().for_each(|phrase| assert!(message.contains(phrase), "no `{phrase}` in: {message}"));
}

/// Each examinee's scores as text, with a dot for an item not given.
pub fn grid(responses: &Responses) -> Vec<String> {
    let row = |row: thetabox::tables::Row<'_>| {
        let mut cells = vec![b'.'; responses.items().len()];
        row.iter().for_each(|(item, score)| cells[item] = b'0' + score);
        String::from_utf8(cells).unwrap()
    };
    responses.rows().map(row).collect()
}

fn item_names(responses: &Responses) -> Vec<&str> {
    responses.items().iter().map(|item| &*item.name).collect()
}

/// A wide table of items `q1`, `q2`, …, with a cell for each character: empty for `_`, and `NA` for `.`.
fn wide(rows: &[impl AsRef<str>]) -> String {
    let header: String = (1..=rows[0].as_ref().len()).map(|item| format!(",q{item}")).collect();
    let line = |(row, number): (&str, u32)| {
        let cells: String = row.chars().flat_map(|cell| [',', cell]).collect();
        format!("s{number}{}\n", cells.replace('_', "").replace('.', "NA"))
    };
    format!("id{header}\n{}", rows.iter().map(AsRef::as_ref).zip(1..).map(line).collect::<String>())
}

fn model(items: usize) -> Model {
    let item = |item: usize| Parameters::two_pl(0.8 + (item % 5) as f32 * 0.2, (item % 7) as f32 * 0.5 - 1.5);
    synthetic::model(ModelKind::TwoPl, (0..items).map(item))
}

/// A folder with `model` saved as `m`.
fn scratch_with(model: &Model) -> Scratch {
    let scratch = Scratch::new();
    model.save(&scratch.path("m")).unwrap();
    scratch
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut encoder, bytes).unwrap();
    encoder.finish().unwrap()
}

/// An OpenDocument workbook with one sheet of these rows.
pub fn ods(rows: &str) -> Vec<u8> {
    let content = format!(
        "<office:document-content><office:body><office:spreadsheet><table:table table:name=\"Sheet1\">{rows}\
         </table:table></office:spreadsheet></office:body></office:document-content>"
    );
    zipped(&[
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        ("content.xml", &content),
    ])
}

pub fn zipped(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, contents) in parts {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut archive, contents.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
