//! Moodle's Aiken format: a question, options lettered from A, and a line `ANSWER: B`.

use thetabox_files::text::{fold, quoted};
use thetabox_stats::responses::{option_among, option_letter, option_position};

use super::found::{Answer, Found};
use super::listing::Listing;
use super::{Options, SheetItem};
use crate::content::{Markup, Reader};
use crate::limits;

pub(super) fn read(text: &str, reader: &Reader<'_>, listing: &mut Listing) {
    let (mut block, mut bytes) = (Vec::new(), 0);
    for (line, number) in text.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty()) {
        let Some(key) = answer(line) else {
            block.push((line, number));
            bytes += line.len();
            if bytes > limits::CELL_BYTES {
                let reason = limits::passed(limits::CELL_BYTES, "bytes before an `ANSWER:` line");
                return listing.refuse(format!("line {}", block[0].1), block[0].0, reason);
            }
            continue;
        };
        let (label, start) = block.first().copied().unwrap_or((line, number));
        let read = |markup| {
            question(&block, key, false, markup, reader)
                .or_else(|fault| question(&block, key, true, markup, reader).or(Err(fault)))
        };
        // A name is a digest of the question as it was typed.
        let added = read(Markup::Unmarked).and_then(|item| listing.take(item, read(Markup::Plain).ok()));
        added.unwrap_or_else(|reason| listing.refuse(format!("line {start}"), label, reason));
        block.clear();
        bytes = 0;
        if listing.is_full() {
            return;
        }
    }
    if let Some(&(label, start)) = block.first() {
        listing.refuse(
            format!("line {start}"),
            label,
            "no line such as `ANSWER: B` follows; add it, or remove this text".into(),
        );
    }
}

/// What follows the colon of an `ANSWER:` line.
pub(super) fn answer(line: &str) -> Option<&str> {
    let (word, key) = line.split_once([':', '：'])?;
    // A question may end in a line such as `Answer: ____`, so only Moodle's own capitals may have anything after them.
    let is_answer =
        word == "ANSWER" || (fold(word.trim()) == "answer" && option_position(key.trim()).is_some());
    is_answer.then(|| key.trim())
}

/// The text of a line that is lettered as the option at `position`. If it `may_be_tight`, no space need follow
/// the letter.
pub(super) fn option(line: &str, position: usize, may_be_tight: bool) -> Option<&str> {
    let (letter, text) = line.split_once(['.', ')', '．', '）'])?;
    // `A.D. 1066` is no option, but Japanese needs no space.
    let is_set_off = may_be_tight
        || !(line[letter.len()..].starts_with('.') && text.starts_with(|it: char| it.is_ascii_graphic()));
    let expected = option_letter(position.try_into().ok()?);
    (is_set_off && fold(letter).eq_ignore_ascii_case(expected)).then(|| text.trim())
}

/// The question in the numbered `lines` above an answer.
fn question<'t>(
    lines: &[(&'t str, usize)],
    key: &str,
    may_be_tight: bool,
    markup: Markup,
    reader: &Reader<'_>,
) -> Result<SheetItem, String> {
    let first_option = lines.iter().skip(1).position(|(line, _)| option(line, 0, may_be_tight).is_some());
    let first_option =
        first_option.ok_or("a question needs its text, then options that start `A. ` and `B. `")?;
    let (stem, lettered) = lines.split_at(first_option + 1);
    if let Some([_, (_, after)]) = stem.array_windows().find(|[above, below]| below.1 > above.1 + 1) {
        return Err(format!(
            "this text has no options; remove it, or the empty line that parts it from line {after}"
        ));
    }
    let text_of = |(position, &(line, number)): (usize, &(&'t str, usize))| match option(
        line,
        position,
        may_be_tight,
    ) {
        Some("") => Err(format!("the option in line {number} is empty")),
        Some(text) => Ok(text),
        None => Err(format!(
            "line {number} should start `{}. ` or `ANSWER: `; each option takes one line",
            option_letter(position.min(26) as u8)
        )),
    };
    let options: Vec<_> = lettered.iter().enumerate().map(text_of).collect::<Result<_, _>>()?;
    if options.len() < 2 {
        return Err("there is only one option".into());
    }
    let position = |letter: &str| {
        option_among(letter, options.len()).map(usize::from).filter(|_| !letter.contains(char::is_numeric))
    };
    // `ANSWER: A. Paris` repeats its option, and `ANSWER: A, C` has two.
    let repeated = (0..options.len())
        .find(|&at| option(key, at, true).is_some_and(|text| fold(text) == fold(options[at])));
    let letters = key.split([',', ' ', '、', ';']).filter(|letter| !letter.is_empty()).map(position);
    let right = repeated
        .map(|at| vec![at])
        .or_else(|| letters.collect())
        .filter(|right: &Vec<usize>| !right.is_empty());
    let right = right.ok_or_else(|| {
        format!(
            "the answer {} must be a letter from A to {}",
            quoted(key),
            option_letter(options.len() as u8 - 1)
        )
    })?;
    let question = reader.read(&stem.iter().map(|(line, _)| *line).collect::<Vec<_>>().join("\n"), markup);
    let options = options.iter().map(|option| reader.read_option(option, markup)).collect();
    let answer = Answer::single(if let [only] = right[..] {
        Options::with_right(options, only)
    } else {
        Options::several_right(options, &right)
    });
    Found { question, answer, marks: None, tags: Vec::new(), feedback: Vec::new() }.into_item(reader.remarks)
}
