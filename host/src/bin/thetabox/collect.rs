//! `thetabox collect`: result codes become scores.

use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use thetabox::collect::{Collection, Counting, Flag, OpenBank, Options, Roster, Source, collect, is_bank};
use thetabox::shared::say;
use thetabox::tables::ItemSheet;
use thetabox::{Output, Progress, read_file, write_file};
use thetabox_core::Bank;

use crate::unlocking::Unlocking;
use thetabox::shared::command::{check_outputs, print_json};

/// Verify the kiosks' results, score them again, and merge them into one table
///
/// Prints id,theta,se,answered,score,grade,stop_reason and further columns, a row for each sitting. A result that
/// comes twice is counted once. One that is damaged, altered or from another bank is named; the rest go through,
/// and the exit status is 1.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thetabox collect maths.bank results/ -o scores.xlsx --roster class.csv --slips slips.html
  thetabox collect maths.bank maths-v2.bank results/ serial.log --responses new-responses.csv
  thetabox collect maths.bank results/ --responses responses.csv --written answers.xlsx
  thetabox collect maths.bank results/ --drop q17
  thetabox collect maths.bank results/ --marks answers.xlsx --items corrected.xlsx --slips slips.html")]
pub struct Args {
    /// The bank that was sat
    bank: PathBuf,
    /// Files or folders of result codes, serial logs or journals, and any further banks; - reads scanned lines
    #[arg(required = true)]
    results: Vec<PathBuf>,
    /// Write the scores to this .csv or .xlsx file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also write each question's mark, for `train`
    #[arg(long, value_name = "FILE")]
    responses: Option<PathBuf>,
    /// Also write the options chosen, for `report --items` to check the keys
    #[arg(long, value_name = "FILE")]
    choices: Option<PathBuf>,
    /// Also write the written answers, for a marker: id,question,prompt,answer,mark. With --marks, only those
    /// still to mark. A table with marks in it is never replaced
    #[arg(long, value_name = "FILE")]
    written: Option<PathBuf>,
    /// Add the marks in this table of written answers to the scores and slips; may be repeated
    #[arg(long, value_name = "FILE")]
    marks: Vec<PathBuf>,
    /// The question file with a key corrected, to mark everyone by that key
    #[arg(long, value_name = "FILE")]
    items: Option<PathBuf>,
    /// Also write a slip for each examinee, to print
    #[arg(long, value_name = "FILE.html")]
    slips: Option<PathBuf>,
    /// A table of those expected (id, and perhaps name), to find who is absent or unknown
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Which sitting counts when an examinee finished several
    #[arg(long, value_name = "WHICH", default_value = "first")]
    count: Counting,
    /// Score every sitting as if these items had not been asked
    #[arg(long, value_name = "ITEM", value_delimiter = ',')]
    drop: Vec<String>,
    #[command(flatten)]
    unlocking: Unlocking,
    /// Print a summary as JSON in place of the table
    #[arg(long)]
    json: bool,
}

