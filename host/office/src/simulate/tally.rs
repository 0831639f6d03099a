//! Runs many sittings and counts what happens. Every sum is an integer, so threads cannot change it.

use std::collections::BTreeMap;

use rand::RngExt;
use rayon::prelude::*;
use thetabox_core::{Bank, Estimate, ItemId, SittingId, Step, StopReason};
use thetabox_files::Task;
use thetabox_numeric::random::{Generator, generator};
use thetabox_stats::synthetic::{PassageEffects, draw_score};

use super::audit::Auditor;
use super::miscalibration::Miscalibration;
use super::reading::{ReadingTally, passages_in};
use super::{Abilities, BANDS};
use crate::Result;
use crate::capacity::HostSession;

const SITTINGS_PER_TASK: usize = 50;
/// A stratified run gives each band at least this weight, unless next to nobody is in it.
const LEAST_BAND_WEIGHT: f32 = 0.1;
const EMPTY_BAND: f32 = 0.001;

/// Someone who sits a simulated exam.
pub(crate) struct Examinee {
    pub theta: f32,
    /// A real examinee's score on each of the bank's items. Without them, scores are drawn.
    pub scores: Option<Vec<Option<u8>>>,
}

impl Examinee {
    /// Sits the exam to its end.
    pub fn sit<'b>(&self, bank: &'b Bank<'b>, generator: &mut Generator) -> Result<HostSession<'b>> {
        let &Self { theta, ref scores } = self;
        let mut session = HostSession::start(bank, SittingId(generator.random::<u128>().to_le_bytes()))?;
        for (item, _) in bank.items().zip(scores.iter().flatten()).filter(|(_, score)| score.is_none()) {
            session.exclude(item);
        }
        let miscalibration = Miscalibration::draw(bank, generator);
        let mut effects = PassageEffects::default();
        let mut score_on = |item: ItemId| match scores {
            Some(scores) => scores[item.index()],
            None => bank.curve(item).map(|curve| {
                let theta = miscalibration.apparent(bank, item, theta);
                let testlet = bank.testlet_variance().zip(bank.passage_of(item).map(usize::from));
                let theta = effects.apparent(testlet, &curve, theta, generator);
                draw_score(generator, &curve, theta)
            }),
        };
        while let Step::Ask(item) = session.step() {
            session.mark(score_on(item).unwrap_or(0))?;
        }
        Ok(session)
    }
}

/// A sum of reals in fixed point.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Sum(i128);

impl Sum {
    const ONE: f64 = (1_u64 << 28) as f64;

    fn add(&mut self, value: f32) {
        self.0 += i128::from((f64::from(value) * Self::ONE) as i64);
    }
}

/// What happened to the examinees of one band of ability.
#[derive(Debug, Clone, Default)]
pub(crate) struct BandTally {
    pub examinees: u64,
    /// The number of them who saw each item.
    pub(super) shown: Vec<u32>,
    /// The number who saw any of each passage.
    pub(super) passages_shown: Vec<u32>,
    sums: [Sum; MEASURES],
}

/// What is averaged over examinees.
#[derive(Clone, Copy)]
pub(super) enum Measure {
    Truth,
    SquaredTruth,
    Estimate,
    SquaredEstimate,
    SquaredError,
    Se,
    Length,
    Covered,
    GradedRightly,
}
const MEASURES: usize = Measure::GradedRightly as usize + 1;

impl BandTally {
    pub fn exposure(&self, item: usize) -> f32 {
        self.exposure_with_passage(item, None)
    }

    /// The exposure of the item's `passage` if it has one, and otherwise its own.
    pub fn exposure_with_passage(&self, item: usize, passage: Option<u16>) -> f32 {
        let shown = passage.map_or(self.shown[item], |passage| self.passages_shown[usize::from(passage)]);
        shown as f32 / self.examinees.max(1) as f32
    }

    pub(super) fn mean(&self, measure: Measure) -> f64 {
        self.sums[measure as usize].0 as f64 / Sum::ONE / self.examinees as f64
    }

    fn merge(mut self, other: &Self) -> Self {
        self.examinees += other.examinees;
        self.shown.iter_mut().zip(&other.shown).for_each(|(count, more)| *count += more);
        self.passages_shown.iter_mut().zip(&other.passages_shown).for_each(|(count, more)| *count += more);
        self.sums.iter_mut().zip(other.sums).for_each(|(sum, more)| sum.0 += more.0);
        self
    }
}

/// What happened in a simulation.
#[derive(Debug, Clone)]
pub(crate) struct Tally {
    pub bands: [BandTally; BANDS],
    /// Exams that broke a rule.
    pub violations: u64,
    /// Exams that ended short of `min_items`.
    pub incomplete: u64,
    pub reading: ReadingTally,
    pub(super) stop_reasons: BTreeMap<StopReason, u64>,
    /// The fewest and the most questions in an exam, with its pretest questions.
    pub(super) lengths: (usize, usize),
}

