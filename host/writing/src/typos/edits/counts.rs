//! Counts n-grams in bounded memory.

use super::ngrams::{HIGHEST_ORDER, Ngrams, ROOT, START, Symbol, extend, first_slot};

const FIRST_SLOTS: usize = 1 << 11;
/// This many slots take 200 MB. When they fill, the rarest n-grams are forgotten.
const MOST_SLOTS: usize = 1 << 23;
/// A finished model keeps at most this many n-grams.
const MOST_KEPT: usize = 1_200_000;

#[derive(Clone, Copy, Default)]
struct Tally {
    /// Zero in an empty slot.
    key: u64,
    context: u64,
    /// Occurrences at the highest order, and distinct predecessors below it (Kneser and Ney).
    count: u32,
    /// The counts of continuations that have no tally.
    lost: u16,
    /// Occurrences, up to 255.
    seen: u8,
    order: u8,
}

impl Tally {
    /// N-grams of the least worth are forgotten first. None is worth more than its parts, so they outlast it.
    fn worth(&self) -> usize {
        usize::from(self.seen) + 3usize.saturating_sub(self.order.into())
    }

    /// The count less a power-law discount, which is close to the three discounts of modified Kneser-Ney.
    fn discounted(&self) -> f32 {
        let count = self.count.max(1) as f32;
        count - 0.75 * count.cbrt()
    }
}

#[derive(Clone)]
pub(super) struct Counts {
    order: usize,
    slots: Vec<Tally>,
    used: usize,
    most_slots: usize,
}

impl Counts {
    pub fn new(order: usize) -> Self {
        Self { order, slots: vec![Tally::default(); FIRST_SLOTS], used: 0, most_slots: MOST_SLOTS }
    }

    /// The slot that holds `key`, or the empty one where it belongs.
    fn place(&self, key: u64) -> usize {
        let mut place = first_slot(key, self.slots.len());
        while self.slots[place].key != key && self.slots[place].key != 0 {
            place = (place + 1) & (self.slots.len() - 1);
        }
        place
    }

    /// Counts a sentence. An n-gram gets a tally only once its context has been seen before, which halves the table.
    pub fn add(&mut self, symbols: &[Symbol]) {
        while (self.used + (symbols.len() + 1) * self.order) * 4 > self.slots.len() * 3 {
            self.make_room();
        }
        self.warm(symbols);
        // The slots of the n-grams that end at the last symbol, and how many of them were not new.
        let (mut previous, mut familiar) = ([0; HIGHEST_ORDER], 0);
        for &symbol in [START].iter().chain(symbols) {
            let (contexts, orders) = (previous, self.order.min(familiar + 1));
            familiar = 0;
            for order in 0..orders {
                let context = if order == 0 { ROOT } else { self.slots[contexts[order - 1]].key };
                let key = extend(context, symbol);
                previous[order] = self.place(key);
                let tally = &mut self.slots[previous[order]];
                if tally.key == 0 {
                    *tally = Tally { key, context, order: order as u8 + 1, ..Tally::default() };
                    self.used += 1;
                } else {
                    familiar = order + 1;
                }
                tally.seen = tally.seen.saturating_add(1);
            }
            for &place in &previous[familiar.saturating_sub(1)..orders] {
                self.slots[place].count = self.slots[place].count.saturating_add(1);
            }
            // A new context's first continuation gets no tally.
            for &place in &previous[familiar..orders] {
                self.slots[place].lost = 1;
            }
        }
    }

    /// Touches the sentence's slots in one go, so that the waits for memory overlap.
    fn warm(&self, symbols: &[Symbol]) {
        let (mut keys, mut touched) = ([ROOT; HIGHEST_ORDER + 1], 0);
        for &symbol in symbols {
            for order in (1..=self.order).rev() {
                keys[order] = extend(keys[order - 1], symbol);
                touched ^= self.slots[first_slot(keys[order], self.slots.len())].key;
            }
        }
        std::hint::black_box(touched);
    }

    fn tallies(&self) -> impl Iterator<Item = &Tally> {
        self.slots.iter().filter(|tally| tally.key != 0)
    }

    /// The least worth at which no more than `most` tallies remain, and how many do.
    fn cut(&self, most: usize) -> (usize, usize) {
        let mut by_worth = [0; 260];
        self.tallies().for_each(|tally| by_worth[tally.worth()] += 1);
        let (mut least, mut remaining) = (0, self.used);
        while remaining > most {
            remaining -= by_worth[least];
            least += 1;
        }
        (least, remaining)
    }

