//! `thetabox pack`: a model, questions and rules become a bank.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use thetabox::model::Model;
use thetabox::pack::{Exam, pack};
use thetabox::seal::{RecoveryKey, seal, unlock, unseal};
use thetabox::shared::say;
use thetabox::tables::ItemSheet;
use thetabox::{Output, Progress, create_file, read_file, write_file};
use thetabox_core::Bank;
use thetabox_core::format::Stretch;

use crate::unlocking::new_passphrase;
use thetabox::shared::command::{check_output, protect_inputs};
use thetabox::shared::counted;

/// A passphrase this short can be guessed, however it is stretched.
const SHORT_PASSPHRASE: usize = 12;

/// Pack a model, questions and rules into the bank that devices read
///
/// Items that calibration flagged stay out, and rules that the bank cannot meet are refused. With no model
/// the bank is a fixed form, scored by number right, whose answers feed a first `train`.
///
/// Questions and keys are sealed under a passphrase, from THETABOX_PASSPHRASE or a prompt. The office's recovery
/// key opens the bank and its results if that is forgotten.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thetabox pack maths.model --items items.csv --exam exam.toml -o maths.bank
  thetabox pack --items items.csv -o first-form.bank")]
pub struct Args {
    /// A model from `train` or `import`
    #[arg(required_unless_present = "items")]
    model: Option<PathBuf>,
    /// The questions: GIFT, Aiken, or a table item,question,option_a,option_b,…,key. Without them the bank can only be simulated
    #[arg(long, value_name = "ITEMS")]
    items: Option<PathBuf>,
    /// The rules: length, topics, exposure, scale and grades. Without them, defaults suit the bank
    #[arg(long, value_name = "exam.toml")]
    exam: Option<PathBuf>,
    /// The bank to write
    #[arg(short, long, value_name = "BANK")]
    output: PathBuf,
    /// Replace a different bank at BANK. Results from a replaced bank can no longer be scored
    #[arg(long)]
    force: bool,
    /// Leave questions, keys and results readable by anyone who has the bank, as for practice
    #[arg(long)]
    unsealed: bool,
    /// The office's recovery key, made if it is not there [default: thetabox/recovery.key in your configuration folder]
    #[arg(long, value_name = "FILE", conflicts_with = "unsealed")]
    recovery_key: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    check_output(&args.output, Output::Bank, [&args.model, &args.items, &args.exam].into_iter().flatten())?;
    let exam = args.exam.as_deref().map(Exam::read).transpose()?.unwrap_or_default();
    let model = args.model.as_deref().map(load_model).transpose()?;
    let items = args.items.as_deref().map(ItemSheet::read).transpose()?;
    let packed = pack(model.as_ref(), items.as_ref(), &exam, Progress::Shown)?;
    packed.notes.iter().for_each(|note| say!("note: {note}"));
    let bank = Bank::open(&packed.bytes)?;
    let is_sealed = bank.has_wording() && !args.unsealed;
    let bytes = if is_sealed { sealed(&args, &packed.bytes)? } else { packed.bytes.clone() };
    let name = args.output.display();
    if args.force {
        write_file(&args.output, &bytes)?;
    } else if !create_file(&args.output, &bytes)?
        && let existing = read_file(&args.output)?
        && existing != bytes
    {
        let fingerprint = |bytes| Bank::open(bytes).map(|bank| bank.fingerprint());
        ensure!(
            fingerprint(&existing) != fingerprint(&bytes),
            "{name} already holds this bank under another passphrase; --force changes the passphrase, and keeps its results valid"
        );
        anyhow::bail!(
            "{name} already holds a different bank, and results can be scored only with the bank that was sat; \
             choose another name, or replace it with --force. To correct a key after the exam, keep the bank and give \
             the corrected questions to `collect --items`"
        );
    }
    let state = if is_sealed { "sealed" } else { "not sealed" };
    let written = match bank.written_questions() {
        0 => String::new(),
        count => format!(" and {}", counted(count.into(), "written question")),
    };
    say!("Packed {} items{written} into {name} ({} bytes, {state}).", bank.items().len(), bytes.len());
    Ok(())
}

/// Questions in the model's place are a likely slip.
fn load_model(path: &Path) -> Result<Model> {
    Model::load(path).map_err(|error| match path.is_file() && ItemSheet::read(path).is_ok() {
        true => anyhow!("{0} holds questions, not a model; give it as --items {0}", path.display()),
        false => error.into(),
    })
}

/// The file that is there if that is this very bank under this passphrase, and otherwise the bank newly sealed.
fn sealed(args: &Args, plain: &[u8]) -> Result<Vec<u8>> {
    let existing = if args.output.is_file() { read_file(&args.output)? } else { Vec::new() };
    let passphrase = new_passphrase()?;
    let same = |bank: Bank<'_>| {
        bank.is_sealed()
            && unlock(&bank, &passphrase).and_then(|key| unseal(&bank, &key)).is_ok_and(|it| it == plain)
    };
    if Bank::open(&existing).is_ok_and(same) {
        return Ok(existing);
    }
    let advice = "the recovery key has no usable place; name a file for it with --recovery-key";
    let path = args.recovery_key.clone().or_else(RecoveryKey::default_path).context(advice)?;
    let (recovery_key, is_new) = RecoveryKey::read_or_create(&path).context(advice)?;
    protect_inputs(&args.output, [&path])?;
    let duty = if is_new { "It is new: keep a copy, away from the banks and kiosks." } else { "" };
    say!("note: if the passphrase is forgotten, the recovery key {} opens the bank. {duty}", path.display());
    if passphrase.chars().count() < SHORT_PASSPHRASE {
        say!(
            "note: whoever finds the bank can guess so short a passphrase; four or more random words are safer"
        );
    }
    Ok(seal(plain, &passphrase, &recovery_key, Stretch::DEFAULT)?)
}
