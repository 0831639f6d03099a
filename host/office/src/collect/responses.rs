//! The collection as responses, for calibration, reports and later scores.

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use thetabox_core::format::USUAL_OPTIONS;
use thetabox_core::{Answer, Input, ItemId, StopReason};
use thetabox_files::tables::Table;
use thetabox_files::text::fold;
use thetabox_stats::responses::{Coding, Item, Mark, Responses, ResponsesBuilder};

use super::keys::item_names;
use super::{Collection, Sitting};
use crate::Result;
use crate::error::ResultsError;
use crate::pack::Codebook;

/// For each bank, the position among all items of each of its own that was asked or forfeited.
type Columns = Vec<Vec<Option<usize>>>;

/// For an item, by its bank and its position there, what each of its scores is among those of all banks.
type Steps = HashMap<(usize, usize), Vec<u8>>;

impl Collection<'_> {
    /// The marks in the sittings that count, pretest questions included, as `train` reads them. Questions that an
    /// examinee [forfeited](Responses::forfeited) stay so, and blanks that were handed in are wrong.
    pub fn responses(&self) -> Result<Responses> {
        self.gather_responses(false)
    }

    /// The same, with the option chosen in place of its mark. With the questions, `report` can check their keys.
    pub fn choices(&self) -> Result<Responses> {
        self.gather_responses(true)
    }

    fn gather_responses(&self, with_choices: bool) -> Result<Responses> {
        let has_cells = |sitting: &&Sitting| !sitting.answers.is_empty() || !sitting.forfeited.is_empty();
        let sittings: Vec<&Sitting> = self.counted().filter(has_cells).collect();
        let (items, columns, steps) = self.items_of(&sittings)?;
        // Tables of responses have letters for ten options, of which one is right.
        let mut has_letters = vec![true; items.len()];
        for (marker, columns) in self.banks.iter().zip(&columns).filter(|_| with_choices) {
            for (item, column) in
                marker.plain.items().zip(columns).filter_map(|(item, column)| Some((item, (*column)?)))
            {
                has_letters[column] &= marker
                    .question(item)
                    .is_some_and(|it| it.input() == Input::Choice && it.options.len() <= USUAL_OPTIONS);
            }
        }
        let mut builder = ResponsesBuilder::new(items);
        for own in sittings.chunk_by(|one, other| one.examinee == other.examinee) {
            let (mut answers, mut forfeited) = (Vec::new(), Vec::new());
            for sitting in own {
                let columns = &columns[sitting.bank];
                // A blank that was handed in was omitted, which tells of ability as a wrong answer does.
                let omitted =
                    sitting.forfeited.iter().filter(|_| sitting.stop_reason == StopReason::HandedIn);
                let omitted = omitted.map(|&item| Answer { item, option: None, score: 0 });
                answers.extend(sitting.answers.iter().copied().chain(omitted).filter_map(|it| {
                    let steps = steps.get(&(sitting.bank, it.item.index()));
                    let score = steps.and_then(|steps| steps.get(usize::from(it.score))).unwrap_or(&it.score);
                    Some((columns[it.item.index()]?, Answer { score: *score, ..it }))
                }));
                forfeited.extend(sitting.forfeited.iter().filter_map(|item| columns[item.index()]));
            }
            answers.sort_by_key(|&(column, _)| column);
            answers.dedup_by_key(|&mut (column, _)| column);
            forfeited.retain(|column| answers.binary_search_by_key(column, |answer| answer.0).is_err());
            forfeited.sort_unstable();
            forfeited.dedup();
            builder.push(&own[0].examinee, answers.iter().map(|&(column, answer)| (column, answer.score)));
            builder.forfeit(forfeited);
            if with_choices {
                builder.choose(
                    answers.iter().map(|&(column, answer)| answer.option.filter(|_| has_letters[column])),
                );
            }
        }
        Ok(builder.finish())
    }

    fn items_of(&self, sittings: &[&Sitting]) -> Result<(Vec<Item>, Columns, Steps)> {
        let (mut items, mut columns, mut own) = (IndexMap::new(), Columns::new(), HashMap::default());
        for (position, marker) in self.banks.iter().enumerate() {
            let mut column = vec![None; marker.plain.items().len()];
            for Sitting { answers, forfeited, .. } in
                sittings.iter().filter(|sitting| sitting.bank == position)
            {
                let asked = answers.iter().map(|answer| &answer.item).chain(forfeited);
                asked.for_each(|item| column[item.index()] = Some(0));
            }
            for (at, (Item { name, coding }, column)) in
                Codebook::items(&marker.plain)?.into_iter().zip(&mut column).enumerate()
            {
                let Some(column) = column else { continue };
                let is_calibrated =
                    marker.plain.model().is_some() && marker.plain.is_scored(ItemId(at as u16));
                let corrected = marker.corrected.get(&at).filter(|_| !is_calibrated);
                let coding =
                    corrected.map_or(coding, |it| it.scores.coding.clone().unwrap_or(Coding::Key(0)));
                // Marks, and not options, need no keys to be read back.
                let coding = if let Coding::Key(_) = coding { Coding::Scores(vec![0, 1]) } else { coding };
                let entry = items.entry(name.clone());
                *column = entry.index();
                let known = entry.or_insert_with(|| coding.clone());
                *known = joined(known, &coding).ok_or(ResultsError::ScoredDifferently(name))?;
                own.insert((position, at), coding);
            }
            columns.push(column);
        }
        if items.len() > usize::from(u16::MAX) {
            return Err(ResultsError::TooManyItems.into());
        }
        let steps = |((bank, at), coding): ((usize, usize), Coding)| {
            let (own, all) = (shares(&coding)?, shares(&items[columns[bank][at]?])?);
            Some(((bank, at), own.iter().map(|share| all.partition_point(|it| it < share) as u8).collect()))
        };
        let steps = own.into_iter().filter_map(steps).collect();
        Ok((items.into_iter().map(|(name, coding)| Item { name, coding }).collect(), columns, steps))
    }

    /// Whether an earlier run could have written `table` as its responses, before an item was dropped or a sitting
    /// was voided.
    pub(crate) fn covers(&self, table: &Table) -> bool {
        let items = item_names(self.banks.iter().map(|marker| &marker.plain));
        let ids =
            self.sittings.iter().flat_map(|sitting| sitting.former_ids.iter().chain([&sitting.examinee]));
        let ids: HashSet<String> = ids.map(|id| fold(id)).collect();
        let has_items = match table.header() {
            header if header == ["id", "item", "resp"] => table.rows().all(|row| items.contains(row.text(1))),
            [id, names @ ..] => id == "id" && names.iter().all(|name| items.contains(name.as_str())),
            [] => false,
        };
        has_items && table.rows().all(|row| ids.contains(&fold(row.text(0))))
    }
}

/// The share of the marks that each score stands for, if none is more than the whole.
fn shares(coding: &Coding) -> Option<Vec<Mark>> {
    match coding {
        Coding::Marks(marks) if marks.last() <= Some(&Mark::whole(1)) => Some(marks.clone()),
        Coding::Scores(scores) if *scores == [0, 1] => Some(vec![Mark::whole(0), Mark::whole(1)]),
        _ => None,
    }
}

/// A model knows only the shares that its examinees earned, so one question may have others in each bank.
fn joined(one: &Coding, other: &Coding) -> Option<Coding> {
    if one == other {
        return Some(one.clone());
    }
    let all = std::collections::BTreeSet::from_iter([shares(one)?, shares(other)?].concat());
    Some(Coding::Marks(all.into_iter().collect()))
}
