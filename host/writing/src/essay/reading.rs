//! All that can be known of an essay before any training.

use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;
use thetabox_files::Progress;

use super::features::paper;
use super::text::{Document, Language, hash_word, mix};
use super::{Essay, Method};
use crate::encoder::Encoder;
use crate::japanese::Dictionary;
use crate::typos::{self, SoundWords};
use crate::{Error, Result};

/// What a model may use besides the essays. The default model needs none of it.
#[derive(Clone, Copy, Default)]
pub struct Tools<'t> {
    /// The default model adds this encoder's vectors to its inputs, and [`Method::Bert`] fine-tunes it.
    pub encoder: Option<&'t Encoder>,
    /// The default model adds the typos that this finds, per 100 characters, to its features.
    pub typos: Option<&'t typos::Model>,
    /// For typos, and for the paper's Japanese features. Without it, the installed one is opened if need be.
    pub dictionary: Option<&'t Dictionary>,
}

impl Tools<'_> {
    fn with_dictionary<T>(&self, work: impl FnOnce(&Dictionary) -> T) -> Result<T> {
        Ok(match self.dictionary {
            Some(dictionary) => work(dictionary),
            None => work(&Dictionary::installed()?),
        })
    }

    /// Refuses what `method` would silently pass over, or cannot do without.
    pub(super) fn check_suits(&self, method: Method) -> Result<()> {
        match method {
            Method::Bert if self.encoder.is_none() => Err(Error::BertNeedsEncoder),
            Method::Linear | Method::Svr if self.encoder.is_some() => Err(Error::EncoderUnused),
            Method::Linear | Method::Svr | Method::Bert if self.typos.is_some() => Err(Error::TyposUnused),
            _ => Ok(()),
        }
    }
}

/// An essay, with what was worked out from its text.
pub(super) struct Reading<'e> {
    pub essay: &'e Essay,
    pub document: Document,
    pub prompt: Arc<Document>,
    /// Errors per 100 characters.
    pub typos: f32,
    /// The encoder's vector for the default model, and the 29 features for the paper's linear ones.
    pub vector: Vec<f32>,
}

impl<'e> Reading<'e> {
    pub fn all(essays: impl IntoIterator<Item = &'e Essay>) -> Vec<Self> {
        let mut prompts = HashMap::<&str, Arc<Document>>::default();
        let with_prompt = |essay: &'e Essay| {
            let new = || Document::new(&essay.prompt, &Document::default()).into();
            (essay, prompts.entry(&essay.prompt).or_insert_with(new).clone())
        };
        let essays: Vec<_> = essays.into_iter().map(with_prompt).collect();
        let read = |(essay, prompt): (&'e Essay, Arc<Document>)| Self {
            essay,
            document: Document::new(&essay.text, &prompt),
            prompt,
            typos: 0.0,
            vector: Vec::new(),
        };
        essays.into_par_iter().map(read).collect()
    }

    /// Equal for the essays that were set the same task.
    pub fn task(&self) -> u32 {
        self.prompt.words().fold(hash_word(&self.essay.question), |hash, word| mix(hash, word.word))
    }

    /// The prompt and the essay, as the paper's BERT reads them.
    pub fn pair(&self) -> (&str, &str) {
        (&self.prompt.text, &self.document.text)
    }
}

/// The language that most of the text is in.
pub(super) fn language_of(readings: &[Reading<'_>]) -> Result<Language> {
    let sample = readings.iter().step_by(readings.len() / 500 + 1);
    let length = |language| sample.clone().map(|reading| reading.document.length_in(language)).sum::<f32>();
    let [english, japanese, other] = [Some(Language::English), Some(Language::Japanese), None].map(length);
    if other > english + japanese {
        return Err(Error::UnknownLanguage);
    }
    Ok(if japanese > english { Language::Japanese } else { Language::English })
}

/// Adds what `method` needs from the tools.
pub(super) fn add_tool_inputs(
    readings: &mut [Reading<'_>],
    method: Method,
    language: Language,
    tools: &Tools<'_>,
    progress: Progress<'_>,
) -> Result<()> {
    if let Some(typos) = tools.typos {
        if language != Language::Japanese {
            return Err(Error::TyposInEnglish);
        }
        tools.with_dictionary(|dictionary| {
            let task = progress.task("Finding typos", Some(readings.len() as u64));
            readings.par_iter_mut().try_for_each(|reading| {
                let sound = SoundWords::default().with_prompt(&reading.prompt.text, dictionary);
                reading.typos = typos.typos_per_100_characters(&reading.document.text, dictionary, &sound);
                task.advance(1)
            })
        })??;
    }
    let mut measure = |dictionary: Option<&Dictionary>| {
        readings.par_iter_mut().for_each_init(
            || dictionary.map(Dictionary::splitter),
            |splitter, reading| {
                reading.vector = paper::measure(&reading.document, &reading.prompt, splitter.as_mut())
            },
        );
    };
    match (method, language, tools.encoder) {
        (Method::Linear | Method::Svr, Language::English, _) => measure(None),
        (Method::Linear | Method::Svr, ..) => {
            tools.with_dictionary(|dictionary| measure(Some(dictionary)))?
        }
        (Method::Joint, _, Some(encoder)) => {
            let texts: Vec<&str> = readings.iter().map(|reading| reading.document.text.as_str()).collect();
            let vectors = encoder.document_vectors(&texts, progress)?;
            readings.iter_mut().zip(vectors).for_each(|(reading, vector)| reading.vector = vector);
        }
        _ => {}
    }
    Ok(progress.check()?)
}

/// The headings of the paper's 29 features, and each essay's values.
///
/// ```
/// use thetabox_writing::essay::{Essay, Tools, paper_features};
///
/// let essay = Essay { text: "I like cats.\nThey sleep.".into(), ..Essay::default() };
/// let (headings, rows) = paper_features(&[essay], &Tools::default())?;
/// assert_eq!((headings[1], rows[0][1]), ("paragraphs", 2.0));
/// # Ok::<(), thetabox_writing::Error>(())
/// ```
pub fn paper_features(essays: &[Essay], tools: &Tools<'_>) -> Result<(Vec<&'static str>, Vec<Vec<f32>>)> {
    let mut readings = Reading::all(essays);
    let language = language_of(&readings)?;
    add_tool_inputs(&mut readings, Method::Linear, language, tools, Progress::Hidden)?;
    let rows = readings.into_iter().map(|reading| reading.vector).collect();
    Ok((paper::names(language).map(|named| named.0).collect(), rows))
}
