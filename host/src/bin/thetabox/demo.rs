//! `thetabox demo`

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use thetabox::compare::{Candidate, Measure, Plan, compare};
use thetabox::model::Model;
use thetabox::pack::{Exam, pack};
use thetabox::simulate::{Examinees, simulate};
use thetabox::tables::{ItemSheet, ReadOptions, Responses};
use thetabox::train::{Options, train};
use thetabox::{example, read_file, write_file};
use thetabox_core::{Bank, ModelKind};
use thetabox_files::text::printable;
use thetabox_terminal::{as_argument, invocation};

use crate::console::SHOWN;

const KINDS: [ModelKind; 2] = [ModelKind::TwoPl, ModelKind::Drm];
const SIMULATED_EXAMS: usize = 5000;

/// Walk the whole flow on a bundled example
///
/// Writes 300 maths questions and simulated answers to them, trains a 2PL and a Deep Response Model, compares
/// them, packs and simulates an adaptive exam under each, writes the page for two simulated classes, and prints commands to try next.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  thetabox demo -o example")]
pub struct Args {
    /// The folder for the example's files
    #[arg(short, long, value_name = "DIR", default_value = "thetabox-demo")]
    output: PathBuf,
}

pub fn run(Args { output: folder }: Args) -> Result<()> {
    let out = &mut std::io::stdout();
    example::write(&folder)?;
    let responses = Responses::read(&[folder.join("responses.csv")], &ReadOptions::default())?;
    let (sheet, exam) = (ItemSheet::read(&folder.join("items.csv"))?, Exam::read(&folder.join("exam.toml"))?);
    writeln!(out, "1. The example: {} maths questions, and simulated answers to them", sheet.items.len())?;
    responses.summary().lines().try_for_each(|line| writeln!(out, "   {line}"))?;

    writeln!(out, "\n2. Train")?;
    let mut models = Vec::new();
    for kind in KINDS {
        let model = train(&responses, &Options { kind, ..Options::default() }, SHOWN)?;
        model.save(&folder.join(format!("demo-{kind}.model")))?;
        writeln!(out, "   {kind}: {}", headline(&model))?;
        models.push(model);
    }

    writeln!(out, "\n3. Compare them on answers that they were not trained on")?;
    let candidates = KINDS.map(|kind| Candidate::new(kind, &Options::default()));
    let comparison = compare(&responses, &candidates, &Plan { halvings: 0, ..Plan::default() }, SHOWN)?;
    for outcome in &comparison.models {
        let mean = |measure| outcome.mean(measure).unwrap_or(f64::NAN);
        let [loss, auc, f] = [Measure::LogLoss, Measure::Auc, Measure::F].map(mean);
        writeln!(out, "   {}: log loss {loss:.4}, AUC {auc:.3}, F {f:.3}", outcome.model)?;
    }
    writeln!(out, "   {}", comparison.recommendation)?;

    writeln!(out, "\n4. Pack an exam under each, and simulate {SIMULATED_EXAMS} sittings of it")?;
    for model in &models {
        let packed = pack(Some(model), Some(&sheet), &exam, SHOWN)?;
        write_file(&folder.join(format!("demo-{}.bank", model.kind)), &example::sealed(&packed.bytes)?)?;
        let summary = simulate(&Bank::open(&packed.bytes)?, Examinees::Simulated(SIMULATED_EXAMS), 1, SHOWN)?;
        let (kind, size, all) = (model.kind, packed.bytes.len().div_ceil(1024), summary.overall);
        writeln!(
            out,
            "   {kind}: a bank of {size} KiB; {:.1} questions on average, RMSE {:.2}, no question seen by more than {:.0}%",
            all.mean_length,
            all.rmse,
            (100.0 * all.max_exposure).ceil()
        )?;
    }

    let sat = example::write_class(&folder, &read_file(&folder.join("demo-2pl.bank"))?)?;
    writeln!(out, "\n5. Collect the results of {sat} simulated pupils")?;
    writeln!(
        out,
        "   Their teachers' page: {}",
        printable(&folder.join("demo-class.html").display().to_string())
    )?;
    Ok(write!(out, "\n{}", printable(&next_steps(&folder)))?)
}

fn headline(model: &Model) -> String {
    let usable = model.items.iter().filter(|item| item.usable_curve().is_some()).count();
    let classes = match &model.groups[..] {
        [first, .., last] => {
            format!("; the classes' mean abilities run from {:.2} to {:.2}", first.mean, last.mean)
        }
        _ => String::new(),
    };
    format!("{usable} of {} questions are fit for exams{classes}", model.items.len())
}

fn next_steps(folder: &Path) -> String {
    let (program, file) = (invocation("thetabox"), |name: &str| as_argument(&folder.join(name)));
    let (model, bank, responses) = (file("demo-2pl.model"), file("demo-2pl.bank"), file("responses.csv"));
    format!(
        "The banks are sealed. Their passphrase is: {passphrase}

Try next:
   {set}THETABOX_PASSPHRASE='{passphrase}'
   # Sit the exam, then collect the result
   {program} take {bank} --id me
   {program} collect {bank} {journals}
   # Put the simulated classes' marks in a workbook
   {program} collect {bank} {results} --roster {roster} -o {class_scores} --grid {grid}
   # Write the exam as one page for tablets
   {program} kiosk {bank} -o {page}
   # See how each question behaves, and how the exam will go
   {program} report {model} {responses} -o {report}
   {program} simulate {bank}
   # Score the past examinees
   {program} score {model} {responses} -o {scores}
   # From a checkout: sit it on an emulated micro:bit
   firmware-example/run microbit {bank}
",
        set = if cfg!(windows) { "$env:" } else { "export " },
        passphrase = example::PASSPHRASE,
        journals = file("demo-2pl.bank.journals"),
        results = file("demo-results.txt"),
        roster = file("demo-roster.csv"),
        class_scores = file("class-scores.xlsx"),
        grid = file("class-grid.xlsx"),
        page = file("exam.html"),
        report = file("report.html"),
        scores = file("scores.xlsx"),
    )
}
