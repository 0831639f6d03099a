//! Keys and marks that were corrected after the exam.

use foldhash::HashMap;
use thetabox_core::format::{OptionList, PartKey, Parts};
use thetabox_core::{Arrangement, Bank, Input, ItemId, Marking, Question, Reply};
use thetabox_stats::responses::{Coding, Mark};

use crate::Result;
use crate::content::Content;
use crate::error::ResultsError;
use crate::pack::{Codebook, Scores, Shuffling, encoded};
use crate::questions::SheetItem;

/// Corrections, by the item's position in the bank.
pub(super) type Corrections<'a> = HashMap<usize, Correction<'a>>;

#[derive(Clone)]
pub(super) struct Correction<'a> {
    key: Key<'a>,
    pub scores: Scores,
}

#[derive(Clone)]
enum Key<'a> {
    Plain(Marking<'a>),
    /// In postcard.
    Parts(Vec<u8>),
}

impl Correction<'_> {
    pub fn marking(&self) -> Marking<'_> {
        match &self.key {
            Key::Plain(marking) => *marking,
            Key::Parts(bytes) => Marking::Parts(bytes),
        }
    }
}

/// The corrections among `rows`, each of which has its item.
pub(super) fn among<'a>(
    bank: &Bank<'a>,
    rows: impl Iterator<Item = (ItemId, &'a SheetItem)>,
) -> Result<Corrections<'a>> {
    let (codings, mut corrections) = (Codebook::items(bank)?, Corrections::default());
    for (item, row) in rows {
        let Some(asked) = bank.question(item) else { continue };
        let refuse = |fault: fn(String) -> ResultsError| fault(row.name.clone());
        let packed_marks = Mark::nearest(f32::from(bank.full_marks(item)).into()).unwrap_or(Mark::whole(1));
        // A key with no question beside it says nothing of marks, unless it gives them.
        let states_marks = row.weight.is_some() || !row.question.is_empty();
        let calibrated =
            (bank.model().is_some() && bank.is_scored(item)).then(|| &codings[item.index()].coding);
        let is_the_row_s = calibrated.is_some() || (states_marks && bank.model().is_none());
        let full_marks = if is_the_row_s { Scores::full_marks(row) } else { packed_marks };
        let corrected = match (asked.marking, &row.composite) {
            (Marking::Parts(_), _) | (_, Some(_)) => in_parts(&asked, row, full_marks, calibrated),
            _ => plain(&asked, row, full_marks, calibrated),
        };
        let (correction, is_changed) = corrected.map_err(refuse)?;
        if is_changed || (calibrated.is_none() && full_marks != packed_marks) {
            corrections.insert(item.index(), correction);
        }
    }
    Ok(corrections)
}

/// A correction, and whether its key differs from the bank's.
type Corrected<'a> = Result<(Correction<'a>, bool), fn(String) -> ResultsError>;

fn plain<'a>(
    asked: &Question<'_>,
    row: &'a SheetItem,
    full_marks: Mark,
    calibrated: Option<&Coding>,
) -> Corrected<'a> {
    let Some(marking) = row.marking() else { return Err(ResultsError::EmptyKey) };
    let Ok(scores) = Scores::of(None, full_marks, calibrated) else {
        return Err(ResultsError::KeyIsCalibrated);
    };
    let question = Question { marking, ..asked.clone() };
    let accepts_more = only_accepts_more(asked.marking, marking);
    if as_packed_now(asked.marking) != marking || has_moved_key(row, asked) {
        if is_reworded(row, asked) || (question.input() != asked.input() && !accepts_more) {
            return Err(ResultsError::Reworded);
        } else if calibrated.is_some() && !accepts_more {
            return Err(ResultsError::KeyIsCalibrated);
        }
    }
    Ok((Correction { key: Key::Plain(marking), scores }, asked.marking != marking))
}

fn in_parts<'a>(
    asked: &Question<'_>,
    row: &SheetItem,
    full_marks: Mark,
    calibrated: Option<&Coding>,
) -> Corrected<'a> {
    let mut row = row.clone();
    if let (Some(_), [], Some(Parts { lists, .. })) = (row.key, &row.options[..], parts_of(asked)) {
        row.options = lists.iter().take(1).flat_map(|list| &list.options).map(|&text| text.into()).collect();
    }
    let row = &row;
    let Some(key) = row.as_composite() else { return Err(ResultsError::EmptyKey) };
    let Ok(scores) = Scores::of(Some(&key), full_marks, calibrated) else {
        return Err(ResultsError::KeyIsCalibrated);
    };
    let (before, now) = (parts_of(asked), key.packed("", scores.thresholds.clone(), Shuffling::Never));
    let Some((before, now)) = before.and_then(|before| with_lists_of(&before, &now).map(|now| (before, now)))
    else {
        return Err(ResultsError::Reworded);
    };
    let is_changed = before != now;
    let accepts_more = |(before, now): (&(_, PartKey<'_>), &(_, PartKey<'_>))| match (&before.1, &now.1) {
        (PartKey::Typed(before), PartKey::Typed(now)) => before.iter().all(|&(earlier, credit)| {
            now.iter()
                .any(|&(key, earned)| earned == credit && (key == earlier || only_accepts_more(earlier, key)))
        }),
        (before, now) => before == now,
    };
    if is_changed && !is_same_text(row, asked) {
        return Err(ResultsError::Reworded);
    } else if is_changed
        && calibrated.is_some()
        && !(before.thresholds == now.thresholds && before.parts.iter().zip(&now.parts).all(accepts_more))
    {
        return Err(ResultsError::KeyIsCalibrated);
    }
    Ok((Correction { key: Key::Parts(encoded(&now)), scores }, is_changed))
}

