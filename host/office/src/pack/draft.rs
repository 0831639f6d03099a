//! A bank's tables, encoded and waiting only for their exposure parameters.

use foldhash::HashMap;
use thetabox_core::format::{Band, BankFile, BankLayout, EnemyPair, ItemRecord, ItemShape, Rules, Surprise};
use thetabox_core::{Prior, Table};
use thetabox_stats::model::{Drm, Model, OwnedTable};

use super::blueprint::Blueprint;
use super::entries::encoded;
use super::entry::Entry;
use super::form::Form;
use super::passages::Passages;
use super::presentation::presentations;
use super::sections::Sections;
use super::wording::Wording;
use super::written::WrittenPart;
use super::{Codebook, OwnedEntries, framed};
use crate::Result;
use crate::exam::{Exam, Grades};

pub(super) struct Draft<'a> {
    pub rules: Rules,
    pub admissions: OwnedTable<u16>,
    /// Whether passages are taken as units.
    pub has_passages: bool,
    exam: &'a Exam,
    model: Option<&'a Model>,
    items: OwnedTable<ItemRecord>,
    shapes: OwnedTable<ItemShape>,
    scored: u16,
    steps: OwnedTable<f32>,
    bands: OwnedTable<Band>,
    item_topics: OwnedTable<u8>,
    topic_names: OwnedEntries,
    topic_weights: OwnedTable<u16>,
    enemies: OwnedTable<EnemyPair>,
    grade_names: OwnedEntries,
    cuts: OwnedTable<f32>,
    typed: u16,
    images: u16,
    secrets: OwnedEntries,
    surprises: OwnedTable<Surprise>,
    written: OwnedTable<u16>,
    written_seconds: u32,
    sections: Vec<u8>,
}

/// The items of a bank, in their final order, and how they are grouped.
pub(super) struct Contents<'c> {
    pub entries: &'c [Entry<'c>],
    pub bands: Vec<Band>,
    pub form: &'c Form,
    pub passages: &'c Passages<'c>,
    pub blueprint: &'c Blueprint<'c>,
    pub wording: &'c Wording<'c>,
    pub written: &'c WrittenPart<'c>,
}

impl<'a> Draft<'a> {
    pub fn new(
        exam: &'a Exam,
        model: Option<&'a Model>,
        rules: Rules,
        grades: &Grades,
        contents: Contents<'_>,
    ) -> Self {
        let Contents { entries, bands, form, passages, blueprint, wording, written } = contents;
        let mut steps = OwnedTable::default();
        let shapes: Vec<_> = entries.iter().map(|entry| shape(entry, &mut steps)).collect();
        let has_shapes = shapes.iter().any(|shape| *shape != ItemShape::default());
        let surprise =
            |entry: &Entry<'_>| model?.drm.as_ref()?.item_surprises.view().get(entry.calibrated?.0);
        let mut secrets = OwnedEntries::default();
        for entry in entries {
            secrets.push_secret(
                entry.name,
                &entry.wording.map(|row| wording.question(row, &entry.scores.thresholds)).unwrap_or_default(),
            );
        }
        secrets.push_secret("", &encoded(&Codebook::new(model, entries)));
        wording.media.iter().for_each(|file| secrets.push_secret("", &file.bytes));
        for &(row, terms) in &written.questions {
            secrets.push_secret(&row.name, &wording.written(row, terms));
        }
        let rows: Vec<_> =
            entries.iter().map(|entry| entry.wording).chain(written.rows().map(Some)).collect();
        let presentations = presentations(&rows, &wording.media);
        presentations.iter().for_each(|presentation| secrets.push_secret("", presentation));
        let mut sections = Sections::new(entries, &rows, form, passages);
        wording.practice.iter().for_each(|practice| practice.store(&mut secrets, &mut sections));
        let sections = sections.bytes(!presentations.is_empty());
        Self {
            rules,
            admissions: OwnedTable::default(),
            has_passages: passages.limits.is_some(),
            exam,
            model,
            items: entries.iter().map(record).collect(),
            shapes: shapes.into_iter().filter(|_| has_shapes).collect(),
            scored: entries.iter().filter(|entry| !entry.is_pretest()).count() as u16,
            steps,
            bands: bands.into_iter().collect(),
            item_topics: entries
                .iter()
                .map(|entry| blueprint.position(entry).map_or(u8::MAX, |at| at as u8))
                .collect(),
            topic_names: OwnedEntries::of(blueprint.names()),
            topic_weights: blueprint.weights.iter().copied().collect(),
            enemies: enemies(entries),
            grade_names: OwnedEntries::of(&grades.names),
            cuts: grades.cuts.iter().copied().collect(),
            typed: rows.iter().flatten().filter(|row| row.typed.is_some() || row.composite.is_some()).count()
                as u16,
            images: wording.media.len() as u16,
            secrets,
            surprises: entries.iter().filter_map(surprise).collect(),
            written: written.questions.iter().map(|(_, terms)| terms.limit).collect(),
            written_seconds: written.seconds,
            sections,
        }
    }

