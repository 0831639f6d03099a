//! An answer that has several parts, or can be partly right.

use std::collections::BTreeSet;

use thetabox_core::Arrangement;
use thetabox_core::format::{MAX_OPTIONS, MAX_PARTS};

use super::{Comment, TypedKey};
use crate::content::Content;

/// The credit of a wholly right part. Moodle keeps seven decimals of a share too.
pub const FULL_CREDIT: i32 = 10_000_000;
/// Past this many different totals, a question is refused.
const MOST_TOTALS: usize = 100_000;

/// The key of a question that is more than one right option or one right typed answer.
///
/// Its share of the marks is the weighted mean of its parts' credits, and never below zero.
#[derive(Debug, Clone, PartialEq)]
pub struct Composite {
    /// How the parts are laid out.
    pub arrangement: Arrangement,
    /// The parts. Things to put in order have one for each place.
    pub parts: Vec<Part>,
    /// Whether anything short of the best answer earns nothing.
    pub is_all_or_nothing: bool,
}

/// One thing to answer.
#[derive(Debug, Clone, PartialEq)]
pub struct Part {
    /// What a row of a match starts with.
    pub prompt: Content,
    /// How much it counts beside the other parts.
    pub weight: u32,
    /// What its answers earn.
    pub key: PartKey,
    /// Its author's feedback on its answers.
    pub feedback: Vec<Comment>,
}

/// What the answers to a part earn, out of [`FULL_CREDIT`].
#[derive(Debug, Clone, PartialEq)]
pub enum PartKey {
    /// Options to tick.
    Options(Options),
    /// Typed text earns the credit of the first key that accepts it.
    Typed(Vec<(TypedKey, i32)>),
}

/// Options whose credits add up. If several may be ticked, their sum is never below zero.
#[derive(Debug, Clone, PartialEq)]
pub struct Options {
    /// The options, in order.
    pub options: Vec<Content>,
    /// Each one's credit.
    pub credits: Vec<i32>,
    /// The most that may be ticked.
    pub most: u8,
    /// A bit for each option that the author keeps in its place, the first option's lowest.
    pub pinned: u32,
}

impl Options {
    /// Options of which one is ticked.
    pub(super) fn one_of(options: Vec<Content>, credits: Vec<i32>) -> Self {
        Self { options, credits, most: 1, pinned: 0 }
    }

    /// Options of which any may be ticked.
    pub(super) fn any_of(options: Vec<Content>, credits: Vec<i32>) -> Self {
        Self { most: u8::MAX, ..Self::one_of(options, credits) }
    }

    pub(super) fn with_right(options: Vec<Content>, right: usize) -> Self {
        let credits =
            (0..options.len()).map(|position| if position == right { FULL_CREDIT } else { 0 }).collect();
        Self::one_of(options, credits)
    }

    /// The right options share the marks, and ticking all the wrong ones would cost as much.
    pub(super) fn several_right(options: Vec<Content>, right: &[usize]) -> Self {
        let count = (0..options.len()).filter(|at| right.contains(at)).count();
        let (gain, loss) = (credit(100.0 / count as f64), credit(-100.0 / (options.len() - count) as f64));
        let credits = (0..options.len()).map(|at| if right.contains(&at) { gain } else { loss }).collect();
        Self::any_of(options, credits)
    }

    pub(super) fn shuffled_if(self, is_shuffled: bool) -> Self {
        Self { pinned: if is_shuffled { self.pinned } else { u32::MAX }, ..self }
    }

    /// The positions of the options in the best answer.
    pub fn right(&self) -> Vec<usize> {
        let best = if self.most == 1 { FULL_CREDIT } else { 1 };
        (0..self.credits.len()).filter(|&at| self.credits[at] >= best).take(self.most.into()).collect()
    }
}

impl From<PartKey> for Part {
    fn from(key: PartKey) -> Self {
        Self { prompt: Content::default(), weight: 1, key, feedback: Vec::new() }
    }
}

impl From<Options> for Part {
    fn from(options: Options) -> Self {
        PartKey::Options(options).into()
    }
}

