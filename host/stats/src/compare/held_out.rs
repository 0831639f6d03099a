//! Cross-validation over single responses: how well does a model predict answers that it never saw?

use rand::seq::SliceRandom;
use statrs::statistics::Statistics;
use thetabox_files::Progress;
use thetabox_numeric::random::generator;

use super::candidate::{Fitted, fit_each};
use super::plan::{FOLD_STREAM, Splits, Trial};
use super::statistics::{auc, weighted_f};
use super::{Candidate, Plan};
use crate::responses::Responses;

/// No single surprise can cost more than −ln of this.
const LEAST_CHANCE: f64 = 1e-7;

/// Each response's fold.
pub(super) struct Folds<'r> {
    responses: &'r Responses,
    /// The fold of each response, row by row, and within a row in the order of its items.
    of_response: Vec<u8>,
}

impl<'r> Folds<'r> {
    /// Deals each examinee's responses evenly over the folds, at random.
    pub fn deal(responses: &'r Responses, plan: &Plan) -> Self {
        let random = &mut generator(plan.seed, FOLD_STREAM);
        let mut of_response: Vec<u8> = (0..plan.folds).cycle().take(responses.count()).collect();
        let mut rest = &mut of_response[..];
        for row in responses.rows() {
            let own;
            (own, rest) = rest.split_at_mut(row.items.len());
            own.shuffle(random);
        }
        Self { responses, of_response }
    }

    /// Each candidate's F value, log loss and AUC on `fold`. Items and abilities both come from the other folds.
    pub fn trial(
        &self,
        fold: u8,
        splits: Splits,
        candidates: &[Candidate],
        progress: Progress,
    ) -> Vec<Trial> {
        let (training, held_out) = self.split(fold);
        let tallies = tallies(&training);
        let measure = |fitted: Fitted| {
            splits
                .rows(held_out.examinees())
                .map(|rows| measures(&fitted, &held_out, &rows, &tallies))
                .collect()
        };
        fit_each(candidates, &training, progress).into_iter().map(|fitted| fitted.map(measure)).collect()
    }

    /// The responses outside `fold`, and those in it.
    fn split(&self, fold: u8) -> (Responses, Responses) {
        let part = |inside: bool| {
            let mut folds = self.of_response.iter();
            self.responses.filtered(|_, _| (folds.next() == Some(&fold)) == inside)
        };
        (part(false), part(true))
    }
}

/// How often each score occurs on each item, from a start of a half so that none is impossible.
fn tallies(responses: &Responses) -> Vec<Vec<f64>> {
    let of_item = |counts: Vec<u64>| counts.into_iter().map(|count| count as f64 + 0.5).collect();
    responses.score_counts().into_iter().map(of_item).collect()
}

/// Every model answers for every held-out response. On an item that it has set aside, it predicts the tallies.
fn measures(fitted: &Fitted, held_out: &Responses, rows: &[usize], tallies: &[Vec<f64>]) -> [f64; 3] {
    let curves: Vec<_> = fitted.model.items.iter().map(|item| item.usable_curve()).collect();
    let (mut classes, mut losses, mut full_marks) = (Vec::new(), Vec::new(), Vec::new());
    for &row in rows {
        let ability = fitted.abilities[row].unwrap_or(fitted.model.population.mean);
        for (item, score) in held_out.row(row).iter() {
            let chance = |score: u8| match curves[item] {
                Some(curve) => f64::from(curve.probability(ability, score)),
                None => tallies[item][usize::from(score)] / tallies[item].iter().sum::<f64>(),
            };
            let highest = held_out.items()[item].highest_score();
            let likeliest = (0..=highest).max_by(|&one, &other| chance(one).total_cmp(&chance(other)));
            classes.push((likeliest.unwrap_or(0), score));
            losses.push(-chance(score).max(LEAST_CHANCE).ln());
            full_marks.push((chance(highest), score == highest));
        }
    }
    [weighted_f(classes), losses.mean(), auc(&full_marks)]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::responses::{Item, ResponsesBuilder};

    proptest! {
        #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn each_response_is_held_out_once_and_never_trains_its_own_fold(
            table in prop::collection::vec(prop::array::uniform12(prop::option::of(0..2_u8)), 1..20),
            folds in 2..12_u8,
            seed: u64,
        ) {
            let mut builder = ResponsesBuilder::new(vec![Item::right_wrong("q"); 12]);
            for row in &table {
                builder.push("", (0..12).filter_map(|item| Some((item, row[item]?))));
            }
            let responses = builder.finish();
            let dealt = Folds::deal(&responses, &Plan { folds, seed, ..Plan::default() });
            let splits: Vec<_> = (0..folds).map(|fold| dealt.split(fold)).collect();
            for (row, whole) in responses.rows().enumerate() {
                for response in whole.iter() {
                    let has = |part: &Responses| part.row(row).iter().any(|other| other == response);
                    prop_assert!(splits.iter().all(|(training, held_out)| has(training) != has(held_out)));
                    prop_assert_eq!(splits.iter().filter(|(_, held_out)| has(held_out)).count(), 1);
                }
                let most = whole.items.len().div_ceil(folds.into());
                prop_assert!(splits.iter().all(|(_, held_out)| held_out.row(row).items.len() <= most));
            }
        }
    }
}
