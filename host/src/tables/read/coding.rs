//! Works out how each item's cells become scores, and turns tokens into them.

use thetabox_core::{Curve, MAX_OPTIONS};

use super::Request;
use super::part::{Part, Tally};
use super::token::{self, LETTERS, NUMBERS, RIGHT, SKIPPED, WRONG, spelled};
use crate::tables::text::{option_letter, quoted};
use crate::tables::{Coding, Item, Mark};
use crate::{Error, Result};

/// Until the table is finished, a cell holds its score below this bit, and above it 1 + the option chosen.
pub const CHOICE_SHIFT: u8 = 4;
/// Survey software writes 7, 8, 9 or 99 for no answer.
const FIRST_MISSING_CODE: u8 = 7;

fn seen(tally: &Tally) -> impl DoubleEndedIterator<Item = u8> {
    (0..SKIPPED).filter(|&token| tally[usize::from(token)] > 0)
}

fn add(sum: &mut Tally, more: &Tally) {
    sum.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
}

/// A file with what its cells hold.
pub struct Tallied {
    pub part: Part,
    /// The position among all items of each column's.
    pub places: Vec<u16>,
    tallies: Vec<Tally>,
    /// For each column whose cells are chosen options: the key, and the number of options.
    keys: Vec<Option<(u8, u8)>>,
}

impl Tallied {
    pub fn new(part: Part, places: Vec<u16>, request: &Request<'_>) -> Result<Self> {
        let tallies = part.tallies();
        let mut keys =
            part.columns.iter().map(|column| key_of(&column.item, request)).collect::<Result<Vec<_>>>()?;
        let mut keyed = [0; token::RESPONSES];
        tallies
            .iter()
            .zip(&keys)
            .filter(|(_, key)| key.is_some())
            .for_each(|(tally, _)| add(&mut keyed, tally));
        let count =
            |tokens: &[u8]| tokens.iter().map(|&token| u64::from(keyed[usize::from(token)])).sum::<u64>();
        let options: u64 = seen(&keyed)
            .filter(|token| !matches!(*token, 0 | 1 | WRONG | RIGHT))
            .map(|it| count(&[it]))
            .sum();
        let has_key_coding =
            |column: usize| matches!(request.coding(&part.columns[column].item), Some(Coding::Key(_)));
        if seen(&keyed).eq([1])
            && let Some(column) = (0..keys.len()).find(|&it| tallies[it][1] > 0 && has_key_coding(it))
        {
            let doubt =
                "every response is 1, which could be a right answer or the first option; write TRUE or A";
            return Err(part.cell_error(column, 1, doubt));
        }
        check_verdicts(&part, &tallies, request)?;
        // Marked responses may come with the items' keys as well; a stray 2 among them does not make them options.
        if options == 0 || (count(&[0]) > 0 && 10 * options < count(&[0, 1])) {
            keys.fill(None);
        }
        // Without the questions, the options are those up to the first gap before a code such as 9.
        let code =
            (FIRST_MISSING_CODE..NUMBERS).find(|&number| count(&[number]) > 0 && count(&[number - 1]) == 0);
        let usual = code.map_or(MAX_OPTIONS as u8, |code| (code - 1).min(MAX_OPTIONS as u8));
        let keys = keys
            .into_iter()
            .map(|it| it.map(|(key, options)| (key, options.unwrap_or(usual.max(key + 1)))))
            .collect();
        Ok(Self { part, places, tallies, keys })
    }

    /// Replaces tokens by scores and choices, and columns by items.
    pub fn recode(&mut self, items: &[Item], request: &Request<'_>) -> Result<()> {
        let mut tables = vec![[0; token::RESPONSES]; self.tallies.len()];
        let mut is_identity = true;
        for (column, (tally, table)) in self.tallies.iter().zip(&mut tables).enumerate() {
            let item = &items[usize::from(self.places[column])];
            for token in seen(tally) {
                let cell = match self.keys[column] {
                    Some((key, options)) => chosen(token, key, options),
                    None => scored(token, item, request),
                };
                table[usize::from(token)] =
                    cell.map_err(|message| self.part.cell_error(column, token, &message))?;
                is_identity &= table[usize::from(token)] == token;
            }
            is_identity &= tally[usize::from(SKIPPED)] == 0;
        }
        if !is_identity {
            self.part.rows.translate(&tables);
        }
        self.part.rows.move_columns(&self.places);
        Ok(())
    }

    pub fn has_choices(&self) -> bool {
        self.keys.iter().any(Option::is_some)
    }
}

/// Under a true/false question whose key is False, the cell TRUE could be the wrong answer or a mark for right. It is
/// taken for a mark only where other questions have such marks too.
fn check_verdicts(part: &Part, tallies: &[Tally], request: &Request<'_>) -> Result<()> {
    let mut tokeniser = request.tokeniser.clone();
    let mut doubtful = None;
    for (column, tally) in tallies.iter().enumerate() {
        let Some(mark) = seen(tally).find(|&token| token >= WRONG) else { continue };
        let name = &part.columns[column].item;
        let key = request.sheet_item(name).and_then(|item| item.options.get(usize::from(item.key?)));
        match key.map(|key| tokeniser.of(key)) {
            Some(WRONG) => doubtful = doubtful.or(Some((column, mark))),
            Some(RIGHT) => {}
            _ if request.typed_key(name).is_some() => {}
            _ => return Ok(()),
        }
    }
    let doubt = "this could be the option chosen or a mark; write A and B for options, or 1 and 0 for marks";
    doubtful.map_or(Ok(()), |(column, mark)| Err(part.cell_error(column, mark, doubt)))
}

