//! Cross-validation: how well a model would score essays that it has not seen.

use foldhash::HashMap;
use indexmap::IndexMap;
use rand::seq::SliceRandom;
use thetabox_files::Progress;
use thetabox_numeric::random::generator;

use super::evaluation::{Evaluation, HeldOut, TraitResult};
use super::reading::Reading;
use super::score::tally;
use super::train::TrainingSet;
use super::{Agreement, Essay, Essays, Options, Scored, Scoring, Tools};
use crate::{Error, Result};

/// How to split the essays.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Plan {
    /// The parts that are held out in turn.
    pub folds: usize,
    /// Hold out only the first so many parts, to save time.
    pub only_folds: Option<usize>,
    /// Use only so many essays, drawn at random.
    pub sample: Option<usize>,
    /// The seed of the sample and the split.
    pub seed: u64,
}

impl Default for Plan {
    fn default() -> Self {
        Self { folds: 5, only_folds: None, sample: None, seed: 0 }
    }
}

/// Trains on all folds but one and scores that one, for each fold. Vocabulary, weights, cut points and referral rules
/// all come from the training folds alone.
pub fn evaluate(
    essays: &Essays,
    plan: &Plan,
    options: &Options,
    tools: &Tools<'_>,
    progress: Progress<'_>,
) -> Result<Evaluation> {
    let mut chosen: Vec<(usize, &Essay)> = essays.essays.iter().enumerate().collect();
    if let Some(sample) = plan.sample {
        chosen.retain(|pair| pair.1.scores.iter().any(Option::is_some));
        chosen.shuffle(&mut generator(plan.seed, 0));
        chosen.truncate(sample);
        chosen.sort_by_key(|pair| pair.0);
    }
    let set = TrainingSet::new(
        &essays.traits,
        chosen.into_iter().map(|pair| pair.1),
        options.method,
        tools,
        progress,
    )?;
    let folds = assign_folds(&set.readings, plan)?;
    let run = plan.only_folds.map_or(plan.folds, |only| only.clamp(1, plan.folds));
    let mut results: Vec<Option<Scored>> = vec![None; folds.len()];
    for fold in 0..run {
        let (tested, trained): (Vec<usize>, Vec<usize>) = (0..folds.len()).partition(|&at| folds[at] == fold);
        let readings = |essays: &[usize]| essays.iter().map(|&at| &set.readings[at]).collect::<Vec<_>>();
        let mut options = options.clone();
        options
            .fine_tuning
            .checkpoints
            .iter_mut()
            .for_each(|folder| folder.push(format!("fold-{}", fold + 1)));
        let model =
            set.train(&readings(&trained), &options, tools, progress).map_err(|error| match error {
                Error::File(_) => error,
                cause => Error::InFold { folds: plan.folds, cause: cause.into() },
            })?;
        let scoring = Scoring { score_referred: true, ..Scoring::default() };
        let scored = model.score_readings(&readings(&tested), scoring, tools, progress)?;
        tested.into_iter().zip(scored).for_each(|(at, scored)| results[at] = Some(scored));
    }
    let results = set.readings.iter().zip(folds).zip(results);
    let held_out = results.filter_map(|((reading, fold), scored)| {
        let (Essay { id, question, scores, .. }, Scored { scores: model, referral, .. }) =
            (reading.essay, scored?);
        Some(HeldOut {
            id: id.clone(),
            question: question.clone(),
            fold: fold + 1,
            marker: (0..essays.traits.len()).map(|position| *scores.get(position)?).collect(),
            model,
            referral,
        })
    });
    let held_out: Vec<_> = held_out.collect();
    let traits =
        essays.traits.iter().enumerate().flat_map(|(position, name)| compare(name, position, &held_out));
    let traits: Vec<_> = traits.collect();
    let mean = |of: fn(&TraitResult) -> f64| {
        let defined: Vec<f64> = traits.iter().map(of).filter(|qwk| qwk.is_finite()).collect();
        defined.iter().sum::<f64>() / defined.len() as f64
    };
    Ok(Evaluation {
        model: options.method,
        essays: held_out.len(),
        folds: run,
        mean_qwk: mean(|result| result.agreement.qwk),
        mean_qwk_unreferred: mean(|result| result.qwk_unreferred),
        referred: held_out.iter().filter(|essay| essay.referral.is_some()).count(),
        referrals: tally(held_out.iter().map(|essay| essay.referral)),
        traits,
        notes: set.notes,
        trait_names: essays.traits.clone(),
        held_out,
    })
}

/// Each essay's fold. Copies of one text share a fold, or the model would be tested on what it had learnt.
fn assign_folds(readings: &[Reading<'_>], plan: &Plan) -> Result<Vec<usize>> {
    let mut order: Vec<_> = readings.iter().collect();
    order.shuffle(&mut generator(plan.seed, 1));
    // Assigning folds in this order spreads each question, and each partly scored trait, evenly.
    order.sort_by_cached_key(|reading| {
        (&reading.essay.question, reading.essay.scores.iter().map(Option::is_some).collect::<Vec<_>>())
    });
    let mut ranks = HashMap::default();
    for reading in order {
        let next = ranks.len();
        ranks.entry(&reading.document.text).or_insert(next);
    }
    if !(2..=ranks.len()).contains(&plan.folds) {
        return Err(Error::Folds { folds: plan.folds, essays: ranks.len() });
    }
    Ok(readings.iter().map(|reading| ranks[&reading.document.text] % plan.folds).collect())
}

/// One trait's agreement, for each question apart.
fn compare(name: &str, position: usize, held_out: &[HeldOut]) -> Vec<TraitResult> {
    let mut questions = IndexMap::<&str, Vec<_>>::new();
    for essay in held_out {
        if let Some(pair) = essay.marker[position].zip(essay.model[position]) {
            questions.entry(&essay.question).or_default().push((pair, essay.referral));
        }
    }
    let result = |(question, pairs): (&str, Vec<(_, Option<_>)>)| TraitResult {
        name: name.to_owned(),
        question: question.to_owned(),
        agreement: Agreement::of(&pairs.iter().map(|pair| pair.0).collect::<Vec<_>>()),
        qwk_unreferred: super::agreement::kappa(
            pairs.iter().filter(|pair| pair.1.is_none()).map(|pair| pair.0),
        ),
    };
    questions.into_iter().map(result).collect()
}

#[cfg(test)]
mod tests {
    use thetabox_files::tables::Table;

    use super::*;
    use crate::essay::Traits;

    #[test]
    fn a_short_row_of_scores_lacks_the_last_traits_as_in_training() {
        let table = Table::parse("essays.csv", include_bytes!("../../assets/demo/essays-en.csv")).unwrap();
        let mut essays = Essays::from_table(&table, &Traits::Found).unwrap();
        essays.essays[0].scores.pop();
        let results =
            evaluate(&essays, &Plan::default(), &Options::default(), &Tools::default(), Progress::Hidden);
        let counts: Vec<_> = results.unwrap().traits.iter().map(|each| each.agreement.essays).collect();
        assert_eq!(counts, [30, 30, 29]);
    }
}
