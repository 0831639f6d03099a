//! Whether two occasions were measured on one scale, and how firmly.

use foldhash::HashMap;
use thetabox_core::ModelKind;

use super::reliance::{Occasion, Reliance, Reliances};
use super::{CommonItems, Line, LinkMethod};
use crate::model::{Flag, Model};

use crate::{Error, Result};

/// A link that would move the scale by less than this many SDs has been made already.
const SETTLED: f64 = 0.005;
/// Fewer common items are no link.
const LEAST_COMMON: usize = 2;
/// Items that this share of a sample answered were calibrated on the same examinees.
const NEARLY_ALL: f64 = 0.8;

/// The standard error, in ability, that the change of items leaves in any change from `before` to `now`. It is zero if
/// both had the same items. Two occasions whose scales nothing links are refused.
///
/// ```
/// use thetabox_stats::link::{Occasion, link_error};
/// # let (model, responses) = thetabox_stats::synthetic::sample();
///
/// let occasion = Occasion { model: &model, responses: &responses };
/// assert_eq!(link_error(occasion, occasion)?, 0.0);
/// # Ok::<(), thetabox_stats::Error>(())
/// ```
pub fn link_error(before: Occasion<'_>, now: Occasion<'_>) -> Result<f64> {
    let tie = Tie::between(before.model, now.model).ok_or(Error::ScalesNotLinked)?;
    let (earlier, later) = (Reliances::of(before)?, Reliances::of(now)?);
    let items = Items::sort(&earlier.items, &later.items, tie);
    if items.unique.iter().all(Vec::is_empty) {
        return Ok(0.0);
    }
    let is_direct = items.common.len() >= LEAST_COMMON;
    if !is_direct && (before.model.has_assumed_link() || now.model.has_assumed_link()) {
        return Err(Error::LinkOnlyAssumed);
    }
    let is_one_sample = before.model == now.model && items.had_one_sample(now.model);
    let [old, new] = if is_direct && !is_one_sample { items.through_common() } else { items.own_variances() };
    let between =
        if is_direct || is_one_sample { 0.0 } else { through_other_forms(now.model, [&earlier, &later]) };

    // The earlier items' curves are carried to the later cohort's ability, and an error in their slopes goes along.
    let gain = later.mean - earlier.mean;
    let of_slopes = match before.model.kind {
        ModelKind::Rasch | ModelKind::Drm => (gain * items.steepness_of_link()).powi(2),
        _ => (gain / f64::from(before.model.population.sd)).powi(2) * old,
    };
    Ok((old + new + between + of_slopes).sqrt())
}

/// What holds two models on one scale.
#[derive(Clone, Copy, PartialEq)]
enum Tie {
    /// Items that have the same parameters in both.
    Anchors,
    /// A [`link`](super::link), which leaves nothing more to link.
    Line,
}

impl Tie {
    fn between(before: &Model, now: &Model) -> Option<Self> {
        if before == now {
            return Some(Self::Anchors);
        }
        // Either may be the model that was moved onto the other's scale.
        let common = [(now, before), (before, now)].map(|(new, old)| CommonItems::of(new, old).ok());
        let pairs = &common[0].as_ref().filter(|_| before.population == now.population)?.pairs;
        if pairs.iter().filter(|pair| pair.items[0].parameters == pair.items[1].parameters).count()
            >= LEAST_COMMON
        {
            return Some(Self::Anchors);
        }
        let is_settled = |line: Line| {
            let (mean, sd) = (now.population.mean, f64::from(now.population.sd));
            f64::from(line.position(mean) - mean).abs() < SETTLED * sd && (line.slope - 1.0).abs() < SETTLED
        };
        let mut lines = common.iter().flatten().flat_map(|common| {
            let by_curves =
                [LinkMethod::StockingLord, LinkMethod::Haebara].map(|method| common.match_curves(method));
            by_curves.into_iter().chain(common.mean_sigma())
        });
        lines.any(is_settled).then_some(Self::Line)
    }
}

