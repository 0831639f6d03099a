//! Brings results in, from files and from the camera, and shows who is still missing.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use serde_json::json;
use thetabox_files::disk::{has_ending, read_file, write_file};
use thetabox_files::tables::cell_of;
use thetabox_kiosk::qr::codes_in;
use thetabox_office::collect::{Refusal, Standing, is_bank};
use thetabox_office::jobs::collect as job;
use thetabox_office::seal::RecoveryKey;

use crate::collected::Collected;
use crate::exam::{Exam, RESULTS, digest, file_name, free_place};
use crate::fault::{Fault, Result};
use crate::pages::screen;
use crate::reply::{Done, Reply};
use crate::sheet::Sheet;
use crate::trash;
use crate::visit::Visit;
use crate::work::locked;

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
        "has_unfinished": collected.overview.standings.iter().any(|it| it.counts && it.flags.contains(&"unfinished")),
    "expected": roster.rows.len(),
        "missing": Vec::from_iter(missing),
        "unusual": Vec::from_iter(collected.overview.standings.iter().filter(|it| it.flags.iter().any(|&flag| flag != "paper")).take(100)),
        "refused": Vec::from_iter(collected.refused.iter().map(refusal)),
        "files": Vec::from_iter(files.iter().rev().take(200).map(within)),
    });
    screen(visit, "collect", context)
}

/// What `collect` makes of these files alone.
fn read(visit: &Visit, exam: &Exam, files: &[PathBuf]) -> Result<job::Report> {
    let mut banks = exam.banks();
    let bank = banks.pop().ok_or(Fault::said("fault.notHandedOut"))?;
    let request = job::Request { bank, results: [banks, files.to_vec()].concat(), ..job::Request::default() };
    Ok(job::run(&request, &mut &visit.office.keyring, visit.progress())?)
}

/// Keeps each of `files` that has a result of this exam's. Returns who is new, and what was replaced or refused.
fn receive(visit: &Visit, exam: &Exam, files: &[PathBuf]) -> Result<(Vec<Standing>, Vec<String>)> {
    let (before, report, mut said) = (Collected::as_sat(visit, exam)?, read(visit, exam, files)?, Vec::new());
    for file in files.iter().filter(|_| !report.sittings.is_empty()) {
        // One that is refused whole is some other file. One with a refused line may have sound ones too.
        if report.refused.iter().all(|refusal| refusal.source != file.to_string_lossy()) && !is_bank(file) {
            said.extend(keep(visit, exam, file)?);
        }
    }
    let refusal = |it: &Refusal| visit.say("collect.refused", &[("reason", &visit.plainly(&it.to_string()))]);
    said.extend(report.refused.iter().map(refusal));
    let known = HashSet::from_iter(before.overview.standings.iter().map(|it| &it.id));
    let after = Collected::as_sat(visit, exam)?;
    Ok((
        after.overview.standings.iter().filter(|it| it.counts && !known.contains(&it.id)).cloned().collect(),
        said,
    ))
}

/// A table of answers from paper takes the place of any that has only pupils of its own, and says so.
fn keep(visit: &Visit, exam: &Exam, file: &Path) -> Result<Vec<String>> {
    let is_table = |path: &Path| has_ending(path, &["xlsx", "ods", "csv", "tsv"]);
    let ids = |path: &Path| -> Result<HashSet<String>> {
        Ok(read(visit, exam, &[path.into()])?.sittings.into_iter().map(|it| it.examinee).collect())
    };
    let (folder, bytes, files) = (exam.subfolder(RESULTS)?, read_file(file)?, exam.result_files());
    let is_copy = |other: &PathBuf| {
        other.metadata().is_ok_and(|it| it.len() == bytes.len() as u64)
            && read_file(other).is_ok_and(|it| it == bytes)
    };
    let place = exam.file(folder.join(file_name(file)))?;
    if place.exists() && files.iter().any(is_copy) {
        return Ok(Vec::new());
    }
    write_file(&free_place(&place), &bytes)?;
    let mut said = Vec::new();
    for old in files.iter().filter(|old| is_table(file) && is_table(old)) {
        let own = ids(old)?;
        if !own.is_empty() && own.is_subset(&ids(file)?) {
            trash::take(&visit.office, exam, old, file_name(old))?;
            said.push(visit.say("collect.replaced", &[("name", &file_name(old))]));
        }
    }
    Ok(said)
}

pub fn add(visit: &Visit) -> Result<Reply> {
    let scratch = visit.office.scratch()?;
    let (new, said) = receive(visit, &visit.exam()?, &visit.save_uploads(scratch.path())?)?;
    let phrase = if new.is_empty() { "collect.nobodyNew" } else { "collect.new" };
    Ok(Done::refreshing([visit.say(phrase, &[("count", &new.len())])].into_iter().chain(said)).into())
}

/// Looks for codes in one picture from the camera. `seen` names the last that were found, which need no more work.
pub fn scan(visit: &Visit) -> Result<Reply> {
    let pixels = visit.uploads.first().map_or(&[][..], |upload| &upload.bytes);
    let frames = codes_in(pixels, visit.number("width").unwrap_or(0));
    let joined = Vec::from_iter(frames.iter().map(|frame| locked(&visit.office.frames).add_any(frame)));
    let codes = Vec::from_iter(joined.iter().filter_map(|it| it.code.as_deref())).join("\n");
    let seen = digest([&codes]);
    if let Some(part) = joined.first().filter(|_| codes.is_empty()) {
        let said = vec![visit.say("collect.reading", &[("seen", &part.seen), ("count", &part.count)])];
        return Ok(Done { said, ..Done::default() }.into());
    } else if codes.is_empty() || seen == visit.text("seen") {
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
