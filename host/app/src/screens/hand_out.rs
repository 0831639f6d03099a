//! Tries the exam, locks it, and gets it for tablets or paper. No bank that was handed out is ever replaced by another.

use std::path::{Path, PathBuf};

use serde_json::json;
use thetabox_core::Bank;
use thetabox_files::disk::{create_file, read_file, write_file};
use thetabox_office::jobs::{kiosk, pack, print, simulate};
use thetabox_office::paper::Design;

use super::files::TRIAL;
use super::questions::{checked, drafts, sheet_of, sound};
use crate::collected::Collected;
use crate::complaint::Complaint;
use crate::corrected::{check_corrections, handed_out, snapshot_of};
use crate::exam::{CORRECTED, Exam, ITEMS, MODEL, OWN, ROSTER, RULES, file_name};
use crate::fault::{Fault, Result};
use crate::keyring::RECOVERY_KEY;
use crate::outputs::{PAPER, SIMULATION, TABLETS, keeping_changes};
use crate::pages::screen;
use crate::reply::{Done, Reply};
use crate::sheet::Sheet;
use crate::visit::Visit;
use crate::work::locked;

/// Names the latest bank, and then gives the digest of what it was packed from.
const LATEST: &str = ".thetabox/latest-bank";
const KEY_KEPT: &str = ".thetabox/key-kept";
const INPUTS: [&str; 3] = [ITEMS, RULES, MODEL];
const SIMULATED: usize = 10_000;

/// The latest bank, and whether the exam is still as it was packed.
fn latest(exam: &Exam) -> Result<Option<(PathBuf, bool)>> {
    let (record, digest) = (String::from_utf8_lossy(&exam.read(LATEST)?).into_owned(), exam.digest(&INPUTS)?);
    let (name, packed) = record.split_once('\n').unwrap_or_default();
    Ok(exam.banks().into_iter().find(|bank| file_name(bank) == name).map(|bank| (bank, packed == digest)))
}

pub fn latest_bank(exam: &Exam) -> Result<PathBuf> {
    Ok(latest(exam)?.ok_or(Fault::said("fault.notMade"))?.0)
}

pub fn show(visit: &Visit) -> Result<Reply> {
    let (exam, office) = (visit.exam()?, visit.office.whole());
    let (questions, latest) = (sheet_of(&checked(visit, &exam)?.1), latest(&exam)?);
    let context = json!({
        "questions": questions.as_ref().map_or(0, |sheet| sheet.items.len()),
        "obstacle": questions.err().map(|fault| Complaint::of(&fault, visit)),
        "pupils": Sheet::Pupils.read(&exam)?.rows.len(),
        "is_adaptive": exam.has(MODEL),
        "versions": exam.banks().len(),
        "is_packed": latest.is_some(),
        "is_current": latest.is_some_and(|(_, is_current)| is_current),
        "has_key": office.has(RECOVERY_KEY),
        "is_key_kept": office.has(KEY_KEPT),
        "has_class": locked(&visit.office.classes).contains_key(&exam.name),
        "has_paper": exam.has(PAPER),
    });
    screen(visit, "hand-out", context)
}

/// Packs the exam into `folder`, sealed if there is a passphrase. Returns the bank and the job's notes.
fn pack_into(
    visit: &Visit,
    exam: &Exam,
    folder: &Path,
    passphrase: Option<&str>,
) -> Result<(PathBuf, Vec<String>)> {
    sound(&drafts(exam)?)?;
    let request = pack::Request {
        model: exam.existing(MODEL)?,
        items: Some(exam.file(ITEMS)?),
        exam: exam.existing(RULES)?,
        output: folder.join("exam.bank"),
        unsealed: passphrase.is_none(),
        recovery_key: Some(visit.office.whole().file(RECOVERY_KEY)?),
        ..pack::Request::default()
    };
    let notes = pack::run(&request, || Ok(passphrase.unwrap_or_default().into()), visit.progress())?.notes;
    Ok((request.output, visit.notes(&notes)))
}

pub fn try_out(visit: &Visit) -> Result<Reply> {
    let (exam, scratch) = (visit.exam()?, visit.office.scratch()?);
    let (bank, said) = pack_into(visit, &exam, scratch.path(), None)?;
    let request =
        kiosk::Request { bank, show_score: true, output: scratch.path().join(TABLETS), ..Default::default() };
    kiosk::run(&request, &mut &visit.office.keyring, visit.progress())?;
    visit.office.remember(&exam, TRIAL, "", read_file(&request.output)?);
    Ok(Done { said, ..viewing(visit, TRIAL) }.into())
}

