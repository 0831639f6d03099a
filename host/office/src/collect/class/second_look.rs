//! Who needs a second look: those whose score may not show what they can do, and those far behind their class.
//!
//! A teacher who is sent to the wrong pupils stops reading, so each rule asks for much evidence.

use foldhash::HashMap;
use serde::Serialize;
use thetabox_core::StopReason;
use thetabox_files::text::counted;

use super::context::{Class, sentence};
use super::pupils::Pupil;
use super::spread::{duration, median, quantiles};
use super::tally::Tallies;
use crate::collect::catalogue::{Response, Status};
use crate::collect::{Flag, Sitting};

/// The fewest times that say what is usual.
const FEWEST_TIMES: usize = 5;
/// An answer is too quick to have been thought about within this share of the question's usual time,
const RAPID_SHARE: f64 = 0.2;
/// and within so many seconds.
const RAPID_SECONDS: f64 = 10.0;
/// The share of a pupil's answers that must be too quick, and their least number.
const RAPID_ANSWERS: (f64, usize) = (0.3, 3);
/// The share of the questions that must be blank, and their least number.
const BLANKS: (f64, usize) = (0.25, 3);
/// The fewest scores whose quartiles say what is usual.
const FEWEST_SCORES: usize = 8;
/// Far behind is also at least this far under the class's median: a share of the marks, or SDs of the scale.
const BEHIND: (f64, f64) = (0.3, 1.0);
/// What puts a result itself in doubt.
const DOUBTS: [Flag; 7] = [
    Flag::Unknown,
    Flag::Incomplete,
    Flag::LostRecords,
    Flag::Forked,
    Flag::ScoreDiffers,
    Flag::SelectionDiffers,
    Flag::OrderUnknown,
];

#[derive(Serialize)]
pub(super) struct Concern<'c> {
    pupil: Pupil<'c>,
    reasons: Vec<String>,
}

/// The usual times in a whole exam, which are surer than one class's, and still show a class that rushed.
pub(super) struct Norms {
    of_question: HashMap<usize, f64>,
    /// Stands in for a question that few were asked.
    of_any_question: Option<f64>,
    of_sitting: Option<f64>,
}

impl Norms {
    pub fn of(tallies: &Tallies<'_>, sittings: &[&Sitting]) -> Self {
        let usual = |seconds: &[u32]| {
            median(seconds.iter().map(|&it| it.into())).filter(|_| seconds.len() >= FEWEST_TIMES)
        };
        let questions =
            tallies.questions.iter().filter_map(|(&entry, tally)| Some((entry, usual(&tally.seconds)?)));
        let all = Vec::from_iter(tallies.questions.values().flat_map(|tally| tally.seconds.iter().copied()));
        let totals =
            Vec::from_iter(sittings.iter().map(|sitting| sitting.seconds).filter(|&seconds| seconds > 0));
        Self { of_question: questions.collect(), of_any_question: usual(&all), of_sitting: usual(&totals) }
    }

    fn is_rapid(&self, response: &Response<'_>) -> bool {
        let usual = self.of_question.get(&response.entry).copied().or(self.of_any_question);
        let limit = usual.map(|usual| (RAPID_SHARE * usual).min(RAPID_SECONDS)).filter(|&limit| limit >= 1.0);
        response
            .timing
            .and_then(|it| it.seconds)
            .zip(limit)
            .is_some_and(|(seconds, limit)| f64::from(seconds) <= limit)
    }

