//! The columns of feedback. No fault in one stops a table.

use thetabox_core::Arrangement;
use thetabox_files::tables::TableRow;
use thetabox_files::text::{self, fold};

use super::cells::Cells;
use crate::content::{Content, Markup, Node};
use crate::questions::{Comment, Occasion, PartKey, SheetItem, TypedKey};

/// Gives `item` the feedback in its row, whose pictures have been taken already.
pub(super) fn read(cells: &Cells<'_>, row: TableRow<'_>, item: &mut SheetItem) {
    let is_filled = |&&(_, column): &&(Occasion, usize)| {
        let folded = fold(row.text(column));
        !folded.is_empty() && !text::is_absent(&folded) && !text::is_dash(&folded)
    };
    let unreadable = |cause: &str| Occasion::Always.saying(Content::new(vec![Node::fault(cause)]));
    if cells.columns.feedback.iter().any(|&(_, column)| cells.had_pictures(row, column)) {
        let cause = "a picture in its cell is shown below the question instead; name its file in an <img>";
        item.feedback.push(unreadable(cause));
    }
    for (occasion, column) in cells.columns.feedback.iter().filter(is_filled) {
        let Ok((source, markup)) = cells.source(row, *column) else {
            let cause = "its cell's number format cannot be followed; format the cell as text";
            item.feedback.push(unreadable(cause));
            continue;
        };
        let read = |text: &str| cells.reader.quietly(|reader| reader.read(text.trim(), markup));
        let key = item.as_composite().filter(|_| occasion.is_of_part());
        match (occasion, key.as_ref().map(|key| (key.arrangement, &key.parts[0].key))) {
            (&Occasion::Chosen(option), Some((Arrangement::Match, _))) => {
                let rows = item.composite.iter_mut().flat_map(|key| &mut key.parts);
                match row_of_pair(cells, row, option).and_then(|number| rows.into_iter().nth(number)) {
                    Some(part) => part.feedback.push(Occasion::Missed.saying(read(&source))),
                    None => item.feedback.push(Occasion::untold().saying(read(&source))),
                }
            }
            (_, Some((Arrangement::Single, PartKey::Typed(keys)))) => {
                item.feedback.extend(on_typed(&source, keys, &read));
            }
            (_, Some((Arrangement::Gaps, _))) => item.feedback.push(Occasion::untold().saying(read(&source))),
            _ => item.feedback.push(occasion.clone().saying(read(&source))),
        }
    }
}

/// A pair with no first half is no row.
fn row_of_pair(cells: &Cells<'_>, row: TableRow<'_>, option: usize) -> Option<usize> {
    let is_row = |&column: &usize| {
        let pair = row.text(column);
        let prompt = pair.rsplit_once("->").or_else(|| pair.rsplit_once('→')).map_or("", |halves| halves.0);
        let markup = cells.markup(row).unwrap_or(Markup::Unmarked);
        !cells.reader.quietly(|reader| reader.read_option(prompt.trim(), markup)).is_empty()
    };
    let rows: Vec<bool> = cells.columns.options.iter().map(is_row).collect();
    let count = |rows: &[bool]| rows.iter().filter(|&&is_row| is_row).count();
    // A first half that is only a picture in its cell would put the count out.
    let is_sure = cells.columns.options.iter().all(|&column| !cells.had_pictures(row, column));
    (is_sure && *rows.get(option)?).then(|| count(&rows[..option]))
}

/// A cell such as `Lyon -> That is the third city.` The answer `*` is any that no earlier cell and no key names.
fn on_typed(cell: &str, keys: &[(TypedKey, i32)], read: &dyn Fn(&str) -> Content) -> Vec<Comment> {
    let Some((answer, text)) = cell.split_once("->").or_else(|| cell.split_once('→')) else {
        let cause = "on a typed answer, write the answer, then ->, and then the feedback";
        return vec![Occasion::Never(cause.into()).saying(read(cell))];
    };
    let key = |answer: &str| match keys[0].0.range() {
        Some(_) => TypedKey::number(answer),
        None => TypedKey::with_wildcards(answer, false),
    };
    let occasion = Occasion::of_typed(answer.trim(), &key);
    let named = keys.iter().filter(|(key, _)| answer.trim() == "*" && *key != TypedKey::anything());
    let named = named.map(|(key, _)| Occasion::Typed(key.clone()).saying(Content::default()));
    named.chain([occasion.saying(read(text))]).collect()
}