pub fn simulate(visit: &Visit) -> Result<Reply> {
    let (exam, scratch) = (visit.exam()?, visit.office.scratch()?);
    let (bank, mut said) = pack_into(visit, &exam, scratch.path(), None)?;
    let request = simulate::Request {
        bank,
        examinees: SIMULATED,
        seed: 1,
        page: Some(exam.file(SIMULATION)?),
        ..Default::default()
    };
    keeping_changes(visit, &mut said, || {
        simulate::run(&request, &mut &visit.office.keyring, visit.progress())
    })?;
    Ok(Done { said, ..viewing(visit, SIMULATION) }.into())
}

pub fn pack(visit: &Visit) -> Result<Reply> {
    let (exam, scratch) = (visit.exam()?, visit.office.scratch()?);
    let (digest, questions) = (exam.digest(&INPUTS)?, exam.read(ITEMS)?);
    if exam.has(CORRECTED) {
        let sat = handed_out(&exam, &Collected::as_sat(visit, &exam)?.banks_sat(&exam))?;
        check_corrections(
            &exam,
            &[sat, sound(&drafts(&exam)?)?.items].concat(),
            "fault.changedSinceCorrected",
        )?;
    }
    let (packed, said) = pack_into(visit, &exam, scratch.path(), Some(visit.text("passphrase")))?;
    if exam.digest(&INPUTS)? != digest {
        return Err(Fault::said("fault.changedMeanwhile"));
    }
    let bank = keep(&exam, &read_file(&packed)?)?;
    write_file(&exam.file(snapshot_of(&bank))?, &questions)?;
    exam.subfolder(OWN)?;
    write_file(&exam.file(LATEST)?, format!("{}\n{digest}", file_name(&bank)).as_bytes())?;
    Ok(Done::refreshing([visit.say("handOut.locked", &[])].into_iter().chain(said)).into())
}

/// Saves a bank under the next number. The same bank under a new passphrase opens the same results, so that takes
/// its own place.
fn keep(exam: &Exam, bytes: &[u8]) -> Result<PathBuf> {
    let fingerprint = |bytes: &[u8]| Bank::open(bytes).map(|bank| bank.fingerprint()).ok();
    for bank in exam.banks() {
        if fingerprint(&read_file(&bank)?) == fingerprint(bytes) {
            write_file(&bank, bytes)?;
            return Ok(bank);
        }
    }
    let mut number = exam.banks().len() + 1;
    while !create_file(&exam.file(format!("exam-{number}.bank"))?, bytes)? {
        number += 1;
    }
    exam.file(format!("exam-{number}.bank"))
}

pub fn tablets(visit: &Visit) -> Result<Reply> {
    let (exam, mut said) = (visit.exam()?, vec![visit.say("handOut.saved", &[])]);
    let request = kiosk::Request {
        bank: latest_bank(&exam)?,
        roster: exam.existing(ROSTER)?,
        show_score: visit.has("show_score"),
        output: exam.file(TABLETS)?,
        ..kiosk::Request::default()
    };
    keeping_changes(visit, &mut said, || kiosk::run(&request, &mut &visit.office.keyring, visit.progress()))?;
    Ok(Done { said, ..downloading(visit, TABLETS) }.into())
}

pub fn paper(visit: &Visit) -> Result<Reply> {
    let (exam, mut said) = (visit.exam()?, Vec::new());
    let design = Design { forms: visit.number("forms"), ..Design::default() };
    let request =
        print::Request { bank: latest_bank(&exam)?, design, output: exam.file(PAPER)?, ..Default::default() };
    ["paper-key.html", "paper-answers.xlsx"].iter().try_for_each(|name| exam.file(name).map(drop))?;
    let report = keeping_changes(visit, &mut said, || {
        print::run(&request, &mut &visit.office.keyring, visit.progress())
    })?;
    said.extend(visit.notes(&report.notes));
    Ok(Done { said, ..viewing(visit, PAPER) }.into())
}

pub fn key_kept(visit: &Visit) -> Result<Reply> {
    let office = visit.office.whole();
    office.subfolder(OWN)?;
    write_file(&office.file(KEY_KEPT)?, b"")?;
    Ok(Done::going("").into())
}

pub fn viewing(visit: &Visit, file: &str) -> Done {
    Done::going(format!("{}&file={file}", visit.link("view")))
}

pub fn downloading(visit: &Visit, file: &str) -> Done {
    Done { download: Some(format!("{}&file={file}", visit.link("download"))), ..Done::default() }
}
