//! How long `collect` takes over 100,000 results.

use std::time::Instant;
use thetabox::tables::write_responses;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use thetabox::Progress;
use thetabox::collect::{OpenBank, Options, Roster, Source, collect};
use thetabox::model::Parameters;
use thetabox::pack::{Exam, pack};
use thetabox::seal::{RecoveryKey, seal, unlock};
use thetabox::synthetic::{self, generator, normal};
use thetabox::tables::{ItemSheet, SheetItem};
use thetabox::take::{HostKiosk, MemoryStore, workspace_for};
use thetabox_core::{Admission, Bank, Command, Key, ModelKind, Stretch};

const RESULTS: u32 = 100_000;
const SCHOOLS: u32 = 50;
const PASSPHRASE: &str = "a passphrase";

pub fn run() -> Result<()> {
    let bytes = seal(&plain_bank()?, PASSPHRASE, &RecoveryKey::fresh()?, Stretch::DEFAULT)?;
    let bank = Bank::open(&bytes)?;
    let key = timed("unlocking", || Ok(unlock(&bank, PASSPHRASE)?))?;
    let codes = (0..RESULTS).into_par_iter().map(|examinee| sit(&bank, &key, examinee));
    let folder = tempfile::tempdir()?;
    let path = |name| folder.path().join(name);
    std::fs::write(path("codes.txt"), codes.collect::<Result<Vec<_>>>()?.join("\n"))?;

    let rows = (0..RESULTS).map(|examinee| format!("{examinee},Pupil {examinee},{}\n", examinee % SCHOOLS));
    std::fs::write(path("roster.csv"), "id,name,school\n".to_owned() + &String::from_iter(rows))?;

    let roster = Some(Roster::read_for_results(&path("roster.csv"), Progress::Hidden)?);
    let (banks, options) =
        ([OpenBank::new("bank", bank.clone(), key)?], Options { roster, ..Options::default() });
    let sources = [Source::Path(path("codes.txt"))];
    let collection = timed("verifying, scoring and replaying", || {
        Ok(collect(&banks, &sources, &options, Progress::Hidden)?)
    })?;
    ensure!(collection.sittings.len() == RESULTS as usize && collection.refused.is_empty());
    collection.notes.iter().for_each(|note| println!("  note: {note}"));
    timed("writing scores", || Ok(collection.write_scores(Some(&path("scores.csv")))?))?;
    timed("writing responses", || {
        Ok(write_responses(&collection.responses()?, Some(&path("responses.csv")))?)
    })?;
    for (step, by) in [("the class page", vec![]), ("the same by school", vec!["school".to_owned()])] {
        let page = timed(step, || Ok(collection.class_page(&by)?))?;
        println!("  {:.1} MB", page.len() as f64 / 1e6);
    }
    timed("writing the grid", || Ok(collection.write_grid(Some(&path("grid.csv")))?))?;
    timed("writing the answers", || Ok(collection.write_answers(Some(&path("answers.csv")))?))?;
    timed("writing the gradebook", || {
        Ok(collection.write_gradebook(Some(&path("gradebook.csv")), Progress::Hidden)?)
    })
}

fn timed<T>(step: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let start = Instant::now();
    work().inspect(|_| println!("{step}: {:.2} s", start.elapsed().as_secs_f64()))
}

/// 30 questions of 500, with exposure control.
fn plain_bank() -> Result<Vec<u8>> {
    let random = &mut generator(1, 0);
    let item = |_| Parameters::two_pl(1.2 * normal(random, 0.0, 0.3).exp(), normal(random, 0.0, 1.0));
    let model = synthetic::model(ModelKind::TwoPl, (0..500).map(item));
    let rows = model.items.iter().map(|known| SheetItem {
        name: known.item.name.clone(),
        question: "x".repeat(100).into(),
        options: vec!["right".into(), "wrong".into()],
        key: Some(0),
        ..SheetItem::default()
    });
    let exam = Exam::parse("stop = { max_items = 30, se = 0 }\nexposure.max_rate = 0.25")?;
    Ok(pack(Some(&model), Some(&ItemSheet { items: rows.collect() }), &exam, Progress::Hidden)?.bytes)
}

/// Options are shuffled, so always choosing the first is guessing.
fn sit(bank: &Bank<'_>, key: &Key, examinee: u32) -> Result<String> {
    let (mut workspace, examinee) = (workspace_for(bank), &examinee.to_string());
    let mut kiosk = HostKiosk::open(bank, key.clone(), MemoryStore::default(), &mut workspace)?;
    kiosk.apply(0, Command::Start(Admission { examinee, ..Admission::default() }))?;
    while kiosk.is_asking() {
        kiosk.apply(0, Command::Choose(0))?;
    }
    Ok(kiosk.result_code(1)?.to_string())
}
