//! A slip for each examinee, all in one page to print and cut.

use serde::Serialize;
use thetabox_core::{Marks, StopReason};
use thetabox_files::page::render;

use super::{Collection, Flag, Sitting, TopicResult};
use crate::Result;

/// How much of its sitting's id a slip shows.
pub(super) const SITTING_DIGITS: usize = 12;

#[derive(Serialize)]
struct Slip<'a> {
    title: &'a str,
    language: &'a str,
    id: &'a str,
    name: Option<&'a str>,
    score: Option<String>,
    /// The ends of the 95% interval, if there is a model.
    interval: Option<[String; 2]>,
    /// The highest score, if there is none.
    out_of: Option<Marks>,
    grade: Option<&'a str>,
    /// The lowest grade that has a cut, if the score is under it. The bank words that in English.
    below: Option<&'a str>,
    /// The scored questions answered, unless the exam has only written ones.
    answered: Option<usize>,
    pretest: usize,
    /// Why the exam ended, if that was before its last question.
    cut_short: Option<&'static str>,
    forfeited: usize,
    dropped: Vec<&'a str>,
    incomplete: bool,
    /// How many written questions were answered, and how many there are.
    written_answers: (usize, usize),
    /// The marks for the written answers, and those available.
    written: Option<(String, Option<usize>)>,
    unmarked: bool,
    topics: Vec<(&'a str, TopicResult)>,
    sitting: String,
}

#[derive(Serialize)]
struct Page<'a> {
    slips: Vec<Slip<'a>>,
}

impl Collection<'_> {
    /// One HTML page with a slip for each sitting that counts.
    pub fn slips(&self) -> Result<String> {
        let slips = self.counted().map(|sitting| self.slip(sitting));
        Ok(render(include_str!("../../assets/report/slips.html"), &Page { slips: slips.collect() })?)
    }

    fn slip<'s>(&'s self, sitting: &'s Sitting) -> Slip<'s> {
        let marker = &self.banks[sitting.bank];
        let (bank, has_model) = (&marker.plain, marker.plain.model().is_some());
        let named = |&result: &TopicResult| Some((bank.topics().nth(result.topic)?.name, result));
        let mut endings = [sitting.stop_reason].into_iter().chain(sitting.closing);
        let cut_short = endings.find(|reason| matches!(reason, StopReason::Time | StopReason::Unfinished));
        Slip {
            title: bank.title(),
            language: bank.language(),
            id: &sitting.examinee,
            name: self.name(&sitting.examinee),
            score: sitting.score.map(|score| bank.shown_score(score.value).to_string()),
            interval: (sitting.score.filter(|_| has_model))
                .map(|it| [it.low, it.high].map(|end| bank.shown_score(end).to_string())),
            out_of: sitting.out_of(marker),
            grade: sitting.grade.as_deref(),
            below: sitting.grade.as_deref().and_then(|grade| bank.grade_missed(grade)),
            answered: bank.scored_items().next().map(|_| sitting.answered),
            pretest: sitting.answers.len() - sitting.answered,
            cut_short: cut_short.map(StopReason::name),
            forfeited: sitting.unreached.len(),
            dropped: sitting.dropped.iter().filter_map(|&item| bank.name(item)).collect(),
            incomplete: sitting.flags.contains(&Flag::Incomplete),
            written_answers: (
                sitting.written.iter().filter(|text| !text.is_empty()).count(),
                sitting.written.len(),
            ),
            written: sitting.marks.map(|it| (it.marks.to_string(), it.possible)),
            unmarked: sitting.flags.contains(&Flag::Unmarked),
            topics: sitting.topics.iter().filter_map(named).collect(),
            sitting: sitting.id.to_string()[..SITTING_DIGITS].into(),
        }
    }
}

/// The examinee and the sitting of each slip in a page of them.
pub(super) fn slips_in(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("</p>\n</section>").filter_map(|slip| {
        let examinee = slip.rsplit_once("<bdi>")?.1.split_once("</bdi>")?.0;
        Some((examinee, slip.rsplit_once(' ')?.1))
    })
}
