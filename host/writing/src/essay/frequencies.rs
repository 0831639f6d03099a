//! Counts the essays that have each word or n-gram, however often each uses it.

use foldhash::HashMap;

#[derive(Default)]
pub(super) struct DocumentFrequencies {
    pub essays: u32,
    /// For each key: its count, and the last essay that added to it.
    counts: HashMap<u32, (u32, u32)>,
}

impl DocumentFrequencies {
    /// Call this before adding each essay's keys.
    pub fn next_essay(&mut self) {
        self.essays += 1;
    }

    #[inline]
    pub fn add(&mut self, key: u32) {
        let (count, last) = self.counts.entry(key).or_default();
        (*count, *last) = (*count + u32::from(*last != self.essays), self.essays);
    }

    /// The keys that at least `least` essays have, with their counts, in an order that differs from run to run.
    pub fn at_least(self, least: u32) -> impl Iterator<Item = (u32, u32)> {
        self.counts.into_iter().map(|(key, (count, _))| (key, count)).filter(move |entry| entry.1 >= least)
    }
}