/// A plain question is one part whose credits are not known, and so differ from any.
fn parts_of<'q>(asked: &Question<'q>) -> Option<Parts<'q>> {
    let key = match (asked.marking, asked.input()) {
        (Marking::Parts(bytes), _) => return Parts::decode(bytes).ok(),
        (_, Input::Choice) => PartKey::Options { list: 0, most: 1, credits: Vec::new() },
        (marking, _) => PartKey::Typed(vec![(marking, 0)]),
    };
    let lists = Vec::from_iter(
        (!asked.options.is_empty()).then(|| OptionList { options: asked.options.to_vec(), fixed: 0 }),
    );
    Some(Parts { arrangement: Arrangement::Single, lists, parts: vec![("", key)], thresholds: Vec::new() })
}

/// The credits of `now` for the options as the bank has them, which is how replies name them. To correct a match or
/// an order is to list its options otherwise. None if they are not the same parts.
fn with_lists_of<'p>(before: &Parts<'p>, now: &Parts<'p>) -> Option<Parts<'p>> {
    let part = |((prompt, before_key), (now_prompt, now_key)): (
        &(&'p str, PartKey<'p>),
        &(&'p str, PartKey<'p>),
    )| {
        let key = match (before_key, now_key) {
            (PartKey::Typed(_), PartKey::Typed(_)) => now_key.clone(),
            (
                &PartKey::Options { list, most, .. },
                PartKey::Options { list: own, most: now_most, credits },
            ) if (most > 1) == (*now_most > 1) => {
                let (asked, listed) =
                    (&before.lists[usize::from(list)].options, &now.lists[usize::from(*own)].options);
                let only = |text: &&str| {
                    listed
                        .iter()
                        .position(|it| it == text)
                        .filter(|_| listed.iter().filter(|&it| it == text).count() == 1)
                };
                let positions: Option<Vec<usize>> = if asked == listed {
                    Some((0..asked.len()).collect())
                } else {
                    asked.iter().map(only).collect()
                };
                let credits = positions
                    .filter(|_| asked.len() == listed.len())?
                    .into_iter()
                    .map(|position| credits[position]);
                PartKey::Options { list, most, credits: credits.collect() }
            }
            _ => return None,
        };
        (prompt == now_prompt).then_some((*prompt, key))
    };
    let parts = before.parts.iter().zip(&now.parts).map(part).collect::<Option<_>>()?;
    let is_alike = before.arrangement == now.arrangement && before.parts.len() == now.parts.len();
    is_alike.then(|| Parts { parts, thresholds: now.thresholds.clone(), ..before.clone() })
}

/// A sheet of keys alone has no wording to differ.
fn is_same_text(row: &SheetItem, asked: &Question<'_>) -> bool {
    row.question.is_empty() || row.asked_text() == asked.text || row.question.was_packed_as(asked.text)
}

pub(super) fn is_reworded(row: &SheetItem, asked: &Question<'_>) -> bool {
    let is_same = |(option, asked): (&Content, &&str)| option.was_packed_as(asked);
    let has_same_options =
        row.options.len() == asked.options.len() && row.options.iter().zip(&asked.options).all(is_same);
    !is_same_text(row, asked)
        || !(row.options.is_empty() || has_same_options || asked.input() == Input::Parts)
}

/// Whether the key's letter now stands beside what was another option.
fn has_moved_key(row: &SheetItem, asked: &Question<'_>) -> bool {
    let Some(key) = row.key.map(usize::from) else { return false };
    let right = row.options.get(key).map(|option| &**option);
    right.is_some_and(|right| asked.options.get(key) != Some(&right) && asked.options.contains(&right))
}

/// The same key as `pack` now writes it.
fn as_packed_now(marking: Marking<'_>) -> Marking<'_> {
    match marking {
        Marking::LiteralText { accepted, match_case } => Marking::Text { accepted, match_case },
        other => other,
    }
}

/// Whether a typed key still accepts all that it did. The question is then the one that was calibrated.
fn only_accepts_more(asked: Marking<'_>, marking: Marking<'_>) -> bool {
    let corrected = Question { text: "", options: Default::default(), fixed: 0, marking, image: None };
    let accepts = |text: &str| corrected.score_stored(Reply::Typed(text)) == Ok(1);
    match as_packed_now(asked) {
        Marking::Number { low, high } => {
            accepts(low) && accepts(high) && (low == high || corrected.input() == Input::Number)
        }
        Marking::Text { accepted, match_case } => {
            matches!(corrected.marking, Marking::Text { match_case: now, .. } if match_case || !now)
                && accepted.lines().all(accepts)
        }
        _ => false,
    }
}
