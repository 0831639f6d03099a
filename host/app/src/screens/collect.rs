//! Brings results in, from files and from the camera, and shows who is still missing.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use serde_json::json;
use thetabox_files::disk::{create_file, has_ending, read_file, write_file};
use thetabox_files::tables::cell_of;
use thetabox_office::collect::{Refusal, Standing};
use thetabox_office::jobs::collect as job;
use thetabox_office::seal::RecoveryKey;

use crate::camera::codes_in;
use crate::collected::Collected;
use crate::exam::{Exam, RESULTS, digest, file_name, free_name};
use crate::fault::{Fault, Result};
use crate::pages::screen;
use crate::reply::{Done, Reply};
use crate::sheet::Sheet;
use crate::trash;
use crate::visit::Visit;

/// The file that a refused result is in.
fn file_of<'f>(refusal: &Refusal, files: &'f [PathBuf]) -> Option<&'f PathBuf> {
    let is_it = |file: &&PathBuf| {
        refusal
            .source
            .strip_prefix(&*file.to_string_lossy())
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(", "))
    };
    files.iter().find(is_it)
}

pub fn show(visit: &Visit) -> Result<Reply> {
    let exam = visit.exam()?;
    let (collected, files) = (Collected::as_sat(visit, &exam)?, exam.result_files());
    let (roster, absent) =
        (Sheet::Pupils.read(&exam)?, HashSet::from_iter(collected.absent.iter().map(String::as_str)));
    let missing = roster
        .rows
        .iter()
        .map(|row| [cell_of(row, "id"), cell_of(row, "name")])
        .filter(|it| absent.contains(it[0]));
    let within = |file: &PathBuf| file.strip_prefix(&exam.folder).unwrap_or(file).display().to_string();
    let refusal = |it: &Refusal| json!({ "text": visit.plainly(&it.to_string()), "file": file_of(it, &files).map(within) });
    let context = json!({
        "is_packed": !exam.banks().is_empty(),
        "received": collected.pupils(),
        "has_written": !collected.overview.written.is_empty(),
        "expected": roster.rows.len(),
        "missing": Vec::from_iter(missing),
        "unusual": Vec::from_iter(collected.overview.standings.iter().filter(|it| it.flags.iter().any(|&flag| flag != "paper")).take(100)),
        "refused": Vec::from_iter(collected.refused.iter().map(refusal)),
        "files": Vec::from_iter(files.iter().rev().take(200).map(within)),
    });
    screen(visit, "collect", context)
}

/// Keeps each of `files` that has a result of this exam's. Returns who is new, and why anything was refused.
fn receive(visit: &Visit, exam: &Exam, files: &[PathBuf]) -> Result<(Vec<Standing>, Vec<String>)> {
    let (before, mut banks) = (Collected::as_sat(visit, exam)?, exam.banks());
    let bank = banks.pop().ok_or(Fault::said("fault.notHandedOut"))?;
    let (mut refusals, folder) = (Vec::new(), exam.subfolder(RESULTS)?);
    let request = job::Request { bank, results: [banks, files.to_vec()].concat(), ..job::Request::default() };
    let report = job::run(&request, &mut &visit.office.keyring, visit.progress())?;
    for file in files.iter().filter(|_| !report.sittings.is_empty()) {
        // One that is refused whole is some other file. One with a refused line may have sound ones too.
        if report.refused.iter().all(|refusal| refusal.source != file.to_string_lossy())
            && !thetabox_office::collect::is_bank(file)
        {
            keep(visit, exam, &folder, file)?;
        }
    }
    refusals.extend(
        report
            .refused
            .iter()
            .map(|it| visit.say("collect.refused", &[("reason", &visit.plainly(&it.to_string()))])),
    );
    let known = HashSet::from_iter(before.overview.standings.iter().map(|it| &it.id));
    let after = Collected::as_sat(visit, exam)?;
    Ok((
        after.overview.standings.iter().filter(|it| it.counts && !known.contains(&it.id)).cloned().collect(),
        refusals,
    ))
}

/// A table of answers from paper takes the place of its earlier self. Any other file of the same name is kept too.
fn keep(visit: &Visit, exam: &Exam, folder: &Path, file: &Path) -> Result<()> {
    let (name, bytes) = (file_name(file), read_file(file)?);
    let place = exam.file(folder.join(&name))?;
    if create_file(&place, &bytes)? || read_file(&place)? == bytes {
        return Ok(());
    } else if has_ending(file, &["xlsx", "ods", "csv", "tsv"]) {
        trash::take(&visit.office, exam, &place, name)?;
        return Ok(write_file(&place, &bytes)?);
    }
    Ok(write_file(&free_name(folder, &digest([&bytes]), &format!("-{name}")), &bytes)?)
}

pub fn add(visit: &Visit) -> Result<Reply> {
    let scratch = visit.office.scratch()?;
    let (new, refusals) = receive(visit, &visit.exam()?, &visit.save_uploads(scratch.path())?)?;
    Ok(Done::refreshing([visit.say("collect.new", &[("count", &new.len())])].into_iter().chain(refusals))
        .into())
}

/// Looks for codes in one picture from the camera. `seen` names the last that were found, which need no more work.
pub fn scan(visit: &Visit) -> Result<Reply> {
    let pixels = visit.uploads.first().map_or(&[][..], |upload| &upload.bytes);
    let codes = codes_in(pixels, visit.number("width").unwrap_or(0)).join("\n");
    let seen = digest([&codes]);
    if codes.is_empty() || seen == visit.text("seen") {
        return Ok(Done::default().into());
    }
    let scratch = visit.office.scratch()?;
    let file = scratch.path().join(format!("scanned-{seen}.txt"));
    write_file(&file, format!("{codes}\n").as_bytes())?;
    let (new, refusals) = receive(visit, &visit.exam()?, &[file])?;
    let named =
        |it: &Standing| visit.say("collect.got", &[("name", &format!("{} {}", it.id, it.name).trim())]);
    let said = match (&new[..], &refusals[..]) {
        ([], []) => vec![visit.say("collect.gotAlready", &[])],
        ([], _) => vec![visit.say("collect.notOurs", &[])],
        _ => new.iter().map(named).collect(),
    };
    Ok(Done { set: [("seen", seen)].into(), ..Done::refreshing(said) }.into())
}

pub fn remove(visit: &Visit) -> Result<Reply> {
    let exam = visit.exam()?;
    let file = exam.result_files().into_iter().find(|file| *file == exam.folder.join(visit.text("file")));
    let file = file.ok_or(Fault::said("fault.undone"))?;
    let undo = Some(trash::take(&visit.office, &exam, &file, file_name(&file))?);
    Ok(Done { undo, ..Done::refreshing([visit.say("common.deleted", &[("name", &file_name(&file))])]) }
        .into())
}

pub fn show_lock(visit: &Visit) -> Result<Reply> {
    visit.exam().and_then(|_| screen(visit, "unlock", json!({})))
}

pub fn unlock(visit: &Visit) -> Result<Reply> {
    let (banks, keyring) = (visit.exam()?.banks(), &visit.office.keyring);
    let has_opened = match visit.uploads.first() {
        Some(upload) => keyring.learn(&banks, &mut &RecoveryKey::parse(&upload.bytes)?)?,
        None => keyring.learn(&banks, &mut visit.text("passphrase"))?,
    };
    if has_opened {
        Ok(Done::going(visit.link("collect")).into())
    } else {
        Err(Fault::in_field("passphrase", "fault.wrongPassphrase", ""))
    }
}
