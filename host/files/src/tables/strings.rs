//! A column of text.

use std::ops::Range;

/// Many short strings in one allocation.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Strings {
    text: String,
    ends: Vec<u32>,
}

impl Strings {
    /// Adds a string at the end.
    ///
    /// # Panics
    /// Past 4 GiB of text.
    #[inline]
    pub fn push(&mut self, string: &str) {
        self.text.push_str(string);
        self.ends.push(self.text.len().try_into().expect("the strings fit in 4 GiB"));
    }

    /// The string at `row`.
    #[inline]
    pub fn get(&self, row: usize) -> &str {
        &self.text[span(&self.ends, row)]
    }

    /// Every string, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.len()).map(|row| self.get(row))
    }

    /// The number of strings.
    #[allow(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.text.len()
    }

    /// Adds all of `other` at the end.
    pub fn append(&mut self, other: &Self) {
        let start = self.text.len() as u32;
        self.text.push_str(&other.text);
        self.ends.extend(other.ends.iter().map(|end| start + end));
    }
}

/// Where the run at `index` lies, among runs that lie end to end.
#[inline]
pub fn span(ends: &[u32], index: usize) -> Range<usize> {
    index.checked_sub(1).map_or(0, |previous| ends[previous] as usize)..ends[index] as usize
}
