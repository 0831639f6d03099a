//! What a diagnosis holds. A statistic that the data cannot give is `None`.

use std::collections::HashMap;

use serde::Serialize;

use super::{Finding, Unchecked};
use crate::score::Score;

/// Everything that [`diagnose`](super::diagnose) found.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Diagnosis {
    /// Which family of statistics applies.
    pub design: Design,
    /// The variance of the abilities, over that plus their mean squared standard error.
    pub reliability: Option<f64>,
    /// What needs attention, the most serious first.
    pub findings: Vec<Finding>,
    /// The checks that could not be made.
    pub unchecked: Vec<Unchecked>,
    /// The column behind `groups`, if one is.
    pub grouped_by: Option<String>,
    /// The abilities of each group, the largest first.
    pub groups: Vec<GroupAbilities>,
    /// The fixed forms, the most taken first. Adaptive data has none.
    pub forms: Vec<FormStatistics>,
    /// The items, in the order of the responses.
    pub items: Vec<ItemStatistics>,
    /// Whether items are related beyond what ability explains.
    pub dependence: Dependence,
    /// Differential item functioning, by each column asked for.
    pub dif: Vec<Dif>,
    /// The examinees, in the order of the responses.
    #[serde(skip)]
    pub examinees: Vec<ExamineeStatistics>,
}

/// How items were given out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Design {
    /// Most examinees sat one of a few forms, on which total scores compare.
    FixedForms,
    /// Examinees had different items, by adaptive or random choice, so only abilities compare.
    Adaptive,
}

/// One group's estimated abilities.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct GroupAbilities {
    /// The value in the group column, or the form.
    pub name: String,
    /// The number with an ability.
    pub examinees: usize,
    /// Each of them. They lean towards the population's mean, so their own mean is not the group's ability.
    #[serde(skip)]
    pub abilities: Vec<f32>,
}

/// One fixed form, without the items that are kept out of exams.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct FormStatistics {
    /// Its items, as positions in [`Diagnosis::items`].
    #[serde(skip)]
    pub positions: Vec<usize>,
    /// The number of its items.
    pub items: usize,
    /// The number who sat it.
    pub examinees: usize,
    /// Cronbach's alpha.
    pub alpha: Option<f64>,
    /// The mean of I / (I + 1/σ²) over the model's population.
    pub marginal_reliability: f64,
    /// The check for a second dimension.
    pub contrast: Option<Contrast>,
}

/// The first principal component of the residuals' correlations.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Contrast {
    /// Its strength, in items.
    pub eigenvalue: f64,
    /// About the most that a test of one dimension would show at this size.
    pub by_chance: f64,
    /// The items that load most on each side of it.
    pub sides: [Vec<String>; 2],
}

/// A chi-squared test.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct ChiSquared {
    /// The statistic.
    pub statistic: f64,
    /// Its degrees of freedom.
    pub df: usize,
    /// The chance of a larger one from a sound item.
    pub p: f64,
}

/// One item.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ItemStatistics {
    /// Its name.
    pub item: String,
    /// Where the model has it.
    #[serde(skip)]
    pub position_in_model: usize,
    /// The number of responses.
    pub answered: usize,
    /// The mean score, as a share of the highest.
    pub proportion_right: Option<f64>,
    /// Its correlation with the total of the other items, pooled within fixed forms.
    pub item_rest: Option<f64>,
    /// The information-weighted mean square residual at the EAP abilities.
    pub infit: Option<f64>,
    /// The mean square standardised residual at the EAP abilities.
    pub outfit: Option<f64>,
    /// Orlando and Thissen's S-X², summed over fixed forms.
    pub s_x2: Option<ChiSquared>,
    /// A score test of the curve's level, slope and bend, which holds under adaptive selection too.
    pub theta_fit: Option<ChiSquared>,
    /// The root mean square gap between the observed and the model's curve, as a share of the highest score.
    pub rmsd: Option<f64>,
    /// The observed curve, as (ability, share of the highest score), in bands of equally many examinees.
    #[serde(skip)]
    pub observed: Vec<(f64, f64)>,
    /// Each option, if responses were chosen options.
    pub options: Vec<OptionStatistics>,
}

