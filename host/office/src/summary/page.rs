//! The summary as a page, for readers who are no statisticians.

use std::ops::Range;

use serde::Serialize;
use thetabox_files::page::plot::{Axis, Figure, Plot};
use thetabox_files::page::render;
use thetabox_stats::groups::{Group, Summary};

use super::figures::{Figures, GroupFigures, NOTABLE_BORROWING, Reporting};
use crate::Result;

const INTERVAL_SDS: f64 = 1.96;
/// More curves than this cannot be told apart.
const MOST_CURVES: usize = 6;
/// With more groups than this, the table no longer shows their pattern at a glance.
const GROUPS_FOR_A_PLOT: usize = 30;
/// A browser takes long over a larger table, so the page stops at the last level that fits.
const MOST_ROWS: usize = 20_000;
const GREY: usize = 6;

pub struct Page<'a> {
    pub title: &'a str,
    pub sources: &'a str,
    pub figures: &'a Figures,
    pub summary: &'a Summary,
    pub before: Option<&'a Summary>,
    pub reporting: &'a Reporting,
    pub is_weighted: bool,
    /// A group with fewer examinees is not shown.
    pub min_size: usize,
}

#[derive(Serialize)]
struct Context<'a> {
    title: &'a str,
    sources: &'a str,
    by: &'a [String],
    /// Each grade's name and lowest score.
    grades: Vec<(&'a str, Option<f32>)>,
    scale: [f32; 2],
    decimals: usize,
    is_weighted: bool,
    min_size: usize,
    /// Everyone first. It is empty if even everyone is too few.
    rows: Vec<Row<'a>>,
    too_small: usize,
    /// The columns whose groups are too many to list.
    unlisted: &'a [String],
    /// The scores at the two ends of the column of intervals.
    track: [f64; 2],
    distribution: Option<Figure>,
    curves: Option<Figure>,
    by_size: Option<Figure>,
}

#[derive(Serialize)]
struct Row<'a> {
    group: &'a GroupFigures,
    margin: f64,
    /// The interval's start and length, and the mean, in percent of the track.
    bar: [f64; 3],
    /// How it compares with the group around it, if the difference is beyond its error.
    standing: Option<&'static str>,
    borrows: bool,
    /// The growth and its margin, unless the group was too small then.
    growth: Option<[f64; 2]>,
}

