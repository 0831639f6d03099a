//! Tells whether an essay is about its prompt, from the words that other essays on that prompt use.

use std::collections::BTreeMap;

use foldhash::HashSet;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::essay::frequencies::DocumentFrequencies;
use crate::essay::reading::Reading;
use crate::essay::text::Document;
use crate::math::quantile;

/// The essays that it takes to learn a topic.
const FEWEST_ESSAYS: usize = 10;
/// The essays on other prompts that it takes to tell a topic's words from everyone's.
const FEWEST_OTHERS: usize = 30;
/// An essay is off its topic below this share of the median affinity: with, and without, other prompts to compare.
const STRAY: (f32, f32) = (0.24, 0.33);
/// The share of an essay, at each end, that is also judged alone. Its threshold is `PART_STRAY` times the whole's.
const PART: f32 = 0.4;
const PART_STRAY: f32 = 0.8;
/// Fewer stems than this are too few to judge apart from the rest.
const FEWEST_IN_PART: usize = 30;
/// Not all of a word's use elsewhere is taken off, since another prompt may be on the same subject.
const DISCOUNT: f32 = 0.9;
/// The least weight of the prompt's own words.
const PROMPT_WEIGHT: f32 = 0.3;
/// Every essay starts with this many words' worth of the usual affinity, so a few words prove nothing.
const BENEFIT_OF_DOUBT: f32 = 2.0;

/// How many essays have each stem, if at least two do.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
struct Counts {
    essays: u32,
    stems: BTreeMap<u32, u32>,
}

fn stems(essay: &Document) -> impl Iterator<Item = u32> {
    essay.tokens.iter().map(|token| token.stem).filter(|&stem| stem != 0)
}

