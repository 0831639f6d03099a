//! Tells a wide table's items from the columns about its examinees.

use foldhash::HashSet;
use thetabox_files::tables::Header;
use thetabox_files::text::heading_key;
use thetabox_stats::responses::{Attribute, Reading};

use super::headings::{self, Detail};
use super::request::Request;
use super::sample::Sample;
use super::token::Tokeniser;
use crate::error::ResponsesError;
use crate::{Error, Result};

/// Whether a table is ids and nothing but items, although some are named like a total or a pupil's name: their cells
/// are marks, and the other items are not numbered either.
pub fn are_all_items(names: &[String], sample: &mut Sample<'_>) -> bool {
    let details = || (1..names.len()).filter_map(|column| Some((column, headings::detail(&names[column])?)));
    let is_belied = |(column, detail)| detail == Detail::Measure && sample.is_right_or_wrong(column);
    names[0] == "id"
        && details().any(is_belied)
        && !are_numbered(&names[1..])
        && details().all(|(column, detail)| detail != Detail::YesOrNo && sample.is_right_or_wrong(column))
        && (1..names.len()).all(|column| sample.is_mostly_scores(column))
}

/// Whether a wide table of ids and plain scores, which starts with these `rows`, would be read with all its items.
pub fn would_keep_items(names: &[String], rows: &[Vec<String>]) -> bool {
    let usual = [headings::FORM, headings::ITEM, &[Attribute::GROUP]].concat();
    let is_plain = |name: &String| headings::detail(name).is_none() && !usual.contains(&&*heading_key(name));
    let sample = &mut Sample { rows, tokeniser: Tokeniser::new(&Reading::default()) };
    // Moodle's `Q. 1 /0.50` would say that the scores are out of 0.5.
    names.iter().all(|name| !name.contains('/'))
        && (names[1..].iter().all(is_plain) || are_all_items(names, sample))
}

fn are_numbered<'n>(names: impl IntoIterator<Item = &'n String>) -> bool {
    names.into_iter().map(|name| if headings::stem(name).is_some() { 1 } else { -1 }).sum::<i64>() >= 0
}

/// The items among the `open` columns, which have no role yet. Those that are `known` are items whatever they hold.
pub fn find(
    header: &Header,
    open: Vec<usize>,
    is_known: impl Fn(usize) -> bool,
    sample: &mut Sample<'_>,
    request: &Request<'_>,
) -> Result<Vec<usize>> {
    let names = &header.headings;
    let (mut items, mut details, mut doubtful) = (Vec::new(), Vec::new(), Vec::new());
    for column in open {
        match headings::detail(&names[column]) {
            _ if is_known(column) => items.push(column),
            Some(detail) => details.push((column, detail)),
            None if sample.is_mostly_scores(column) => items.push(column),
            None => doubtful.push(column),
        }
    }
    // A column numbered like the items is one, however bad its cells are: they are then reported.
    let stems: HashSet<_> = items.iter().filter_map(|&column| headings::stem(&names[column])).collect();
    let is_numbered = |&column: &usize| {
        headings::stem(&names[column])
            .is_some_and(|it| stems.contains(&it) || (stems.is_empty() && names.len() > 1))
    };
    items.extend(doubtful.into_iter().filter(is_numbered));
    let total = sample.total_among(&items).filter(|&column| !is_known(column));
    items.retain(|&column| Some(column) != total);
    items.sort_unstable();

    // A model names its items, so only training can lose one.
    let have_words = !are_numbered(items.iter().map(|&column| &names[column]));
    let may_be_item = |&(column, detail): &(usize, Detail)| {
        (detail == Detail::Measure || (detail == Detail::Category && have_words))
            && sample.is_right_or_wrong(column)
    };
    match details.into_iter().filter(|_| !request.is_closed).find(may_be_item) {
        None => Ok(items),
        Some((column, _)) => Err(Error::at(header.place(header.line, column), ResponsesError::MaybeItem)),
    }
}
