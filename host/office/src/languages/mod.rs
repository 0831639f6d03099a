//! The words of pages and slips. Each language has one file: those in `assets/languages`, and any of an office's own.
//!
//! ```
//! use thetabox_office::languages::Translations;
//!
//! let translations = Translations::shipped();
//! let words = translations.for_exam("fr-CA");
//! assert_eq!(words.say("page.minutes", &[("count", &20)]), "20 minutes");
//! ```

mod file;
mod phrase;
mod starter;
mod tag;
mod words;

use std::path::PathBuf;
use std::sync::LazyLock;

use file::Translation;
pub use starter::{Starter, starter};
pub use tag::Direction;
use tag::Tag;
use thetabox_files::Progress;
use thetabox_files::tables::{Sought, Source};
use thetabox_files::text::{counted, listed};
pub use words::{Html, Values, Words};

use crate::{Error, Note, Result};

const LARGEST_FILE_BYTES: usize = 1 << 20;

/// The files that come with thetabox. English is first, and says which phrases there are.
const FILES: [&str; 5] = [
    include_str!("../../assets/languages/en.toml"),
    include_str!("../../assets/languages/es.toml"),
    include_str!("../../assets/languages/fr.toml"),
    include_str!("../../assets/languages/ar.toml"),
    include_str!("../../assets/languages/ja.toml"),
];

static SHIPPED: LazyLock<[Translation; FILES.len()]> =
    LazyLock::new(|| FILES.map(|text| Translation::parse(text).expect("a test reads each shipped file")));

/// The languages that a page or a slip can be in.
#[derive(Debug, Clone)]
pub struct Translations {
    /// The first is English, with every phrase.
    all: Vec<Translation>,
}

impl Translations {
    /// English, Spanish, French, Arabic and Japanese.
    pub fn shipped() -> Self {
        Self { all: SHIPPED.to_vec() }
    }

    /// Adds an office's own files. Each takes the place of the shipped one for its language, from which it gets the
    /// phrases that it lacks.
    pub fn read(paths: &[PathBuf], progress: Progress<'_>) -> Result<Self> {
        let mut all = SHIPPED.to_vec();
        for path in paths {
            let text = Source::open(path, Sought::noting(progress))?.text(LARGEST_FILE_BYTES)?;
            let in_file = |message: String| Error::file(path, message);
            let mut own = Translation::parse(&text).map_err(in_file)?;
            own.check(&SHIPPED[0]).map_err(in_file)?;
            if let Some(other) = all.iter().filter(|it| it.tag == own.tag).find_map(|it| it.path.as_ref()) {
                return Err(in_file(format!("{} is for `{}` too; give one", other.display(), own.tag)));
            }
            let base = SHIPPED.iter().find(|shipped| shipped.tag.fit(&own.tag).is_some());
            let missing = SHIPPED[0].phrases.keys().filter(|&key| !own.phrases.contains_key(key));
            if let count @ 1.. = missing.clone().count() {
                let (path, count, keys) = (path.display(), counted(count, "phrase"), listed(missing));
                let source = base.map_or("English".into(), |base| format!("the shipped `{}`", base.tag));
                progress.note(&format!("{path} lacks {count}, for which {source} is used: {keys}"));
            }
            let untranslated = own.still_english(&SHIPPED[0], base);
            if let count @ 1.. = untranslated.len() {
                let (path, count, keys) = (path.display(), counted(count, "phrase"), listed(untranslated));
                progress.note(&format!("{path} has {count} still in English: {keys}"));
            }
            base.into_iter().for_each(|base| own.fill_from(base));
            own.path = Some(path.clone());
            match all.iter_mut().find(|it| it.path.is_none() && it.tag.fit(&own.tag).is_some()) {
                Some(shipped) => *shipped = own,
                None => all.push(own),
            }
        }
        Ok(Self { all })
    }

    /// The words for an exam in `language`, such as `fr-CA`: the closest translation, or else English.
    pub fn for_exam(&self, language: &str) -> Words<'_> {
        let exam = Tag::of_exam(language);
        Words { own: self.closest(&exam).unwrap_or(&self.all[0]), english: &self.all[0], exam }
    }

    /// The words in each language, for an exam in `language`. English is first.
    pub fn each_for_exam(&self, language: &str) -> impl Iterator<Item = Words<'_>> {
        let words = self.for_exam(language);
        self.all.iter().map(move |own| Words { own, ..words.clone() })
    }

    /// Notes each of the exams' `languages` that has no translation, and each of an office's files that is for none
    /// of them. `fate` says what becomes of such a file.
    pub fn note_mismatches(&self, languages: &[&str], fate: &str, progress: Progress<'_>) {
        let chosen: Vec<_> = languages.iter().map(|language| self.closest(&Tag::of_exam(language))).collect();
        for (&language, _) in languages.iter().zip(&chosen).filter(|(_, it)| it.is_none()) {
            progress.note(&Note::NoTranslation(language.into()));
        }
        for Translation { tag, path, .. } in &self.all {
            if let Some(path) = path.as_ref().filter(|_| !chosen.iter().flatten().any(|it| it.tag == *tag)) {
                let (path, languages) = (path.display(), listed(languages));
                progress.note(&format!("{path} is for `{tag}` and the exam is in {languages}, so it {fate}"));
            }
        }
    }

    fn closest(&self, exam: &Tag) -> Option<&Translation> {
        self.all.iter().filter(|it| it.tag.fit(exam).is_some()).min_by_key(|it| it.tag.fit(exam))
    }
}
