//! From questions and rules to a sealed bank.

use std::path::{Path, PathBuf};

use thetabox_core::{Bank, FileKind, Stretch};
use thetabox_files::disk::{create_file, read_file, write_file};
use thetabox_files::outputs::{Output, check_outputs};
use thetabox_files::{Notebook, Progress};
use thetabox_stats::model::Model;

use super::inputs::questions_to_ask;
use crate::Result;
use crate::error::BankError;
use crate::exam::Exam;
use crate::pack::pack;
use crate::questions::ItemSheet;
use crate::seal::{RecoveryKey, seal, unlock, unseal};

const BANK: Output<'_> = Output::Stored(FileKind::Bank.magic());
/// A passphrase this short can be guessed, however it is stretched.
const SHORT_PASSPHRASE: usize = 12;

/// What to do.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// The calibrated model. Without one, the bank is a fixed form.
    pub model: Option<PathBuf>,
    /// The questions. With none, the bank can only be simulated.
    pub items: Option<PathBuf>,
    /// Whether to leave out the questions that cannot be asked, in place of stopping.
    pub skip_unsupported: bool,
    /// The rules.
    pub exam: Option<PathBuf>,
    /// Where the bank goes.
    pub output: PathBuf,
    /// Whether to replace a different bank, whose results can then no longer be scored.
    pub force: bool,
    /// Whether to leave the questions and keys readable.
    pub unsealed: bool,
    /// The recovery key's file, which is made if it is missing. It has [a default](RecoveryKey::default_path).
    pub recovery_key: Option<PathBuf>,
}

/// What was done.
#[derive(Debug)]
pub struct Report {
    /// The number of items that a kiosk marks.
    pub items: usize,
    /// The number that a person marks.
    pub written_questions: usize,
    /// The size of the bank's file.
    pub bytes: usize,
    /// Whether it is sealed.
    pub is_sealed: bool,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// Packs the bank, seals it, and writes it. `passphrase` is called only if there are questions to seal.
pub fn run(
    request: &Request,
    passphrase: impl FnOnce() -> Result<String>,
    progress: Progress<'_>,
) -> Result<Report> {
    let notebook = Notebook::new(progress);
    let progress = notebook.progress();
    let Request { model, items, exam, output, .. } = request;
    check_outputs(&[(Some(output), BANK)], [model, items, exam].into_iter().flatten())?;
    let exam = exam.as_deref().map(Exam::read).transpose()?.unwrap_or_default();
    let model = model.as_deref().map(load_model).transpose()?;
    let questions = items
        .as_deref()
        .map(|items| questions_to_ask(items, request.skip_unsupported, progress))
        .transpose()?;
    let packed = pack(model.as_ref(), questions.as_ref().map(|it| &it.sheet), &exam, progress)?;
    packed.notes.iter().for_each(|note| progress.note(note));

    let bank = Bank::open(&packed.bytes)?;
    let is_sealed = bank.has_wording() && !request.unsealed;
    let bytes =
        if is_sealed { &sealed(request, &packed.bytes, &passphrase()?, progress)? } else { &packed.bytes };
    progress.check()?;
    if request.force {
        write_file(output, bytes)?;
    } else if !create_file(output, bytes)?
        && let existing = &read_file(output)?
        && existing != bytes
    {
        let fingerprint = |bytes| Bank::open(bytes).map(|bank| bank.fingerprint());
        let is_same = fingerprint(existing) == fingerprint(bytes);
        let fault = if is_same { BankError::OtherPassphrase } else { BankError::WouldReplace };
        return Err(fault(output.clone()).into());
    }
    let (items, written_questions) = (bank.items().len(), bank.written_questions().into());
    Ok(Report { items, written_questions, bytes: bytes.len(), is_sealed, notes: notebook.notes() })
}

/// Questions in the model's place are a likely slip.
fn load_model(path: &Path) -> Result<Model> {
    Model::load(path).map_err(|error| match path.is_file() && ItemSheet::read(path).is_ok() {
        true => BankError::QuestionsAsModel(path.into()).into(),
        false => error.into(),
    })
}

/// The file that is there if that is this very bank under this passphrase, and otherwise the bank newly sealed.
fn sealed(request: &Request, plain: &[u8], passphrase: &str, progress: Progress<'_>) -> Result<Vec<u8>> {
    let existing = if request.output.is_file() { read_file(&request.output)? } else { Vec::new() };
    let same = |bank: Bank<'_>| {
        bank.is_sealed()
            && unlock(&bank, passphrase).and_then(|key| unseal(&bank, &key)).is_ok_and(|it| it == plain)
    };
    if Bank::open(&existing).is_ok_and(same) {
        return Ok(existing);
    }
    progress.check()?;
    let no_place = |cause| BankError::NoPlaceForRecoveryKey { cause };
    let path = request.recovery_key.clone().or_else(RecoveryKey::default_path).ok_or(no_place(None))?;
    let (recovery_key, is_new) =
        RecoveryKey::read_or_create(&path).map_err(|cause| no_place(Some(cause.to_string())))?;
    check_outputs(&[(Some(&request.output), BANK)], [&path])?;
    let duty = if is_new { "It is new: keep a copy, away from the banks and kiosks." } else { "" };
    progress.note(&format!(
        "if the passphrase is forgotten, the recovery key {} opens the bank. {duty}",
        path.display()
    ));
    if passphrase.chars().count() < SHORT_PASSPHRASE {
        progress.note(
            &"whoever finds the bank can guess so short a passphrase; four or more random words are safer",
        );
    }
    seal(plain, passphrase, &recovery_key, Stretch::DEFAULT)
}
