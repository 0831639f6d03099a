//! Runs other programs, and ours, as whole processes.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use thetabox::tables::Responses;

/// The `thetabox` binary that `benches/run` built beside this one.
pub fn thetabox() -> Result<Command> {
    Ok(Command::new(env::current_exe()?.with_file_name("thetabox")))
}

/// The Python that `benches/run` set up, about to run `script`, a path from the repository's root.
pub fn python(script: &str) -> Result<Command> {
    interpreter("THETABOX_PYTHON", script)
}

/// The R that `benches/run` set up, about to run `script`.
pub fn r(script: &str) -> Result<Command> {
    interpreter("THETABOX_RSCRIPT", script)
}

fn interpreter(variable: &str, script: &str) -> Result<Command> {
    let mut command = Command::new(env::var_os(variable).context("start this study with benches/run")?);
    // These force an old, slow BLAS kernel on a peer.
    command.arg(in_repository(script)).env_remove("OPENBLAS_CORETYPE").env_remove("OPENBLAS_L2_SIZE");
    Ok(command)
}

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// A public data set, which lives outside the repository. Says so if it is absent.
pub fn reference_responses(name: &str) -> Option<PathBuf> {
    let file = format!("../shared/data/responses/{name}.csv");
    let path = Some(in_repository(&file)).filter(|path| path.exists());
    if path.is_none() {
        println!("\nSkipped: this needs {file}");
    }
    path
}

/// The median time of `runs` runs of a library call, in seconds.
pub fn time<T>(runs: usize, work: impl Fn() -> thetabox::Result<T>) -> Result<f64> {
    let once = |_| {
        let start = Instant::now();
        work().map(|_| start.elapsed().as_secs_f64())
    };
    Ok(median((0..runs).map(once).collect::<Result<_, _>>()?))
}

/// What a process printed, and how long it took.
pub struct Finished {
    pub stdout: String,
    pub stderr: String,
    pub seconds: f64,
}

pub fn finish(command: &mut Command) -> Result<Finished> {
    let start = Instant::now();
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    let seconds = start.elapsed().as_secs_f64();
    let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
    ensure!(output.status.success(), "{command:?} failed: {stderr}");
    Ok(Finished { stdout: String::from_utf8(output.stdout)?, stderr, seconds })
}

/// A number in the JSON that a program printed.
pub fn field(printed: &str, name: &str) -> Result<f64> {
    serde_json::from_str::<Value>(printed)?[name].as_f64().with_context(|| format!("no {name} in {printed}"))
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    (values[values.len() / 2] + values[(values.len() - 1) / 2]) / 2.0
}

/// Writes the wide table that every peer reads: id, any group, and scores with empty cells for not given.
pub fn write_wide(responses: &Responses, path: &Path) -> Result<()> {
    let (mut table, items, group) =
        (csv::Writer::from_path(path)?, responses.items(), responses.attribute("group"));
    let names = items.iter().map(|item| item.name.as_str());
    table.write_record(["id"].into_iter().chain(group.map(|_| "group")).chain(names))?;
    for (index, row) in responses.rows().enumerate() {
        let mut cells = vec![""; items.len()];
        row.iter().for_each(|(item, score)| cells[item] = &"0123456789"[score.into()..][..1]);
        let level = group.map(|group| group.levels[group.of_row[index] as usize].as_str());
        table.write_record([responses.ids().get(index)].into_iter().chain(level).chain(cells))?;
    }
    Ok(table.flush()?)
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}
