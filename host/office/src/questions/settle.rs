//! Checks the parts that an importer found, and gives equal keys one form.

use indexmap::IndexSet;
use thetabox_core::Arrangement;
use thetabox_core::format::{MAX_OPTIONS, MAX_PARTS};

use super::composite::{Composite, FULL_CREDIT, Options, Part, PartKey};
use super::{SheetItem, TypedKey};
use crate::content::{Content, Node, Remarks, Role};
use crate::limits;

/// What stands for a missing word that is answered below its question.
pub(super) const BLANK: &str = "_____";

impl SheetItem {
    /// Gives an item that has its question this key. One that every device can mark takes the plain form.
    pub(super) fn settle(&mut self, mut key: Composite, remarks: &Remarks) -> Result<(), String> {
        match key.parts.len() {
            0 => return Err("there is nothing to answer".into()),
            1..=MAX_PARTS => {}
            _ => return Err(limits::passed(MAX_PARTS, "parts")),
        }
        self.check_gaps(&key)?;
        self.rearrange(&mut key);
        let is_single = key.arrangement == Arrangement::Single;
        for part in &mut key.parts {
            match &mut part.key {
                PartKey::Typed(keys) => settle_typed(keys, key.is_all_or_nothing, remarks)?,
                PartKey::Options(options) => {
                    options.settle(key.is_all_or_nothing, is_single, remarks)?;
                    options.pinned = match key.arrangement {
                        Arrangement::Single => options.pinned & options.every(),
                        Arrangement::Gaps if options.pinned != 0 => options.every(),
                        _ => 0,
                    };
                }
            }
        }
        let unit = key.parts.iter().map(|part| part.weight).fold(0, greatest_divisor);
        for part in &mut key.parts {
            part.weight = part
                .weight
                .checked_div(unit)
                .map_or(1, |it| if key.is_all_or_nothing { it.min(1) } else { it });
        }
        let has_several = |part: &Part| part.options().is_some_and(|options| options.most > 1);
        key.is_all_or_nothing =
            key.totals()?.len() == 1 && (key.parts.len() > 1 || has_several(&key.parts[0]));
        match &key.parts[0].key {
            PartKey::Options(Options { options, credits, most: 1, pinned })
                if is_single && credits.iter().filter(|&&credit| credit > 0).count() == 1 =>
            {
                self.key = credits.iter().position(|&credit| credit > 0).map(|position| position as u8);
                (self.options, self.pinned) = (options.clone(), *pinned);
            }
            PartKey::Typed(keys)
                if is_single
                    && let [(only @ (TypedKey::Number { .. } | TypedKey::Text { .. }), _)] = &keys[..] =>
            {
                self.typed = Some(only.clone());
            }
            _ => {
                self.composite = Some(key);
                return Ok(());
            }
        }
        self.feedback.append(&mut key.parts[0].feedback);
        Ok(())
    }

    fn check_gaps(&self, key: &Composite) -> Result<(), String> {
        let gap = |node: &Node| if let Node::Gap(number) = node { Some(usize::from(*number)) } else { None };
        let parts = if key.arrangement == Arrangement::Gaps { key.parts.len() } else { 0 };
        let is_whole = self.question.descendants().filter_map(gap).eq(0..parts)
            && key.contents().flat_map(Content::descendants).all(|node| gap(node).is_none());
        match self.question.fault() {
            _ if is_whole => Ok(()),
            Some(fault) => Err(fault.into()),
            None => Err("a gap is in a place that is not shown".into()),
        }
    }

    fn rearrange(&mut self, key: &mut Composite) {
        let is_plain_row = |part: &Part| {
            part.options().is_some_and(|it| {
                it.most == 1 && it.credits.iter().filter(|&&credit| credit != 0).count() == 1
            })
        };
        // Other programs' matches have one right answer to a row and no penalty, but their gaps can have more.
        if key.arrangement == Arrangement::Match && !key.parts.iter().all(is_plain_row) {
            for (part, number) in key.parts.iter_mut().zip(0..) {
                let prompt = std::mem::take(&mut part.prompt);
                let line = prompt.nodes().iter().cloned().chain([Node::Text(" ".into()), Node::Gap(number)]);
                self.question = self.question.followed_by([Node::Group(Role::Paragraph, line.collect())]);
            }
            key.arrangement = Arrangement::Gaps;
        }
        if key.arrangement == Arrangement::Match {
            in_order_of_rows(&mut key.parts);
        }
        if let (Arrangement::Gaps, [Part { key: PartKey::Typed(_), .. }]) = (key.arrangement, &key.parts[..])
        {
            self.question = self.question.changed(&|node| {
                if let Node::Gap(_) = node {
                    *node = Node::Text(BLANK.into());
                }
            });
            key.arrangement = Arrangement::Single;
        }
    }
}

