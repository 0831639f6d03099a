//! What a panel's cuts come to.

use statrs::statistics::{Data, Median, Statistics};

/// The centre of some cuts, and how far they differ.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spread {
    /// Their mean or median.
    pub centre: f64,
    /// Their standard deviation, if there are two or more.
    pub sd: Option<f64>,
    /// How far the centre would vary between panels of this size, if their members judged apart.
    pub se: Option<f64>,
}

impl Spread {
    /// About the mean of one or more cuts.
    pub fn of_mean(cuts: &[f64]) -> Self {
        let sd = (cuts.len() > 1).then(|| cuts.std_dev());
        Self { centre: cuts.mean(), sd, se: sd.map(|sd| sd / (cuts.len() as f64).sqrt()) }
    }

    /// About their median. Its error is that of a normal sample.
    pub fn of_median(cuts: &[f64]) -> Self {
        let (mean, count) = (Self::of_mean(cuts), cuts.len() as f64);
        // The variance of a large sample's median is π/2 times its mean's. These terms keep the error within 3% of
        // the exact one from 2 cuts on; an even number averages two, which steadies it.
        let steadying = if cuts.len() % 2 == 1 { 0.5 } else { 1.4 - 0.5 / count };
        let ratio = std::f64::consts::FRAC_PI_2 * count / (count + steadying);
        Self { centre: Data::new(cuts.to_vec()).median(), se: mean.se.map(|se| se * ratio.sqrt()), ..mean }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::synthetic::{generator, normal};

    #[test]
    fn the_error_of_a_median_is_its_spread_over_many_panels() {
        for size in [2, 3, 4, 5, 6, 9, 12, 20] {
            let random = &mut generator(size, 0);
            let mut panel = || Vec::from_iter((0..size).map(|_| f64::from(normal(random, 0.0, 1.0))));
            let panels = Vec::from_iter((0..20_000).map(|_| Spread::of_median(&panel())));
            let stated = panels.iter().filter_map(|it| it.se).quadratic_mean();
            let real = panels.iter().map(|it| it.centre).std_dev();
            assert!((stated / real - 1.0).abs() < 0.03, "{size}: {stated} for {real}");
        }
    }
}
