//! Grades in a form with no model. They are worked in whole hundredths of a mark, since in binary 8.4 of 18 is less
//! than 7 of 15.

use thetabox_core::Marks;

use super::marker::Marker;

/// Cuts are stored as `f32`, which keeps about seven digits of what was typed.
const CUT_UNITS: u128 = 1_000_000;

impl Marker<'_> {
    /// Each grade, lowest first, with the hundredths of a mark that it needs of `out_of` marks: the same share as its
    /// cut is of the whole form.
    pub(super) fn cuts(&self, out_of: Marks) -> impl Iterator<Item = (&str, Option<i64>)> {
        let (length, out_of) = (self.packed_marks().hundredths as usize, out_of.hundredths as usize);
        self.plain
            .grades()
            .map(move |(name, cut)| (name, cut.map(|cut| least_hundredths(cut, length, out_of))))
    }

    pub(super) fn grade_of_share(&self, marks: f64, out_of: Marks) -> Option<String> {
        let hundredths = (100.0 * marks).round() as i64;
        let reached = self.cuts(out_of).take_while(|&(_, cut)| cut <= Some(hundredths));
        reached.last().filter(|_| out_of.hundredths > 0).map(|(name, _)| name.into())
    }
}

pub(crate) fn least_hundredths(cut: f32, length: usize, out_of: usize) -> i64 {
    // The shortest decimal that gives this `f32` is the one that was typed in the rules.
    let typed: f64 = cut.max(0.0).to_string().parse().unwrap_or_default();
    let units = (typed * CUT_UNITS as f64).round() as u128;
    (100 * units * out_of as u128).div_ceil(CUT_UNITS * length.max(1) as u128) as i64
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_least_mark_reaches_the_share_and_a_hundredth_less_does_not() {
        for (length, out_of) in (1..=40).flat_map(|length| (1..=60).map(move |out_of| (length, out_of))) {
            for tenths in 0..=10 * length {
                let least = super::least_hundredths(tenths as f32 / 10.0, length as usize, out_of as usize);
                let reaches = |hundredths: i64| hundredths * length >= 10 * tenths * out_of;
                assert!(
                    reaches(least) && !reaches(least - 1),
                    "{tenths} tenths of {length}, out of {out_of}"
                );
            }
        }
    }
}
