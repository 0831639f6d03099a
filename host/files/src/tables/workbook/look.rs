//! A workbook's cell as its author saw it: `007`, `50%` and `3/4` are all stored as plain numbers.

use calamine::{Data, Style};

use crate::tables::Formatting;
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

fn format_code(style: &Style) -> &str {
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

/// What a whole cell's style shows that [`shown`] does not.
pub(super) fn lost(value: &Data, style: &Style) -> Vec<Formatting> {
    let (read, code) = (shown(value, Look::of(style)), format_code(style));
    let of_format = match value {
        Data::Empty => return Vec::new(),
        Data::Float(number) => match displayed(*number, code) {
            Some(displayed) => difference(&read, &displayed),
            None => (!shows_fraction(&read, code)).then_some(Formatting::NumberFormat),
        },
        Data::DateTime(_) => (code.replace('\\', "").trim_end_matches(";@") != "yyyy-mm-dd"
            || read.contains(':'))
        .then_some(Formatting::NumberFormat),
        _ => None,
    };
    let of_font = style.font.iter().flat_map(|font| {
        [
            font.has_underline().then_some(Formatting::Underline),
            font.has_strikethrough().then_some(Formatting::Strike),
            (font.is_bold() || font.is_italic()).then_some(Formatting::Emphasis),
        ]
    });
    of_font.chain([of_format]).flatten().collect()
}

/// How a number that is `read` differs from the one `displayed`, whose decimal mark may be a comma.
pub(super) fn difference(read: &str, displayed: &str) -> Option<Formatting> {
    let value = |text: &str| Some((text::number(text.trim_end_matches('%'))?, text.ends_with('%')));
    let is_same_number = [displayed.to_owned(), displayed.replace(',', "")]
        .iter()
        .any(|displayed| value(displayed).is_some_and(|number| Some(number) == value(read)));
    (read != displayed.replace(',', ".")).then_some(if is_same_number {
        Formatting::Digits
    } else {
        Formatting::NumberFormat
    })
}

/// A number in a format of digits alone, such as `#,##0.00`, `0.0%` or `0.00E+00`. Only the last comma is put in.
fn displayed(number: f64, code: &str) -> Option<String> {
    let section = match code.split(';').nth(1) {
        Some(negative) if number < 0.0 => {
            negative.trim_start_matches("[Red]").trim_start_matches('\\').strip_prefix('-')?
        }
        _ => code.split(';').next()?,
    };
    // `_` and the character after it are only padding.
    let pieces = section.split('_').enumerate().map(|(at, piece)| piece.get(at.min(1)..).unwrap_or(piece));
    let section = pieces.collect::<String>();
    let section = section.trim();
    if matches!(&*section.to_lowercase(), "" | "general" | "@") {
        return Some(Look::Plain.number(number));
    }
    let (digits, ending) = section.split_at(section.find(['%', 'E']).unwrap_or(section.len()));
    let (whole, decimals) = digits.split_once('.').unwrap_or((digits, ""));
    let places = decimals.len();
    if !whole.chars().all(|it| "#,0".contains(it))
        || !whole.ends_with('0')
        || decimals.contains(|it| !"0#".contains(it))
    {
        return None;
    }
    let (number, percent) = match ending {
        "" => (number, ""),
        "%" => (100.0 * number, "%"),
        "E+0" | "E+00" => return Some(format!("{number:.places$E}")),
        _ => return None,
    };
    let width = whole.matches('0').count() + usize::from(places > 0) + places;
    let mut text = format!("{number:0width$.places$}");
    let optional_zeros =
        text.bytes().rev().take(decimals.matches('#').count()).take_while(|&it| it == b'0').count();
    text.truncate(text.len() - optional_zeros);
    if whole.contains(',') && number.abs() >= 1000.0 {
        text.insert(text.find('.').unwrap_or(text.len()) - 3, ',');
    }
    Some(text + percent)
}

/// Whether a format such as `# ??/??` or `?/8` shows the fraction, or whole number, that was `read`.
fn shows_fraction(read: &str, code: &str) -> bool {
    let Some((_, allowed)) = code.split_once("?/") else { return false };
    match read.split_once('/') {
        Some((_, denominator)) if allowed.bytes().all(|byte| byte == b'?') => {
            denominator.len() <= allowed.len()
        }
        Some((_, denominator)) => denominator == allowed,
        None => code.contains(' ') && !read.contains('.'),
    }
}
