//! `thetabox collect`: result codes become scores.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;
use thetabox::collect::Counting;
use thetabox::jobs::collect as job;
use thetabox_terminal::{choice, print_json, say};

use crate::console::{SHOWN, or_printed};
use crate::unlocking::Unlocking;

const COUNTINGS: [(Counting, &str, &str); 3] = [
    (Counting::First, "first", "The earliest, so that sitting again gains nothing"),
    (Counting::Last, "last", "The latest"),
    (Counting::Best, "best", "The one with the highest score"),
];

/// Verify the kiosks' results, score them again, and merge them into one table
///
/// Prints id,theta,se,answered,score,grade,stop_reason and further columns, a row for each sitting. A result that
/// comes twice is counted once. One that is damaged, altered or from another bank is named; the rest go through,
/// and the exit status is 1.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thetabox collect maths.bank results/ -o scores.xlsx --roster class.csv --slips slips.html
  thetabox collect maths.bank results/ --roster school.csv --class class.html --by class --grid grid.xlsx
  thetabox collect maths.bank maths-v2.bank results/ serial.log --responses new-responses.csv
  thetabox collect maths.bank results/ --responses responses.csv --written answers.xlsx
  thetabox collect maths.bank results/ --drop q17
  thetabox collect maths.bank results/ --marks answers.xlsx --items corrected.xlsx --slips slips.html")]
pub struct Args {
    /// The bank that was sat
    bank: PathBuf,
    /// Files or folders of result codes, serial logs or journals, answers from paper, and any further banks; - reads scanned lines
    #[arg(required = true)]
    results: Vec<PathBuf>,
    /// Write the scores to this .csv or .xlsx file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    class: ClassArgs,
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
    /// The slips' words in a language of your own, or reworded, in a file from `translation`; may be repeated
    #[arg(long = "translation", value_name = "FILE.toml", requires = "slips")]
    translations: Vec<PathBuf>,
    /// A table of those expected (id, and perhaps name, class and so on), to find who is absent or unknown. Its columns
    /// follow the scores
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// Which sitting counts when an examinee finished several
    #[arg(long, value_name = "WHICH", default_value = "first", value_parser = choice(COUNTINGS))]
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

/// What a teacher takes away. `score` has these too, for answers from paper.
#[derive(clap::Args)]
pub struct ClassArgs {
    /// Also write a page for the teacher: scores, each question with its wrong answers, topics, times, and who needs a
    /// second look
    #[arg(long, value_name = "FILE.html")]
    class: Option<PathBuf>,
    /// Give that page a section for each value of these columns of the roster, such as class or school,class
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',', requires = "class")]
    by: Vec<String>,
    /// Also write the marks as a grid of pupils by questions, in .xlsx or .csv
    #[arg(long, value_name = "FILE")]
    grid: Option<PathBuf>,
    /// Also write a row for each answer, with what was chosen or typed and the time taken
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    /// Also write the scores as Moodle's gradebook imports them
    #[arg(long, value_name = "FILE.csv")]
    gradebook: Option<PathBuf>,
}

impl From<ClassArgs> for job::ClassFiles {
    fn from(ClassArgs { class, by, grid, answers, gradebook }: ClassArgs) -> Self {
        Self { page: class, by, grid, answers, gradebook }
    }
}

pub fn run(args: Args) -> Result<()> {
    let Args {
        bank,
        results,
        output,
        class,
        responses,
        choices,
        written,
        marks,
        items,
        slips,
        translations,
        roster,
        count,
        drop,
        mut unlocking,
        json,
    } = args;
    let scores = or_printed(output, json);
    let request = job::Request {
        bank,
        results,
        roster,
        items,
        marks,
        counting: count,
        dropped: drop,
        scores,
        class: class.into(),
        slips,
        translations,
        written,
        responses,
        choices,
    };
    run_job(&request, &mut unlocking, json)
}

/// `score` runs this too, for answers from paper.
pub fn run_job(request: &job::Request, unlocking: &mut Unlocking, json: bool) -> Result<()> {
    let report = job::run(request, unlocking, SHOWN)?;
    let (sittings, refused) = (report.sittings.len(), report.refused.len());
    if json {
        let flagged = report.flagged.into_iter().map(|(flag, ids)| (flag.name().to_owned(), ids.into()));
        print_json(&json!({
            "sittings": sittings,
            "counted": report.sittings.iter().filter(|sitting| sitting.counts).count(),
            "repeats": report.repeats,
            "written_answers": report.written_answers,
            "refused": report.refused,
            "absent": report.absent,
            "flagged": serde_json::Map::from_iter(flagged),
        }))?;
    }
    ensure!(sittings > 0, "no result could be collected, so nothing was written");
    say!("Collected {sittings} sitting(s); {} repeated code(s) counted once.", report.repeats);
    ensure!(refused == 0, "{refused} result(s) refused, as listed above; the others went through");
    Ok(())
}
