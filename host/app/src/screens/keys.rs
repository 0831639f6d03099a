//! Corrects a key, accepts a typed answer or drops a question, and says whose scores changed.

use foldhash::HashMap;
use serde_json::{Value, json};

use thetabox_files::disk::write_file;
use thetabox_office::collect::Standing;
use thetabox_office::questions::SheetItem;

use crate::collected::{Collected, dropped};
use crate::complaint::Complaint;
use crate::corrected::{corrections, edited_since, handed_out, questions_in};
use crate::exam::{CORRECTED, DROPPED, Exam, ITEMS};
use crate::fault::{Fault, Result};
use crate::pages::{paged, screen};
use crate::reply::{Done, Reply};
use crate::visit::Visit;
use crate::work::locked;

const PAGE: usize = 20;
const CHANGES_SHOWN: usize = 8;

pub fn show(visit: &Visit) -> Result<Reply> {
    let exam = visit.exam()?;
    // A correction that no longer fits must not hide the screen on which it is taken back.
    let (collected, problem) = match Collected::scored(visit, &exam) {
        Ok(scored) => (scored, None),
        Err(fault) => (Collected::as_sat(visit, &exam)?, Some(Complaint::of(&fault, visit))),
    };
    // The order is that before any correction, so that a question stays where it is while it is corrected.
    let as_sat = Collected::as_sat(visit, &exam)?;
    let share = |card: &Value| card["share"].as_f64().unwrap_or(1.0);
    let shares =
        HashMap::from_iter(as_sat.overview.cards.iter().map(|card| (card["name"].as_str(), share(card))));
    let mut cards =
        Vec::from_iter(collected.overview.cards.iter().filter(|card| card["is_written"] == false));
    cards.sort_by(|one, other| {
        let [one, other] =
            [one, other].map(|card| shares.get(&card["name"].as_str()).copied().unwrap_or(1.0));
        one.total_cmp(&other)
    });
    let (cards, paging) =
        paged(visit, cards.into_iter(), PAGE, |card| format!("{} {}", card["name"], card["text"]));
    let context = json!({
        "cards": cards,
        "paging": paging,
        "has_results": as_sat.pupils() > 0,
        "dropped": dropped(&exam)?,
        "corrected": Vec::from_iter(corrections(&exam)?.items.into_iter().map(|item| item.name)),
        "edited": *edited_since(visit, &exam, &as_sat.banks_sat(&exam))?,
    "problem": problem,
        "picture_style": collected.overview.picture_style,
    });
    screen(visit, "keys", context)
}

/// A question as it was sat, or else as it now stands.
fn original(visit: &Visit, exam: &Exam, name: &str, is_as_sat: bool) -> Result<SheetItem> {
    let banks = if is_as_sat { Collected::as_sat(visit, exam)?.banks_sat(exam) } else { Vec::new() };
    let mut versions = handed_out(exam, &banks)?.into_iter().chain(questions_in(exam, ITEMS)?);
    versions.find(|item| item.name == name).ok_or(Fault::about("fault.notAmongQuestions", name))
}

pub fn correct(visit: &Visit) -> Result<Reply> {
    let (exam, name, how) = (visit.exam()?, visit.text("item"), visit.text("how"));
    rescoring(visit, &exam, CORRECTED, || {
        let mut sheet = corrections(&exam)?;
        let earlier = sheet.items.extract_if(.., |item| item.name == name).next().filter(|_| how != "edited");
        if how != "original" {
            let mut item = earlier.map_or_else(|| original(visit, &exam, name, how != "edited"), Ok)?;
            let (part, right) = (visit.number("part").unwrap_or(0), visit.all("right"));
            let changed = match how {
                "options" => {
                    item.choose_right(part, &Vec::from_iter(right.iter().filter_map(|it| it.parse().ok())))
                }
                "accept" => item.accept(part, visit.text("answer").trim()),
                _ => Ok(()),
            };
            changed.map_err(|reason| Fault::about("fault.plain", reason))?;
            sheet.items.push(SheetItem { enemies: Vec::new(), ..item });
        }
        let path = exam.file(CORRECTED)?;
        exam.file("corrected-media")?;
        if sheet.items.is_empty() { replace(&exam, CORRECTED, &[]) } else { Ok(sheet.write(Some(&path))?) }
    })
}

pub fn drop_question(visit: &Visit) -> Result<Reply> {
    let (exam, name) = (visit.exam()?, visit.text("item"));
    rescoring(visit, &exam, DROPPED, || {
        let others = dropped(&exam)?.into_iter().filter(|it| it != name);
        let names = others.chain((!visit.has("restore")).then(|| name.into()));
        replace(&exam, DROPPED, String::from_iter(names.map(|name| name + "\n")).as_bytes())
    })
}

/// No bytes are no file.
fn replace(exam: &Exam, name: &str, bytes: &[u8]) -> Result<()> {
    match (exam.existing(name)?, bytes) {
        (path, []) => path.map_or(Ok(()), |path| std::fs::remove_file(&path).map_err(Fault::io(&path))),
        _ => Ok(write_file(&exam.file(name)?, bytes)?),
    }
}

/// Makes a change to `file`, which is taken back if the results could be scored before it and not after.
fn rescoring(visit: &Visit, exam: &Exam, file: &str, change: impl FnOnce() -> Result<()>) -> Result<Reply> {
    let _editing = locked(&visit.office.editing);
    let (before, earlier) = (Collected::scored(visit, exam), exam.read(file)?);
    visit.progress().check()?;
    change()?;
    let Ok(before) = before else { return Ok(Done::going("").into()) };
    let after =
        Collected::scored(visit, exam).or_else(|fault| replace(exam, file, &earlier).and(Err(fault)))?;
    let pairs = before.overview.standings.iter().zip(&after.overview.standings);
    let changed = Vec::from_iter(
        pairs.filter(|(old, new)| new.counts && (&old.score, &old.grade) != (&new.score, &new.grade)),
    );
    let shown = |it: &Standing| Vec::from_iter(it.score.iter().chain(&it.grade).cloned()).join(", ");
    let line = |(old, new): &(&Standing, &Standing)| {
        format!("{}: {} → {}", if new.name.is_empty() { &new.id } else { &new.name }, shown(old), shown(new))
    };
    let waits = after
        .overview
        .standings
        .iter()
        .any(|it| it.flags.contains(&"unmarked"))
        .then(|| visit.say("keys.waiting", &[]));
    let lines = changed
        .iter()
        .take(CHANGES_SHOWN)
        .map(line)
        .chain((changed.len() > CHANGES_SHOWN).then(|| "…".into()));
    Ok(Done::refreshing(
        [visit.say("keys.changed", &[("count", &changed.len())])].into_iter().chain(lines).chain(waits),
    )
    .into())
}
