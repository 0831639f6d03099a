//! Small SVG plots, for `figure` in a report's template.

use std::ops::Range;

use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use serde::Serialize;

use crate::text::fixed;
use crate::{Error, Result};

/// plotters rounds to whole units, so plots are drawn this much larger than they are shown.
const OVERSAMPLING: u32 = 4;
/// Okabe and Ito's colours, which colour-blind readers can tell apart. Series take them by number.
const PALETTE: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(60, 66, 76),
];
const INK: RGBColor = RGBColor(85, 94, 108);
const GRID: RGBColor = RGBColor(228, 232, 237);
/// Attributes that the page's style sets once, which matters in a report of a thousand plots.
const STYLED: [&str; 7] = [
    r#" xmlns="http://www.w3.org/2000/svg""#,
    r#" opacity="1""#,
    r#" font-family="sans-serif""#,
    r##" fill="#555E6C""##,
    r#" fill="none""#,
    r##" stroke="#555E6C" stroke-width="2""##,
    r#" stroke="none" stroke-width="1""#,
];

/// A finished plot.
#[derive(Debug, Clone, Serialize)]
pub struct Figure {
    /// What it shows, for readers who cannot see it.
    description: String,
    svg: String,
    /// Each named series, with its CSS colour.
    legend: Vec<(String, String)>,
}

