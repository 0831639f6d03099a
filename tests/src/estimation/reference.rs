//! The textbook definitions (Baker and Kim 2004; Muraki 1992; Warm 1989), in f64 and log space, with no shortcut.

use super::cases::{Case, Item};

/// Nodes of the search for the posterior's mass, and again of the integration.
const NODES: usize = 3000;

fn log_sum_exp(terms: impl Iterator<Item = f64> + Clone) -> f64 {
    let largest = terms.clone().fold(f64::MIN, f64::max);
    largest + terms.map(|term| (term - largest).exp()).sum::<f64>().ln()
}

pub fn log_probability(item: &Item, theta: f64, score: u8) -> f64 {
    let (a, c) = (f64::from(item.discrimination), f64::from(item.guessing));
    let steps = item.steps.view();
    let numerator = |k: usize| steps.iter().take(k).map(|b| a * (theta - f64::from(b))).sum::<f64>();
    let known = numerator(score.into()) - log_sum_exp((0..=steps.len()).map(numerator));
    match score {
        _ if c == 0.0 => known,
        0 => (1.0 - c).ln() + known,
        _ => log_sum_exp([c.ln(), (1.0 - c).ln() + known].into_iter()),
    }
}

/// Σ P′²/P and Σ P′P″/P over scores, by central differences.
pub fn information_and_skew(item: &Item, theta: f64) -> (f64, f64) {
    let h = 1e-3 / f64::from(item.discrimination.abs().max(1.0));
    (0..=item.highest_score()).fold((0.0, 0.0), |(information, skew), score| {
        let [below, at, above] = [-h, 0.0, h].map(|shift| log_probability(item, theta + shift, score));
        let (slope, bend) = ((above - below) / (2.0 * h), (above - 2.0 * at + below) / (h * h));
        (information + at.exp() * slope * slope, skew + at.exp() * slope * (bend + slope * slope))
    })
}

fn totals(case: &Case, theta: f64) -> (f64, f64) {
    let each = case.answers.iter().map(|(item, _)| information_and_skew(item, theta));
    each.fold((0.0, 0.0), |sums, terms| (sums.0 + terms.0, sums.1 + terms.1))
}

pub fn information(case: &Case, theta: f64) -> f64 {
    totals(case, theta).0
}

fn log_likelihood(case: &Case, theta: f64) -> f64 {
    case.answers.iter().map(|(item, score)| log_probability(item, theta, *score)).sum()
}

fn log_posterior(case: &Case, theta: f64) -> f64 {
    let z = (theta - f64::from(case.population.mean)) / f64::from(case.population.sd);
    case.humps.map_or(-0.5 * z * z, |humps| humps.log_density(z)) + log_likelihood(case, theta)
}

/// The log posterior at the middles of equal cells that hold all but e⁻²⁵ of it.
fn cells(case: &Case) -> Vec<(f64, f64)> {
    let over = |low: f64, high: f64| -> Vec<_> {
        let middles = (0..NODES).map(|cell| low + (high - low) * (cell as f64 + 0.5) / NODES as f64);
        middles.map(|theta| (theta, log_posterior(case, theta))).collect()
    };
    let reach = if case.humps.is_none() { 50.0 } else { 47.5 / 8.0 };
    let [low, high] =
        [-reach, reach].map(|z| f64::from(case.population.mean) + z * f64::from(case.population.sd));
    let (coarse, width) = (over(low, high), (high - low) / NODES as f64);
    let peak = coarse.iter().map(|cell| cell.1).fold(f64::MIN, f64::max);
    let heavy: Vec<_> = coarse.iter().filter(|cell| cell.1 > peak - 25.0).map(|cell| cell.0).collect();
    over(low.max(heavy[0] - width), high.min(heavy[heavy.len() - 1] + width))
}

/// The posterior's mean, SD and mode.
pub struct Moments {
    pub mean: f64,
    pub sd: f64,
    pub mode: f64,
}

pub fn posterior(case: &Case) -> Moments {
    let cells = cells(case);
    let log_total = log_sum_exp(cells.iter().map(|cell| cell.1));
    let expect =
        |of: &dyn Fn(f64) -> f64| cells.iter().map(|&(theta, log)| of(theta) * (log - log_total).exp()).sum();
    let mean: f64 = expect(&|theta| theta);
    let (peak, _) = *cells.iter().max_by(|left, right| left.1.total_cmp(&right.1)).unwrap();
    let width = cells[1].0 - cells[0].0;
    let rising = |theta| log_posterior(case, theta + 1e-6) > log_posterior(case, theta - 1e-6);
    Moments {
        mean,
        sd: expect(&|theta| (theta - mean).powi(2)).sqrt(),
        mode: bisect(
            (peak - width).max(cells[0].0 - width / 2.0),
            (peak + width).min(cells[NODES - 1].0 + width / 2.0),
            rising,
        ),
    }
}

/// The root of Warm's equation within 0.005 of `near`, where the weighted likelihood has a maximum.
pub fn warm_root(case: &Case, near: f64) -> f64 {
    bisect(near - 0.005, near + 0.005, |theta| {
        let slope = (log_likelihood(case, theta + 1e-5) - log_likelihood(case, theta - 1e-5)) / 2e-5;
        let (information, skew) = totals(case, theta);
        slope + skew / (2.0 * information) > 0.0
    })
}

/// The information less the slope of Warm's correction, and at least a sixteenth of the information.
pub fn warm_curvature(case: &Case, theta: f64) -> f64 {
    let [below, above] = [-1e-5, 1e-5]
        .map(|step| totals(case, theta + step))
        .map(|(information, skew)| skew / (2.0 * information));
    let information = information(case, theta);
    (information - (above - below) / 2e-5).max(information / 16.0)
}

fn bisect(mut low: f64, mut high: f64, is_below: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..24 {
        let middle = low.midpoint(high);
        *(if is_below(middle) { &mut low } else { &mut high }) = middle;
    }
    low.midpoint(high)
}
