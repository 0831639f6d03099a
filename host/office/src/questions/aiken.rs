//! Moodle's Aiken format: a question, options lettered from A, and a line `ANSWER: B`.

use thetabox_files::text::{fold, quoted};
use thetabox_stats::responses::{option_letter, option_position};

use super::SheetItem;
use super::listing::Listing;
use crate::limits;

pub(super) fn read(text: &str) -> Listing {
    let (mut listing, mut block, mut bytes) = (Listing::default(), Vec::new(), 0);
    for (line, number) in text.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty()) {
        let Some(key) = answer(line) else {
            block.push((line, number));
            bytes += line.len();
            if bytes > limits::CELL_BYTES {
                listing.refuse(
                    block[0].1,
                    block[0].0,
                    &limits::passed(limits::CELL_BYTES, "bytes before an `ANSWER:` line"),
                );
                return listing;
            }
            continue;
        };
        let (label, start) = block.first().copied().unwrap_or((line, number));
        match question(&block, key) {
            Ok(item) => listing.add(start, item),
            Err(fault) => listing.refuse(start, label, &fault),
        }
        block.clear();
        bytes = 0;
        if listing.is_full() {
            break;
        }
    }
    if let Some(&(label, start)) = block.first() {
        listing.refuse(start, label, "no line such as `ANSWER: B` follows; add it, or remove this text");
    }
    listing
}

/// What follows the colon of an `ANSWER:` line.
pub(super) fn answer(line: &str) -> Option<&str> {
    let (word, key) = line.split_once([':', '：'])?;
    // A question may end in a line such as `Answer: ____`, so only Moodle's own capitals may have anything after them.
    let is_answer =
        word == "ANSWER" || (fold(word.trim()) == "answer" && option_position(key.trim()).is_some());
    is_answer.then(|| key.trim())
}

/// The text of a line that is lettered as the option at `position`.
pub(super) fn option(line: &str, position: usize) -> Option<&str> {
    let (letter, text) = line.split_once(['.', ')', '．', '）'])?;
    // `A.D. 1066` is no option, but Japanese needs no space.
    let is_set_off =
        !(line[letter.len()..].starts_with('.') && text.starts_with(|it: char| it.is_ascii_graphic()));
    let expected = option_letter(position.try_into().ok()?);
    (is_set_off && fold(letter).eq_ignore_ascii_case(expected)).then(|| text.trim())
}

/// The question in the numbered `lines` above an answer.
fn question(lines: &[(&str, usize)], key: &str) -> Result<SheetItem, String> {
    let first_option = lines.iter().skip(1).position(|(line, _)| option(line, 0).is_some());
    let first_option =
        first_option.ok_or("a question needs its text, then options that start `A. ` and `B. `")?;
    let (stem, lettered) = lines.split_at(first_option + 1);
    if let Some([_, (_, after)]) = stem.array_windows().find(|[above, below]| below.1 > above.1 + 1) {
        return Err(format!(
            "this text has no options; remove it, or the empty line that parts it from line {after}"
        ));
    }
    let text_of = |(position, &(line, number)): (usize, &(&str, usize))| match option(line, position) {
        Some("") => Err(format!("the option in line {number} is empty")),
        Some(text) => Ok(text.to_owned()),
        None => Err(format!(
            "line {number} should start `{}. ` or `ANSWER: `; each option takes one line",
            option_letter(position.min(26) as u8)
        )),
    };
    let options: Vec<_> = lettered.iter().enumerate().map(text_of).collect::<Result<_, _>>()?;
    if options.len() < 2 {
        return Err("there is only one option".into());
    }
    let is_letter = !key.contains(char::is_numeric);
    let position =
        option_position(key).filter(|&position| is_letter && usize::from(position) < options.len());
    let position = position.ok_or_else(|| {
        format!(
            "the answer {} must be one letter, from A to {}",
            quoted(key),
            option_letter(options.len() as u8 - 1)
        )
    })?;
    let question = stem.iter().map(|(line, _)| *line).collect::<Vec<_>>().join("\n");
    Ok(SheetItem { question, options, key: Some(position), ..SheetItem::default() })
}
