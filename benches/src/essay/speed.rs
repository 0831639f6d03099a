//! The time that training and scoring take.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::Result;
use rand::seq::IndexedRandom;
use thetabox::synthetic::generator;
use thetabox_files::Progress;
use thetabox_writing::essay::{Essay, Essays, Method, Scoring, Tools};

use super::{trained, with_essays};
use crate::peers::{finish, median, python};

const LARGE: usize = 50_000;

/// Ours are whole processes, files included. The peer's clock leaves out starting Python and reading the table.
pub fn beside_peer(essays: &Path, seed: u64) -> Result<()> {
    let (folder, program) =
        (tempfile::tempdir()?, std::env::current_exe()?.with_file_name("thetabox-writing"));
    let essays = essays.canonicalize()?;
    let ours = |before: &str, after: &str| {
        let mut command = Command::new(&program);
        finish(command.current_dir(&folder).args(before.split(' ')).arg(&essays).args(after.split(' ')))
    };
    let timed =
        |before, after| (0..3).map(|_| Ok(ours(before, after)?.seconds)).collect::<Result<_>>().map(median);
    let (train, score) = (timed("essay train", "-o model")?, timed("essay score model", "-o scores.csv")?);
    ours("essay features", "-o features.csv")?;
    for model in ["linear", "svr"] {
        ours(
            "essay evaluate",
            &format!("--model {model} --seed {seed} -o {model}.csv --scores {model}-scores.csv"),
        )?;
    }
    println!("\nELLIPSE: seconds\n| | train | score |\n| thetabox-writing | {train:.2} | {score:.2} |");
    print!("{}", finish(python("benches/peers/essay.py")?.arg(&essays).arg(folder.path()))?.stdout);
    Ok(())
}

/// Each essay is the first half of one of ELLIPSE's and the second half of another.
pub fn large(all: &Essays, seed: u64) -> Result<()> {
    let generator = &mut generator(seed, 0);
    let half = |text: &str| text.floor_char_boundary(text.len() / 2);
    let spliced = all.essays.iter().cycle().take(LARGE).map(|first| {
        let second = &all.essays.choose(generator).unwrap_or(first).text;
        Essay { text: [&first.text[..half(&first.text)], &second[half(second)..]].concat(), ..first.clone() }
    });
    let (essays, start) = (with_essays(all, spliced), Instant::now());
    let model = trained(&essays, Method::Joint)?;
    let training = start.elapsed().as_secs_f64();
    model.score(&essays, Scoring::default(), &Tools::default(), Progress::Hidden)?;
    let (scoring, megabytes) =
        (start.elapsed().as_secs_f64() - training, model.to_bytes()?.len() / 1_000_000);
    let peak = crate::tables::peak_memory();
    println!(
        "\n{LARGE} essays: train {training:.0} s, score {scoring:.0} s, peak memory {peak}, model {megabytes} MB"
    );
    Ok(())
}
