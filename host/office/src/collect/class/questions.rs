//! Each question and topic, as the page shows it.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, Normal};
use thetabox_core::format::{PartKey, Parts};
use thetabox_core::{Arrangement, ItemId, Marking};
use thetabox_stats::responses::option_letter;

use super::context::Class;
use super::expectation::moments;
use super::pupils::Pupil;
use super::spread::median;
use super::tally::{QuestionTally, Tallies, TopicTally};
use super::wording::{Wording, Wordings, text_html};
use crate::Result;
use crate::collect::catalogue::{Kind, Origin};
use crate::collect::replies::ticked;
use crate::collect::typed::{Spellings, commonest_first};

/// The chance that a section calls any topic unusual when none is, and the same for its questions.
const FALSE_ALARMS: f64 = 0.05;
const MOST_TO_GO_OVER: usize = 10;
const MOST_TYPED_SHOWN: usize = 6;
/// In an adaptive exam of many questions, one with fewer answers is set apart.
const FEW_ANSWERS: usize = 5;
const MANY_QUESTIONS: usize = 40;

#[derive(Serialize)]
pub(super) struct Card<'c> {
    name: &'c str,
    topic: Option<&'c str>,
    is_pretest: bool,
    is_written: bool,
    is_rare: bool,
    /// Whether its parts share their options, as in a match or an order.
    is_paired: bool,
    is_corrected: bool,
    text: String,
    passage: Option<usize>,
    marked: usize,
    right: usize,
    partly_right: usize,
    blank: usize,
    not_reached: usize,
    unmarked: usize,
    mean_marks: Option<f64>,
    out_of: Option<f64>,
    /// Of its marks.
    share: Option<f64>,
    /// The share that these pupils' other answers predict.
    expected: Option<f64>,
    /// The share that the model predicts for a pupil at the middle of the scale.
    at_middle: Option<f64>,
    /// In standard errors, where fewer were right than expected by more than chance.
    shortfall: Option<f64>,
    seconds: Option<f64>,
    parts: Vec<Part>,
    missed_by: Vec<Pupil<'c>>,
}

#[derive(Serialize)]
struct Part {
    /// HTML. The only part of a question has none.
    label: String,
    takes_several: bool,
    answers: Vec<Choice>,
    /// Those who typed any other wrong answer.
    others: usize,
}

#[derive(Serialize)]
struct Choice {
    letter: &'static str,
    position: u8,
    /// A wrong answer as it was typed.
    typed: String,
    html: String,
    count: usize,
    is_right: bool,
    is_partly_right: bool,
}

#[derive(Serialize)]
pub(super) struct TopicRow<'c> {
    name: &'c str,
    answers: usize,
    pupils: usize,
    under_half: usize,
    share: f64,
    expected: Option<f64>,
    surprise: Option<f64>,
}

/// The standard errors beyond which any of so many one-sided tests is a false alarm with [`FALSE_ALARMS`].
fn bound(tests: usize) -> f64 {
    -Normal::standard().inverse_cdf(FALSE_ALARMS / tests.max(1) as f64)
}

impl<'c> Tallies<'c> {
    /// The weakest first.
    pub fn topic_rows(&self) -> Vec<TopicRow<'c>> {
        let bound = bound(2 * self.topics.len());
        let row = |(&name, it): (&&'c str, &TopicTally)| TopicRow {
            name,
            answers: it.answers,
            pupils: it.pupils,
            under_half: it.under_half,
            share: it.marks / it.out_of,
            expected: it.comparison.expected_share().map(|expected| {
                // Questions count alike in the comparison, and by their marks in the share.
                it.marks / it.out_of + expected - it.comparison.earned / it.comparison.answers as f64
            }),
            surprise: it.comparison.surprise(bound),
        };
        let mut rows = Vec::from_iter(self.topics.iter().filter(|(_, it)| it.out_of > 0.0).map(row));
        let lead = |row: &TopicRow<'_>| row.share - row.expected.unwrap_or_default();
        rows.sort_by(|one, other| lead(one).total_cmp(&lead(other)).then(one.name.cmp(other.name)));
        rows
    }
}

