//! Finds the columns whose cells are chosen options, and marks those against their keys.

use thetabox_core::format::USUAL_OPTIONS;
use thetabox_stats::responses::Coding;

use super::cells::option_with_text;
use super::item_column::{Holds, ItemColumn};
use super::part::Part;
use super::request::Request;
use super::tally::{CHOICE_SHIFT, Tally, add, seen};
use super::token::{self, LETTERS, NUMBERS, RIGHT, WRONG};
use crate::Result;
use crate::error::ResponsesError;

/// Survey software writes 7, 8, 9 or 99 for no answer.
const FIRST_MISSING_CODE: u8 = 7;

#[derive(Debug, Clone, Copy)]
pub struct Key {
    pub right: u8,
    options: u8,
}

/// The key of each column whose cells are chosen options.
pub fn find(part: &Part, tallies: &[Tally], request: &Request<'_>) -> Result<Vec<Option<Key>>> {
    let key = |column: &ItemColumn| match column.holds {
        Holds::Codes | Holds::OptionText => key_of(&column.item, request),
        _ => Ok(None),
    };
    let mut keys = part.columns.iter().map(key).collect::<Result<Vec<_>>>()?;
    let mut keyed = [0; token::RESPONSES];
    tallies.iter().zip(&keys).filter(|(_, key)| key.is_some()).for_each(|(tally, _)| add(&mut keyed, tally));
    let count = |tokens: &[u8]| tokens.iter().map(|&token| u64::from(keyed[usize::from(token)])).sum::<u64>();
    let options: u64 =
        seen(&keyed).filter(|token| !matches!(*token, 0 | 1 | WRONG | RIGHT)).map(|it| count(&[it])).sum();
    let has_key_coding =
        |column: usize| matches!(request.coding(&part.columns[column].item), Some(Coding::Key(_)));
    if seen(&keyed).eq([1])
        && let Some(column) =
            (0..keys.len()).find(|&it| keys[it].is_some() && tallies[it][1] > 0 && has_key_coding(it))
    {
        return Err(part.cell_error(column, 1, ResponsesError::AllOnes));
    }
    if request.options.cells.is_none() {
        check_verdicts(part, tallies, request)?;
        check_option_text(part, tallies, request)?;
    }
    // Marked responses may come with the items' keys as well; a stray 2 among them does not make them options.
    if options == 0 || (count(&[0]) > 0 && 10 * options < count(&[0, 1])) {
        keys.fill(None);
    }
    // Without the questions, the options are those up to the first gap before a code such as 9.
    let code =
        (FIRST_MISSING_CODE..NUMBERS).find(|&number| count(&[number]) > 0 && count(&[number - 1]) == 0);
    let usual = code.map_or(USUAL_OPTIONS as u8, |code| (code - 1).min(USUAL_OPTIONS as u8));
    let key =
        |(right, options): (u8, Option<u8>)| Key { right, options: options.unwrap_or(usual.max(right + 1)) };
    Ok(keys.into_iter().map(|found| found.map(key)).collect())
}

/// Among the options 4, 3, 2 and 1, the cell 3 could be the second or the third. Codes are taken at their word only
/// where more than a few of them are no option's text.
fn check_option_text(part: &Part, tallies: &[Tally], request: &Request<'_>) -> Result<()> {
    let (mut cells, mut texts, mut doubtful) = (0, 0, None);
    for (column, (known, tally)) in part.columns.iter().zip(tallies).enumerate() {
        let question = request.sheet_item(&known.item).filter(|question| !question.options.is_empty());
        for token in seen(tally).filter(|_| question.is_some() && known.holds == Holds::Codes) {
            let (count, cell) = (u64::from(tally[usize::from(token)]), request.tokeniser.spelled(token));
            cells += count;
            if let Some(option) = option_with_text(question, &cell) {
                texts += count;
                doubtful = doubtful.or((Some(option) != position(token)).then_some((column, token, cell)));
            }
        }
    }
    doubtful.filter(|_| 10 * texts >= 9 * cells).map_or(Ok(()), |(column, token, cell)| {
        Err(part.cell_error(column, token, ResponsesError::TextOrCode(cell)))
    })
}

/// Under a true/false question whose key is False, the cell TRUE could be the wrong answer or a mark for right. It is
/// taken for a mark only where other questions have such marks too.
fn check_verdicts(part: &Part, tallies: &[Tally], request: &Request<'_>) -> Result<()> {
    let mut tokeniser = request.tokeniser.clone();
    let mut doubtful = None;
    for (column, tally) in tallies.iter().enumerate() {
        let Some(mark) = seen(tally).find(|&token| matches!(token, WRONG | RIGHT)) else { continue };
        let name = &part.columns[column].item;
        let key = request.sheet_item(name).and_then(|item| item.options.get(usize::from(item.key?)));
        match key.map(|key| tokeniser.of(key)) {
            _ if part.columns[column].holds != Holds::Codes => {}
            Some(WRONG) => doubtful = doubtful.or(Some((column, mark))),
            Some(RIGHT) => {}
            _ => return Ok(()),
        }
    }

    doubtful.map_or(Ok(()), |(column, mark)| Err(part.cell_error(column, mark, ResponsesError::OptionOrMark)))
}

/// An item's key, and its number of options where the sheet has them.
fn key_of(name: &str, request: &Request<'_>) -> Result<Option<(u8, Option<u8>)>> {
    let sheet_item = request.sheet_item(name).filter(|item| item.options.len() <= USUAL_OPTIONS);
    let options = sheet_item.map(|item| item.options.len() as u8).filter(|&options| options > 0);
    let key = match (request.coding(name), sheet_item.and_then(|item| item.key)) {
        (Some(&Coding::Key(known)), Some(new)) if known != new => {
            return Err(
                ResponsesError::KeyChanged { item: name.into(), calibrated: known, given: new }.into()
            );
        }
        (Some(&Coding::Key(known)), _) => Some(known),
        (Some(Coding::Scores(values)), _) if values[..] != [0, 1] => None,
        (_, new) => new,
    };
    Ok(key.map(|key| (key, options)))
}

/// The option that a letter, or a number from 1, stands for.
fn position(token: u8) -> Option<u8> {
    if (LETTERS..WRONG).contains(&token) { Some(token - LETTERS) } else { token.checked_sub(1) }
}

impl Key {
    /// The score and choice of a token, which messages show as `cell`.
    pub fn mark(self, token: u8, cell: &str) -> Result<u8, ResponsesError> {
        if matches!(token, WRONG | RIGHT) {
            return Ok(u8::from(token == RIGHT));
        }
        let option = position(token)
            .filter(|&option| option < self.options)
            .ok_or_else(|| ResponsesError::NotAnOption(cell.into()))?;
        Ok(u8::from(option == self.right) | (option + 1) << CHOICE_SHIFT)
    }
}
