//! The ends of a numeric key.

use thetabox_core::Marking;
use thetabox_files::text::quoted;

use super::decimal::Decimal;

/// The signs between a value and its tolerance.
pub(super) const PLUS_OR_MINUS: [&str; 3] = ["±", "+/-", "+-"];

/// The numbers that are right, from `low` to `high` over `denominator`, both included.
#[derive(Debug, Clone, Copy)]
pub(super) struct Range {
    pub low: Decimal,
    pub high: Decimal,
    pub denominator: u32,
}

impl Range {
    /// Reads `3.14`, `3.14 ± 0.01`, `200 ± 5%` or `1..5`. The value or the ends may be fractions.
    pub fn parse(text: &str) -> Result<Self, String> {
        let range = if let Some((low, high)) = text.split_once("..").filter(|_| !text.contains("...")) {
            let (low, high) = Self::point(low)?.beside(Self::point(high)?)?;
            Self { high: high.high, ..low }
        } else {
            let parts = PLUS_OR_MINUS.into_iter().find_map(|sign| text.split_once(sign));
            let (value, tolerance) = parts.unwrap_or((text, "0"));
            let Self { low: value, denominator, .. } = Self::point(value)?;
            let tolerance = match tolerance.trim().strip_suffix(['%', '％', '٪']) {
                Some(share) => Decimal::parse(share)?.percent_of(value),
                None => Decimal::parse(tolerance)?.times(denominator),
            };
            Self { low: value.plus(tolerance.negated()), high: value.plus(tolerance), denominator }
        };
        if range.low > range.high {
            return Err(format!(
                "no number is within {}; a range rises, and a tolerance is positive",
                quoted(text)
            ));
        }
        Ok(range)
    }

    /// Reads `0.5`, `1/2` or `-1 1/2`.
    fn point(text: &str) -> Result<Self, String> {
        let plain = Marking::plain_form(text);
        let (above, below) = plain.split_once('/').unwrap_or((&plain, "1"));
        let denominator = below.trim().parse().ok().filter(|&denominator: &u32| denominator > 0);
        let denominator =
            denominator.ok_or_else(|| format!("{} is not a fraction such as 1/3", quoted(text.trim())))?;
        let value = match above.trim().split_once(' ').filter(|_| denominator > 1) {
            None => Decimal::parse(above)?,
            Some((units, part)) => {
                let part = Decimal::parse(part)?;
                Decimal::parse(units)?.times(denominator).plus(if units.starts_with('-') {
                    part.negated()
                } else {
                    part
                })
            }
        };
        Ok(Self { low: value, high: value, denominator })
    }

    /// Brings both ranges to one denominator.
    fn beside(self, other: Self) -> Result<(Self, Self), String> {
        if self.denominator == other.denominator {
            return Ok((self, other));
        }
        let denominator =
            self.denominator.checked_mul(other.denominator).ok_or("the denominators are too large")?;
        let raised =
            |range: Self, by| Self { low: range.low.times(by), high: range.high.times(by), denominator };
        Ok((raised(self, other.denominator), raised(other, self.denominator)))
    }

    /// Its middle, a colon, and how far its ends are from that.
    pub fn with_tolerance(self) -> String {
        let Self { low, high, denominator } = self;
        let (middle, tolerance) = (low.plus(high).half(), high.plus(low.negated()).half());
        match (denominator, low == high) {
            (1, _) => format!("{middle}:{tolerance}"),
            (_, true) => format!("{middle}/{denominator}:0"),
            _ => format!("{middle}/{denominator}:{:.12}", tolerance.to_f64() / f64::from(denominator)),
        }
    }

    /// Its ends, as near as binary comes.
    pub fn ends(self) -> [f64; 2] {
        [self.low, self.high].map(|end| end.to_f64() / f64::from(self.denominator))
    }

    /// The range that the two make up, if they overlap.
    pub fn joined(self, other: Self) -> Result<Option<Self>, String> {
        let (one, other) = self.beside(other)?;
        let joined = Self { low: one.low.min(other.low), high: one.high.max(other.high), ..one };
        Ok((one.low <= other.high && other.low <= one.high).then_some(joined))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::questions::TypedKey;

    #[test]
    fn the_ends_are_exact() {
        let cases = [
            ("0.3 ± 0.1", "0.2", "0.4"),
            ("1/3 ± 0.01", "0.97/3", "1.03/3"),
            ("-1 1/2 ± 10%", "-3.3/2", "-2.7/2"),
            ("1/3..1/2", "2/6", "3/6"),
            ("٤½", "9/2", "9/2"),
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
            let expected = TypedKey::Number { low: low.into(), high: high.into() };
            assert_eq!(Range::parse(key).map(TypedKey::from), Ok(expected), "{key}");
        }
    }

    #[test]
    fn what_is_doubtful_is_refused() {
        for key in [
            "",
            "1,000",
            "5..1",
            "1...5",
            "3±-1",
            "100,0000",
            "1/0",
            "1/2/3",
            "10³",
            "1e999",
            ".-5",
            "nan",
            "1234567890123456789",
        ] {
            assert!(Range::parse(key).is_err(), "{key}");
        }
    }
}