/// One option of an item. Abilities here leave the item itself out.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct OptionStatistics {
    /// Its letter; `None` stands for choosing nothing.
    pub option: Option<char>,
    /// Whether it is the key.
    pub is_key: bool,
    /// The number who chose it.
    pub chosen: usize,
    /// Their share of the item's examinees.
    pub share: f64,
    /// Their mean ability.
    pub mean_ability: Option<f64>,
    /// The correlation between choosing it and ability.
    pub correlation: Option<f64>,
}

/// One examinee.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ExamineeStatistics {
    /// The EAP score.
    pub score: Score,
    /// Snijders' lz*: about standard normal, and far below zero for an unlikely pattern of answers.
    pub lz_star: Option<f64>,
}

impl ExamineeStatistics {
    /// The lz* below which a pattern is called unusual. Under 1% of ordinary examinees fall there.
    const UNUSUAL_BELOW: f64 = -3.0;

    /// Whether the pattern of answers is unusual: lz* is below −3.
    pub fn is_unusual(&self) -> bool {
        self.lz_star.is_some_and(|lz_star| lz_star < Self::UNUSUAL_BELOW)
    }
}

/// Yen's Q3 over all pairs of items that enough examinees shared.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Dependence {
    /// The number of such pairs.
    pub pairs_checked: usize,
    /// Their mean Q3, which is a little below zero for independent items.
    pub mean_q3: Option<f64>,
    /// Every flagged pair and the few next most significant, in that order.
    pub pairs: Vec<ItemPair>,
}

/// Two items' residual correlation.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ItemPair {
    /// Their names.
    pub items: [String; 2],
    /// The number given both.
    pub examinees: usize,
    /// Yen's Q3.
    pub q3: f64,
    /// Whether it is both significantly and materially above the mean.
    pub flagged: bool,
}

/// Differential item functioning by one column.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Dif {
    /// The column.
    pub column: String,
    /// Its most common value, with which the others are compared.
    pub reference: Option<String>,
    /// The number of values left out for having too few examinees.
    pub groups_left_out: usize,
    /// Each item in each other group.
    pub comparisons: Vec<DifComparison>,
}

/// One item in one group against the reference group, at equal ability.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct DifComparison {
    /// The item.
    pub item: String,
    /// The focal group.
    pub group: String,
    /// How examinees were matched.
    pub method: DifMethod,
    /// The difference on the ETS delta scale: −2.35 × the log odds ratio. Negative is harder for the focal group.
    pub delta: f64,
    /// Its standard error.
    pub se: f64,
    /// The chance of as large a difference from a sound item.
    pub p: f64,
    /// The ETS class: A is negligible, B moderate and C large.
    pub class: char,
    /// Whether it is of class B or C, significant among all the comparisons, and seen at equal θ too.
    pub flagged: bool,
}

/// How examinees are matched for DIF.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum DifMethod {
    /// Examinees are matched by form and total score.
    MantelHaenszel,
    /// Examinees are matched by ability.
    Theta,
}

impl DifMethod {
    /// The name in tables.
    pub const fn name(self) -> &'static str {
        match self {
            Self::MantelHaenszel => "mantel-haenszel",
            Self::Theta => "theta",
        }
    }
}

impl Diagnosis {
    /// For each item with findings, their details.
    pub fn flags(&self) -> HashMap<&str, String> {
        let mut details = HashMap::<&str, Vec<&str>>::default();
        for finding in &self.findings {
            finding.items.iter().for_each(|item| details.entry(item).or_default().push(&finding.detail));
        }
        details.into_iter().map(|(item, details)| (item, details.join("; "))).collect()
    }
}
