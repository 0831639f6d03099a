//! Marks written answers, question by question.

use foldhash::HashMap;
use serde_json::{Value, json};
use thetabox_files::disk::has_ending;
use thetabox_files::tables::{Row, Rows, cell_of};
use thetabox_files::text::{fold, letters, number};
use thetabox_office::collect::WrittenQuestion;

use crate::collected::Collected;
use crate::exam::{Exam, entries};
use crate::fault::{Fault, Result};
use crate::hints::{self, Hint, Hints};
use crate::pages::{paged, screen};
use crate::reply::{Done, Reply};
use crate::sheet::{Sheet, set};
use crate::visit::Visit;

const PAGE: usize = 40;
const HINTS: &str = "hints";

/// The marks so far, by question and id.
struct Marks<'m>(HashMap<(&'m str, &'m str), &'m Row>);

impl<'m> Marks<'m> {
    fn of(table: &'m Rows) -> Self {
        Self(table.rows.iter().map(|row| ((cell_of(row, "question"), cell_of(row, "id")), row)).collect())
    }

    fn left(&self, question: &'m WrittenQuestion) -> usize {
        self.answered(question)
            .filter(|(id, answer)| self.of_answer(&question.name, id, answer).is_empty())
            .count()
    }

    /// An empty answer earns nothing, and one that came from paper with its mark needs no other.
    fn answered(&self, question: &'m WrittenQuestion) -> impl Iterator<Item = &'m (String, String)> {
        question.answers.iter().filter(|(id, answer)| {
            let is_from_paper =
                question.marked.contains(id) && self.of_answer(&question.name, id, answer).is_empty();
            !(answer.is_empty() || is_from_paper)
        })
    }

    /// A mark that was given to another text, from another sitting, is none.
    fn of_answer(&self, question: &'m str, id: &'m str, answer: &str) -> &'m str {
        let is_of_it = |row: &&&Row| {
            row.get("answer").is_none_or(|own| own == answer.trim() || letters(own) == letters(answer))
        };
        self.0.get(&(question, id)).filter(is_of_it).map_or("", |row| cell_of(row, "mark"))
    }
}

pub fn show(visit: &Visit) -> Result<Reply> {
    let exam = visit.exam()?;
    let (collected, table) = (Collected::as_sat(visit, &exam)?, Sheet::Marks.read(&exam)?);
    let (overview, marks) = (&collected.overview, Marks::of(&table));
    let lefts = Vec::from_iter(overview.written.iter().map(|it| marks.left(it)));
    let named = overview.written.iter().position(|it| it.name == visit.text("question"));
    let at = named.or(lefts.iter().position(|&left| left > 0)).unwrap_or(0);
    let Some(question) = overview.written.get(at) else {
        return screen(visit, "marking", json!({ "question": null, "has_results": collected.pupils() > 0 }));
    };
    let hints = visit.office.recall::<Hints>(&exam, HINTS, "").unwrap_or_default();
    let answers = marks.answered(question).map(|(id, answer)| {
        let hint =
            hints.by_answer.get(&(question.name.clone(), id.clone())).filter(|hint| hint.answer == *answer);
        let mark = marks.of_answer(&question.name, id, answer);
        let is_suspect =
            hint.and_then(|it| it.suspect_mark.as_deref()).is_some_and(|it| number(it) == number(mark));
        (id, answer, mark, hint, is_suspect)
    });
    let answers = Vec::from_iter(answers);
    let is_wanted = |&&(_, _, mark, _, is_suspect): &&(_, _, &str, _, bool)| match visit.text("only") {
        "suspect" => is_suspect,
        "unmarked" => mark.is_empty(),
        _ => true,
    };
    let (shown, paging) =
        paged(visit, answers.iter().filter(is_wanted), PAGE, |it| format!("{} {}", it.0, it.1));
    let shown = shown.into_iter().map(|&(id, answer, mark, hint, is_suspect)| {
        json!({ "id": id, "pieces": pieces(answer, hint), "mark": mark, "hint": hint, "is_suspect": is_suspect })
    });
    let empty = question.answers.iter().filter(|it| it.1.is_empty()).count();
    let card = overview.cards.iter().find(|card| card["name"] == question.name && card["is_written"] == true);
    let context = json!({
        "question": { "name": question.name, "html": card.map(|it| &it["text"]), "out_of": question.out_of.map(|it| it.to_string()) },
        "questions": Vec::from_iter(overview.written.iter().map(|it| &it.name).zip(&lefts)),
        "next": overview.written.get(at + 1).map(|it| &it.name),
        "answers": Vec::from_iter(shown),
        "paging": paging,
        "only": visit.text("only"),
        "suspects": answers.iter().filter(|it| it.4).count(),
        "empty": empty,
    "from_paper": question.answers.len() - answers.len() - empty,
        "picture_style": overview.picture_style,
        "has_writing": hints::program().is_some(),
    });
    screen(visit, "marking", context)
}

