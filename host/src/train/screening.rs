//! Looks for items that abler examinees fail, and for the key that they choose instead.
//!
//! Each item is set against the ability that an examinee's *other* answers show. Unlike a rest score, that is
//! comparable across forms and adaptive exams.

use rayon::prelude::*;
use thetabox_core::{Curve, Estimate, Method};

use crate::model::{Flag, Model, ModelItem};
use crate::score::{Score, score};
use crate::tables::{Coding, Responses};
use crate::{Progress, Result};

/// A z that a sound item passes once in a thousand times, even where abilities hardly differ.
const CLEAR: f64 = 3.1;
const SUSPECT: f64 = 1.5;
/// Ability from fewer other answers is mostly the prior.
const LEAST_ANSWERED: usize = 3;
const ROWS_PER_TASK: usize = 1 << 14;

/// For each item of `responses`, which are those of `model`, the flag that its answers call for.
pub(super) fn screen(model: &Model, responses: &Responses) -> Result<Vec<Option<Flag>>> {
    let doubtful: Vec<bool> =
        model.items.iter().map(|item| item.parameters.is_some() && !is_plainly_sound(item)).collect();
    if !doubtful.contains(&true) {
        return Ok(vec![None; doubtful.len()]);
    }
    let scores = score(model, responses, Method::Eap, Progress::Hidden)?;
    let curves: Vec<_> = model.items.iter().map(ModelItem::scoring_curve).collect();
    let tally = |(task, scores): (usize, &[Score])| {
        let mut tallies = vec![Tally::default(); doubtful.len()];
        for (row, score) in
            (task * ROWS_PER_TASK..).zip(scores).filter(|(_, score)| score.answered >= LEAST_ANSWERED)
        {
            let (Some(estimate), choices) = (score.estimate, responses.choices(row)) else { continue };
            for (position, (item, score)) in
                responses.row(row).iter().enumerate().filter(|(_, (item, _))| doubtful[*item])
            {
                let ability = curves[item].map_or(estimate.theta, |curve| without(estimate, &curve, score));
                tallies[item].add(ability.into(), score, choices.map(|choices| choices[position]));
            }
        }
        tallies
    };
    let tallies: Vec<Vec<Tally>> = scores.par_chunks(ROWS_PER_TASK).enumerate().map(tally).collect();
    let flag = |(item, known): (usize, &ModelItem)| {
        tallies
            .iter()
            .fold(Tally::default(), |total, tallies| total.plus(&tallies[item]))
            .flag(&known.item.coding)
    };
    Ok(model.items.iter().enumerate().map(flag).collect())
}

/// With this many answers the prior has little say, so a slope far above its error is the data's.
fn is_plainly_sound(item: &ModelItem) -> bool {
    let error = item.standard_errors.as_ref().and_then(|errors| errors.discrimination);
    item.answered >= 300
        && item
            .curve()
            .zip(error)
            .is_some_and(|(curve, error)| curve.discrimination() > 0.3_f32.max(6.0 * error))
}

/// The posterior mean with one response taken out again, by a Newton step.
fn without(Estimate { theta, se }: Estimate, curve: &Curve<'_>, score: u8) -> f32 {
    let rise =
        (curve.probability(theta + se, score) / curve.probability(theta - se, score)).ln() / (2.0 * se);
    theta - se * se * rise / (1.0 - se * se * curve.information(theta)).max(0.3)
}

/// A count of examinees and the sum of their abilities.
#[derive(Clone, Copy, Default)]
struct Takers {
    count: f64,
    ability: f64,
}

impl Takers {
    fn mean(&self) -> f64 {
        self.ability / self.count
    }
}

#[derive(Clone, Default)]
struct Tally {
    by_score: Vec<Takers>,
    by_option: Vec<Takers>,
    squares: f64,
}

fn add_to(list: &mut Vec<Takers>, index: usize, more: Takers) {
    if list.len() <= index {
        list.resize(index + 1, Takers::default());
    }
    list[index].count += more.count;
    list[index].ability += more.ability;
}

impl Tally {
    fn add(&mut self, ability: f64, score: u8, choice: Option<u8>) {
        add_to(&mut self.by_score, score.into(), Takers { count: 1.0, ability });
        if let Some(choice) = choice.filter(|&choice| choice != Responses::NO_CHOICE) {
            add_to(&mut self.by_option, choice.into(), Takers { count: 1.0, ability });
        }
        self.squares += ability * ability;
    }

    fn plus(mut self, other: &Self) -> Self {
        other
            .by_score
            .iter()
            .enumerate()
            .for_each(|(score, &takers)| add_to(&mut self.by_score, score, takers));
        other
            .by_option
            .iter()
            .enumerate()
            .for_each(|(option, &takers)| add_to(&mut self.by_option, option, takers));
        self.squares += other.squares;
        self
    }

    /// A statistic that cannot be computed is NaN, which passes no threshold.
    fn flag(&self, coding: &Coding) -> Option<Flag> {
        let over_scores = |term: &dyn Fn(f64, &Takers) -> f64| {
            (0..=u8::MAX).zip(&self.by_score).map(|(score, takers)| term(score.into(), takers)).sum::<f64>()
        };
        let count = over_scores(&|_, takers| takers.count);
        let (mean, mean_score) = (
            over_scores(&|_, takers| takers.ability) / count,
            over_scores(&|score, takers| score * takers.count) / count,
        );
        let sd = (self.squares / count - mean * mean).sqrt();
        let spread = over_scores(&|score, takers| takers.count * (score - mean_score).powi(2)).sqrt();
        let trend =
            over_scores(&|score, takers| (score - mean_score) * (takers.ability - takers.count * mean))
                / (sd * spread);

        let rival = match coding {
            Coding::Key(key) => self.rival(*key, count, mean, sd),
            _ => None,
        };
        match rival {
            Some(Rival { option, lead, .. }) if lead > CLEAR || trend < -CLEAR => {
                Some(Flag::Miskeyed(option))
            }
            _ if trend < -CLEAR => Some(Flag::Reversed),
            Some(Rival { option, appeal, .. }) if appeal > CLEAR || trend < -SUSPECT => {
                Some(Flag::MaybeMiskeyed(option))
            }
            _ => (trend < -SUSPECT).then_some(Flag::MaybeReversed),
        }
    }

    /// The wrong option that goes most with ability, if its takers are abler than the key's.
    fn rival(&self, key: u8, count: f64, mean: f64, sd: f64) -> Option<Rival> {
        let keyed = self.by_option.get(usize::from(key)).filter(|takers| takers.count > 0.0);
        let rivals = (0..=u8::MAX).zip(&self.by_option).filter(|&(option, _)| option != key).map(
            |(option, takers)| Rival {
                option,
                appeal: (takers.mean() - mean) / (sd * (1.0 / takers.count - 1.0 / count).sqrt()),
                lead: keyed.map_or(f64::INFINITY, |keyed| {
                    (takers.mean() - keyed.mean()) / (sd * (1.0 / takers.count + 1.0 / keyed.count).sqrt())
                }),
            },
        );
        rivals
            .filter(|rival| rival.appeal > SUSPECT && rival.lead > 0.0)
            .max_by(|one, other| one.appeal.total_cmp(&other.appeal))
    }
}

struct Rival {
    option: u8,
    /// The z of its takers' ability against everyone else's.
    appeal: f64,
    /// The z of its takers' ability against the key's takers'.
    lead: f64,
}
