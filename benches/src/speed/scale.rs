//! How the time and memory of training and comparing grow with the data.

use std::path::Path;
use std::process::Command;
use thetabox::tables::write_responses;

use anyhow::{Context, Result};
use thetabox_core::ModelKind;

use super::tables::{Dealing, Shape, write_long};
use crate::peers::{finish, thetabox};

pub fn run(folder: &Path) -> Result<()> {
    println!("\n| 2PL table | seconds | peak memory, MiB |\n|---|---|---|");
    let wide = [1_000_000, 10_000_000].map(|examinees| Shape::complete(ModelKind::TwoPl, examinees, 60));
    let long = [100_000, 1_000_000]
        .map(|examinees| Shape { answered: 50, ..Shape::complete(ModelKind::TwoPl, examinees, 10_000) });
    for shape in wide.into_iter().chain(long) {
        let table = folder.join("huge.csv");
        write_responses(&shape.draw()?, Some(&table))?;
        // GNU time, for the peak of resident memory.
        let mut command = Command::new("time");
        command.args(["-f", "%M"]).arg(thetabox()?.get_program()).arg("train").arg(&table);
        let finished = finish(command.arg("-o").arg(folder.join("huge.model")))?;
        let peak: u64 = finished.stderr.lines().last().context("`time` printed nothing")?.parse()?;
        let Shape { examinees, items, answered, .. } = shape;
        println!(
            "| {examinees} × {items}, {answered} answered | {:.2} | {} |",
            finished.seconds,
            peak / 1024
        );
    }
    Ok(())
}

/// The default `compare` on sparse tables, which it cannot sample.
pub fn compare(table: &Path) -> Result<()> {
    println!("\n| `compare` | seconds |\n|---|---|");
    for shape in
        [Shape::sparse(30_000, 3000, 25, Dealing::Random), Shape::sparse(30_000, 3000, 30, Dealing::Adaptive)]
    {
        write_long(&shape.draw()?, table)?;
        println!("| {} | {:.1} |", shape.describe(), finish(thetabox()?.arg("compare").arg(table))?.seconds);
    }
    Ok(())
}
