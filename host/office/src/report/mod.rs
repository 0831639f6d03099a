//! A diagnosis as one HTML file, which works offline and prints well.

mod figures;
pub(crate) mod tables;

use std::collections::HashMap;

use figures::{Band, Figures};
use rayon::prelude::*;
use serde::Serialize;
use thetabox_files::page;
use thetabox_files::page::plot::Figure;
use thetabox_files::text::fixed;
use thetabox_stats::diagnose::{Concern, Diagnosis, Dif, DifComparison, Finding, ItemStatistics};
use thetabox_stats::model::{Flag, Group, Model};
use thetabox_stats::responses::Responses;

use crate::Result;
use crate::questions::ItemSheet;

const TEMPLATE: &str = concat!(
    include_str!("../../assets/report/calibration.html"),
    include_str!("../../assets/report/calibration-tables.html")
);
const EXAMINEES_SHOWN: usize = 20;
/// How many comparisons the page lists for each DIF column, besides the flagged ones.
const COMPARISONS_SHOWN: usize = 15;

/// A [`Diagnosis`] with what it was made from.
///
/// ```
/// use thetabox_stats::diagnose::{Options, diagnose};
/// use thetabox_office::report::CalibrationReport;
/// # let (model, responses) = &thetabox_stats::synthetic::sample();
///
/// let diagnosis = &diagnose(model, responses, &Options::default(), thetabox_files::Progress::Hidden)?;
/// let page = CalibrationReport { title: "Fractions", model, responses, diagnosis, sheet: None }.to_html()?;
/// assert!(page.starts_with("<!doctype html>"));
/// # Ok::<(), thetabox_office::Error>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub struct CalibrationReport<'a> {
    /// The page's heading.
    pub title: &'a str,
    /// The model that was diagnosed.
    pub model: &'a Model,
    /// The responses that it was diagnosed on.
    pub responses: &'a Responses,
    /// The result.
    pub diagnosis: &'a Diagnosis,
    /// The questions' wording. A page made with it gives the exam away.
    pub sheet: Option<&'a ItemSheet>,
}

#[derive(Serialize)]
struct Page<'a> {
    title: &'a str,
    kind: String,
    notes: Vec<String>,
    converged: bool,
    calibration_groups: &'a [Group],
    examinees: usize,
    items_read: usize,
    responses: usize,
    diagnosis: &'a Diagnosis,
    notices: Vec<Notice<'a>>,
    items: Vec<ItemView<'a>>,
    precision: [Figure; 2],
    map: [Figure; 2],
    bands: Vec<Band>,
    histograms: Vec<Figure>,
    dif: Vec<DifView<'a>>,
    unusual_count: usize,
    unusual: Vec<ExamineeView<'a>>,
}

#[derive(Serialize)]
struct Notice<'a> {
    title: &'static str,
    advice: &'static str,
    serious: bool,
    /// Each finding's detail, with the position of its first item.
    findings: Vec<(Option<usize>, &'a str)>,
}

#[derive(Serialize)]
struct ItemView<'a> {
    position: usize,
    statistics: &'a ItemStatistics,
    a: Option<f32>,
    b: Option<String>,
    c: Option<f32>,
    flags: Option<String>,
    question: Option<&'a str>,
    options: Vec<&'a str>,
    curve: Figure,
}

#[derive(Serialize)]
struct DifView<'a> {
    dif: &'a Dif,
    /// The number of comparisons in ETS classes A, B and C.
    classes: [usize; 3],
    shown: Vec<&'a DifComparison>,
}

#[derive(Serialize)]
struct ExamineeView<'a> {
    id: &'a str,
    theta: f32,
    answered: usize,
    lz_star: f64,
}

