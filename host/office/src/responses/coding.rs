//! Works out how each item's cells become scores, and turns tokens into them.

use thetabox_core::Curve;
use thetabox_stats::responses::{Account, Coding, Item, Mark};

use super::item_column::Holds;
use super::keys::{self, Key};
use super::part::Part;
use super::request::Request;
use super::scale::{Scale, thresholds};
use super::tally::{FORFEIT, Tally, add, seen};
use super::token::{self, FORFEITED, FRACTIONS, LETTERS, NUMBERS, RIGHT, SKIPPED, WRONG};
use crate::Result;
use crate::error::ResponsesError;

/// A file with what its cells hold.
pub struct Tallied {
    pub part: Part,
    /// The position among all items of each column's.
    pub places: Vec<u16>,
    tallies: Vec<Tally>,
    keys: Vec<Option<Key>>,
}

impl Tallied {
    pub fn new(part: Part, places: Vec<u16>, request: &Request<'_>) -> Result<Self> {
        let tallies = part.tallies();
        let keys = keys::find(&part, &tallies, request)?;
        Ok(Self { part, places, tallies, keys })
    }

    /// Replaces tokens by scores and choices.
    pub fn recode(&mut self, items: &[Item], request: &Request<'_>, account: &mut Account) -> Result<()> {
        let mut tables = vec![[0; token::RESPONSES]; self.tallies.len()];
        let mut is_identity = true;
        for (column, (tally, table)) in self.tallies.iter().zip(&mut tables).enumerate() {
            let item = &items[usize::from(self.places[column])];
            let mut scale = scale(item, self.part.columns[column].holds);
            for token in seen(tally) {
                let answers = tally[usize::from(token)] as usize;
                let cell = match (self.keys[column], scale.as_mut().zip(request.tokeniser.mark(token))) {
                    (Some(key), _) => key.mark(token, &request.tokeniser.spelled(token)),
                    (None, Some((scale, mark))) => scale.score(mark, answers),
                    (None, None) => scored(token, item, request),
                };
                table[usize::from(token)] =
                    cell.map_err(|fault| self.part.cell_error(column, token, fault))?;
                is_identity &= table[usize::from(token)] == token;
            }
            table[usize::from(FORFEITED)] = FORFEIT;
            is_identity &= tally[usize::from(SKIPPED)..] == [0, 0];
            account.notes.extend(scale.and_then(|scale| scale.note(&item.name)));
        }
        if !is_identity {
            self.part.rows.translate(&tables);
        }
        Ok(())
    }

    pub fn has_choices(&self) -> bool {
        self.keys.iter().any(Option::is_some)
    }

    pub fn has_forfeits(&self) -> bool {
        self.tallies.iter().any(|tally| tally[usize::from(FORFEITED)] > 0)
    }
}

/// Marks lie on a scale, where one between two steps counts as the lower. Scores must be known ones.
fn scale(item: &Item, holds: Holds) -> Option<Scale> {
    let most = matches!(holds, Holds::PointsOutOf(_)).then_some(Mark::whole(1));
    match &item.coding {
        Coding::Key(_) if holds.is_points() => Scale::new(0, &Coding::Scores(vec![0, 1]), most),
        coding if holds.is_points() || matches!(coding, Coding::Marks(_)) => Scale::new(0, coding, most),
        _ => None,
    }
}

fn scored(token: u8, item: &Item, request: &Request<'_>) -> Result<u8, ResponsesError> {
    let values = if let Coding::Scores(values) = &item.coding { &values[..] } else { &[0, 1] };
    let score = match token {
        WRONG | RIGHT if values.len() == 2 => Some(usize::from(token == RIGHT)),
        0..NUMBERS => values.iter().position(|&value| value == i32::from(token)),
        _ => None,
    };
    score.map(|score| score as u8).ok_or_else(|| {
        let cell = request.tokeniser.spelled(token);
        match token {
            _ if request.is_typed(&item.name) => ResponsesError::NotRightOrWrong(cell),
            LETTERS..WRONG => ResponsesError::NoKey(cell),
            _ => ResponsesError::NotAScore {
                cell,
                scores: values.iter().map(i32::to_string).collect::<Vec<_>>().join(", "),
                may_be_partial_credit: !request.is_closed && !request.options.partial_credit,
            },
        }
    })
}

/// What all the files hold of one item.
#[derive(Clone)]
struct Evidence {
    tally: Tally,
    key: Option<Key>,
    is_points: bool,
}

/// The coding of each of the items called `names`, from all the files' cells.
pub fn decide(names: Vec<String>, files: &[Tallied], request: &Request<'_>) -> Result<Vec<Item>> {
    let mut items = vec![Evidence { tally: [0; token::RESPONSES], key: None, is_points: false }; names.len()];
    for file in files {
        for (column, &place) in file.places.iter().enumerate() {
            let item = &mut items[usize::from(place)];
            add(&mut item.tally, &file.tallies[column]);
            item.key = item.key.or(file.keys[column]);
            item.is_points |= file.part.columns[column].holds.is_points();
        }
    }
    let mut overall = [0; token::RESPONSES];
    items.iter().filter(|item| item.key.is_none()).for_each(|item| add(&mut overall, &item.tally));
    let others: u32 = (2..NUMBERS).chain(FRACTIONS..SKIPPED).map(|token| overall[usize::from(token)]).sum();
    // One or two other scores among hundreds of 0 and 1 are slips of the keyboard.
    let has_partial_credit = request.options.partial_credit && (others > 2 || overall[0] + overall[1] < 200);
    let item = |(name, Evidence { tally, key, is_points }): (String, &Evidence)| {
        let marks = |tokens: std::ops::Range<u8>| {
            seen(tally)
                .filter(move |token| tokens.contains(token))
                .filter_map(|token| request.tokeniser.mark(token))
        };
        let coding = match (request.coding(&name), key) {
            (Some(known), _) => known.clone(),
            (None, Some(key)) => Coding::Key(key.right),
            (None, None) if *is_points => of_points(thresholds(marks(0..SKIPPED).collect())),
            (None, None) if has_partial_credit && !request.is_typed(&name) => {
                let values = categories(&name, tally)?;
                match marks(FRACTIONS..SKIPPED).next() {
                    None => Coding::Scores(values),
                    Some(_) => {
                        let whole = marks(0..values.last().map_or(0, |&highest| highest as u8 + 1));
                        Coding::Marks(thresholds(whole.chain(marks(FRACTIONS..SKIPPED)).collect()))
                    }
                }
            }
            (None, None) => Coding::Scores(vec![0, 1]),
        };
        Ok(Item { name, coding })
    };
    names.into_iter().zip(&items).map(item).collect()
}

/// A question with no part marks is right or wrong, like any other.
fn of_points(steps: Vec<Mark>) -> Coding {
    if steps == [Mark::whole(0), Mark::whole(1)] { Coding::Scores(vec![0, 1]) } else { Coding::Marks(steps) }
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
        _ if values.len() > Curve::MAX_STEPS + 1 => {
            Err(ResponsesError::TooManyScores { item: name.into(), scores: values.len() }.into())
        }
        _ => Ok(values),
    }
}
