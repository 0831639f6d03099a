//! Adds marks to the same examinees' other responses, so that no answer is passed over unnoticed.

use foldhash::HashMap;
use thetabox_files::text::{counted, fold, listed};
use thetabox_stats::responses::rows::RowsBuilder;
use thetabox_stats::responses::{Coding, Item, Mark, Parts, Responses};

use super::{MarkCell, Verdict};
use crate::error::ResponsesError;
use crate::responses::Marks;
use crate::responses::request::Request;
use crate::responses::scale::{Scale, thresholds};
use crate::{Error, Result, limits};

/// An examinee's items and scores.
type Scores = Vec<(u16, u8)>;

impl Marks {
    pub(in crate::responses) fn join(&self, mut responses: Parts, request: &Request<'_>) -> Result<Parts> {
        if self.files.is_empty() {
            return Ok(responses);
        } else if self.cells.is_empty() && responses.rows.len() == 0 {
            return Err(Error::file(&self.files[0].0.path, "there are no marks below the header"));
        }
        self.check_all_marked()?;
        let mut scales = self.scales(&mut responses, request)?;
        let rows = self.rows(&mut responses)?;
        let mut added = vec![Scores::new(); responses.ids.len()];
        for (&(examinee, question), &cell) in &self.cells {
            let (scale, Some(mark)) = (&mut scales[question], cell.mark()) else { continue };
            let score = match cell.verdict {
                Verdict::Unanswered => 0,
                _ => scale.score(mark, 1).map_err(|fault| Error::at(self.place(cell), fault))?,
            };
            added[rows[examinee as usize]].push((scale.item, score));
        }
        let notes = self.notes(&responses, &rows, &scales);
        responses.account.notes.extend(notes);
        add_scores(responses, &added)
    }

    fn check_all_marked(&self) -> Result<()> {
        let mut unmarked = self.cells.iter().filter(|(_, cell)| cell.verdict == Verdict::Unmarked);
        let Some((&key, &cell)) = unmarked.next() else { return Ok(()) };
        let fault = ResponsesError::Unmarked { answer: self.describe(key), others: unmarked.count() };
        Err(Error::at(self.place(cell), fault))
    }

    /// Finds or adds each question's item.
    fn scales(&self, responses: &mut Parts, request: &Request<'_>) -> Result<Vec<Scale>> {
        let mut given = vec![Vec::new(); self.questions.len()];
        self.cells.iter().for_each(|(&(_, question), cell)| given[question].extend(cell.mark()));
        let mut scales = Vec::new();
        for ((folded, name), given) in self.questions.iter().zip(given) {
            let (known, in_sheet) = (request.known_position(name), request.sheet_item(name));
            let position = if request.is_closed {
                responses.account.absent_items = responses.account.absent_items.saturating_sub(1);
                known.ok_or_else(|| ResponsesError::MarksNotCalibrated(name.clone()))?
            } else if responses.items.iter().any(|item| fold(&item.name) == *folded) {
                return Err(ResponsesError::MarkedAndAnswered(name.clone()).into());
            } else if responses.items.len() == limits::ITEMS {
                return Err(ResponsesError::TooManyItems.into());
            } else {
                let name = in_sheet.map_or(name, |item| &item.name).clone();
                let fresh = || Item { name, coding: Coding::Marks(thresholds(given)) };
                responses.items.push(known.map_or_else(fresh, |known| request.known[known].clone()));
                responses.items.len() - 1
            };
            let available = in_sheet.and_then(|item| item.written?.marks).map(|it| Mark::whole(it.into()));
            scales.push(
                Scale::new(position as u16, &responses.items[position].coding, available)
                    .ok_or_else(|| ResponsesError::MarksForOptions(name.clone()))?,
            );
        }
        Ok(scales)
    }

