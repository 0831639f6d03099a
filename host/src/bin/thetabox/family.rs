//! `thetabox family`

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::{ArgMatches, Command, FromArgMatches};
use serde_json::json;
use thetabox::collect::{Counting, is_bank};
use thetabox::jobs::family::{self as job, SubjectFiles};
use thetabox::tables::Attempt;
use thetabox_core::FileKind;
use thetabox_files::text::{counted, printable};
use thetabox_terminal::{print_json, say};

use crate::console::SHOWN;
use crate::reading::ReadArgs;
use crate::unlocking::Unlocking;

/// Write a sheet for each pupil's family: score, grade, percentile, growth and topics
///
/// Give a model and its responses, or a bank and its results. For several subjects on one sheet, give one after
/// another, each followed by its own options. Pupils are matched by id.
///
/// The page from -o is for printing, and holds every pupil. To send a family a file, use --each or --only.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  thetabox family maths.bank results/ --exam exam.toml --roster class.csv -o family.html
  thetabox family maths.model spring.csv --exam exam.toml --items items.csv --before autumn.csv --each families/
  thetabox family maths.model maths.csv --exam maths.toml  reading.bank results/ --exam reading.toml -o family.html")]
#[command(group = clap::ArgGroup::new("outputs").required(true).multiple(true))]
pub struct Args {
    // This comes first, since each field takes its values out of the matches.
    #[command(flatten)]
    order: Order,
    /// A model and its responses, or banks and their results; then any further subject's
    #[arg(required = true, value_name = "MODEL|BANK> <ANSWERS")]
    files: Vec<PathBuf>,
    /// Write every sheet to this page, to print
    #[arg(short, long, value_name = "FILE.html", group = "outputs")]
    output: Option<PathBuf>,
    /// Write a page for each pupil into this folder, to send
    #[arg(long, value_name = "FOLDER", group = "outputs")]
    each: Option<PathBuf>,
    /// Write the topic scores and remarks to this .csv or .xlsx file
    #[arg(long, value_name = "FILE", group = "outputs")]
    topics: Option<PathBuf>,
    /// Write only these pupils' sheets
    #[arg(long, value_name = "IDS", value_delimiter = ',')]
    only: Vec<String>,
    /// A table of ids, names and classes
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The roster's columns to show, and to sort by [default: school and class]
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',', requires = "roster")]
    show: Vec<String>,
    /// The language of thetabox's own words [default: the first exam's]
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
    /// Those words in a language of your own, or reworded, in a file from `translation`; may be repeated
    #[arg(long = "translation", value_name = "FILE.toml")]
    translations: Vec<PathBuf>,
    /// With banks, count each pupil's best sitting, in place of the first or that of --count
    #[arg(long, conflicts_with = "count")]
    best: bool,
    #[command(flatten)]
    unlocking: Unlocking,
    /// Print a summary as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten, next_help_heading = "For the subject that they follow")]
    own: OwnArgs,
    #[command(flatten)]
    reading: ReadArgs,
}

#[derive(clap::Args)]
struct OwnArgs {
    /// The rules: what each grade means, and with a model also the title, language, scale and grades
    #[arg(long, value_name = "exam.toml")]
    exam: Vec<PathBuf>,
    /// With a model, the questions, for their topics and any keys. With a bank, the questions with a key corrected
    #[arg(long, value_name = "FILE")]
    items: Vec<PathBuf>,
    /// The responses or results of an earlier exam, to show growth; may be repeated
    #[arg(long, value_name = "RESPONSES")]
    before: Vec<PathBuf>,
    /// The model or bank of that exam, if it had another. The two scales must be linked
    #[arg(long, value_name = "MODEL", requires = "before")]
    before_model: Vec<PathBuf>,
    /// With a bank, add the marks in this table of written answers; may be repeated
    #[arg(long, value_name = "FILE")]
    marks: Vec<PathBuf>,
    /// With a bank, score every sitting as if these items had not been asked
    #[arg(long, value_name = "ITEM", value_delimiter = ',')]
    drop: Vec<String>,
}

/// Where each argument stood on the command line, which clap's derived types forget.
struct Order(ArgMatches);

