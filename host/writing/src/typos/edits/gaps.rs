//! Which kana could stand between two characters, for all kana at once.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::kana::Script;
use super::ngrams::{Context, Ngrams, START, Symbol};
use crate::typos::packed::Packed;

/// The kana blocks begin here, and have this many code points.
const FIRST_KANA: u32 = 0x3040;
const KANA: usize = 192;
const STEPS_PER_NAT: f32 = 6.0;

/// The surprise of each kana after a character, and of the character after each kana.
#[derive(Serialize, Deserialize)]
struct Sides {
    after: Packed<u8>,
    before: Packed<u8>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Gaps(BTreeMap<Symbol, Sides>);

/// Stands for every character that the corpus lacks.
const UNSEEN: Symbol = Symbol::MAX;

fn kana(index: usize) -> char {
    char::from_u32(FIRST_KANA + index as u32).unwrap_or_default()
}

/// The bigram surprise of `second` after `first`, in units of 1/`STEPS_PER_NAT` nats.
fn surprise(pairs: &Ngrams, first: Symbol, second: Symbol) -> u8 {
    let mut context = Context::default();
    pairs.step(&mut context, first);
    (pairs.step(&mut context, second).surprise * STEPS_PER_NAT).min(127.0) as u8
}

impl Gaps {
    pub fn new(pairs: &Ngrams) -> Self {
        let known = (1..=0xffff).filter(|&symbol| pairs.knows(symbol)).chain([START, UNSEEN]);
        let sides = |symbol| Sides {
            after: Packed((0..KANA).map(|index| surprise(pairs, symbol, kana(index).into())).collect()),
            before: Packed((0..KANA).map(|index| surprise(pairs, kana(index).into(), symbol)).collect()),
        };
        Self(known.map(|symbol| (symbol, sides(symbol))).collect())
    }

    /// Looks up a sentence's characters once.
    pub fn around(&self, text: &[char]) -> Surroundings<'_> {
        let symbols = [START].into_iter().chain(text.iter().map(|&character| character.into()));
        Surroundings(symbols.map(|symbol| self.0.get(&symbol).or_else(|| self.0.get(&UNSEEN))).collect())
    }
}

pub(super) struct Surroundings<'g>(Vec<Option<&'g Sides>>);

impl Surroundings<'_> {
    /// Puts in `found` the `most` kana of `script` that best replace `start..end`, which a character must follow.
    pub fn fillers(&self, start: usize, end: usize, script: Script, most: usize, found: &mut Vec<char>) {
        /// Kana this many steps worse than the best are not worth trying.
        const SPREAD: u8 = (6.0 * STEPS_PER_NAT) as u8;
        found.clear();
        let (Some(left), Some(right)) = (self.0[start], self.0[end + 1]) else { return };
        let first = if script == Script::Hiragana { 0 } else { KANA / 2 };
        let mut costs = [u8::MAX; KANA / 2];
        for (cost, (after, before)) in
            costs.iter_mut().zip(left.after.iter().zip(right.before.iter()).skip(first))
        {
            *cost = after.saturating_add(*before);
        }
        let limit = costs.iter().min().map_or(0, |best| best.saturating_add(SPREAD));
        let (mut close, mut count) = ([0u16; KANA / 2], 0);
        for (index, &cost) in costs.iter().enumerate() {
            close[count] = u16::from(cost) << 8 | (first + index) as u16;
            count += usize::from(cost < limit);
        }
        if count > most {
            close[..count].select_nth_unstable(most);
        }
        let best = close[..count.min(most)].iter().map(|&packed| kana(usize::from(packed & 0xff)));
        found.extend(best.filter(|&filler| Script::of(filler) == script));
    }
}
