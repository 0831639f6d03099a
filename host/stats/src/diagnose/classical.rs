//! Statistics of raw scores: item-rest correlations, reliability and distractors.

use rayon::prelude::*;

use super::posterior::Posteriors;
use super::residuals::Residuals;
use super::sample::{Form, Sample};
use super::statistics::{Moments, correlation, dot};
use super::{FormStatistics, OptionStatistics};
use crate::responses::{Coding, Item, Responses, option_letter};
use crate::score::Score;

/// Sums of products of deviations, for an item's score and the total of the other items.
#[derive(Debug, Clone, Copy, Default)]
struct Scatter {
    item: f64,
    rest: f64,
    cross: f64,
}

/// Each item's correlation with the rest, pooled within forms, and each form's statistics.
pub(super) fn of_forms(
    sample: &Sample<'_>,
    posteriors: &Posteriors<'_>,
    residuals: &Residuals<'_>,
) -> (Vec<Option<f64>>, Vec<FormStatistics>) {
    let of_form = |form: &Form| {
        let (scatters, alpha) = scatters(sample, form);
        let statistics = FormStatistics {
            positions: form.counted.iter().map(|&(item, _)| item).collect(),
            items: form.counted.len(),
            examinees: form.rows.len(),
            alpha,
            marginal_reliability: marginal_reliability(sample, form, posteriors),
            contrast: residuals.contrast(form),
        };
        (scatters, statistics)
    };
    let (scatters, forms): (Vec<_>, Vec<_>) = sample.forms.par_iter().map(of_form).unzip();
    let mut pooled = vec![Scatter::default(); sample.items.len()];
    for (form, scatters) in sample.forms.iter().zip(scatters) {
        for (&item, scatter) in sample.responses.item_set(form.set).iter().zip(scatters) {
            let sum = &mut pooled[usize::from(item)];
            *sum = Scatter {
                item: sum.item + scatter.item,
                rest: sum.rest + scatter.rest,
                cross: sum.cross + scatter.cross,
            };
        }
    }
    (pooled.iter().map(|sum| correlation(sum.cross, sum.item, sum.rest)).collect(), forms)
}

/// The scatter at each place of a form, and Cronbach's alpha.
fn scatters(sample: &Sample<'_>, form: &Form) -> (Vec<Scatter>, Option<f64>) {
    let items = sample.responses.item_set(form.set);
    let totals = Moments::of(form.totals.iter().map(|&total| total as f64));
    let mut sums = vec![(Moments::default(), 0.0); items.len()];
    for (&row, &total) in form.rows.iter().zip(&form.totals) {
        for ((scores, products), &score) in sums.iter_mut().zip(sample.responses.row(row).scores) {
            scores.add(score.into());
            *products += f64::from(score) * total as f64;
        }
    }
    let scatter = |((scores, products), &item): (&(Moments, f64), &u16)| {
        let (own, with_total) = (scores.scatter(), products - scores.sum * totals.sum / totals.count);
        match sample.items[usize::from(item)].usable {
            Some(_) => Scatter {
                item: own,
                rest: totals.scatter() - 2.0 * with_total + own,
                cross: with_total - own,
            },
            None => Scatter { item: own, rest: totals.scatter(), cross: with_total },
        }
    };
    let scatters: Vec<_> = sums.iter().zip(items).map(scatter).collect();
    let count = form.counted.len() as f64;
    let within: f64 = form.counted.iter().map(|&(_, place)| scatters[place].item).sum();
    let alpha = count / (count - 1.0) * (1.0 - within / totals.scatter());
    (scatters, Some(alpha).filter(|alpha| alpha.is_finite()))
}

fn marginal_reliability(sample: &Sample<'_>, form: &Form, posteriors: &Posteriors<'_>) -> f64 {
    let precision = sample.model.population.sd.powi(-2);
    let reliabilities = posteriors.nodes.map(|theta| {
        let curves = form.counted.iter().filter_map(|&(item, _)| sample.items[item].usable);
        let information: f32 = curves.map(|curve| curve.information(theta)).sum();
        information / (information + precision)
    });
    dot(&reliabilities, &posteriors.population)
}

/// For each item whose responses were chosen options, who chose each.
pub(super) fn options(sample: &Sample<'_>, scores: &[Score]) -> Vec<Vec<OptionStatistics>> {
    // By item, then by option, after those who chose nothing.
    let mut tallies = vec![vec![(0, Moments::default())]; sample.items.len()];
    // A model that was calibrated on marks holds no keys, but the option that scored is one.
    let mut scored = vec![None; sample.items.len()];
    for (row, score) in scores.iter().enumerate() {
        let Some(choices) = sample.responses.choices(row) else {
            return vec![Vec::new(); sample.items.len()];
        };
        for ((item, points), &choice) in sample.responses.row(row).iter().zip(choices) {
            let slot = if choice == Responses::NO_CHOICE { 0 } else { usize::from(choice) + 1 };
            scored[item] = scored[item].or((slot > 0 && points > 0).then_some(choice));
            let tally = &mut tallies[item];
            tally.resize(tally.len().max(slot + 1), Default::default());
            tally[slot].0 += 1;
            if let Some(ability) = ability_without(sample, item, points, score) {
                tally[slot].1.add(ability);
            }
        }
    }
    let of_item = |((mut tally, item), scored): ((Vec<(usize, Moments)>, &Item), _)| {
        let answered: usize = tally.iter().map(|(chosen, _)| chosen).sum();
        if answered == tally[0].0 {
            return Vec::new();
        }
        let key = if let Coding::Key(key) = item.coding { Some(key) } else { scored };
        let key_slot = key.map(|key| usize::from(key) + 1);
        tally.resize(tally.len().max(key_slot.unwrap_or(0) + 1), Default::default());
        let mut everyone = Moments::default();
        tally.iter().for_each(|(_, abilities)| everyone.merge(abilities));
        let option = |slot: usize| {
            let (chosen, abilities) = tally[slot];
            let indicator = Moments { count: everyone.count, sum: abilities.count, squares: abilities.count };
            OptionStatistics {
                option: slot.checked_sub(1).and_then(|position| option_letter(position as u8).chars().next()),
                is_key: Some(slot) == key_slot,
                chosen,
                share: chosen as f64 / answered as f64,
                mean_ability: abilities.mean(),
                correlation: indicator.correlation(&everyone, abilities.sum),
            }
        };
        (1..tally.len()).chain((tally[0].0 > 0).then_some(0)).map(option).collect()
    };
    tallies.into_iter().zip(sample.responses.items()).zip(scored).map(of_item).collect()
}

/// One Newton step takes an item's own answer out of an ability, which would otherwise flatter the key.
fn ability_without(sample: &Sample<'_>, item: usize, points: u8, score: &Score) -> Option<f64> {
    let (item, estimate) = (&sample.items[item], score.estimate?);
    let Some(curve) = &item.usable else { return Some(estimate.theta.into()) };
    let expected = item.expect(curve, estimate.theta);
    let precision = estimate.se.powi(-2) - expected.slope * expected.slope * expected.variance;
    let precision = precision.max(sample.model.population.sd.powi(-2));
    Some((estimate.theta - expected.slope * (f32::from(points) - expected.mean) / precision).into())
}
