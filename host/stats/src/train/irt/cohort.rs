//! One group's responses, recoded so that the E-step adds one table row for up to eight of them.
//!
//! A *cell* is one score on one item. A *token* is the cells that an examinee has in one block of neighbouring
//! items. Tables are built for each token once a step, which pays when many examinees share it.

use rayon::prelude::*;

use super::ragged::Ragged;
use crate::responses::Responses;

/// The most patterns that a block can have: eight right/wrong items, each of which may also be absent.
const MAX_PATTERNS: u32 = 3_u32.pow(8);
/// A token is worth its table row when about this many examinees use it.
const USES_PER_TOKEN: usize = 30;
/// Single-precision counts stay exact enough within a chunk of this many examinees.
const MAX_CHUNK: usize = 1 << 16;
/// Each chunk has its own table of counts, which is worth clearing and adding up for this many uses of a token.
const USES_PER_CHUNK: usize = 32;

pub(super) struct Cohort {
    /// Its examinees' rows in the responses, with those who were given the same items together.
    pub rows: Vec<u32>,
    /// The items that it was given, in rising order.
    pub items: Vec<CohortItem>,
    pub cells: usize,
    /// For each token, its cells.
    pub tokens: Ragged,
    /// For each examinee, their tokens. The cuts depend on the data alone, never on the number of threads.
    pub chunks: Vec<Ragged>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct CohortItem {
    /// The position in the responses.
    pub item: usize,
    /// The cell of score 0; those of higher scores follow.
    pub first_cell: usize,
    pub scores: usize,
    pub answered: u64,
    /// How many of them were also given the item before it in the responses.
    with_previous: u64,
}

/// An item's digit in its block's pattern: 0 if absent, and otherwise the score plus 1.
#[derive(Clone, Copy, Default)]
struct Digit {
    /// The number of the block's first pattern.
    block: u32,
    /// 0 for an item that is left out.
    weight: u32,
}

impl Cohort {
    /// Recodes the responses of `rows` to the items for which `included` holds.
    pub fn new(responses: &Responses, mut rows: Vec<u32>, included: &[bool]) -> Self {
        let form = |row: &u32| responses.item_set_of(*row as usize);
        rows.sort_by_key(form);
        let mut given = vec![(0, 0); included.len()];
        for run in rows.chunk_by(|one, other| form(one) == form(other)) {
            let (mut next, examinees) = (usize::MAX, run.len() as u64);
            for item in responses.item_set(form(&run[0])).iter().map(|&item| usize::from(item)) {
                given[item].0 += examinees;
                given[item].1 += examinees * u64::from(item == next);
                next = item + 1;
            }
        }
        let (mut items, mut cells) = (Vec::new(), 0);
        for (item, (answered, with_previous)) in given.into_iter().enumerate() {
            if answered > 0 && included[item] {
                let scores = usize::from(responses.items()[item].highest_score()) + 1;
                items.push(CohortItem { item, first_cell: cells, scores, answered, with_previous });
                cells += scores;
            }
        }

        let blocks = blocks(&items);
        let (mut digits, mut firsts) = (vec![Digit::default(); included.len()], vec![0]);
        for block in &blocks {
            let (first, mut weight) = (firsts[firsts.len() - 1], 1);
            for item in *block {
                digits[item.item] = Digit { block: first, weight };
                weight *= item.scores as u32 + 1;
            }
            firsts.push(first + weight);
        }
        let parts = (answers(&items) / (USES_PER_CHUNK * cells).max(1)).next_power_of_two().clamp(2, 8);
        let chunk = rows.len().div_ceil(parts).clamp(512, MAX_CHUNK);
        let mut chunks: Vec<Ragged> =
            rows.par_chunks(chunk).map(|rows| patterns(responses, rows, &digits)).collect();
        let tokens = number_tokens(&mut chunks, &blocks, &firsts);
        Self { rows, items, cells, tokens, chunks }
    }

    pub fn answers(&self) -> usize {
        answers(&self.items)
    }
}

fn answers(items: &[CohortItem]) -> usize {
    items.iter().map(|item| item.answered as usize).sum()
}

/// Cuts the items into blocks that are often given together, with few enough patterns for the examinees to share them.
fn blocks(items: &[CohortItem]) -> Vec<&[CohortItem]> {
    let (mut blocks, mut rest) = (Vec::new(), items);
    while let Some(first) = rest.first() {
        let budget = (first.answered as usize / USES_PER_TOKEN).min(256);
        let alone = (first.scores, first.scores as u32 + 1);
        let sizes = rest.windows(2).scan(alone, |(likely, possible), pair| {
            let (item, most) = (&pair[1], pair[0].answered.max(pair[1].answered));
            let gaps = usize::from(item.with_previous < most);
            (*likely, *possible) = (*likely * (item.scores + gaps), *possible * (item.scores as u32 + 1));
            (4 * item.with_previous >= most && *likely <= budget && *possible <= MAX_PATTERNS).then_some(())
        });
        let (block, later) = rest.split_at(1 + sizes.count());
        blocks.push(block);
        rest = later;
    }
    blocks
}

/// For each row, the number of its pattern in each block that it touches.
fn patterns(responses: &Responses, rows: &[u32], digits: &[Digit]) -> Ragged {
    let mut patterns = Ragged::default();
    for &row in rows {
        let (mut block, mut pattern) = (0, 0);
        for (item, score) in responses.row(row as usize).iter() {
            let digit = digits[item];
            if digit.block != block && digit.weight != 0 {
                patterns.values.extend((pattern != 0).then_some(block + pattern));
                (block, pattern) = (digit.block, 0);
            }
            pattern += (u32::from(score) + 1) * digit.weight;
        }
        patterns.values.extend((pattern != 0).then_some(block + pattern));
        patterns.close();
    }
    patterns.values.shrink_to_fit();
    patterns
}

/// Renumbers the patterns that occur as tokens 0, 1, …, and returns each token's cells.
fn number_tokens(chunks: &mut [Ragged], blocks: &[&[CohortItem]], firsts: &[u32]) -> Ragged {
    let mut token_of = vec![None; firsts[blocks.len()] as usize];
    chunks.iter().flat_map(|chunk| &chunk.values).for_each(|&pattern| token_of[pattern as usize] = Some(0));
    let mut tokens = Ragged::default();
    for (block, span) in blocks.iter().zip(firsts.windows(2)) {
        for (mut pattern, token) in token_of[span[0] as usize..span[1] as usize].iter_mut().enumerate() {
            let Some(token) = token else { continue };
            *token = tokens.len() as u32;
            for item in *block {
                let score = (pattern % (item.scores + 1)).checked_sub(1);
                tokens.values.extend(score.map(|score| (item.first_cell + score) as u32));
                pattern /= item.scores + 1;
            }
            tokens.close();
        }
    }
    chunks.par_iter_mut().for_each(|chunk| {
        chunk
            .values
            .iter_mut()
            .for_each(|pattern| *pattern = token_of[*pattern as usize].unwrap_or_default());
    });
    tokens
}
