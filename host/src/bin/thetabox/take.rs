use std::path::PathBuf;

/// Sit the exam in this terminal
#[derive(clap::Args)]
pub struct Args {
    /// A bank from `pack`
    bank: PathBuf,
    /// The examinee's id
    #[arg(long)]
    id: String,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let bytes = thetabox::read_file(&args.bank)?;
    let bank = thetabox_core::Bank::open(&bytes)?;
    println!("{}", thetabox::take::take(&bank, &args.id, std::io::stdin().lock(), std::io::stdout())?);
    Ok(())
}
