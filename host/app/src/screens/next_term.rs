//! Calibrates the questions, and starts an adaptive exam on their scale.

use std::fs;

use serde_json::json;
use thetabox_files::disk::{read_file, write_file};
use thetabox_office::jobs::{ResponseFiles, collect, report, train};
use thetabox_office::questions::{ItemSheet, SheetItem};
use thetabox_stats::model::Model;
use toml_edit::Value;

use super::questions::{drafts, sound};
use super::rules::{self, Document};
use crate::collected::{Collected, dropped};
use crate::corrected::{corrections, handed_out};
use crate::exam::{CALIBRATED, Exam, MODEL, ROSTER};
use crate::fault::{Fault, Result};
use crate::outputs::{REPORT, RESPONSES, keeping_changes};
use crate::pages::screen;
use crate::reply::{Done, Reply};
use crate::visit::{Visit, link};

pub fn show(visit: &Visit) -> Result<Reply> {
    let exam = visit.exam()?;
    let model = exam.existing(CALIBRATED)?.map(|path| Model::load(&path)).transpose()?;
    let about = |model: &Model| {
        let flagged = model.items.iter().filter(|known| !known.flags.is_empty());
        json!({
            "pupils": model.fit.as_ref().map(|fit| fit.examinees),
            "usable": model.items.iter().filter(|known| known.usable_curve().is_some()).count(),
            "items": model.items.len(),
            "is_provisional": model.is_provisional(),
            "flagged": Vec::from_iter(flagged.take(50).map(|known| (&known.item.name, visit.plainly(&known.remarks())))),
        })
    };
    let context = json!({
        "pupils": Collected::as_sat(visit, &exam)?.pupils(),
        "has_responses": exam.has(RESPONSES),
        "has_report": exam.has(REPORT),
        "is_adaptive": exam.has(MODEL),
        "model": model.as_ref().map(about),
    });
    screen(visit, "next-term", context)
}

/// With no results, a table of responses that is in the folder is taken as it is.
pub fn calibrate(visit: &Visit) -> Result<Reply> {
    let (exam, mut said) = (visit.exam()?, vec![visit.say("nextTerm.calibrated", &[])]);
    let (collected, path) = (Collected::scored(visit, &exam)?, exam.file(RESPONSES)?);
    if collected.pupils() > 0 {
        let request = collect::Request { responses: Some(path.clone()), ..collected.request.clone() };
        keeping_changes(visit, &mut said, || {
            collect::run(&request, &mut &visit.office.keyring, visit.progress())
        })?;
    } else if !path.exists() {
        return Err(Fault::said("fault.noResults"));
    }
    let items = drafts(&exam).and_then(|drafts| sound(&drafts).map(|_| drafts.path)).ok();
    let (responses, model) =
        (ResponseFiles { paths: vec![path], items, ..Default::default() }, exam.file(CALIBRATED)?);
    let training = train::Request {
        responses: responses.clone(),
        output: model.clone(),
        anchors: exam.existing(MODEL)?,
        ..Default::default()
    };
    keeping_changes(visit, &mut said, || train::run(&training, visit.progress()))?;
    let reporting =
        report::Request { model, responses, page: Some(exam.file(REPORT)?), ..Default::default() };
    keeping_changes(visit, &mut said, || report::run(&reporting, visit.progress()))?;
    Ok(Done::refreshing(said).into())
}

pub fn create(visit: &Visit) -> Result<Reply> {
    let old = visit.exam()?;
    let model = old.existing(CALIBRATED)?.ok_or(Fault::said("fault.notMade"))?;
    let questions = next_questions(&old, &Model::load(&model)?)?;
    let (mut document, title) = (Document::read(&old)?, visit.text("title").trim());
    document.set("", "title", Some(title));
    // Grades in marks mean nothing on a scale, and these rules are for a fixed form.
    let has_scale = old.has(MODEL) || rules::read(&old)?.scale.is_some();
    let lost_grades = !has_scale && document.0.remove("grades").is_some();
    for key in ["meanings", "navigation", "draw"].into_iter().filter(|_| !has_scale) {
        document.0.remove(key);
    }
    document.set("selection", "shuffle_questions", None::<Value>);

    let new = Exam::create(&visit.office.folder, title)?;
    let drafts = drafts(&new)?;
    write_file(&new.file(MODEL)?, &read_file(&model)?)?;
    drafts.rows_of(questions)?.write(Some(&drafts.path))?;
    old.existing(ROSTER)?
        .iter()
        .try_for_each(|path| fs::copy(path, new.folder.join(ROSTER)).map(drop).map_err(Fault::io(path)))?;
    document.write(&new)?;
    let said = ["nextTerm.made"]
        .into_iter()
        .chain(lost_grades.then_some("nextTerm.setGrades"))
        .map(|it| visit.say(it, &[]));
    Ok(Done { said: said.collect(), ..Done::going(link("rules", &new.name)) }.into())
}

/// The questions with their corrected keys, less the dropped ones. Those that the model lacks are to be tried out.
fn next_questions(old: &Exam, model: &Model) -> Result<ItemSheet> {
    let (mut sheet, corrected, dropped) = (sound(&drafts(old)?)?, corrections(old)?.items, dropped(old)?);
    let (known, earlier) = (model.items_by_name(), handed_out(old, &old.banks())?);
    sheet.items.retain(|item| !dropped.contains(&item.name));
    for item in &mut sheet.items {
        // An edit that was made since outranks the correction.
        if let Some(own) = corrected.iter().find(|it| it.name == item.name)
            && earlier.iter().any(|it| it.is_same_as(item))
        {
            *item = SheetItem { enemies: item.enemies.clone(), ..own.clone() };
        }
        item.enemies.retain(|enemy| !dropped.contains(enemy));
        item.pretest = item.written.is_none() && !known.contains_key(&*item.name);
    }
    Ok(sheet)
}
