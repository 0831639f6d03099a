//! Turns statistics into findings. Each needs significance, allowing for the number of tests, and a size that matters.

use statrs::distribution::{Binomial, DiscreteCDF};

use super::statistics::{FAMILY_ERROR, FEWEST_EXAMINEES, correlation_z, upper_tail};
use super::{ChiSquared, Concern, Diagnosis, Finding, ItemStatistics, OptionStatistics};
use crate::model::{Flag, Model, ModelItem};
use crate::responses::option_position;

/// A curve that misses by less than this share of the item's marks hardly moves a score.
const MATERIAL_RMSD: f64 = 0.07;
/// The least correlation with ability that makes a distractor look like a key.
const MATERIAL_CORRELATION: f64 = 0.1;
/// A second dimension matters from the strength of two items, and well above chance.
const MATERIAL_EIGENVALUE: f64 = 2.0;
const MARGIN_OVER_CHANCE: f64 = 1.25;
const LOW_RELIABILITY: f64 = 0.7;
/// An upper bound on the share of ordinary examinees whose pattern is called unusual.
const UNUSUAL_BY_CHANCE: f64 = 0.01;

pub(super) fn of(diagnosis: &Diagnosis, model: &Model) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut add =
        |concern, items: &[String], detail| findings.push(Finding { concern, items: items.to_vec(), detail });
    let distractors: usize = diagnosis.items.iter().map(|item| item.options.len().saturating_sub(1)).sum();
    for item in &diagnosis.items {
        let (known, name) = (&model.items[item.position_in_model], std::slice::from_ref(&item.item));
        let names_key =
            known.flags.iter().any(|flag| matches!(flag, Flag::Miskeyed(_) | Flag::MaybeMiskeyed(_)));
        if let Some(concern) = calibration_concern(known, names_key) {
            add(concern, name, known.remarks());
        }
        if let Some(detail) = rival_key(item, distractors).filter(|_| !names_key) {
            add(Concern::Key, name, detail);
        }
        if let Some(detail) = misfit(item, diagnosis) {
            add(Concern::Misfit, name, detail);
        }
    }
    for dif in &diagnosis.dif {
        for found in dif.comparisons.iter().filter(|comparison| comparison.flagged) {
            let (column, reference) = (&dif.column, dif.reference.as_deref().unwrap_or_default());
            let direction = if found.delta < 0.0 { "harder" } else { "easier" };
            let size = if found.class == 'C' { "large" } else { "moderate" };
            let detail = format!(
                "{direction} for {column} “{}” than for “{reference}” at equal ability ({size}, ETS class {})",
                found.group, found.class
            );
            add(Concern::Dif, std::slice::from_ref(&found.item), detail);
        }
    }
    for pair in diagnosis.dependence.pairs.iter().filter(|pair| pair.flagged) {
        let detail =
            format!("answers to {} go together beyond ability (Q3 {:.2})", pair.items.join(" and "), pair.q3);
        add(Concern::Dependence, &pair.items, detail);
    }
    whole_test(diagnosis, model, |concern, detail| add(concern, &[], detail));
    findings.sort_by_key(|finding| finding.concern);
    findings
}

fn calibration_concern(known: &ModelItem, names_key: bool) -> Option<Concern> {
    match known.usable_curve() {
        None => Some(Concern::KeptOut),
        Some(_) if names_key => Some(Concern::Key),
        Some(_) => (!known.flags.is_empty()).then_some(Concern::Calibration),
    }
}

fn rival_key(item: &ItemStatistics, tests: usize) -> Option<String> {
    let strength = |option: &OptionStatistics| option.correlation.unwrap_or(0.0);
    let key = item.options.iter().find(|option| option.is_key).map_or(0.0, strength);
    let chosen =
        item.options.iter().filter(|option| option.option.is_some() && option.chosen >= FEWEST_EXAMINEES / 3);
    let rival = chosen.max_by(|x, y| strength(x).total_cmp(&strength(y)))?;
    let significant =
        upper_tail(correlation_z(strength(rival), 0.0, item.answered)) * (tests as f64) < FAMILY_ERROR;
    let position = option_position(&rival.option?.to_string())?;
    (significant && strength(rival) > key.max(MATERIAL_CORRELATION)).then(|| {
        let doubt = Flag::MaybeMiskeyed(position);
        format!("{doubt}, which {:.0}% chose and abler examinees prefer", 100.0 * rival.share)
    })
}

fn misfit(item: &ItemStatistics, diagnosis: &Diagnosis) -> Option<String> {
    // Several forms may be the stages of an adaptive exam, where S-X² does not hold.
    let s_x2 = item.s_x2.filter(|_| diagnosis.forms.len() == 1);
    let tests = diagnosis.items.len() * (1 + usize::from(s_x2.is_some()));
    let significant = |test: ChiSquared| test.p * (tests as f64) < FAMILY_ERROR;
    let rmsd = item.rmsd.filter(|&rmsd| rmsd >= MATERIAL_RMSD)?;
    (item.theta_fit.is_some_and(significant) || s_x2.is_some_and(significant))
        .then(|| format!("its answers miss its curve by about {:.0} percentage points", 100.0 * rmsd))
}

fn whole_test(diagnosis: &Diagnosis, model: &Model, mut add: impl FnMut(Concern, String)) {
    for (form, number) in diagnosis.forms.iter().zip(1..) {
        let Some(contrast) = &form.contrast else { continue };
        if contrast.eigenvalue > MATERIAL_EIGENVALUE.max(MARGIN_OVER_CHANCE * contrast.by_chance) {
            let place = if diagnosis.forms.len() > 1 { format!("in form {number}, ") } else { String::new() };
            let sides = contrast.sides.iter().filter(|side| !side.is_empty()).map(|side| side.join(", "));
            let detail = format!(
                "{place}a second dimension as strong as {:.1} items (chance gives {:.1}) sets apart {}",
                contrast.eigenvalue,
                contrast.by_chance,
                Vec::from_iter(sides).join(" from ")
            );
            add(Concern::Dimensions, detail);
        }
    }
    let checked = diagnosis.examinees.iter().filter(|examinee| examinee.lz_star.is_some()).count() as u64;
    let unusual = diagnosis.examinees.iter().filter(|examinee| examinee.is_unusual()).count() as u64;
    let significant = |chance: Binomial| chance.sf(unusual - 1) < UNUSUAL_BY_CHANCE;
    if unusual as f64 > 2.0 * UNUSUAL_BY_CHANCE * checked as f64
        && Binomial::new(UNUSUAL_BY_CHANCE, checked).is_ok_and(significant)
    {
        let detail =
            format!("{unusual} of {checked} examinees have an unusual pattern; chance explains under 1%");
        add(Concern::UnusualAnswers, detail);
    }
    if let Some(reliability) = diagnosis.reliability.filter(|&reliability| reliability < LOW_RELIABILITY) {
        add(Concern::Reliability, format!("reliability is {reliability:.2}, below the usual floor of 0.70"));
    }
    if model.is_provisional() {
        add(Concern::Provisional, "most items were calibrated on few answers".to_owned());
    }
}
