//! The items that forms are chosen from, and the rules that a form keeps.

use foldhash::HashMap;
use indexmap::IndexSet;
use thetabox_core::format::Selection;
use thetabox_core::{Bank, Curve, ItemId};

use crate::paper::wording::Setting;

/// Parallel forms are matched at these distances from the mean, in SDs of ability.
const MATCHED_AT: [f32; 5] = [-2.0, -1.0, 0.0, 1.0, 2.0];
/// Shares are stored rounded, so a topic's quota this near a whole number is that number.
const QUOTA_ROUNDING: f32 = 0.01;

/// Information, and then the expected raw score, at each of those abilities.
pub(super) type Profile = [f64; 2 * MATCHED_AT.len()];

pub(super) struct Candidate {
    item: ItemId,
    /// Its information where the exam needs it, in units of the population's precision.
    pub value: f64,
    pub profile: Profile,
    pub topic: usize,
    /// Passages are numbered from 0.
    pub passage: Option<usize>,
    pub enemies: Vec<usize>,
}

pub(in crate::paper) struct Pool {
    /// The most informative first.
    pub(super) candidates: Vec<Candidate>,
    pub(super) passages: usize,
    pub(super) length: usize,
    /// The least and most questions from each topic. Without a blueprint, all are of one topic.
    quotas: Vec<(usize, usize)>,
    /// The fewest questions on each passage that is used.
    least: Vec<usize>,
    pub limits: Limits,
}

/// What a form may take from passages.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::paper) struct Limits {
    pub most_passages: usize,
    /// The most questions on a passage.
    pub most_questions: usize,
    /// Whether each passage that is used gets the exam's `min_questions`.
    pub keeps_least: bool,
}

impl Pool {
    pub fn new(
        bank: &Bank<'_>,
        items: &[ItemId],
        settings: &[Setting],
        length: usize,
        limits: Limits,
    ) -> Self {
        let quota = |share: f32| {
            let exact = share * length as f32;
            ((exact + QUOTA_ROUNDING).floor() as usize, (exact - QUOTA_ROUNDING).ceil().max(0.0) as usize)
        };
        let quotas: Vec<_> = bank.topics().filter_map(|topic| topic.share).map(quota).collect();
        let (prior, targets) = (bank.prior(), targets(bank));
        let information = |curve: &Curve<'_>, theta| f64::from(curve.information(theta) * prior.sd().powi(2));
        let mut passages = IndexSet::<usize>::default();
        let candidate = |&item: &ItemId| {
            let curve = bank.curve(item)?;
            let thetas = MATCHED_AT.map(|distance| prior.mean() + distance * prior.sd());
            let halves =
                [thetas.map(|at| information(&curve, at)), thetas.map(|at| expected_score(&curve, at))];
            Some(Candidate {
                item,
                value: targets.iter().map(|&(theta, weight)| weight * information(&curve, theta)).sum(),
                profile: std::array::from_fn(|at| halves.as_flattened()[at]),
                topic: bank.topic_of(item).filter(|_| !quotas.is_empty()).unwrap_or(0),
                passage: settings[item.index()].passage.map(|passage| passages.insert_full(passage).0),
                enemies: Vec::new(),
            })
        };
        let mut candidates: Vec<_> = items.iter().filter_map(candidate).collect();
        candidates.sort_by(|one, other| other.value.total_cmp(&one.value));
        let positions: HashMap<_, _> = candidates.iter().map(|it| it.item).zip(0..).collect();
        for candidate in &mut candidates {
            candidate.enemies =
                bank.enemies(candidate.item).filter_map(|it| positions.get(&it)).copied().collect();
        }
        let quotas = if quotas.is_empty() { vec![(0, length)] } else { quotas };
        let mut least = vec![0; passages.len()];
        for Candidate { item, passage, .. } in &candidates {
            let stated =
                bank.passage_rules().zip(bank.passage_of(*item)).map_or(1, |(it, at)| it.least_on(at));
            passage.inspect(|&at| least[at] = (least[at] + 1).min(stated.into()).min(length));
        }
        Self { candidates, passages: passages.len(), length, quotas, least, limits }
    }

