//! Looks for items that abler examinees fail or do no better on, and for the key that they choose instead.
//!
//! Each item is set against the ability that an examinee's *other* answers show. Unlike a rest score, that is
//! comparable across forms and adaptive exams.

use rayon::prelude::*;
use thetabox_core::{Curve, Estimate};
use thetabox_files::Progress;

use super::design::Design;
use super::regression::Regression;
use super::uninformative::{SoundSlopes, Trend};
use crate::Result;
use crate::model::{Flag, Model, ModelItem};
use crate::responses::{Coding, Responses};
use crate::score::posterior_means;

/// A z that a sound item passes once in a thousand times, even where abilities hardly differ.
const CLEAR: f64 = 3.1;
const SUSPECT: f64 = 1.5;
/// Where abilities hardly differ, sound items often slope down by chance, but seldom this far short of the usual.
const UNUSUAL: f64 = 2.5;
/// Ability from fewer other answers is mostly the prior.
const LEAST_ANSWERED: usize = 3;
/// Each task tallies every item, so it takes an eighth of a group within these limits.
const ROWS_PER_TASK: (usize, usize) = (512, 1 << 14);

/// What an item's answers say of it.
#[derive(Clone, Copy)]
pub(super) struct Finding {
    /// A flag that the item is, or may be, reversed or miskeyed.
    pub fault: Option<Flag>,
    /// Whether abler examinees plainly do better on it.
    pub rises: bool,
    pub is_uninformative: bool,
}

impl Finding {
    const SOUND: Self = Self { fault: None, rises: true, is_uninformative: false };

    pub fn flags(self) -> impl Iterator<Item = Flag> {
        let is_explained = self.fault.is_some_and(|flag| flag.excludes());
        self.fault.into_iter().chain((self.is_uninformative && !is_explained).then_some(Flag::Uninformative))
    }
}

/// A finding for each item of `responses`, which are those of `model`. It was fitted with or without `priors`.
pub(super) fn screen(
    model: &Model,
    responses: &Responses,
    design: &Design,
    priors: bool,
) -> Result<Vec<Finding>> {
    let doubtful: Vec<bool> =
        model.items.iter().map(|item| item.parameters.is_some() && !is_plainly_sound(item, priors)).collect();
    if !doubtful.contains(&true) {
        return Ok(vec![Finding::SOUND; doubtful.len()]);
    }
    let scores = posterior_means(model, responses, Progress::Hidden)?;
    let curves: Vec<_> = model.items.iter().map(ModelItem::scoring_curve).collect();
    let tally = |(rows, regression): &(&[u32], Regression)| {
        let mut tallies = vec![Tally::default(); doubtful.len()];
        for row in rows.iter().map(|&row| row as usize).filter(|&row| scores[row].answered >= LEAST_ANSWERED)
        {
            let (Some(estimate), choices) = (scores[row].estimate, responses.choices(row)) else { continue };
            let error_variance = regression.slope * f64::from(estimate.se).powi(2);
            for (position, (item, score)) in
                responses.row(row).iter().enumerate().filter(|(_, (item, _))| doubtful[*item])
            {
                let ability = curves[item].map_or(estimate.theta, |curve| without(estimate, &curve, score));
                let ability = regression.ability(ability);
                tallies[item].add(ability, error_variance, score, choices.map(|choices| choices[position]));
            }
        }
        tallies
    };
    let tasks = design.groups.iter().enumerate().flat_map(|(index, group)| {
        let estimates = group.rows.iter().filter_map(|&row| scores[row as usize].estimate);
        let regression = Regression::of(estimates, model.groups.get(index), model.population.sd);
        group
            .rows
            .chunks(group.rows.len().div_ceil(8).clamp(ROWS_PER_TASK.0, ROWS_PER_TASK.1))
            .map(move |rows| (rows, regression))
    });
    let tallies: Vec<Vec<Tally>> = tasks.collect::<Vec<_>>().par_iter().map(tally).collect();
    let sound_slopes = SoundSlopes::of(model);
    let finding = |(item, known): (usize, &ModelItem)| {
        let Some(parameters) = known.parameters.as_ref().filter(|_| doubtful[item]) else {
            return Finding::SOUND;
        };
        let total = tallies.iter().fold(Tally::default(), |total, tallies| total.plus(&tallies[item]));
        let (trend, mean) = total.trend();
        Finding {
            fault: total.fault(&known.item.coding, &trend, mean, sound_slopes.shortfall(&trend)),
            rises: trend.is_clear(),
            is_uninformative: sound_slopes.rule_out(&trend, parameters.guessing.into()),
        }
    };
    Ok(model.items.iter().enumerate().map(finding).collect())
}