pub fn run(mut args: Args) -> Result<()> {
    let outputs = [
        (args.output.as_deref(), Output::Sittings),
        (args.written.as_deref(), Output::Written),
        (args.slips.as_deref(), Output::Slips),
        (args.responses.as_deref(), Output::Responses),
        (args.choices.as_deref(), Output::Responses),
    ];
    let inputs = args.results.iter().chain([&args.bank]).chain(&args.roster).chain(&args.items);
    let earlier = check_outputs(&outputs, inputs.chain(&args.marks))?;
    let (more_banks, results): (Vec<_>, Vec<_>) = args.results.iter().partition(|path| is_bank(path));
    if let Some(bank) = more_banks.first().filter(|_| args.bank.exists() && !is_bank(&args.bank)) {
        let (bank, first) = (bank.display(), args.bank.display());
        bail!("{first} is not a bank; the bank comes first, as in `thetabox collect {bank} {first}`");
    }
    let paths: Vec<&PathBuf> = [&args.bank].into_iter().chain(more_banks).collect();
    let files = paths.iter().map(|path| read_file(path)).collect::<Result<Vec<_>, _>>()?;
    let roster = args.roster.as_deref().map(Roster::read_names).transpose()?;
    let items = args.items.as_deref().map(ItemSheet::read).transpose()?;
    let options = Options {
        roster,
        counting: args.count,
        dropped: args.drop.clone(),
        items,
        marks: args.marks.clone(),
    };
    let mut banks = Vec::new();
    for (path, bytes) in paths.into_iter().zip(&files) {
        let (whole_name, name) = (|| path.display().to_string(), path.file_name().unwrap_or_default());
        let bank = Bank::open(bytes).with_context(whole_name)?;
        let key = args.unlocking.key(&bank, path)?;
        banks.push(OpenBank::new(name.to_string_lossy(), bank, key).with_context(whole_name)?);
    }
    let sources = results.into_iter().map(|path| source(path)).collect::<Result<Vec<_>>>()?;
    let collection = collect(&banks, &sources, &options, Progress::Shown)?;

    collection.refused.iter().for_each(|refusal| say!("refused: {refusal}"));
    collection.notes.iter().for_each(|note| say!("note: {note}"));
    let to_mark = if args.marks.is_empty() {
        collection.written_answers()
    } else {
        collection.flagged(Flag::Unmarked).len()
    };
    if args.written.is_none() && to_mark > 0 {
        say!("note: to get the answers that are still to mark as a table, add --written to-mark.xlsx");
    }
    // An empty table must not replace the one from an earlier, better run.
    let (sittings, refused) = (collection.sittings.len(), collection.refused.len());
    if sittings > 0 {
        collection.check_replaces(&earlier)?;
        write(&args, &collection)?;
    }
    if args.json {
        print_json(&summary(&collection))?;
    }
    ensure!(sittings > 0, "no result could be collected, so nothing was written");
    say!("Collected {sittings} sitting(s); {} repeated code(s) counted once.", collection.repeats);
    ensure!(refused == 0, "{refused} result(s) refused, as listed above; the others went through");
    Ok(())
}

fn source(path: &Path) -> Result<Source> {
    if path != "-" {
        return Ok(Source::Path(path.into()));
    }
    if io::stdin().is_terminal() {
        say!("Scan or paste the codes, one a line. Ctrl-D ends the list.");
    }
    let mut contents = Vec::new();
    io::stdin().read_to_end(&mut contents).context("standard input")?;
    Ok(Source::Text { name: "standard input".into(), contents })
}

/// Files come first: a reader that closes the pipe early must not cost them.
fn write(args: &Args, collection: &Collection<'_>) -> Result<()> {
    if args.responses.is_some() || args.choices.is_some() {
        collection.check_item_names()?;
    }
    if let Some(path) = &args.responses {
        collection.responses()?.write(Some(path))?;
    }
    if let Some(path) = &args.choices {
        collection.choices()?.write(Some(path))?;
    }
    if let Some(path) = &args.written {
        collection.write_written(Some(path))?;
    }
    if let Some(path) = &args.slips {
        write_file(path, collection.slips()?.as_bytes())?;
    }
    if args.output.is_some() || !args.json {
        collection.write_scores(args.output.as_deref())?;
    }
    Ok(())
}

fn summary(collection: &Collection<'_>) -> serde_json::Value {
    let flagged = Flag::ALL.map(|flag| (flag.name().to_owned(), collection.flagged(flag).into()));
    serde_json::json!({
        "sittings": collection.sittings.len(),
        "counted": collection.sittings.iter().filter(|sitting| sitting.counts).count(),
        "repeats": collection.repeats,
        "written_answers": collection.written_answers(),
        "refused": collection.refused,
        "absent": collection.absent,
        "flagged": serde_json::Map::from_iter(flagged),
    })
}