impl FromArgMatches for Order {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(matches.clone()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|order| *self = order)
    }
}

impl clap::Args for Order {
    fn augment_args(command: Command) -> Command {
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        command
    }
}

impl Order {
    /// Each of an argument's `values`, with its place.
    fn of<T>(&self, argument: &str, values: Vec<T>) -> Vec<(usize, T)> {
        self.0.indices_of(argument).into_iter().flatten().zip(values).collect()
    }
}

pub fn run(args: Args) -> Result<()> {
    let Args { files, output, each, topics, only, roster, show: shown, language, translations, .. } = args;
    let Args { best, mut unlocking, json, own, reading, order, .. } = args;
    ensure!(!best || files.iter().any(|file| is_bank(file)), "--best goes with a bank");
    ensure!(
        reading.only_counts() || files.iter().chain(&own.before_model).any(|file| is_model(file)),
        "the options for reading responses, but for --count, go with a model"
    );
    let answers = reading.of(Vec::new(), None);
    let counting = match answers.options.count {
        _ if best => Counting::Best,
        Some(Attempt::Last) => Counting::Last,
        _ => Counting::First,
    };
    let subjects = subjects(files, own, &order, &SubjectFiles { answers, counting, ..Default::default() })?;
    let request =
        job::Request { subjects, roster, shown, only, language, translations, output, each, topics };
    let job::Report { subjects, pupils, refused, .. } = job::run(&request, &mut unlocking, SHOWN)?;
    if json {
        let subjects =
            Vec::from_iter(subjects.iter().map(|(title, sat)| json!({ "title": title, "pupils": sat })));
        print_json(&json!({ "sheets": pupils.len(), "subjects": subjects, "refused": refused }))?;
    }
    let titles = Vec::from_iter(subjects.iter().map(|(title, _)| printable(title)));
    say!("Reported on {} in {}.", counted(pupils.len(), "pupil"), titles.join(", "));
    ensure!(
        refused.is_empty(),
        "{} result(s) refused, as listed above; the others went through",
        refused.len()
    );
    Ok(())
}

/// A model or bank that follows some answers begins a subject, and an option belongs to the subject that it follows.
fn subjects(
    files: Vec<PathBuf>,
    own: OwnArgs,
    order: &Order,
    shared: &SubjectFiles,
) -> Result<Vec<SubjectFiles>> {
    let (mut subjects, mut starts) = (Vec::<SubjectFiles>::new(), Vec::new());
    for (place, file) in order.of("files", files) {
        let is_scorer = subjects.is_empty() || is_model(&file) || is_bank(&file);
        if is_scorer && subjects.last().is_none_or(|subject| !subject.answers.paths.is_empty()) {
            subjects.push(shared.clone());
            starts.push(place);
        }
        let subject = &mut subjects[starts.len() - 1];
        if is_scorer { &mut subject.scorers } else { &mut subject.answers.paths }.push(file);
    }
    let owner = |place: usize| starts.partition_point(|&start| start < place).saturating_sub(1);
    let mut give = |argument, values, list: fn(&mut SubjectFiles) -> &mut Vec<PathBuf>| {
        for (place, value) in order.of(argument, values) {
            list(&mut subjects[owner(place)]).push(value);
        }
    };
    give("exam", own.exam, |subject| &mut subject.exams);
    give("before", own.before, |subject| &mut subject.before);
    give("before_model", own.before_model, |subject| &mut subject.before_scorers);
    give("marks", own.marks, |subject| &mut subject.marks);
    for (place, item) in order.of("drop", own.drop) {
        subjects[owner(place)].dropped.push(item);
    }
    for (place, file) in order.of("items", own.items) {
        ensure!(
            subjects[owner(place)].answers.items.replace(file).is_none(),
            "a subject has --items twice; put each after its own model or bank, and before the next"
        );
    }
    ensure!(
        subjects.iter().all(|subject| subject.before_scorers.is_empty() || !subject.before.is_empty()),
        "a subject has --before-model and no --before; put both after its model or bank, and before the next"
    );
    Ok(subjects)
}

fn is_model(path: &Path) -> bool {
    let mut magic = [0; 4];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && magic == FileKind::Model.magic()
}
