//! The whole command beside TAM on real answers, and on a million made-up examinees.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;
use thetabox::synthetic::{generator, normal};
use thetabox_core::ModelKind;

use super::super::{items, one_form};
use crate::markdown::print_header;
use crate::peers::{field, finish, mean, median, r, thetabox, write_wide};

const RUNS: usize = 5;
const EXAM: &str = "[grades]\nbasic = 400\nproficient = 500\nadvanced = 580\n";

pub fn run(ecpe: &Path) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    fs::write(folder.join("exam.toml"), EXAM)?;
    against_tam(folder, ecpe)?;
    at_scale(folder)
}

fn command(folder: &Path, arguments: &str) -> Result<Command> {
    let mut command = thetabox()?;
    command.current_dir(folder).args(arguments.split_whitespace());
    Ok(command)
}

/// The median time, and what the last run printed.
fn timed(runs: usize, command: &mut Command) -> Result<(f64, String)> {
    let mut runs = (0..runs).map(|_| finish(command)).collect::<Result<Vec<_>>>()?;
    Ok((median(runs.iter().map(|run| run.seconds).collect()), runs.remove(0).stdout))
}

fn against_tam(folder: &Path, ecpe: &Path) -> Result<()> {
    print_header(
        "Beside TAM, with the same items and ten plausible values. Gaps are the average and the largest",
        "data | examinees | groups | gap in a mean | in an SD | in a share | thetabox's process, s | TAM's two calls, s | times as fast",
    );
    finish(r("benches/peers/groups-data.R")?.arg(ecpe).arg(folder))?;
    for (name, data, column, options) in [
        ("ECPE, by the last 8 items' total", "ecpe", "band", ""),
        ("TIMSS 2011, Austria, by sex, weighted", "timss", "sex", "--weight weight"),
        ("TIMSS 2011, Austria, by books at home, weighted", "timss", "books", "--weight weight"),
        ("TIMSS 2011, Austria, by school", "timss", "school", ""),
    ] {
        finish(&mut command(
            folder,
            &format!("train {data}.csv --blank not-given --model gpcm -o {data}.model"),
        )?)?;
        finish(&mut command(folder, &format!("items {data}.model -o {data}-items.csv"))?)?;
        let ours = format!(
            "summary {data}.model {data}.csv --roster {data}-roster.csv --by {column} {options} --exam exam.toml \
             --plausible-values {column}-values.csv --json"
        );
        let (seconds, ours) = timed(RUNS, &mut command(folder, &ours)?)?;
        let mut tam = r("benches/peers/groups.R")?;
        let weight = options.split(' ').skip(1);
        let (_, theirs) = timed(1, tam.current_dir(folder).args([data, column]).args(weight))?;
        let (ours, tam): (Value, Value) = (serde_json::from_str(&ours)?, serde_json::from_str(&theirs)?);
        let groups = &ours["groups"].as_array().context("no groups")?[1..];
        let gap = |pointers: &[&str], unit: f64| {
            let gap = |group: &Value, pointer| {
                let theirs = tam["groups"][group["labels"][0].as_str()?].pointer(pointer)?.as_f64()?;
                Some(unit * (group.pointer(pointer)?.as_f64()? - theirs).abs())
            };
            let gaps =
                groups.iter().flat_map(|group| pointers.iter().map(move |pointer| gap(group, pointer)));
            let gaps = gaps.collect::<Option<Vec<_>>>().context("TAM lacks a group")?;
            anyhow::Ok(format!(
                "{:.1}, {:.1}",
                mean(gaps.iter().copied()),
                gaps.iter().copied().fold(0.0, f64::max)
            ))
        };
        let tam_seconds = field(&theirs, "seconds")?;
        println!(
            "| {name} | {} | {} | {} | {} | {} | {seconds:.3} | {tam_seconds:.2} | {:.0} |",
            ours["groups"][0]["n"],
            groups.len(),
            gap(&["/mean"], 1.0)?,
            gap(&["/sd"], 1.0)?,
            gap(&["/shares/0", "/shares/1", "/shares/2", "/shares/3"], 100.0)?,
            tam_seconds / seconds,
        );
    }
    Ok(())
}

fn at_scale(folder: &Path) -> Result<()> {
    const EXAMINEES: usize = 1_000_000;
    print_header("A million examinees on 40 items, in 5,000 schools of 8 classes", "options | seconds");
    let random = &mut generator(1, 3);
    let model = items(ModelKind::TwoPl, 40, 1.3, random);
    model.save(&folder.join("nation.model"))?;
    let schools: Vec<f32> = (0..5000).map(|_| normal(random, 0.0, 0.4)).collect();
    let classes: Vec<f32> = (0..40_000).map(|class| normal(random, schools[class / 8], 0.2)).collect();
    for (file, gain) in [("before.csv", -0.4), ("now.csv", 0.0)] {
        let abilities: Vec<f32> =
            (0..EXAMINEES).map(|row| normal(random, classes[row / 25] + gain, 0.9)).collect();
        write_wide(&one_form(&model, 0..40, &abilities, random)?, &folder.join(file))?;
    }
    let mut roster = String::from("id,school,class\n");
    (0..EXAMINEES)
        .try_for_each(|row| writeln!(roster, "s{},School {},{}", row + 1, row / 200, row / 25 % 8))?;
    fs::write(folder.join("roster.csv"), roster)?;
    for options in [
        "--by school",
        "--by school -o schools.html",
        "--by school,class",
        "--by school --plausible-values values.csv",
        "--by school --before before.csv --growth growth.csv",
    ] {
        let arguments =
            format!("summary nation.model now.csv --roster roster.csv --exam exam.toml {options}");
        println!("| `{options}` | {:.1} |", timed(1, &mut command(folder, &arguments)?)?.0);
    }
    Ok(())
}
