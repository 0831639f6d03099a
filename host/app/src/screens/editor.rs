//! One question's fields, beside what the pupil will see.

use serde_json::{Value, json};
use thetabox_files::tables::{Row, Rows, cell_of};
use thetabox_office::content::Media;
use thetabox_office::questions::{Drafts, Proof, SheetItem};
use thetabox_stats::responses::option_letter;

use super::questions::{drafts, kind_of, new_name};
use crate::complaint::Complaint;
use crate::corrected::corrections;
use crate::exam::MODEL;
use crate::fault::{Fault, Result};
use crate::pages::{render, screen};
use crate::reply::{Done, Reply};
use crate::sheet::{Sheet, position, set, version};
use crate::visit::{Upload, Visit};

/// The cells that have a field of the same name. A row keeps any others.
#[rustfmt::skip]
const CELLS: [&str; 19] = [
    "type", "question", "key", "marks", "topic", "image", "image_alt", "audio", "plays", "passage", "format",
    "match_case", "partial", "limit", "tolerance", "weights", "pretest", "enemies", "feedback",
];
/// A match may have more pairs than there are letters.
const MOST_OPTIONS: usize = 52;
const LETTERS: usize = 26;

pub fn show(visit: &Visit) -> Result<Reply> {
    let exam = visit.exam()?;
    let drafts = drafts(&exam)?;
    let rows = &drafts.table.rows;
    let at = visit.number("at").filter(|&at| at < rows.len()).ok_or(Fault::said("fault.noQuestion"))?;
    let (row, Preview { kind, html, problem }) = (&rows[at], Preview::of(visit, &drafts, at)?);
    let right = ticked(row, &kind);
    let option = |position: usize| {
        let [text, feedback] = ["option", "feedback"].map(|of| cell_of(row, &Drafts::heading(of, position)));
        let pair = text.rsplit_once("->").or(text.rsplit_once('→')).filter(|_| kind == "match");
        let (left, text) = pair.unwrap_or(("", text));
        let is_right = right.as_ref().is_some_and(|right| right.contains(&position));
        json!({ "left": left.trim(), "text": text.trim(), "feedback": feedback, "is_right": is_right })
    };
    let filled = (0..MOST_OPTIONS)
        .rfind(|&it| row.contains_key(&Drafts::heading("option", it)))
        .map_or(0, |last| last + 1);
    let passages = rows.iter().filter(|it| cell_of(it, "type") == "passage").map(|it| cell_of(it, "item"));
    let context = json!({
        "at": at,
        "count": rows.len(),
        "version": version(row),
        "cells": Value::from_iter(CELLS.into_iter().chain(["item", "note"]).map(|it| (it, cell_of(row, it)))),
        "kind": kind,
        "options": Vec::from_iter((0..(filled + 1).max(3)).map(option)),
        "has_ticks": right.is_some(),
        "passages": Vec::from_iter(passages),
        "is_adaptive": exam.has(MODEL),
        "is_corrected": corrections(&exam).is_ok_and(|it| it.items.iter().any(|it| it.name == cell_of(row, "item"))),
    "preview": html,
        "problem": problem,
    });
    screen(visit, "editor", context)
}

/// The right options, unless the key is more than ticks can say, such as `A | %50%B`.
fn ticked(row: &Row, kind: &str) -> Option<Vec<usize>> {
    let key = if ["choice", "multiple"].contains(&kind) { cell_of(row, "key") } else { "" };
    let letters = key.bytes().filter(|byte| !b", ".contains(byte));
    let right: Vec<_> =
        letters.map(|it| it.is_ascii_uppercase().then(|| usize::from(it - b'A'))).collect::<Option<_>>()?;
    let are_options = right.iter().all(|&it| row.contains_key(&Drafts::heading("option", it)));
    Some(right).filter(|right| are_options && (kind == "multiple" || right.len() < 2))
}

struct Preview {
    kind: String,
    html: String,
    problem: Option<Complaint>,
}

impl Preview {
    fn of(visit: &Visit, drafts: &Drafts, at: usize) -> Result<Self> {
        let (row, verdict) = (&drafts.table.rows[at], drafts.check_one(at)?);
        let problem = verdict.as_ref().err().map(|problem| Complaint {
            text: visit.plainly(&problem.reason),
            field: problem.column.clone(),
            ..Complaint::default()
        });
        let kind = kind_of(row, verdict.as_ref().ok().and_then(Option::as_ref)).to_owned();
        let item = verdict.ok().flatten().or_else(|| unfinished(drafts, row, &kind));
        let html = render(
            visit,
            "preview",
            json!({ "kind": kind, "proof": item.as_ref().map(Proof::of), "is_whole": problem.is_none() }),
        )?;
        Ok(Self { kind, html, problem })
    }
}