impl Counts {
    fn of(readings: &[&Reading<'_>]) -> Self {
        let (mut frequencies, mut texts) = (DocumentFrequencies::default(), HashSet::default());
        for reading in readings.iter().filter(|reading| texts.insert(&reading.document.text)) {
            frequencies.next_essay();
            stems(&reading.document).for_each(|stem| frequencies.add(stem));
        }
        Self { essays: frequencies.essays, stems: frequencies.at_least(2).collect() }
    }

    fn having(&self, stem: u32) -> u32 {
        self.stems.get(&stem).copied().unwrap_or(0)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Topic {
    /// For each stem, by how much its share of this topic's essays exceeds that of other essays.
    weights: BTreeMap<u32, f32>,
    /// What one essay adds to the weight of each of its stems.
    own_share: f32,
    median: f32,
    threshold: f32,
}

impl Topic {
    /// `background` may have counted these essays too.
    fn learn(readings: &[&Reading<'_>], background: &Counts, is_counted: bool) -> Self {
        let (own, counted) = (Counts::of(readings), u32::from(is_counted));
        let others = background.essays.saturating_sub(counted * own.essays) as f32;
        let has_others = others >= FEWEST_OTHERS as f32;
        let weight = |(&stem, &count): (&u32, &u32)| {
            let elsewhere = background.having(stem).saturating_sub(counted * count) as f32;
            (
                stem,
                count as f32 / own.essays as f32
                    - if has_others { DISCOUNT * elsewhere / others } else { 0.0 },
            )
        };
        let mut weights: BTreeMap<_, _> =
            own.stems.iter().map(weight).filter(|entry| entry.1 > 0.0).collect();
        for stem in stems(&readings[0].prompt) {
            weights
                .entry(stem)
                .and_modify(|weight| *weight = weight.max(PROMPT_WEIGHT))
                .or_insert(PROMPT_WEIGHT);
        }
        let topic = Self { weights, own_share: (own.essays as f32).recip(), median: 0.0, threshold: 0.0 };
        let affinities: Vec<f32> =
            readings.iter().map(|reading| topic.affinity(stems(&reading.document), true)).collect();
        let median = quantile(affinities.clone(), 0.5);
        // Where essays vary widely, as on a free subject, few can be said to stray.
        let threshold =
            (median * if has_others { STRAY.0 } else { STRAY.1 }).min(0.7 * quantile(affinities, 0.2));
        Self { median, threshold, ..topic }
    }

    /// Whether all of an essay is off this topic, or its start or end is, as when other text is pasted in.
    fn is_left_by(&self, essay: &Document, is_counted: bool) -> bool {
        let all: Vec<u32> = stems(essay).collect();
        let part = (PART * all.len() as f32) as usize;
        let is_below = |share: f32, stems: &[u32]| {
            self.affinity(stems.iter().copied(), is_counted) < share * self.threshold
        };
        let ends = [&all[..part], &all[all.len() - part..]];
        is_below(1.0, &all) || (part >= FEWEST_IN_PART && ends.iter().any(|end| is_below(PART_STRAY, end)))
    }

    /// The mean weight of some stems.
    fn affinity(&self, stems: impl Iterator<Item = u32>, is_counted: bool) -> f32 {
        let own = if is_counted { self.own_share } else { 0.0 };
        let weights = stems.map(|stem| self.weights.get(&stem).map_or(0.0, |weight| (weight - own).max(0.0)));
        let start = (BENEFIT_OF_DOUBT * self.median, BENEFIT_OF_DOUBT);
        let (sum, count) = weights.fold(start, |(sum, count), weight| (sum + weight, count + 1.0));
        sum / count
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Topics {
    background: Counts,
    /// By [`Reading::task`].
    known: BTreeMap<u32, Topic>,
}

/// Learns the topic of each task that has enough essays.
fn learn(readings: &[&Reading<'_>], background: &Counts, is_counted: bool) -> BTreeMap<u32, Topic> {
    let mut tasks = BTreeMap::<u32, Vec<_>>::new();
    readings.iter().for_each(|reading| tasks.entry(reading.task()).or_default().push(*reading));
    let tasks = tasks.into_par_iter().filter(|task| task.1.len() >= FEWEST_ESSAYS);
    tasks.map(|(task, readings)| (task, Topic::learn(&readings, background, is_counted))).collect()
}

impl Topics {
    pub fn train(readings: &[&Reading<'_>]) -> Self {
        let background = Counts::of(readings);
        Self { known: learn(readings, &background, true), background }
    }

    /// Whether each essay is off its topic. The topic of a new prompt is learnt from these essays themselves.
    pub fn strays(&self, readings: &[&Reading<'_>]) -> Vec<bool> {
        let unknown = readings.iter().copied().filter(|reading| self.topic_of(reading).is_none());
        let new = learn(&unknown.collect::<Vec<_>>(), &self.background, false);
        let strays = |reading: &&Reading<'_>| match (self.topic_of(reading), new.get(&reading.task())) {
            (Some(topic), _) => topic.is_left_by(&reading.document, false),
            (_, Some(topic)) => topic.is_left_by(&reading.document, true),
            _ => self.ignores_prompt(reading),
        };
        readings.par_iter().map(strays).collect()
    }

    /// An essay without a prompt is taken to be on the model's one topic, if it has just one.
    fn topic_of(&self, reading: &Reading<'_>) -> Option<&Topic> {
        let is_unnamed =
            reading.prompt.is_empty() && reading.essay.question.is_empty() && self.known.len() == 1;
        if is_unnamed { self.known.values().next() } else { self.known.get(&reading.task()) }
    }

    /// Whether an essay is off a topic that was not learnt: it has none of the prompt's words, and either the prompt has several or the essay is
    /// plainly on another topic.
    fn ignores_prompt(&self, reading: &Reading<'_>) -> bool {
        let (essay, asked) = (&reading.document, stems(&reading.prompt).collect::<HashSet<_>>());
        let fits =
            |topic: &Topic| self.known.len() > 1 && topic.affinity(stems(essay), false) > 1.1 * topic.median;
        !asked.is_empty()
            && stems(essay).count() >= 10
            && !stems(essay).any(|stem| asked.contains(&stem))
            && (asked.len() >= 4 || self.known.values().any(fits))
    }
}
