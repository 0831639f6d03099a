//! What the `essay` subcommands share.

use std::num::NonZero;
use std::path::PathBuf;

use anyhow::ensure;
use thetabox_writing::encoder::Encoder;
use thetabox_writing::essay::fine_tune::Settings;
use thetabox_writing::essay::{Essays, Method, Options, Tools, Traits};
use thetabox_writing::typos;

use crate::common::tell;

#[derive(clap::Args)]
pub struct TableArgs {
    /// A table with id, text (or answer), and optionally prompt and question; - is standard input
    pub essays: PathBuf,
    /// The sheet of a workbook, by name or number
    #[arg(long)]
    sheet: Option<String>,
    /// Use only the answers to these questions. Without it, training leaves out short answers that stand beside essays
    #[arg(long, value_name = "NAMES", value_delimiter = ',', alias = "question")]
    questions: Vec<String>,
}

impl TableArgs {
    pub fn read(&self, traits: &Traits) -> anyhow::Result<Essays> {
        let mut essays = Essays::read(&self.essays, self.sheet.as_deref(), traits)?;
        if !self.questions.is_empty() {
            essays.keep_questions(&self.questions)?;
        } else if !essays.traits.is_empty() {
            essays.leave_out_short_answers();
        }
        tell(essays.summary().lines());
        Ok(essays)
    }
}

#[derive(clap::Args)]
pub struct ToolArgs {
    /// An encoder's name on the Hugging Face hub, or its folder. `score` needs it only if the folder has moved
    #[arg(long, value_name = "NAME")]
    encoder: Option<String>,
    /// A model from `typos train`, whose typos per 100 characters become a feature. `score` needs the same one
    #[arg(long, value_name = "MODEL")]
    pub typos: Option<PathBuf>,
}

pub struct OpenTools(Option<Encoder>, Option<typos::Model>);

impl ToolArgs {
    pub fn open(&self, usual_encoder: Option<&str>) -> anyhow::Result<OpenTools> {
        let typos = self.typos.as_deref().map(typos::Model::load).transpose()?;
        Ok(OpenTools(self.encoder.as_deref().or(usual_encoder).map(Encoder::load).transpose()?, typos))
    }
}

impl OpenTools {
    pub fn lend(&self) -> Tools<'_> {
        Tools { encoder: self.0.as_ref(), typos: self.1.as_ref(), dictionary: None }
    }
}

#[derive(clap::Args)]
pub struct TrainingArgs {
    #[command(flatten)]
    pub table: TableArgs,
    /// The columns that hold scores [default: each column of numbers, but for class, age and the like]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    traits: Vec<String>,
    /// The kind of model
    #[arg(long, value_enum, default_value_t)]
    model: Method,
    #[command(flatten)]
    pub tools: ToolArgs,
    /// The seed of the folds, and of fine-tuning
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    /// Passes over the essays [default: 3]
    #[arg(long, value_name = "N", help_heading = BERT)]
    epochs: Option<NonZero<usize>>,
    /// Train only the encoder's top N layers, which is faster [default: all, and the embeddings]
    #[arg(long, value_name = "N", help_heading = BERT)]
    top_layers: Option<usize>,
    /// The highest learning rate [default: 0.00005]
    #[arg(long, help_heading = BERT)]
    rate: Option<f64>,
    /// Save progress in this folder, and resume from it
    #[arg(long, value_name = "FOLDER", help_heading = BERT)]
    checkpoints: Option<PathBuf>,
}

const BERT: &str = "With --model bert";

impl TrainingArgs {
    pub fn options(&self) -> anyhow::Result<Options> {
        let given = [
            self.epochs.is_some(),
            self.top_layers.is_some(),
            self.rate.is_some(),
            self.checkpoints.is_some(),
        ];
        ensure!(
            self.model == Method::Bert || !given.contains(&true),
            "--epochs, --top-layers, --rate and --checkpoints need --model bert"
        );
        let usual = Settings::default();
        let fine_tuning = Settings {
            epochs: self.epochs.map_or(usual.epochs, NonZero::get),
            top_layers: self.top_layers,
            rate: self.rate.unwrap_or(usual.rate),
            checkpoints: self.checkpoints.clone(),
            seed: self.seed,
        };
        Ok(Options { method: self.model, fine_tuning })
    }

    pub fn read(&self) -> anyhow::Result<Essays> {
        self.table.read(&if self.traits.is_empty() {
            Traits::Found
        } else {
            Traits::Named(self.traits.clone())
        })
    }

    pub fn inputs(&self) -> Vec<&PathBuf> {
        [&self.table.essays].into_iter().chain(&self.tools.typos).collect()
    }
}
