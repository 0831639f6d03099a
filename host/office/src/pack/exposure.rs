//! Finds Sympson and Hetter's exposure parameters by simulation, and checks the finished bank on fresh examinees.
//!
//! Each item is open to a share of sittings, its admission. Every round simulates the exam and scales each
//! admission by how far the item is from the nearer of its two caps. The items of a passage share its
//! exposure, and so its admission.

use thetabox_core::format::{PassageRules, Rules};
use thetabox_core::{Bank, Method};
use thetabox_files::{Progress, Task};

use super::draft::Draft;
use crate::Result;
use crate::error::BankError;
use crate::exam::Exam;
use crate::simulate::{Abilities, BANDS, Tally};

/// Small rounds carry the admissions to near their values. Large ones are then averaged.
const ROUGH: Rounds = Rounds { count: 10, sittings: 600, averaged: false };
const FINE: Rounds = Rounds { count: 8, sittings: 2400, averaged: true };
const CHECKED_SITTINGS: usize = 8000;
/// The check has thousands of rates, so one that is over its cap by fewer standard errors is chance.
const CHANCE: f32 = 4.0;
/// Far from the seeds that people give `simulate`, whose examinees must be fresh ones.
const FIRST_SEED: u64 = 1 << 63;
const ATTEMPTS: usize = 3;
const LEAST_ADMISSION: f32 = 1e-4;
/// A passage with this admission is open to every sitting that needs it to keep the limits under `[passages]`.
const OPEN_FOR_LIMITS: f32 = 1.0 / (1 << PassageRules::MOST_DOUBLINGS) as f32;
/// A rough round's exposure is over the cap by more than chance at this multiple of it.
const CLEARLY_OVER: f32 = 1.05;
/// The most that one round divides a stuck passage's admission by, beyond the usual step.
const LONGEST_STRIDE: f32 = 4.0;
/// If a rough round misses a rule by this share, finer rounds will not meet it.
const HOPELESS: f32 = 0.1;

struct Rounds {
    count: usize,
    sittings: usize,
    averaged: bool,
}

/// Sets the draft's admissions, and refuses rules that simulated exams break.
pub(super) fn control(
    draft: &mut Draft<'_>,
    exam: &Exam,
    progress: Progress,
    notes: &mut Vec<String>,
) -> Result<()> {
    let Rules { max_rate, band_rate, .. } = draft.rules;
    let capped = max_rate.min(band_rate) < 1.0;
    if !capped && !draft.has_enemies() && !draft.has_passages {
        return Ok(());
    }
    let sittings = ROUGH.count * ROUGH.sittings + FINE.count * FINE.sittings + CHECKED_SITTINGS;
    let task = progress.task("Simulating the rules", Some(sittings as u64));
    // Starting at the cap, no item is overexposed, and the rounds only have to let the best ones in.
    let admissions = vec![max_rate.min(band_rate); if capped { draft.scored() } else { 0 }];
    let mut tuner = Tuner { draft, admissions, least_admission: LEAST_ADMISSION, task, seed: FIRST_SEED };
    let is_cap_stated = exam.exposure.max_rate.or(exam.exposure.band_rate).is_some();
    let mut hopeless = None;
    if capped {
        tuner.adjust(&ROUGH)?;
        if is_cap_stated && tuner.draft.has_passages {
            hopeless = tuner.hopeless_trial(exam)?;
        }
    }
    let (mut worst, mut strays) = (Worst::default(), Vec::new());
    for _ in 0..if hopeless.is_some() { 1 } else { ATTEMPTS } {
        let mut trial = hopeless.take().map_or_else(|| tuner.checked_trial(), Ok)?;
        // A default cap gives way to a limit that the office set.
        let gives_way = capped && !is_cap_stated && trial.misses(exam).any(|miss| miss.is_stated);
        if gives_way {
            tuner.least_admission = OPEN_FOR_LIMITS;
            trial = tuner.checked_trial()?;
        }
        trial.check_supply(tuner.draft.has_passages)?;
        strays = trial.check_passages(exam, capped)?;
        worst = trial.worst(max_rate, band_rate);
        if gives_way || !(worst.breaks_overall || worst.breaks_band) {
            break;
        }
    }
    notes.extend(strays);
    let Worst { overall, in_band, breaks_overall, breaks_band } = worst;
    let (unit, loosen) = if tuner.draft.has_passages {
        ("passage or item", " or passages, raise max_questions")
    } else {
        ("item", "")
    };
    let reached = format!(
        "in simulation the most exposed {unit} reaches {overall:.2}, and {in_band:.2} in a band of ability"
    );
    if (breaks_overall && exam.exposure.max_rate.is_some())
        || (breaks_band && exam.exposure.band_rate.is_some())
    {
        let (key, cap) = if breaks_overall { ("max_rate", max_rate) } else { ("band_rate", band_rate) };
        return Err(BankError::rule(
            key,
            format!(
                "{key} = {cap} cannot be met: {reached}; raise it, add items{loosen}, or shorten the exam"
            ),
        )
        .into());
    }
    if breaks_overall || breaks_band {
        notes.push(format!(
            "the default caps on exposure, {max_rate} and {band_rate}, are not met: {reached}"
        ));
    } else if capped {
        notes
            .push(format!("exposure is capped at {max_rate} overall and {band_rate} in each band of ability, and held in simulation"));
    }
    Ok(())
}

