//! One request, as a screen or an action sees it.

use std::fmt::Display;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::{Arc, LazyLock};

use axum::body::Bytes;
use regex_lite::Regex;
use thetabox_files::Progress;
use thetabox_files::disk::folder_of;

use crate::exam::{Exam, OWN, free_place, is_plain_name};
use crate::fault::{Fault, Result};
use crate::office::Office;
use crate::words::Words;
use crate::work::Work;

/// The library quotes for a terminal.
static QUOTED: LazyLock<Regex> = LazyLock::new(|| Regex::new("`([^`]*)`").expect("it is sound"));

pub struct Visit {
    pub office: Arc<Office>,
    pub words: &'static Words,
    /// Those of the address, and then those of the form.
    pub fields: Vec<(String, String)>,
    pub uploads: Vec<Upload>,
    pub work: Arc<Work>,
}

pub struct Upload {
    pub field: String,
    /// As the browser gave it. A dropped folder's files have their paths within it.
    pub name: String,
    pub bytes: Bytes,
}

impl Visit {
    pub fn all(&self, name: &str) -> Vec<&str> {
        self.fields.iter().filter(|field| field.0 == name).map(|field| &*field.1).collect()
    }

    /// A field, which is empty if it was not sent.
    pub fn text(&self, name: &str) -> &str {
        self.fields.iter().find(|field| field.0 == name).map_or("", |field| &field.1)
    }

    pub fn has(&self, name: &str) -> bool {
        !self.text(name).is_empty()
    }

    pub fn number(&self, name: &str) -> Option<usize> {
        self.text(name).trim().parse().ok()
    }

    pub fn exam(&self) -> Result<Exam> {
        Exam::open(&self.office.folder, self.text("exam"))
    }

    pub fn progress(&self) -> Progress<'_> {
        Progress::Observed(&*self.work)
    }

    /// The address of one of this exam's screens.
    pub fn link(&self, screen: &str) -> String {
        link(screen, self.text("exam"))
    }

    pub fn say(&self, phrase: &str, values: &[(&str, &dyn Display)]) -> String {
        self.words.say(phrase, values)
    }

    /// A message of the library's in the visitor's language, with files named from the exam's folder.
    pub fn plainly(&self, message: &str) -> String {
        let inside = |folder: PathBuf| format!("{}{MAIN_SEPARATOR}", folder.display());
        let scratch = regex_lite::escape(&inside(self.office.folder.join(OWN))) + r"work-\w+[/\\]";
        let message = Regex::new(&scratch).map_or(message.into(), |it| it.replace_all(message, ""));
        let folders = [self.office.folder.join(self.text("exam")), self.office.folder.clone()].map(inside);
        let message = folders.iter().fold(message.into_owned(), |text, folder| text.replace(folder, ""));
        QUOTED.replace_all(&self.words.translate(&message), "“$1”").into()
    }

    /// The same for a job's notes, less those that a screen shows in its own way.
    pub fn notes(&self, notes: &[String]) -> Vec<String> {
        notes.iter().map(|note| self.plainly(note)).filter(|note| !note.is_empty()).collect()
    }

    /// Writes the uploads into `folder`, less hidden files and any whose name would lead elsewhere.
    pub fn save_uploads(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let save = |upload: &Upload| {
            let path = free_place(&folder.join(PathBuf::from_iter(upload.name.split('/'))));
            let written =
                std::fs::create_dir_all(folder_of(&path)).and_then(|()| std::fs::write(&path, &upload.bytes));
            written.map_err(Fault::io(&path)).map(|()| path.clone())
        };
        let saved: Vec<_> = self
            .uploads
            .iter()
            .filter(|it| it.name.split('/').all(is_plain_name))
            .map(save)
            .collect::<Result<_>>()?;
        if saved.is_empty() { Err(Fault::said("fault.noFile")) } else { Ok(saved) }
    }
}

pub fn link(screen: &str, exam: &str) -> String {
    format!("{screen}?exam={}", in_address(exam))
}

pub fn in_address(text: &str) -> String {
    form_urlencoded::byte_serialize(text.as_bytes()).collect()
}
