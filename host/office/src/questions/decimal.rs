//! Arithmetic for numeric keys, in decimal: in binary, 0.3 − 0.1 would not accept 0.2.

use std::cmp::Ordering;
use std::fmt;

use thetabox_core::Marking;
use thetabox_files::text::quoted;

/// The significant digits that kiosks compare.
const DIGITS: u32 = 18;
const LARGEST_EXPONENT: i32 = 300;

/// `units` × 10^`exponent`, with at most [`DIGITS`] digits and no trailing zero.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Decimal {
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

    pub fn parse(text: &str) -> Result<Self, String> {
        let plain = Marking::plain_form(text).trim().to_ascii_lowercase();
        let (mantissa, exponent) = plain.split_once('e').unwrap_or((&plain, "0"));
        let (whole, fraction) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
        let not_a_number =
            || format!("{} is not a number such as 12, -0.5, 1/3 or 6.02e23", quoted(text.trim()));
        let units: i128 = format!("{whole}{fraction}").parse().map_err(|_| not_a_number())?;
        let exponent: i16 = exponent.parse().map_err(|_| not_a_number())?;
        if fraction.starts_with(['+', '-']) || plain.len() > 60 || units.unsigned_abs() > u128::MAX >> 2 {
            return Err(not_a_number());
        }
        let leading = whole.trim_start_matches(['+', '-']);
        let may_group = matches!((fraction.len(), leading.len()), (3, 1..=3) | (4, 1..=4)) && leading != "0";
        if mantissa.contains(',') && may_group {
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

    pub fn plus(self, other: Self) -> Self {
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

    pub fn times(self, factor: u32) -> Self {
        Self::new(self.units * i128::from(factor), self.exponent)
    }

    /// This many hundredths of the size of `whole`.
    pub fn percent_of(self, whole: Self) -> Self {
        Self::new(whole.units.abs() * self.units, whole.exponent + self.exponent - 2)
    }

    pub fn half(self) -> Self {
        Self::new(5 * self.units, self.exponent - 1)
    }

    pub fn to_f64(self) -> f64 {
        self.to_string().parse().unwrap_or_default()
    }

    pub fn negated(self) -> Self {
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
