//! How often an exam's grades are right, and how often a second sitting would repeat them.

use serde::Serialize;

use super::Retest;

/// How well grades agree with the truth and with themselves. Each share is of everyone.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Agreement {
    /// The share whose true ability earns the grade that they get.
    pub accuracy: f64,
    /// The share who would get the same grade again.
    pub consistency: f64,
    /// Cohen's kappa of two sittings, unless everyone gets one grade in both.
    pub kappa: Option<f64>,
}

/// What one cut decides. Each share is of everyone.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Decision {
    /// The share whose true ability reaches it.
    pub true_share: f64,
    /// The share whose score reaches it, and whose ability does not.
    pub false_passes: f64,
    /// The share whose ability reaches it, and whose score does not.
    pub false_fails: f64,
    /// With this as the only cut.
    #[serde(flatten)]
    pub agreement: Agreement,
}

fn share(retests: &[Retest], holds: impl Fn(&Retest) -> bool) -> f64 {
    retests.iter().filter(|retest| holds(retest)).count() as f64 / retests.len() as f64
}

impl Agreement {
    /// Of the grades that start at these `cuts`.
    pub fn of(retests: &[Retest], cuts: &[f32]) -> Self {
        let rank = |score: f32| cuts.iter().filter(|&&cut| cut <= score).count();
        let consistency = share(retests, |it| rank(it.first) == rank(it.second));
        let by_chance = |grade| {
            share(retests, |it| rank(it.first) == grade) * share(retests, |it| rank(it.second) == grade)
        };
        let chance: f64 = (0..=cuts.len()).map(by_chance).sum();
        Self {
            accuracy: share(retests, |it| rank(it.first) == rank(it.truth)),
            consistency,
            kappa: (chance < 1.0).then(|| (consistency - chance) / (1.0 - chance)),
        }
    }
}

impl Decision {
    /// Of a `cut` on the scale of the `retests`.
    pub fn of(retests: &[Retest], cut: f32) -> Self {
        Self {
            true_share: share(retests, |it| it.truth >= cut),
            false_passes: share(retests, |it| it.first >= cut && it.truth < cut),
            false_fails: share(retests, |it| it.first < cut && it.truth >= cut),
            agreement: Agreement::of(retests, &[cut]),
        }
    }
}
