//! What several jobs read.

use std::path::{Path, PathBuf};

use thetabox_core::{Bank, FileKind};
use thetabox_files::Progress;
use thetabox_files::outputs::{Output, PageKind};
use thetabox_stats::responses::Responses;
use thetabox_stats::train::{Grouping, Options};

use crate::error::{BankError, ResultsError};
use crate::questions::{ItemSheet, Survey};
use crate::responses::ReadOptions;
use crate::{Error, Result};

pub(super) const MODEL: Output<'_> = Output::Stored(FileKind::Model.magic());
pub(super) const PAGE: Output<'_> = Output::Page(PageKind::Report);

/// Tables of responses, and how to read them.
#[derive(Debug, Clone, Default)]
pub struct ResponseFiles {
    /// The tables. `-` is standard input.
    pub paths: Vec<PathBuf>,
    /// The questions, whose keys mark chosen options and typed answers.
    pub items: Option<PathBuf>,
    /// All else that the tables do not say themselves.
    pub options: ReadOptions<'static>,
}

impl ResponseFiles {
    pub(super) fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.paths.iter().chain(&self.items).chain(&self.options.map)
    }

    pub(super) fn reader<'p>(&self, progress: Progress<'p>) -> Result<ReadOptions<'p>> {
        let items = questions(&self.items, progress)?.or_else(|| self.options.items.clone());
        Ok(ReadOptions { items, progress, ..self.options.clone() })
    }

    /// A reader that keeps the column of groups that `training` names.
    pub(super) fn training_reader<'p>(
        &self,
        training: &Options,
        partial_credit: bool,
        progress: Progress<'p>,
    ) -> Result<ReadOptions<'p>> {
        let mut reader = ReadOptions { partial_credit, ..self.reader(progress)? };
        if let Grouping::Column(column) = &training.grouping {
            reader.attributes.push(column.clone());
        }
        Ok(reader)
    }
}

pub(super) fn questions(path: &Option<PathBuf>, progress: Progress<'_>) -> Result<Option<ItemSheet>> {
    Ok(path.as_deref().map(|path| ItemSheet::open(path, progress)).transpose()?)
}

/// The questions that can be asked. Any others stop the job, unless it may `skip` them.
pub(super) fn questions_to_ask(path: &Path, skip: bool, progress: Progress<'_>) -> Result<Survey> {
    let survey = ItemSheet::survey(path, progress)?;
    if !survey.left_out.is_empty() && (!skip || survey.sheet.items.is_empty()) {
        let (rest, cause) = (survey.sheet.items.len(), survey.whole().expect_err("some were left out"));
        return Err(BankError::Unsupported { cause, rest }.into());
    }
    survey.left_out.iter().for_each(|question| progress.note(&format!("left out {question}")));
    Ok(survey)
}

pub(super) fn open_bank<'b>(bytes: &'b [u8], path: &Path) -> Result<Bank<'b>> {
    Bank::open(bytes).map_err(|cause| Error::in_file(path, cause))
}

/// A file that is named after a page.
pub(super) fn beside(page: &Path, ending: &str) -> PathBuf {
    let mut name = page.file_stem().unwrap_or_default().to_owned();
    name.push(ending);
    page.with_file_name(name)
}

pub(super) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Refuses examinees who were only numbered, since another file's first row need not be the same person.
pub(super) fn require_ids(responses: &Responses) -> Result<()> {
    responses
        .file_without_ids()
        .map_or(Ok(()), |file| Err(Error::in_file(file.as_ref(), ResultsError::NoIds)))
}