/// An item's key, and its number of options where the sheet has them.
fn key_of(name: &str, request: &Request<'_>) -> Result<Option<(u8, Option<u8>)>> {
    let sheet_item = request.sheet_item(name);
    let options = sheet_item.map(|item| item.options.len() as u8).filter(|&options| options > 0);
    let key = match (request.coding(name), sheet_item.and_then(|item| item.key)) {
        (Some(&Coding::Key(known)), Some(new)) if known != new => {
            let (name, known, new) = (quoted(name), option_letter(known), option_letter(new));
            return Err(Error::Refused(format!(
                "item {name} was calibrated with the key {known}, but the items file gives {new}; calibrate it \
                 afresh under a new name, or --ignore it"
            )));
        }
        (Some(&Coding::Key(known)), _) => Some(known),
        (Some(Coding::Scores(values)), _) if values[..] != [0, 1] => None,
        (_, new) => new,
    };
    Ok(key.map(|key| (key, options)))
}

fn chosen(token: u8, key: u8, options: u8) -> Result<u8, String> {
    let option = match token {
        WRONG | RIGHT => return Ok(u8::from(token == RIGHT)),
        LETTERS.. => Some(token - LETTERS),
        number => number.checked_sub(1),
    };
    let option = option.filter(|&option| option < options).ok_or_else(|| {
        let cell = spelled(token);
        format!("{cell} is not one of the options, which count from 1 or A; use --missing {cell} if it means not given")
    })?;
    Ok(u8::from(option == key) | (option + 1) << CHOICE_SHIFT)
}

fn scored(token: u8, item: &Item, request: &Request<'_>) -> Result<u8, String> {
    let values = match &item.coding {
        Coding::Scores(values) => &values[..],
        Coding::Key(_) => &[0, 1],
        Coding::Marks(marks) => {
            let score = marks.iter().position(|&mark| token < NUMBERS && mark == Mark::whole(token.into()));
            let remedy = "give a written question's marks in a table id,question,mark";
            let fault = || format!("{} is not one of this item's marks; {remedy}", spelled(token));
            return score.map(|score| score as u8).ok_or_else(fault);
        }
    };
    let score = match token {
        WRONG | RIGHT if values.len() == 2 => Some(usize::from(token == RIGHT)),
        0..NUMBERS => values.iter().position(|&value| value == i32::from(token)),
        _ => None,
    };
    score.map(|score| score as u8).ok_or_else(|| {
        let (cell, values) = (spelled(token), values.iter().map(i32::to_string).collect::<Vec<_>>().join(", "));
        let gpcm = if request.is_closed || request.options.partial_credit { "" } else { ", --model gpcm for partial credit" };
        match token {
            _ if request.is_typed(&item.name) => token::not_a_mark(&cell),
            LETTERS..WRONG => format!(
                "{cell} is a chosen option, but the item has no key; give keys with --items, or --ignore the column"
            ),
            _ => format!(
                "{cell} is not one of this item's scores ({values}); correct it, or use --missing {cell} if it means \
                 not given{gpcm}, --items for the keys to chosen options, or --ignore if the column is no item"
            ),
        }
    })
}

/// The coding of each of the items called `names`, from all the files' cells.
pub fn decide(names: Vec<String>, files: &[Tallied], request: &Request<'_>) -> Result<Vec<Item>> {
    let (mut tallies, mut keys) = (vec![[0; token::RESPONSES]; names.len()], vec![None; names.len()]);
    for file in files {
        for (column, &place) in file.places.iter().enumerate() {
            add(&mut tallies[usize::from(place)], &file.tallies[column]);
            keys[usize::from(place)] = keys[usize::from(place)].or(file.keys[column]);
        }
    }
    let mut overall = [0; token::RESPONSES];
    tallies
        .iter()
        .zip(&keys)
        .filter(|(_, key)| key.is_none())
        .for_each(|(tally, _)| add(&mut overall, tally));
    let above_one: u32 = overall[2..usize::from(NUMBERS)].iter().sum();
    // One or two higher scores among hundreds of 0 and 1 are slips of the keyboard.
    let has_partial_credit =
        request.options.partial_credit && (above_one > 2 || overall[0] + overall[1] < 200);
    let item = |((name, tally), key): ((String, &Tally), Option<(u8, u8)>)| {
        let coding = match (request.coding(&name), key) {
            (Some(known), _) => known.clone(),
            (None, Some((key, _))) => Coding::Key(key),
            (None, None) if has_partial_credit && !request.is_typed(&name) => {
                Coding::Scores(categories(&name, tally)?)
            }
            (None, None) => Coding::Scores(vec![0, 1]),
        };
        Ok(Item { name, coding })
    };
    names.into_iter().zip(&tallies).zip(keys).map(item).collect()
}

/// The values in use, without a code for no answer at the top: that is then reported as a bad cell.
fn categories(name: &str, tally: &Tally) -> Result<Vec<i32>> {
    let mut values: Vec<i32> = seen(tally).filter(|&token| token < NUMBERS).map(i32::from).collect();
    let is_even =
        values.len() > 2 && values.array_windows().all(|[low, high]| high - low == values[1] - values[0]);
    let is_code = |&[low, high]: &[i32; 2]| high - low >= 3 && matches!(high, 7..=9 | 66 | 77 | 88 | 96..);
    if let Some(last) = values.array_windows().position(is_code).filter(|_| !is_even) {
        values.truncate(last + 1);
    }
    match values[..] {
        [] | [0] => Ok(vec![0, 1]),
        [only] => Ok(vec![only - 1, only]),
        _ if values.len() > Curve::MAX_STEPS + 1 => Err(Error::Refused(format!(
            "{} has {} different scores, and an item can have {}; if it is no item, --ignore it",
            quoted(name),
            values.len(),
            Curve::MAX_STEPS + 1
        ))),
        _ => Ok(values),
    }
}
