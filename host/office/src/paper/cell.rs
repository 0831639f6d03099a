//! One cell of typed answers. What could be read in two ways is refused, since nobody can ask the examinee again.

use thetabox_core::format::{PartKey, Parts};
use thetabox_core::{Arrangement, Error, Marking, Question, Reply};
use thetabox_files::text::{counted, fold, is_dash, quoted};
use thetabox_stats::responses::option_letter;

use super::parts::parts_of;
use super::spreadsheet::may_be_converted;

/// Stands for an answer that counts as wrong, as a scanner's mark for two filled circles does.
const SPOILT: &str = "*";
const OR_SPOILT: &str = "or * to count it as wrong";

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

/// Brackets settle a piece that would be refused as doubtful. Around any other they are part of the answer.
fn typed(piece: &str, keys: &[(Marking<'_>, i64)]) -> Result<String, String> {
    let inside = piece.strip_prefix(['[', '［']).and_then(|rest| rest.strip_suffix([']', '］']));
    let answer = match inside.filter(|inside| !is_credited(piece, keys) && doubt(inside, keys).is_some()) {
        Some(inside) => inside,
        None if let Some(doubt) = doubt(piece, keys) => {
            let bracketed = quoted(&format!("[{piece}]"));
            return Err(format!("{} {doubt}, or type {bracketed} if the examinee wrote it", quoted(piece)));
        }
        None if is_blank(piece) => return Ok(String::new()),
        None => piece,
    };
    let fault = match keys.iter().map(|&(key, _)| score(answer, key)).reduce(Result::or) {
        Some(Err(Error::NotANumber)) => "cannot be read as a number here; type it as a plain decimal,",
        Some(Err(_)) => "is longer than an answer can be; shorten it,",
        _ => return Ok(answer.into()),
    };
    Err(format!("{} {fault} {OR_SPOILT}", quoted(piece)))
}

/// Why the marks for `piece` may not be those for what the examinee wrote.
fn doubt(piece: &str, keys: &[(Marking<'_>, i64)]) -> Option<&'static str> {
    match (is_blank(piece), is_credited(piece, keys)) {
        (true, true) => Some("is both an answer here and the sign for none; leave it empty for no answer"),
        (false, false) if keys.iter().any(|&(key, credit)| credit > 0 && may_be_converted(piece, key)) => {
            Some("may be what a spreadsheet made of the answer; type it again in a cell formatted as text")
        }
        _ => None,
    }
}

fn is_credited(answer: &str, keys: &[(Marking<'_>, i64)]) -> bool {
    keys.iter().any(|&(key, credit)| credit != 0 && score(answer, key) == Ok(1))
}

fn score(answer: &str, marking: Marking<'_>) -> Result<u8, Error> {
    let question = Question { text: "", options: Default::default(), fixed: 0, marking, image: None };
    question.score(Reply::Typed(answer))
}