/// The items of two occasions. Each pair is the earlier occasion's, then the later one's.
struct Items<'m> {
    common: Vec<[Reliance<'m>; 2]>,
    /// Those that only one occasion had, or that changed in between.
    unique: [Vec<Reliance<'m>>; 2],
}

impl<'m> Items<'m> {
    fn sort(earlier: &[Reliance<'m>], later: &[Reliance<'m>], tie: Tie) -> Self {
        let by_name: HashMap<&str, &Reliance<'m>> =
            earlier.iter().map(|it| (&*it.item.item.name, it)).collect();
        let (mut common, mut new) = (Vec::new(), Vec::new());
        for &now in later {
            let is_same =
                |before: &&&Reliance<'_>| tie == Tie::Line || before.item.parameters == now.item.parameters;
            match by_name.get(&*now.item.item.name).filter(is_same) {
                Some(&&before) => common.push([before, now]),
                None => new.push(now),
            }
        }
        // An item that drifted was calibrated afresh, so it holds no link. It cancels if nothing else has changed.
        if common.len() < earlier.len().max(later.len()) {
            let drifted = common.extract_if(.., |[_, now]| now.item.flags.contains(&Flag::Drifted));
            new.extend(drifted.map(|[_, now]| now));
        }
        let names: foldhash::HashSet<_> = common.iter().map(|[before, _]| &before.item.item.name).collect();
        let old = earlier.iter().filter(|before| !names.contains(&before.item.item.name)).copied().collect();
        Self { unique: [old, new], common }
    }

    /// Whether the same examinees calibrated all of them, so that no link lies between them.
    fn had_one_sample(&self, model: &Model) -> bool {
        let least = model.fit.as_ref().map_or(0.0, |fit| NEARLY_ALL * fit.examinees as f64);
        !model.is_anchored() && self.unique.iter().flatten().all(|it| it.item.answered as f64 >= least)
    }

    /// What the items' own errors add, on each side. A common item's cancels, as far as both rest on it alike.
    fn own_variances(&self) -> [f64; 2] {
        let [old, new] = self
            .unique
            .each_ref()
            .map(|items| items.iter().map(|it| it.share * it.share * it.own_variance()).sum::<f64>());
        let uneven =
            |[before, now]: &[Reliance<'_>; 2]| (now.share - before.share).powi(2) * before.own_variance();
        [old + self.common.iter().map(uneven).sum::<f64>(), new]
    }

    /// As [`own_variances`](Self::own_variances), where each side's own items were placed by the same examinees' answers
    /// to the common items. The noise in those answers moves all of that side's items together.
    fn through_common(&self) -> [f64; 2] {
        let [old_link, new_link] = [0, 1].map(|side| {
            let items = || self.unique[side].iter();
            let (share, noise) = (items().map(|it| it.share), items().map(|it| it.share * it.per_answer()));
            let information: f64 = self.common.iter().map(|pair| pair[side].information).sum();
            share.sum::<f64>() * noise.sum::<f64>() / information
        });
        // The links already hold the common items' mean error.
        let net_share: f64 = self.common.iter().map(|[before, now]| now.share - before.share).sum();
        let precision: f64 = self.common.iter().map(|[before, _]| before.own_variance().recip()).sum();
        let [old, new] = self.own_variances();
        [(old - net_share * net_share / precision).max(0.0) + old_link, new + new_link]
    }

    /// How much steeper than all the earlier items the common ones really are, which a model with one slope cannot hold.
    /// A gain that is measured through them is too large by this share.
    fn steepness_of_link(&self) -> f64 {
        let totals = |items: &mut dyn Iterator<Item = &Reliance<'_>>| {
            items.fold((0.0, 0.0), |(share, sum), it| (share + it.share, sum + it.share * it.steepness))
        };
        let (common_share, common) = totals(&mut self.common.iter().map(|[before, _]| before));
        let (_, unique) = totals(&mut self.unique[0].iter());
        if self.unique[0].is_empty() || common_share == 0.0 {
            0.0
        } else {
            common / common_share - (common + unique)
        }
    }
}

/// The variance of the links between two occasions that share no items, from the errors that the items have recorded.
fn through_other_forms(model: &Model, occasions: [&Reliances<'_>; 2]) -> f64 {
    let [before, now] = occasions.map(|occasion| occasion.origin_variance);
    match &model.fit {
        // Forms of one calibration err about their common origin, at worst in opposite directions.
        Some(fit) if !model.is_anchored() => {
            let origin = f64::from(model.population.sd).powi(2) / fit.examinees as f64;
            [before, now].map(|variance| (variance - origin).max(0.0).sqrt()).iter().sum::<f64>().powi(2)
        }
        // Each year's items carry the error of the year before, and that of one more link.
        _ => (now - before).abs(),
    }
}
