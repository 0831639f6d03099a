//! Percentiles.

use thetabox_core::Prior;
use thetabox_files::Progress;

use super::subject::{Percentile, PupilResult, Subject};
use crate::Result;
use crate::error::FamilyError;
use crate::exam::ComparedWith;

/// Among fewer, a percentile says little, and gives away how the others did.
const LEAST_COHORT: usize = 10;

impl Subject {
    /// Gives each result its percentile, in the group that the rules name. Versions of one exam are one cohort.
    pub fn find_percentiles(subjects: &mut [Self], progress: Progress<'_>) -> Result<()> {
        for at in 0..subjects.len() {
            let scale = |subject: &Self| subject.scaling.as_ref().map(|scaling| scaling.reported);
            let versions = subjects
                .iter()
                .filter(|it| it.title == subjects[at].title && scale(it) == scale(&subjects[at]));
            let mut cohort =
                Vec::from_iter(versions.flat_map(|it| &it.results).filter_map(PupilResult::standing));
            cohort.sort_by(f32::total_cmp);
            subjects[at].place_among(&cohort, progress)?;
        }
        Ok(())
    }

    fn place_among(&mut self, cohort: &[f32], progress: Progress<'_>) -> Result<()> {
        match (self.rules.percentile, &self.scaling) {
            (Some(ComparedWith::None), _) => {}
            (Some(ComparedWith::Population), None) => {
                return Err(FamilyError::NoPopulation(self.title.clone()).into());
            }
            (Some(ComparedWith::Population) | None, Some(scaling)) => {
                let (prior, reported) = (scaling.model.population.prior()?, scaling.reported);
                let theta = |score: f32| prior.mean() + prior.sd() * (score - reported.mean) / reported.sd;
                for result in &mut self.results {
                    result.percentile = result.score.map(|it| {
                        let [place, low, high] =
                            [it.value, it.low, it.high].map(|score| place(share_below(&prior, theta(score))));
                        Percentile::OfPopulation { place, low, high }
                    });
                }
            }
            (Some(ComparedWith::Cohort) | None, _) => self.rank_in_cohort(cohort, progress),
        }
        Ok(())
    }

    /// Those with an equal score count as half below.
    fn rank_in_cohort(&mut self, scores: &[f32], progress: Progress<'_>) {
        let (title, pupils) = (&self.title, scores.len());
        if pupils < LEAST_COHORT {
            return progress
                .note(&format!("{title}: no percentiles, as fewer than {LEAST_COHORT} have a score"));
        }
        for result in &mut self.results {
            result.percentile = result.standing().map(|own| {
                let below = scores.partition_point(|&score| score < own);
                let not_above = scores.partition_point(|&score| score <= own);
                Percentile::OfCohort {
                    place: place((below + not_above) as f32 / (2 * pupils) as f32),
                    pupils,
                }
            });
        }
    }
}

fn place(share_below: f32) -> u8 {
    (100.0 * share_below).round().clamp(1.0, 99.0) as u8
}

/// Each node's share is spread evenly over the step about it.
fn share_below(prior: &Prior<'_>, theta: f32) -> f32 {
    let nodes: Vec<f32> = prior.nodes().collect();
    let (step, density) = (nodes[1] - nodes[0], |node: &f32| prior.log_density(*node).exp());
    let below = |node: &f32| density(node) * ((theta - node) / step + 0.5).clamp(0.0, 1.0);
    nodes.iter().map(below).sum::<f32>() / nodes.iter().map(density).sum::<f32>()
}
