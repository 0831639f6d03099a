//! The cost-sensitive cross-entropy (equations 13 to 16), sixteen items at a time where answers lie close.

use std::f32::consts::LOG2_E;
use std::f64::consts::LN_2;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x16, mask32x16};
use fearless_simd_macros::simd;
use thetabox_core::format::Surprise;
use thetabox_numeric::elementary::exp;
use thetabox_numeric::simd::{LANES, Lanes, exp2};

use super::Settings;
use super::strip::Strip;
use crate::responses::Responses;

/// Odds stop at 2^±40, where a residual is far below Adam's ε and its square is still a normal number.
const MOST_BITS: f32 = 40.0;
/// With fewer answers than this in the average segment, taking them one by one is quicker.
const LEAST_PER_SEGMENT: usize = 3;

/// One examinee's answers within a block of sixteen neighbouring items, a bit for each.
#[derive(Debug, Clone, Copy)]
struct Segment {
    block: u16,
    given: u16,
    right: u16,
}

/// How often an item was answered, and how often rightly.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Count {
    pub answered: u32,
    pub right: u32,
}

impl Count {
    pub fn varies(&self) -> bool {
        0 < self.right && self.right < self.answered
    }
}

/// The responses as the trainer reads them. Examinees with no answers are left out.
pub(super) struct Answers {
    /// Each examinee's row in the table.
    pub rows: Vec<usize>,
    pub examinee_surprises: Vec<Surprise>,
    pub item_counts: Vec<Count>,
    pub item_surprises: Vec<Surprise>,
    segments: Vec<Segment>,
    /// In place of the segments, where those would be nearly empty: for each answer, twice its item plus its score.
    cells: Vec<u32>,
    /// Where each examinee's segments or cells start, and where the last one's end.
    starts: Vec<usize>,
}

impl Answers {
    pub fn new(responses: &Responses, settings: &Settings) -> Self {
        let (mut rows, mut examinee_surprises, mut segments, mut starts) = (vec![], vec![], vec![], vec![0]);
        let mut item_counts = vec![Count::default(); responses.items().len()];
        for (position, row) in responses.rows().enumerate().filter(|(_, row)| !row.items.is_empty()) {
            let (mut scores, mut right) = (row.scores.iter(), 0);
            for items in row.items.chunk_by(|one, next| one / LANES as u16 == next / LANES as u16) {
                let mut segment = Segment { block: items[0] / LANES as u16, given: 0, right: 0 };
                for (item, &score) in items.iter().map(|&item| usize::from(item)).zip(&mut scores) {
                    segment.given |= 1 << (item % LANES);
                    segment.right |= u16::from(score) << (item % LANES);
                    item_counts[item].answered += 1;
                    item_counts[item].right += u32::from(score);
                }
                right += segment.right.count_ones();
                segments.push(segment);
            }
            rows.push(position);
            starts.push(segments.len());
            examinee_surprises.push(settings.examinee_costs.surprise(right, row.items.len() as u32));
        }
        let item_surprises = item_counts
            .iter()
            .map(|count| settings.item_costs.surprise(count.right, count.answered))
            .collect();
        let mut cells = Vec::new();
        if responses.count() < LEAST_PER_SEGMENT * segments.len() {
            segments = Vec::new();
            for (&row, end) in rows.iter().zip(&mut starts[1..]) {
                cells.extend(
                    responses.row(row).iter().map(|(item, score)| 2 * item as u32 + u32::from(score)),
                );
                *end = cells.len();
            }
        }
        Self { rows, examinee_surprises, item_counts, item_surprises, segments, cells, starts }
    }
}

/// The two-way softmax depends only on the differences of its weights and of its biases:
/// `logit = slope × (θ − β) + offset`.
#[derive(Debug, Clone, Copy)]
pub(super) struct Head {
    pub slope: f32,
    pub offset: f32,
}

/// The loss as a function of the examinee network's outputs, with all else held for an epoch.
pub(super) struct Loss<'a> {
    answers: &'a Answers,
    slope: f32,
    blocks: Vec<ItemBlock>,
    /// The items' shares, for each cell that the answers may have.
    shares: Vec<Share>,
}

/// What an item or an examinee brings to one score. The residual is the sum of their weights over one plus the product
/// of their odds, so a single answer needs no exponential.
#[derive(Clone, Copy)]
struct Share {
    odds: f64,
    weight: f32,
}

impl Share {
    /// Those of a wrong and a right answer, given the log₂ odds of a wrong one.
    #[inline(always)]
    fn pair(bits: f32, wrong_weight: f32, right_weight: f32) -> [Self; 2] {
        // The product of two such odds is still finite.
        let odds = exp(LN_2 * f64::from(bits.clamp(-500.0, 500.0)));
        [Self { odds, weight: wrong_weight }, Self { odds: odds.recip(), weight: -right_weight }]
    }
}

