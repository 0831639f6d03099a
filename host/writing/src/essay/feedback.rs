//! Puts into words what raised or lowered a score.

use serde::{Deserialize, Serialize};

use super::features::{Aspect, Feature, Standardiser};
use super::scale::Scale;
use super::targets::{Column, scored};
use crate::math::add_scaled;

/// The most remarks in each direction.
const REMARKS: usize = 3;
/// An effect smaller than this share of the scale's range is not worth a remark.
const SLIGHT: f64 = 0.01;

/// One thing that moved a score, against a typical training essay.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Remark {
    /// Such as `spelling` or `paragraphs`.
    pub aspect: &'static str,
    /// The points that it added to the unrounded score, or took away.
    pub points: f64,
    /// A sentence that says what is different.
    pub reason: String,
    /// Words of the essay that show it.
    pub examples: Vec<String>,
}

/// One input's part in an output.
#[derive(Debug, Clone)]
pub(super) struct Influence {
    pub aspect: Aspect,
    pub effect: f32,
    /// What the essay has more or less of, if that is a fair thing to tell its writer.
    pub cause: Option<&'static str>,
    pub examples: Vec<String>,
}

impl Influence {
    pub fn of(aspect: Aspect, effect: f32) -> Self {
        Self { aspect, effect, cause: None, examples: Vec::new() }
    }
}

/// For each trait, how each feature alone correlates with it.
///
/// Among features that overlap, one may get a weight of the opposite sign. That is sound arithmetic and bad advice, so
/// feedback never names such a feature.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Correlations(Vec<Vec<f32>>);

impl Correlations {
    pub fn fit(rows: &[impl AsRef<[f32]>], targets: &[&Column]) -> Self {
        let standardiser = Standardiser::fit(rows);
        let rows: Vec<Vec<f32>> = rows.iter().map(|row| standardiser.apply(row.as_ref()).collect()).collect();
        let of_trait = |target: &&Column| {
            let (mut sums, count) = (vec![0.0; standardiser.width()], scored(target).count() as f32);
            scored(target).for_each(|(at, score)| add_scaled(&mut sums, score / count, &rows[at]));
            // A correlation within two standard errors of zero may be chance, and counts as zero.
            sums.iter().map(|&sum| if sum.abs() * count.sqrt() > 2.0 { sum } else { 0.0 }).collect()
        };
        Self(targets.iter().map(of_trait).collect())
    }

    pub fn is_consistent(&self, features: usize, traits: usize) -> bool {
        self.0.len() == traits && self.0.iter().all(|correlations| correlations.len() == features)
    }

    /// `place` is the positions of the feature and the trait, and `value` is centred.
    pub fn influence(&self, feature: Feature, place: (usize, usize), value: f32, effect: f32) -> Influence {
        let (Feature { aspect, high, low, is_fault }, weight) = (feature, effect * value);
        let is_fair = weight * self.0[place.1][place.0] > 0.0 && !(is_fault && weight > 0.0);
        Influence {
            cause: is_fair.then_some(if value > 0.0 { high } else { low }),
            ..Influence::of(aspect, effect)
        }
    }
}

/// What raised the score most, and then what lowered it most.
pub(super) fn remarks(mut influences: Vec<Influence>, scale: &Scale) -> Vec<Remark> {
    let (lowest, highest) = scale.range();
    influences.sort_by(|a, b| {
        (a.aspect as u8).cmp(&(b.aspect as u8)).then(b.effect.abs().total_cmp(&a.effect.abs()))
    });
    let remarks =
        influences.chunk_by(|a, b| a.aspect == b.aspect).filter_map(|aspect| remark(aspect, scale.slope));
    let mut remarks: Vec<_> =
        remarks.filter(|remark| remark.points.abs() >= SLIGHT * (highest - lowest)).collect();
    remarks.sort_by(|a, b| b.points.abs().total_cmp(&a.points.abs()));
    let (raised, lowered): (Vec<_>, Vec<_>) = remarks.into_iter().partition(|remark| remark.points > 0.0);
    raised.into_iter().take(REMARKS).chain(lowered.into_iter().take(REMARKS)).collect()
}

/// `influences` are of one aspect, the largest first.
fn remark(influences: &[Influence], slope: f64) -> Option<Remark> {
    let (aspect, effect) =
        (influences[0].aspect, influences.iter().map(|influence| influence.effect).sum::<f32>());
    let like = |what: &str| {
        format!("{what} those of {}-scoring essays.", if effect > 0.0 { "higher" } else { "lower" })
    };
    let mut cited: Vec<_> = influences.iter().filter(|influence| influence.effect * effect > 0.0).collect();
    let reason = match aspect {
        Aspect::Phrases => like("Its phrases are like"),
        Aspect::Patterns => like("Its sentence patterns are like"),
        Aspect::WordForms => like("Its spellings and word endings are like"),
        Aspect::Encoder => like("To the encoder, its sentences read like"),
        _ => {
            cited
                .retain(|influence| influence.cause.is_some() && influence.effect.abs() > 0.2 * effect.abs());
            cited.dedup_by_key(|influence| influence.cause);
            cited.truncate(2);
            let causes: Vec<_> = cited.iter().filter_map(|influence| influence.cause).collect();
            format!("It has {} than is typical.", Some(causes.join(" and ")).filter(|text| !text.is_empty())?)
        }
    };
    let examples = cited.iter().flat_map(|influence| influence.examples.clone()).collect();
    Some(Remark {
        aspect: Aspect::NAMES[aspect as usize],
        points: slope * f64::from(effect),
        reason,
        examples,
    })
}
