//! The time and memory that reading, scoring and writing tables take.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use thetabox::tables::write_responses;

use anyhow::{Result, ensure};
use rand::{Rng, RngExt};
use thetabox::model::Parameters;
use thetabox::score::{score, write_scores};
use thetabox::tables::{ReadOptions, Responses};
use thetabox::{Progress, synthetic};
use thetabox_core::{Method, ModelKind};

use crate::peers::time;

#[derive(clap::Args)]
pub struct Args {
    /// Also read a wide and a long table of about a gigabyte each
    #[arg(long)]
    huge: bool,
    /// Read only this file, so that the peak of memory is its own
    #[arg(long, hide = true)]
    file: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    if let Some(file) = args.file {
        return read_once(&file);
    }
    let folder = tempfile::tempdir()?;
    let (table, scores) = (folder.path().join("responses.csv"), folder.path().join("scores.csv"));
    let generator = &mut synthetic::generator(1, 0);
    let item =
        |_| Parameters::two_pl(generator.random_range(0.5..2.0), synthetic::normal(generator, 0.0, 1.0));
    let model = synthetic::model(ModelKind::TwoPl, (0..60).map(item));
    let abilities: Vec<_> = (0..100_000).map(|_| synthetic::normal(generator, 0.0, 1.0)).collect();
    write_responses(&synthetic::responses(&model, &abilities, |_| 0..60, generator)?, Some(&table))?;

    println!("100,000 × 60, median of 11 runs on {} threads", rayon::current_num_threads());
    let responses = timed("read CSV", || Responses::read(&[&table], &ReadOptions::default()))?;
    timed("score, WLE", || Ok(score(&model, &responses, Method::Wle, Progress::Hidden)?))?;
    let estimates = timed("score, EAP", || Ok(score(&model, &responses, Method::Eap, Progress::Hidden)?))?;
    timed("write scores", || write_scores(Some(&scores), &responses, &estimates, None))?;

    for write in [write_wide, write_long].into_iter().filter(|_| args.huge) {
        let mut file = BufWriter::new(File::create(&table)?);
        write(&mut file)?;
        file.flush()?;
        let reader =
            Command::new(std::env::current_exe()?).args(["tables", "--file"]).arg(&table).status()?;
        ensure!(reader.success(), "reading failed");
    }
    Ok(())
}

fn timed<T>(name: &str, work: impl Fn() -> thetabox::Result<T>) -> Result<T> {
    println!("  {name:<14}{:>7.1} ms", 1e3 * time(11, &work)?);
    Ok(work()?)
}

fn read_once(file: &Path) -> Result<()> {
    let start = Instant::now();
    let responses = Responses::read(&[file], &ReadOptions::default())?;
    let seconds = start.elapsed().as_secs_f64();
    let peak = peak_memory();
    let (examinees, items, count) = (responses.examinees(), responses.items().len(), responses.count());
    println!("{examinees} × {items}, {count} responses: read in {seconds:.1} s, peak memory {peak}");
    Ok(())
}

/// The most that this process has held.
pub fn peak_memory() -> String {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok());
    peak.map_or("unknown".to_owned(), |kibibytes: u64| format!("{} MiB", kibibytes >> 10))
}

fn write_wide(file: &mut BufWriter<File>) -> Result<()> {
    let mut generator = synthetic::generator(1, 1);
    write!(file, "id{}", (1..=60).map(|item| format!(",q{item}")).collect::<String>())?;
    for examinee in 0..10_000_000 {
        let bits = generator.next_u64();
        let cells: [_; 60] = std::array::from_fn(|item| [b',', b'0' + (bits >> item & 1) as u8]);
        write!(file, "\ns{examinee}")?;
        file.write_all(cells.as_flattened())?;
    }
    Ok(())
}

/// Each of a million examinees has their own 50 of 10,000 items.
fn write_long(file: &mut BufWriter<File>) -> Result<()> {
    let mut generator = synthetic::generator(1, 2);
    writeln!(file, "id,item,resp")?;
    for examinee in 0..1_000_000 {
        for item in rand::seq::index::sample(&mut generator, 10_000, 50) {
            writeln!(file, "s{examinee},q{item},{}", generator.next_u32() & 1)?;
        }
    }
    Ok(())
}
