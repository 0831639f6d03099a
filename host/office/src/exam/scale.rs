//! The scale on which scores are reported.

use serde::Deserialize;

/// The `[scale]` section: what the calibration population's mean and SD are reported as.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ReportingScale {
    /// The mean.
    pub mean: f32,
    /// The standard deviation.
    pub sd: f32,
}

impl Default for ReportingScale {
    fn default() -> Self {
        Self { mean: 500.0, sd: 100.0 }
    }
}

impl ReportingScale {
    /// As a slip shows a score: to about a hundredth of an SD, and rounded down, so that it never seems to reach a
    /// grade that it missed.
    pub(crate) fn shown(self, score: f32) -> String {
        format!("{:.*}", self.decimals(), self.rounded_down(score))
    }

    pub(crate) fn rounded_down(self, score: f32) -> f32 {
        let unit = 10_f32.powi(self.decimals() as i32);
        (score * unit).floor() / unit
    }

    pub(crate) fn decimals(self) -> usize {
        (0..4).take_while(|&decimals| self.sd * 10_f32.powi(decimals) < 100.0).count()
    }
}
