//! The ends of a numeric key, worked out in decimal: in binary, 0.3 − 0.1 would not accept 0.2.

use std::cmp::Ordering;
use std::fmt;

use super::TypedKey;
use crate::tables::text::{fold, quoted};

/// The significant digits that kiosks compare.
const DIGITS: u32 = 18;
const LARGEST_EXPONENT: i32 = 300;

/// `units` × 10^`exponent`, with at most [`DIGITS`] digits and no trailing zero.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Decimal {
    units: i128,
    exponent: i32,
}

impl Decimal {
    /// Rounds away any digits beyond those that are compared.
    fn new(mut units: i128, mut exponent: i32) -> Self {
        let excess = units.unsigned_abs().checked_ilog10().map_or(0, |log| (log + 1).saturating_sub(DIGITS));
        let unit = 10_i128.pow(excess);
        (units, exponent) = ((units + units.signum() * (unit / 2)) / unit, exponent + excess as i32);
        while units != 0 && units % 10 == 0 {
            (units, exponent) = (units / 10, exponent + 1);
        }
        Self { units, exponent: if units == 0 { 0 } else { exponent } }
    }

    fn parse(text: &str) -> Result<Self, String> {
        let plain = fold(text.trim()).replace(['−', '–'], "-");
        let (mantissa, exponent) = plain.split_once('e').unwrap_or((&plain, "0"));
        let (whole, fraction) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
        let not_a_number = || format!("{} is not a number such as 12, -0.5 or 6.02e23", quoted(text.trim()));
        let units: i128 = format!("{whole}{fraction}").parse().map_err(|_| not_a_number())?;
        let exponent: i16 = exponent.parse().map_err(|_| not_a_number())?;
        if fraction.starts_with(['+', '-']) || plain.len() > 60 || units.unsigned_abs() > u128::MAX >> 2 {
            return Err(not_a_number());
        }
        let leading = whole.trim_start_matches(['+', '-']);
        if mantissa.contains(',') && fraction.len() == 3 && (1..=3).contains(&leading.len()) && leading != "0"
        {
            return Err(format!(
                "the comma in {} could mark thousands or decimals; use none, or a point",
                quoted(text)
            ));
        }
        let number = Self::new(units, i32::from(exponent) - fraction.len() as i32);
        if units.unsigned_abs().to_string().trim_end_matches('0').len() > DIGITS as usize {
            return Err(format!("{} has more than {DIGITS} significant digits; round it", quoted(text)));
        }
        if number.exponent.abs() > LARGEST_EXPONENT {
            return Err(format!("{} is too large or too small", quoted(text)));
        }
        Ok(number)
    }

    fn plus(self, other: Self) -> Self {
        let (coarse, fine) = if self.exponent >= other.exponent { (self, other) } else { (other, self) };
        if coarse.units == 0 || fine.units == 0 {
            return if coarse.units == 0 { fine } else { coarse };
        }
        // Digits that fall off the end of `fine` are far below those that the sum keeps.
        let gap = coarse.exponent.abs_diff(fine.exponent);
        let raised = gap.min(36 - coarse.units.unsigned_abs().ilog10());
        let rest = 10_i128.checked_pow(gap - raised).map_or(0, |unit| fine.units / unit);
        Self::new(coarse.units * 10_i128.pow(raised) + rest, coarse.exponent - raised as i32)
    }

    fn negated(self) -> Self {
        Self { units: -self.units, ..self }
    }
}

impl Ord for Decimal {
    fn cmp(&self, other: &Self) -> Ordering {
        self.plus(other.negated()).units.cmp(&0)
    }
}

impl PartialOrd for Decimal {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (sign, places) = (if self.units < 0 { "-" } else { "" }, self.exponent.unsigned_abs() as usize);
        let digits = self.units.unsigned_abs().to_string();
        match self.exponent {
            0..=9 => write!(formatter, "{sign}{digits}{}", "0".repeat(places)),
            -18..0 => {
                let padded = format!("{digits:0>width$}", width = places + 1);
                let (whole, fraction) = padded.split_at(padded.len() - places);
                write!(formatter, "{sign}{whole}.{fraction}")
            }
            exponent => write!(formatter, "{sign}{digits}e{exponent}"),
        }
    }
}

/// The numbers that are right, both ends included.
#[derive(Debug, Clone, Copy)]
pub(super) struct Range {
    low: Decimal,
    high: Decimal,
}

impl Range {
    /// Reads `3.14`, `3.14 ± 0.01`, `200 ± 5%` or `1..5`.
    pub fn parse(text: &str) -> Result<Self, String> {
        let range = if let Some((low, high)) = text.split_once("..").filter(|_| !text.contains("...")) {
            Self { low: Decimal::parse(low)?, high: Decimal::parse(high)? }
        } else {
            let parts = ["±", "+/-", "+-"].into_iter().find_map(|sign| text.split_once(sign));
            let (value, tolerance) = parts.unwrap_or((text, "0"));
            let value = Decimal::parse(value)?;
            let tolerance =
                match tolerance.trim().strip_suffix(['%', '％']).map(Decimal::parse).transpose()? {
                    Some(share) => {
                        Decimal::new(value.units.abs() * share.units, value.exponent + share.exponent - 2)
                    }
                    None => Decimal::parse(tolerance)?,
                };
            Self { low: value.plus(tolerance.negated()), high: value.plus(tolerance) }
        };
        if range.low > range.high {
            return Err(format!(
                "no number is within {}; a range rises, and a tolerance is positive",
                quoted(text)
            ));
        }
        Ok(range)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.low <= other.high && other.low <= self.high
    }

    pub fn joined(&self, other: &Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }
}

impl From<Range> for TypedKey {
    fn from(range: Range) -> Self {
        Self::Number { low: range.low.to_string(), high: range.high.to_string() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ends_are_exact() {
        let cases = [
            ("0.3 ± 0.1", "0.2", "0.4"),
            ("−４", "-4", "-4"),
            ("3,5+-0,25", "3.25", "3.75"),
            ("-200 +/- 5%", "-210", "-190"),
            ("-.5..1000", "-0.5", "1000"),
            ("6.02e23±1e21", "601e21", "603e21"),
            ("0±1.0E-5", "-0.00001", "0.00001"),
            ("1e200±1e-200", "1e200", "1e200"),
            ("1822.5±0.0050000000000001", "1822.495", "1822.505"),
        ];
        for (key, low, high) in cases {
            let range = Range::parse(key).unwrap();
            assert_eq!((&*range.low.to_string(), &*range.high.to_string()), (low, high), "{key}");
        }
    }

    #[test]
    fn what_is_doubtful_is_refused() {
        for key in ["", "1,000", "5..1", "1...5", "3±-1", "1/2", "1e999", ".-5", "nan", "1234567890123456789"]
        {
            assert!(Range::parse(key).is_err(), "{key}");
        }
    }
}