impl Part {
    /// The rows of a match, from each prompt with its answer. An answer with no prompt only adds an option.
    ///
    /// Here and in an order, one more than a limit allows is enough to have the question refused.
    pub(super) fn rows(pairs: Vec<(Content, Content)>) -> Vec<Self> {
        let mut options: Vec<Content> = Vec::new();
        for (_, answer) in pairs.iter().filter(|(prompt, answer)| !(prompt.is_empty() && answer.is_empty())) {
            if options.len() <= MAX_OPTIONS && !options.contains(answer) {
                options.push(answer.clone());
            }
        }
        let row = |(prompt, answer): (Content, Content)| {
            let right = options.iter().position(|option| *option == answer).unwrap_or_default();
            Self { prompt, ..Options::with_right(options.clone(), right).into() }
        };
        pairs.into_iter().filter(|(prompt, _)| !prompt.is_empty()).take(MAX_PARTS + 1).map(row).collect()
    }

    /// The places of things that are given in their right order.
    pub(super) fn places(things: &[Content]) -> Vec<Self> {
        let things = &things[..things.len().min(MAX_OPTIONS + 1)];
        (0..things.len()).map(|place| Options::with_right(things.into(), place).into()).collect()
    }

    pub(super) fn with_feedback(self, feedback: Vec<Comment>) -> Self {
        Self { feedback, ..self }
    }

    /// Its options, if it has any.
    pub fn options(&self) -> Option<&Options> {
        if let PartKey::Options(options) = &self.key { Some(options) } else { None }
    }

    /// Every credit that it can earn, before its weight.
    fn credits(&self) -> BTreeSet<i64> {
        let credits: Vec<i32> = match &self.key {
            PartKey::Typed(keys) => keys.iter().map(|(_, credit)| *credit).collect(),
            PartKey::Options(Options { credits, most: 1, .. }) => credits.clone(),
            PartKey::Options(Options { credits, most, .. }) => {
                let mut sums = BTreeSet::from([(0, 0)]);
                for credit in credits {
                    let more = sums
                        .iter()
                        .filter(|(count, _)| count < most)
                        .map(|(count, sum)| (count + 1, sum + credit));
                    sums.extend(more.take(MOST_TOTALS).collect::<Vec<(u8, i32)>>());
                }
                sums.into_iter().map(|(_, sum)| sum.max(0)).collect()
            }
        };
        credits.into_iter().map(i64::from).chain([0]).collect()
    }
}

impl Composite {
    /// Each total of weighted credits that earns something, in rising order. The last is the best answer's.
    pub(crate) fn totals(&self) -> Result<Vec<i64>, String> {
        let mut totals = BTreeSet::from([0]);
        for part in &self.parts {
            let mut credits = part.credits();
            if self.is_all_or_nothing {
                credits = credits.last().copied().into_iter().collect();
            }
            if totals.len() * credits.len() > MOST_TOTALS {
                return Err("its weights give too many different scores; round them".into());
            }
            let sums = |total: i64| credits.iter().map(move |credit| total + credit * i64::from(part.weight));
            totals = totals.iter().copied().flat_map(sums).collect();
        }
        Ok(totals.into_iter().filter(|&total| total > 0).collect())
    }

    /// Every prompt and option.
    pub fn contents(&self) -> impl Iterator<Item = &Content> {
        // The rows of a match and the places of an order share one list.
        let lists = if self.arrangement == Arrangement::Gaps { self.parts.len() } else { 1 };
        let options = self.parts.iter().take(lists).filter_map(Part::options).flat_map(|it| &it.options);
        self.parts.iter().map(|part| &part.prompt).chain(options)
    }
}

/// A percentage as a credit.
pub(super) fn credit(percent: f64) -> i32 {
    (percent.clamp(-100.0, 100.0) * f64::from(FULL_CREDIT / 100)).round() as i32
}

pub(super) fn percent(credit: i32) -> f64 {
    f64::from(credit) / f64::from(FULL_CREDIT / 100)
}

/// Takes a weight such as `%50%` off the front of an answer.
pub(super) fn split_weight(answer: &str) -> Option<(i32, &str)> {
    let (weight, rest) = answer.strip_prefix('%')?.split_once('%')?;
    let percent: f64 = weight.replace(',', ".").parse().ok()?;
    percent.is_finite().then(|| (credit(percent), rest.trim()))
}
