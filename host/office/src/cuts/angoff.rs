//! The Angoff method: each panelist says what a borderline examinee earns on each item, and the cut is the mean total.

use indexmap::IndexSet;
use thetabox_files::Progress;
use thetabox_files::text::{counted, fixed, listed, quoted};
use thetabox_stats::cuts::{CharacteristicCurve, Spread};

use super::panel::{Judgement, Panel, Sitting};
use super::rated::{Rated, RatedItem};
use super::standard::Metric;
use super::unit::{Rating, Unit};
use super::{CutsNote, Panelist, Round};
use crate::error::CutsError;
use crate::{Error, Result};

/// A panel's ratings, in marks.
pub(crate) struct Ratings<'m> {
    /// The items that were rated and that count.
    pub items: Rated<'m>,
    /// Each grade's rounds.
    pub grades: Vec<(String, Vec<Round>)>,
    pub metric: Metric,
}

/// `scale` is the model's, if there is one. `known` is empty if nothing is known of the items.
pub(crate) fn angoff<'m>(
    panel: &Panel<'_>,
    known: &Rated<'m>,
    unit: Option<Unit>,
    scale: Option<Metric>,
    progress: Progress<'_>,
) -> Result<Ratings<'m>> {
    let items = rated_items(panel, known, scale.is_some(), progress)?;
    let metric =
        scale.unwrap_or(Metric::Marks { form: items.full_marks(false), rated: items.full_marks(true) });
    if items.full_marks(false) == 0.0 {
        return Err(Error::file(panel.path(), "none of the rated items is one that thetabox scores"));
    }
    let position = |judgement: &Judgement<'_>| match known.position(judgement.item) {
        Some(at) => items.items.get_index_of(known.items.get_index(at)?.0),
        None => items.position(judgement.item),
    };
    let unit =
        settled_unit(panel, |judgement| Some(items.items[position(judgement)?].full()), unit, progress)?;
    let curve = |item: &RatedItem<'m>| Some((item.curve?, item.marks.clone()));
    let curve = CharacteristicCurve { items: items.items.values().filter_map(curve).collect() };
    let grades = panel.rounds(|Sitting { grade, round, panelists }| {
        let of = format!("for {} in round {round}", quoted(grade));
        let total = |(name, judgements): &(&str, Vec<&Judgement<'_>>)| {
            let mut marks = vec![None; items.items.len()];
            for (at, judgement) in judgements.iter().filter_map(|it| Some((position(it)?, it))) {
                marks[at] = Some(items.items[at].weight * marks_in(judgement, unit, items.items[at].full())?);
            }
            marks.iter().copied().sum::<Option<f64>>().ok_or_else(|| {
                let lacking =
                    listed(items.items.keys().zip(marks).filter(|it| it.1.is_none()).map(|it| it.0));
                let fault =
                    format!("{} has no rating of {lacking} {of}; a total needs every item", quoted(name));
                Error::file(panel.path(), fault)
            })
        };
        let totals = panelists.iter().map(total).collect::<Result<Vec<f64>>>()?;
        let (spread, cuts) = match metric.reach() {
            None => (Spread::of_mean(&totals), totals.clone()),
            Some(_) => on_scale(&totals, &curve, &metric)
                .map_err(|it| Error::file(panel.path(), format!("{of}, {it}")))?,
        };
        let panelist =
            |at: usize| Panelist { name: panelists[at].0.into(), judgement: totals[at], cut: cuts[at] };
        Ok(Round::new(round, spread, (0..totals.len()).map(panelist).collect(), &metric))
    })?;
    Ok(Ratings { items, grades, metric })
}