impl<'a> CalibrationReport<'a> {
    /// The whole page.
    pub fn to_html(&self) -> Result<String> {
        let Self { title, model, responses, diagnosis, .. } = *self;
        let figures = Figures::new(model, diagnosis);
        let mut unusual = self.unusual_examinees();
        let unusual_count = unusual.len();
        unusual.truncate(EXAMINEES_SHOWN);
        let page = Page {
            title,
            kind: model.kind.name().to_uppercase().replace("RASCH", "Rasch"),
            notes: model.notes.iter().cloned().chain(model.testlets.describe(model.population.sd)).collect(),
            converged: model.fit.as_ref().is_none_or(|fit| fit.converged),
            calibration_groups: &model.groups,
            examinees: responses.examinees(),
            items_read: responses.items_read(),
            responses: responses.count(),
            diagnosis,
            notices: self.notices(),
            items: self.items(&figures)?,
            precision: figures.precision()?,
            map: figures.person_item_map()?,
            bands: figures.bands(),
            histograms: figures.groups()?,
            dif: diagnosis.dif.iter().map(DifView::of).collect(),
            unusual_count,
            unusual,
        };
        Ok(page::render(TEMPLATE, &page)?)
    }

    fn notices(&self) -> Vec<Notice<'a>> {
        let positions: HashMap<&String, usize> =
            self.diagnosis.items.iter().map(|item| &item.item).zip(0..).collect();
        let notice = |findings: &'a [Finding]| {
            let concern: Concern = findings[0].concern;
            let line = |finding: &'a Finding| {
                let detail = finding.detail.trim_start_matches(Flag::KEPT_OUT);
                (finding.items.first().and_then(|item| positions.get(item).copied()), detail)
            };
            let findings = findings.iter().map(line).collect();
            Notice {
                title: concern.title(),
                advice: concern.advice(),
                serious: concern.is_serious(),
                findings,
            }
        };
        self.diagnosis.findings.chunk_by(|x, y| x.concern == y.concern).map(notice).collect()
    }

    fn items(&self, figures: &Figures<'_>) -> Result<Vec<ItemView<'a>>> {
        let flags = self.diagnosis.flags();
        let sheet = self.sheet.iter().flat_map(|sheet| &sheet.items);
        let wording: HashMap<_, _> = sheet.map(|item| (&item.name, item)).collect();
        let view = |(position, statistics): (usize, &'a ItemStatistics)| {
            let parameters = self.model.items[statistics.position_in_model].parameters.as_ref();
            let steps = parameters.map(|item| item.difficulties.view().iter().map(|b| fixed(b.into(), 2)));
            let wording = wording.get(&statistics.item).copied();
            Ok(ItemView {
                position,
                statistics,
                a: parameters.map(|item| item.discrimination),
                b: steps.map(|steps| Vec::from_iter(steps).join(", ")),
                c: parameters.map(|item| item.guessing).filter(|&guessing| guessing > 0.0),
                flags: flags.get(statistics.item.as_str()).cloned(),
                question: wording.map(|item| &*item.question),
                options: wording.iter().flat_map(|item| &item.options).map(|option| &**option).collect(),
                curve: figures.item_curve(statistics)?,
            })
        };
        self.diagnosis.items.par_iter().enumerate().map(view).collect()
    }

    /// The most unusual first.
    fn unusual_examinees(&self) -> Vec<ExamineeView<'a>> {
        let examinees = self.responses.ids().iter().zip(&self.diagnosis.examinees);
        let mut unusual: Vec<_> = (examinees.filter(|(_, examinee)| examinee.is_unusual()))
            .filter_map(|(id, examinee)| {
                let (theta, answered) = (examinee.score.estimate?.theta, examinee.score.answered);
                Some(ExamineeView { id, theta, answered, lz_star: examinee.lz_star? })
            })
            .collect();
        unusual.sort_by(|x, y| x.lz_star.total_cmp(&y.lz_star));
        unusual
    }
}

impl<'a> DifView<'a> {
    fn of(dif: &'a Dif) -> Self {
        let classes =
            ['A', 'B', 'C'].map(|class| dif.comparisons.iter().filter(|found| found.class == class).count());
        let mut shown = Vec::from_iter(&dif.comparisons);
        shown.sort_by(|x, y| y.flagged.cmp(&x.flagged).then(x.p.total_cmp(&y.p)));
        shown.truncate(shown.iter().filter(|found| found.flagged).count() + COMPARISONS_SHOWN);
        Self { dif, classes, shown }
    }
}
