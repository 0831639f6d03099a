//! A workbook's cell as its author saw it: `007`, `50%` and `3/4` are all stored as plain numbers.

use calamine::{Data, Style};

use crate::{limits, text};

/// What a number format does that changes a cell's meaning.
#[derive(Debug, Clone, Copy, Default)]
pub(super) enum Look {
    #[default]
    Plain,
    /// Padded with zeros to this many digits.
    Padded(usize),
    Percentage,
    /// A fraction with its whole part apart, as in `1 1/2`.
    MixedNumber,
    Fraction,
}

impl Look {
    pub fn of(style: &Style) -> Self {
        match format_code(style) {
            code if code.bytes().all(|byte| byte == b'0') => Self::Padded(code.len().min(limits::NAME_BYTES)),
            code if code.ends_with("0%") => Self::Percentage,
            code if code.contains("?/") && code.contains(' ') => Self::MixedNumber,
            code if code.contains("?/") => Self::Fraction,
            _ => Self::Plain,
        }
    }

    fn number(self, number: f64) -> String {
        match self {
            Self::Percentage => format!("{}%", Self::Plain.number(100.0 * number)),
            Self::Padded(width) if number.fract() == 0.0 => format!("{number:0width$}"),
            _ if number.fract() == 0.0 => (number + 0.0).to_string(),
            Self::MixedNumber if number.abs() > 1.0 => fraction(number.fract().abs())
                .map_or(number.to_string(), |part| format!("{} {part}", number.trunc())),
            Self::MixedNumber | Self::Fraction => fraction(number).unwrap_or(number.to_string()),
            // A sheet shows 15 digits, so 0.1 + 0.2 is 0.3.
            _ => format!("{number:.14e}").parse().unwrap_or(number).to_string(),
        }
    }
}

pub(super) fn format_code(style: &Style) -> &str {
    style.number_format.as_ref().map_or("", |format| &format.format_code)
}

/// The number as a fraction in lowest terms, if the denominator has at most three digits.
fn fraction(number: f64) -> Option<String> {
    let mut multiples = (2..1000).map(|denominator| (number * f64::from(denominator), denominator));
    let (numerator, denominator) =
        multiples.find(|(multiple, _)| (multiple - multiple.round()).abs() < 1e-9)?;
    Some(format!("{}/{denominator}", numerator.round()))
}

pub(super) fn shown(value: &Data, look: Look) -> String {
    match value {
        Data::Float(number) => look.number(*number),
        Data::Bool(truth) => if *truth { "TRUE" } else { "FALSE" }.to_owned(),
        Data::DateTime(time) => match time.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
        // This apostrophe is the user's own, so it needs one before it for the reader to take off.
        Data::String(text) if text.starts_with('\'') && text::needs_guard(text) => format!("'{text}"),
        other => other.to_string(),
    }
}
