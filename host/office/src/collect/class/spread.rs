//! How a section's scores and times are spread.

use indexmap::IndexMap;
use serde::Serialize;
use statrs::statistics::{Data, OrderStatistics};
use thetabox_core::StopReason;
use thetabox_files::page::plot::{Axis, Figure, Plot, histogram};

use super::context::Class;
use crate::Result;
use crate::collect::Sitting;

/// Up to so many marks, each has a bar of its own.
const MOST_BARS: f64 = 40.0;
const PLOT_SIZE: (u32, u32) = (Plot::HALF.0, 200);

#[derive(Serialize)]
pub(super) struct Spread<'c> {
    is_scaled: bool,
    /// What follows each figure: the maximum, or `%` where sittings have different ones.
    unit: String,
    lowest: String,
    highest: String,
    /// The middle half, in a section large enough to have one.
    quartiles: Option<[String; 2]>,
    /// Only of marks. Scale scores lean towards the population's mean, so their average is not the class's ability.
    mean: Option<String>,
    median: Option<String>,
    unscored: usize,
    /// Each grade with the number who have it, the highest first.
    grades: Vec<(&'c str, usize)>,
    plot: Figure,
}

#[derive(Serialize)]
pub(super) struct Times {
    median: String,
    shortest: String,
    longest: String,
    ran_out: usize,
    plot: Figure,
}

impl<'c> Class<'c> {
    pub(super) fn spread(&self, sittings: &[&Sitting]) -> Result<Option<Spread<'c>>> {
        let (banks, scored) = (&self.collection.banks, || sittings.iter().filter(|it| it.score.is_some()));
        let Some(first) = scored().next() else { return Ok(None) };
        let (bank, out_of) = (&banks[first.bank].plain, first.out_of(&banks[first.bank]));
        let (is_scaled, is_percent) =
            (bank.model().is_some(), scored().any(|it| it.out_of(&banks[it.bank]) != out_of));
        let value = |sitting: &&Sitting| match is_percent {
            true => self.collection.share_of_marks(sitting).map(|share| 100.0 * share),
            false => sitting.score.map(|score| score.value.into()),
        };
        let values = Vec::from_iter(scored().filter_map(value));
        let Some([lowest, lower, median, upper, highest]) = quantiles(&values) else { return Ok(None) };
        let most = if is_percent { 100.0 } else { out_of.map_or(highest, |marks| f32::from(marks).into()) };
        let plot = match f64::from(bank.rules().scale_sd) {
            sd if is_scaled => {
                let (mean, step) = (f64::from(bank.rules().scale_mean), sd / 4.0);
                let from_mean = |score: f64| ((score - mean) / step).floor();
                let (start, end) = (from_mean(lowest).min(-10.0), from_mean(highest).max(9.0) + 1.0);
                bars("Score", &values, mean + start * step, step, (end - start) as usize)
            }
            _ if is_percent => bars("% of the marks", &values, 0.0, 5.0, 20),
            _ if most <= MOST_BARS => bars("Marks", &values, -0.5, 1.0, most.ceil() as usize + 1),
            _ => bars(
                "Marks",
                &values,
                0.0,
                (most / 20.0).ceil(),
                (most / (most / 20.0).ceil()).ceil() as usize,
            ),
        };
        let shown = |value: f64| {
            if is_scaled { bank.shown_score(value as f32).to_string() } else { rounded(value, 2) }
        };
        let mut grades = IndexMap::<_, usize>::from_iter(bank.grades().map(|(name, _)| (name, 0)));
        for sitting in sittings {
            let grade = banks[sitting.bank].plain.grades().find(|it| Some(it.0) == sitting.grade.as_deref());
            grade.into_iter().for_each(|(name, _)| *grades.entry(name).or_default() += 1);
        }
        Ok(Some(Spread {
            is_scaled,
            unit: if is_percent {
                "%".into()
            } else {
                out_of.map(|marks| format!(" / {marks}")).unwrap_or_default()
            },
            lowest: shown(lowest),
            highest: shown(highest),
            quartiles: (values.len() >= 8)
                .then(|| [lower, upper].map(|it| if is_scaled { shown(it) } else { rounded(it, 1) })),
            mean: (!is_scaled).then(|| rounded(values.iter().sum::<f64>() / values.len() as f64, 1)),
            median: (!is_scaled).then(|| shown(median)),
            unscored: sittings.len() - values.len(),
            grades: grades.into_iter().rev().collect(),
            plot: plot.finish("The number of pupils with each score")?,
        }))
    }
}

impl Times {
    /// None if nobody was timed, as on paper.
    pub fn of(sittings: &[&Sitting]) -> Result<Option<Self>> {
        let seconds =
            Vec::from_iter(sittings.iter().filter(|it| it.seconds > 0).map(|it| f64::from(it.seconds)));
        let Some([shortest, _, median, _, longest]) = quantiles(&seconds) else { return Ok(None) };
        let (minutes, step) =
            (Vec::from_iter(seconds.iter().map(|it| it / 60.0)), (longest / 60.0 / 24.0).ceil());
        let plot = bars("Minutes", &minutes, 0.0, step, ((longest / 60.0 / step) as usize + 1).max(10));
        Ok(Some(Self {
            median: duration(median),
            shortest: duration(shortest),
            longest: duration(longest),
            ran_out: sittings
                .iter()
                .filter(|it| [Some(it.stop_reason), it.closing].contains(&Some(StopReason::Time)))
                .count(),
            plot: plot.finish("The number of pupils who took each time")?,
        }))
    }
}

fn bars(title: &'static str, values: &[f64], start: f64, step: f64, count: usize) -> Plot {
    let range = start..start + step * count as f64;
    let counts = histogram(values.iter().copied(), &range, count);
    // A shorter axis would be marked in fractions of a pupil.
    let pupils = Axis::up_to("Pupils", counts.iter().map(|bar| bar.1).chain([4.0]));
    Plot::new(PLOT_SIZE, Axis(title, range), pupils).bars(0, step, counts)
}

/// The lowest, the three quartiles and the highest.
pub(super) fn quantiles(values: &[f64]) -> Option<[f64; 5]> {
    let mut data = Data::new(values.to_vec());
    (!values.is_empty()).then(|| [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| data.quantile(share)))
}

pub(super) fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    Some(Data::new(Vec::from_iter(values)))
        .filter(|data| data.iter().next().is_some())
        .map(|mut data| data.quantile(0.5))
}

/// With no zeros after its last digit.
fn rounded(value: f64, decimals: i32) -> String {
    ((value * 10_f64.powi(decimals)).round() / 10_f64.powi(decimals)).to_string()
}

pub(super) fn duration(seconds: f64) -> String {
    match seconds.round() {
        seconds @ ..120.0 => format!("{seconds} s"),
        seconds => format!("{} min", (seconds / 60.0).round()),
    }
}
