//! A Kneser-Ney n-gram model, at four bytes an n-gram.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::typos::packed::Packed;

/// A character, word or class, as a number.
pub(super) type Symbol = u64;

pub(super) const HIGHEST_ORDER: usize = 5;
/// Stands before the first symbol of each sentence.
pub(super) const START: Symbol = 0;
/// The key of the empty context.
pub(super) const ROOT: u64 = 0x243f_6a88_85a3_08d3;
/// Probabilities are stored as a byte, in steps of this many nats.
const STEP: f32 = 1.0 / 14.0;

static PROBABILITIES: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|steps| (-STEP * steps as f32).exp()));

/// The key of an n-gram. Saved models depend on it, so it cannot be a library's hash.
pub(super) fn extend(context: u64, symbol: Symbol) -> u64 {
    let product = u128::from(context ^ symbol) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}

/// The slot at which the search for `key` begins.
pub(super) fn first_slot(key: u64, slots: usize) -> usize {
    ((u128::from(key) * slots as u128) >> 64) as usize
}

/// Two bytes that tell keys apart. They are never those of an empty slot.
fn fingerprint(key: u64) -> [u8; 2] {
    (key as u16).max(1).to_le_bytes()
}

fn quantise(probability: f32) -> u8 {
    (-probability.ln() / STEP).round() as u8
}

/// Two bytes of fingerprint; the n-gram's discounted share of its context; and the n-gram's backoff weight
/// as a context.
type Slot = [u8; 4];

#[derive(Serialize, Deserialize)]
pub(super) struct Ngrams {
    order: usize,
    /// The probability of a symbol that was never seen.
    unseen: f32,
    slots: Packed<Slot>,
}

/// The known n-grams that end at some place in a text, shortest first.
#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    keys: [u64; HIGHEST_ORDER - 1],
    backoffs: [u8; HIGHEST_ORDER - 1],
    length: u8,
}

/// How a symbol fits its context, in nats.
#[derive(Clone, Copy, Default)]
pub(super) struct Fit {
    /// −ln of its probability.
    pub surprise: f32,
    /// The part of that which comes from well-known contexts in which it was never seen. A rare word has little.
    pub absence: f32,
}

impl Ngrams {
    /// An empty model with room for `entries`.
    pub fn new(order: usize, unseen: f32, entries: usize) -> Self {
        Self { order, unseen, slots: Packed(vec![[0; 4]; entries * 3 / 2 + 1]) }
    }

    pub fn insert(&mut self, key: u64, share: f32, backoff: f32) {
        let mut place = first_slot(key, self.slots.len());
        while self.slots[place][..2] != [0; 2] {
            place = (place + 1) % self.slots.len();
        }
        let [low, high] = fingerprint(key);
        self.slots[place] = [low, high, quantise(share), quantise(backoff)];
    }

    /// The share and the backoff of an n-gram.
    fn find(&self, key: u64) -> Option<(u8, u8)> {
        let (before, from_home) = self.slots.split_at(first_slot(key, self.slots.len()));
        let wanted = fingerprint(key);
        let ends_search = |slot: &&Slot| slot[..2] == wanted || slot[..2] == [0; 2];
        let slot = from_home.iter().find(ends_search).or_else(|| before.iter().find(ends_search))?;
        (slot[..2] == wanted).then_some((slot[2], slot[3]))
    }

    pub fn knows(&self, symbol: Symbol) -> bool {
        self.find(extend(ROOT, symbol)).is_some()
    }

    /// How many later symbols a symbol bears on.
    pub fn reach(&self) -> usize {
        self.order.clamp(1, HIGHEST_ORDER) - 1
    }

    /// Scores `symbol`, and moves `context` past it.
    pub fn step(&self, context: &mut Context, symbol: Symbol) -> Fit {
        let (before, probabilities) = (*context, &*PROBABILITIES);
        let (mut probability, mut known) = (self.unseen, 0);
        while known <= usize::from(before.length) {
            let (shorter, backoff) = match known.checked_sub(1) {
                Some(last) => (before.keys[last], before.backoffs[last]),
                None => (ROOT, 0),
            };
            let key = extend(shorter, symbol);
            let Some((share, own_backoff)) = self.find(key) else { break };
            probability =
                probabilities[usize::from(share)] + probabilities[usize::from(backoff)] * probability;
            if known < self.reach() {
                (context.keys[known], context.backoffs[known]) = (key, own_backoff);
            }
            known += 1;
        }
        context.length = known.min(self.reach()) as u8;
        let failed = before.backoffs[..usize::from(before.length)].iter().skip(known.saturating_sub(1));
        let absence = STEP * failed.map(|&steps| f32::from(steps)).sum::<f32>();
        Fit { surprise: absence - probability.ln(), absence }
    }

    /// Scores a whole sentence.
    pub fn read(&self, symbols: Vec<Symbol>) -> Reading<'_> {
        let mut context = Context::default();
        self.step(&mut context, START);
        let mut contexts = Vec::with_capacity(symbols.len() + 1);
        contexts.push(context);
        let fit = |&symbol: &Symbol| {
            let fit = self.step(&mut context, symbol);
            contexts.push(context);
            fit
        };
        let fits = symbols.iter().map(fit).collect();
        Reading { model: self, symbols, contexts, fits }
    }
}

/// A scored sentence, kept so that an edit needs only its own neighbourhood scored.
pub(super) struct Reading<'m> {
    pub model: &'m Ngrams,
    pub symbols: Vec<Symbol>,
    /// The context before each symbol, and after the last.
    pub contexts: Vec<Context>,
    pub fits: Vec<Fit>,
}

/// The fits of a few symbols in a row.
#[derive(Clone, Copy, Default)]
pub(super) struct Stretch {
    pub length: f32,
    pub total: Fit,
    pub worst: Fit,
}

impl FromIterator<Fit> for Stretch {
    fn from_iter<I: IntoIterator<Item = Fit>>(fits: I) -> Self {
        let mut stretch = Self::default();
        for fit in fits {
            stretch.length += 1.0;
            stretch.total.surprise += fit.surprise;
            stretch.total.absence += fit.absence;
            stretch.worst.surprise = stretch.worst.surprise.max(fit.surprise);
            stretch.worst.absence = stretch.worst.absence.max(fit.absence);
        }
        stretch
    }
}

impl Reading<'_> {
    /// All that differs between this sentence and `edited`: as it is, and as it would be.
    pub fn compare(&self, edited: &[Symbol]) -> [Stretch; 2] {
        let start = self.symbols.iter().zip(edited).take_while(|(old, new)| old == new).count();
        let (old, new) = (&self.symbols[start..], &edited[start..]);
        let same_end = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
        let unaffected = same_end.saturating_sub(self.model.reach());
        let mut context = self.contexts[start];
        [
            self.fits[start..self.fits.len() - unaffected].iter().copied().collect(),
            new[..new.len() - unaffected]
                .iter()
                .map(|&symbol| self.model.step(&mut context, symbol))
                .collect(),
        ]
    }
}
