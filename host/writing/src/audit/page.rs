//! The page for a second look: each suspect beside the most similar answers that were marked otherwise.

use std::cmp::Reverse;

use foldhash::HashSet;
use indexmap::IndexMap;
use serde::Serialize;
use thetabox_files::Result;
use thetabox_files::page::render;
use thetabox_files::text::fold;
use thetabox_files::text::printable;
use unicode_segmentation::UnicodeSegmentation;

use super::features::Features;
use super::graded::is_blank;
use super::words::plain;
use super::{Audit, Finding, Question, Summary};

const MOST_SUSPECTS: usize = 1000;
/// How many answers marked otherwise, and marked the same, stand beside a suspect.
const OTHERWISE: usize = 3;
const ALIKE: usize = 1;
const MODEL_ANSWERS: usize = 3;
/// Under this cosine an answer is no use as a comparison.
const LEAST_SIMILARITY: f32 = 0.05;

#[derive(Serialize)]
struct Page<'a> {
    summary: &'a Summary,
    suspects: Vec<Suspect<'a>>,
    /// Each question's name and its numbers of marked and of flagged answers.
    questions: Vec<(String, usize, usize)>,
}

#[derive(Serialize)]
struct Suspect<'a> {
    id: String,
    question: String,
    prompt: String,
    model_answers: Vec<String>,
    text: String,
    mark: Option<String>,
    rival_mark: Option<String>,
    suspicion: Option<f64>,
    otherwise: Vec<Comparison>,
    alike: Vec<Comparison>,
    #[serde(skip)]
    finding: &'a Finding<'a>,
}

#[derive(Serialize)]
struct Comparison {
    /// The text in pieces, each with whether the suspect lacks it.
    pieces: Vec<(String, bool)>,
    mark: String,
    id: String,
    /// How many more examinees wrote this and got this mark.
    copies: usize,
    is_same: bool,
}

impl Audit<'_> {
    /// One HTML file that works offline, with the first thousand flagged answers.
    pub fn page(&self) -> Result<String> {
        let mut suspects: Vec<_> = self.flagged().take(MOST_SUSPECTS).map(Suspect::new).collect();
        let mut by_question = IndexMap::<_, Vec<_>>::new();
        for suspect in &mut suspects {
            by_question.entry(std::ptr::from_ref(suspect.finding.question)).or_default().push(suspect);
        }
        for suspects in by_question.into_values() {
            let catalogue = Catalogue::new(suspects[0].finding.question);
            suspects.into_iter().for_each(|suspect| catalogue.compare(suspect));
        }
        let mut counts = IndexMap::<_, (usize, usize)>::new();
        for finding in &self.findings {
            let (marked, flagged) = counts.entry(finding.question.name.as_str()).or_default();
            *marked += usize::from(finding.suspicion.is_some());
            *flagged += usize::from(finding.flagged);
        }
        counts.sort_by_cached_key(|&name, &(_, flagged)| (Reverse(flagged), name));
        let questions = counts.into_iter().map(|(name, (marked, flagged))| (shown(name), marked, flagged));
        let page = Page { summary: &self.summary, suspects, questions: questions.collect() };
        render(include_str!("../../assets/audit.html"), &page)
    }
}

fn shown(text: &str) -> String {
    printable(text).into_owned()
}

impl<'a> Suspect<'a> {
    fn new(finding: &'a Finding<'a>) -> Self {
        let Finding { question, answer, .. } = finding;
        Self {
            id: shown(&answer.id),
            question: shown(&question.name),
            prompt: shown(&question.prompt),
            model_answers: question
                .model_answers
                .iter()
                .take(MODEL_ANSWERS)
                .map(|model| shown(model))
                .collect(),
            text: shown(answer.text.trim()),
            mark: answer.mark.map(|mark| mark.to_string()),
            rival_mark: finding.rival_mark.map(|mark| mark.to_string()),
            suspicion: finding.suspicion,
            otherwise: Vec::new(),
            alike: Vec::new(),
            finding,
        }
    }
}

/// A question's answers, with one entry for each text and mark.
struct Catalogue<'a> {
    entries: IndexMap<(String, u32), Vec<&'a super::Answer>>,
    letters: Features,
    weights: Vec<f32>,
    norms: Vec<f32>,
}

impl<'a> Catalogue<'a> {
    fn new(question: &'a Question) -> Self {
        let mut entries = IndexMap::<_, Vec<_>>::new();
        for answer in question.answers.iter().filter(|answer| !is_blank(&answer.text)) {
            if let Some(mark) = answer.mark {
                entries.entry((plain(&answer.text), mark.to_bits())).or_default().push(answer);
            }
        }
        let letters = Features::letters(&entries.keys().map(|(text, _)| text.as_str()).collect::<Vec<_>>());
        let weights = letters.rarities();
        let norm = |entry| letters.row(entry).map(|run| weights[run]).sum::<f32>().sqrt();
        Self { norms: (0..entries.len()).map(norm).collect(), entries, letters, weights }
    }

    fn compare(&self, suspect: &mut Suspect<'_>) {
        let answer = suspect.finding.answer;
        let key = (plain(&answer.text), answer.mark.unwrap_or_default().to_bits());
        let Some(own) = self.entries.get_index_of(&key) else { return };
        let shared = self.letters.overlap_with(own, &self.weights);
        let cosines = shared.iter().zip(&self.norms).map(|(shared, norm)| shared / norm / self.norms[own]);
        let mut nearest: Vec<_> =
            cosines.zip(&self.entries).filter(|near| near.0 >= LEAST_SIMILARITY).collect();
        nearest.sort_by(|a, b| b.0.total_cmp(&a.0));
        let words: HashSet<_> = answer.text.split_word_bounds().map(fold).collect();
        let piece =
            |word: &str| (shown(word), word.contains(char::is_alphanumeric) && !words.contains(&fold(word)));
        let comparisons = |is_alike: bool| {
            let (key, marked_so) = (&key, nearest.iter().map(|near| near.1));
            marked_so.filter(move |((_, mark), _)| (*mark == key.1) == is_alike).filter_map(
                move |(entry, all)| {
                    let mut others = all.iter().filter(|other| !std::ptr::eq(**other, answer));
                    let first = others.next()?;
                    Some(Comparison {
                        pieces: first.text.split_word_bounds().map(piece).collect(),
                        mark: f32::from_bits(entry.1).to_string(),
                        id: shown(&first.id),
                        copies: others.count(),
                        is_same: entry.0 == key.0,
                    })
                },
            )
        };
        suspect.otherwise = comparisons(false).take(OTHERWISE).collect();
        suspect.alike = comparisons(true).take(ALIKE).collect();
    }
}