    fn make_room(&mut self) {
        let (least, _) = self.cut(self.most_slots / 2);
        if self.slots.len() < self.most_slots || least == 0 {
            return self.rebuild(self.slots.len() * 2, 0);
        }
        for place in 0..self.slots.len() {
            let tally = self.slots[place];
            if tally.key != 0 && tally.worth() < least {
                let context = self.place(tally.context);
                let lost = &mut self.slots[context].lost;
                *lost = lost.saturating_add(tally.count.try_into().unwrap_or(u16::MAX));
            }
        }
        self.rebuild(self.slots.len(), least);
    }

    fn rebuild(&mut self, slots: usize, least_worth: usize) {
        let mut kept = std::mem::take(&mut self.slots);
        kept.retain(|tally| tally.key != 0 && tally.worth() >= least_worth);
        kept.shrink_to_fit();
        (self.slots, self.used) = (vec![Tally::default(); slots], kept.len());
        for tally in kept {
            let place = self.place(tally.key);
            self.slots[place] = tally;
        }
    }

    /// The model of what has been counted. It guesses an unseen symbol to be one of `alphabet`.
    pub fn finish(&self, alphabet: f32) -> Ngrams {
        let (least, remaining) = self.cut(MOST_KEPT);
        let root = self.slots.len();
        let context_of = |tally: &Tally| if tally.order == 1 { root } else { self.place(tally.context) };
        // For each context: its continuations' counts, and how much of that stays with those that are kept.
        let mut sums: Vec<[f32; 2]> = self.slots.iter().map(|tally| [tally.lost.into(), 0.0]).collect();
        sums.push([1.0, 0.0]);
        for tally in self.tallies() {
            let [total, kept] = &mut sums[context_of(tally)];
            *total += tally.count as f32;
            *kept += if tally.worth() >= least { tally.discounted() } else { 0.0 };
        }
        let backoff = |[total, kept]: [f32; 2]| if total > kept { 1.0 - kept / total } else { 1.0 };
        let mut model = Ngrams::new(self.order, backoff(sums[root]) / alphabet, remaining);
        // The commonest go in first, and so are found soonest.
        for common in [true, false] {
            for (tally, &own) in self.slots.iter().zip(&sums) {
                if tally.key != 0 && tally.worth() >= least && (tally.seen > 16) == common {
                    model.insert(tally.key, tally.discounted() / sums[context_of(tally)][0], backoff(own));
                }
            }
        }
        model
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::ngrams::Context;
    use super::*;

    const ALPHABET: u64 = 12;

    fn sentences() -> impl Strategy<Value = Vec<Vec<Symbol>>> {
        prop::collection::vec(prop::collection::vec(1..ALPHABET, 1..30), 1..200)
    }

    fn counted(sentences: &[Vec<Symbol>], most_slots: usize) -> Counts {
        let mut counts = Counts { most_slots, ..Counts::new(5) };
        sentences.iter().for_each(|sentence| counts.add(sentence));
        counts
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(24))]

        #[test]
        fn probabilities_sum_to_one_even_after_forgetting(sentences in sentences(), cramped: bool) {
            let most_slots = if cramped { FIRST_SLOTS } else { MOST_SLOTS };
            let counts = counted(&sentences, most_slots);
            prop_assert!(counts.slots.len() <= most_slots);
            let model = counts.finish(ALPHABET as f32);
            for context in model.read(sentences[0].clone()).contexts {
                let probability = |symbol| (-model.step(&mut Context::clone(&context), symbol).surprise).exp();
                let sum: f32 = (0..ALPHABET).map(probability).sum();
                // Each stored factor is rounded by up to 4%.
                prop_assert!((sum - 1.0).abs() < 0.15, "{sum}");
            }
        }

        #[test]
        fn comparing_equals_scoring_afresh(sentences in sentences(), place: prop::sample::Index, new in 1..ALPHABET) {
            let model = counted(&sentences, MOST_SLOTS).finish(ALPHABET as f32);
            let mut edited = sentences[0].clone();
            edited.insert(place.index(edited.len()), new);
            let total = |symbols: &[Symbol]| model.read(symbols.into()).fits.iter().map(|fit| fit.surprise).sum::<f32>();
            let [before, after] = model.read(sentences[0].clone()).compare(&edited);
            let gain = before.total.surprise - after.total.surprise;
            prop_assert!((gain - (total(&sentences[0]) - total(&edited))).abs() < 1e-3);
        }
    }
}
