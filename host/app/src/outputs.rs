//! The files that jobs write into an exam's folder for a person to read, print or take away.

use std::path::Path;

use thetabox_files::Error as FileError;

use thetabox_office::Error;

use crate::exam::{file_name, free_place};
use crate::fault::{Fault, Result};
use crate::visit::Visit;

pub const TABLETS: &str = "tablets.html";
pub const PAPER: &str = "paper.html";
pub const RESPONSES: &str = "responses.csv";
pub const REPORT: &str = "report.html";
pub const SIMULATION: &str = "simulation.html";

/// The only files of an exam that are served, each with the key of its name on the screen.
pub const OUTPUTS: [(&str, &str); 12] = [
    (TABLETS, "tablets"),
    (PAPER, "paper"),
    ("paper-key.html", "key"),
    ("paper-answers.xlsx", "answers"),
    ("class.html", "class"),
    ("slips.html", "slips"),
    ("family.html", "family"),
    ("scores.xlsx", "scores"),
    ("grid.xlsx", "grid"),
    ("gradebook.csv", "gradebook"),
    (REPORT, "report"),
    (SIMULATION, "simulation"),
];
/// No job has more outputs than this.
const MOST_SET_ASIDE: usize = 3;

/// Runs a job. An earlier file that it would not replace, such as one that was changed in Excel, gets another name,
/// and `said` tells of that.
pub fn keeping_changes<T>(
    visit: &Visit,
    said: &mut Vec<String>,
    job: impl Fn() -> Result<T, Error>,
) -> Result<T> {
    for _ in 0..MOST_SET_ASIDE {
        match job() {
            Err(Error::File(FileError::WouldLose { path, .. })) => {
                said.push(
                    visit
                        .say("common.setAside", &[("name", &file_name(&path)), ("kept", &set_aside(&path)?)]),
                );
            }
            outcome => return Ok(outcome?),
        }
    }
    Ok(job()?)
}

fn set_aside(path: &Path) -> Result<String> {
    let kept = free_place(path);
    std::fs::rename(path, &kept).map_err(Fault::io(path))?;
    Ok(file_name(&kept))
}
