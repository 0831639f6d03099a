//! Which characters of a text are someone else's words.

use std::ops::Range;

const MARKS: [(char, char); 7] =
    [('「', '」'), ('『', '』'), ('｢', '｣'), ('“', '”'), ('〝', '〟'), ('"', '"'), ('＂', '＂')];
/// A mark that is not closed within this many characters was left open by mistake.
const LONGEST: usize = 2000;

/// In order, and apart.
pub(super) struct Quotations(Vec<Range<usize>>);

impl Quotations {
    /// What stands in quotation marks, or on a line that starts with `>`.
    pub fn of(text: &str) -> Self {
        let (mut quotations, mut open) = (Vec::<Range<usize>>::new(), Vec::<(char, usize)>::new());
        let mut previous = '\n';
        for (position, letter) in text.chars().chain(['\n']).enumerate() {
            if let Some(depth) = open.iter().rposition(|&(closer, _)| closer == letter) {
                let start = open[depth].1;
                open.truncate(depth);
                quotations.truncate(quotations.partition_point(|inner| inner.start < start));
                quotations.push(start..position);
            } else if let Some(&(_, closer)) = MARKS.iter().find(|(opener, _)| *opener == letter) {
                open.push((closer, position));
            } else if (previous, letter) == ('\n', '>') {
                open.push(('\n', position));
            }
            if open.first().is_some_and(|&(_, start)| position - start > LONGEST) {
                open.remove(0);
            }
            previous = letter;
        }
        Self(quotations)
    }

    pub fn has(&self, position: usize) -> bool {
        let next = self.0.partition_point(|quotation| quotation.end <= position);
        self.0.get(next).is_some_and(|quotation| quotation.contains(&position))
    }
}
