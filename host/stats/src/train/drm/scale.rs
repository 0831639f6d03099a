//! The trained model on an oriented, standardised scale, and how well it fits there.

use statrs::statistics::Statistics;

use super::loss::Answers;
use super::trainer::Trainer;
use crate::responses::Responses;

/// A root mean square of this many standard errors is too little to matter.
const SETTLED_ERRORS: f64 = 0.1;

/// The model as `P = σ(slope × (ability − difficulty))`, with a positive slope.
pub(super) struct Scale {
    pub slope: f64,
    pub abilities: Vec<f64>,
    pub difficulties: Vec<f64>,
    /// The raw output at ability 0.
    pub origin: f64,
    /// The raw output's change per unit of ability. Training leaves its sign to chance.
    pub unit: f64,
}

/// How the model fits the responses that trained it.
pub(super) struct Review {
    pub log_likelihood: f64,
    /// Whether abilities and difficulties are each near the loss's minimum, and abilities have stopped moving.
    pub converged: bool,
}

impl Scale {
    /// The scale on which the trained abilities have mean 0 and SD 1 (equation 21).
    pub fn of(trainer: &Trainer<'_>) -> Self {
        let raw: Vec<f64> = trainer.examinees.outputs().into_iter().map(f64::from).collect();
        let (slope, offset) = (f64::from(trainer.head().slope), f64::from(trainer.head().offset));
        let (origin, unit) = (raw.iter().mean(), raw.iter().population_std_dev().copysign(slope));
        let standardise = |raw: f64| (raw - origin) / unit;
        let difficulties = trainer.items.outputs().into_iter().map(|beta| f64::from(beta) - offset / slope);
        Self {
            slope: slope * unit,
            abilities: raw.into_iter().map(standardise).collect(),
            difficulties: difficulties.map(standardise).collect(),
            origin,
            unit,
        }
    }

    /// The same model on the scale that has its zero at this one's `mean`, and `sd` for its unit.
    pub fn relative_to(&self, mean: f64, sd: f64) -> Self {
        let convert = |values: &[f64]| values.iter().map(|value| (value - mean) / sd).collect();
        Self {
            slope: self.slope * sd,
            abilities: convert(&self.abilities),
            difficulties: convert(&self.difficulties),
            origin: self.origin + mean * self.unit,
            unit: self.unit * sd,
        }
    }

    /// The probability of a right answer.
    pub fn chance(&self, ability: f64, item: usize) -> f64 {
        1.0 / (1.0 + (-self.logit(ability, item)).exp())
    }

    /// Clamped so that no probability rounds to 0 or 1.
    fn logit(&self, ability: f64, item: usize) -> f64 {
        (self.slope * (ability - self.difficulties[item])).clamp(-30.0, 30.0)
    }

    /// The root mean square change in abilities since `earlier`, in standard errors. Perfect scorers drift outward
    /// for ever, and drag the standardisation along; in logits and by information, they count for nothing.
    fn movement(&self, earlier: &Self, pulls: &[Pull]) -> f64 {
        let abilities = self.abilities.iter().zip(&earlier.abilities);
        let moves = abilities.map(|(now, then)| self.slope * now - earlier.slope * then);
        let moves = moves.zip(pulls.iter().map(|pull| pull.information));
        let information: f64 = pulls.iter().map(|pull| pull.information).sum();
        let common = moves.clone().map(|(step, weight)| step * weight).sum::<f64>() / information;
        moves.map(|(step, weight)| (step - common) * weight.sqrt()).quadratic_mean()
    }

    /// `earlier` is the scale before the last tenth of the epochs.
    pub fn review(&self, earlier: &Self, responses: &Responses, answers: &Answers) -> Review {
        let mut log_likelihood = 0.0;
        let mut by_examinee = vec![Pull::default(); answers.rows.len()];
        let mut by_item = vec![Pull::default(); self.difficulties.len()];
        for (examinee, (&row, &ability)) in answers.rows.iter().zip(&self.abilities).enumerate() {
            for (item, score) in responses.row(row).iter() {
                let chance = self.chance(ability, item);
                let residual = f64::from(score) - chance;
                log_likelihood += (1.0 - residual.abs()).ln();
                let extra =
                    answers.examinee_surprises[examinee].of(score) + answers.item_surprises[item].of(score);
                for pull in [&mut by_examinee[examinee], &mut by_item[item]] {
                    pull.gradient += f64::from(1.0 + extra) * residual;
                    pull.information += f64::from(1.0 + extra) * chance * (1.0 - chance);
                }
            }
        }
        let distance = |pulls: &[Pull]| {
            let felt = pulls.iter().filter(|pull| pull.information > 0.0);
            felt.map(|pull| pull.gradient / pull.information.sqrt()).quadratic_mean()
        };
        let errors = [distance(&by_examinee), distance(&by_item), self.movement(earlier, &by_examinee)];
        Review { log_likelihood, converged: errors.iter().all(|&errors| errors < SETTLED_ERRORS) }
    }
}

/// The loss's first and second derivative at one ability or difficulty, in logits.
#[derive(Clone, Copy, Default)]
struct Pull {
    gradient: f64,
    information: f64,
}
