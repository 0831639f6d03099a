//! The scores, and what is printed or taken away from them.

use serde_json::json;
use thetabox_office::jobs::{ResponseFiles, collect, family};

use super::hand_out::{downloading, viewing};
use super::pupils::class_column;
use crate::collected::Collected;
use crate::corrected::edited_since;
use crate::exam::{Exam, RULES};
use crate::fault::{Fault, Result};
use crate::outputs::keeping_changes;
use crate::pages::{paged, screen};
use crate::reply::{Done, Reply};
use crate::sheet::Sheet;
use crate::visit::Visit;

const PAGE: usize = 100;

pub fn show(visit: &Visit) -> Result<Reply> {
    let exam = visit.exam()?;
    let collected = Collected::scored(visit, &exam)?;
    let standings = &collected.overview.standings;
    let (rows, paging) = paged(visit, standings.iter(), PAGE, |it| format!("{} {}", it.id, it.name));
    let has_answers = collected.overview.written.iter().flat_map(|it| &it.answers).any(|it| !it.1.is_empty());
    let context = json!({
        "rows": rows,
        "paging": paging,
        "pupils": collected.pupils(),
        "absent": collected.absent.len(),
        "refused": collected.refused.len(),
        "is_unmarked": has_answers && !collected.overview.has_marks,
        "unmarked": standings.iter().filter(|it| it.flags.contains(&"unmarked")).count(),
        "edited": *edited_since(visit, &exam, &collected.banks_sat(&exam))?,
    "has_ranges": standings.iter().any(|it| it.range.is_some()),
        "has_grades": standings.iter().any(|it| it.grade.is_some()),
        "notes": visit.notes(&collected.notes),
    });
    screen(visit, "results", context)
}

pub fn make(visit: &Visit) -> Result<Reply> {
    let (exam, file, mut said) = (visit.exam()?, visit.text("file"), Vec::new());
    let collected = Some(Collected::scored(visit, &exam)?)
        .filter(|it| it.pupils() > 0)
        .ok_or(Fault::said("fault.noResults"))?;
    let mut request = collected.request.clone();
    let place = match file {
        "family.html" => return sheets(visit, &exam, &collected),
        "class.html" => &mut request.class.page,
        "slips.html" => &mut request.slips,
        "scores.xlsx" => &mut request.scores,
        "grid.xlsx" => &mut request.class.grid,
        "gradebook.csv" => &mut request.class.gradebook,
        _ => return Err(Fault::said("fault.notMade")),
    };
    *place = Some(exam.file(file)?);
    let roster = Sheet::Pupils.read(&exam)?;
    let has_several =
        |column: &&str| roster.rows.iter().any(|row| row.get(*column) != roster.rows[0].get(*column));
    request.class.by.extend(class_column(&roster).filter(has_several).map(String::from));
    let report = keeping_changes(visit, &mut said, || {
        collect::run(&request, &mut &visit.office.keyring, visit.progress())
    })?;
    said.extend(
        visit.notes(&Vec::from_iter(report.notes.into_iter().filter(|note| !collected.notes.contains(note)))),
    );
    Ok(Done { said, ..if file.ends_with(".html") { viewing(visit, file) } else { downloading(visit, file) } }
        .into())
}

fn sheets(visit: &Visit, exam: &Exam, collected: &Collected) -> Result<Reply> {
    let (collect::Request { roster, items, marks, dropped, .. }, mut said) =
        (collected.request.clone(), Vec::new());
    let subject = family::SubjectFiles {
        scorers: collected.banks_sat(exam),
        answers: ResponseFiles { paths: exam.result_files(), items, ..ResponseFiles::default() },
        exams: Vec::from_iter(exam.existing(RULES)?),
        dropped,
        marks,
        ..family::SubjectFiles::default()
    };
    let request = family::Request {
        subjects: vec![subject],
        roster,
        output: Some(exam.file("family.html")?),
        ..Default::default()
    };
    keeping_changes(visit, &mut said, || {
        family::run(&request, &mut &visit.office.keyring, visit.progress())
    })?;
    Ok(Done { said, ..viewing(visit, "family.html") }.into())
}
