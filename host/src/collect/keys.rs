//! Keys that look wrong, and keys that were corrected after the exam.

use foldhash::HashMap;
use thetabox_core::{Bank, ItemId, MAX_OPTIONS, Marking, Question};

use super::{Collection, Marker, Sitting};
use crate::pack::shown_option;
use crate::tables::text::{option_letter, quoted};
use crate::tables::{ItemSheet, SheetItem};
use crate::{Error, Result};

/// Fewer examinees than this agree on a wrong answer too often by chance.
const FEWEST_AGREEING: usize = 6;

/// By the item's position in the bank.
pub(super) type Corrections<'a> = HashMap<usize, Question<'a>>;

/// The bank's questions that have another key in `sheet`, each with that key.
pub(super) fn corrections<'a>(
    bank: &Bank<'a>,
    sheet: &'a ItemSheet,
    dropped: &[String],
) -> Result<Corrections<'a>> {
    let rows: HashMap<&str, &SheetItem> = sheet.items.iter().map(|row| (&*row.name, row)).collect();
    let known: Vec<_> = bank.items().filter_map(|item| Some((item, *rows.get(bank.name(item)?)?))).collect();
    if known.is_empty() {
        return Err(Error::Refused(
            "--items has none of the bank's questions; give the file that was packed".into(),
        ));
    }
    let mut corrected = HashMap::default();
    for (item, row) in known {
        let Some((asked, marking)) = bank.question(item).zip(row.marking()) else { continue };
        if asked.marking == marking || dropped.contains(&row.name) {
            continue;
        }
        let question = Question { marking, ..asked.clone() };
        let refuse = |fault: &str| Err(Error::Refused(format!("item {} has a new key, {fault}", row.name)));
        let has_same_options =
            row.options.iter().map(|option| shown_option(option)).eq(asked.options.iter().copied());
        if row.question != asked.text || !has_same_options || question.input() != asked.input() {
            return refuse("but also another wording, options or type than was sat; change only the key");
        }
        if bank.model().is_some() && bank.is_scored(item) {
            return refuse("but was calibrated with the old one; --drop it, and train again for later exams");
        }
        corrected.insert(item.index(), question);
    }
    Ok(corrected)
}

/// How the abler half answered one question.
#[derive(Clone, Default)]
struct Tally {
    answered: usize,
    right: usize,
    chosen: [usize; MAX_OPTIONS],
}

impl Collection<'_> {
    /// Responses hold only marks, so this is the one place that sees which wrong option was chosen.
    pub(super) fn doubtful_keys(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for (position, marker) in self.banks.iter().enumerate() {
            let own = self.counted().filter(|sitting| sitting.bank == position);
            let mut ranked: Vec<(f32, &Sitting)> = own.filter_map(|it| Some((it.score?.value, it))).collect();
            ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
            let mut tallies = vec![Tally::default(); marker.plain.items().len()];
            for answer in ranked[..ranked.len().div_ceil(2)].iter().flat_map(|(_, sitting)| &sitting.answers)
            {
                let tally = &mut tallies[answer.item.index()];
                tally.answered += 1;
                tally.right += usize::from(answer.score > 0);
                if let Some(count) =
                    answer.option.and_then(|option| tally.chosen.get_mut(usize::from(option)))
                {
                    *count += 1;
                }
            }
            notes.extend(
                marker.plain.items().zip(&tallies).filter_map(|(item, tally)| marker.doubt(item, tally)),
            );
        }
        notes
    }
}

impl<'a> Marker<'a> {
    /// A question with the key that counts.
    pub(super) fn question(&self, item: ItemId) -> Option<Question<'a>> {
        self.corrected.get(&item.index()).cloned().or_else(|| self.plain.question(item))
    }

    fn doubt(&self, item: ItemId, &Tally { answered, right, chosen }: &Tally) -> Option<String> {
        let question = self.question(item)?;
        let (rival, count) = (0..).zip(chosen).max_by_key(|&(_, count)| count)?;
        let evidence = match question.marking {
            Marking::Key(key) if count >= FEWEST_AGREEING && 2 * count > answered && count >= 3 * right => {
                let option = |at: u8| {
                    Some(format!(
                        "{} ({})",
                        option_letter(at),
                        quoted(question.options.get(usize::from(at))?)
                    ))
                };
                format!("{count} chose {}, and {right} the key {}", option(rival)?, option(key)?)
            }
            Marking::Number { .. } | Marking::Text { .. }
                if right == 0 && answered >= 2 * FEWEST_AGREEING =>
            {
                "none gave it".into()
            }
            _ => return None,
        };
        let can_correct = self.plain.model().is_none() || !self.plain.is_scored(item);
        let remedy =
            if can_correct { "correct the question file and add --items FILE" } else { "--drop the item" };
        let name = quoted(self.plain.name(item)?);
        Some(format!(
            "check the key of {name}: of {answered} in the abler half, {evidence}. If it is wrong, {remedy}"
        ))
    }
}
