//! Puts one finished model on another's scale, through the items that they share.

mod occasions;
mod reliance;
mod uncertainty;

pub use occasions::link_error;
pub use reliance::Occasion;
use serde::Serialize;
use statrs::statistics::Statistics;
use thetabox_core::{Curve, ModelKind};

use crate::model::{Model, ModelItem};
use crate::responses::Coding;
use crate::{Error, Result};

/// A root mean square gap between two curves of one item, as a share of its marks, that suggests it has changed.
const NOTABLE_GAP: f64 = 0.1;
const MAX_STEPS: usize = 100;
/// Wide enough that the curves' single precision does not show in a central difference.
const DIFFERENCE_STEP: f64 = 4e-3;

/// How the two constants of a link are chosen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum LinkMethod {
    /// Match the mean and SD of the common items' difficulties.
    MeanSigma,
    /// Match each common item's curves.
    Haebara,
    /// Match the expected total score on the common items.
    #[default]
    StockingLord,
}

impl LinkMethod {
    /// The name in prose.
    pub fn title(self) -> &'static str {
        match self {
            Self::MeanSigma => "mean-sigma",
            Self::Haebara => "Haebara",
            Self::StockingLord => "Stocking-Lord",
        }
    }
}

/// The line from a new scale to an old one: θ(old) = slope × θ(new) + intercept.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Link {
    /// How it was found.
    pub method: LinkMethod,
    /// The constant usually written A. It is 1 between two Rasch models.
    pub slope: f64,
    /// The constant usually written B.
    pub intercept: f64,
    /// The number of items that hold the link.
    pub common_items: usize,
    /// Those whose two curves still differ widely after linking. They may have changed, and pull on the link.
    pub disagreeing_items: Vec<String>,
}

/// Returns `new` on the scale of `old`, scoring against `old`'s population, and the link that took it there.
///
/// Common items have the same name, scores and key in both models, and are usable in both.
///
/// ```
/// use thetabox_stats::link::{LinkMethod, link};
/// use thetabox_stats::{model::Parameters, synthetic};
///
/// let model = |items: &[(f32, f32)]| {
///     synthetic::model(thetabox_core::ModelKind::TwoPl, items.iter().map(|&(a, b)| Parameters::two_pl(a, b)))
/// };
/// let (old, new) = (model(&[(1.2, 0.0), (0.8, 1.0)]), model(&[(1.2, -0.5), (0.8, 0.5), (2.0, 0.0)]));
/// let (linked, _) = link(&new, &old, LinkMethod::StockingLord)?;
/// assert!((linked.items[2].curve().unwrap().difficulty() - 0.5).abs() < 0.001);
/// # Ok::<(), thetabox_stats::Error>(())
/// ```
pub fn link(new: &Model, old: &Model, method: LinkMethod) -> Result<(Model, Link)> {
    if new.drm.is_some() || old.drm.is_some() {
        return Err(Error::DrmLinked);
    }
    let common = CommonItems::of(new, old)?;
    let line = match method {
        LinkMethod::MeanSigma => common.mean_sigma()?,
        _ => common.match_curves(method),
    };
    let disagrees = |pair: &&Pair<'_>| common.gap(pair, line) > NOTABLE_GAP;
    let link = Link {
        method,
        slope: line.slope,
        intercept: line.intercept,
        common_items: common.pairs.len(),
        disagreeing_items: common.pairs.iter().filter(disagrees).map(|pair| pair.name.to_owned()).collect(),
    };

    let mut model = Model { population: old.population.clone(), ..new.clone() };
    model.items.iter_mut().try_for_each(|item| line.rescale(item))?;
    model.keep_withdrawals(old);
    model.keep_assumed_link(old);
    model.testlets.variance.iter_mut().for_each(|variance| *variance *= line.slope.powi(2) as f32);
    model.testlets.keep_passages(&old.testlets);
    model.testlets.pool_variance(&old.testlets);
    model.drop_absent_passage_items();
    let anchors: Vec<_> = common.pairs.iter().map(|pair| pair.items).collect();
    uncertainty::pass_on(&mut model, [new, old], &anchors, line.slope);
    for group in &mut model.groups {
        (group.mean, group.sd) = (line.position(group.mean), group.sd * line.slope as f32);
    }
    if model.kind == ModelKind::Rasch && !common.fixed_slope {
        let partial_credit = model.items.iter().any(|known| known.item.highest_score() > 1);
        model.kind = if partial_credit { ModelKind::Gpcm } else { ModelKind::TwoPl };
    }
    model.notes.push(format!(
        "Linked to an earlier model's scale by the {} method through {} common items, with slope {:.4} and \
         intercept {:.4}. Scores use the earlier model's population.",
        method.title(),
        link.common_items,
        link.slope,
        link.intercept
    ));
    Ok((model, link))
}

