//! Fills in the rules that `exam.toml` leaves out, and refuses those that the items cannot meet.

use std::ops::RangeInclusive;

use thetabox_core::format::{CalibrationError, Rules, Selection};
use thetabox_core::{Estimate, Method};
use thetabox_stats::model::Model;

use super::blueprint::{Blueprint, Supply};
use super::entry::Entry;
use super::passages::Passages;
use super::usual_cap::{HEADROOM, usual_rate};
use crate::Result;
use crate::capacity::MAX_QUESTIONS;
use crate::error::BankError;
use crate::exam::{Exam, Share, Stop, within};

const USUAL_MAX_ITEMS: usize = 30;
/// The default standard error to stop at, in population SDs. It is a reliability of about 0.9.
const USUAL_SE: f32 = 0.3;
/// On the scale of the population's precision. A hundred such items tell as much as the prior does.
const USUAL_MIN_INFORMATION: f32 = 0.01;
/// What varies the questions of a bank that is too small for a cap.
const SMALL_BANK_RANDOMESQUE: u8 = 3;

pub(super) fn selection(exam: &Exam, model: Option<&Model>) -> Result<Selection> {
    match (exam.selection.rule, model) {
        (rule, Some(_)) => Ok(rule.unwrap_or_default()),
        (None | Some(Selection::Fixed), None) => Ok(Selection::Fixed),
        (Some(rule), None) => Err(BankError::rule(
            "rule",
            format!("the rule \"{}\" needs a model; a first exam is a fixed form", rule.name()),
        )
        .into()),
    }
}

