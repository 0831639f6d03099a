//! Chooses the format of an export by its name.

use std::path::Path;

use thetabox_files::disk::{has_ending, is_page, write_file};
use thetabox_files::outputs::{Output, PageKind};
use thetabox_files::{Error, Result};

use super::{moodle, proof, qti, table};
use crate::content::Node;
use crate::questions::{ItemSheet, SheetItem};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Export {
    Table,
    Moodle,
    Qti,
    Proof,
}

impl Export {
    pub fn named(file: &Path) -> Self {
        match () {
            () if has_ending(file, &["xml"]) => Self::Moodle,
            () if has_ending(file, &["zip"]) => Self::Qti,
            () if is_page(file) => Self::Proof,
            () => Self::Table,
        }
    }

    /// Questions are there to be edited, so they replace no file.
    pub fn output(self) -> Output<'static> {
        match self {
            Self::Table => Output::TableWith(|_| false),
            Self::Moodle | Self::Qti => Output::New,
            Self::Proof => Output::Page(PageKind::Report),
        }
    }
}

impl ItemSheet {
    /// Writes the questions to standard output as a table, or to a file: Moodle XML if it ends in `.xml`, QTI 2.1 if
    /// in `.zip`, a proof sheet if in `.html`, and else a table. A table's pictures and recordings go in a folder beside it.
    pub fn write(&self, file: Option<&Path>) -> Result<()> {
        let Some((file, export)) =
            file.map(|file| (file, Export::named(file))).filter(|it| it.1 != Export::Table)
        else {
            return table::write(self, file);
        };
        let items = self.items.iter().map(self_contained).collect::<Result<Vec<_>>>()?;
        let keyless = items.iter().find(|item| item.written.is_none() && item.as_composite().is_none());
        let bytes = match (export, keyless) {
            (Export::Proof, _) => {
                proof::page(&items, &file.file_stem().unwrap_or_default().to_string_lossy())?.into()
            }
            (_, Some(item)) => {
                return Err(Error::file(
                    file,
                    format!("{} lacks its options or its key, which this format needs", item.name),
                ));
            }
            (Export::Moodle, _) => moodle::quiz(&items).into(),
            _ => qti::package(&items).map_err(|cause| Error::file(file, cause))?,
        };
        write_file(file, &bytes)
    }
}

/// The item with its `image` in its question.
pub(crate) fn self_contained(item: &SheetItem) -> Result<SheetItem> {
    let image =
        item.image.as_ref().map(|image| image.load().map(|media| Node::image(Ok(media), &image.alt, None)));
    Ok(SheetItem { question: item.question.followed_by(image.transpose()?), image: None, ..item.clone() })
}
