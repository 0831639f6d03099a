//! The commands that have no peer, on the bundled example and on large tables.

use std::path::Path;
use thetabox::tables::write_responses;

use anyhow::Result;
use thetabox_core::ModelKind;

use super::tables::Shape;
use crate::peers::{finish, thetabox};

/// In order, since each may need the files of those before it.
const COMMANDS: [&str; 18] = [
    "demo -o .",
    "train responses.csv -o example.model",
    "compare responses.csv",
    "report example.model responses.csv -o example.html",
    "score demo-drm.model responses.csv --method fold-in",
    "pack example.model --items items.csv --exam exam.toml -o example.bank",
    "simulate example.bank",
    "kiosk example.bank -o exam.html",
    "train 30000x90.xlsx -o sheet.model",
    "train 200000x35.csv --model 3pl -o tall.model",
    "score tall.model 200000x35.csv -o scores.xlsx",
    "compare 200000x35.csv",
    "report tall.model 200000x35.csv -o tall.html",
    "train 40000x3000-25-each.csv -o wide.model",
    "report wide.model 40000x3000-25-each.csv -o wide.html",
    "items wide.model",
    "pack wide.model -o wide.bank",
    "simulate wide.bank --examinees 100000",
];

pub fn run(folder: &Path) -> Result<()> {
    let folder = tempfile::tempdir_in(folder)?;
    let tables = [
        ("30000x90.xlsx", Shape::complete(ModelKind::TwoPl, 30_000, 90)),
        ("200000x35.csv", Shape::complete(ModelKind::ThreePl, 200_000, 35)),
        ("40000x3000-25-each.csv", Shape { answered: 25, ..Shape::complete(ModelKind::TwoPl, 40_000, 3000) }),
    ];
    for (name, shape) in tables {
        write_responses(&shape.draw()?, Some(&folder.path().join(name)))?;
    }
    println!("\n| command | seconds |\n|---|---|");
    for arguments in COMMANDS {
        let mut command = thetabox()?;
        command.current_dir(&folder).args(arguments.split(' '));
        command.env("XDG_CONFIG_HOME", folder.path()).env("THETABOX_PASSPHRASE", "a passphrase for timing");
        println!("| `{arguments}` | {:.2} |", finish(&mut command)?.seconds);
    }
    Ok(())
}