impl<'c> Class<'c> {
    /// In the bank's order. A class's section leaves the rarely asked questions to the section on everyone.
    pub(super) fn cards(
        &self,
        tallies: Tallies<'c>,
        is_adaptive: bool,
        is_of_class: bool,
        wordings: &mut Wordings,
    ) -> Result<Vec<Card<'c>>> {
        let are_many = is_adaptive && tallies.questions.len() > MANY_QUESTIONS;
        let bound =
            bound(tallies.questions.values().filter(|it| it.comparison.answers >= FEW_ANSWERS).count());
        let mut cards = Vec::new();
        for (entry, tally) in tallies.questions {
            let is_rare = are_many && tally.marked() + tally.unmarked < FEW_ANSWERS;
            if !(is_rare && is_of_class) {
                let shortfall = tally.comparison.surprise(bound).filter(|&z| z < 0.0).map(f64::abs);
                cards.push(Card { is_rare, shortfall, ..self.card(entry, tally, wordings.of(self, entry)?) });
            }
        }
        Ok(cards)
    }

    fn card(&self, entry: usize, tally: QuestionTally<'c>, wording: &Wording) -> Card<'c> {
        let (Origin { bank, index }, entry) = (self.catalogue.origins[entry], &self.catalogue.entries[entry]);
        let (bank, corrected) = (&self.collection.banks[bank].plain, &self.collection.banks[bank].corrected);
        let is_written = matches!(entry.kind, Kind::Written { .. });
        let curve = bank
            .model()
            .filter(|_| !is_written && !entry.is_pretest)
            .and_then(|_| bank.curve(ItemId(index as u16)));
        // While answers wait for their marks, the empty ones alone would make a question look hopeless.
        let has_marks = tally.marked() > 0 && (!is_written || self.collection.has_marks);
        let mean_marks = has_marks.then(|| tally.marks / tally.marked() as f64);
        let parts = match &entry.kind {
            Kind::Item { parts, .. } => {
                (0..parts.parts.len()).map(|at| Part::of(parts, at, &tally.replies, wording)).collect()
            }
            Kind::Written { .. } => Vec::new(),
        };
        let QuestionTally { right, partly_right, blank, not_reached, unmarked, .. } = tally;
        Card {
            name: entry.name,
            topic: entry.topic,
            is_pretest: entry.is_pretest,
            is_written,
            is_rare: false,
            is_paired: matches!(&entry.kind, Kind::Item { parts, .. } if matches!(parts.arrangement, Arrangement::Match | Arrangement::Order)),
            is_corrected: corrected.contains_key(&index),
            text: wording.text.clone(),
            passage: wording.passage,
            marked: tally.marked(),
            right,
            partly_right,
            blank,
            not_reached,
            unmarked,
            mean_marks,
            out_of: entry.out_of,
            share: mean_marks
                .zip(entry.out_of.filter(|&out_of| out_of > 0.0))
                .map(|(marks, out_of)| marks / out_of),
            expected: tally.comparison.expected_share(),
            at_middle: curve.map(|curve| moments(&curve, bank.prior().mean()).0),
            shortfall: None,
            seconds: median(tally.seconds.iter().map(|&seconds| seconds.into()))
                .filter(|&seconds| seconds > 0.0),
            parts,
            missed_by: tally.missed_by.iter().filter(|_| !is_written).map(|id| self.pupil(id)).collect(),
        }
    }
}

impl Part {
    fn of(parts: &Parts<'_>, at: usize, replies: &Spellings<'_>, wording: &Wording) -> Self {
        let mut lines = Spellings::new();
        for (reply, count) in replies {
            *lines.entry(reply.split('\n').nth(at).unwrap_or_default().trim()).or_default() += count;
        }
        lines.remove("");
        let label = match parts.arrangement {
            Arrangement::Match => wording.prompts[at].clone(),
            Arrangement::Order => format!("Place {}", at + 1),
            Arrangement::Gaps if parts.parts.len() > 1 => format!("Gap {}", at + 1),
            _ => String::new(),
        };
        match &parts.parts[at].1 {
            PartKey::Options { list, most, credits } => {
                let mut counts = vec![0; credits.len()];
                for (option, count) in
                    lines.iter().flat_map(|(line, count)| ticked(line).map(move |it| (it, count)))
                {
                    counts.get_mut(option).into_iter().for_each(|sum| *sum += count);
                }
                let best = if *most > 1 { 1 } else { credits.iter().copied().max().unwrap_or(0).max(1) };
                let options = wording.lists[usize::from(*list)].iter().zip(credits).zip(counts).zip(0..);
                let answers = options.map(|(((html, &credit), count), position)| Choice {
                    letter: option_letter(position),
                    position,
                    ..Choice::new(html.clone(), count, credit, best)
                });
                // Every row of a match would otherwise repeat the whole list.
                let answers =
                    answers.filter(|it| parts.parts.len() == 1 || it.count > 0 || it.is_right).collect();
                Self { label, takes_several: *most > 1, answers, others: 0 }
            }
            PartKey::Typed(keys) => Self { label, ..Self::typed(parts, at, keys, lines) },
        }
    }