    /// Quick answers that are mostly right are those of an able pupil.
    fn haste(&self, sitting: &Sitting, responses: &[Response<'_>]) -> Option<String> {
        let answered = Vec::from_iter(responses.iter().filter(|it| it.status == Status::Answered));
        let are_poor =
            |some: &[&Response<'_>]| 2.0 * some.iter().map(|it| it.share).sum::<f64>() <= some.len() as f64;
        if answered.iter().any(|it| it.timing.is_some_and(|timing| timing.seconds.is_some())) {
            let rapid = Vec::from_iter(answered.iter().copied().filter(|it| self.is_rapid(it)));
            let right = rapid.iter().filter(|it| it.share >= 1.0).count();
            return (is_many(rapid.len(), answered.len(), RAPID_ANSWERS) && are_poor(&rapid)).then(|| {
                let (rapid, all) = (rapid.len(), answered.len());
                format!("gave {rapid} of {all} answers within a few seconds, with {right} of those right, so may have guessed")
            });
        }
        let (seconds, usual) = (f64::from(sitting.seconds), self.of_sitting?);
        let is_hasty = seconds > 0.0 && seconds <= RAPID_SHARE * usual && answered.len() >= RAPID_ANSWERS.1;
        (is_hasty && are_poor(&answered)).then(|| {
            format!(
                "took {} where {} is usual, with half or more wrong, so may have guessed",
                duration(seconds),
                duration(usual)
            )
        })
    }
}

impl<'c> Class<'c> {
    pub(super) fn concerns(&self, sittings: &[&'c Sitting], norms: &Norms) -> Vec<Concern<'c>> {
        let standings = Vec::from_iter(sittings.iter().filter_map(|sitting| self.standing(sitting)));
        let quartiles = quantiles(&standings).filter(|_| standings.len() >= FEWEST_SCORES);
        let concern = |&sitting: &&'c Sitting| {
            let responses = self.catalogue.responses(sitting);
            let mut reasons = Vec::from_iter(
                self.unanswered(sitting, &responses).into_iter().chain(norms.haste(sitting, &responses)),
            );
            // Where the score has another explanation, it is no sign of being behind.
            if reasons.is_empty() && quartiles.is_some_and(|quartiles| self.is_behind(sitting, quartiles)) {
                reasons.push("scored far below the others".into());
            }
            reasons.extend(
                DOUBTS.iter().filter(|flag| sitting.flags.contains(flag)).map(|flag| flag.meaning().into()),
            );
            let reasons = Vec::from_iter(reasons.iter().map(|reason| sentence(reason)));
            (!reasons.is_empty()).then(|| Concern { pupil: self.pupil(&sitting.examinee), reasons })
        };
        sittings.iter().filter_map(concern).collect()
    }

    /// A score as a share of the marks, or in SDs of the scale.
    fn standing(&self, sitting: &Sitting) -> Option<f64> {
        let sd = self.collection.banks[sitting.bank].plain.rules().scale_sd;
        let scaled = sitting.estimate.and(sitting.score).map(|score| f64::from(score.value / sd));
        scaled.or_else(|| self.collection.share_of_marks(sitting))
    }

    /// Below Tukey's fence, which alone would pick one slip in a class that got everything right.
    fn is_behind(&self, sitting: &Sitting, [_, lower, median, upper, _]: [f64; 5]) -> bool {
        let gap = if sitting.estimate.is_some() { BEHIND.1 } else { BEHIND.0 };
        self.standing(sitting).is_some_and(|own| own < lower - 1.5 * (upper - lower) && own <= median - gap)
    }

    fn unanswered(&self, sitting: &Sitting, responses: &[Response<'_>]) -> Option<String> {
        let (missing, bank) = (sitting.unreached.len(), &self.collection.banks[sitting.bank].plain);
        let all = missing
            + responses.iter().filter(|it| it.status == Status::Answered && bank.is_scored(it.item)).count();
        let cost = match missing {
            0 => format!(" after {}", counted(all, "answer")),
            _ => format!(", with no answer to {missing} of {}", counted(all, "question")),
        };
        match sitting.stop_reason {
            _ if sitting.flags.contains(&Flag::Unfinished) => Some(format!("did not finish{cost}")),
            StopReason::Time => (10 * missing >= all).then(|| format!("ran out of time{cost}")),
            _ => is_many(missing, all, BLANKS).then(|| format!("left {missing} of {all} questions blank")),
        }
    }
}

fn is_many(count: usize, all: usize, (share, fewest): (f64, usize)) -> bool {
    count >= fewest && count as f64 >= share * all as f64
}