#[derive(Debug, Clone, Copy)]
struct Line {
    slope: f64,
    intercept: f64,
}

impl Line {
    fn position(self, new: f32) -> f32 {
        (self.slope * f64::from(new) + self.intercept) as f32
    }

    fn back(self, old: f64) -> f32 {
        ((old - self.intercept) / self.slope) as f32
    }

    /// The slope moves by a factor, so it stays positive.
    fn moved(self, [log_slope, intercept]: [f64; 2]) -> Self {
        Self { slope: self.slope * log_slope.exp(), intercept: self.intercept + intercept }
    }

    fn rescale(self, item: &mut ModelItem) -> Result<()> {
        let slope = self.slope as f32;
        if let Some(errors) = &mut item.standard_errors {
            errors.discrimination = errors.discrimination.map(|se| se / slope);
            errors.difficulties.iter_mut().for_each(|se| *se *= slope);
        }
        let was_usable = item.usable_curve().is_some();
        let Some(parameters) = &mut item.parameters else { return Ok(()) };
        parameters.discrimination /= slope;
        parameters.difficulties = parameters.difficulties.view().iter().map(|b| self.position(b)).collect();
        match parameters.curve() {
            Err(cause) if was_usable => Err(Error::OffScale { item: item.item.name.clone(), cause }),
            Err(_) => {
                (item.parameters, item.standard_errors) = (None, None);
                Ok(())
            }
            Ok(_) => Ok(()),
        }
    }
}

struct Pair<'m> {
    name: &'m str,
    /// The new and the old.
    items: [&'m ModelItem; 2],
    new: Curve<'m>,
    old: Curve<'m>,
    /// The new and the old difficulty of each step.
    difficulties: Vec<[f64; 2]>,
}

struct CommonItems<'m> {
    pairs: Vec<Pair<'m>>,
    /// Abilities on the old scale, each with its share of the old population.
    nodes: Vec<(f64, f64)>,
    fixed_slope: bool,
}

