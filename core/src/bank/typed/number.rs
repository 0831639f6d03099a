//! Numbers in decimal, with no floating point.

#[cfg(feature = "unicode")]
use alloc::{format, string::String};

use super::characters::plain;

/// The most significant digits that are compared.
const DIGITS: u32 = 18;
const LEAST_DIGITS: u64 = 10_u64.pow(DIGITS - 1);
/// Exponents are capped here, which is beyond any key's and cannot overflow an `i32`.
const LARGEST_EXPONENT: i32 = 1 << 24;

/// What to make of `1,500`, which is 1.5 in Paris and 1500 in London, and of `100,0000`, a million in Tokyo.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::bank) enum Comma {
    /// Such text is refused, so that the examinee is asked for it again.
    Ambiguous,
    /// The comma is a decimal point.
    Decimal,
}

/// A decimal number. The fields are in an order, and have signs, that make the derived order the numeric one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Decimal {
    sign: i8,
    magnitude: i32,
    digits: i64,
}

impl Decimal {
    /// Reads `-1.5`, `1,5`, `.5` or `1.5e-3`, and perhaps `3/2`. A full stop may follow.
    pub fn read(text: &str, comma: Comma, takes_fractions: bool) -> Option<Self> {
        let mut reader = Reader { next: None, rest: text.chars() };
        reader.advance();
        let (is_negative, mut size) = (reader.minus(), reader.size(comma)?);
        reader.skip_spaces();
        if takes_fractions && reader.takes('/') {
            reader.skip_spaces();
            size = size.over(reader.size(comma).filter(|divisor| divisor.digits > 0)?);
        }
        reader.takes('.');
        reader.skip_spaces();
        let (magnitude, digits) = (size.magnitude, size.digits as i64);
        reader.next.is_none().then_some(match is_negative {
            _ if digits == 0 => Self { sign: 0, magnitude: 0, digits },
            true => Self { sign: -1, magnitude: -magnitude, digits: -digits },
            false => Self { sign: 1, magnitude, digits },
        })
    }
}

/// A number without its sign: 0.`digits` × 10^`magnitude`, with exactly [`DIGITS`] digits unless it is zero.
#[derive(Clone, Copy)]
struct Size {
    magnitude: i32,
    digits: u64,
}

impl Size {
    /// Long division, which truncates, so that equal fractions give equal digits.
    fn over(self, divisor: Self) -> Self {
        let (mut rest, mut quotient) =
            (self.digits, Self { magnitude: self.magnitude - divisor.magnitude + 1, digits: 0 });
        while self.digits > 0 && quotient.digits < LEAST_DIGITS {
            quotient.digits *= 10;
            while rest >= divisor.digits {
                (rest, quotient.digits) = (rest - divisor.digits, quotient.digits + 1);
            }
            quotient.magnitude -= i32::from(quotient.digits == 0);
            rest *= 10;
        }
        quotient
    }
}

struct Reader<'t> {
    next: Option<char>,
    rest: core::str::Chars<'t>,
}

impl Reader<'_> {
    fn advance(&mut self) {
        self.next = self.rest.next().map(plain);
    }

    fn takes(&mut self, character: char) -> bool {
        let is_next = self.next == Some(character);
        if is_next {
            self.advance();
        }
        is_next
    }

    fn skip_spaces(&mut self) {
        while self.takes(' ') {}
    }

    fn digit(&mut self) -> Option<u32> {
        self.next?.to_digit(10).inspect(|_| self.advance())
    }

    /// Takes any sign, and says whether it was a minus.
    fn minus(&mut self) -> bool {
        self.skip_spaces();
        let is_minus = !self.takes('+') && self.takes('-');
        self.skip_spaces();
        is_minus
    }

    fn size(&mut self, comma: Comma) -> Option<Size> {
        let (mut digits, mut magnitude) = (0, 0);
        let (mut point, mut any, mut decimals) = (None, false, 0);
        loop {
            if let Some(digit) = self.digit() {
                if digits < LEAST_DIGITS {
                    digits = digits * 10 + u64::from(digit);
                }
                magnitude += i32::from(digits > 0) - i32::from(point.is_some());
                (any, decimals) = (true, decimals + u32::from(point.is_some()));
            } else if point.is_none() && matches!(self.next, Some('.' | ',')) {
                point = self.next;
                self.advance();
            } else {
                break;
            }
        }
        let may_group = point == Some(',') && matches!((decimals, magnitude), (3, 1..=3) | (4, 1..=4));
        if !any || (may_group && comma == Comma::Ambiguous) {
            return None;
        }
        if self.takes('e') || self.takes('E') {
            let (is_minus, mut exponent) = (self.minus(), self.digit()? as i32);
            while let Some(digit) = self.digit() {
                exponent = (exponent * 10 + digit as i32).min(LARGEST_EXPONENT);
            }
            magnitude += if is_minus { -exponent } else { exponent };
        }
        while (1..LEAST_DIGITS).contains(&digits) {
            digits *= 10;
        }
        Some(Size { magnitude, digits })
    }
}

