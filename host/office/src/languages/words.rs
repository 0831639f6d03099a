//! Says phrases in one language, for one exam.

use std::collections::BTreeMap;
use std::fmt::Display;

use minijinja::HtmlEscape;
use regex_lite::Captures;
use serde_json::json;
use thetabox_files::text::fold;

use super::file::Translation;
use super::phrase::{COUNT, PLACEHOLDER};
use super::tag::{Direction, Tag};

/// What each placeholder of a phrase stands for. `count` also chooses the plural form.
pub type Values<'v> = &'v [(&'v str, &'v dyn Display)];

/// Text that is escaped already.
pub type Html = String;

/// A translation, with English for the phrases that it lacks.
#[derive(Debug, Clone)]
pub struct Words<'t> {
    pub(super) own: &'t Translation,
    pub(super) english: &'t Translation,
    pub(super) exam: Tag,
}

impl Words<'_> {
    /// The tag of the language that these words are in.
    pub fn language(&self) -> String {
        self.own.tag.to_string()
    }

    /// The way that these words are written.
    pub fn direction(&self) -> Direction {
        self.own.tag.direction()
    }

    /// The way that the exam's own words are written, which its layout follows.
    pub fn exam_direction(&self) -> Direction {
        self.exam.direction()
    }

    /// The phrase `key`, such as `slip.range`, as plain text. A key that English lacks is shown as it is.
    pub fn say(&self, key: &str, values: Values<'_>) -> String {
        self.fill(key, values, str::to_owned, str::to_owned)
    }

    /// The same as HTML, for an element in [this language](Self::language). Values are marked as the exam's words,
    /// and a phrase that fell back as English.
    pub fn html(&self, key: &str, values: Values<'_>) -> String {
        let html = self.fill(key, values, |text| HtmlEscape(text).to_string(), |value| self.quote(value));
        if self.own.phrases.contains_key(key) { html } else { format!(r#"<bdi lang="en">{html}</bdi>"#) }
    }

    /// A name, a grade or other text of the exam's, as HTML that keeps its own glyphs and order among these words.
    pub fn quote(&self, text: &str) -> String {
        let is_at_home = self.own.tag.fit(&self.exam).is_some() && self.direction() == Direction::LeftToRight;
        match HtmlEscape(text) {
            text if is_at_home => text.to_string(),
            text => format!(r#"<bdi lang="{}">{text}</bdi>"#, self.exam),
        }
    }

    /// As HTML, the grade of a score that is under the `lowest` one.
    pub fn below(&self, lowest: &str) -> String {
        let named = self.own.below.get(&fold(lowest));
        named.map_or_else(|| self.html("shared.below", &[("grade", &lowest)]), |name| self.quote(name))
    }

    /// As HTML, the grade at `rank` among `names`. The lowest is named in English, so it is worded afresh.
    pub(crate) fn grade(&self, names: &[String], rank: usize) -> Html {
        if rank == 0 { self.below(&names[1]) } else { self.quote(&names[rank]) }
    }

    /// Numbers read from the left in every language. Unmarked, `4 / 6` would show as `6 / 4` in Arabic.
    pub(crate) fn figure(&self, numbers: impl Display) -> Html {
        match self.exam_direction() {
            Direction::LeftToRight => numbers.to_string(),
            Direction::RightToLeft => format!(r#"<bdi dir="ltr">{numbers}</bdi>"#),
        }
    }

    pub(crate) fn range(&self, low: impl Display, high: impl Display) -> Html {
        self.figure(format_args!("{low} – {high}"))
    }

    /// The figures that there are, each with the phrase that its key names.
    pub(crate) fn named<const N: usize>(&self, figures: [(&str, Option<Html>); N]) -> Vec<(Html, Html)> {
        figures.into_iter().filter_map(|(key, value)| Some((self.html(key, &[]), value?))).collect()
    }

    pub(crate) fn sentences<const N: usize>(&self, sentences: [Option<Html>; N]) -> Html {
        Vec::from_iter(sentences.into_iter().flatten()).join(&self.html("shared.betweenSentences", &[]))
    }

    /// What the tablet's page needs of this language, as its `display.js` reads it.
    pub(crate) fn for_page(&self) -> serde_json::Value {
        let Translation { tag, name, phrases, below, .. } = self.own;
        let phrases = phrases.iter().filter_map(|(key, phrase)| {
            Some((key.strip_prefix("page.").or(key.strip_prefix("shared."))?, phrase))
        });
        json!({
            "language": tag.to_string(),
            "name": name.clone().unwrap_or(tag.to_string()),
            "direction": tag.direction(),
            "phrases": BTreeMap::from_iter(phrases),
            "below": below,
        })
    }

    fn fill(
        &self,
        key: &str,
        values: Values<'_>,
        write_phrase: impl Fn(&str) -> String,
        write_value: impl Fn(&str) -> String,
    ) -> String {
        let value = |name: &str| values.iter().find(|value| value.0 == name).map(|value| value.1.to_string());
        let text = [self.own, self.english].into_iter().find_map(|Translation { tag, phrases, .. }| {
            Some(phrases.get(key)?.form(value(COUNT).map_or("other", |count| tag.plural_form(&count))))
        });
        let filling = |found: &Captures<'_>| match value(&found[1]) {
            Some(count) if &found[1] == COUNT => write_phrase(&count),
            Some(value) => write_value(&value),
            None => found[0].to_owned(),
        };
        PLACEHOLDER.replace_all(&write_phrase(text.unwrap_or(key)), filling).into()
    }
}