    /// Each key with the number who earned its credit, and then the commonest wrong answers.
    fn typed(parts: &Parts<'_>, at: usize, keys: &[(Marking<'_>, i64)], lines: Spellings<'_>) -> Self {
        let alone = Parts {
            parts: vec![parts.parts[at].clone()],
            lists: Vec::new(),
            thresholds: Vec::new(),
            ..*parts
        };
        let credit = |line: &str| alone.credits(line).next().and_then(Result::ok).unwrap_or(0);
        let mut credits = Vec::from_iter(keys.iter().map(|key| key.1).filter(|&credit| credit > 0));
        credits.sort_unstable_by(|one, other| other.cmp(one));
        credits.dedup();
        let of_credit = |&earned: &i64| {
            let accepted = keys.iter().filter(|key| key.1 == earned).map(|key| accepted(key.0));
            let count = lines.iter().filter(|(line, _)| credit(line) == earned).map(|(_, count)| count).sum();
            Choice::new(text_html(&Vec::from_iter(accepted).join(" | ")), count, earned, credits[0])
        };
        let mut answers = Vec::from_iter(credits.iter().map(of_credit));
        let wrong =
            commonest_first(keys[0].0, lines.into_iter().filter(|(line, _)| credit(line) <= 0).collect());
        let (shown, rest) = wrong.split_at(wrong.len().min(MOST_TYPED_SHOWN));
        answers.extend(shown.iter().map(|&(text, count)| Choice {
            typed: text.into(),
            ..Choice::new(text_html(text), count, 0, 1)
        }));
        Self { label: String::new(), takes_several: false, answers, others: rest.iter().map(|it| it.1).sum() }
    }
}

impl Choice {
    fn new(html: String, count: usize, credit: i64, best: i64) -> Self {
        Self {
            letter: "",
            position: 0,
            typed: String::new(),
            html,
            count,
            is_right: credit >= best,
            is_partly_right: (1..best).contains(&credit),
        }
    }
}

fn accepted(key: Marking<'_>) -> String {
    match key {
        Marking::Number { low, high } if low == high => low.into(),
        Marking::Number { low, high } => format!("{low} to {high}"),
        Marking::Text { accepted, .. } | Marking::LiteralText { accepted, .. } => {
            accepted.replace('\n', " | ")
        }
        Marking::Pattern { pattern, .. } => pattern.into(),
        Marking::Key(_) | Marking::Scale | Marking::Parts(_) => String::new(),
    }
}

/// The positions of the questions on which under half of the marks were earned, the worst first. In an adaptive exam
/// that is half of all questions, so there they are those that went worse than expected.
pub(super) fn to_go_over(cards: &[Card<'_>], is_adaptive: bool) -> Vec<usize> {
    let badness = |card: &Card<'_>| match is_adaptive && !card.is_written {
        _ if card.is_pretest || card.unmarked > card.marked - card.blank => None,
        true => card.shortfall,
        false => card.share.filter(|&share| share < 0.5).map(|share| 1.0 - share),
    };
    let mut worst =
        Vec::from_iter(cards.iter().enumerate().filter_map(|(at, card)| Some((badness(card)?, at))));
    worst.sort_by(|one, other| other.0.total_cmp(&one.0));
    worst.into_iter().take(MOST_TO_GO_OVER).map(|(_, at)| at).collect()
}
