//! Turns slips in `exam.toml` into advice.

use crate::error::BankError;
use crate::{Error, Result};

/// Each section with its keys. The sections without any hold names of the user's own.
const SECTIONS: [(&str, &[&str]); 12] = [
    ("stop", &["min_items", "max_items", "se", "confidence", "min_information"]),
    ("selection", &["rule", "pretest_items", "shuffle_options", "shuffle_questions"]),
    ("exposure", &["max_rate", "band_rate", "randomesque"]),
    ("passages", &["min_questions", "max_questions", "max_passages"]),
    ("scoring", &["method", "unfinished"]),
    ("written", &["minutes"]),
    ("scale", &["mean", "sd"]),
    ("family", &["percentile", "compared_with", "message"]),
    ("topics", &[]),
    ("draw", &[]),
    ("grades", &[]),
    ("meanings", &[]),
];
const TOP_KEYS: [&str; 5] = ["title", "language", "minutes", "navigation", "practice"];

/// The candidate that `typed` is probably a slip for.
fn likeliest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let likeness = |candidate: &str| strsim::jaro_winkler(&typed.to_lowercase(), &candidate.to_lowercase());
    let best = candidates.into_iter().max_by(|one, other| likeness(one).total_cmp(&likeness(other)));
    best.filter(|candidate| likeness(candidate) > 0.75)
}

/// The end of a message that offers the likeliest candidate, if there is one.
pub(crate) fn suggestion<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    likeliest(typed, candidates).map(|likely| format!("; did you mean `{likely}`?")).unwrap_or_default()
}

pub(super) fn check_keys(file: &toml::Table) -> Result<()> {
    let top: Vec<&str> = TOP_KEYS.into_iter().chain(SECTIONS.map(|(section, _)| section)).collect();
    if let Some(key) = file.keys().find(|key| !top.contains(&key.as_str())) {
        return Err(unknown(key, "", &top));
    }
    for (section, known) in SECTIONS {
        let is_stray = |key: &str, value: &toml::Value| match known {
            // A line added at the end of the file would otherwise become a grade.
            [] => {
                home_of(key).is_some()
                    && (key.contains('_')
                        || key == "minutes"
                        || value.is_bool()
                        || ["navigation", "percentile", "message"].contains(&key) && value.is_str())
            }
            _ => !known.contains(&key),
        };
        let mut lines = file.get(section).and_then(toml::Value::as_table).into_iter().flatten();
        if let Some((key, _)) = lines.find(|(key, value)| is_stray(key, value)) {
            return Err(unknown(key, &format!(" under [{section}]"), known));
        }
    }
    Ok(())
}

fn home_of(key: &str) -> Option<String> {
    let section = SECTIONS.iter().find(|(_, keys)| keys.contains(&key));
    let top = TOP_KEYS.contains(&key).then(|| "at the top, before any [section]".to_owned());
    top.or(section.map(|(section, _)| format!("under [{section}]")))
}

fn unknown(key: &str, place: &str, known: &[&str]) -> Error {
    let advice = match (home_of(key), likeliest(key, known.iter().copied())) {
        (Some(home), _) => format!("it belongs {home}"),
        (None, Some(likely)) => format!("did you mean `{likely}`?"),
        (None, None) => format!("the keys there are {}", known.join(", ")),
    };
    BankError::rule(key, format!("there is no key `{}`{place}; {advice}", key.escape_debug())).into()
}

pub(crate) fn explain(text: &str, error: &toml::de::Error) -> Error {
    let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
    let number = before.matches('\n').count();
    let line = text.lines().nth(number).unwrap_or_default().trim();
    let advice = if line.contains(['“', '”', '‘', '’']) {
        "; use straight quotes"
    } else if line.contains('%') && !line.contains(['"', '\'']) {
        "; put a percentage in quotes, as in \"25%\""
    } else if !line.contains(['"', '\''])
        && line.split('=').next().is_some_and(|key| !key.is_ascii() || key.trim().contains(' '))
    {
        "; put a name with spaces or non-English letters in quotes"
    } else {
        ""
    };
    let (text, message) = (line.replace(char::is_control, " "), in_plain_words(error.message()) + advice);
    BankError::Syntax { line: number + 1, text, message }.into()
}

/// The parser names the Rust type that it expected.
fn in_plain_words(message: &str) -> String {
    let (found, wanted) = match message.rsplit_once("expected ") {
        Some((found, "f32")) => (found, "a number"),
        Some((found, "u16")) => (found, "a whole number from 0 to 65,535"),
        Some((found, "u8")) => (found, "a whole number from 0 to 255"),
        _ => return message.to_owned(),
    };
    format!("{found}expected {wanted}{}", if found.contains("string") { " without quotes" } else { "" })
}
