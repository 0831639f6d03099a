//! The list of an exam's questions.

use std::sync::Arc;

use serde_json::json;
use thetabox_files::tables::{Row, Rows, cell_of};
use thetabox_files::text::fold;
use thetabox_office::questions::{Drafts, ItemSheet, Problem, SheetItem, TypedKey};

use crate::corrected::snapshot_of;
use crate::exam::{Exam, ITEMS, MEDIA, MODEL};
use crate::fault::{Fault, Result};
use crate::pages::{paged, screen};
use crate::reply::{Done, Reply};
use crate::sheet::{Sheet, position, version};
use crate::trash;
use crate::visit::Visit;

const PAGE: usize = 50;
const SHOWN_LETTERS: usize = 110;

pub fn drafts(exam: &Exam) -> Result<Drafts> {
    exam.file(MEDIA)?;
    Ok(Drafts::open(&exam.file(ITEMS)?)?)
}

/// The rows, with what each comes to.
pub type Checked = (Drafts, Vec<Result<Option<SheetItem>, Problem>>);

/// For screens. A sound table is remembered until it changes; a faulty one may be mended by a picture that is added.
pub fn checked(visit: &Visit, exam: &Exam) -> Result<Arc<Checked>> {
    let stamp = exam.digest(&[ITEMS])?;
    if let Some(known) = visit.office.recall(exam, "checked", &stamp) {
        return Ok(known);
    }
    let drafts = drafts(exam)?;
    let verdicts = drafts.check()?;
    Ok(match verdicts.iter().all(Result::is_ok) {
        true => visit.office.remember(exam, "checked", &stamp, (drafts, verdicts)),
        false => Arc::new((drafts, verdicts)),
    })
}

/// The questions as they are now, once every one of them can be asked.
pub fn sound(drafts: &Drafts) -> Result<ItemSheet> {
    sheet_of(&drafts.check()?)
}

pub fn sheet_of(verdicts: &[Result<Option<SheetItem>, Problem>]) -> Result<ItemSheet> {
    match verdicts.iter().filter(|verdict| verdict.is_err()).count() {
        0 if verdicts.iter().flatten().flatten().next().is_none() => Err(Fault::said("fault.noQuestions")),
        0 => Ok(ItemSheet { items: verdicts.iter().flatten().flatten().cloned().collect() }),
        count => Err(Fault::about("fault.problems", count)),
    }
}

/// A row need not name its type.
pub fn kind_of<'r>(row: &'r Row, item: Option<&SheetItem>) -> &'r str {
    const KINDS: [&str; 10] =
        ["choice", "multiple", "text", "number", "match", "order", "gaps", "written", "essay", "passage"];
    match (cell_of(row, "type"), item.and_then(|item| item.typed.as_ref())) {
        (named, _) if KINDS.contains(&named) => named,
        (_, Some(TypedKey::Number { .. })) => "number",
        _ if !row.contains_key("option_a") && row.contains_key("key") => "text",
        _ => "choice",
    }
}

pub fn show(visit: &Visit) -> Result<Reply> {
    let (drafts, verdicts) = &*checked(visit, &visit.exam()?)?;
    let all = drafts.table.rows.iter().zip(verdicts).enumerate();
    let wanted = all.filter(|(_, (_, verdict))| !visit.has("problems") || verdict.is_err());
    let (rows, paging) =
        paged(visit, wanted, PAGE, |(_, (row, _))| Vec::from_iter(row.values().cloned()).join(" "));
    let rows = rows.into_iter().map(|(at, (row, verdict))| {
        let item = verdict.as_ref().ok().and_then(Option::as_ref);
        let text = item.map_or(cell_of(row, "question"), |item| &item.question);
        let more = if text.chars().count() > SHOWN_LETTERS { "…" } else { "" };
        json!({
            "at": at,
            "version": version(row),
            "name": cell_of(row, "item"),
            "text": String::from_iter(text.chars().take(SHOWN_LETTERS)) + more,
            "kind": kind_of(row, item),
            "note": visit.plainly(cell_of(row, "note")),
        "problem": verdict.as_ref().err().map(|problem| visit.plainly(&problem.reason)),
        })
    });
    let context = json!({
        "rows": Vec::from_iter(rows),
        "paging": paging,
        "count": verdicts.len(),
        "problems": verdicts.iter().filter(|verdict| verdict.is_err()).count(),
        "only_problems": visit.has("problems"),
    });
    screen(visit, "questions", context)
}

/// `q1`, `q2` and so on. A name that was handed out keeps its meaning, so none is used again.
pub fn new_name(exam: &Exam, table: &Rows) -> String {
    let handed_out =
        exam.banks().into_iter().filter_map(|bank| Drafts::open(&exam.file(snapshot_of(&bank)).ok()?).ok());
    let earlier = Vec::from_iter(handed_out.flat_map(|drafts| drafts.table.rows));
    let number = |row: &Row| fold(cell_of(row, "item")).strip_prefix('q')?.parse::<u32>().ok();
    format!(
        "q{}",
        table.rows.iter().chain(&earlier).filter_map(number).max().map_or(1, |last| u64::from(last) + 1)
    )
}

pub fn add(visit: &Visit) -> Result<Reply> {
    let exam = visit.exam()?;
    let at = Sheet::Questions.edit(visit, &exam, |table| {
        let mut row = Row::from([("item".into(), new_name(&exam, table)), ("type".into(), "choice".into())]);
        // The model does not know it yet, so it can only be tried out.
        row.extend(exam.has(MODEL).then(|| ("pretest".into(), "yes".into())));
        table.rows.push(row);
        Ok(table.rows.len() - 1)
    })?;
    Ok(Done::going(format!("{}&at={at}", visit.link("question"))).into())
}

pub fn shift(visit: &Visit) -> Result<Reply> {
    Sheet::Questions.edit(visit, &visit.exam()?, |table| {
        let at = position(table, visit)?;
        let other =
            if visit.text("way") == "up" { at.saturating_sub(1) } else { (at + 1).min(table.rows.len() - 1) };
        table.rows.swap(at, other);
        Ok(())
    })?;
    Ok(Done::going("").into())
}

pub fn delete(visit: &Visit) -> Result<Reply> {
    let mut name = String::new();
    let undo = trash::edit(visit, &visit.exam()?, Sheet::Questions, |table| {
        name = cell_of(&table.rows.remove(position(table, visit)?), "item").into();
        Ok(name.clone())
    })?;
    Ok(Done { undo: Some(undo), ..Done::refreshing([visit.say("common.deleted", &[("name", &name)])]) }
        .into())
}
