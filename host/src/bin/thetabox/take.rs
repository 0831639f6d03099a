//! `thetabox take`: the exam in a terminal.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Context, Result};
use thetabox::read_file;
use thetabox::seal::Keyholder;
use thetabox::take::{self, Action, HostReceipt, Sitting, check, form_of, read_result, take_in_terminal};
use thetabox_core::Bank;

use crate::unlocking::Unlocking;

const PROCTOR: &str = "For the proctor, on this id's last sitting";

/// Sit the exam in this terminal
///
/// Answer each question with its option's letter, as shown: options change places from one sitting to the next.
/// The last line of output is the result code. Piped input is one answer a line, and its end leaves the exam
/// unfinished. In a piped written answer, \n is a line break.
///
/// Each answer is on disk before the next question shows, and a written one as it is typed.
/// After Ctrl-C, a crash or a power cut, the same command
/// goes on at the same question. A sealed bank's passphrase comes from THETABOX_PASSPHRASE or a prompt.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thetabox take maths.bank --id 007
  thetabox take maths.bank --id 007 --export > 007.txt
  thetabox take maths.bank --id 007 --void --sitting 1
  thetabox take maths.bank --id 007 --exclude first-try.txt | tee second-try.txt")]
pub struct Args {
    /// A bank from `pack`
    bank: PathBuf,
    /// The examinee's id
    #[arg(long)]
    id: String,
    /// The folder of journals, which `collect` also reads [default: BANK.journals]
    #[arg(long, value_name = "DIR")]
    journal: Option<PathBuf>,
    /// A file that ends with an earlier result code from this bank, whose items are not asked again
    #[arg(long, value_name = "RESULT")]
    exclude: Vec<PathBuf>,
    /// Minutes to add to a timed exam, in all; a resumed sitting can be given more
    #[arg(long, value_name = "MINUTES", default_value_t = 0)]
    extra_minutes: u16,
    #[command(flatten)]
    unlocking: Unlocking,
    #[command(flatten)]
    action: ActionArgs,
    /// Do that to another sitting: its number from 1, or its id in `collect`'s table
    #[arg(long, value_name = "SITTING", requires = "ActionArgs", help_heading = PROCTOR)]
    sitting: Option<String>,
}

#[derive(clap::Args)]
#[group(multiple = false)]
#[command(next_help_heading = PROCTOR)]
struct ActionArgs {
    /// Print its result code again
    #[arg(long)]
    export: bool,
    /// End it as unfinished
    #[arg(long)]
    end: bool,
    /// Rule that it does not count
    #[arg(long)]
    void: bool,
    /// Put it under another id, and resume it if it was under way
    #[arg(long, value_name = "ID")]
    correct_id: Option<String>,
}

pub fn run(mut args: Args) -> Result<()> {
    let bytes = read_file(&args.bank)?;
    let bank = Bank::open(&bytes).with_context(|| args.bank.display().to_string())?;
    let ActionArgs { export, end, void, correct_id } = &args.action;
    let actions = [(*export, Action::Export), (*end, Action::End), (*void, Action::Void)];
    let action = actions.into_iter().find_map(|(chosen, action)| chosen.then_some(action));
    let mut sitting = Sitting {
        examinee: &args.id,
        journals: &args.journal.unwrap_or_else(|| args.bank.with_added_extension("journals")),
        excluded: Vec::new(),
        extra_seconds: 60 * u32::from(args.extra_minutes),
        interactive: io::stdin().is_terminal(),
        action: action.or(correct_id.as_deref().map(Action::CorrectId)),
        which: args.sitting.as_deref(),
    };
    check(&bank, &sitting).map_err(unwrapped)?;
    let (key, mut buffer) = (args.unlocking.key(&bank, &args.bank)?, Vec::new());
    for path in &args.exclude {
        let earlier = read_result(&read_file(path)?, &bank, &key, &mut buffer);
        let earlier = earlier.with_context(|| path.display().to_string())?;
        let receipt: HostReceipt<'_> = earlier.receipt()?;
        sitting.excluded.extend(receipt.seen(&bank)?);
        sitting.excluded.extend(if bank.is_free() { form_of(&bank, &earlier) } else { Vec::new() });
    }
    take_in_terminal(&bank, key, &sitting).map_err(unwrapped)?;
    Ok(())
}

/// The console words the office's errors, so those that `take` passes on are handed to it as such.
fn unwrapped(error: take::Error) -> anyhow::Error {
    match error {
        take::Error::File(cause) => thetabox::Error::from(cause).into(),
        take::Error::Core(cause) => thetabox::Error::from(cause).into(),
        take::Error::Office(cause) => cause.into(),
        own => own.into(),
    }
}