    /// The fewest questions that a form may have on a passage, if it has any.
    pub(super) fn least_on(&self, passage: usize) -> usize {
        if self.limits.keeps_least { self.least[passage] } else { 1 }
    }

    pub(super) fn count_on(&self, passage: usize, form: &[usize]) -> usize {
        form.iter().filter(|&&at| self.candidates[at].passage == Some(passage)).count()
    }

    /// The questions of a form that are on a passage with too few.
    pub(super) fn on_short_passages(&self, form: &[usize]) -> usize {
        let passages = form.iter().filter_map(|&at| self.candidates[at].passage);
        passages.filter(|&passage| self.count_on(passage, form) < self.least_on(passage)).count()
    }

    /// Whether the longest passages and the other questions could fill a form, were there no other rule.
    pub(super) fn has_enough(&self) -> bool {
        let mut sizes = vec![0; self.passages];
        self.candidates.iter().filter_map(|it| it.passage).for_each(|passage| sizes[passage] += 1);
        sizes.sort_unstable();
        let longest = sizes.iter().rev().take(self.limits.most_passages);
        let given: usize = longest.map(|&size| self.limits.most_questions.min(size)).sum();
        given + self.candidates.len() - sizes.iter().sum::<usize>() >= self.length
    }

    pub fn items(&self, form: &[usize]) -> Vec<ItemId> {
        form.iter().map(|&at| self.candidates[at].item).collect()
    }

    pub(super) fn value(&self, form: &[usize]) -> f64 {
        form.iter().map(|&at| self.candidates[at].value).sum()
    }

    /// Takes those of `first`, and then each other candidate in turn, that the blueprint has room for and that
    /// `allows` lets join the form so far. The form is in rising order.
    ///
    /// The blueprint's quotas form a matroid, so if `allows` ignores the form so far, no form with `first` is better.
    /// A form that comes out short shows that there is none.
    pub(super) fn fill(&self, first: &[usize], allows: impl Fn(usize, &[usize]) -> bool) -> Vec<usize> {
        let (mut form, mut counts) = (Vec::with_capacity(self.length), vec![0; self.quotas.len()]);
        let mut spare = self.length.saturating_sub(self.quotas.iter().map(|quota| quota.0).sum());
        for at in first.iter().copied().chain(0..self.candidates.len()) {
            let topic = self.candidates[at].topic;
            let ((least, most), count) = (self.quotas[topic], counts[topic]);
            if (count < least || (count < most && spare > 0))
                && allows(at, &form)
                && let Err(place) = form.binary_search(&at)
            {
                spare -= usize::from(count >= least);
                counts[topic] += 1;
                form.insert(place, at);
                if form.len() == self.length {
                    break;
                }
            }
        }
        form
    }

    /// Whether a candidate has an enemy in `form`, which is in rising order.
    pub(super) fn has_enemy(&self, at: usize, form: &[usize]) -> bool {
        self.candidates[at].enemies.iter().any(|enemy| form.binary_search(enemy).is_ok())
    }
}

/// The abilities at which information counts, with their weights.
fn targets(bank: &Bank<'_>) -> Vec<(f32, f64)> {
    let (rules, prior) = (bank.rules(), bank.prior());
    if rules.selection != Selection::CutScore {
        return population(bank);
    }
    let theta = |cut| prior.mean() + prior.sd() * (cut - rules.scale_mean) / rules.scale_sd;
    let cuts: Vec<f32> = bank.grades().filter_map(|(_, cut)| cut).map(theta).collect();
    cuts.iter().map(|&cut| (cut, 1.0 / cuts.len() as f64)).collect()
}

/// Abilities, each with its share of the population.
pub(in crate::paper) fn population(bank: &Bank<'_>) -> Vec<(f32, f64)> {
    let prior = bank.prior();
    let density = |theta| f64::from(prior.log_density(theta)).exp();
    let total: f64 = prior.nodes().map(density).sum();
    prior.nodes().map(|theta| (theta, density(theta) / total)).collect()
}

pub(in crate::paper) fn expected_score(curve: &Curve<'_>, theta: f32) -> f64 {
    (1..=curve.highest_score())
        .map(|score| f64::from(score) * f64::from(curve.probability(theta, score)))
        .sum()
}
