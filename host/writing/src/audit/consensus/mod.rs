//! The default method: the chance that a mark is a slip, given every other mark in the table.
//!
//! Copies of an answer form a [group](groups). Several [clues](evidence) say what each group deserves without
//! looking at its marks, and [weights] join them. The group's own marks then enter by [Bayes' rule](slips).

mod blocks;
mod context;
mod evidence;
mod faults;
mod groups;
mod neighbours;
mod slips;
mod weights;
mod wording;

use rayon::prelude::*;
use thetabox_files::{Progress, Result};

use self::evidence::Cut;
use self::groups::Group;
use self::slips::{Posterior, Rates};
use self::weights::{Case, QUESTION_SPREAD, Weights, adjustment};
use super::graded::{Graded, Verdict, rival};
use crate::math::sigmoid;

/// The suspicion from which a second look is worth its time. Where equal answers got unequal marks, the less
/// likely mark has at least this: slip or dispute, it is unfair.
const FLAGGED_FROM: f64 = 0.2;
/// The rates before any mark is seen, and how many marks and doubtful answers those beliefs are worth.
const USUAL: Rates = Rates { slip: 0.01, dispute: 0.05 };
const USUAL_MARKS: f64 = 200.0;
const USUAL_DOUBT: f64 = 5.0;
const HIGHEST: Rates = Rates { slip: 0.2, dispute: 0.8 };
const EM_STEPS: usize = 10;
/// The whole table's weights are fitted to a sample of about this many groups, since more would not change them.
const TABLE_CASES: usize = 50_000;
/// The clues' weights are halved in a question with only this many other distinct answers.
const HALF_TRUST_ANSWERS: f64 = 4.0;
/// The least suspicion of a model answer with no credit, however many copies agree.
const UNCREDITED_MODEL_ANSWER: f64 = 0.9;