/// `entries` has the scored items first, of which a sitting may have only some `drawn`.
pub(super) fn settle(
    exam: &Exam,
    model: Option<&Model>,
    entries: &[Entry<'_>],
    blueprint: &Blueprint<'_>,
    drawn: Option<u16>,
    passages: &mut Passages<'_>,
    notes: &mut Vec<String>,
) -> Result<Rules> {
    let (scored, pretest) = entries.split_at(entries.partition_point(|entry| !entry.is_pretest()));
    let (selection, supplies) = (selection(exam, model)?, blueprint.supplies(scored));
    let fixed = selection == Selection::Fixed;
    // An exam of written questions alone has no items.
    let (min_items, max_items) = if scored.is_empty() {
        (0, 0)
    } else {
        lengths(exam, fixed, drawn.map_or(scored.len(), usize::from), &supplies, notes)?
    };
    let sd = model.map_or(1.0, |model| model.population.sd);
    let confidence =
        exam.stop.confidence.map(|share| proportion("confidence", share, 0.5..=0.9999)).transpose()?;
    let usual_se = if fixed || confidence.is_some() { 0.0 } else { USUAL_SE * sd };
    let target_se = within("se", exam.stop.se.unwrap_or(usual_se), 0.0..=sd)?;
    let usual_information = if target_se > 0.0 && !fixed { USUAL_MIN_INFORMATION / (sd * sd) } else { 0.0 };
    let minutes = exam.minutes.map(|minutes| within("minutes", minutes, 0.01..=100_000.0)).transpose()?;
    let scale = exam.checked_scale()?;
    let mut rules = Rules {
        min_items,
        max_items,
        target_se,
        confidence: confidence.unwrap_or(0.0),
        min_information: within(
            "min_information",
            exam.stop.min_information.unwrap_or(usual_information),
            0.0..=100.0,
        )?,
        seconds: minutes.map_or(0, |minutes| (minutes * 60.0).round() as u32),
        selection,
        randomesque: 1,
        max_rate: 1.0,
        band_rate: 1.0,
        pretest_items: pretest_items(exam, model, pretest.len(), max_items)?,
        method: exam.scoring.method,
        unfinished: exam.scoring.unfinished,
        scale_mean: scale.mean,
        scale_sd: scale.sd,
    };
    passages.settle(exam, &mut rules, blueprint, notes)?;
    let longest = usize::from(max_items).min(scored.len()) + usize::from(rules.pretest_items);
    if longest > MAX_QUESTIONS {
        return Err(BankError::rule(
            "max_items",
            format!(
                "the exam could ask {longest} questions, and the most is {MAX_QUESTIONS}; lower max_items"
            ),
        )
        .into());
    }
    match model {
        None => score_by_marks(exam, &mut rules, notes),
        Some(model) if rules.method == Method::FoldIn && model.drm.is_none() => {
            return Err(BankError::rule(
                "method",
                format!("method = \"fold-in\" needs a DRM, and this model is {}", model.kind),
            )
            .into());
        }
        Some(model) => notes.extend(precision_out_of_reach(model, scored, target_se)?),
    }
    limit_exposure(exam, &mut rules, scored.len(), &supplies, passages, notes)?;
    Ok(rules)
}

/// A note if the calibration's error keeps even an average examinee's standard error over `target_se`.
fn precision_out_of_reach(model: &Model, scored: &[Entry<'_>], target_se: f32) -> Result<Option<String>> {
    let error = CalibrationError::mean(scored.iter().filter_map(Entry::calibration_error));
    let at_the_end = Estimate { theta: model.population.mean, se: target_se / Rules::OVERSHOOT };
    let reached = error.widen(at_the_end, &model.population.prior()?, Method::Eap).se;
    Ok((target_se > 0.0 && reached > target_se).then(|| {
        format!(
            "the items are known too loosely for a standard error of {target_se}, so exams end at {reached:.2} or more; \
             train on more answers to narrow it"
        )
    }))
}

fn lengths(
    exam: &Exam,
    fixed: bool,
    items: usize,
    supplies: &[Supply<'_>],
    notes: &mut Vec<String>,
) -> Result<(u16, u16)> {
    let usual = if fixed { items } else { USUAL_MAX_ITEMS };
    let possible = supplies.iter().map(Supply::longest_exam).min().unwrap_or(items);
    // One thin topic must not quietly cut the exam short, so only the size of the whole bank lowers the default.
    let max_items =
        exam.stop.max_items.unwrap_or((usual.min(items) as u16).max(exam.stop.min_items.unwrap_or(0)));
    let min_items =
        exam.stop.min_items.unwrap_or(Stop::USUAL_MIN_ITEMS.min(max_items).min(items as u16)).max(1);
    if min_items > max_items {
        return Err(BankError::rule(
            "max_items",
            format!("max_items is {max_items}, and must be at least {min_items}, the shortest exam"),
        )
        .into());
    }
    if usize::from(min_items) > items {
        return Err(BankError::rule(
            "min_items",
            format!("min_items is {min_items}, but only {items} items can be used; lower it, or add items"),
        )
        .into());
    }
    if fixed && usize::from(max_items) < items {
        notes.push(format!(
            "max_items is {max_items}, so this fixed form asks only {max_items} of its {items} items; remove \
             max_items to ask them all"
        ));
    }
    for supply in supplies.iter().filter(|supply| supply.needed(max_items) > supply.items) {
        match supply.topic {
            None => notes
                .push(format!("max_items is {max_items}, but an exam ends after all {items} usable items")),
            Some(topic) => {
                return Err(BankError::rule("topics", format!(
                    "topic `{topic}` has {} usable items, and {:.0}% of {max_items} questions needs {}; add items, \
                     lower its share, or set max_items = {possible}",
                    supply.items,
                    100.0 * supply.share(),
                    supply.needed(max_items)
                )).into());
            }
        }
    }
    Ok((min_items, max_items))
}

fn pretest_items(exam: &Exam, model: Option<&Model>, available: usize, max_items: u16) -> Result<u8> {
    let usual = if model.is_some() { usize::from(max_items).div_ceil(10) } else { available };
    match exam.selection.pretest_items {
        Some(asked) if usize::from(asked) > available => Err(BankError::rule(
            "pretest_items",
            format!("pretest_items is {asked}, but only {available} items are marked as pretest"),
        )
        .into()),
        asked => Ok(asked.unwrap_or(usual.min(available).min(u8::MAX.into()) as u8)),
    }
}

/// One `exam.toml` can serve the first form and the adaptive exams after it, so what needs a model is set aside.
fn score_by_marks(exam: &Exam, rules: &mut Rules, notes: &mut Vec<String>) {
    let mut note = String::from("with no model this is a fixed form, scored by its marks");
    if rules.may_stop_early() || exam.scale.is_some() || rules.method != Method::Eap {
        note += "; early stopping, the method and [scale] do not apply";
    }
    notes.extend((rules.max_items > 0).then_some(note));
    (rules.target_se, rules.confidence, rules.min_information) = (0.0, 0.0, 0.0);
    (rules.scale_mean, rules.scale_sd, rules.method) = (0.0, 1.0, Method::Eap);
}

fn limit_exposure(
    exam: &Exam,
    rules: &mut Rules,
    items: usize,
    supplies: &[Supply<'_>],
    passages: &Passages<'_>,
    notes: &mut Vec<String>,
) -> Result<()> {
    let read = |key, share: Option<Share>| share.map(|share| proportion(key, share, 0.001..=1.0)).transpose();
    let (max_rate, band_rate) =
        (read("max_rate", exam.exposure.max_rate)?, read("band_rate", exam.exposure.band_rate)?);
    let drawn_from = exam.exposure.randomesque;
    within("randomesque", drawn_from.unwrap_or(1).into(), 1.0..=Rules::SHORTLIST as f32)?;
    let cap = max_rate.or(band_rate).unwrap_or(1.0);
    if rules.selection == Selection::Fixed {
        if cap < 1.0 || drawn_from > Some(1) {
            notes.push("everyone sees the same items of a fixed form, so [exposure] does not apply".into());
        }
        return Ok(());
    }
    let shortest = rules.shortest().min(items as u16);
    if let Some(supply) = supplies.iter().find(|supply| supply.mean_exposure(shortest) > cap + 1e-6) {
        let pool = supply.topic.map_or("the bank".into(), |topic| format!("topic `{topic}`"));
        let mean = supply.mean_exposure(shortest);
        return Err(BankError::rule("max_rate", format!(
            "an exposure of {cap} cannot be met: {pool} has {} usable items, and exams of {shortest} questions show \
             the average one to {mean:.2} of examinees; that cap needs at least {:.0} items, so add items or raise it",
            supply.items,
            (mean * supply.items as f32 / cap - 1e-3).ceil()
        )).into());
    }
    let of_passages = |length| passages.limits.as_ref().map_or(0.0, |limits| limits.least_exposure(length));
    passages.limits.as_ref().map_or(Ok(()), |limits| limits.check_cap(shortest, cap))?;
    let loads = supplies.iter().map(|supply| supply.mean_exposure(rules.max_items));
    let usual = usual_rate(loads.fold(of_passages(rules.max_items), f32::max));
    rules.max_rate = max_rate.unwrap_or(usual.min(band_rate.unwrap_or(1.0)));
    let usual_in_band = (HEADROOM * rules.max_rate).min(rules.max_rate.midpoint(1.0));
    rules.band_rate = band_rate.unwrap_or((usual_in_band * 1000.0).round() / 1000.0);
    if rules.band_rate < rules.max_rate && rules.max_rate < 1.0 {
        return Err(BankError::rule(
            "band_rate",
            format!("band_rate is {}, and must be at least max_rate, {}", rules.band_rate, rules.max_rate),
        )
        .into());
    }
    let unprotected = max_rate.is_none() && band_rate.is_none() && usual == 1.0;
    rules.randomesque = drawn_from.unwrap_or(if unprotected { SMALL_BANK_RANDOMESQUE } else { 1 });
    if unprotected {
        let (pool, unit) = match passages.limits {
            Some(_) => ("the passages".into(), "passage"),
            None => (format!("{items} items"), "question"),
        };
        notes.push(format!(
            "{pool} are too few to cap exposure in exams of up to {} questions; each {unit} is drawn from the best {}",
            rules.max_items, rules.randomesque
        ));
    }
    Ok(())
}

fn proportion(key: &str, Share(share): Share, range: RangeInclusive<f32>) -> Result<f32> {
    if share > 1.0 && range.contains(&(share / 100.0)) {
        return Err(BankError::rule(
            key,
            format!("{key} is {share}, but it is a share; write {} or \"{share}%\"", share / 100.0),
        )
        .into());
    }
    within(key, share, range)
}
