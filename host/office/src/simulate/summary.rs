//! What a simulation shows.

use std::collections::BTreeMap;

use serde::Serialize;
use thetabox_core::format::CalibrationError;
use thetabox_core::{Bank, Estimate, ItemId};

use super::Tally;
use super::abilities::EDGES;
use super::reading::Reading;
use super::tally::{BandTally, Measure};

/// A band is poorly served when its standard error is this many times the aim.
const POORLY_SERVED: f64 = 1.2;
/// Fewer examinees than this say little about a band.
const FEWEST_IN_BAND: u64 = 20;

/// The results of a simulation. Errors are on the scale of θ, and `mean_length` counts scored questions.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Summary {
    /// Whether the examinees were real, so that errors are against their full-test estimates.
    pub real: bool,
    /// How well everyone was measured.
    #[serde(flatten)]
    pub overall: Accuracy,
    /// All the questions that an examinee gets.
    pub length: Length,
    /// The passages and words read, if the bank has passages.
    pub reading: Option<Reading>,
    /// The scale points in one unit of θ.
    pub points_per_theta: f64,
    /// The correlation of estimates with true abilities.
    pub correlation: f64,
    /// The share of examinees who got the grade that their true ability earns, if there are grades.
    pub grade_accuracy: Option<f64>,
    /// The share of one examinee's questions that another also gets.
    pub overlap: f64,
    /// The number of scored items that nobody saw.
    pub unused_items: usize,
    /// The number of exams that broke a rule: length, blueprint, enemies, an item twice, or a passage split or overused.
    pub violations: u64,
    /// The number of exams that ran out of items before `min_items`.
    pub incomplete: u64,
    /// The number of exams that ended for each reason.
    pub stop_reasons: BTreeMap<&'static str, u64>,
    /// Each band of true ability that had examinees, lowest first.
    pub bands: Vec<BandSummary>,
    /// The blueprint as achieved.
    pub topics: Vec<TopicShare>,
    /// Where the bank needs more questions, in plain sentences.
    pub needs: Vec<String>,
    /// Every item, most exposed first.
    pub items: Vec<ItemUse>,
}

/// The whole length of an exam: scored, pretest and written questions.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Length {
    /// The mean.
    pub mean: f64,
    /// The fewest that anyone got.
    pub shortest: usize,
    /// The most that anyone got.
    pub longest: usize,
    /// The mean number of pretest questions among them.
    pub pretest: f64,
    /// The number of written questions among them.
    pub written: usize,
}

/// How well some examinees were measured, and at what cost.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Accuracy {
    /// The number of examinees.
    pub examinees: u64,
    /// The root mean squared error.
    pub rmse: f64,
    /// The mean of estimate less true ability.
    pub bias: f64,
    /// The mean reported standard error.
    pub mean_se: f64,
    /// The share of 95% intervals that hold the true ability. Real examinees have none to check.
    pub coverage: Option<f64>,
    /// The mean number of questions.
    pub mean_length: f64,
    /// The share of them who saw the most exposed scored item.
    pub max_exposure: f64,
}

/// One band of true ability.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct BandSummary {
    /// Its range, in SDs from the population's mean.
    pub range: String,
    /// Its examinees' mean ability.
    pub theta: f64,
    /// How well they were measured.
    #[serde(flatten)]
    pub accuracy: Accuracy,
}

/// One topic's share of the questions asked.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct TopicShare {
    /// The topic.
    pub topic: String,
    /// Its scored items in the bank.
    pub items: usize,
    /// Its share in the blueprint.
    pub target: Option<f64>,
    /// Its share in the simulation.
    pub achieved: f64,
}

/// How much one item was used.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ItemUse {
    /// The item.
    pub item: String,
    /// Its difficulty; a pretest item has none yet.
    pub difficulty: Option<f32>,
    /// The share of examinees who saw it.
    pub exposure: f32,
}

impl Accuracy {
    fn of(bank: &Bank<'_>, tally: &BandTally, real: bool) -> Self {
        let most_shown = bank.scored_items().map(|item| tally.shown[item.index()]).max().unwrap_or(0);
        Self {
            examinees: tally.examinees,
            rmse: tally.mean(Measure::SquaredError).sqrt(),
            bias: tally.mean(Measure::Estimate) - tally.mean(Measure::Truth),
            mean_se: tally.mean(Measure::Se),
            coverage: (!real).then(|| tally.mean(Measure::Covered)),
            mean_length: tally.mean(Measure::Length),
            max_exposure: f64::from(most_shown) / tally.examinees as f64,
        }
    }
}