impl<'m> CommonItems<'m> {
    fn of(new: &'m Model, old: &'m Model) -> Result<Self> {
        let by_name = old.items_by_name();
        let pair = |new: &'m ModelItem| {
            let old = *by_name.get(new.item.name.as_str())?;
            let rekeyed =
                matches!((&new.item.coding, &old.item.coding), (Coding::Key(x), Coding::Key(y)) if x != y);
            if rekeyed || new.item.highest_score() != old.item.highest_score() {
                return None;
            }
            let steps = |item: &'m ModelItem| Some(item.parameters.as_ref()?.difficulties.view().iter());
            let difficulties =
                steps(new)?.zip(steps(old)?).map(|(new, old)| [new.into(), old.into()]).collect();
            Some(Pair {
                name: &new.item.name,
                items: [new, old],
                new: new.usable_curve()?,
                old: old.usable_curve()?,
                difficulties,
            })
        };
        let pairs: Vec<_> = new.items.iter().filter_map(pair).collect();
        if pairs.len() < 2 {
            return Err(Error::TooFewCommonItems(pairs.len()));
        }
        let prior = old.population.prior()?;
        let density = |theta: f32| f64::from(prior.log_density(theta)).exp();
        let total: f64 = prior.nodes().map(density).sum();
        let nodes = prior.nodes().map(|theta| (theta.into(), density(theta) / total)).collect();
        let fixed_slope = new.kind == ModelKind::Rasch && old.kind == ModelKind::Rasch;
        Ok(Self { pairs, nodes, fixed_slope })
    }

    /// The mean and SD of the new difficulties, and of the old.
    fn moments(&self) -> [(f64, f64); 2] {
        [0, 1].map(|side| {
            let values = || self.pairs.iter().flat_map(|pair| &pair.difficulties).map(|both| both[side]);
            (values().mean(), values().population_std_dev())
        })
    }

    fn mean_sigma(&self) -> Result<Line> {
        let [(new_mean, new_sd), (old_mean, old_sd)] = self.moments();
        if !self.fixed_slope && new_sd.min(old_sd) < 1e-3 {
            return Err(Error::EqualDifficulties);
        }
        let slope = if self.fixed_slope { 1.0 } else { old_sd / new_sd };
        Ok(Line { slope, intercept: old_mean - slope * new_mean })
    }

    /// Gauss-Newton with step halving. It starts from medians, which one flat item's wild difficulty cannot move.
    fn match_curves(&self, method: LinkMethod) -> Line {
        let median = |value: &dyn Fn(&Pair<'_>) -> f32| {
            let mut values: Vec<f32> = self.pairs.iter().map(value).collect();
            values.sort_by(f32::total_cmp);
            f64::from(values[values.len() / 2])
        };
        let slope = median(&|pair| pair.new.discrimination() / pair.old.discrimination());
        let intercept = median(&|pair| pair.old.difficulty() - slope as f32 * pair.new.difficulty());
        let mut line = Line { slope: if self.fixed_slope { 1.0 } else { slope }, intercept };

        let dot = |x: &[f64], y: &[f64]| x.iter().zip(y).map(|(x, y)| x * y).sum::<f64>();
        let loss =
            |line| self.residuals(method, line).iter().map(|residual| residual * residual).sum::<f64>();
        for _ in 0..MAX_STEPS {
            let residuals = self.residuals(method, line);
            let [by_slope, by_intercept] = [[DIFFERENCE_STEP, 0.0], [0.0, DIFFERENCE_STEP]].map(|step| {
                let up = self.residuals(method, line.moved(step));
                let down = self.residuals(method, line.moved(step.map(|x| -x)));
                up.iter()
                    .zip(down)
                    .map(|(up, down)| (up - down) / (2.0 * DIFFERENCE_STEP))
                    .collect::<Vec<_>>()
            });
            let (ii, gi) = (dot(&by_intercept, &by_intercept), dot(&by_intercept, &residuals));
            let step = if self.fixed_slope {
                [0.0, -gi / ii]
            } else {
                let (ss, si) = (dot(&by_slope, &by_slope), dot(&by_slope, &by_intercept));
                let gs = dot(&by_slope, &residuals);
                [si * gi - ii * gs, si * gs - ss * gi].map(|x| x / (ss * ii - si * si))
            };
            let current = dot(&residuals, &residuals);
            let mut trials = (0..12).map(|halvings| line.moved(step.map(|x| x / 2_f64.powi(halvings))));
            match trials.find(|&trial| loss(trial) < current) {
                Some(better) => line = better,
                None => break,
            }
        }
        line
    }

    /// The terms whose squares sum to the method's criterion.
    fn residuals(&self, method: LinkMethod, line: Line) -> Vec<f64> {
        let mut residuals = Vec::new();
        for &(theta, weight) in &self.nodes {
            if method == LinkMethod::Haebara {
                let gaps = self.pairs.iter().flat_map(|pair| pair.probability_gaps(theta, line));
                residuals.extend(gaps.map(|gap| weight.sqrt() * gap));
            } else {
                let gap: f64 = self.pairs.iter().map(|pair| pair.score_gap(theta, line)).sum();
                residuals.push(weight.sqrt() * gap);
            }
        }
        residuals
    }

    fn gap(&self, pair: &Pair<'_>, line: Line) -> f64 {
        let squares = self.nodes.iter().map(|&(theta, weight)| weight * pair.score_gap(theta, line).powi(2));
        squares.sum::<f64>().sqrt() / f64::from(pair.old.highest_score())
    }
}

impl Pair<'_> {
    fn probability_gaps(&self, theta: f64, line: Line) -> impl Iterator<Item = f64> {
        (0..=self.old.highest_score()).map(move |score| {
            f64::from(self.old.probability(theta as f32, score))
                - f64::from(self.new.probability(line.back(theta), score))
        })
    }

    fn score_gap(&self, theta: f64, line: Line) -> f64 {
        self.probability_gaps(theta, line).zip(0_u8..).map(|(gap, score)| gap * f64::from(score)).sum()
    }
}