/// An axis: its title, which may be empty, and its range.
#[derive(Debug, Clone)]
pub struct Axis(pub &'static str, pub Range<f64>);

impl Axis {
    /// An axis from zero to a little above the largest of `values`.
    pub fn up_to(title: &'static str, values: impl IntoIterator<Item = f64>) -> Self {
        let largest = values.into_iter().filter(|value| value.is_finite()).fold(0.0, f64::max);
        Self(title, 0.0..if largest > 0.0 { 1.08 * largest } else { 1.0 })
    }
}

#[derive(Debug, Clone, Copy)]
enum Mark {
    Line,
    Dots,
    Bars { width: f64 },
}

/// A plot being put together. Points outside its axes are drawn at the edge.
#[derive(Debug)]
pub struct Plot {
    size: (u32, u32),
    x: Axis,
    y: Axis,
    series: Vec<(Mark, RGBColor, Points)>,
    legend: Vec<(String, String)>,
}

type Points = Vec<(f64, f64)>;
type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;
type Drawn = std::result::Result<(), DrawingAreaErrorKind<std::io::Error>>;

impl Plot {
    /// The page's full width, in CSS pixels.
    pub const WIDE: (u32, u32) = (960, 260);
    /// One of two in a `<div class="pair">`.
    pub const HALF: (u32, u32) = (470, 260);
    /// One of many in a `<div class="cards">`. It has no grid.
    pub const SMALL: (u32, u32) = (210, 130);

    /// An empty plot of this width and height.
    pub fn new(size: (u32, u32), x: Axis, y: Axis) -> Self {
        Self { size, x, y, series: Vec::new(), legend: Vec::new() }
    }

    /// Adds a line through the points.
    pub fn line(self, colour: usize, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        self.with(Mark::Line, colour, points)
    }

    /// Adds a dot at each point.
    pub fn dots(self, colour: usize, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        self.with(Mark::Dots, colour, points)
    }

    /// Bars from zero, each `width` wide and centred on its x.
    pub fn bars(self, colour: usize, width: f64, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        self.with(Mark::Bars { width }, colour, points)
    }

    /// Names a colour in the legend.
    pub fn key(mut self, colour: usize, name: impl Into<String>) -> Self {
        let RGBColor(red, green, blue) = PALETTE[colour % PALETTE.len()];
        self.legend.push((name.into(), format!("#{red:02x}{green:02x}{blue:02x}")));
        self
    }

    fn with(mut self, mark: Mark, colour: usize, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let inside = |value: f64, axis: &Axis| value.max(axis.1.start).min(axis.1.end);
        let points = points.into_iter().filter(|(x, y)| !x.is_nan() && !y.is_nan());
        let points = points.map(|(x, y)| (inside(x, &self.x), inside(y, &self.y))).collect();
        self.series.push((mark, PALETTE[colour % PALETTE.len()], points));
        self
    }

    /// Draws the plot. `description` says what it shows, for readers who cannot see it.
    pub fn finish(self, description: impl Into<String>) -> Result<Figure> {
        let mut svg = String::new();
        self.draw(&mut svg).map_err(Error::Plot)?;
        STYLED.iter().for_each(|attributes| svg = svg.replace(attributes, ""));
        Ok(Figure { description: description.into(), svg: svg.replace('\n', ""), legend: self.legend })
    }

    fn draw(&self, svg: &mut String) -> Drawn {
        let (width, height) = self.size;
        let area =
            SVGBackend::with_string(svg, (width * OVERSAMPLING, height * OVERSAMPLING)).into_drawing_area();
        let room =
            |axis: &Axis, labels: u32| OVERSAMPLING * (labels + if axis.0.is_empty() { 0 } else { 24 });
        let mut chart = ChartBuilder::on(&area)
            .margin_top(8 * OVERSAMPLING)
            .margin_right(10 * OVERSAMPLING)
            .x_label_area_size(room(&self.x, 18))
            .y_label_area_size(room(&self.y, if self.size == Self::SMALL { 26 } else { 40 }))
            .build_cartesian_2d(self.x.1.clone(), self.y.1.clone())?;
        self.draw_axes(&mut chart)?;
        for (mark, colour, points) in &self.series {
            let points = points.iter().copied();
            match *mark {
                Mark::Line => {
                    chart.draw_series(LineSeries::new(points, colour.stroke_width(2 * OVERSAMPLING)))?
                }
                Mark::Dots => chart.draw_series(points.map(|at| Circle::new(at, 11, colour.filled())))?,
                Mark::Bars { width } => {
                    chart.draw_series(points.filter(|&(_, y)| y != 0.0).map(|(x, y)| {
                        Rectangle::new([(x - 0.45 * width, 0.0), (x + 0.45 * width, y)], colour.filled())
                    }))?
                }
            };
        }
        area.present()
    }

    fn draw_axes(&self, chart: &mut Chart<'_, '_>) -> Drawn {
        let small = self.size == Self::SMALL;
        let font = |size: u32| ("sans-serif", 1.24 * f64::from(size * OVERSAMPLING)).into_font().color(&INK);
        let label = |value: &f64| fixed(*value, 4).trim_end_matches('0').trim_end_matches('.').to_owned();
        let mut mesh = chart.configure_mesh();
        if small {
            mesh.disable_mesh();
        }
        mesh.x_labels(if small { 5 } else { 11 })
            .y_labels(if small { 3 } else { 7 })
            .max_light_lines(0)
            .bold_line_style(GRID.stroke_width(OVERSAMPLING))
            .axis_style(INK.stroke_width(OVERSAMPLING / 2))
            .set_all_tick_mark_size(3 * OVERSAMPLING)
            .label_style(font(if small { 10 } else { 12 }))
            .x_label_formatter(&label)
            .y_label_formatter(&label);
        if !self.x.0.is_empty() {
            mesh.x_desc(self.x.0);
        }
        if !self.y.0.is_empty() {
            mesh.y_desc(self.y.0);
        }
        mesh.axis_desc_style(font(13)).draw()
    }
}

/// Counts `values` in `bins` equal bins across `range`, as (centre, count). Values outside go in the end bins.
pub fn histogram(values: impl IntoIterator<Item = f64>, range: &Range<f64>, bins: usize) -> Vec<(f64, f64)> {
    let width = (range.end - range.start) / bins as f64;
    let mut counts: Vec<_> = (0..bins).map(|bin| (range.start + (bin as f64 + 0.5) * width, 0.0)).collect();
    for value in values {
        counts[(((value - range.start) / width) as usize).min(bins - 1)].1 += 1.0;
    }
    counts
}
