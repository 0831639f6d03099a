//! What the `essay` subcommands share.

use std::num::NonZero;
use std::path::PathBuf;

use anyhow::ensure;
use thetabox_terminal::choice;
use thetabox_writing::essay::fine_tune::Settings;
use thetabox_writing::essay::{Method, Options, Traits};
use thetabox_writing::jobs::{EssayFile, ToolFiles, Training};

const METHODS: [(Method, &str, &str); 4] = [
    (Method::Joint, "joint", "Features, n-grams and, if one is given, an encoder"),
    (Method::Linear, "linear", "The paper's linear regression on 29 features"),
    (Method::Svr, "svr", "The paper's linear support vector regression on them"),
    (Method::Bert, "bert", "The paper's encoder, fine-tuned on the prompt and the essay"),
];

#[derive(clap::Args)]
pub struct TableArgs {
    /// A table with id, text (or answer), and optionally prompt and question; - is standard input
    essays: PathBuf,
    /// The sheet of a workbook, by name or number
    #[arg(long)]
    sheet: Option<String>,
    /// Use only the answers to these questions. Without it, training leaves out short answers that stand beside essays
    #[arg(long, value_name = "NAMES", value_delimiter = ',', alias = "question")]
    questions: Vec<String>,
}

impl TableArgs {
    pub fn file(self) -> EssayFile {
        EssayFile { path: self.essays, sheet: self.sheet, questions: self.questions }
    }
}

#[derive(clap::Args)]
pub struct ToolArgs {
    /// An encoder's name on the Hugging Face hub, or its folder. `score` needs it only if the folder has moved
    #[arg(long, value_name = "NAME")]
    encoder: Option<String>,
    /// A model from `typos train`, whose typos per 100 characters become a feature. `score` needs the same one
    #[arg(long, value_name = "MODEL")]
    typos: Option<PathBuf>,
}

impl ToolArgs {
    pub fn files(self) -> ToolFiles {
        ToolFiles { encoder: self.encoder, typos: self.typos }
    }
}

#[derive(clap::Args)]
pub struct TrainingArgs {
    #[command(flatten)]
    table: TableArgs,
    /// The columns that hold scores [default: each column of numbers, but for class, age and the like]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    traits: Vec<String>,
    /// The kind of model
    #[arg(long, value_parser = choice(METHODS), default_value = "joint")]
    model: Method,
    #[command(flatten)]
    tools: ToolArgs,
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
    pub fn training(self) -> anyhow::Result<Training> {
        let is_tuned = self.epochs.is_some()
            || self.top_layers.is_some()
            || self.rate.is_some()
            || self.checkpoints.is_some();
        ensure!(
            self.model == Method::Bert || !is_tuned,
            "--epochs, --top-layers, --rate and --checkpoints need --model bert"
        );
        let usual = Settings::default();
        let fine_tuning = Settings {
            epochs: self.epochs.map_or(usual.epochs, NonZero::get),
            top_layers: self.top_layers,
            rate: self.rate.unwrap_or(usual.rate),
            checkpoints: self.checkpoints,
            seed: self.seed,
        };
        Ok(Training {
            essays: self.table.file(),
            traits: if self.traits.is_empty() { Traits::Found } else { Traits::Named(self.traits) },
            tools: self.tools.files(),
            options: Options { method: self.model, fine_tuning },
        })
    }
}
