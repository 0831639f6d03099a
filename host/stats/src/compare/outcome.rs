//! The figures of a comparison, and what to conclude from them.

use std::collections::BTreeMap;

use serde::Serialize;
use statrs::statistics::Statistics;
use thetabox_core::ModelKind;

use super::Candidate;
use super::statistics::wilcoxon;
use crate::responses::Responses;

const SIGNIFICANCE: f64 = 0.05;
/// A log loss lower by less than this share is no reason for a more complex model, however sure it is.
const WORTHWHILE_GAIN: f64 = 0.001;

/// What models are compared by.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    /// The class-weighted F value on held-out responses. Higher is better.
    F,
    /// The mean of −ln P on held-out responses. Lower is better.
    LogLoss,
    /// The area under the ROC curve for full marks on held-out responses. Higher is better.
    Auc,
    /// The RMSE between two halves' standardised abilities. Lower is better.
    Rmse,
    /// Pearson's correlation between them. Higher is better.
    Pearson,
    /// Kendall's τ-b between them. Higher is better.
    Kendall,
}

impl Measure {
    /// The three held-out measures, then the three split-half ones.
    pub const ALL: [Self; 6] = [Self::F, Self::LogLoss, Self::Auc, Self::Rmse, Self::Pearson, Self::Kendall];
    /// The heading of each measure, in the order of [`ALL`](Self::ALL).
    pub const HEADINGS: [&str; 6] = ["f", "log_loss", "auc", "rmse", "pearson", "kendall"];
}

/// One measure of one model.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Measured {
    /// The mean of the values that are defined.
    pub mean: f64,
    /// Wilcoxon's signed-rank test against the recommended model, which itself has none.
    pub p: Option<f64>,
    /// The value on each fold or halving, or on each batch of one; NaN where it is undefined.
    pub values: Vec<f64>,
}

/// How one model did.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Outcome {
    /// The candidate's name.
    pub model: String,
    /// Each measure that could be taken.
    #[serde(flatten)]
    pub measures: BTreeMap<Measure, Measured>,
    /// Lower for a model with fewer parameters to an item. A DRM comes last: its items have no standard errors.
    #[serde(skip)]
    complexity: u8,
}

impl Outcome {
    pub(super) fn new(candidate: &Candidate, held_out: &[[f64; 3]], halves: &[[f64; 3]]) -> Self {
        let columns = [held_out, halves].into_iter().flat_map(|trials| {
            (0..3).map(move |measure| trials.iter().map(|trial| trial[measure]).collect::<Vec<f64>>())
        });
        let measured = |(measure, values): (Measure, Vec<f64>)| {
            let mean = values.iter().filter(|value| value.is_finite()).mean();
            mean.is_finite().then_some((measure, Measured { mean, p: None, values }))
        };
        let complexity = match candidate.training.kind {
            ModelKind::Rasch => 0,
            ModelKind::TwoPl | ModelKind::Gpcm => 1,
            ModelKind::ThreePl => 2,
            ModelKind::Drm => 3,
        };
        Self {
            model: candidate.name.clone(),
            measures: Measure::ALL.into_iter().zip(columns).filter_map(measured).collect(),
            complexity,
        }
    }

    /// The mean of a measure, if it could be taken.
    pub fn mean(&self, measure: Measure) -> Option<f64> {
        self.measures.get(&measure).map(|measured| measured.mean)
    }

    fn log_loss(&self) -> f64 {
        self.mean(Measure::LogLoss).unwrap_or(f64::INFINITY)
    }

    fn test_against(&self, other: &Self, measure: Measure) -> Option<f64> {
        Some(wilcoxon(&self.measures.get(&measure)?.values, &other.measures.get(&measure)?.values))
    }

    fn is_clearly_behind(&self, best: &Self) -> bool {
        let is_sure = self.test_against(best, Measure::LogLoss).is_none_or(|p| p < SIGNIFICANCE);
        is_sure && self.log_loss() > (1.0 + WORTHWHILE_GAIN) * best.log_loss()
    }
}

/// The result of [`compare`](super::compare).
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Comparison {
    /// The examinees that were used.
    pub examinees: usize,
    /// The number of those examinees' responses.
    pub responses: usize,
    /// In the order of the candidates.
    pub models: Vec<Outcome>,
    /// The name of the simplest model whose held-out log loss is not clearly worse than the best.
    pub recommended: String,
    /// That choice and its reason, in plain words.
    pub recommendation: String,
    /// What was sampled or left out.
    pub notes: Vec<String>,
}

impl Comparison {
    /// `models` must not be empty.
    pub(super) fn new(used: &Responses, mut models: Vec<Outcome>, notes: Vec<String>) -> Self {
        let (chosen, recommendation) = recommend(&models);
        for outcome in models.iter_mut().filter(|outcome| outcome.model != chosen.model) {
            let tests = Measure::ALL.map(|measure| outcome.test_against(&chosen, measure));
            outcome.measures.iter_mut().for_each(|(&measure, measured)| measured.p = tests[measure as usize]);
        }
        Self {
            examinees: used.examinees(),
            responses: used.count(),
            models,
            recommended: chosen.model,
            recommendation,
            notes,
        }
    }
}

fn recommend(models: &[Outcome]) -> (Outcome, String) {
    let mut ranked: Vec<&Outcome> = models.iter().collect();
    ranked.sort_by(|one, other| one.log_loss().total_cmp(&other.log_loss()));
    let best = ranked[0];
    let folds = best.measures.get(&Measure::LogLoss).map_or(0, |measured| measured.values.len());
    // The smallest two-sided p-value from n pairs is 2¹⁻ⁿ.
    let can_test = 2.0 * 0.5_f64.powi(folds as i32) < SIGNIFICANCE;
    let contenders = ranked.iter().filter(|outcome| can_test && !outcome.is_clearly_behind(best));
    let chosen = contenders.min_by_key(|outcome| outcome.complexity).unwrap_or(&best);
    let against = |other: &Outcome| {
        let p = chosen.test_against(other, Measure::LogLoss).unwrap_or(1.0);
        format!(
            "log loss {:.4} against {:.4} for {}, p = {p:.3}",
            chosen.log_loss(),
            other.log_loss(),
            other.model
        )
    };
    let reason = match ranked.get(1) {
        None => "it is the only model that was measured".to_owned(),
        Some(_) if chosen.model != best.model => {
            format!(
                "it is the simplest model that predicts held-out answers about as well as the best ({})",
                against(best)
            )
        }
        Some(second) if can_test => format!("it predicts held-out answers best ({})", against(second)),
        Some(second) => format!(
            "it predicts held-out answers best ({}), though {folds} folds are too few to be sure",
            against(second)
        ),
    };
    ((*chosen).clone(), format!("Use {}: {reason}.", chosen.model))
}
