//! From a model, questions and rules to the bank that devices read.

mod exam;
mod spelling;

pub use exam::{Choosing, Exam, Exposure, ReportingScale, Scoring, Share, Stop};
use thetabox_core::format::{Band, BankLayout, FileKind, ItemRecord, Table};
use thetabox_core::{Bank, Question, Rules};

use crate::model::{Drm, Model, OwnedTable};
use crate::tables::ItemSheet;
use crate::{Error, Progress, Result, files};

/// A bank, and what its maker should know about it.
#[derive(Debug, Clone, PartialEq)]
pub struct Packed {
    /// The contents of the bank's file.
    pub bytes: Vec<u8>,
    /// Items that were left out and rules that were filled in, in plain sentences.
    pub notes: Vec<String>,
}

/// Packs an exam.
pub fn pack(model: Option<&Model>, sheet: Option<&ItemSheet>, exam: &Exam, _: Progress) -> Result<Packed> {
    let model = model.ok_or(Error::Refused("there is no model".into()))?;
    let mut usable: Vec<_> = model
        .items
        .iter()
        .enumerate()
        .filter_map(|(at, item)| Some((at, item, item.usable_curve()?)))
        .collect();
    usable.sort_by(|x, y| Band::least_variance_of(&x.2).total_cmp(&Band::least_variance_of(&y.2)));
    let (mut bands, mut end) = (OwnedTable::default(), 0);
    for band in usable.chunk_by_mut(|x, y| x.2.discrimination() == y.2.discrimination()) {
        let least_variance = Band::least_variance_of(&band[0].2);
        band.sort_by(|x, y| x.2.difficulty().total_cmp(&y.2.difficulty()));
        end += band.len() as u16;
        let falloff = f32::from(band.iter().all(|item| item.2.highest_score() == 1));
        bands.push(Band { end, least_variance, falloff });
    }
    let (mut items, mut steps, mut ends) =
        (OwnedTable::default(), OwnedTable::default(), OwnedTable::default());
    let (mut questions, mut surprises) = (Vec::new(), OwnedTable::default());
    for (at, item, curve) in &usable {
        let parameters = item.parameters.as_ref().expect("it has a curve");
        let partial = curve.highest_score() > 1;
        items.push(ItemRecord {
            discrimination: curve.discrimination(),
            difficulty: curve.difficulty(),
            guessing: parameters.guessing,
            first_step: steps.view().len() as u32,
            steps: if partial { curve.highest_score() } else { 0 },
        });
        parameters.difficulties.view().iter().filter(|_| partial).for_each(|step| steps.push(step));
        if let Some(extra) = model.drm.as_ref().and_then(|drm| drm.item_surprises.view().get(*at)) {
            surprises.push(extra);
        }
        let row = sheet.and_then(|sheet| sheet.items.iter().find(|row| row.name == item.item.name));
        let options = || row.iter().flat_map(|row| &row.options).take(thetabox_core::MAX_OPTIONS);
        let question = Question {
            name: &item.item.name,
            text: row.map_or("", |row| &row.question),
            options: options().map(String::as_str).collect(),
            scores: options()
                .zip(0..)
                .map(|(_, at)| u8::from(row.and_then(|row| row.key) == Some(at)))
                .collect(),
        };
        questions = postcard::to_extend(&question, questions).expect("a vector grows");
        ends.push(questions.len() as u32);
    }
    let max_items = exam.stop.max_items.unwrap_or(30);
    let layout = BankLayout {
        title: &exam.title,
        model: model.kind,
        rules: Rules {
            min_items: exam.stop.min_items.unwrap_or(max_items.min(10)),
            max_items,
            target_se: exam.stop.se.unwrap_or(0.3),
            method: exam.scoring.method,
        },
        prior: model.population.prior()?,
        items: items.view(),
        steps: steps.view(),
        bands: bands.view(),
        question_ends: ends.view(),
        questions: Table::new(&questions),
        network: model.drm.as_ref().map(Drm::network),
        surprises: surprises.view(),
    };
    let bytes = files::sealed(FileKind::Bank, &layout)?;
    Bank::open(&bytes)?;
    Ok(Packed { bytes, notes: Vec::new() })
}
