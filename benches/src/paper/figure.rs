//! Figure 5: do the estimates show that there are two populations?

use anyhow::Result;
use plotters::prelude::*;
use thetabox::compare::statistics::standardised;

use super::two_populations::design;
use super::{GENERATORS, estimates, methods};
use crate::peers::in_repository;

const FILE: &str = "docs/images/figure-5.svg";
const BINS: usize = 28;
const BIN_WIDTH: f64 = 0.25;
const LOWEST: f64 = -3.5;

pub fn figure_5() -> Result<()> {
    let path = in_repository(FILE);
    let page = SVGBackend::new(&path, (840, 420)).into_drawing_area();
    page.fill(&WHITE)?;
    let panels = page.split_evenly((2, 3));
    for ((generator, name), panels) in GENERATORS.into_iter().zip(["stated", "swapped"]).zip(panels.chunks(3))
    {
        let sample = design(generator, 10_000, (0.7, 0.3)).draw(0)?;
        let [drm, _, two_pl, default] = methods(0);
        for (method, panel) in [drm, two_pl, default].iter().zip(panels) {
            let mut chart = ChartBuilder::on(panel)
                .caption(format!("{}, {name} generator", method.name), ("sans-serif", 17))
                .margin(8)
                .x_label_area_size(22)
                .y_label_area_size(30)
                .build_cartesian_2d(LOWEST..-LOWEST, 0.0..0.7)?;
            chart.configure_mesh().disable_mesh().x_labels(7).y_labels(4).draw()?;
            let fill = RGBColor(120, 165, 210);
            chart.draw_series(AreaSeries::new(histogram(&estimates(&sample, method)?), 0.0, fill))?;
            chart.draw_series(LineSeries::new(histogram(&sample.abilities), BLACK))?;
        }
    }
    page.present()?;
    println!("\nFigure 5 is in {FILE}.");
    Ok(())
}

/// The outline of the standardised values' density. The end bins take all that lies beyond them.
fn histogram(values: &[f64]) -> Vec<(f64, f64)> {
    let mut densities = [0.0; BINS];
    for value in standardised(values) {
        densities[(((value - LOWEST) / BIN_WIDTH) as usize).min(BINS - 1)] +=
            1.0 / (values.len() as f64 * BIN_WIDTH);
    }
    let step = |bin: usize| [bin, bin + 1].map(|edge| (LOWEST + edge as f64 * BIN_WIDTH, densities[bin]));
    (0..BINS).flat_map(step).collect()
}
