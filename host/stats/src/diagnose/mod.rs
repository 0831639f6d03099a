//! How well a model describes a table of responses: item, person and test statistics, and what needs attention.

mod classical;
mod concern;
mod curve_fit;
mod dif;
mod findings;
mod mantel_haenszel;
mod person_fit;
mod posterior;
mod residuals;
mod results;
mod sample;
mod statistics;
mod sum_score;

mod unchecked;

pub use concern::{Concern, Finding, Unchecked};
use posterior::{Posteriors, Strata};
use rayon::prelude::*;
use residuals::Residuals;
pub use results::{
    ChiSquared, Contrast, Dependence, Design, Diagnosis, Dif, DifComparison, DifMethod, ExamineeStatistics,
    FormStatistics, GroupAbilities, ItemPair, ItemStatistics, OptionStatistics,
};
use sample::Sample;
use statistics::Moments;
#[doc(hidden)]
pub use sum_score::with_item;
use thetabox_files::Progress;

use crate::model::Model;
use crate::responses::{Attribute, Responses};
use crate::score::{Score, posterior_means};
use crate::{Error, Result};

/// What to look at besides the usual.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// The [attributes](Responses::attribute) to check for DIF by. With none, `group` is used if it is there.
    pub dif: Vec<String>,
}

/// Checks `responses` against `model`. Items are matched by name.
///
/// ```
/// use thetabox_stats::diagnose::{Options, diagnose};
/// # let (model, responses) = thetabox_stats::synthetic::sample();
///
/// let diagnosis = diagnose(&model, &responses, &Options::default(), thetabox_stats::Progress::Hidden)?;
/// assert!(diagnosis.forms[0].alpha > Some(0.7));
/// for finding in &diagnosis.findings {
///     println!("{}: {}", finding.concern.title(), finding.detail);
/// }
/// # Ok::<(), thetabox_stats::Error>(())
/// ```
pub fn diagnose(
    model: &Model,
    responses: &Responses,
    options: &Options,
    progress: Progress,
) -> Result<Diagnosis> {
    let columns = dif_columns(responses, options)?;
    let grouping = responses.attribute("group").or(columns.first().copied());
    let scores = posterior_means(model, responses, progress)?;
    if scores.iter().all(|score| score.estimate.is_none()) {
        return Err(Error::NothingScored);
    }
    let task = progress.task("Diagnosing", Some(5));
    let sample = Sample::new(model, responses)?;

    let posteriors = Posteriors::new(&sample)?;
    let strata = Strata::fit(&posteriors, grouping);
    let counts = posteriors.counts(&strata, &(0..responses.examinees()).collect::<Vec<_>>());
    task.advance(1)?;
    let sum_score_fits = sum_score::fits(&sample, &posteriors, &strata);
    task.advance(1)?;
    let residuals = Residuals::new(&sample, &scores);
    let dependence = residuals.dependence();
    task.advance(1)?;
    let examinees = person_fit::examinees(&sample, &scores)?;
    task.advance(1)?;
    let dif = columns.into_iter().map(|column| dif::by(column, &posteriors)).collect();
    task.advance(1)?;

    let (item_rest, forms) = classical::of_forms(&sample, &posteriors, &residuals);
    let options = classical::options(&sample, &scores);
    let items = (sample.items.par_iter().zip(options).enumerate())
        .map(|(position, (item, options))| {
            let fit = curve_fit::of(item, &counts, position, &posteriors);
            let mean_squares = residuals.mean_squares(position);
            ItemStatistics {
                item: item.known.item.name.clone(),
                position_in_model: item.position_in_model,
                answered: item.answered,
                proportion_right: item.proportion_right(),
                item_rest: item_rest[position],
                infit: mean_squares.map(|(infit, _)| infit),
                outfit: mean_squares.map(|(_, outfit)| outfit),
                s_x2: sum_score_fits[position],
                theta_fit: fit.test,
                rmsd: fit.rmsd,
                observed: fit.observed,
                options,
            }
        })
        .collect();
    let mut diagnosis = Diagnosis {
        design: if sample.forms.is_empty() { Design::Adaptive } else { Design::FixedForms },
        reliability: reliability(&scores),
        findings: Vec::new(),
        unchecked: Vec::new(),
        grouped_by: grouping.map(|column| column.name.clone()),
        groups: groups(&sample, grouping, &scores),
        forms,
        items,
        dependence,
        dif,
        examinees,
    };
    diagnosis.findings = findings::of(&diagnosis, model);
    diagnosis.unchecked = unchecked::of(&diagnosis, model, progress);
    Ok(diagnosis)
}

fn dif_columns<'r>(responses: &'r Responses, options: &Options) -> Result<Vec<&'r Attribute>> {
    let mut columns = Vec::from_iter(responses.attribute("group").filter(|_| options.dif.is_empty()));
    for name in &options.dif {
        let missing = || Error::NoDifColumn { column: name.clone() };
        let column = responses.attribute(name).ok_or_else(missing)?;
        if columns.iter().all(|other| other.name != column.name) {
            columns.push(column);
        }
    }
    Ok(columns)
}

fn reliability(scores: &[Score]) -> Option<f64> {
    let estimates = || scores.iter().filter_map(|score| score.estimate);
    let spread = Moments::of(estimates().map(|estimate| estimate.theta.into())).variance()?;
    let error = Moments::of(estimates().map(|estimate| f64::from(estimate.se).powi(2))).mean()?;
    Some(spread / (spread + error))
}

/// The levels of `grouping`; without it, the fixed forms if there are several; or else everyone. Largest first.
fn groups(sample: &Sample<'_>, grouping: Option<&Attribute>, scores: &[Score]) -> Vec<GroupAbilities> {
    let named_rows: Vec<(String, Vec<usize>)> = match grouping {
        Some(column) => column.levels.iter().cloned().zip(column.rows_by_level()).collect(),
        None if sample.forms.len() > 1 => {
            let named = |(form, number): (&sample::Form, u32)| (format!("Form {number}"), form.rows.clone());
            sample.forms.iter().zip(1..).map(named).collect()
        }
        None => vec![("All examinees".to_owned(), (0..scores.len()).collect())],
    };
    let group = |(name, rows): (String, Vec<usize>)| {
        let abilities: Vec<f32> = rows.iter().filter_map(|&row| Some(scores[row].estimate?.theta)).collect();
        (!abilities.is_empty()).then_some(GroupAbilities { name, examinees: abilities.len(), abilities })
    };
    let mut groups: Vec<_> = named_rows.into_iter().filter_map(group).collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.examinees));
    groups
}
