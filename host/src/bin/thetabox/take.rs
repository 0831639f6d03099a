//! `thetabox take`: the exam in a terminal.

use std::io::{self, BufReader, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use thetabox::read_file;
use thetabox::take::{Sitting, fresh_sitting, read_result, take};
use thetabox_core::Bank;

/// Sit the exam in this terminal
///
/// Answer each question with its option's letter, as shown: options change places from one sitting to the next.
/// The last line of output is the result code. Piped input is one letter a line, and its end leaves the exam
/// unfinished.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thetabox take maths.bank --id 007
  thetabox take maths.bank --id 007 --exclude first-try.txt | tee second-try.txt")]
pub struct Args {
    /// A bank from `pack`
    bank: PathBuf,
    /// The examinee's id
    #[arg(long)]
    id: String,
    /// A file that ends with an earlier result code from this bank, whose items are not asked again
    #[arg(long, value_name = "RESULT")]
    exclude: Vec<PathBuf>,
    /// Minutes to add to a timed exam
    #[arg(long, value_name = "MINUTES", default_value_t = 0)]
    extra_minutes: u16,
}

pub fn run(args: Args) -> Result<()> {
    let bytes = read_file(&args.bank)?;
    let bank = Bank::open(&bytes).with_context(|| args.bank.display().to_string())?;
    let (mut excluded, mut buffer) = (Vec::new(), Vec::new());
    for path in &args.exclude {
        let name = || path.display().to_string();
        let earlier = read_result(&read_file(path)?, &mut buffer).with_context(name)?;
        excluded.extend(earlier.seen(&bank).with_context(name)?);
    }
    let sitting = Sitting {
        id: fresh_sitting()?,
        examinee: &args.id,
        excluded,
        extra_time: Duration::from_mins(args.extra_minutes.into()),
        interactive: io::stdin().is_terminal(),
    };
    take(&bank, &sitting, BufReader::new(io::stdin()), &mut io::stdout())?;
    Ok(())
}
