//! Lists of numbers, end to end.

use std::ops::Range;

#[derive(Default)]
pub(super) struct Ragged {
    pub values: Vec<u32>,
    ends: Vec<u32>,
}

impl Ragged {
    /// Makes a list of the values added since the last one.
    pub fn close(&mut self) {
        self.ends.push(self.values.len() as u32);
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline(always)]
    pub fn lists(&self, range: Range<usize>) -> impl Iterator<Item = &[u32]> {
        let mut start = self.ends[..range.start].last().map_or(0, |&end| end as usize);
        let list = move |&end: &u32| &self.values[std::mem::replace(&mut start, end as usize)..end as usize];
        self.ends[range].iter().map(list)
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        self.lists(0..self.len())
    }

    /// The lists' numbers, up to `size` at a time.
    pub fn batches(&self, size: usize) -> impl Iterator<Item = Range<usize>> {
        (0..self.len()).step_by(size).map(move |first| first..self.len().min(first + size))
    }
}
