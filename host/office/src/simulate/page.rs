//! A simulation's summary as a page with plots.

use serde::Serialize;
use thetabox_core::Bank;
use thetabox_files::page::plot::{Axis, Figure, Plot};
use thetabox_files::page::render;
use thetabox_files::text::grouped;

use super::{Accuracy, Summary};
use crate::Result;

/// The page lists this many of the most exposed items.
const LISTED_ITEMS: usize = 10;
const ABILITY: &str = "Ability, θ";

#[derive(Serialize)]
struct Page<'s> {
    title: &'s str,
    summary: &'s Summary,
    questions: String,
    passages: Option<String>,
    words: Option<String>,
    margin: String,
    scale: [String; 2],
    reference: &'static str,
    headings: [&'static str; 7],
    rows: Vec<(&'s str, [String; 7])>,
    facts: Vec<(&'static str, String)>,
    listed: usize,
    error: Figure,
    length: Figure,
    exposure: Figure,
    exposure_by_difficulty: Figure,
}

impl Summary {
    /// One HTML file that works offline. `bank` is the one that was simulated.
    pub fn page(&self, bank: &Bank<'_>) -> Result<String> {
        let (mean, sd) = (f64::from(bank.prior().mean()), f64::from(bank.prior().sd()));
        let across = |title| Axis(title, mean - 3.2 * sd..mean + 3.2 * sd);
        let by_band = |value: fn(&Accuracy) -> f64| {
            self.bands.iter().map(move |band| (band.theta, value(&band.accuracy)))
        };
        let in_points = |(theta, error): (f64, f64)| (theta, self.points_per_theta * error);
        let (rmse, se) =
            (by_band(|band| band.rmse).map(in_points), by_band(|band| band.mean_se).map(in_points));
        let length = by_band(|band| band.mean_length);
        let error = Plot::new(
            Plot::HALF,
            across(ABILITY),
            Axis::up_to("Scale points", rmse.clone().chain(se.clone()).map(|at| at.1)),
        )
        .line(1, se)
        .line(0, rmse.clone())
        .dots(0, rmse)
        .key(0, "RMSE")
        .key(1, "Reported standard error");
        let length = Plot::new(
            Plot::HALF,
            across(ABILITY),
            Axis::up_to("Scored questions", [bank.rules().max_items.into()]),
        )
        .line(0, length.clone())
        .dots(0, length);

        let scored = || {
            self.items
                .iter()
                .filter_map(|item| Some((item.difficulty?.into(), 100.0 * f64::from(item.exposure))))
        };
        let (count, cap) = (scored().count() as f64, 100.0 * f64::from(bank.rules().max_rate));
        let seen_by = || Axis::up_to("Seen by, %", scored().map(|(_, rate)| rate).chain([cap]));
        let exposure = Plot::new(Plot::HALF, Axis("Items, most exposed first", 0.0..count), seen_by())
            .line(1, [(0.0, cap), (count, cap)])
            .line(0, scored().enumerate().map(|(rank, (_, rate))| (rank as f64, rate)))
            .key(0, "Exposure")
            .key(1, "Cap");
        let by_difficulty = Plot::new(Plot::HALF, across("Difficulty"), seen_by()).dots(0, scored());
        let page = Page {
            title: bank.title(),
            summary: self,
            questions: self.length.with_range(),
            passages: self.reading.as_ref().map(|reading| reading.passages.with_range()),
            words: self
                .reading
                .as_ref()
                .and_then(|reading| Some(grouped(reading.words?.mean.round() as usize))),
            margin: self.margin(),
            scale: [bank.rules().scale_mean, bank.rules().scale_sd].map(|it| it.to_string()),
            reference: self.reference(),
            headings: Accuracy::HEADINGS,
            rows: self.rows(self.points_per_theta).collect(),
            facts: self.facts(),
            listed: LISTED_ITEMS,
            error: error.finish("Error by ability; the table below has the figures")?,
            length: length.finish("Mean length by ability; the table below has the figures")?,
            exposure: exposure.finish("Each item's exposure against the cap")?,
            exposure_by_difficulty: by_difficulty.finish("Each item's exposure against its difficulty")?,
        };
        Ok(render(include_str!("../../assets/report/simulation.html"), &page)?)
    }
}
