//! Brings in the questions of dropped files.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use thetabox_files::Notebook;
use thetabox_files::disk::{create_file, folder_of, read_file};
use thetabox_files::tables::{Row, Rows, cell_of};
use thetabox_files::text::fold;
use thetabox_office::content::Media;

use super::home::new_exam;
use super::questions::drafts;
use crate::exam::{Exam, file_name};
use crate::fault::{Fault, Result};
use crate::reply::{Done, Reply};
use crate::sheet::{Sheet, version};
use crate::trash;
use crate::visit::{Visit, link};

/// On the list of exams, a drop starts a new one.
pub fn import(visit: &Visit) -> Result<Reply> {
    let scratch = visit.office.scratch()?;
    let (media, sources) = sort(visit.save_uploads(scratch.path())?);
    if visit.has("exam") {
        return bring(visit, &visit.exam()?, &media, &sources);
    }
    let first = sources.first().ok_or(Fault::said("fault.onlyPictures"))?;
    let title = if first == scratch.path() {
        "".into()
    } else {
        first.file_stem().unwrap_or_default().to_string_lossy()
    };
    let exam = new_exam(visit, &title)?;
    bring(visit, &exam, &media, &sources).inspect_err(|_| drop(std::fs::remove_dir_all(&exam.folder)))
}

/// The pictures and recordings, and the question files. A folder of QTI is one of those.
fn sort(files: Vec<PathBuf>) -> (Vec<PathBuf>, Vec<PathBuf>) {
    let packages = Vec::from_iter(
        files.iter().filter(|it| it.ends_with("imsmanifest.xml")).map(|it| folder_of(it).to_owned()),
    );
    let is_media = |path: &PathBuf| {
        let bytes = read_file(path).unwrap_or_default();
        // Text in UTF-16 starts as an MP3 does.
        let is_text = bytes.starts_with(b"\xff\xfe");
        Media::image("", bytes.as_slice().into()).is_ok()
            || (!is_text && Media::sound("", bytes.into()).is_ok())
    };
    let loose = files.into_iter().filter(|file| !packages.iter().any(|package| file.starts_with(package)));
    let (media, others): (Vec<_>, Vec<_>) = loose.partition(is_media);
    (media, [packages, others].concat())
}

fn bring(visit: &Visit, exam: &Exam, media: &[PathBuf], sources: &[PathBuf]) -> Result<Reply> {
    let (notebook, drafts) = (Notebook::new(visit.progress()), drafts(exam)?);
    let tables = sources
        .iter()
        .map(|source| drafts.rows_from(source, notebook.progress()))
        .collect::<Result<Vec<_>, _>>()?;
    visit.progress().check()?;
    let (mut said, mut undo) = (Vec::new(), None);
    if sources.is_empty() {
        media.iter().try_for_each(|file| keep_under_its_name(exam, file))?;
        said.push(visit.say("questions.picturesKept", &[("count", &media.len())]));
    } else {
        let mut tally = Tally::default();
        undo = Some(trash::edit(visit, exam, Sheet::Questions, |own| {
            tables.into_iter().for_each(|table| tally.merge(own, table));
            Ok(String::new())
        })?);
        let counts = [("brought", tally.added), ("known", tally.known), ("renamed", tally.renamed)];
        let phrases = counts.into_iter().filter(|&(what, count)| count > 0 || what == "brought");
        said.extend(
            phrases.map(|(what, count)| visit.say(&format!("questions.{what}"), &[("count", &count)])),
        );
    }
    said.extend(visit.notes(&notebook.notes()));
    Ok(Done { said, undo, ..Done::going(link("questions", &exam.name)) }.into())
}

/// A row may name a picture that did not come with its table.
fn keep_under_its_name(exam: &Exam, file: &Path) -> Result<()> {
    let (name, bytes) = (file_name(file), read_file(file)?);
    let is_kept = create_file(&exam.file(&name)?, &bytes)? || exam.read(&name)? == bytes;
    if is_kept { Ok(()) } else { Err(Fault::about("fault.otherPicture", name)) }
}

#[derive(Default)]
struct Tally {
    added: usize,
    /// Those that the exam had already.
    known: usize,
    /// Those whose name another question had.
    renamed: usize,
}

impl Tally {
    fn merge(&mut self, own: &mut Rows, Rows { headings, rows }: Rows) {
        if own.rows.is_empty() {
            own.headings = headings;
        }
        let known = HashSet::from_iter(own.rows.iter().map(version));
        let mut taken = HashSet::from_iter(own.rows.iter().map(|row| fold(cell_of(row, "item"))));
        let (mut new_names, first) = (HashMap::<String, String>::default(), own.rows.len());
        for mut row in rows {
            rename_in(&mut row, "passage", &new_names);
            let (name, counts) =
                (cell_of(&row, "item").to_owned(), usize::from(cell_of(&row, "type") != "passage"));
            let mut names = [name.clone()].into_iter().chain((2..).map(|number| format!("{name}-{number}")));
            // The row takes the first name under which it is either there already, or would be new.
            let is_known = names.find_map(|candidate| {
                let is_free = !taken.contains(&fold(&candidate));
                row.insert("item".into(), candidate);
                if known.contains(&version(&row)) { Some(true) } else { is_free.then_some(false) }
            });
            let given = cell_of(&row, "item").to_owned();
            new_names.extend((given != name).then(|| (name.clone(), given.clone())));
            if is_known == Some(true) {
                self.known += counts;
            } else {
                (self.added, self.renamed) =
                    (self.added + counts, self.renamed + counts * usize::from(given != name));
                taken.insert(fold(&given));
                own.rows.push(row);
            }
        }
        own.rows[first..].iter_mut().for_each(|row| rename_in(row, "enemies", &new_names));
    }
}

fn rename_in(row: &mut Row, heading: &str, new_names: &HashMap<String, String>) {
    if let Some(cell) = row.get_mut(heading) {
        *cell = Vec::from_iter(cell.split(';').map(|name| new_names.get(name).map_or(name, String::as_str)))
            .join(";");
    }
}
