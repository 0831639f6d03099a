//! The list of exams.

use serde_json::json;
use thetabox_files::disk::write_file;

use super::rules;
use crate::exam::{Exam, ITEMS, ROSTER, WHOLE_FOLDER};
use crate::fault::{Fault, Result};
use crate::pages::screen;
use crate::reply::{Done, Reply};
use crate::trash;
use crate::visit::{Visit, link};
use crate::work::locked;

const DELETIONS_SHOWN: usize = 50;

pub fn show(visit: &Visit) -> Result<Reply> {
    let office = &*visit.office;
    let listed = |exam: Exam| {
        let (step, state) = match (exam.result_files().is_empty(), exam.banks().is_empty()) {
            _ if locked(&office.classes).contains_key(&exam.name) => ("class", "home.classOpen"),
            (false, _) => ("results", "home.hasResults"),
            (_, false) => ("collect", "home.handedOut"),
            _ => ("questions", "home.draft"),
        };
        json!({ "name": exam.name, "title": exam.title(), "link": link(step, &exam.name), "state": state })
    };
    let deletion =
        |(id, entry): (String, trash::Entry)| json!({ "id": id, "label": entry.label, "exam": entry.exam });
    let context = json!({
        "folder": office.folder.display().to_string(),
        "exams": Vec::from_iter(Exam::all(&office.folder).into_iter().map(listed)),
        "deletions": Vec::from_iter(trash::deletions(office).take(DELETIONS_SHOWN).map(deletion)),
    });
    screen(visit, "home", context)
}

pub fn new_exam(visit: &Visit, title: &str) -> Result<Exam> {
    let title = if title.trim().is_empty() { visit.say("home.untitled", &[]) } else { title.trim().into() };
    let exam = Exam::create(&visit.office.folder, &title)?;
    rules::start(&exam, &title, visit.words.language)?;
    Ok(exam)
}

pub fn create(visit: &Visit) -> Result<Reply> {
    Ok(Done::going(link("questions", &new_exam(visit, visit.text("title"))?.name)).into())
}

pub fn example(visit: &Visit) -> Result<Reply> {
    let exam = new_exam(visit, &visit.say("home.exampleTitle", &[]))?;
    let questions = match visit.words.language {
        "ja" => include_str!("../../assets/example/ja.csv"),
        _ => include_str!("../../assets/example/en.csv"),
    };
    let pupil = |number: u8| format!("{number},{}\n", visit.say("home.examplePupil", &[("number", &number)]));
    // Excel needs this mark to read UTF-8.
    write_file(&exam.file(ITEMS)?, format!("\u{feff}{questions}").as_bytes())?;
    write_file(
        &exam.file(ROSTER)?,
        format!("\u{feff}id,name\n{}", String::from_iter((1..=3).map(pupil))).as_bytes(),
    )?;
    Ok(Done::going(link("questions", &exam.name)).into())
}

pub fn delete(visit: &Visit) -> Result<Reply> {
    let exam =
        Some(visit.exam()?).filter(|exam| exam.name != WHOLE_FOLDER).ok_or(Fault::said("fault.noExam"))?;
    if locked(&visit.office.classes).contains_key(&exam.name) {
        return Err(Fault::about("fault.classOpen", exam.title()));
    }
    let title = exam.title();
    let undo = Some(trash::take(&visit.office, &exam, &exam.folder, title.clone())?);
    Ok(Done { undo, ..Done::refreshing([visit.say("common.deleted", &[("name", &title)])]) }.into())
}

pub fn undo(visit: &Visit) -> Result<Reply> {
    trash::undo(visit, visit.text("id"))?;
    Ok(Done::refreshing([visit.say("common.undone", &[])]).into())
}

pub fn quit(visit: &Visit) -> Result<Reply> {
    if let Some(name) = locked(&visit.office.classes).keys().next() {
        return Err(Fault::about("fault.classOpen", name));
    }
    visit.office.closing.notify_one();
    Ok(Done { said: vec![visit.say("home.closed", &[])], ..Done::default() }.into())
}
