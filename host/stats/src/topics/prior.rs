//! The joint distribution of a cohort's abilities on the topics.
//!
//! Each is a general ability plus a normal departure, with a mean and an SD for each topic. That is a multivariate
//! normal with one factor, so a class can estimate it and each posterior is a sum over two dimensions.

use rayon::prelude::*;
use thetabox_files::Progress;

use super::evidence::Evidence;
use super::grid::{LEAST_SD, Shift, Values, ZEROS, add, at_nodes, dot, log_normal, weights, zip};
use crate::Result;

/// The SD of a departure until a cohort shows otherwise. Topics then correlate at about 0.85.
const USUAL_SD: f64 = 0.45;
/// How far the logarithm of a topic's SD is expected to be from that of the usual one.
const LOG_SD_DOUBT: f64 = 0.5;
/// How far a cohort's mean departure is expected to be from none.
const MEAN_DOUBT: f64 = 0.3;
/// The population counts as this many examinees in the mean and SD of general ability.
const POPULATION_WEIGHT: f64 = 5.0;
/// Every topic steps at once, so whole steps could overshoot each other.
const DAMPING: f64 = 0.7;
const LARGEST_STEP: f64 = 0.5;
const MOST_ROUNDS: usize = 30;
const SETTLED: f64 = 0.005;

pub(super) struct TopicPrior {
    general: Values,
    /// The first is that of the items with no topic.
    departures: Vec<Departure>,
}

struct Departure {
    mean: f64,
    sd: f64,
    shift: Shift,
}

/// An ability on a topic, less the examinee's mean over the topics.
pub(super) struct Contrast {
    pub mean: f64,
    pub variance: f64,
}

/// One examinee's abilities, given all their answers.
struct Posterior {
    general: Values,
    /// For each topic, the likelihood of its own ability and that of general ability.
    likelihoods: Vec<[Values; 2]>,
}

/// What one examinee says of the prior.
struct Contribution {
    /// The means of general ability and of its square.
    moments: [f64; 2],
    /// For each departure, the log-likelihood's slopes in its mean and in the logarithm of its SD.
    slopes: Vec<(usize, [f64; 2])>,
}

fn place(evidence: &Evidence<'_>) -> usize {
    evidence.topic.map_or(0, |topic| topic + 1)
}