/// With many answers the prior has little say, so a slope far above its error is the data's. That fails for a curve
/// that guessing leaves level across the population.
fn is_plainly_sound(item: &ModelItem, priors: bool) -> bool {
    let error = item.standard_errors.as_ref().and_then(|errors| errors.discrimination);
    let Some((curve, error)) = item.curve().zip(error) else { return false };
    let (slope, rises) =
        (curve.discrimination(), curve.probability(-1.0, 0) > 1.2 * curve.probability(1.0, 0));
    let guesses = item.parameters.as_ref().is_some_and(|parameters| parameters.guessing > 0.0);
    if priors || guesses || matches!(item.item.coding, Coding::Key(_)) {
        item.answered >= 1000 && slope > 0.3_f32.max(6.0 * error) && rises
    } else {
        // The one fault left to look for is that scores fall with ability, which a rising slope rules out.
        f64::from(slope / error) > SUSPECT
    }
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
    error_variances: f64,
}

fn add_to(list: &mut Vec<Takers>, index: usize, more: Takers) {
    if list.len() <= index {
        list.resize(index + 1, Takers::default());
    }
    list[index].count += more.count;
    list[index].ability += more.ability;
}

impl Tally {
    fn add(&mut self, ability: f64, error_variance: f64, score: u8, choice: Option<u8>) {
        add_to(&mut self.by_score, score.into(), Takers { count: 1.0, ability });
        if let Some(choice) = choice.filter(|&choice| choice != Responses::NO_CHOICE) {
            add_to(&mut self.by_option, choice.into(), Takers { count: 1.0, ability });
        }
        self.squares += ability * ability;
        self.error_variances += error_variance;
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
        self.error_variances += other.error_variances;
        self
    }

    /// Also returns the mean ability. A statistic that cannot be computed is NaN, which passes no threshold.
    fn trend(&self) -> (Trend, f64) {
        let over_scores = |term: &dyn Fn(f64, &Takers) -> f64| {
            (0..=u8::MAX).zip(&self.by_score).map(|(score, takers)| term(score.into(), takers)).sum::<f64>()
        };
        let count = over_scores(&|_, takers| takers.count);
        let (mean, mean_score) = (
            over_scores(&|_, takers| takers.ability) / count,
            over_scores(&|score, takers| score * takers.count) / count,
        );
        let ability_variance = self.squares / count - mean * mean;
        let score_variance =
            over_scores(&|score, takers| takers.count * (score - mean_score).powi(2)) / count;
        let products =
            over_scores(&|score, takers| (score - mean_score) * (takers.ability - takers.count * mean));
        let z = products / (count * ability_variance * score_variance).sqrt();
        let error_variance = self.error_variances / count;
        (Trend { answers: count, z, mean_score, score_variance, ability_variance, error_variance }, mean)
    }

    fn fault(
        &self,
        coding: &Coding,
        &Trend { answers, z: trend, ability_variance, .. }: &Trend,
        mean: f64,
        shortfall: f64,
    ) -> Option<Flag> {
        let may_fall = trend < -SUSPECT && shortfall > UNUSUAL;
        let rival = match coding {
            Coding::Key(key) => self.rival(*key, answers, mean, ability_variance.sqrt()),
            _ => None,
        };
        match rival {
            Some(Rival { option, lead, .. }) if lead > CLEAR || trend < -CLEAR => {
                Some(Flag::Miskeyed(option))
            }
            _ if trend < -CLEAR => Some(Flag::Reversed),
            Some(Rival { option, appeal, .. }) if appeal > CLEAR || may_fall => {
                Some(Flag::MaybeMiskeyed(option))
            }
            _ => may_fall.then_some(Flag::MaybeReversed),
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