impl Summary {
    pub(super) fn of(bank: &Bank<'_>, tally: &Tally, real: bool) -> Self {
        let total = tally.total();
        let overall = Accuracy::of(bank, &total, real);
        let shown = |item: ItemId| f64::from(total.shown[item.index()]);
        let asked: f64 = bank.scored_items().map(shown).sum();
        let shared: f64 = bank.scored_items().map(|item| shown(item) * (shown(item) - 1.0)).sum();
        let topics = bank.topics().enumerate().map(|(position, topic)| TopicShare {
            topic: topic.name.to_owned(),
            items: items_of(bank, position).count(),
            target: topic.share.map(f64::from),
            achieved: items_of(bank, position).map(shown).fold(0.0, |sum, count| sum + count) / asked,
        });
        let occupied = || tally.bands.iter().enumerate().filter(|(_, band)| band.examinees > 0);
        let bands = occupied().map(|(position, band)| BandSummary {
            range: range(position),
            theta: band.mean(Measure::Truth),
            accuracy: Accuracy::of(bank, band, real),
        });
        let aim = if bank.rules().target_se > 0.0 { bank.rules().target_se.into() } else { overall.mean_se };
        // The dependence can keep everyone from the goal, and questions of some other difficulty would not mend that.
        let aim = if bank.testlet_variance().is_some() { overall.mean_se.max(aim) } else { aim };
        let pretest =
            bank.items().filter(|&item| !bank.is_scored(item)).map(shown).fold(0.0, |sum, it| sum + it);
        let (pretest, written) = (pretest / total.examinees as f64, usize::from(bank.written_questions()));
        Self {
            real,
            length: Length {
                mean: overall.mean_length + pretest + written as f64,
                shortest: tally.lengths.0 + written,
                longest: tally.lengths.1 + written,
                pretest,
                written,
            },
            reading: tally.reading.summary(bank, &total.passages_shown),
            points_per_theta: (bank.rules().scale_sd / bank.prior().sd()).into(),
            correlation: correlation(&total),
            grade_accuracy: bank.grades().next().map(|_| total.mean(Measure::GradedRightly)),
            overlap: shared / (asked * (total.examinees as f64 - 1.0)).max(1.0),
            unused_items: bank.scored_items().filter(|&item| shown(item) == 0.0).count(),
            violations: tally.violations,
            incomplete: tally.incomplete,
            stop_reasons: tally.stop_reasons.iter().map(|(reason, &count)| (reason.name(), count)).collect(),
            bands: bands.collect(),
            topics: topics.collect(),
            needs: occupied().filter_map(|(position, band)| need(bank, position, band, aim)).collect(),
            items: item_uses(bank, &total),
            overall,
        }
    }
}

fn items_of(bank: &Bank<'_>, topic: usize) -> impl Iterator<Item = ItemId> {
    bank.scored_items().filter(move |&item| bank.topic_of(item) == Some(topic))
}

fn range(band: usize) -> String {
    match (EDGES.get(band.wrapping_sub(1)), EDGES.get(band)) {
        (Some(low), Some(high)) => format!("{low} to {high} SD"),
        (Some(low), None) => format!("over {low} SD"),
        (None, _) => format!("under {} SD", EDGES[0]),
    }
}

fn correlation(tally: &BandTally) -> f64 {
    let variance = |value, square| tally.mean(square) - tally.mean(value).powi(2);
    let truths = variance(Measure::Truth, Measure::SquaredTruth);
    let estimates = variance(Measure::Estimate, Measure::SquaredEstimate);
    let errors = tally.mean(Measure::SquaredError)
        - (tally.mean(Measure::Estimate) - tally.mean(Measure::Truth)).powi(2);
    ((truths + estimates - errors) / (2.0 * (truths * estimates).sqrt())).clamp(-1.0, 1.0)
}

fn item_uses(bank: &Bank<'_>, total: &BandTally) -> Vec<ItemUse> {
    let item_use = |item: ItemId| ItemUse {
        item: bank.name(item).unwrap_or_default().to_owned(),
        difficulty: bank.curve(item).filter(|_| bank.is_scored(item)).map(|curve| curve.difficulty()),
        exposure: total.exposure(item.index()),
    };
    let mut uses: Vec<ItemUse> = bank.items().map(item_use).collect();
    uses.sort_by(|one, other| other.exposure.total_cmp(&one.exposure));
    uses
}

/// What to write for a band that is measured worse than `aim`, and the topic whose questions told least about it.
fn need(bank: &Bank<'_>, position: usize, band: &BandTally, aim: f64) -> Option<String> {
    let (theta, se) = (band.mean(Measure::Truth) as f32, band.mean(Measure::Se));
    // More questions would not lessen the calibration's error.
    let error = CalibrationError::mean(bank.items().filter_map(|item| bank.calibration_error(item)));
    let poor = Estimate { theta, se: (POORLY_SERVED * aim) as f32 };
    if band.examinees < FEWEST_IN_BAND
        || se <= error.widen(poor, &bank.prior(), bank.rules().method).se.into()
    {
        return None;
    }
    let information_per_question = |topic: usize| {
        let weighed =
            |item: ItemId| Some((band.exposure(item.index()), bank.curve(item)?.information(theta)));
        let (asked, information) = items_of(bank, topic)
            .filter_map(weighed)
            .fold((0.0, 0.0), |(asked, sum), (rate, information)| (asked + rate, sum + rate * information));
        if asked > 0.0 { information / asked } else { 0.0 }
    };
    let topics = bank.topics().enumerate().filter(|_| bank.topics().len() > 1);
    let weakest = topics
        .map(|(at, topic)| (information_per_question(at), topic.name))
        .min_by(|x, y| x.0.total_cmp(&y.0));
    Some(format!(
        "Add discriminating questions of difficulty near {theta:.1}{}: the band {} has a standard error of \
         {se:.2} in θ, against {aim:.2}.",
        weakest.map(|(_, topic)| format!(", above all in {topic}")).unwrap_or_default(),
        range(position)
    ))
}
