//! From kiosks' results to scores.

use std::io::Read;
use std::path::{Path, PathBuf};

use thetabox_files::disk::{read_file, write_file};
use thetabox_files::outputs::{Output, PageKind, check_outputs};
use thetabox_files::{Notebook, Progress, headings};

pub use super::class_files::ClassFiles;
use super::inputs::{file_name, open_bank, questions};
use crate::collect::{
    Collection, Counting, Flag, OpenBank, Options, Refusal, Sitting, Source, collect, is_bank,
    is_scores_header,
};
use crate::error::ResultsError;
use crate::languages::Translations;
use crate::responses::write_responses;
use crate::roster::Roster;
use crate::seal::Keyholder;
use crate::{Error, Note, Result};

/// What to do.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// The bank that was sat.
    pub bank: PathBuf,
    /// Files or folders of results, and any further banks. `-` is standard input.
    pub results: Vec<PathBuf>,
    /// A table of those expected.
    pub roster: Option<PathBuf>,
    /// The questions, with a key corrected.
    pub items: Option<PathBuf>,
    /// Tables of marks for the written answers.
    pub marks: Vec<PathBuf>,
    /// Which of an examinee's sittings counts.
    pub counting: Counting,
    /// Items to score every sitting without.
    pub dropped: Vec<String>,
    /// Where the table of sittings goes.
    pub scores: Option<PathBuf>,
    /// Where the teacher's page and tables go.
    pub class: ClassFiles,
    /// Where the page of slips goes.
    pub slips: Option<PathBuf>,
    /// An office's own translation files, for the slips.
    pub translations: Vec<PathBuf>,
    /// Where the written answers that are still to mark go.
    pub written: Option<PathBuf>,
    /// Where each question's mark goes.
    pub responses: Option<PathBuf>,
    /// Where the options chosen go.
    pub choices: Option<PathBuf>,
}