impl Tally {
    /// Sits `count` exams. `examinee` makes the one with each number, or skips that number.
    pub(super) fn run(
        bank: &Bank<'_>,
        abilities: &Abilities,
        count: usize,
        seed: u64,
        task: &Task,
        examinee: impl Fn(usize, &mut Generator) -> Option<Examinee> + Sync,
    ) -> Result<Self> {
        (0..count.div_ceil(SITTINGS_PER_TASK))
            .into_par_iter()
            .try_fold(
                || (Self::empty(bank), Auditor::new(bank)),
                |(mut tally, mut auditor), chunk| {
                    let numbers = chunk * SITTINGS_PER_TASK..count.min((chunk + 1) * SITTINGS_PER_TASK);
                    task.advance(numbers.len() as u64)?;
                    for number in numbers {
                        let mut generator = generator(seed, number as u64);
                        if let Some(examinee) = examinee(number, &mut generator) {
                            tally.sit(bank, abilities, &examinee, &mut generator, &mut auditor)?;
                        }
                    }
                    Ok((tally, auditor))
                },
            )
            .map(|state: Result<_>| state.map(|(tally, _)| tally))
            .try_reduce(|| Self::empty(bank), |one, other| Ok(one.merge(other)))
    }

    /// Sits `count` exams with enough examinees in every band to measure its exposure.
    pub fn stratified(
        bank: &Bank<'_>,
        abilities: &Abilities,
        count: usize,
        seed: u64,
        task: &Task,
    ) -> Result<Self> {
        let mut total = 0.0;
        let ends = abilities.band_shares().map(|share| {
            total += if share < EMPTY_BAND { 0.0 } else { share.max(LEAST_BAND_WEIGHT) };
            total
        });
        Self::run(bank, abilities, count, seed, task, |number, generator| {
            let band = ends.partition_point(|&end| end <= (number as f32 + 0.5) / count as f32 * total);
            Some(Examinee { theta: abilities.draw(Some(band.min(BANDS - 1)), generator), scores: None })
        })
    }

    /// All bands together.
    pub fn total(&self) -> BandTally {
        self.bands[1..].iter().fold(self.bands[0].clone(), BandTally::merge)
    }

    fn empty(bank: &Bank<'_>) -> Self {
        let (shown, passages_shown) = (vec![0; bank.items().len()], vec![0; passages_in(bank)]);
        let band = BandTally { shown, passages_shown, ..BandTally::default() };
        Self {
            bands: std::array::from_fn(|_| band.clone()),
            violations: 0,
            incomplete: 0,
            reading: ReadingTally::default(),
            stop_reasons: BTreeMap::new(),
            lengths: (usize::MAX, 0),
        }
    }

    fn merge(mut self, other: Self) -> Self {
        for (band, more) in self.bands.iter_mut().zip(&other.bands) {
            *band = std::mem::take(band).merge(more);
        }
        for (reason, more) in other.stop_reasons {
            *self.stop_reasons.entry(reason).or_default() += more;
        }
        self.reading.merge(&other.reading);
        Self {
            violations: self.violations + other.violations,
            incomplete: self.incomplete + other.incomplete,
            lengths: (self.lengths.0.min(other.lengths.0), self.lengths.1.max(other.lengths.1)),
            ..self
        }
    }

    fn sit(
        &mut self,
        bank: &Bank<'_>,
        abilities: &Abilities,
        examinee: &Examinee,
        generator: &mut Generator,
        auditor: &mut Auditor<'_>,
    ) -> Result<()> {
        let (theta, mut session) = (examinee.theta, examinee.sit(bank, generator)?);
        let outcome = session.outcome()?;
        let band = &mut self.bands[abilities.band_of(theta)];
        band.examinees += 1;
        session.answers().iter().for_each(|answer| band.shown[answer.item.index()] += 1);
        if !band.passages_shown.is_empty() {
            self.reading.add(bank, session.answers(), &mut band.passages_shown);
        }
        let length = session.answers().iter().filter(|answer| bank.is_scored(answer.item)).count();
        let complete = length >= bank.rules().min_items.into();

        let (estimate, truth) = (outcome.estimate, Estimate { theta, se: 0.0 });
        let interval = bank.scale_score(estimate);
        let rank = |estimate| bank.grade(estimate).map(|grade| grade.rank);
        for (measure, value) in [
            (Measure::Truth, theta),
            (Measure::SquaredTruth, theta * theta),
            (Measure::Estimate, estimate.theta),
            (Measure::SquaredEstimate, estimate.theta * estimate.theta),
            (Measure::SquaredError, (estimate.theta - theta) * (estimate.theta - theta)),
            (Measure::Se, estimate.se),
            (Measure::Length, length as f32),
            (
                Measure::Covered,
                (interval.low..=interval.high).contains(&bank.scale_score(truth).value).into(),
            ),
            (Measure::GradedRightly, (complete && rank(estimate) == rank(truth)).into()),
        ] {
            band.sums[measure as usize].add(value);
        }
        *self.stop_reasons.entry(outcome.stop_reason).or_default() += 1;
        let asked = session.answers().len();
        self.lengths = (self.lengths.0.min(asked), self.lengths.1.max(asked));
        self.incomplete += u64::from(!complete);
        self.violations += u64::from(!auditor.approves(session.answers(), outcome.stop_reason));
        Ok(())
    }
}
