//! The rules of an exam, as `pack` stores them.

use serde::{Deserialize, Serialize};

use crate::{Error, Method};

/// How an exam chooses questions, when it stops, and how it is scored. Lengths count scored questions only.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    /// No exam chooses to stop sooner, and a shorter one gets no grade.
    pub min_items: u16,
    /// No exam is longer.
    pub max_items: u16,
    /// An exam stops once its standard error by EAP is at or under this; 0 turns that off.
    pub target_se: f32,
    /// An exam stops once its grade is right with this probability; 0 turns that off.
    pub confidence: f32,
    /// An exam stops once no item has this much information; 0 turns that off.
    pub min_information: f32,
    /// The time allowed, less any that is kept for written questions; 0 is no limit.
    pub seconds: u32,
    /// What makes an item the best to ask.
    pub selection: Selection,
    /// Each question is drawn from this many of the best.
    pub randomesque: u8,
    /// The share of all examinees who may see an item. `pack` has turned it into each item's Sympson–Hetter parameter.
    pub max_rate: f32,
    /// The share of the examinees in one band of ability who may see an item.
    pub band_rate: f32,
    /// The number of unscored questions in each exam.
    pub pretest_items: u8,
    /// How the final score is computed. Selection and stopping always use the posterior.
    pub method: Method,
    /// How an exam that ends too soon is scored.
    pub unfinished: Unfinished,
    /// The scale score of the population's mean ability.
    pub scale_mean: f32,
    /// Scale points for each SD of ability.
    pub scale_sd: f32,
}

/// What makes an item the best to ask next.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Selection {
    /// The most Fisher information at the posterior mean.
    #[default]
    Information,
    /// The most information averaged over the posterior, among a shortlist by Fisher information.
    PosteriorInformation,
    /// The least expected posterior variance, among the same shortlist.
    PosteriorVariance,
    /// The most information at the grade boundary nearest the posterior mean.
    CutScore,
    /// The next in the bank.
    Fixed,
}

impl Selection {
    /// The name in `exam.toml`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Information => "information",
            Self::PosteriorInformation => "posterior-information",
            Self::PosteriorVariance => "posterior-variance",
            Self::CutScore => "cut-score",
            Self::Fixed => "fixed",
        }
    }
}

/// How an exam is scored when the examinee leaves or the time runs out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Unfinished {
    /// As if every further question had been answered wrongly, so that stalling never pays.
    #[default]
    Wrong,
    /// On the answers given.
    Answered,
}

impl Rules {
    /// The length of the shortlist, and so the largest `randomesque`.
    pub const SHORTLIST: usize = 16;

    /// No answer lessens the calibration's error, so `target_se` or `confidence` may be out of reach. An exam gives up
    /// once it would meet them with this many times its posterior SD, which takes about a fifth more questions.
    pub const OVERSHOOT: f32 = 1.1;

    /// Whether an exam can choose to stop before `max_items`.
    pub fn may_stop_early(&self) -> bool {
        self.target_se > 0.0 || self.confidence > 0.0 || self.min_information > 0.0
    }

    /// The number of scored questions that every finished exam reaches, if the bank lasts.
    pub fn shortest(&self) -> u16 {
        if self.may_stop_early() { self.min_items } else { self.max_items }
    }

    pub(crate) fn check(&self, fewest_items: u16) -> Result<(), Error> {
        let within = |most: f32, values: &[f32]| values.iter().all(|value| (0.0..=most).contains(value));
        let sound = (fewest_items..=self.max_items).contains(&self.min_items)
            && (1..=Self::SHORTLIST).contains(&self.randomesque.into())
            && within(1.0, &[self.confidence, self.max_rate, self.band_rate])
            && within(1e6, &[self.target_se, self.min_information, self.scale_mean.abs(), self.scale_sd])
            && self.scale_sd >= 1e-3;
        Error::unless(sound, "one of its rules is out of range")
    }
}