struct Tuner<'t, 'a> {
    draft: &'t mut Draft<'a>,
    admissions: Vec<f32>,
    least_admission: f32,
    task: Task<'t>,
    seed: u64,
}

impl Tuner<'_, '_> {
    fn adjust(&mut self, rounds: &Rounds) -> Result<()> {
        let Rules { max_rate, band_rate, .. } = self.draft.rules;
        // Aiming two standard errors low keeps the error of the estimates under the cap.
        let aim = |cap: f32, sittings: f32| cap - (2.0 * standard_error(cap, sittings)).min(0.15 * cap);
        let fine_sittings = (FINE.count * FINE.sittings) as f32;
        let mut strides = vec![Stride::default(); self.admissions.len()];
        for round in 1..=rounds.count {
            let trial = self.trial(rounds.sittings)?;
            let gain = if rounds.averaged { 1.0 / round as f32 } else { 1.0 };
            for (item, admission) in self.admissions.iter_mut().enumerate() {
                let in_bands = trial.bands(item).map(|(rate, sittings)| {
                    rate / aim(band_rate, sittings / rounds.sittings as f32 * fine_sittings)
                });
                let load = in_bands.fold(trial.overall(item) / aim(max_rate, fine_sittings), f32::max);
                if self.draft.has_passages && !rounds.averaged {
                    *admission /= strides[item].next(trial.overall(item) / max_rate);
                }
                *admission =
                    (*admission / (1.0 + gain * (load.max(0.5) - 1.0))).clamp(self.least_admission, 1.0);
            }
        }
        self.store();
        Ok(())
    }

    /// Tunes any admissions finely, and simulates them on fresh examinees.
    fn checked_trial(&mut self) -> Result<Trial> {
        if !self.admissions.is_empty() {
            self.adjust(&FINE)?;
        }
        self.trial(CHECKED_SITTINGS)
    }

    /// A short trial, if it is so far from a rule that the office set that there is no use in tuning further.
    fn hopeless_trial(&mut self, exam: &Exam) -> Result<Option<Trial>> {
        let (trial, cap) = (self.trial(FINE.sittings)?, self.draft.rules.max_rate);
        let is_far_over = |item| trial.overall(item) > cap * (1.0 + HOPELESS);
        // Lowering an admission that is already far under the cap changes nothing.
        let is_stuck =
            |item: usize| is_far_over(item) && self.admissions[item] < cap * OPEN_FOR_LIMITS.powi(2);
        let items = 0..self.admissions.len();
        let is_most_over = 2 * items.clone().filter(|&item| is_far_over(item)).count() > items.len();
        let is_hopeless = (exam.exposure.max_rate.is_some()
            && (is_most_over || items.into_iter().any(is_stuck)))
            || trial.misses(exam).any(|it| it.is_stated && it.exams as f32 > HOPELESS * FINE.sittings as f32);
        Ok(is_hopeless.then_some(trial))
    }

    fn store(&mut self) {
        self.draft.admissions =
            self.admissions.iter().map(|admission| (admission * f32::from(u16::MAX)) as u16).collect();
    }

    fn trial(&mut self, sittings: usize) -> Result<Trial> {
        self.store();
        self.seed += 1;
        // The final estimator does not affect which items are asked, and fold-in is slow.
        let bytes = self.draft.bytes_with(Rules { method: Method::Eap, ..self.draft.rules })?;
        let bank = Bank::open(&bytes)?;
        let abilities = Abilities::of(bank.prior());
        let tally = Tally::stratified(&bank, &abilities, sittings, self.seed, &self.task)?;
        let passages = bank.scored_items().map(|item| bank.passage_of(item)).collect();
        Ok(Trial { tally, shares: abilities.band_shares(), passages })
    }
}