    /// The row of each examinee who has marks. Those with no other responses get new ones.
    fn rows(&self, responses: &mut Parts) -> Result<Vec<usize>> {
        let (mut rows, mut unmarked) = (HashMap::default(), Vec::new());
        for (row, id) in responses.ids.iter().enumerate() {
            match self.ids.0.get_index_of(id) {
                None => unmarked.push(id),
                Some(examinee) if rows.insert(examinee, row).is_none() => {}
                Some(_) => return Err(ResponsesError::MarksForTwoPeople { id: id.into() }.into()),
            }
        }
        let ids = || self.ids.0.iter().map(|id| &**id).enumerate();
        let strangers: Vec<&str> = ids().filter(|(at, _)| !rows.contains_key(at)).map(|(_, id)| id).collect();
        if !strangers.is_empty() && !unmarked.is_empty() {
            return Err(ResponsesError::IdsDiffer {
                in_marks: listed(strangers),
                in_responses: listed(unmarked),
            }
            .into());
        }
        if !strangers.is_empty() && responses.rows.len() > 0 {
            responses
                .account
                .notes
                .insert(format!("with marks but no other responses: {}", listed(strangers)));
        }
        let row = |(examinee, id): (usize, &str)| {
            rows.get(&examinee).copied().unwrap_or_else(|| {
                responses.ids.push(id);
                responses.ids.len() - 1
            })
        };
        Ok(ids().map(row).collect())
    }

    fn notes(&self, responses: &Parts, rows: &[usize], scales: &[Scale]) -> Vec<String> {
        let count = |verdict| self.cells.values().filter(|cell| cell.verdict == verdict).count();
        let counts = [
            (count(Verdict::Unanswered), "empty answer", "with no mark counted as 0"),
            (count(Verdict::LeftOut), "answer", "marked as not given, and left out of the scores"),
            (self.overruled, "mark", "from the scorer replaced by a person's"),
        ];
        let mut notes: Vec<String> = (counts.into_iter().filter(|(count, ..)| *count > 0))
            .map(|(count, noun, fate)| format!("{} {fate}", counted(count, noun)))
            .collect();
        let mut lacking = vec![self.questions.len(); responses.ids.len()];
        self.cells.keys().for_each(|&(examinee, _)| lacking[rows[examinee as usize]] -= 1);
        let ids: Vec<&str> = responses.ids.iter().zip(lacking).filter(|it| it.1 > 0).map(|it| it.0).collect();
        if !ids.is_empty() {
            notes.push(format!("with no row for a written question, so scored without it: {}", listed(ids)));
        }
        notes.extend(scales.iter().zip(self.questions.values()).filter_map(|(scale, name)| scale.note(name)));
        notes
    }
}

impl MarkCell {
    fn mark(&self) -> Option<Mark> {
        match self.verdict {
            Verdict::Marked(mark) => Some(mark),
            Verdict::Unanswered => Some(Mark::whole(0)),
            Verdict::Unmarked | Verdict::LeftOut => None,
        }
    }
}

/// `added` has an entry for each id, and the ids past the last row are new.
fn add_scores(mut responses: Parts, added: &[Scores]) -> Result<Parts> {
    let (mut rows, mut choices) = (RowsBuilder::default(), Vec::new());
    for (row, added) in added.iter().enumerate() {
        let mut cells: Vec<_> =
            added.iter().map(|&(item, score)| (item, score, Responses::NO_CHOICE)).collect();
        if row < responses.rows.len() {
            let choice =
                |at: usize| responses.choices(row).map_or(Responses::NO_CHOICE, |choices| choices[at]);
            let own = responses.rows.get(row).iter().enumerate();
            cells.extend(own.map(|(at, (item, score))| (item as u16, score, choice(at))));
        }
        cells.sort_unstable();
        if let Some([(item, ..), _]) = cells.array_windows().find(|[one, next]| one.0 == next.0) {
            let (id, item) =
                (responses.ids.get(row).into(), responses.items[usize::from(*item)].name.clone());
            return Err(ResponsesError::ResponseAndMark { id, item }.into());
        }
        choices.extend(cells.iter().map(|cell| cell.2).filter(|_| !responses.choices.is_empty()));
        rows.push(cells.into_iter().map(|(item, score, _)| (item, score)));
    }
    for attribute in responses.attributes.iter_mut().filter(|it| it.of_row.len() < added.len()) {
        let unknown = attribute.levels.iter().position(String::is_empty).unwrap_or(attribute.levels.len());
        attribute.levels.resize(attribute.levels.len().max(unknown + 1), String::new());
        attribute.of_row.resize(added.len(), unknown as u32);
    }
    Ok(Parts { rows: rows.rows, choices, ..responses })
}
