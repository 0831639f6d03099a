//! How long each command takes on a reading exam, from its responses to its paper forms.

use std::fmt::Write;
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};
use rand::RngExt;
use thetabox::synthetic::{generator, normal};

use crate::markdown::print_header;

const ITEMS_ON_A_PASSAGE: usize = 5;
const PASSAGES_READ: usize = 6;
const COMMANDS: [(&str, &str); 5] = [
    ("`train`", "train responses.csv --items items.csv -o model"),
    ("`pack`", "pack model --items items.csv --exam exam.toml --force -o bank"),
    ("`simulate`", "simulate bank"),
    ("`print`", "print bank -o one.html"),
    ("`print --forms 4`", "print bank -o four.html --forms 4"),
];

pub fn run() -> Result<()> {
    let program = std::env::current_exe()?.with_file_name("thetabox");
    let headings = format!("passages | examinees | {}", COMMANDS.map(|(name, _)| name).join(" | "));
    print_header("Seconds for each command", &headings);
    for (passages, examinees) in [(20, 1000), (200, 10_000), (1000, 50_000)] {
        let folder = tempfile::tempdir()?;
        std::fs::write(folder.path().join("exam.toml"), "stop.max_items = 20")?;
        std::fs::write(folder.path().join("items.csv"), items(passages)?)?;
        std::fs::write(folder.path().join("responses.csv"), responses(passages, examinees)?)?;
        let mut row = format!("| {passages} | {examinees} |");
        for (_, arguments) in COMMANDS {
            let mut command = Command::new(&program);
            command.current_dir(folder.path()).env("THETABOX_PASSPHRASE", "a passphrase of some length");
            command.env("XDG_CONFIG_HOME", folder.path()).env("HOME", folder.path());
            let start = Instant::now();
            let output = command.args(arguments.split(' ')).output()?;
            ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            write!(row, " {:.2} |", start.elapsed().as_secs_f64())?;
        }
        println!("{row}");
    }
    Ok(())
}

fn items(passages: usize) -> Result<String> {
    let mut table = String::from("item,passage,question,option_a,option_b,option_c,key\n");
    for item in 0..passages * ITEMS_ON_A_PASSAGE {
        let passage = format!("Text {} goes on. ", item / ITEMS_ON_A_PASSAGE).repeat(100);
        writeln!(table, "q{item},{passage},What of {item}?,this,that,neither,A")?;
    }
    Ok(table)
}

/// Each examinee reads a few passages at random, with a testlet variance of 0.5.
fn responses(passages: usize, examinees: usize) -> Result<String> {
    let (random, mut table) = (&mut generator(18, 0), String::from("id,item,resp\n"));
    let curve = |_| (normal(random, 0.25, 0.25).exp(), normal(random, 0.0, 1.0));
    let curves: Vec<_> = (0..passages * ITEMS_ON_A_PASSAGE).map(curve).collect();
    for id in 0..examinees {
        let ability = normal(random, 0.0, 1.0);
        for passage in rand::seq::index::sample(random, passages, PASSAGES_READ) {
            let theta = normal(random, ability, 0.5_f32.sqrt());
            for (item, (slope, difficulty)) in
                curves.iter().enumerate().skip(passage * ITEMS_ON_A_PASSAGE).take(ITEMS_ON_A_PASSAGE)
            {
                let is_right = random.random::<f32>() < 1.0 / (1.0 + (slope * (difficulty - theta)).exp());
                writeln!(table, "e{id},q{item},{}", u8::from(is_right))?;
            }
        }
    }
    Ok(table)
}