/// Turns `-1 1/2` into `-3/2`, and leaves any other text as it is.
#[cfg(feature = "unicode")]
pub(super) fn without_whole_part(text: String) -> String {
    let improper = || {
        let (sign, unsigned) = text.strip_prefix('-').map_or(("", &*text), |rest| ("-", rest));
        let (above, below) = unsigned.trim_end_matches('.').split_once('/')?;
        let (whole, part) = above.trim().split_once(' ')?;
        let [whole, part, below] =
            [whole, part, below].map(|number| number.trim().parse::<u32>().ok().map(u64::from));
        Some(format!("{sign}{}/{}", whole? * below? + part?, below?))
    };
    improper().unwrap_or(text)
}

#[cfg(test)]
mod tests {
    extern crate std;
    use std::format;

    use proptest::prelude::*;

    use super::{Comma, Decimal};

    fn read(text: &str) -> Option<Decimal> {
        Decimal::read(text, Comma::Ambiguous, true)
    }

    #[test]
    fn a_number_is_read_however_it_is_typed() {
        for same in [
            &["1.5", "1,5", "+01.50", "１．５", "1。5", "15e-1", "0.015E+2", "1.5.", "3/2", "6 ／ 4"][..],
            &["-0.25", "−,25", "ー０，２５０", "-25e-2", "- 0.25", "-1/4"],
            &["0", "-0.0", "0e9", "0/7"],
            &["1234.567", "1234,567"],
        ] {
            assert!(same.iter().all(|text| read(text).is_some()), "{same:?}");
            assert!(same.iter().all(|text| read(text) == read(same[0])), "{same:?}");
        }
        for unclear in [
            "", "-", ".", "1,500", "1,234.5", "1 000", "100,0000", "1, 2", "3/0", "3/", "1/2/3", "5 cm",
            "1e", "1e+", "e1", "--1",
        ] {
            assert_eq!(read(unclear), None, "{unclear}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn numbers_are_ordered_as_floats_are(numbers in [(-2000..2000, -3..3), (-2000..2000, -3..3)]) {
            let texts = numbers.map(|(digits, exponent)| format!("{}e{exponent}", f64::from(digits) / 8.0));
            let [one, other] = texts.each_ref().map(|text| text.parse::<f64>().unwrap());
            let order = read(&texts[0]).unwrap().cmp(&read(&texts[1]).unwrap());
            prop_assert_eq!(Some(order), one.partial_cmp(&other));
        }

        #[test]
        fn fractions_are_ordered_as_their_cross_products_are(
            (a, b) in (-30..30_i64, 1..30_i64), (c, d) in (-30..30_i64, 1..30_i64), factor in 1..9999_i64,
        ) {
            let fraction = |above: i64, below: i64| read(&format!("{above}/{below}")).unwrap();
            prop_assert_eq!(fraction(a, b).cmp(&fraction(c, d)), (a * d).cmp(&(c * b)));
            prop_assert_eq!(fraction(a * factor, b * factor), fraction(a, b));
            prop_assert_eq!(Some(fraction(a, 8)), read(&format!("{}", a as f64 / 8.0)));
        }
    }
}