impl TopicPrior {
    /// The posterior mode, by Newton steps with each parameter's information taken from its squared slopes.
    pub fn fit(cohort: &[Vec<Evidence<'_>>], topics: usize, progress: Progress<'_>) -> Result<Self> {
        let departures = (0..=topics).map(|_| Departure::new(0.0, USUAL_SD)).collect();
        let mut prior = Self { general: log_normal(0.0, 1.0), departures };
        for _ in 0..MOST_ROUNDS {
            progress.check()?;
            let derivatives: Vec<_> = prior.departures.par_iter().map(Departure::derivatives).collect();
            let contributions: Vec<_> =
                cohort.par_iter().map(|evidence| prior.contribution(evidence, &derivatives)).collect();
            if prior.step(&contributions) < SETTLED {
                break;
            }
        }
        Ok(prior)
    }

    /// One for each topic in `evidence`. The examinee's mean gives the topics these `shares`.
    pub fn contrasts(&self, evidence: &[Evidence<'_>], shares: &[f64]) -> Vec<Contrast> {
        let Posterior { general, likelihoods } = self.posterior(evidence);
        let abilities = at_nodes(|ability| ability);
        // At any one general ability the topics are independent, with these means and variances.
        let given_general = |(evidence, [own, marginal]): (&Evidence<'_>, &[Values; 2])| {
            let [mean, square] = [1, 2].map(|power| {
                let weighted = zip(own, &abilities, |likelihood, ability| likelihood * ability.powi(power));
                zip(&self.departures[place(evidence)].shift.average(&weighted), marginal, |sum, all| {
                    sum / all
                })
            });
            (mean, dot(&general, &zip(&square, &mean, |square, mean| square - mean * mean)))
        };
        let topics: Vec<(Values, f64)> = evidence.iter().zip(&likelihoods).map(given_general).collect();
        let (mut level, mut level_variance) = (ZEROS, 0.0);
        for ((mean, variance), share) in topics.iter().zip(shares) {
            level = zip(&level, mean, |level, mean| level + share * mean);
            level_variance += share * share * variance;
        }
        let contrast = |((mean, variance), share): (&(Values, f64), &f64)| {
            let gaps = zip(mean, &level, |mean, level| mean - level);
            let mean = dot(&general, &gaps);
            let between = dot(&general, &gaps.map(|gap| (gap - mean).powi(2)));
            Contrast { mean, variance: (between + (1.0 - 2.0 * share) * variance + level_variance).max(0.0) }
        };
        topics.iter().zip(shares).map(contrast).collect()
    }

    fn posterior(&self, evidence: &[Evidence<'_>]) -> Posterior {
        let both = |evidence: &Evidence<'_>| {
            let own = weights(&evidence.log_likelihood);
            [own, self.departures[place(evidence)].shift.average(&own)]
        };
        let likelihoods: Vec<_> = evidence.iter().map(both).collect();
        let logs = likelihoods.iter().fold(self.general, |logs, [_, it]| add(logs, &it.map(f64::ln)));
        Posterior { general: weights(&logs), likelihoods }
    }

    fn contribution(&self, evidence: &[Evidence<'_>], derivatives: &[[Shift; 2]]) -> Contribution {
        let Posterior { general, likelihoods } = self.posterior(evidence);
        let slopes = |(evidence, [own, marginal]): (&Evidence<'_>, &[Values; 2])| {
            let others = zip(&general, marginal, |weight, marginal| weight / marginal);
            (
                place(evidence),
                derivatives[place(evidence)].each_ref().map(|it| dot(&others, &it.average(own))),
            )
        };
        Contribution {
            moments: [1, 2].map(|power| dot(&general, &at_nodes(|ability| ability.powi(power)))),
            slopes: evidence.iter().zip(&likelihoods).map(slopes).collect(),
        }
    }

    /// Returns the largest change in a departure.
    fn step(&mut self, contributions: &[Contribution]) -> f64 {
        let total = |moment: usize| contributions.iter().map(|it| it.moments[moment]).sum::<f64>();
        let examinees = contributions.len() as f64 + POPULATION_WEIGHT;
        let (mean, square) = (total(0) / examinees, (total(1) + POPULATION_WEIGHT) / examinees);
        self.general = log_normal(mean, (square - mean * mean).sqrt().max(LEAST_SD));

        // Each parameter's slope and information, which start as those of its own prior.
        let of_prior = |offset: f64, doubt: f64| (-offset / (doubt * doubt), 1.0 / (doubt * doubt));
        let mut sums: Vec<_> = (self.departures.iter())
            .map(|it| [of_prior(it.mean, MEAN_DOUBT), of_prior((it.sd / USUAL_SD).ln(), LOG_SD_DOUBT)])
            .collect();
        for (place, slopes) in contributions.iter().flat_map(|it| &it.slopes) {
            for ((total, information), slope) in sums[*place].iter_mut().zip(slopes) {
                (*total, *information) = (*total + slope, *information + slope * slope);
            }
        }
        let mut largest = 0.0_f64;
        for (old, sums) in self.departures.iter_mut().zip(sums) {
            let [mean, log_sd] = sums.map(|(slope, information)| {
                (DAMPING * slope / information).clamp(-LARGEST_STEP, LARGEST_STEP)
            });
            let new = Departure::new(old.mean + mean, (old.sd * log_sd.exp()).max(LEAST_SD));
            largest = largest.max(mean.abs()).max((new.sd - old.sd).abs());
            *old = new;
        }
        largest
    }
}

impl Departure {
    fn new(mean: f64, sd: f64) -> Self {
        Self { mean, sd, shift: Shift::new(mean, sd) }
    }

    /// Those of its shift, in the mean and in the logarithm of the SD.
    fn derivatives(&self) -> [Shift; 2] {
        let Self { mean, sd, .. } = *self;
        [Shift::weighted(mean, sd, |z| z / sd), Shift::weighted(mean, sd, |z| z * z - 1.0)]
    }
}