/// Speeds the fall of an admission that has no effect yet, as sittings raise it again to keep their limits.
#[derive(Clone, Copy, Default)]
struct Stride {
    length: f32,
    /// The last round's exposure, as a multiple of the cap.
    load: f32,
}

impl Stride {
    /// What to divide the admission by. It doubles while a round removes less than half of the excess.
    fn next(&mut self, load: f32) -> f32 {
        let is_stuck = self.load.min(load) > CLEARLY_OVER && load > self.load.midpoint(1.0);
        *self = Self { length: if is_stuck { LONGEST_STRIDE.min(2.0 * self.length) } else { 1.0 }, load };
        self.length
    }
}

/// A limit under `[passages]` that some `exams` of a trial missed.
struct Miss {
    key: &'static str,
    is_stated: bool,
    exams: u64,
    fault: &'static str,
}

/// One simulation, with the outer bands oversampled.
struct Trial {
    tally: Tally,
    shares: [f32; BANDS],
    /// Each scored item's passage.
    passages: Vec<Option<u16>>,
}

#[derive(Default)]
struct Worst {
    overall: f32,
    in_band: f32,
    breaks_overall: bool,
    breaks_band: bool,
}

impl Trial {
    /// The exposure of an item, or of its passage, in each band, with the number of sittings that it rests on.
    fn bands(&self, item: usize) -> impl Iterator<Item = (f32, f32)> {
        self.tally.bands.iter().map(move |band| {
            (band.exposure_with_passage(item, self.passages[item]), band.examinees.max(1) as f32)
        })
    }

    fn overall(&self, item: usize) -> f32 {
        self.bands(item).zip(self.shares).map(|((rate, _), share)| rate * share).sum()
    }

    fn worst(&self, max_rate: f32, band_rate: f32) -> Worst {
        let mut worst = Worst::default();
        let breaks =
            |rate: f32, cap: f32, sittings: f32| rate > cap + CHANCE * standard_error(cap, sittings) + 1e-4;
        for item in 0..self.passages.len() {
            worst.overall = worst.overall.max(self.overall(item));
            for (rate, sittings) in self.bands(item) {
                worst.in_band = worst.in_band.max(rate);
                worst.breaks_band |= breaks(rate, band_rate, sittings);
            }
        }
        worst.breaks_overall = breaks(worst.overall, max_rate, CHECKED_SITTINGS as f32);
        worst
    }

    fn check_supply(&self, has_passages: bool) -> Result<()> {
        let Tally { incomplete, violations, .. } = self.tally;
        let sittings = self.tally.total().examinees;
        if incomplete + violations == 0 {
            return Ok(());
        }
        let (cause, remedy) = match has_passages {
            true => (
                "the passages leave",
                "add passages or discrete items in the thin topics, raise max_questions",
            ),
            false => ("enemies leave", "add items"),
        };
        Err(BankError::rule("min_items", format!(
            "{cause} too few items: of {sittings} simulated exams, {incomplete} ran out before min_items and \
             {violations} broke the blueprint; {remedy}, remove enemies, or lower min_items"
        )).into())
    }

    fn misses(&self, exam: &Exam) -> impl Iterator<Item = Miss> {
        let (reading, stated) = (&self.tally.reading, &exam.passages);
        let limits = [
            Miss {
                key: "max_passages",
                is_stated: stated.max_passages.is_some(),
                exams: reading.over_max_passages,
                fault: "needed more passages; raise it",
            },
            Miss {
                key: "min_questions",
                is_stated: stated.min_questions.is_some(),
                exams: reading.under_min_questions,
                fault: "cut a passage short to keep the other rules; lower it",
            },
        ];
        limits.into_iter().filter(|miss| miss.exams > 0)
    }

    /// Refuses a limit under `[passages]` that some exams miss, and returns a note for each such default.
    fn check_passages(&self, exam: &Exam, capped: bool) -> Result<Vec<String>> {
        let (sittings, cap) = (self.tally.total().examinees, if capped { "raise max_rate, " } else { "" });
        let judge = |Miss { key, is_stated, exams, fault }| {
            let fault = format!(
                "{exams} of {sittings} simulated exams {fault}, {cap}change max_items, or add longer passages"
            );
            match is_stated {
                true => Err(BankError::rule(key, format!("{key} cannot be met: {fault}")).into()),
                false => Ok(format!("the default {key} is not always met: {fault}")),
            }
        };
        self.misses(exam).map(judge).collect()
    }
}

fn standard_error(rate: f32, sittings: f32) -> f32 {
    (rate * (1.0 - rate) / sittings).sqrt()
}
