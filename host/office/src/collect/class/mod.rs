//! A page for the teacher: how the class did, on each question and topic, and who needs a second look.

mod context;
mod expectation;
mod pupils;
mod questions;
mod second_look;
mod sections;
mod spread;
mod tally;
mod wording;

use context::{Class, sentence};
use pupils::{Pupil, PupilTable};
use questions::{Card, TopicRow};
use second_look::{Concern, Norms};
use sections::Group;
pub(crate) use sections::section_columns;
use serde::Serialize;
use spread::{Spread, Times};
use tally::Tallies;
use thetabox_files::Progress;
use thetabox_files::page::render;
use thetabox_files::text::{counted, listed};
use wording::Wordings;

use super::catalogue::Catalogue;
use super::slips::SITTING_DIGITS;
use super::{Collection, Flag, Sitting};
use crate::Result;
use crate::content::page_style;

const SITTING_START: &str = r#"<data value=""#;

#[derive(Serialize)]
struct Page<'c> {
    exams: Vec<Exam<'c>>,
    notices: Vec<String>,
    content_style: String,
    /// Each picture once, however many sections show it.
    picture_style: String,
    sittings: Vec<(String, &'c str)>,
}

#[derive(Serialize)]
struct Exam<'c> {
    title: &'c str,
    language: &'c str,
    /// Everyone, and then each class.
    sections: Vec<Section<'c>>,
    passages: Vec<String>,
}

#[derive(Serialize)]
struct Section<'c> {
    name: Option<String>,
    sat: usize,
    is_adaptive: bool,
    absent: Vec<Pupil<'c>>,
    /// Those whose every sitting is void.
    void: Vec<Pupil<'c>>,
    spread: Option<Spread<'c>>,
    times: Option<Times>,
    concerns: Vec<Concern<'c>>,
    /// The lowest grade, and who has it.
    lowest_grade: Option<(&'c str, Vec<Pupil<'c>>)>,
    topics: Vec<TopicRow<'c>>,
    questions: Vec<Card<'c>>,
    /// Positions among the questions, the worst first.
    to_go_over: Vec<usize>,
    pupils: Option<PupilTable<'c>>,
}

impl Collection<'_> {
    /// One HTML page on the sittings that count, with a section for each value of the roster's columns `by`.
    pub fn class_page(&self, by: &[String]) -> Result<String> {
        let (columns, catalogue) = (section_columns(self.roster, by)?, &Catalogue::of(self)?);
        let (class, mut wordings, mut exams) =
            (Class { collection: self, catalogue }, Wordings::default(), Vec::new());
        for sittings in self.by_exam() {
            let bank = &self.banks[sittings[0].bank];
            let everyone = Group::of_everyone(self, sittings);
            let groups = everyone.divided(self.roster, &columns);
            let tallies = Tallies::of(&class, &everyone.sittings);
            let norms = Norms::of(&tallies, &everyone.sittings);
            let mut sections = vec![class.section(&everyone, tallies, &norms, &mut wordings)?];
            for group in &groups {
                let tallies = Tallies::of(&class, &group.sittings);
                sections.push(class.section(group, tallies, &norms, &mut wordings)?);
            }
            let title = Some(bank.plain.title()).filter(|title| !title.is_empty()).unwrap_or(&bank.open.name);
            exams.push(Exam {
                title,
                language: bank.plain.language(),
                sections,
                passages: wordings.take_passages(),
            });
        }
        let sitting = |it: &'_ Sitting| it.id.to_string()[..SITTING_DIGITS].to_owned();
        let page = Page {
            exams,
            notices: self.class_notices(),
            content_style: page_style(self.banks.iter().any(|marker| marker.plain.has_formulas())),
            picture_style: wordings.picture_style(),
            sittings: self.counted().map(|it| (sitting(it), &*it.examinee)).collect(),
        };
        Ok(render(include_str!("../../../assets/report/class.html"), &page)?)
    }

    /// Each question's card over everyone, and the style of their pictures.
    pub(super) fn cards(&self, catalogue: &Catalogue<'_>) -> Result<(Vec<serde_json::Value>, String)> {
        let (class, mut wordings) = (Class { collection: self, catalogue }, Wordings::default());
        let tallies = Tallies::of(&class, &Vec::from_iter(self.counted()));
        let cards = class.cards(tallies, false, false, &mut wordings)?;
        Ok((cards.iter().map(|card| serde_json::json!(card)).collect(), wordings.picture_style()))
    }

    /// What changes the meaning of the figures. The teacher who reads the page may never see the office's notes.
    fn class_notices(&self) -> Vec<String> {
        let dropped =
            self.banks.iter().flat_map(|it| it.dropped.iter().filter_map(|&item| it.plain.name(item)));
        let dropped = indexmap::IndexSet::<_>::from_iter(dropped);
        let repeats = self.flagged(Flag::Repeated).len();
        let notices = [
            (!self.refused.is_empty()).then(|| {
                let refused = counted(self.refused.len(), "result");
                format!("{refused} could not be accepted, so someone who sat may be missing here")
            }),
            (!dropped.is_empty()).then(|| format!("everyone is scored without {}", listed(&dropped))),
            (repeats > 0).then(|| {
                format!(
                    "{} sat more than once; only the sitting that counts is here",
                    counted(repeats, "pupil")
                )
            }),
            self.written_remark().map(|note| note.to_string()),
        ];
        let notices = notices.into_iter().flatten().chain(self.doubtful_keys(Progress::Hidden));
        notices.map(|notice| sentence(&notice)).collect()
    }
}

impl<'c> Class<'c> {
    fn section(
        &self,
        group: &Group<'c>,
        tallies: Tallies<'c>,
        norms: &Norms,
        wordings: &mut Wordings,
    ) -> Result<Section<'c>> {
        let sittings = &group.sittings[..];
        let is_adaptive = sittings.iter().any(|sitting| self.catalogue.is_adaptive(sitting));
        let (spread, topics) = (self.spread(sittings)?, tallies.topic_rows());
        let questions = self.cards(tallies, is_adaptive, group.name.is_some(), wordings)?;
        Ok(Section {
            name: group.name.clone(),
            sat: sittings.len(),
            is_adaptive,
            absent: group.absent.iter().map(|id| self.pupil(id)).collect(),
            void: group.void.iter().map(|id| self.pupil(id)).collect(),
            spread,
            times: Times::of(sittings)?,
            concerns: self.concerns(sittings, norms),
            lowest_grade: self.lowest_grade(sittings),
            topics,
            to_go_over: questions::to_go_over(&questions, is_adaptive),
            questions,
            pupils: self.pupil_table(sittings),
        })
    }
}

/// The examinee and the sitting of each result in a class's page.
pub(super) fn sittings_in(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split(SITTING_START).skip(1).filter_map(|rest| {
        let (sitting, rest) = rest.split_once(r#"">"#)?;
        Some((rest.split_once("</data>")?.0, sitting))
    })
}
