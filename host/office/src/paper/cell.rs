//! One cell of typed answers. What could be read in two ways is refused, since nobody can ask the examinee again.

use std::sync::LazyLock;

use regex_lite::Regex;
use thetabox_core::format::{PartKey, Parts};
use thetabox_core::{Arrangement, Error, Marking, Question, Reply};
use thetabox_files::text::{self, counted, fold, is_dash, quoted};
use thetabox_stats::responses::option_letter;

use super::parts::parts_of;

/// Stands for an answer that counts as wrong, as a scanner's mark for two filled circles does.
const SPOILT: &str = "*";
const OR_SPOILT: &str = "or * to count it as wrong";

/// What spreadsheets make of `1/2`, `3-4` and `3:15`, in workbooks and in the CSV of several countries.
static DATE: LazyLock<Regex> = LazyLock::new(|| {
    let month = "(jan|feb|fév|m[aä]r|a[pbv]r|ma[iy]|jun|jul|jui|au[g]|ao[uû]|ago|sep|o[ck]t|nov|d[eéi][cz]|ene)[a-zû]*\\.?";
    let forms = [
        r"\d{1,4}[-/.]\d\d?[-/.]\d{2,4}( .*)?",
        r"\d{4}[-/]\d\d?[-/]\d",
        r"\d\d?:\d\d:00( [ap]m)?",
        r"(\d+年)?\d+月(\d+日)?",
        &format!(r"\d\d?(-|\. ?){month}(-\d+)?"),
        &format!(r"{month}[- ]\d\d"),
    ];
    Regex::new(&format!("^({})$", forms.join("|"))).expect("the pattern is valid")
});

/// The reply in `cell`, with a line for each part and options named by their letters in the bank. None if it is blank.
///
/// `orders` are those in which the question's lists were printed.
pub(super) fn read(
    cell: &str,
    question: &Question<'_>,
    orders: &[Vec<u8>],
) -> Result<Option<String>, String> {
    let parts = parts_of(question).map_err(|cause| cause.to_string())?;
    let pieces = split(cell, &parts)?;
    let line = |(piece, (_, key)): (&String, &(_, PartKey<'_>))| match key {
        PartKey::Options { list, most, .. } => {
            ticked(piece, orders.get(usize::from(*list)).map_or(&[], |order| order), *most)
        }
        PartKey::Typed(keys) => typed(piece, keys),
    };
    let mut lines = pieces.iter().zip(&parts.parts).map(line).collect::<Result<Vec<_>, _>>()?;
    if parts.arrangement == Arrangement::Order {
        // To put one thing in every place would otherwise always earn a share.
        let all = lines.clone();
        let is_repeated = |line: &&mut String| all.iter().filter(|other| other == line).count() > 1;
        lines.iter_mut().filter(is_repeated).for_each(String::clear);
    }
    Ok(lines.iter().any(|line| !line.is_empty()).then(|| lines.join("\n")))
}

fn is_blank(piece: &str) -> bool {
    let folded = fold(piece);
    folded.is_empty() || folded == SPOILT || is_dash(&folded)
}

fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || ",、，،;+&()".contains(letter)
}

/// A piece for each part. Line breaks part them if there are any, so that a piece can hold a semicolon.
fn split(cell: &str, parts: &Parts<'_>) -> Result<Vec<String>, String> {
    let count = parts.parts.len();
    if count == 1 {
        return Ok(vec![cell.replace('\n', " ")]);
    } else if is_blank(cell) {
        return Ok(vec![String::new(); count]);
    }
    let separators: &[char] = if cell.contains('\n') { &['\n'] } else { &[';', '；', '؛'] };
    let is_lettered = parts.parts.iter().all(|(_, key)| matches!(key, PartKey::Options { most: 1, .. }));
    let pieces: Vec<String> = if is_lettered && !cell.contains(separators) {
        fold(cell).chars().filter(|&letter| !is_separator(letter)).map(String::from).collect()
    } else {
        cell.split(separators).map(|piece| piece.trim().into()).collect()
    };
    match pieces.len() {
        found if found == count => Ok(pieces),
        found => Err(format!(
            "{} has {} for {count} parts; put ; between the parts, and - for one that is blank",
            quoted(cell),
            counted(found, "answer")
        )),
    }
}

