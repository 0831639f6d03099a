//! The penalised residuals that priors and constraints are made of.

use crate::square::Short;

/// A quantity's derivative by each unknown that it depends on.
pub(super) type Rates = Short<(usize, f64)>;

/// The spreads that are learned from the data.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Spread {
    LogSlope,
    Difficulty,
    Guessing,
    /// Of forms' mean difficulty. It grows when common items show that forms differ, and frees the link.
    Form,
    GroupMean,
    GroupLogSd,
}

/// One penalised residual.
pub(super) struct Term {
    /// The item whose parameters it involves, if any.
    pub item: Option<usize>,
    /// The residual's.
    pub rates: Rates,
    /// The penalty's derivative is `precision × residual`.
    pub precision: f64,
    pub residual: f64,
    pub penalty: f64,
    /// The spread that it bears on, if its prior is a learned one.
    pub spread: Option<Spread>,
}

impl Term {
    pub fn normal(item: Option<usize>, residual: f64, rates: Rates, sd: f64) -> Self {
        Self {
            item,
            rates,
            precision: sd.powi(-2),
            residual,
            penalty: 0.5 * (residual / sd).powi(2),
            spread: None,
        }
    }

    pub fn around(item: Option<usize>, x: &[f64], unknown: usize, centre: f64, sd: f64) -> Self {
        Self::normal(item, x[unknown] - centre, Rates::from_slice(&[(unknown, 1.0)]), sd)
    }
}
