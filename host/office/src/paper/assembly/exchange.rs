//! Parallel forms, by dealing out the pool and then exchanging.
//!
//! A passage with its questions, or a question that has none, is one unit. Each form is the best that its units allow.

use rand::RngExt;
use rand::seq::IndexedRandom;
use thetabox_numeric::random::{Generator, generator};

use super::pool::{Pool, Profile};

const TRIALS_FOR_A_FORM: usize = 20_000;
const MOST_TRIALS: usize = 150_000;
/// The mean information that is given up to bring the forms' profiles one unit closer.
const CLOSENESS: f64 = 4.0;

/// Which forms may use each unit, and the forms that follow from that.
struct Deal<'p> {
    pool: &'p Pool,
    /// For each passage and then each candidate, a bit for each form.
    holders: Vec<u32>,
    /// Each form's passages.
    passages: Vec<usize>,
    forms: Vec<Vec<usize>>,
}

/// So many forms, each none if it could not be filled.
pub(in crate::paper) fn parallel_forms(pool: &Pool, count: usize) -> Vec<Option<Vec<usize>>> {
    let (mut deal, mut generator) = (Deal::new(pool, count), generator(1, 0));
    let mut cost = deal.cost();
    for _ in 0..MOST_TRIALS.min(TRIALS_FOR_A_FORM * count) {
        let changes = deal.propose(&mut generator);
        let before = deal.forms.clone();
        changes.iter().for_each(|&(unit, form)| deal.toggle(unit, form));
        if deal.passages.iter().all(|&held| held <= pool.limits.most_passages) {
            (0..count)
                .filter(|&form| changes.iter().any(|it| it.1 == form))
                .for_each(|form| deal.refill(form));
            let changed = deal.cost();
            if changed <= cost {
                cost = changed;
                continue;
            }
        }
        changes.iter().for_each(|&(unit, form)| deal.toggle(unit, form));
        deal.forms = before;
    }
    deal.forms
        .into_iter()
        .map(|form| (form.len() == pool.length && pool.on_short_passages(&form) == 0).then_some(form))
        .collect()
}

impl<'p> Deal<'p> {
    /// Deals each topic's questions, and the passages, in turn from the best.
    fn new(pool: &'p Pool, count: usize) -> Self {
        let holders = vec![0; pool.passages + pool.candidates.len()];
        let mut deal = Self { pool, holders, passages: vec![0; count], forms: vec![Vec::new(); count] };
        let (mut dealt, mut worth) = ([0; thetabox_core::format::MAX_TOPICS], vec![0.0; pool.passages]);
        for (at, candidate) in pool.candidates.iter().enumerate() {
            if let Some(passage) = candidate.passage {
                worth[passage] += candidate.value;
            } else {
                deal.toggle(deal.unit_of(at), (dealt[candidate.topic] + candidate.topic) % count);
                dealt[candidate.topic] += 1;
            }
        }
        let mut passages: Vec<usize> = (0..pool.passages).collect();
        passages.sort_by(|&one, &other| worth[other].total_cmp(&worth[one]));
        for (turn, passage) in
            passages.into_iter().take(pool.limits.most_passages.saturating_mul(count)).enumerate()
        {
            deal.toggle(passage, turn % count);
        }
        (0..count).for_each(|form| deal.refill(form));
        deal
    }

    fn unit_of(&self, at: usize) -> usize {
        self.pool.candidates[at].passage.unwrap_or(self.pool.passages + at)
    }

    fn holds(&self, unit: usize, form: usize) -> bool {
        self.holders[unit] >> form & 1 == 1
    }

    fn toggle(&mut self, unit: usize, form: usize) {
        self.holders[unit] ^= 1 << form;
        if unit < self.pool.passages {
            self.passages[form] = self.passages[form] + 2 * usize::from(self.holds(unit, form)) - 1;
        }
    }

    /// Each passage that the form holds gets its least before any gets more.
    fn refill(&mut self, form: usize) {
        let pool = self.pool;
        let may_join =
            |at, so_far: &[usize]| self.holds(self.unit_of(at), form) && !pool.has_enemy(at, so_far);
        let passage = |at: usize| pool.candidates[at].passage;
        let is_owed = |at, so_far: &[usize]| {
            passage(at)
                .is_some_and(|it| pool.least_on(it) > 1 && pool.count_on(it, so_far) < pool.least_on(it))
        };
        let has_room = |at, so_far: &[usize]| {
            passage(at).is_none_or(|it| pool.count_on(it, so_far) < pool.limits.most_questions)
        };
        let owed = match self.passages[form] {
            0 => Vec::new(),
            _ => pool.fill(&[], |at, so_far| may_join(at, so_far) && is_owed(at, so_far)),
        };
        self.forms[form] = pool.fill(&owed, |at, so_far| may_join(at, so_far) && has_room(at, so_far));
    }

    /// Units for forms to take up or give up: one form takes a unit, perhaps from another, and perhaps for one of its own.
    fn propose(&self, generator: &mut Generator) -> Vec<(usize, usize)> {
        let [taker, giver] = [(); 2].map(|()| generator.random_range(0..self.forms.len()));
        let mut draw = |form: usize, is_used: bool| match self.forms[form].choose(generator) {
            Some(&at) if generator.random_bool(if is_used { 0.8 } else { 0.0 }) => self.unit_of(at),
            _ => self.unit_of(generator.random_range(0..self.pool.candidates.len())),
        };
        let (taken, mut given) = (draw(giver, giver != taker), draw(taker, true));
        // A passage that a form holds and does not use could otherwise hardly be drawn.
        if taken < self.pool.passages && generator.random_bool(0.5) {
            let held = (0..self.pool.passages).filter(|&passage| self.holds(passage, taker));
            given = held.collect::<Vec<_>>().choose(generator).copied().unwrap_or(given);
        }
        let is_exchange = giver != taker && generator.random_bool(0.8);
        let gives = given != taken && self.holds(given, taker) && generator.random_bool(0.8);
        let changes = [
            (!self.holds(taken, taker), taken, taker),
            (is_exchange && self.holds(taken, giver), taken, giver),
            (gives, given, taker),
            (gives && is_exchange && !self.holds(given, giver), given, giver),
        ];
        changes.into_iter().filter(|it| it.0).map(|(_, unit, form)| (unit, form)).collect()
    }

    /// In order of weight: questions that are lacking, those on passages with too few, pairs of forms that share one,
    /// and what the forms are worth.
    fn cost(&self) -> (usize, usize, usize, f64) {
        let (pool, count) = (self.pool, self.forms.len() as f64);
        let mut all = self.forms.concat();
        all.sort_unstable();
        let shared = all.chunk_by(PartialEq::eq).map(|uses| uses.len() * (uses.len() - 1) / 2).sum();
        let profile = |form: &Vec<usize>| -> Profile {
            std::array::from_fn(|point| form.iter().map(|&at| pool.candidates[at].profile[point]).sum())
        };
        let profiles: Vec<Profile> = self.forms.iter().map(profile).collect();
        let mean: Profile =
            std::array::from_fn(|point| profiles.iter().map(|it| it[point]).sum::<f64>() / count);
        let gaps =
            profiles.iter().flat_map(|profile| profile.iter().zip(&mean).map(|(own, mean)| own - mean));
        let spread = (gaps.map(|gap| gap * gap).sum::<f64>() / count / mean.len() as f64).sqrt();
        let short = self.forms.iter().map(|form| pool.on_short_passages(form)).sum();
        (
            self.forms.len() * pool.length - all.len(),
            short,
            shared,
            CLOSENESS * spread - pool.value(&all) / count,
        )
    }
}