impl Options {
    fn every(&self) -> u32 {
        (1 << self.options.len()) - 1
    }

    fn settle(&mut self, is_all_or_nothing: bool, is_single: bool, remarks: &Remarks) -> Result<(), String> {
        match self.options.len() {
            0 | 1 => return Err("there is only one option".into()),
            2..=MAX_OPTIONS => self.most = self.most.min(self.options.len() as u8),
            _ => return Err(limits::passed(MAX_OPTIONS, "options")),
        }
        if self.options.iter().any(|option| option.is_empty()) {
            return Err("an option is empty".into());
        }
        let right = self.credits.iter().filter(|&&credit| credit > 0).count();
        if right == 0 {
            return Err("no option is right".into());
        }
        if self.most == 1 {
            if !self.credits.contains(&FULL_CREDIT) {
                return Err("no option earns full marks; give one 100%".into());
            }
            // A penalty is for guessing, which the model allows for in its own way.
            let is_lost =
                |credit: i32| credit < FULL_CREDIT && (is_all_or_nothing || (is_single && credit < 0));
            self.credits.iter_mut().filter(|credit| is_lost(**credit)).for_each(|credit| *credit = 0);
            return Ok(());
        }
        if right > self.most.into() {
            return Err("more options are right than may be ticked".into());
        }
        if is_all_or_nothing {
            self.credits.iter_mut().for_each(|credit| *credit = if *credit > 0 { 1 } else { -FULL_CREDIT });
        }
        let sum: i64 = self.credits.iter().map(|&credit| i64::from(credit.max(0))).sum();
        for credit in self.credits.iter_mut().filter(|credit| **credit > 0) {
            *credit = (f64::from(*credit) * f64::from(FULL_CREDIT) / sum as f64).round().max(1.0) as i32;
        }
        // Shares such as 33.33333% leave a trace over, which earns nothing.
        let (wrong, of_all) = (self.options.len() - right, self.credits.iter().sum::<i32>());
        if wrong == 0 {
            remarks.borrow_mut().push("every option is right, so ticking them all earns full marks");
        } else if of_all > FULL_CREDIT / 1000 && usize::from(self.most) == self.options.len() {
            remarks.borrow_mut().push(
                "ticking every option would have earned marks, so wrong options cost more than the file says",
            );
            let more = of_all.unsigned_abs().div_ceil(wrong as u32) as i32;
            self.credits
                .iter_mut()
                .filter(|credit| **credit <= 0)
                .for_each(|credit| *credit = (*credit - more).max(-FULL_CREDIT));
        }
        // A penalty that takes all that the shares make takes that trace too.
        let is_total = |credit: &&mut i32| **credit <= MAX_OPTIONS as i32 - FULL_CREDIT;
        self.credits.iter_mut().filter(is_total).for_each(|credit| *credit = -FULL_CREDIT);
        Ok(())
    }
}

/// Lists the answers of a match as its rows first use them, which is the only order that a list of pairs can keep.
fn in_order_of_rows(rows: &mut [Part]) {
    let count = rows[0].options().map_or(0, |it| it.options.len());
    let order: IndexSet<usize> =
        rows.iter().filter_map(Part::options).flat_map(Options::right).chain(0..count).collect();
    for row in rows {
        if let PartKey::Options(Options { options, credits, .. }) = &mut row.key {
            (*options, *credits) = order.iter().map(|&at| (options[at].clone(), credits[at])).unzip();
        }
    }
}

fn settle_typed(
    keys: &mut Vec<(TypedKey, i32)>,
    is_all_or_nothing: bool,
    remarks: &Remarks,
) -> Result<(), String> {
    let mut settled: Vec<(TypedKey, i32)> = Vec::new();
    for (key, credit) in keys.drain(..) {
        let credit = if is_all_or_nothing && credit < FULL_CREDIT { 0 } else { credit.max(0) };
        let last = settled.last_mut().filter(|(_, earlier)| *earlier == credit);
        match last.and_then(|(last, _)| last.joined(&key).map(|joined| *last = joined)) {
            Some(()) => {}
            None => settled.push((key, credit)),
        }
    }
    // Wrong answers after the last that earns something are there only for their feedback.
    settled.truncate(settled.iter().rposition(|(_, credit)| *credit > 0).ok_or("no answer is right")? + 1);
    if settled.iter().all(|(_, credit)| *credit < FULL_CREDIT) {
        return Err("no answer earns full marks; give one 100%".into());
    }
    if settled.iter().any(|(key, credit)| matches!(key, TypedKey::Pattern { .. }) && *credit > 0) {
        remarks
            .borrow_mut()
            .push("a * in an accepted answer stands for any text, as in Moodle; \\* is a star");
    }
    *keys = settled;
    Ok(())
}

fn greatest_divisor(one: u32, other: u32) -> u32 {
    if other == 0 { one } else { greatest_divisor(other, one % other) }
}
