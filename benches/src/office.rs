//! Writes exams that have been sat, for `benches/office.js` to time their screens in a browser.

use std::fs;
use std::path::Path;
use std::process::Command as Program;

use anyhow::{Result, ensure};
use rand::RngExt;
use rayon::prelude::*;
use thetabox::synthetic::generator;
use thetabox::take::{HostKiosk, MemoryStore, workspace_for};
use thetabox_core::{Admission, Bank, Command, Key};

use crate::peers::{finish, in_repository, thetabox};

const PASSPHRASE: &str = "four words for this";
const WRITTEN: &str = "Each of the two has one left over, and those make a pair, so nothing is left.";

/// The questions, the number of them that are asked, and the pupils.
const SIZES: [(usize, usize, u64); 5] =
    [(30, 30, 30), (1000, 50, 1000), (1000, 50, 10_000), (10_000, 50, 1000), (1000, 500, 1000)];

pub fn run() -> Result<()> {
    let office = tempfile::tempdir()?;
    for (questions, asked, pupils) in SIZES {
        let name = format!("{pupils} pupils, asked {asked} of {questions}");
        write_exam(&office.path().join(name), questions, asked, pupils)?;
    }
    let mut browser = Program::new("node");
    browser.arg(in_repository("benches/office.js")).arg(thetabox()?.get_program()).arg(office.path());
    ensure!(browser.status()?.success());
    Ok(())
}

/// The last of the `questions` is a written one.
fn write_exam(folder: &Path, questions: usize, asked: usize, pupils: u64) -> Result<()> {
    fs::create_dir_all(folder.join("results"))?;
    let question = |n| {
        format!(
            "q{n},A train goes {n} km in an hour. What is $\\frac{{{n}x}}{{2}}$?,$x$,$2x$,three,four,A,,\n"
        )
    };
    let items = String::from_iter((1..questions).map(question));
    let headings = "item,question,option_a,option_b,option_c,option_d,key,type,marks";
    fs::write(folder.join("items.csv"), format!("{headings}\n{items}why,Why?,,,,,,written,3\n"))?;
    let roster = String::from_iter((0..pupils).map(|id| format!("{id},Pupil {id},{}\n", id / 30)));
    fs::write(folder.join("roster.csv"), format!("id,name,class\n{roster}"))?;
    let rules = format!("selection.shuffle_questions = true\nstop.max_items = {}", asked.min(questions - 1));
    fs::write(folder.join("exam.toml"), format!("navigation = 'forward'\n{rules}"))?;
    let packing = "pack --items items.csv --exam exam.toml -o exam-1.bank --recovery-key ../recovery.key";
    finish(thetabox()?.current_dir(folder).env("THETABOX_PASSPHRASE", PASSPHRASE).args(packing.split(' ')))?;
    let bytes = fs::read(folder.join("exam-1.bank"))?;
    let bank = Bank::open(&bytes)?;
    let key = thetabox::seal::unlock(&bank, PASSPHRASE)?;
    (0..pupils)
        .into_par_iter()
        .try_for_each(|id| Ok(fs::write(folder.join(format!("results/{id}.txt")), sit(&bank, &key, id)?)?))
}

fn sit(bank: &Bank<'_>, key: &Key, id: u64) -> Result<String> {
    let (mut workspace, examinee, mut random) = (workspace_for(bank), &id.to_string(), generator(1, id));
    let mut kiosk = HostKiosk::open(bank, key.clone(), MemoryStore::default(), &mut workspace)?;
    kiosk.apply(0, Command::Start(Admission { examinee, ..Admission::default() }))?;
    while !kiosk.is_writing() {
        kiosk.apply(0, Command::Choose(random.random_range(0..4)))?;
    }
    kiosk.apply(0, Command::Write { place: 0, text: WRITTEN })?;
    kiosk.apply(0, Command::HandIn)?;
    Ok(kiosk.result_code(1)?.to_string())
}