fn ticked(piece: &str, order: &[u8], most: u8) -> Result<String, String> {
    if is_blank(piece) {
        return Ok(String::new());
    }
    let position = |letter: char| order.get((letter as usize).checked_sub('a' as usize)?).copied();
    let folded = fold(piece);
    let letters = folded.trim_end_matches('.').chars().filter(|&letter| !is_separator(letter));
    let positions: Option<Vec<u8>> = letters.map(position).collect();
    let Some(mut positions) = positions.filter(|positions| !positions.is_empty()) else {
        let last = option_letter(order.len().saturating_sub(1) as u8);
        return Err(format!(
            "{} is not among the letters A to {last}; type the letter, {OR_SPOILT}",
            quoted(piece)
        ));
    };
    positions.sort_unstable();
    if positions.array_windows().any(|[one, next]| one == next) {
        return Err(format!("{} has a letter twice; correct it, {OR_SPOILT}", quoted(piece)));
    } else if positions.len() > most.into() {
        let allowed = counted(most.into(), "letter");
        return Err(format!("{} has more than {allowed}; correct it, {OR_SPOILT}", quoted(piece)));
    }
    Ok(positions.into_iter().map(option_letter).collect())
}

fn typed(piece: &str, keys: &[(Marking<'_>, i64)]) -> Result<String, String> {
    let verdicts = || {
        keys.iter().map(|&(marking, _)| {
            let question = Question { text: "", options: Default::default(), fixed: 0, marking, image: None };
            question.score(Reply::Typed(piece))
        })
    };
    let is_listed = |key: &(Marking<'_>, i64)| texts(key.0).lines().any(|line| line == piece);
    if is_blank(piece) && !(is_dash(&fold(piece)) && keys.iter().any(is_listed)) {
        return Ok(String::new());
    } else if verdicts().any(|verdict| verdict == Ok(1)) {
        return Ok(piece.into());
    }
    let fault = match verdicts().reduce(Result::or) {
        _ if keys.iter().any(|&(key, _)| may_be_converted(piece, key)) => {
            "may be what a spreadsheet made of the answer; format the cell as text and type it again,"
        }
        Some(Err(Error::NotANumber)) => "cannot be read as a number here; type it as a plain decimal,",
        Some(Err(_)) => "is longer than an answer can be; shorten it,",
        _ => return Ok(piece.into()),
    };
    Err(format!("{} {fault} {OR_SPOILT}", quoted(piece)))
}

fn texts(key: Marking<'_>) -> &str {
    match key {
        Marking::Text { accepted, .. } | Marking::LiteralText { accepted, .. } => accepted,
        Marking::Pattern { pattern, .. } => pattern,
        Marking::Number { low, .. } => low,
        _ => "",
    }
}

/// Whether a spreadsheet could have turned an answer that `key` accepts into `piece`.
fn may_be_converted(piece: &str, key: Marking<'_>) -> bool {
    let (folded, number) = (fold(piece), text::number(piece));
    let value = |line: &str| match line.strip_suffix('%') {
        Some(percent) => text::number(percent.trim()).map(|percent| percent / 100.0),
        None => text::number(line),
    };
    let is_text = !matches!(key, Marking::Number { .. });
    // A date that has lost its format shows as its days since 1900.
    let is_day = number.is_some_and(|number| number.fract() == 0.0 && (40_000.0..60_000.0).contains(&number));
    matches!(&*folded, "#name?" | "#value!" | "#ref!" | "#div/0!")
        || texts(key).lines().any(|line| {
            (DATE.is_match(&folded) && line.contains(char::is_numeric))
                || (is_day && line.contains('/'))
                || (is_text && value(piece).is_some() && value(piece) == value(line))
        })
}