/// A verdict on each answer of each question, and the share of marks that seem to be slips.
pub(super) fn verdicts(questions: &[Graded<'_>], progress: Progress<'_>) -> Result<(Vec<Vec<Verdict>>, f64)> {
    let task = progress.task("Comparing answers", Some(questions.len() as u64));
    let groups: Vec<_> = questions.par_iter().map(Group::all).collect();
    let (abilities, stock) =
        rayon::join(|| context::abilities(questions), || context::stock_phrases(&groups));
    let gather = |(graded, groups, abilities, stock): (_, Vec<_>, Vec<_>, Vec<_>)| {
        let cuts = evidence::gather(&groups, Graded::top(graded), &abilities, &stock);
        task.advance(1)?;
        Ok(QuestionFit { graded, weights: weights::for_size(groups.len()), groups, cuts, priors: Vec::new() })
    };
    let mut fits =
        (questions, groups, abilities, stock).into_par_iter().map(gather).collect::<Result<Vec<_>>>()?;

    // The weights and the rates each depend on the other, so there are two rounds.
    let mut rates = USUAL;
    for _ in 0..2 {
        let cuts = || fits.iter().flat_map(|fit| fit.cuts.iter().map(move |cut| (fit, cut)));
        let stride = 1 + cuts().map(|(_, cut)| cut.targets.len()).sum::<usize>() / TABLE_CASES;
        let cases = cuts().flat_map(|(fit, cut)| fit.cases(cut, &fit.weights)).step_by(stride);
        let change = adjustment(&cases.collect::<Vec<_>>(), 1.0, rates.slip);
        fits.par_iter_mut().for_each(|fit| fit.weigh(&change, rates.slip));
        rates = (0..EM_STEPS).fold(rates, |rates, _| expected_rates(&fits, rates));
    }
    Ok((fits.par_iter().map(|fit| fit.verdicts(rates)).collect(), rates.slip))
}

fn expected_rates(fits: &[QuestionFit<'_>], rates: Rates) -> Rates {
    let counts: Vec<_> = fits.par_iter().map(|fit| fit.expected_counts(rates)).collect();
    let [slips, marks, disputes, doubt] =
        std::array::from_fn(|at| counts.iter().map(|count| count[at]).sum::<f64>());
    Rates {
        slip: ((slips + USUAL.slip * USUAL_MARKS) / (marks + USUAL_MARKS)).min(HIGHEST.slip),
        dispute: ((disputes + USUAL.dispute * USUAL_DOUBT) / (doubt + USUAL_DOUBT)).min(HIGHEST.dispute),
    }
}

/// What has been fitted to one question.
struct QuestionFit<'a> {
    graded: &'a Graded<'a>,
    groups: Vec<Group>,
    cuts: Vec<Cut>,
    /// The weights for a question of this size, before they are adjusted to the marks.
    weights: Weights,
    /// For each group, the chance of each grade before its own marks are seen.
    priors: Vec<Vec<f64>>,
}

impl QuestionFit<'_> {
    fn cases<'c>(&'c self, cut: &'c Cut, weights: &'c Weights) -> impl Iterator<Item = Case<'c>> {
        let all = cut.clues.iter().zip(&cut.targets).zip(&self.groups);
        all.filter(|(_, group)| !group.is_model).map(move |((clues, &target), _)| Case {
            clues,
            weights,
            target,
        })
    }

    fn weigh(&mut self, table_change: &Weights, slip_rate: f64) {
        let start = weights::sum(&self.weights, table_change);
        let adjusted = |cut| {
            let cases: Vec<_> = self.cases(cut, &start).collect();
            weights::sum(&start, &adjustment(&cases, QUESTION_SPREAD, slip_rate))
        };
        let weights: Vec<_> = self.cuts.iter().map(adjusted).collect();
        let others = self.groups.len().saturating_sub(1) as f64;
        let trust = others * others / (others * others + HALF_TRUST_ANSWERS * HALF_TRUST_ANSWERS);
        let prior = |group: usize| {
            let logits =
                self.cuts.iter().zip(&weights).map(|(cut, own)| weights::logit(own, &cut.clues[group]));
            slips::grade_chances(&logits.map(|logit| sigmoid(trust * logit)).collect::<Vec<_>>())
        };
        self.priors = (0..self.groups.len()).map(prior).collect();
    }

    fn posteriors(&self, rates: Rates) -> impl Iterator<Item = (&Group, Posterior)> {
        let groups = self.groups.iter().zip(&self.priors);
        groups.map(move |(group, prior)| (group, Posterior::new(prior, &group.votes, rates)))
    }

    /// The E step: the expected slips, the marks, the expected disputes, and the sum of the groups' doubt.
    fn expected_counts(&self, rates: Rates) -> [f64; 4] {
        let (mut slips, mut disputes, mut doubt) = (0.0, 0.0, 0.0);
        for (group, posterior) in self.posteriors(rates) {
            slips +=
                group.members.iter().map(|&answer| posterior.slip(self.graded.grades[answer])).sum::<f64>();
            disputes += posterior.disputed;
            doubt += posterior.doubt;
        }
        [slips, self.graded.grades.len() as f64, disputes, doubt]
    }

    fn verdicts(&self, rates: Rates) -> Vec<Verdict> {
        let mut verdicts = vec![Verdict::default(); self.graded.grades.len()];
        for (group, posterior) in self.posteriors(rates) {
            for &answer in &group.members {
                let grade = self.graded.grades[answer];
                let rival = rival(&posterior.chances, grade);
                let is_outvoted =
                    group.votes[rival] > 0 && posterior.chances[rival] >= posterior.chances[grade];
                let least = match grade {
                    0 if group.is_model => UNCREDITED_MODEL_ANSWER,
                    _ if is_outvoted => FLAGGED_FROM,
                    _ => 0.0,
                };
                let suspicion = posterior.slip(grade).max(least);
                verdicts[answer] = Verdict { suspicion, rival, flagged: suspicion >= FLAGGED_FROM };
            }
        }
        verdicts
    }
}