/// What can be shown of a passage, or of a question that is not finished: its wording, and any options.
fn unfinished(drafts: &Drafts, row: &Row, kind: &str) -> Option<SheetItem> {
    let as_if = |cells: &[(&str, &str)], has_options: bool| {
        let mut row = row.clone();
        row.retain(|heading, _| {
            ["item", "question", "format", "image", "image_alt", "audio"].contains(&&**heading)
                || (has_options && heading.starts_with("option_"))
        });
        cells.iter().for_each(|(heading, cell)| set(&mut row, heading, cell));
        let table = Rows { rows: vec![row], ..Rows::default() };
        Drafts { path: drafts.path.clone(), table }.check_one(0).ok()?.ok()?
    };
    let with_options = ["choice", "multiple"].contains(&kind).then(|| as_if(&[("key", "A")], true));
    with_options.flatten().or_else(|| as_if(&[("type", "written")], false))
}

pub fn save(visit: &Visit) -> Result<Reply> {
    let exam = visit.exam()?;
    let mut drafts = drafts(&exam)?;
    let keep = |upload: &Upload| {
        let bytes = upload.bytes.to_vec().into();
        let (heading, media) = match &*upload.field {
            "recording" => ("audio", Media::sound(&upload.name, bytes)),
            _ => ("image", Media::image(&upload.name, bytes)),
        };
        Ok((heading, drafts.keep(&media.map_err(|reason| Fault::about("fault.plain", reason))?)?))
    };
    let mut done = Done { set: visit.uploads.iter().map(keep).collect::<Result<_>>()?, ..Done::default() };
    let (at, table) = Sheet::Questions.edit(visit, &exam, |table| {
        let (at, name) = if visit.has("mine") {
            table.rows.push(Row::new());
            (table.rows.len() - 1, done.set.entry("item").or_insert(new_name(&exam, table)).clone())
        } else {
            (position(table, visit)?, visit.text("item").trim().to_owned())
        };
        if name.is_empty() {
            return Err(Fault::in_field("item", "fault.noName", ""));
        }
        set(&mut table.rows[at], "item", &name);
        fill(&mut table.rows[at], visit);
        done.set.iter().for_each(|(heading, cell)| set(&mut table.rows[at], heading, cell));
        Ok((at, table.clone()))
    })?;
    done.set.extend([("at", at.to_string()), ("version", version(&table.rows[at]))]);
    drafts.table = table;
    let Preview { html, problem, .. } = Preview::of(visit, &drafts, at)?;
    done.parts.insert("preview", html);
    Ok(Done { problem, ..done }.into())
}

/// Empty options close up, and the ticks follow them. A key that is typed names them where they stand, so they stay.
fn fill(row: &mut Row, visit: &Visit) {
    let [texts, lefts, feedback, ticks] =
        ["option", "left", "option_feedback", "right"].map(|name| visit.all(name));
    let option = |at: usize| match (lefts.get(at).map(|it| it.trim()), texts[at].trim()) {
        (Some("") | None, "") => visit.has("key").then(|| (at, String::new())),
        (Some(left), text) => Some((at, format!("{left} -> {text}"))),
        (None, text) => Some((at, text.to_owned())),
    };
    let options = Vec::from_iter((0..texts.len()).filter_map(option).take(MOST_OPTIONS));
    let is_another_type = kind_of(row, None) != visit.text("type");
    set(row, "question", visit.text("question"));
    // A typed answer's feedback is in the same columns as that of options, and has no field.
    let has_own_feedback = texts.is_empty() && !row.contains_key("option_a");
    for position in 0..MOST_OPTIONS {
        let option = options.get(position);
        set(row, &Drafts::heading("option", position), option.map_or("", |it| &it.1));
        if !has_own_feedback {
            set(
                row,
                &Drafts::heading("feedback", position),
                option.and_then(|it| feedback.get(it.0)).unwrap_or(&""),
            );
        }
    }
    let is_ticked = |(_, (at, _)): &(usize, &(usize, String))| ticks.contains(&&*at.to_string());
    let right = Vec::from_iter(
        options.iter().enumerate().take(LETTERS).filter(is_ticked).map(|it| option_letter(it.0 as u8)),
    );
    // A field that this type hides is not sent, and its cell stays unless the type was just changed.
    for heading in CELLS.into_iter().filter(|it| is_another_type || !visit.all(it).is_empty()) {
        set(row, heading, visit.text(heading));
    }
    if ["choice", "multiple"].contains(&visit.text("type")) && visit.all("key").is_empty() {
        set(row, "key", &right.join(", "));
    }
}