/// The answer in pieces, each with what to put in its place if it is a typo.
fn pieces(answer: &str, hint: Option<&Hint>) -> Vec<Value> {
    let (letters, mut pieces, mut done) = (Vec::from_iter(answer.trim().chars()), Vec::new(), 0);
    let text = |from: usize, to: usize| String::from_iter(letters.get(from..to).unwrap_or_default());
    for (start, end, suggestion) in hint.iter().flat_map(|hint| &hint.typos) {
        pieces.extend([json!([text(done, *start), null]), json!([text(*start, *end), suggestion])]);
        done = *end;
    }
    pieces.push(json!([text(done, letters.len()), null]));
    pieces
}

pub fn save(visit: &Visit) -> Result<Reply> {
    let exam = visit.exam()?;
    let (collected, [name, id]) =
        (Collected::as_sat(visit, &exam)?, ["question", "id"].map(|it| visit.text(it)));
    let question =
        collected.overview.written.iter().find(|it| it.name == name).ok_or(Fault::ChangedElsewhere)?;
    let (_, answer) = question.answers.iter().find(|it| it.0 == id).ok_or(Fault::ChangedElsewhere)?;
    let most = question.out_of.unwrap_or(u8::MAX.into());
    let mark = match fold(visit.text("mark").trim()).parse::<thetabox_stats::responses::Mark>() {
        _ if visit.text("mark").trim().is_empty() => String::new(),
        Ok(mark) if f64::from(mark) <= most => mark.to_string(),
        _ => return Err(Fault::in_field("mark", "fault.notAMark", most)),
    };
    let left = Sheet::Marks.edit(visit, &exam, |table| {
        if Marks::of(table).of_answer(name, id, answer) != visit.text("version") && !visit.has("mine") {
            return Err(Fault::ChangedElsewhere);
        }
        let known =
            table.rows.iter().position(|row| [cell_of(row, "question"), cell_of(row, "id")] == [name, id]);
        let at = known.unwrap_or(table.rows.len());
        table.rows.extend(known.is_none().then(Row::new));
        let cells = [("id", id), ("question", name), ("answer", answer), ("mark", &mark)];
        cells.into_iter().for_each(|(heading, cell)| set(&mut table.rows[at], heading, cell));
        Ok(Marks::of(table).left(question))
    })?;
    let parts = [("left", visit.say("marking.left", &[("count", &left)]))].into();
    Ok(Done { set: [("version", mark)].into(), parts, ..Done::default() }.into())
}

fn typo_model(visit: &Visit, exam: &Exam) -> Option<std::path::PathBuf> {
    [&exam.folder, &visit.office.folder]
        .into_iter()
        .flat_map(|it| entries(it))
        .find(|it| has_ending(it, &["typos"]))
}

pub fn find_hints(visit: &Visit) -> Result<Reply> {
    let (exam, scratch) = (visit.exam()?, visit.office.scratch()?);
    let (collected, table) = (Collected::as_sat(visit, &exam)?, Sheet::Marks.read(&exam)?);
    let (marks, mut answers) =
        (Marks::of(&table), Rows::with_headings(&thetabox_files::headings::WRITTEN_COLUMNS));
    for question @ WrittenQuestion { name, prompt, .. } in &collected.overview.written {
        for (id, answer) in marks.answered(question) {
            let cells = [id, name, prompt, answer, marks.of_answer(name, id, answer)];
            answers.rows.push(answers.headings.iter().cloned().zip(cells.map(String::from)).collect());
        }
    }
    let hints = Hints::of(&answers, typo_model(visit, &exam).as_deref(), scratch.path(), visit.progress())?;
    let count = |has: fn(&Hint) -> usize| hints.by_answer.values().map(has).sum::<usize>();
    let (suspects, typos) = (count(|it| it.suspect_mark.iter().count()), count(|it| it.typos.len()));
    let mut said = vec![visit.say("marking.found", &[("suspects", &suspects), ("typos", &typos)])];
    said.extend(
        hints
            .failures
            .iter()
            .map(|(tool, reason)| visit.say(&format!("marking.{tool}Failed"), &[("reason", reason)])),
    );
    visit.office.remember(&exam, HINTS, "", hints);
    Ok(Done::refreshing(said).into())
}
