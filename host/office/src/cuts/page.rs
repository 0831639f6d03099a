//! The page that a panel discusses between rounds.

use indexmap::IndexMap;
use minijinja::value::Serde;
use serde::Serialize;
use thetabox_files::page::plot::{Axis, Figure, Plot};
use thetabox_files::page::render;

use super::standard::Metric;
use super::{Cohort, GradeCut, Panelist, Standard};
use crate::Result;

const CURVE_POINTS: u32 = 240;

#[derive(Serialize)]
struct Section<'s> {
    #[serde(flatten)]
    grade: &'s GradeCut,
    plot: Figure,
    /// Each panelist's part in each round.
    rows: Vec<(&'s str, Vec<Option<&'s Panelist>>)>,
}

pub(crate) fn panel_page(
    standard: &Standard,
    cohort: Option<&Cohort>,
    title: &str,
    notes: &[String],
) -> Result<String> {
    let sections = standard.grades.iter().map(|grade| section(grade, &standard.metric));
    let context = minijinja::context! {
        title,
        headline => standard.headline(),
        is_bookmark => standard.probability.is_some(),
        is_marks => matches!(standard.metric, Metric::Marks { .. }),
        decimals => standard.metric.decimals(),
        basis => standard.impact.as_ref().map(|impact| impact.basis.to_string()),
        agreement => Serde(standard.impact.as_ref().and_then(|impact| impact.agreement)),
        curve => Serde(cohort.map(|cohort| curve(standard, cohort)).transpose()?),
        grades => Serde(sections.collect::<Result<Vec<_>>>()?),
        toml => standard.toml(),
        notes => Serde(notes),
    };
    Ok(render(include_str!("../../assets/report/cuts.html"), &context)?)
}

fn section<'s>(grade: &'s GradeCut, metric: &Metric) -> Result<Section<'s>> {
    let mut rows = IndexMap::<&str, Vec<_>>::new();
    for (at, round) in grade.rounds.iter().enumerate() {
        for panelist in &round.panelists {
            rows.entry(&panelist.name).or_insert_with(|| vec![None; grade.rounds.len()])[at] = Some(panelist);
        }
    }
    let cuts = metric.axis(grade.rounds.iter().flat_map(|round| [round.lowest, round.highest]));
    let mut plot =
        Plot::new(Plot::HALF, Axis("Share of the panel, from the lowest cut (%)", 0.0..100.0), cuts);
    for (colour, round) in grade.rounds.iter().enumerate() {
        let mut cuts: Vec<f64> = round.panelists.iter().map(|panelist| panelist.cut).collect();
        cuts.sort_by(f64::total_cmp);
        let dots =
            cuts.iter().zip(0..).map(|(&cut, at)| (100.0 * (f64::from(at) + 0.5) / cuts.len() as f64, cut));
        plot = plot.line(colour, [(0.0, round.cut), (100.0, round.cut)]).dots(colour, dots);
        plot = plot.key(colour, format!("Round {}", round.round));
    }
    let plot = plot.finish(format!("Each panelist's cut for {}, and the panel's", grade.grade))?;
    Ok(Section { grade, plot, rows: Vec::from_iter(rows) })
}

/// The share who would reach any cut.
fn curve(standard: &Standard, cohort: &Cohort) -> Result<Figure> {
    let metric = &standard.metric;
    let ends = match *metric {
        Metric::Scale { mean, sd, .. } => [mean - 2.5 * sd, mean + 2.5 * sd],
        Metric::Marks { rated, .. } => [0.0, rated],
    };
    let axis = metric.axis(standard.grades.iter().map(|grade| grade.adopted.cut).chain(ends));
    let (start, width) = (axis.1.start, axis.1.end - axis.1.start);
    let cuts = (0..=CURVE_POINTS).map(|at| start + width * f64::from(at) / f64::from(CURVE_POINTS));
    let mut plot = Plot::new(Plot::WIDE, axis, Axis("Would reach it (%)", 0.0..100.0))
        .line(6, cuts.map(|cut| (cut, 100.0 * cohort.share(cut, metric))));
    for (colour, GradeCut { grade, adopted, .. }) in standard.grades.iter().enumerate() {
        let (cut, share) = (adopted.cut, 100.0 * adopted.share.unwrap_or(0.0));
        plot = plot.line(colour, [(cut, 0.0), (cut, share), (start, share)]).key(colour, grade);
    }
    Ok(plot.finish("The share of examinees whose score would reach each cut")?)
}