#[derive(Clone, Copy, Default)]
struct ItemBlock {
    /// The log₂ odds of a wrong answer at θ = 0.
    hardness: Lanes,
    right_weight: Lanes,
    wrong_weight: Lanes,
}

/// Sums of residuals, the loss's gradients at the logits, over some examinees.
#[derive(Clone)]
pub(super) struct Residuals {
    pub by_item: Vec<Lanes>,
    pub times_ability: f64,
}

impl<'a> Loss<'a> {
    pub fn new(answers: &'a Answers, head: Head, difficulties: &[f32]) -> Self {
        let mut blocks = vec![ItemBlock::default(); difficulties.len().div_ceil(LANES)];
        let mut shares = Vec::new();
        for (item, (difficulty, surprise)) in difficulties.iter().zip(&answers.item_surprises).enumerate() {
            let (block, lane) = (&mut blocks[item / LANES], item % LANES);
            block.hardness.0[lane] = LOG2_E * (head.slope * difficulty - head.offset);
            block.right_weight.0[lane] = 1.0 + surprise.right;
            block.wrong_weight.0[lane] = 1.0 + surprise.wrong;
            if !answers.cells.is_empty() {
                shares.extend(Share::pair(
                    block.hardness.0[lane],
                    1.0 + surprise.wrong,
                    1.0 + surprise.right,
                ));
            }
        }
        Self { answers, slope: head.slope, blocks, shares }
    }

    pub fn no_residuals(&self) -> Residuals {
        Residuals { by_item: vec![Lanes::default(); self.blocks.len()], times_ability: 0.0 }
    }
}

/// The loss's gradient at the abilities of the strip that starts with examinee `first`. Adds to `residuals`.
#[simd]
pub(super) fn gradient<S: Simd>(
    simd: S,
    loss: &Loss<'_>,
    first: usize,
    abilities: &Strip,
    residuals: &mut Residuals,
) -> Strip {
    let Answers { segments, cells, starts, examinee_surprises, .. } = loss.answers;
    let mut gradient = Strip::ZERO;
    let examinees = starts[first..].windows(2).zip(&examinee_surprises[first..]);
    for ((gradient, &ability), (span, own)) in gradient.0.iter_mut().zip(&abilities.0).zip(examinees) {
        let strength = LOG2_E * loss.slope * ability;
        let total = if cells.is_empty() {
            of_segments(simd, loss, &segments[span[0]..span[1]], strength, own, &mut residuals.by_item)
        } else {
            of_cells(loss, &cells[span[0]..span[1]], strength, own, &mut residuals.by_item)
        };
        residuals.times_ability += f64::from(total * ability);
        *gradient = loss.slope * total;
    }
    gradient
}

/// Adds one examinee's residuals to `by_item`, and returns their sum. `strength` is the ability in log₂ odds.
#[inline(always)]
fn of_segments<S: Simd>(
    simd: S,
    loss: &Loss<'_>,
    segments: &[Segment],
    strength: f32,
    own: &Surprise,
    by_item: &mut [Lanes],
) -> f32 {
    let zero = f32x16::splat(simd, 0.0);
    let mut total = zero;
    for segment in segments {
        let block = usize::from(segment.block);
        let (items, by_item) = (&loss.blocks[block], &mut by_item[block]);
        let odds_wrong = exp2((items.hardness.load(simd) - strength).max(-MOST_BITS).min(MOST_BITS));
        let if_right = -(items.right_weight.load(simd) + own.right) * odds_wrong;
        let if_wrong = items.wrong_weight.load(simd) + own.wrong;
        let weighted = mask32x16::from_bitmask(simd, segment.right.into()).select(if_right, if_wrong);
        let residual =
            mask32x16::from_bitmask(simd, segment.given.into()).select(weighted, zero) / (odds_wrong + 1.0);
        total += residual;
        by_item.store(by_item.load(simd) + residual);
    }
    total.reduce_sum()
}

/// As [`of_segments`], one answer at a time.
#[inline(always)]
fn of_cells(loss: &Loss<'_>, cells: &[u32], strength: f32, own: &Surprise, by_item: &mut [Lanes]) -> f32 {
    let (own, most_odds, mut total) = (Share::pair(-strength, own.wrong, own.right), MOST_BITS.exp2(), 0.0);
    for cell in cells.iter().map(|&cell| cell as usize) {
        let (item, own) = (loss.shares[cell], own[cell % 2]);
        let odds = (item.odds * own.odds) as f32;
        let residual = (item.weight + own.weight) / (1.0 + if odds < most_odds { odds } else { most_odds });
        by_item[cell / 2 / LANES].0[cell / 2 % LANES] += residual;
        total += residual;
    }
    total
}
