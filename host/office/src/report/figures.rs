//! The plots of the calibration report, all on one ability axis.

use std::ops::Range;

use serde::Serialize;
use thetabox_core::Curve;
use thetabox_files::Result;
use thetabox_files::page::plot::{Axis, Figure, Plot, histogram};
use thetabox_files::text::fixed;
use thetabox_stats::diagnose::{Diagnosis, GroupAbilities, ItemStatistics};
use thetabox_stats::model::{Model, ModelItem};

/// How far the axis reaches on each side of the population's mean, in SDs.
const REACH: f64 = 4.0;
const ABILITY: &str = "Ability (θ)";
const BINS: usize = 32;
/// The most forms in one plot: the palette tells no more apart.
const MOST_FORMS: usize = 6;
const MOST_GROUPS: usize = 12;
const MODEL: usize = 0;
const OBSERVED: usize = 1;
const GREY: usize = 6;

/// One stretch of the person-item map.
#[derive(Serialize)]
pub(super) struct Band {
    label: String,
    /// The share of scored examinees whose ability lies in this band.
    share: f64,
    /// The items whose difficulty lies in it, the easiest first.
    positions: Vec<usize>,
}

pub(super) struct Figures<'a> {
    model: &'a Model,
    diagnosis: &'a Diagnosis,
    abilities: Range<f64>,
}

impl<'a> Figures<'a> {
    pub fn new(model: &'a Model, diagnosis: &'a Diagnosis) -> Self {
        let (mean, sd) = (f64::from(model.population.mean), f64::from(model.population.sd));
        Self { model, diagnosis, abilities: mean - REACH * sd..mean + REACH * sd }
    }

    fn axis(&self, title: &'static str) -> Axis {
        Axis(title, self.abilities.clone())
    }

    fn along(&self, steps: u8, value: impl Fn(f32) -> f32) -> Vec<(f64, f64)> {
        let Range { start, end } = self.abilities;
        let thetas = (0..=steps).map(|step| start + (end - start) * f64::from(step) / f64::from(steps));
        thetas.map(|theta| (theta, value(theta as f32).into())).collect()
    }