    pub fn has_enemies(&self) -> bool {
        !self.enemies.view().is_empty()
    }

    pub fn scored(&self) -> usize {
        self.scored.into()
    }

    pub fn bytes(&self) -> Result<Vec<u8>> {
        self.bytes_with(self.rules)
    }

    pub fn bytes_with(&self, rules: Rules) -> Result<Vec<u8>> {
        let layout = BankLayout {
            title: &self.exam.title,
            language: self.exam.language.as_deref().unwrap_or("en"),
            model: self.model.map(|model| model.kind),
            rules,
            prior: self.model.map_or(Ok(Prior::STANDARD), |model| model.population.prior())?,
            items: self.items.view(),
            shapes: self.shapes.view(),
            scored: self.scored,
            steps: self.steps.view(),
            bands: self.bands.view(),
            admissions: self.admissions.view(),
            item_topics: self.item_topics.view(),
            topic_names: self.topic_names.view(),
            topic_weights: self.topic_weights.view(),
            enemies: self.enemies.view(),
            grade_names: self.grade_names.view(),
            cuts: self.cuts.view(),
            typed: self.typed,
            images: self.images,
            network: self.model.and_then(|model| model.drm.as_ref()).map(Drm::network),
            surprises: self.surprises.view(),
            written: self.written.view(),
            written_seconds: self.written_seconds,
        };
        let version = if self.sections.is_empty() { 1 } else { 2 };
        let layout = [encoded(&layout), self.sections.clone()].concat();
        let file = BankFile { seal: Table::default(), layout: &layout, secrets: self.secrets.view() };
        framed(&file, version)
    }
}

fn record(entry: &Entry<'_>) -> ItemRecord {
    ItemRecord { discrimination: entry.curve().discrimination(), difficulty: entry.curve().difficulty() }
}

fn shape(entry: &Entry<'_>, steps: &mut OwnedTable<f32>) -> ItemShape {
    let (curve, mut shape) = (entry.curve(), ItemShape::default());
    match entry.calibrated.and_then(|(_, item)| item.parameters.as_ref()) {
        Some(parameters) if curve.highest_score() > 1 => {
            (shape.first_step, shape.steps) = (steps.view().len() as u32, curve.highest_score());
            parameters.difficulties.view().iter().for_each(|step| steps.push(step));
        }
        Some(parameters) => shape.guessing = parameters.guessing,
        None => {}
    }
    shape
}

fn enemies(entries: &[Entry<'_>]) -> OwnedTable<EnemyPair> {
    let ids: HashMap<&str, u16> = entries.iter().map(|entry| entry.name).zip(0..=u16::MAX).collect();
    let mut pairs = std::collections::BTreeSet::new();
    for (entry, item) in entries.iter().zip(0..=u16::MAX) {
        for &enemy in entry.enemies().filter_map(|name| ids.get(name)).filter(|&&enemy| enemy != item) {
            pairs.extend([(item, enemy), (enemy, item)]);
        }
    }
    pairs.into_iter().map(|(item, enemy)| EnemyPair { item, enemy }).collect()
}
