//! The page and tables that `collect` writes for a teacher.

use std::path::{Path, PathBuf};

use thetabox_files::Progress;
use thetabox_files::disk::{has_ending, write_file};
use thetabox_files::outputs::{Earlier, Output, PageKind};

use crate::collect::{Collection, is_answers_header, is_gradebook_header, is_grid_header, section_columns};
use crate::roster::Roster;
use crate::{Error, Result};

/// Where a teacher's page and tables go.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ClassFiles {
    /// See [`Collection::class_page`].
    pub page: Option<PathBuf>,
    /// The roster's columns that divide that page into sections.
    pub by: Vec<String>,
    /// See [`Collection::write_grid`].
    pub grid: Option<PathBuf>,
    /// See [`Collection::write_answers`].
    pub answers: Option<PathBuf>,
    /// See [`Collection::write_gradebook`].
    pub gradebook: Option<PathBuf>,
}

impl ClassFiles {
    pub(super) fn outputs(&self) -> Result<[(Option<&Path>, Output<'static>); 4]> {
        if let Some(path) = self.gradebook.as_deref().filter(|path| !has_ending(path, &["csv", "txt", ""])) {
            return Err(Error::file(path, "Moodle's gradebook imports CSV; end this name in .csv"));
        }
        Ok([
            (self.page.as_deref(), Output::Page(PageKind::Class)),
            (self.grid.as_deref(), Output::TableWith(is_grid_header)),
            (self.answers.as_deref(), Output::TableWith(is_answers_header)),
            (self.gradebook.as_deref(), Output::TableWith(is_gradebook_header)),
        ])
    }

    /// A mistyped column should cost no passphrase and no work.
    pub(super) fn check_sections(&self, roster: Option<&Roster>) -> Result<()> {
        section_columns(roster, &self.by).map(drop)
    }

    /// Takes the earlier tables out of `earlier`, and refuses to lose a column or an examinee of theirs.
    pub(super) fn check_replaces(&self, collection: &Collection<'_>, earlier: &mut Earlier) -> Result<()> {
        let mut check = |path: &Path, headings: Vec<String>| -> Result<()> {
            earlier.check_columns(path, &headings)?;
            Ok(earlier.take_table(path).map_or(Ok(()), |table| collection.check_covers(&table))?)
        };
        self.grid.iter().try_for_each(|path| check(path, collection.grid_headings()?))?;
        self.answers.iter().try_for_each(|path| check(path, collection.answers_header()))?;
        self.gradebook.iter().try_for_each(|path| check(path, collection.gradebook_headings()?))
    }

    pub(super) fn write(&self, collection: &Collection<'_>, progress: Progress<'_>) -> Result<()> {
        if let Some(path) = &self.page {
            write_file(path, collection.class_page(&self.by)?.as_bytes())?;
        }
        self.grid.iter().try_for_each(|path| collection.write_grid(Some(path)))?;
        self.answers.iter().try_for_each(|path| collection.write_answers(Some(path)))?;
        self.gradebook.iter().try_for_each(|path| collection.write_gradebook(Some(path), progress))
    }
}