/// What was done.
#[derive(Debug)]
pub struct Report {
    /// See [`Collection::sittings`].
    pub sittings: Vec<Sitting>,
    /// See [`Collection::refused`].
    pub refused: Vec<Refusal>,
    /// See [`Collection::repeats`].
    pub repeats: usize,
    /// See [`Collection::absent`].
    pub absent: Vec<String>,
    /// See [`Collection::written_answers`].
    pub written_answers: usize,
    /// Each flag, with the examinees who have it.
    pub flagged: Vec<(Flag, Vec<String>)>,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// Verifies and scores the results, and writes what was asked for. With no sitting it writes nothing, since an empty
/// table must not replace that of an earlier, better run.
pub fn run(request: &Request, keys: &mut dyn Keyholder, progress: Progress<'_>) -> Result<Report> {
    Ok(run_and_read(request, keys, progress, |_| Ok(()))?.0)
}

/// The same, with whatever else the caller wants to `read` from the collection.
pub fn run_and_read<T>(
    request: &Request,
    keys: &mut dyn Keyholder,
    progress: Progress<'_>,
    read: impl FnOnce(&Collection<'_>) -> Result<T>,
) -> Result<(Report, T)> {
    let notebook = Notebook::new(progress);
    let progress = notebook.progress();
    // No header tells responses from a user's own table, so the collection checks their items and ids.
    let responses = Output::TableWith(|header| {
        header.first().is_some_and(|id| id == "id") && header != headings::WRITTEN_COLUMNS
    });
    let outputs = [
        (request.scores.as_deref().filter(|&path| path != "-"), Output::TableWith(is_scores_header)),
        (request.written.as_deref(), Output::ForMarker),
        (request.slips.as_deref(), Output::Page(PageKind::Slips)),
        (request.responses.as_deref(), responses),
        (request.choices.as_deref(), responses),
    ];
    let inputs = request.results.iter().chain([&request.bank]).chain(&request.roster).chain(&request.items);
    let outputs = [&outputs[..], &request.class.outputs()?].concat();
    let mut earlier = check_outputs(&outputs, inputs.chain(&request.marks).chain(&request.translations))?;
    let translations = Translations::read(&request.translations, progress)?;
    let responses =
        request.responses.iter().chain(&request.choices).filter_map(|path| earlier.take_table(path));
    let earlier_responses: Vec<_> = responses.collect();

    let (more_banks, results): (Vec<_>, Vec<_>) = request.results.iter().partition(|path| is_bank(path));
    if let Some(&bank) = more_banks.first().filter(|_| request.bank.exists() && !is_bank(&request.bank)) {
        return Err(ResultsError::BankNotFirst { first: request.bank.clone(), bank: bank.clone() }.into());
    }
    let paths: Vec<&PathBuf> = [&request.bank].into_iter().chain(more_banks).collect();
    let files = paths.iter().map(|path| read_file(path)).collect::<Result<Vec<_>, _>>()?;
    let options = Options {
        roster: request.roster.as_deref().map(|path| Roster::read_for_results(path, progress)).transpose()?,
        items: questions(&request.items, progress)?,
        counting: request.counting,
        dropped: request.dropped.clone(),
        marks: request.marks.clone(),
    };
    request.class.check_sections(options.roster.as_ref())?;
    let mut banks = Vec::new();
    for (path, bytes) in paths.into_iter().zip(&files) {
        let bank = open_bank(bytes, path)?;
        let key = keys.key(&bank, path)?;
        banks.push(OpenBank::new(file_name(path), bank, key).map_err(|cause| Error::in_file(path, cause))?);
    }
    let sources = results.into_iter().map(|path| source(path, progress)).collect::<Result<Vec<_>>>()?;
    let collection = collect(&banks, &sources, &options, progress)?;

    collection.refused.iter().for_each(|refusal| progress.status(&format!("refused: {refusal}")));
    collection.notes.iter().for_each(|note| progress.note(note));
    let written_answers = collection.written_answers();
    let to_mark =
        if !collection.has_marks { written_answers } else { collection.flagged(Flag::Unmarked).len() };
    if request.written.is_none() && to_mark > 0 {
        progress.note(&Note::StillToMark);
    }
    if request.slips.is_some() {
        translations.note_mismatches(&collection.languages(), "is not used", progress);
    }
    progress.check()?;
    if !collection.sittings.is_empty() {
        request
            .scores
            .iter()
            .try_for_each(|path| earlier.check_columns(path, &collection.scores_header()))?;
        request.class.check_replaces(&collection, &mut earlier)?;
        collection.check_replaces(&earlier, &earlier_responses, progress)?;
        write(request, &collection, &translations, progress)?;
    }
    let flagged =
        Flag::ALL.map(|flag| (flag, collection.flagged(flag).into_iter().map(Into::into).collect())).into();
    let read = read(&collection)?;
    let Collection { sittings, refused, repeats, absent, .. } = collection;
    Ok((
        Report { sittings, refused, repeats, absent, written_answers, flagged, notes: notebook.notes() },
        read,
    ))
}

fn source(path: &Path, progress: Progress<'_>) -> Result<Source> {
    if path != "-" {
        return Ok(Source::Path(path.into()));
    }
    progress.status(&progress.word(&Note::AwaitingCodes));
    let (name, mut contents) = ("standard input", Vec::new());
    std::io::stdin().read_to_end(&mut contents).map_err(|cause| Error::io(name.as_ref(), cause))?;
    Ok(Source::Text { name: name.into(), contents })
}

/// The scores come last, as they may go to a pipe whose reader leaves early.
fn write(
    request: &Request,
    collection: &Collection<'_>,
    translations: &Translations,
    progress: Progress<'_>,
) -> Result<()> {
    if request.responses.is_some() || request.choices.is_some() {
        collection.check_item_names()?;
    }
    request.responses.iter().try_for_each(|path| write_responses(&collection.responses()?, Some(path)))?;
    request.choices.iter().try_for_each(|path| write_responses(&collection.choices()?, Some(path)))?;
    request.written.iter().try_for_each(|path| collection.write_written(Some(path)))?;
    if let Some(path) = &request.slips {
        write_file(path, collection.translated_slips(translations)?.as_bytes())?;
    }
    request.class.write(collection, progress)?;
    request.scores.iter().try_for_each(|path| collection.write_scores(Some(path)))
}
