//! Turns statistics into findings. Each needs significance, allowing for the number of tests, and a size that matters.

use serde::Serialize;
use statrs::distribution::{Binomial, DiscreteCDF};

use super::statistics::{FAMILY_ERROR, FEWEST_EXAMINEES, correlation_z, upper_tail};
use super::{ChiSquared, Diagnosis, ItemStatistics, OptionStatistics};
use crate::exchange::remarks;
use crate::model::{Flag, Model, ModelItem};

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

/// A kind of finding. They are ordered as a report lists them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Concern {
    /// Calibration keeps the item out of scores and exams.
    KeptOut,
    /// Another option behaves more like the key.
    Key,
    /// The item is harder for one group than for equally able others.
    Dif,
    /// The item's answers do not follow its curve.
    Misfit,
    /// Two items' answers are related beyond ability.
    Dependence,
    /// The test measures more than one thing.
    Dimensions,
    /// Calibration flagged the item, but still uses it.
    Calibration,
    /// More examinees have unusual answers than chance explains.
    UnusualAnswers,
    /// Scores are imprecise.
    Reliability,
    /// The model rests on few answers.
    Provisional,
}

impl Concern {
    /// A heading.
    pub fn title(self) -> &'static str {
        self.words().0
    }

    /// What to do about it.
    pub fn advice(self) -> &'static str {
        self.words().1
    }

    /// Whether it can make an individual's score unfair or wrong.
    pub fn is_serious(self) -> bool {
        self <= Self::Dif
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::KeptOut => (
                "Items kept out of scores and exams",
                "Check each key and wording, correct what is wrong, and train again.",
            ),
            Self::Key => (
                "Keys to check",
                "Read each question. If the other option is right, correct the key and train again; if both can be \
                 defended, rewrite the item.",
            ),
            Self::Dif => (
                "Items that are harder for one group",
                "Look for wording or context that favours a group for reasons beside the subject, and drop the item \
                 if you find any.",
            ),
            Self::Misfit => (
                "Items that do not follow their curve",
                "Look at each curve. If the model came from other responses, the item may have leaked or changed: \
                 train again. Otherwise rewrite or drop it.",
            ),
            Self::Dependence => (
                "Items that lean on each other",
                "One may give the other away, or both may ask the same thing. List them as enemies in the items \
                 file, or mark them as one partial-credit item.",
            ),
            Self::Dimensions => (
                "The test may measure more than one thing",
                "If the two sets of items differ in subject, calibrate and report them apart, or fix their shares \
                 with topics.",
            ),
            Self::Calibration => {
                ("Items that calibration flagged", "They still count. Review them before reuse.")
            }
            Self::UnusualAnswers => (
                "Many unusual patterns of answers",
                "Look for shifted answer sheets, rushing or leaked items. An unusual pattern alone is no evidence of \
                 cheating.",
            ),
            Self::Reliability => (
                "Scores are imprecise",
                "Add items near the examinees' ability before deciding anything about an individual.",
            ),
            Self::Provisional => ("The model is provisional", "Train again when more answers have come in."),
        }
    }
}

/// One thing that needs attention.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Finding {
    /// Its kind.
    pub concern: Concern,
    /// The items that it is about; none if it is about the whole test.
    pub items: Vec<String>,
    /// What was seen, in plain words.
    pub detail: String,
}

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
            add(concern, name, remarks(known));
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
    let key = item.options.iter().find(|option| option.is_key)?;
    let chosen =
        item.options.iter().filter(|option| option.option.is_some() && option.chosen >= FEWEST_EXAMINEES / 3);
    let rival = chosen.max_by(|x, y| strength(x).total_cmp(&strength(y)))?;
    let significant =
        upper_tail(correlation_z(strength(rival), 0.0, item.answered)) * (tests as f64) < FAMILY_ERROR;
    let letter = rival.option?;
    (significant && strength(rival) > strength(key).max(MATERIAL_CORRELATION)).then(|| {
        format!(
            "check the key: it may be {letter} (option {}), which {:.0}% chose and abler examinees prefer",
            letter as u8 - b'A' + 1,
            100.0 * rival.share
        )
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
