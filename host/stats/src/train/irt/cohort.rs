//! One group's responses, recoded so that the E-step adds one table row for up to eight of them.
//!
//! A *cell* is one score on one item. A *token* is the cells that an examinee has in one block of neighbouring
//! items. Tables are built for each token once a step, which pays when many examinees share it.

use rayon::prelude::*;

use crate::responses::Responses;

/// The most patterns that a block can have: eight right/wrong items, each of which may also be absent.
const MAX_PATTERNS: u32 = 3_u32.pow(8);
/// A token is worth its table row when about this many examinees use it.
const USES_PER_TOKEN: usize = 30;
/// Single-precision counts stay exact enough within a chunk of this many examinees.
const MAX_CHUNK: usize = 1 << 16;

pub(super) struct Cohort {
    /// Its examinees' rows in the responses.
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
}

/// Lists of numbers, end to end.
#[derive(Default)]
pub(super) struct Ragged {
    values: Vec<u32>,
    ends: Vec<u32>,
}

impl Ragged {
    fn close(&mut self) {
        self.ends.push(self.values.len() as u32);
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        self.ends
            .iter()
            .scan(0, |start, &end| Some(&self.values[std::mem::replace(start, end as usize)..end as usize]))
    }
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
    pub fn new(responses: &Responses, rows: Vec<u32>, included: &[bool]) -> Self {
        let mut forms: Vec<usize> = rows.iter().map(|&row| responses.item_set_of(row as usize)).collect();
        forms.sort_unstable();
        let mut answered = vec![0; included.len()];
        let mut distinct_forms = 0;
        for run in forms.chunk_by(|one, other| one == other) {
            responses
                .item_set(run[0])
                .iter()
                .for_each(|&item| answered[usize::from(item)] += run.len() as u64);
            distinct_forms += 1;
        }
        let (mut items, mut cells) = (Vec::new(), 0);
        for (item, &answered) in
            answered.iter().enumerate().filter(|&(item, &count)| count > 0 && included[item])
        {
            let scores = usize::from(responses.items()[item].highest_score()) + 1;
            items.push(CohortItem { item, first_cell: cells, scores, answered });
            cells += scores;
        }

        let blocks = blocks(&items, rows.len(), distinct_forms);
        let (mut digits, mut firsts) = (vec![Digit::default(); included.len()], vec![0]);
        for block in &blocks {
            let (first, mut weight) = (firsts[firsts.len() - 1], 1);
            for item in *block {
                digits[item.item] = Digit { block: first, weight };
                weight *= item.scores as u32 + 1;
            }
            firsts.push(first + weight);
        }
        let chunk = rows.len().div_ceil(8).clamp(1024, MAX_CHUNK);
        let mut chunks: Vec<Ragged> =
            rows.par_chunks(chunk).map(|rows| patterns(responses, rows, &digits)).collect();
        let tokens = number_tokens(&mut chunks, &blocks, &firsts);
        Self { rows, items, cells, tokens, chunks }
    }
}

/// Cuts the items into blocks with few enough patterns for the examinees to share them.
fn blocks(items: &[CohortItem], examinees: usize, forms: usize) -> Vec<&[CohortItem]> {
    let sparse = 4 * items.iter().map(|item| item.answered).sum::<u64>() < (examinees * items.len()) as u64;
    let budget = if sparse { 0 } else { (examinees / USES_PER_TOKEN).min(256) };
    let gaps = usize::from(forms > 16);
    let (mut blocks, mut rest) = (Vec::new(), items);
    while !rest.is_empty() {
        let sizes = rest.iter().scan((1, 1), |(likely, possible), item| {
            (*likely, *possible) = (*likely * (item.scores + gaps), *possible * (item.scores as u32 + 1));
            (*likely <= budget && *possible <= MAX_PATTERNS).then_some(())
        });
        let (block, later) = rest.split_at(sizes.count().max(1));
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
