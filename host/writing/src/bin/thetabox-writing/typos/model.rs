//! The options that name a typo model.

use std::path::PathBuf;

use thetabox_writing::jobs::TypoModelFile;

use crate::common::probability;

/// The model that a command uses.
#[derive(clap::Args)]
pub struct ModelArgs {
    /// A model from `typos train`
    model: PathBuf,
    /// In place of the model's own. The default model flags what scores at least this; the trigram and the LSTM
    /// flag a morpheme whose probability is at or under it
    #[arg(long, value_name = "P", value_parser = probability::<f32>)]
    threshold: Option<f32>,
}

impl ModelArgs {
    pub fn file(self) -> TypoModelFile {
        TypoModelFile { path: self.model, threshold: self.threshold }
    }
}