impl Page<'_> {
    pub fn to_html(&self) -> Result<String> {
        let Self { title, sources, figures, reporting, is_weighted, min_size, .. } = *self;
        let large = || figures.groups.iter().filter(|group| group.n >= min_size);
        let fits = |depth: &usize| large().filter(|group| group.labels.len() <= *depth).count() <= MOST_ROWS;
        let depth = (0..=figures.by.len()).take_while(fits).last().unwrap_or_default();
        let shown: Vec<&GroupFigures> = large().filter(|group| group.labels.len() <= depth).collect();
        let track = span(
            shown
                .iter()
                .filter(|group| group.labels.is_empty() || group.beyond_exam.is_none())
                .flat_map(|group| [-1.0, 1.0].map(|side| group.mean + side * INTERVAL_SDS * group.se)),
        );
        let rows = self.rows(&shown, &track);
        let cuts = [None].into_iter().chain(reporting.grades.cuts.iter().copied().map(Some));
        let context = Context {
            title,
            sources,
            by: &figures.by,
            grades: figures.grades.iter().map(String::as_str).zip(cuts).collect(),
            scale: [reporting.scale.mean, reporting.scale.sd],
            decimals: reporting.scale.decimals(),
            is_weighted,
            min_size,
            too_small: figures.groups.iter().filter(|group| group.n < min_size).count(),
            unlisted: &figures.by[depth..],
            track: [track.start, track.end],
            distribution: self.distribution()?,
            curves: self.curves()?,
            by_size: by_size(&rows)?,
            rows,
        };
        Ok(render(include_str!("../../assets/report/summary.html"), &context)?)
    }

    fn rows<'g>(&self, shown: &[&'g GroupFigures], track: &Range<f64>) -> Vec<Row<'g>> {
        let percent = |points: f64| (1000.0 * points / (track.end - track.start)).round() / 10.0;
        let mut around: Vec<&GroupFigures> = Vec::new();
        let row = |&group: &&'g GroupFigures| {
            around.truncate(group.labels.len());
            let standing = around.last().and_then(|outer| standing(group, outer));
            let has_peers = around.last().is_some_and(|outer| group.n < outer.n);
            around.push(group);
            let (margin, centre) = (INTERVAL_SDS * group.se, group.mean - track.start);
            let before =
                group.before.filter(|before| before.n >= self.min_size && group.beyond_exam.is_none());
            Row {
                group,
                margin,
                bar: [centre - margin, 2.0 * margin, centre].map(percent),
                standing,
                borrows: has_peers && group.borrowed >= NOTABLE_BORROWING,
                growth: before.map(|before| [before.growth, INTERVAL_SDS * before.se_growth]),
            }
        };
        shown.iter().map(row).collect()
    }

    fn distribution(&self) -> Result<Option<Figure>> {
        let (now, before) = (&self.summary.groups()[0], self.before.map(|before| &before.groups()[0]));
        let curves = match before {
            Some(before) => vec![("now", now), ("before", before)],
            None => vec![("everyone", now)],
        };
        self.plot(curves, "The distribution of everyone's ability")
    }

    fn curves(&self) -> Result<Option<Figure>> {
        let outermost =
            self.figures.groups.iter().zip(self.summary.groups()).filter(|(it, _)| it.labels.len() == 1);
        let curves: Vec<_> = outermost
            .filter(|(it, _)| it.n >= self.min_size)
            .map(|(it, group)| (&*it.labels[0], group))
            .collect();
        match curves.len() {
            2..=MOST_CURVES => self.plot(curves, "The distribution of ability in each group"),
            _ => Ok(None),
        }
    }

    /// Each curve shows the percentage of its group within a band of scores.
    fn plot(&self, mut curves: Vec<(&str, &Group)>, description: &str) -> Result<Option<Figure>> {
        curves.retain(|(_, group)| group.examinees >= self.min_size);
        if curves.is_empty() {
            return Ok(None);
        }
        let reporting = self.reporting;
        let ends = |group: &Group| [-3.2, 3.2].map(|sds| reporting.score(group.mean.value + sds * group.sd));
        let scores = span(curves.iter().flat_map(|(_, group)| ends(group)));
        let band = f64::from(reporting.scale.sd) / 10.0;
        let points = |group: &Group| -> Vec<(f64, f64)> {
            let points = group
                .density
                .iter()
                .map(|&(theta, density)| (reporting.score(theta), 100.0 * band * density / reporting.unit));
            points.filter(|(score, _)| scores.contains(score)).collect()
        };
        let heights = Axis::up_to(
            "% of examinees",
            curves.iter().flat_map(|(_, group)| points(group)).map(|(_, height)| height),
        );
        let mut plot = Plot::new(Plot::WIDE, Axis("Score", scores.clone()), heights);
        let cuts: Vec<f64> =
            reporting.grades.cuts.iter().map(|&cut| cut.into()).filter(|cut| scores.contains(cut)).collect();
        for &cut in &cuts {
            plot = plot.line(GREY, [(cut, 0.0), (cut, f64::INFINITY)]);
        }
        for (colour, (name, group)) in curves.into_iter().enumerate() {
            plot = plot.line(colour, points(group)).key(colour, name);
        }
        if !cuts.is_empty() {
            plot = plot.key(GREY, "where a grade starts");
        }
        Ok(Some(plot.finish(description)?))
    }
}

/// The group is part of the one around it, so their errors are correlated.
fn standing(group: &GroupFigures, outer: &GroupFigures) -> Option<&'static str> {
    let part = group.weight / outer.weight;
    let variance =
        (group.se.powi(2) * (1.0 - 2.0 * part) + outer.se.powi(2)).max((group.se * (1.0 - part)).powi(2));
    let difference = group.mean - outer.mean;
    let is_clear = group.n < outer.n && difference.abs() > INTERVAL_SDS * variance.sqrt();
    is_clear.then_some(if difference > 0.0 { "above" } else { "below" })
}

/// The outermost groups' means against their sizes, which shows that the small ones scatter most.
fn by_size(rows: &[Row<'_>]) -> Result<Option<Figure>> {
    let outermost: Vec<_> = rows.iter().filter(|row| row.group.labels.len() == 1).collect();
    if outermost.len() <= GROUPS_FOR_A_PLOT {
        return Ok(None);
    }
    let sizes = Axis::up_to("Examinees", outermost.iter().map(|row| row.group.n as f64));
    let mut plot =
        Plot::new(Plot::WIDE, sizes, Axis("Mean score", span(outermost.iter().map(|row| row.group.mean))));
    for (colour, standing, name) in [
        (GREY, None, "not clearly different from everyone"),
        (0, Some("above"), "clearly above"),
        (1, Some("below"), "clearly below"),
    ] {
        let own = outermost.iter().filter(|row| row.standing == standing);
        plot = plot.dots(colour, own.map(|row| (row.group.n as f64, row.group.mean))).key(colour, name);
    }
    Ok(Some(plot.finish("Each group's mean against its size")?))
}

/// A range that holds the values, with a little room.
fn span(values: impl Iterator<Item = f64>) -> Range<f64> {
    let (low, high) =
        values.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), it| (low.min(it), high.max(it)));
    let room = 0.03 * (high - low) + 1e-6;
    low - room..high + room
}