/// With a model, any of its items fix an ability. A total of marks needs the whole form.
fn rated_items<'m>(
    panel: &Panel<'_>,
    known: &Rated<'m>,
    has_model: bool,
    progress: Progress<'_>,
) -> Result<Rated<'m>> {
    if known.items.is_empty() {
        panel.refuse_marks()?;
        progress.note(&CutsNote::OneMarkEach);
        return Ok(Rated::new(panel.item_names().map(|name| (name.into(), RatedItem::worth(1.0, 1.0)))));
    }
    let position = |judgement: &Judgement<'_>| {
        let unknown =
            || CutsError::UnknownItem { name: judgement.item.into(), advice: known.advice(judgement.item) };
        known.position(judgement.item).ok_or_else(|| judgement.error(unknown()))
    };
    let rated = panel.judgements.iter().map(position).collect::<Result<IndexSet<usize>>>()?;
    let names = |holds: &dyn Fn(bool, &RatedItem<'_>) -> bool| {
        let items = known.items.iter().enumerate();
        listed(items.filter(|(at, (_, item))| holds(rated.contains(at), item)).map(|(_, (name, _))| name))
    };
    let unused = names(&|is_rated, item| is_rated && item.weight == 0.0);
    if !unused.is_empty() {
        progress
            .note(&format!("the ratings of {unused} are not used, as no marks of theirs count in a score"));
    }
    let has_written = rated.iter().any(|&at| known.items[at].is_written);
    let lacking =
        names(&|is_rated, item| !is_rated && item.weight > 0.0 && (has_written || !item.is_written));
    if !has_model && !lacking.is_empty() {
        let fault = format!("nobody rated {lacking}; with no model, a cut needs every question of the exam");
        return Err(Error::file(panel.path(), fault));
    } else if !has_written && known.items.values().any(|item| item.is_written) {
        progress.note(&"the written questions were not rated, so each grade needs the same share of the marks with them");
    }
    let counted =
        known.items.iter().enumerate().filter(|(at, (_, item))| rated.contains(at) && item.weight > 0.0);
    Ok(Rated::new(counted.map(|(_, (name, item))| (name.clone(), item.clone()))))
}

/// `full` gives the marks of the item that a judgement is on, if it counts.
fn settled_unit(
    panel: &Panel<'_>,
    full: impl Fn(&Judgement<'_>) -> Option<f64>,
    given: Option<Unit>,
    progress: Progress<'_>,
) -> Result<Unit> {
    let ratings =
        || panel.judgements.iter().filter_map(|it| Some((it, Rating::parse(it.text())?, full(it)?)));
    let (bare, values): (Vec<_>, Vec<_>) = ratings()
        .filter(|it| it.1.unit.is_none())
        .map(|(it, rating, full)| (it, (rating.value, full)))
        .unzip();
    let unknown = |at: usize| bare[at].error(CutsError::UnknownUnit(bare[at].text().into()));
    let unit = given.map_or_else(|| Unit::fitting(&values).map_err(unknown), Ok)?;
    let is_tiny = |rating: &Rating| {
        rating.unit.unwrap_or(unit) == Unit::Percent && rating.value > 0.0 && rating.value <= 1.0
    };
    let tiny: Vec<_> = ratings().filter(|it| is_tiny(&it.1)).map(|it| it.0.panelist).collect();
    if !tiny.is_empty() {
        let (count, names) = (counted(tiny.len(), "rating"), listed(IndexSet::<_>::from_iter(tiny)));
        progress.note(&format!("{count} of 1% or less, by {names}; check that no share was meant"));
    }
    Ok(unit)
}

fn marks_in(judgement: &Judgement<'_>, unit: Unit, full: f64) -> Result<f64> {
    let rating = Rating::parse(judgement.text());
    let most = rating.and_then(|rating| rating.unit).unwrap_or(unit).most(full);
    rating.filter(|it| (0.0..=most).contains(&it.value)).map(|it| full * it.value / most).ok_or_else(|| {
        let expected = format!("a rating from 0 to {most}");
        judgement.error(CutsError::NoJudgement { cell: judgement.text().into(), expected })
    })
}

/// The panel's cut is the ability that expects its mean total. A panelist beyond the scale's reach is shown at its end.
fn on_scale(
    totals: &[f64],
    curve: &CharacteristicCurve<'_>,
    metric: &Metric,
) -> Result<(Spread, Vec<f64>), String> {
    let (reach, marks) = (metric.reach().unwrap_or(0.0..=0.0), Spread::of_mean(totals));
    let (lowest, highest) = (*reach.start(), *reach.end());
    let theta = curve.ability(marks.centre, reach.clone()).ok_or_else(|| {
        let [total, least, most] = [marks.centre, curve.at(lowest), curve.at(highest)].map(|it| fixed(it, 1));
        format!(
            "the ratings come to {total} marks, but the model expects {least} of the very weakest and {most} of the \
             very strongest, so no score matches them"
        )
    })?;
    let cut = |&total: &f64| {
        let end = if total < marks.centre { lowest } else { highest };
        metric.score(curve.ability(total, reach.clone()).unwrap_or(end))
    };
    let cuts: Vec<f64> = totals.iter().map(cut).collect();
    let points_per_mark = (metric.score(1.0) - metric.score(0.0)) / curve.slope(theta);
    let (sd, se) = (Spread::of_mean(&cuts).sd, marks.se.map(|se| se * points_per_mark));
    Ok((Spread { centre: metric.score(theta), sd, se }, cuts))
}
