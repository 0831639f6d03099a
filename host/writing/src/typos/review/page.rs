//! Findings as a page, marked in the texts.

use serde::Serialize;
use thetabox_files::Result;
use thetabox_files::page::render;

use super::{Mark, Review, Reviewed};

#[derive(Serialize)]
struct Page<'r> {
    model: String,
    typos: usize,
    style_notes: Option<usize>,
    count: usize,
    /// The texts that have findings.
    texts: Vec<Text<'r>>,
    clean: Vec<String>,
}

#[derive(Serialize)]
struct Text<'r> {
    id: &'r str,
    name: String,
    typos: usize,
    rate: f32,
    /// Each stretch of unmarked text, with the mark after it.
    pieces: Vec<(String, Option<&'r Mark>)>,
    rows: Vec<(&'r Mark, &'static str)>,
}

impl Review {
    /// One HTML file that works offline.
    pub fn page(&self) -> Result<String> {
        let (marked, clean): (Vec<_>, Vec<_>) = self.texts.iter().partition(|text| !text.findings.is_empty());
        let page = Page {
            model: self.model.to_string(),
            typos: self.typos,
            style_notes: self.style_notes,
            count: self.texts.len(),
            texts: marked.into_iter().map(Text::new).collect(),
            clean: clean.into_iter().map(Reviewed::name).collect(),
        };
        render(include_str!("../../../assets/typos/page.html"), &page)
    }
}

impl<'r> Text<'r> {
    fn new(text: &'r Reviewed) -> Self {
        let (mut letters, mut position, mut pieces) = (text.document.text.chars(), 0, Vec::new());
        for mark in &text.findings {
            pieces.push((letters.by_ref().take(mark.start - position).collect(), Some(mark)));
            letters.nth(mark.end - mark.start - 1);
            position = mark.end;
        }
        pieces.push((letters.as_str().trim_end().into(), None));
        Self {
            id: &text.document.id,
            name: text.name(),
            typos: text.findings.iter().filter(|mark| !mark.style).count(),
            rate: text.typos_per_100_characters,
            pieces,
            rows: text.findings.iter().map(|mark| (mark, mark.kind.description())).collect(),
        }
    }
}