    fn known(&self, item: &ItemStatistics) -> &'a ModelItem {
        &self.model.items[item.position_in_model]
    }

    fn bin_width(&self) -> f64 {
        (self.abilities.end - self.abilities.start) / BINS as f64
    }

    /// The percentage of `values` in each bin.
    fn shares(&self, values: impl Iterator<Item = f32> + Clone) -> Vec<(f64, f64)> {
        let total = values.clone().count().max(1) as f64;
        let counts = histogram(values.map(f64::from), &self.abilities, BINS);
        counts.into_iter().map(|(theta, count)| (theta, 100.0 * count / total)).collect()
    }

    pub fn item_curve(&self, item: &ItemStatistics) -> Result<Figure> {
        let share_of_marks = |curve: Curve<'_>| {
            let points =
                |theta| (1..=curve.highest_score()).map(move |k| f32::from(k) * curve.probability(theta, k));
            self.along(32, |theta| points(theta).sum::<f32>() / f32::from(curve.highest_score()))
        };
        Plot::new(Plot::SMALL, self.axis(""), Axis("", 0.0..1.0))
            .line(MODEL, self.known(item).curve().map(share_of_marks).unwrap_or_default())
            .dots(OBSERVED, item.observed.iter().copied())
            .finish(format!("Model and observed curve of {}", item.item))
    }

    /// Test information, and the standard error: of each fixed form, or of the bank and the exams as they were sat.
    pub fn precision(&self) -> Result<[Figure; 2]> {
        let items = &self.diagnosis.items;
        let information = |positions: &[usize]| {
            let curves =
                Vec::from_iter(positions.iter().filter_map(|&item| self.known(&items[item]).usable_curve()));
            self.along(96, |theta| curves.iter().map(|curve| curve.information(theta)).sum())
        };
        let tests: Vec<_> = match &self.diagnosis.forms[..] {
            [] => vec![("The whole bank".to_owned(), information(&Vec::from_iter(0..items.len())))],
            [form] => vec![("The test".to_owned(), information(&form.positions))],
            forms => (forms.iter().zip(1..=MOST_FORMS))
                .map(|(form, number)| (format!("Form {number}"), information(&form.positions)))
                .collect(),
        };
        let values = tests.iter().flat_map(|(_, points)| points).map(|point| point.1);
        let mut informative = Plot::new(Plot::HALF, self.axis(ABILITY), Axis::up_to("Information", values));
        let sd = f64::from(self.model.population.sd);
        let mut errors = Plot::new(Plot::HALF, self.axis(ABILITY), Axis("Standard error", 0.0..sd));
        for (colour, (name, points)) in tests.into_iter().enumerate() {
            let error =
                |&(theta, information): &(f64, f64)| (theta, (information + sd.powi(-2)).sqrt().recip());
            errors = errors.line(colour, points.iter().map(error)).key(colour, &name);
            informative = informative.line(colour, points).key(colour, name);
        }
        errors = errors.dots(GREY, self.achieved_errors()).key(GREY, "These examinees' scores");
        Ok([informative.finish("Test information by ability")?, errors.finish("Standard error by ability")?])
    }

    fn achieved_errors(&self) -> Vec<(f64, f64)> {
        let mut bins = [(0.0, 0.0, 0.0); BINS];
        for estimate in self.diagnosis.examinees.iter().filter_map(|examinee| examinee.score.estimate) {
            let theta = f64::from(estimate.theta);
            let bin = &mut bins[(((theta - self.abilities.start) / self.bin_width()) as usize).min(BINS - 1)];
            *bin = (bin.0 + 1.0, bin.1 + theta, bin.2 + f64::from(estimate.se));
        }
        bins.iter().filter(|bin| bin.0 > 0.0).map(|(count, theta, se)| (theta / count, se / count)).collect()
    }

    /// Examinees, and the difficulties of the items that count, to be shown one above the other.
    pub fn person_item_map(&self) -> Result<[Figure; 2]> {
        let estimates = self.diagnosis.examinees.iter().filter_map(|examinee| examinee.score.estimate);
        let examinees = self.shares(estimates.map(|estimate| estimate.theta));
        let usable = self
            .diagnosis
            .items
            .iter()
            .map(|item| self.known(item))
            .filter(|known| known.usable_curve().is_some());
        let steps = usable
            .filter_map(|known| known.parameters.as_ref())
            .flat_map(|item| item.difficulties.view().iter());
        let steps = histogram(steps.map(f64::from), &self.abilities, BINS);
        let panel = |x, y, colour, bars: Vec<(f64, f64)>| {
            // A floor of 5 keeps the ticks at whole numbers.
            let y = Axis::up_to(y, bars.iter().map(|bar| bar.1).chain([5.0]));
            Plot::new((Plot::WIDE.0, 170), self.axis(x), y).bars(colour, self.bin_width(), bars)
        };
        Ok([
            panel("", "% of examinees", MODEL, examinees).finish("Histogram of examinees' abilities")?,
            panel("Ability and difficulty (θ)", "Items", OBSERVED, steps)
                .finish("Histogram of item difficulties")?,
        ])
    }

    /// The map with the items' names, in bands of one SD, the highest first.
    pub fn bands(&self) -> Vec<Band> {
        let (mean, sd) = (self.model.population.mean, self.model.population.sd);
        let edges = [2.0, 1.0, 0.0, -1.0, -2.0].map(|z| mean + z * sd);
        let band_of = |theta: f32| edges.partition_point(|&edge| theta < edge);
        let edge = |index: usize| fixed(edges[index].into(), 1);
        let label = |band: usize| match band {
            0 => format!("{} and above", edge(0)),
            _ if band == edges.len() => format!("below {}", edge(band - 1)),
            _ => format!("{} to {}", edge(band), edge(band - 1)),
        };
        let empty = |band| Band { label: label(band), share: 0.0, positions: Vec::new() };
        let mut bands: Vec<_> = (0..=edges.len()).map(empty).collect();

        let estimates = self.diagnosis.examinees.iter().filter_map(|examinee| examinee.score.estimate);
        let one = (estimates.clone().count() as f64).recip();
        estimates.for_each(|estimate| bands[band_of(estimate.theta)].share += one);
        let placed = |(position, item)| Some((self.known(item).usable_curve()?.difficulty(), position));
        let mut items: Vec<_> = self.diagnosis.items.iter().enumerate().filter_map(placed).collect();
        items.sort_by(|x, y| x.0.total_cmp(&y.0));
        items
            .into_iter()
            .for_each(|(difficulty, position)| bands[band_of(difficulty)].positions.push(position));
        bands
    }

    /// A histogram for each of the largest groups, on the same axes.
    pub fn groups(&self) -> Result<Vec<Figure>> {
        let groups = self.diagnosis.groups.iter().take(MOST_GROUPS);
        let shares: Vec<_> =
            groups.map(|group: &GroupAbilities| self.shares(group.abilities.iter().copied())).collect();
        let y = Axis::up_to("% of group", shares.iter().flatten().map(|bar| bar.1));
        let plot = |(bars, group): (Vec<(f64, f64)>, &GroupAbilities)| {
            Plot::new((Plot::HALF.0, 160), self.axis(ABILITY), y.clone())
                .bars(MODEL, self.bin_width(), bars)
                .finish(format!("Histogram of abilities in {}", group.name))
        };
        shares.into_iter().zip(&self.diagnosis.groups).map(plot).collect()
    }
}
