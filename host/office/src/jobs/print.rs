//! An exam on paper.

use std::path::{Path, PathBuf};

use thetabox_core::Bank;
use thetabox_files::disk::{read_file, write_file};
use thetabox_files::outputs::{Output, PageKind, check_outputs};
use thetabox_files::text::listed;
use thetabox_files::{Notebook, Progress};

use super::inputs::{beside, open_bank};
use crate::languages::Translations;
use crate::paper::{
    Design, Form, FormCode, FormQuestion, UnlockedBank, booklet, is_template, key_page, plan, write_template,
};
use crate::seal::{Keyholder, unseal};
use crate::{Error, Result};

/// What to do.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// The bank.
    pub bank: PathBuf,
    /// What the forms are to be like.
    pub design: Design,
    /// Where the forms and their answer sheets go. For `paper.html`, the key goes to `paper-key.html`.
    pub output: PathBuf,
    /// Where the empty table for the answers goes; by default `paper-answers.xlsx`.
    pub answers: Option<PathBuf>,
    /// An office's own translation files.
    pub translations: Vec<PathBuf>,
}

/// What was done.
#[derive(Debug)]
pub struct Report {
    /// Each form's label, such as `A-372`, with the names of its questions in the printed order.
    pub forms: Vec<(String, Vec<String>)>,
    /// Where the key went.
    pub key: PathBuf,
    /// Where the empty table went.
    pub answers: PathBuf,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// Chooses the forms, and writes them, their key and the table for their answers.
pub fn run(request: &Request, keys: &mut dyn Keyholder, progress: Progress<'_>) -> Result<Report> {
    let notebook = Notebook::new(progress);
    let progress = notebook.progress();
    let key_path = beside(&request.output, "-key.html");
    let answers = request.answers.clone().unwrap_or_else(|| beside(&request.output, "-answers.xlsx"));
    let outputs = [
        (Some(&*request.output), Output::Page(PageKind::Forms)),
        (Some(&key_path), Output::Page(PageKind::Key)),
        (Some(&answers), Output::TableWith(is_template)),
    ];
    check_outputs(&outputs, request.translations.iter().chain([&request.bank]))?
        .check_no_rows("typed answers")?;
    let bytes = read_file(&request.bank)?;
    let stored = open_bank(&bytes, &request.bank)?;
    if !stored.has_wording() {
        return Err(Error::in_file(&request.bank, thetabox_core::Error::NoWording));
    }
    let translations = Translations::read(&request.translations, progress)?;
    translations.note_mismatches(&[stored.language()], "is not used", progress);
    let words = &translations.for_exam(stored.language());
    let key = keys.key(&stored, &request.bank)?;
    let plain = unseal(&stored, &key).map_err(|cause| Error::in_file(&request.bank, cause))?;
    let plain = &Bank::open(&plain)?;
    let forms = plan(
        UnlockedBank { plain, key: &key, fingerprint: stored.fingerprint() },
        &request.design,
        progress,
    )?;
    let (page, recordings) = booklet(plain, &forms, words)?;
    let key_page = key_page(plain, &forms, &recordings)?;
    if recordings.iter().any(|recordings| !recordings.is_empty()) {
        progress.note(&format!("the proctor has recordings to play, from {}", key_path.display()));
    }
    note_replaced(&key_path, &forms, progress);
    progress.check()?;
    // The forms come last, so that none can be handed out without what scores it.
    write_template(&answers, &forms)?;
    write_file(&key_path, key_page.as_bytes())?;
    write_file(&request.output, page.as_bytes())?;
    let names = |form: &Form| {
        let name = |question: &FormQuestion| match *question {
            FormQuestion::Item(at) => plain.name(form.items()[at]),
            FormQuestion::Written(place) => plain.written_name(place),
        };
        form.questions.iter().filter_map(name).map(Into::into).collect()
    };
    let forms = forms.iter().map(|form| (form.code.label(), names(form))).collect();
    Ok(Report { forms, key: key_path, answers, notes: notebook.notes() })
}

fn note_replaced(key_page: &Path, forms: &[Form], progress: Progress<'_>) {
    let earlier = std::fs::read_to_string(key_page).unwrap_or_default();
    let gone =
        FormCode::all_in(&earlier).flatten().filter(|code| forms.iter().all(|form| form.code != *code));
    let labels = listed(gone.map(|code| code.label()));
    if !labels.is_empty() {
        progress
            .note(&format!("the new files replace those of {labels}, so hand out no copy of the old forms"));
    }
}
