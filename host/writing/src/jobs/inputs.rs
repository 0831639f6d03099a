//! The inputs that several jobs take.

use std::path::PathBuf;

use thetabox_files::{Notebook, Progress};

use crate::encoder::Encoder;
use crate::essay::{Essays, Options, Tools, Traits};
use crate::japanese::Dictionary;
use crate::{Result, typos};

/// A table of essays.
#[derive(Debug, Clone, Default)]
pub struct EssayFile {
    /// The file, or `-` for standard input.
    pub path: PathBuf,
    /// The sheet of a workbook, by name or number.
    pub sheet: Option<String>,
    /// The questions whose answers are used. With none, training leaves out short answers that stand beside essays.
    pub questions: Vec<String>,
}

impl EssayFile {
    pub(super) fn read(&self, traits: &Traits, notebook: &Notebook<'_>) -> Result<Essays> {
        let progress = notebook.progress();
        let mut essays = Essays::read(&self.path, self.sheet.as_deref(), traits, progress)?;
        if !self.questions.is_empty() {
            essays.keep_questions(&self.questions)?;
        } else if !essays.traits.is_empty() {
            essays.leave_out_short_answers();
        }
        progress.status(&essays.summary());
        essays.notes.iter().for_each(|note| notebook.remark(note));
        Ok(essays)
    }
}

/// Where an essay model's [`Tools`] are.
#[derive(Debug, Clone, Default)]
pub struct ToolFiles {
    /// An encoder's name on the Hugging Face hub, or its folder.
    pub encoder: Option<String>,
    /// A typo model.
    pub typos: Option<PathBuf>,
}

impl ToolFiles {
    /// Opens the tools for `work`. `usual_encoder` is opened if none is named.
    pub(super) fn lend<T>(
        &self,
        usual_encoder: Option<&str>,
        progress: Progress<'_>,
        work: impl FnOnce(&Tools<'_>) -> Result<T>,
    ) -> Result<T> {
        let typos = self.typos.as_deref().map(typos::Model::load).transpose()?;
        let encoder = self
            .encoder
            .as_deref()
            .or(usual_encoder)
            .map(|name| Encoder::load(name, progress))
            .transpose()?;
        work(&Tools { encoder: encoder.as_ref(), typos: typos.as_ref(), dictionary: None })
    }
}

/// What an essay model is trained on, and how.
#[derive(Debug, Clone, Default)]
pub struct Training {
    /// The scored essays.
    pub essays: EssayFile,
    /// Which of their columns hold scores.
    pub traits: Traits,
    /// What the model uses besides the essays.
    pub tools: ToolFiles,
    /// The kind of model, and its settings.
    pub options: Options,
}

impl Training {
    pub(super) fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.tools.typos.iter().chain([&self.essays.path])
    }
}

/// A typo model to check texts with.
#[derive(Debug, Clone, Default)]
pub struct TypoModelFile {
    /// The model's file.
    pub path: PathBuf,
    /// A [threshold](typos::Model::threshold) to use in place of the model's own.
    pub threshold: Option<f32>,
}

impl TypoModelFile {
    pub(super) fn load(&self) -> Result<(typos::Model, Dictionary)> {
        let (model, dictionary) = rayon::join(|| typos::Model::load(&self.path), Dictionary::installed);
        let mut model = model?;
        self.threshold.map(|threshold| model.set_threshold(threshold)).transpose()?;
        Ok((model, dictionary?))
    }
}
