//! The items that a panel can rate, and what each is worth.

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use thetabox_core::{Bank, Curve, ItemId, SittingId};
use thetabox_files::Progress;
use thetabox_files::text::fold;
use thetabox_stats::model::Model;
use thetabox_stats::responses::Coding;

use crate::Result;
use crate::capacity::HostSession;
use crate::exam::{Exam, suggestion};
use crate::pack::pack;
use crate::questions::ItemSheet;

#[derive(Debug, Clone)]
pub(super) struct RatedItem<'m> {
    /// The marks for each score from 0, or with no model for none and for all.
    pub marks: Vec<f64>,
    pub curve: Option<Curve<'m>>,
    /// The share of sittings that have it. It is 0 for an item that never counts.
    pub weight: f64,
    pub is_written: bool,
}

impl RatedItem<'_> {
    pub fn worth(marks: f64, weight: f64) -> Self {
        Self { marks: vec![0.0, marks], curve: None, weight, is_written: false }
    }

    pub fn full(&self) -> f64 {
        self.marks[self.marks.len() - 1]
    }
}

/// Every item, by name. It is empty if there is neither a model nor questions.
#[derive(Debug, Default)]
pub(crate) struct Rated<'m> {
    pub(super) items: IndexMap<String, RatedItem<'m>>,
    folded: HashMap<String, usize>,
}

impl<'m> Rated<'m> {
    pub fn of_model(model: &'m Model) -> Self {
        Self::new(model.items.iter().map(|known| {
            let (marks, curve) = (marks_of(&known.item.coding), known.scoring_curve());
            let weight = f64::from(curve.is_some());
            (known.item.name.clone(), RatedItem { marks, curve, weight, is_written: false })
        }))
    }

    /// The questions of the form that `exam` makes of them with no model.
    pub fn of_form(sheet: &ItemSheet, exam: &Exam, progress: Progress<'_>) -> Result<Self> {
        let ungraded = Exam { grades: Default::default(), ..exam.clone() };
        let packed = pack(None, Some(sheet), &ungraded, progress)?;
        let bank = &Bank::open(&packed.bytes)?;
        let asked: HashSet<ItemId> = HostSession::start(bank, SittingId([0; 16]))?.play_out().collect();
        // Questions that are drawn in each other's place are one pool.
        let by_topic = !(exam.draw.is_empty() && exam.topics.is_empty());
        let pool = |item| {
            if bank.form().varies() { Ok(bank.topic_of(item).filter(|_| by_topic)) } else { Err(item) }
        };
        let mut pools = HashMap::<_, (f64, f64)>::default();
        for item in bank.scored_items() {
            let (drawn, size) = pools.entry(pool(item)).or_default();
            (*drawn, *size) = (*drawn + f64::from(asked.contains(&item)), *size + 1.0);
        }
        let scored = |item: ItemId| {
            let ((drawn, size), marks) =
                (pools[&pool(item)], f64::from(bank.full_marks(item).hundredths) / 100.0);
            Some((bank.name(item)?, RatedItem::worth(marks, drawn / size)))
        };
        let mut scored: HashMap<&str, RatedItem<'_>> = bank.scored_items().filter_map(scored).collect();
        Ok(Self::new(sheet.items.iter().map(|row| {
            let item = match row.written.and_then(|terms| terms.marks) {
                Some(marks) => RatedItem { is_written: true, ..RatedItem::worth(marks.into(), 1.0) },
                None => scored.remove(&*row.name).unwrap_or(RatedItem::worth(1.0, 0.0)),
            };
            (row.name.clone(), item)
        })))
    }

    pub(super) fn new(items: impl Iterator<Item = (String, RatedItem<'m>)>) -> Self {
        let items: IndexMap<_, _> = items.collect();
        Self { folded: items.keys().map(|name| fold(name)).zip(0..).collect(), items }
    }

    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// The position of an item, whatever the case and width of its name.
    pub(super) fn position(&self, name: &str) -> Option<usize> {
        self.items.get_index_of(name).or_else(|| self.folded.get(&fold(name)).copied())
    }

    pub(super) fn advice(&self, name: &str) -> String {
        suggestion(name, self.items.keys().map(String::as_str))
    }

    /// The marks of a sitting, with or without its written questions.
    pub(crate) fn full_marks(&self, with_written: bool) -> f64 {
        let counted = self.items.values().filter(|item| with_written || !item.is_written);
        (100.0 * counted.map(|item| item.weight * item.full()).sum::<f64>()).round() / 100.0
    }
}

/// The marks for each of a calibrated item's scores, as its responses had them.
pub(super) fn marks_of(coding: &Coding) -> Vec<f64> {
    let stated: Vec<f64> = match coding {
        Coding::Scores(values) if values.len() > 2 => values.iter().map(|&value| value.into()).collect(),
        Coding::Marks(marks) => marks.iter().map(|&mark| mark.into()).collect(),
        _ => Vec::new(),
    };
    match stated[..] {
        [lowest, _, ..] if lowest >= 0.0 => stated,
        _ => (0..=coding.highest_score()).map(f64::from).collect(),
    }
}
