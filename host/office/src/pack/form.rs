//! What a fixed form draws for each sitting, in what order, and how the examinee moves through it.

use foldhash::HashMap;
use thetabox_core::format::{FormRules, Rules, Selection};
use thetabox_files::text::some_of;
use thetabox_stats::model::OwnedTable;

use super::blueprint::Blueprint;
use super::entries::encoded;
use super::entry::Entry;
use crate::Result;
use crate::error::BankError;
use crate::exam::{Exam, Navigation};
use crate::questions::{ItemSheet, SheetItem};

#[derive(Default)]
pub(super) struct Form {
    pub is_free: bool,
    least_answers: u16,
    written_after: OwnedTable<u16>,
    is_shuffled: bool,
    draws: Vec<u16>,
    /// The scored questions in each sitting, if `[draw]` decides that.
    pub length: Option<u16>,
}

fn refuse<T>(key: &str, fault: impl Into<String>) -> Result<T> {
    Err(BankError::rule(key, fault.into()).into())
}

impl Form {
    /// Reads `[draw]` and `shuffle_questions`.
    pub fn draw(
        exam: &Exam,
        selection: Selection,
        scored: &[Entry<'_>],
        blueprint: &Blueprint<'_>,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        let is_fixed = selection == Selection::Fixed;
        if exam.selection.shuffle_questions && !is_fixed {
            notes.push("an adaptive exam chooses its own order, so shuffle_questions does not apply".into());
        }
        let mut form = Self { is_shuffled: exam.selection.shuffle_questions && is_fixed, ..Self::default() };
        if exam.draw.is_empty() {
            return Ok(form);
        } else if !is_fixed {
            let fault = "[draw] is for fixed forms; set rule = \"fixed\" under [selection], or give an adaptive \
                         exam its shares under [topics]";
            return refuse("draw", fault);
        } else if !exam.topics.is_empty() {
            return refuse("draw", "[draw] and [topics] both say how many questions a topic gets; keep one");
        }
        form.draws = vec![FormRules::WHOLE; blueprint.names().count()];
        let mut length = scored.len();
        for (topic, &drawn) in &exam.draw {
            let position = blueprint.find("draw", topic)?;
            let pool: Vec<_> = scored.iter().filter(|it| blueprint.position(it) == Some(position)).collect();
            if form.draws[position] != FormRules::WHOLE {
                return refuse("draw", format!("[draw] has `{topic}` twice"));
            } else if usize::from(drawn) > pool.len() {
                let items = pool.len();
                return refuse(
                    "draw",
                    format!("[draw] asks for {drawn} of `{topic}`, which has {items} usable items"),
                );
            }
            form.draws[position] = drawn;
            length -= pool.len() - usize::from(drawn);
        }
        form.length = Some(length as u16);
        match exam.stop.max_items {
            _ if length == 0 => refuse("draw", "[draw] leaves no question to ask"),
            Some(most) if usize::from(most) != length => refuse(
                "max_items",
                format!(
                    "max_items is {most}, but [draw] and the topics that it leaves whole make {length}; remove it"
                ),
            ),
            _ => Ok(form),
        }
    }

    /// With no model to allow for it, a sitting that drew questions of fewer marks could not earn as much.
    pub fn check_marks(&self, scored: &[Entry<'_>], blueprint: &Blueprint<'_>, rules: &Rules) -> Result<()> {
        let is_sample =
            self.is_shuffled && self.length.is_none() && usize::from(rules.max_items) < scored.len();
        let mut pools = std::collections::BTreeMap::<_, Vec<_>>::new();
        for entry in scored {
            pools.entry(blueprint.position(entry).filter(|_| !is_sample)).or_default().push(entry);
        }
        for (topic, pool) in pools {
            let drawn = topic.and_then(|topic| self.draws.get(topic));
            let is_drawn = is_sample || drawn.is_some_and(|&drawn| (1..pool.len()).contains(&drawn.into()));
            let others =
                some_of(pool.iter().filter(|it| it.mark_units() != pool[0].mark_units()).map(|it| it.name));
            if is_drawn && !others.is_empty() {
                return refuse(
                    "draw",
                    format!(
                        "questions that are drawn in each other's place must be worth the same, and the marks of {others} \
                     differ from those of {}; give them equal marks, or topics of their own under [draw]",
                        pool[0].name
                    ),
                );
            }
        }
        Ok(())
    }

    /// A form is free unless the rules say otherwise, or need the answers one by one.
    pub fn settle_navigation(
        &mut self,
        exam: &Exam,
        rules: &Rules,
        sheet: Option<&ItemSheet>,
        scored: &[Entry<'_>],
        notes: &mut Vec<String>,
    ) -> Result<()> {
        let rows = sheet.map_or(&[][..], |sheet| &sheet.items);
        let has_two_clocks = exam.written.minutes.is_some()
            && !scored.is_empty()
            && rows.iter().any(|row| row.written.is_some());
        let obstacle = match rules.selection {
            Selection::Fixed if rules.may_stop_early() => Some("the exam may stop early"),
            Selection::Fixed => has_two_clocks.then_some("minutes under [written] divides the exam in two"),
            _ => Some("the exam is adaptive"),
        };
        self.is_free = match (exam.navigation, obstacle) {
            (Some(Navigation::Free), Some(obstacle)) => {
                return refuse("navigation", format!("navigation cannot be \"free\", as {obstacle}"));
            }
            (None, Some(obstacle)) if rules.selection == Selection::Fixed => {
                notes.push(format!("examinees cannot skip a question or go back, as {obstacle}"));
                false
            }
            (navigation, obstacle) => navigation != Some(Navigation::Forward) && obstacle.is_none(),
        };
        if self.is_free {
            self.least_answers = exam.stop.min_items.unwrap_or(0);
            self.written_after = self.written_after(rows, scored);
        }
        Ok(())
    }

    /// Where the order varies, a written question follows its passage's questions, or else all the others.
    fn written_after(&self, rows: &[SheetItem], scored: &[Entry<'_>]) -> OwnedTable<u16> {
        let ids: HashMap<&str, u16> = scored.iter().map(|entry| entry.name).zip(0..=u16::MAX).collect();
        let id = |row: &SheetItem| ids.get(&*row.name).copied();
        let after = |(at, row): (usize, &SheetItem)| {
            if !self.varies() {
                return rows[..at].iter().rev().find_map(id).unwrap_or(FormRules::FIRST);
            }
            let beside = rows.iter().filter(|other| row.passage.is_some() && other.passage == row.passage);
            beside.filter_map(id).next().unwrap_or(FormRules::LAST)
        };
        rows.iter().enumerate().filter(|(_, row)| row.written.is_some()).map(after).collect()
    }

    pub fn varies(&self) -> bool {
        self.is_shuffled || !self.draws.is_empty()
    }

    /// Its section, unless it is the bank's own order, forward only.
    pub fn bytes(&self) -> Option<Vec<u8>> {
        let Self { is_free, least_answers, is_shuffled, .. } = *self;
        let draws: OwnedTable<u16> = self.draws.iter().copied().collect();
        let (written_after, draws) = (self.written_after.view(), draws.view());
        (is_free || self.varies())
            .then(|| encoded(&FormRules { is_free, least_answers, written_after, is_shuffled, draws }))
    }
}
