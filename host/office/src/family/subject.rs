//! One exam's results, whether a model or a bank scored them.

use foldhash::HashSet;
use thetabox_core::format::Scale;
use thetabox_core::{Estimate, Method, ScaleScore};
use thetabox_files::Progress;
use thetabox_files::text::{fold, listed};
use thetabox_stats::model::Model;
use thetabox_stats::responses::Responses;
use thetabox_stats::topics::{TopicScore, score_topics};

use crate::Result;
use crate::collect::TopicResult;
use crate::error::{BankError, FamilyError};
use crate::exam::{Exam, Family, Grades, ReportingScale, suggestion};
use crate::growth::{Change, pair};
use crate::languages::Html;
use crate::roster::{Roster, may_be_one_person};

pub(crate) struct Subject {
    /// The exam's title, or else its file's name.
    pub title: String,
    pub language: String,
    pub(super) grades: Grades,
    /// The office's words for each of the grades.
    pub(super) meanings: Vec<Option<String>>,
    pub(super) rules: Family,
    pub(super) topics: Vec<String>,
    /// A form that is scored by its marks has none.
    pub(super) scaling: Option<Scaling>,
    pub(super) results: Vec<PupilResult>,
}

/// What puts a subject's results on a scale.
pub(super) struct Scaling {
    pub model: Model,
    /// A row for each result.
    pub responses: Responses,
    pub method: Method,
    pub reported: ReportingScale,
    pub scale: Scale,
    /// For each of the model's items.
    pub item_topics: Vec<Option<usize>>,
}

#[derive(Default)]
pub(super) struct PupilResult {
    pub id: String,
    /// The name beside their answers, or else on the roster. It may be empty.
    pub name: String,
    /// The headline figures, each under its name.
    pub figures: Vec<(Html, Html)>,
    /// What the score does and does not include.
    pub notices: Vec<Html>,
    /// Like the estimate and the grade, this is left out if too little was answered to conclude anything.
    pub score: Option<ScaleScore>,
    pub estimate: Option<Estimate>,
    pub share_of_marks: Option<f32>,
    /// The grade's position among the subject's.
    pub grade: Option<usize>,
    /// The marks on each topic, where there is no scale.
    pub points: Vec<TopicResult>,
    pub topics: Vec<TopicScore>,
    pub percentile: Option<Percentile>,
    pub growth: Option<Growth>,
}

/// A place from 1 to 99.
#[derive(Clone, Copy)]
pub(super) enum Percentile {
    /// In the model's population, with the places of the ends of the score's interval.
    OfPopulation { place: u8, low: u8, high: u8 },
    /// Among so many who sat the exam.
    OfCohort { place: u8, pupils: usize },
}

#[derive(Clone, Copy)]
pub(super) struct Growth {
    pub before: Estimate,
    pub change: Change,
}

impl Subject {
    /// The number of pupils with a sheet.
    pub fn pupils(&self) -> usize {
        self.results.iter().filter(|result| result.has_sat()).count()
    }

    /// Whether these are all versions of one exam.
    pub fn are_one_exam(subjects: &[Self]) -> bool {
        subjects.iter().all(|subject| subject.title == subjects[0].title)
    }

    /// How its scores were estimated, if it has a scale.
    pub fn method(&self) -> Option<Method> {
        self.scaling.as_ref().map(|scaling| scaling.method)
    }

    /// Takes the office's words from `exam`.
    pub fn take_words(&mut self, exam: &Exam) -> Result<()> {
        self.rules = exam.family.clone();
        self.meanings = vec![None; self.grades.names.len()];
        let names = || self.grades.names.iter().map(String::as_str);
        for (grade, meaning) in &exam.meanings {
            let named = names().position(|name| name == grade);
            let Some(rank) = named.or_else(|| names().position(|name| fold(name) == fold(grade))) else {
                let advice = match suggestion(grade, names()) {
                    _ if self.grades.names.is_empty() => "; the exam has none".into(),
                    none if none.is_empty() => format!("; the grades are {}", listed(names())),
                    likely => likely,
                };
                let fault = format!("[meanings] has `{grade}`, which is no grade{advice}");
                return Err(BankError::rule("meanings", fault).into());
            };
            self.meanings[rank] = Some(meaning.trim().to_owned()).filter(|text| !text.is_empty());
        }
        Ok(())
    }

    /// The grades that the office has no words for.
    pub fn unexplained_grades(&self) -> Vec<String> {
        let is_unexplained = |(rank, _): &(usize, &String)| self.meaning(*rank).is_none();
        self.grades.names.iter().enumerate().filter(is_unexplained).map(|(_, name)| name.clone()).collect()
    }

    pub(super) fn meaning(&self, rank: usize) -> Option<&str> {
        self.meanings.get(rank)?.as_deref()
    }

    /// Gives each pupil the roster's spelling of their id, and refuses an id that stands for two.
    pub fn identify(&mut self, roster: Option<&Roster>) -> Result<()> {
        let mut seen = HashSet::default();
        for PupilResult { id, name, .. } in &mut self.results {
            if let Some(spelling) = roster.and_then(|roster| roster.spelling(id)) {
                *id = spelling.into();
            }
            if let Some(listed) = roster.and_then(|roster| roster.name(id)).filter(|listed| listed != id) {
                require_one_person(id, name, listed)?;
                *name = listed.into();
            }
            if !seen.insert(id.clone()) {
                return Err(FamilyError::SharedId(id.clone()).into());
            }
        }
        Ok(())
    }

    /// Gives each pupil the id that an earlier subject has for them, and refuses an id with two people's names.
    pub fn join(subjects: &mut [Self], roster: Option<&Roster>) -> Result<()> {
        let mut known: Vec<(String, String)> = Vec::new();
        for subject in subjects {
            let rows = pair(&Vec::from_iter(known.iter().map(|(id, _)| &**id)), &subject.ids());
            for (PupilResult { id, name, .. }, row) in subject.results.iter_mut().zip(rows) {
                let is_listed = roster.is_some_and(|roster| roster.contains(id));
                match row.map(|row| &mut known[row]).filter(|(first, _)| !is_listed || first == id) {
                    Some((first, first_name)) => {
                        require_one_person(id, first_name, name)?;
                        id.clone_from(first);
                        if first_name.is_empty() {
                            first_name.clone_from(name);
                        }
                    }
                    None => known.push((id.clone(), name.clone())),
                }
            }
        }
        Ok(())
    }

    pub(super) fn ids(&self) -> Vec<&str> {
        self.results.iter().map(|result| &*result.id).collect()
    }

    /// Gives each result its topic scores.
    pub fn score_topics(&mut self, progress: Progress<'_>) -> Result<()> {
        let Some(Scaling { model, responses, item_topics, .. }) = &self.scaling else { return Ok(()) };
        let overall: Vec<_> = self.results.iter().map(|result| result.estimate).collect();
        let scores = score_topics(model, responses, item_topics, &overall, progress)?;
        self.results.iter_mut().zip(scores).for_each(|(result, topics)| result.topics = topics);
        Ok(())
    }
}

fn require_one_person(id: &str, one: &str, other: &str) -> Result<(), FamilyError> {
    let two = || FamilyError::TwoNames { id: id.into(), names: [one.into(), other.into()] };
    may_be_one_person(one, other).then_some(()).ok_or_else(two)
}

impl PupilResult {
    /// What it is ranked by. Versions of a form may have different maximums.
    pub fn standing(&self) -> Option<f32> {
        Some(self.share_of_marks.unwrap_or(self.score?.value))
    }

    pub fn has_sat(&self) -> bool {
        !self.figures.is_empty()
    }
}
