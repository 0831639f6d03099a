//! The findings in many texts, as messages, a table, JSON or a page.

mod messages;
mod page;

use std::path::Path;

use foldhash::HashMap;
use rayon::prelude::*;
use serde::Serialize;
use thetabox_files::tables::{Cell, TableWriter};
use thetabox_files::text::counted;
use thetabox_files::{Progress, Result};

use super::model::per_100_characters;
use super::sentence::is_japanese;
use super::{Document, Finding, Kind, Method, Model, SoundWords, style_notes};
use crate::japanese::Dictionary;

/// What a check found in some documents.
///
/// ```no_run
/// use thetabox_writing::Progress;
/// use thetabox_writing::japanese::Dictionary;
/// use thetabox_writing::typos::{Document, Model, Review, SoundWords};
///
/// let (model, documents) = (Model::load("ja.typos".as_ref())?, Document::read("essays.csv".as_ref(), None, Progress::Hidden)?);
/// let review = Review::new(&model, &Dictionary::installed()?, documents, &SoundWords::default(), true, Progress::Hidden)?;
/// print!("{review}");
/// # Ok::<(), thetabox_writing::Error>(())
/// ```
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Review {
    /// The method of the model.
    pub model: Method,
    /// The number of typos in all the texts.
    pub typos: usize,
    /// The number of style notes, if they were asked for.
    pub style_notes: Option<usize>,
    /// One for each document, in order.
    pub texts: Vec<Reviewed>,
}

/// What a check found in one document.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Reviewed {
    /// The document.
    #[serde(flatten)]
    pub document: Document,
    /// Spaces and style notes do not count.
    pub typos_per_100_characters: f32,
    /// Typos and style notes, in order. No two overlap.
    pub findings: Vec<Mark>,
}

/// A [`Finding`], with what a reader needs to find it.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Mark {
    /// Its first character in the text, from 0.
    pub start: usize,
    /// The character after its last.
    pub end: usize,
    /// Its line, from 1.
    pub line: usize,
    /// Its first character in that line, from 1.
    pub column: usize,
    /// Its characters.
    pub found: String,
    /// What to put in their place.
    pub suggestion: Option<String>,
    /// From 0 to 1.
    pub score: f32,
    /// What is wrong.
    pub kind: Kind,
    /// Whether it is a style note.
    pub style: bool,
}

impl Review {
    const COLUMNS: [&'static str; 8] =
        ["id", "start", "end", "found", "suggestion", "score", "kind", "question"];

    /// Checks each document for typos and, `with_style`, for style. Its own prompt joins the `sound` words.
    pub fn new(
        model: &Model,
        dictionary: &Dictionary,
        documents: Vec<Document>,
        sound: &SoundWords,
        with_style: bool,
        progress: Progress<'_>,
    ) -> Result<Self> {
        let mut by_prompt = HashMap::default();
        for Document { prompt, .. } in documents.iter().filter(|document| !document.prompt.is_empty()) {
            by_prompt.entry(prompt.clone()).or_insert_with(|| sound.with_prompt(prompt, dictionary));
        }
        let task = progress.task("Checking", Some(documents.len() as u64));
        let review = |document: Document| {
            let (text, sound) = (&document.text, by_prompt.get(&document.prompt).unwrap_or(sound));
            let mut findings = model.check(text, dictionary, sound);
            let typos_per_100_characters = per_100_characters(findings.len(), text);
            if with_style {
                // A typo can pass for a spoken form, as 考えいてる does, and then only the typo is reported.
                let mut notes = style_notes(text, dictionary, sound);
                notes.retain(|note| {
                    let next = findings.partition_point(|typo| typo.characters.end <= note.characters.start);
                    findings.get(next).is_none_or(|typo| note.characters.end <= typo.characters.start)
                });
                findings.extend(notes);
                findings.sort_by_key(|finding| finding.characters.start);
            }
            task.advance(1)?;
            Ok(Reviewed { findings: marks(text, findings), typos_per_100_characters, document })
        };
        let texts = documents.into_par_iter().map(review).collect::<Result<Vec<_>>>()?;
        let count =
            |style| texts.iter().flat_map(|text| &text.findings).filter(|mark| mark.style == style).count();
        Ok(Self {
            model: model.method(),
            typos: count(false),
            style_notes: with_style.then(|| count(true)),
            texts,
        })
    }

    /// The header of the table for these documents. It ends in `question` if they have one.
    pub fn columns<'a>(documents: impl IntoIterator<Item = &'a Document>) -> &'static [&'static str] {
        let has_question = documents.into_iter().any(|document| document.question.is_some());
        &Self::COLUMNS[..Self::COLUMNS.len() - usize::from(!has_question)]
    }

    /// Writes a row for each typo and, `with_style`, each style note, to `file` or to standard output.
    pub fn write_table(&self, file: Option<&Path>, with_style: bool) -> Result<()> {
        let columns = Self::columns(self.texts.iter().map(|text| &text.document));
        let mut table = TableWriter::create(file, columns)?;
        let marks = self.texts.iter().flat_map(|text| text.findings.iter().map(move |mark| (text, mark)));
        for (text, mark) in marks.filter(|(_, mark)| with_style || !mark.style) {
            let cells: [Cell<'_>; _] = [
                text.document.id.as_str().into(),
                mark.start.into(),
                mark.end.into(),
                mark.found.as_str().into(),
                mark.suggestion.as_deref().into(),
                mark.score.into(),
                Cell::Text(&mark.kind.to_string()),
                text.document.question.as_deref().into(),
            ];
            table.row(cells.into_iter().take(columns.len()))?;
        }
        table.finish()
    }

    /// The counts, in a line.
    pub fn summary(&self) -> String {
        let notes = self
            .style_notes
            .map(|notes| format!(" and {}", counted(notes, "style note")))
            .unwrap_or_default();
        let is_other =
            |text: &&Reviewed| !is_japanese(&text.document.text) && !text.document.text.trim().is_empty();
        let unchecked = match self.texts.iter().filter(is_other).count() {
            0 => String::new(),
            others => format!(" Only Japanese is checked, and there is none in {}.", counted(others, "text")),
        };
        format!(
            "{}{notes} in {}.{unchecked}",
            counted(self.typos, "likely typo"),
            counted(self.texts.len(), "text")
        )
    }
}

impl Reviewed {
    /// The id, with the question if there is one.
    fn name(&self) -> String {
        let Document { id, question, .. } = &self.document;
        question.as_ref().map_or(id.clone(), |question| format!("{id}, {question}"))
    }
}

/// Gives each finding its line and column. The `findings` must be in order.
fn marks(text: &str, findings: Vec<Finding>) -> Vec<Mark> {
    let (mut rest, mut position, mut line, mut column) = (text.chars(), 0, 1, 1);
    let mark = |Finding { characters, kind, suggestion, score }| {
        for _ in position..characters.start {
            match rest.next() {
                Some('\r') if rest.as_str().starts_with('\n') => {}
                Some('\r' | '\n') => (line, column) = (line + 1, 1),
                _ => column += 1,
            }
        }
        position = characters.start;
        let found = rest.clone().take(characters.len()).collect();
        Mark {
            start: position,
            end: characters.end,
            line,
            column,
            found,
            suggestion,
            score,
            kind,
            style: kind.is_style(),
        }
    };
    findings.into_iter().map(mark).collect()
}
