//! The few rules that matter. All else in `exam.toml` stays as it was written, comments too.

use serde_json::json;
use thetabox_files::disk::write_file;
use thetabox_files::text::number;
use thetabox_office::exam::{Exam as Rules, Navigation};
use thetabox_office::pack::pack;
use toml_edit::{DocumentMut, Item, Table, Value};

use super::questions::{checked, sheet_of};
use crate::complaint::Complaint;
use crate::exam::{Exam, MODEL, RULES};
use crate::fault::{Fault, Result};
use crate::pages::screen;
use crate::reply::{Done, Reply};
use crate::visit::Visit;
use crate::work::locked;

/// `exam.toml`, to be edited.
pub struct Document(pub DocumentMut);

impl Document {
    pub fn read(exam: &Exam) -> Result<Self> {
        // This names the line of any fault.
        read(exam)?;
        let text = String::from_utf8(exam.read(RULES)?).ok();
        text.and_then(|it| it.trim_start_matches('\u{feff}').parse().ok())
            .map(Self)
            .ok_or(Fault::about("fault.notUtf8", RULES))
    }

    /// Sets a key of a section, or of none, or removes it. A value that is unchanged keeps its comment.
    pub fn set(&mut self, section: &str, key: &str, value: Option<impl Into<Value>>) {
        let root = self.0.as_table_mut();
        if !section.is_empty() && value.is_some() && !root.contains_key(section) {
            root.insert(section, Item::Table(Table::new()));
        }
        let table = if section.is_empty() {
            Some(root as _)
        } else {
            root.get_mut(section).and_then(Item::as_table_like_mut)
        };
        match (table, value.map(Into::into)) {
            (Some(table), Some(mut value)) => {
                table
                    .get(key)
                    .and_then(Item::as_value)
                    .inspect(|old| value.decor_mut().clone_from(old.decor()));
                *table.entry(key).or_insert(Item::None) = Item::Value(value);
            }
            (table, _) => drop(table.map(|table| table.remove(key))),
        }
    }

    /// Writes it, unless no command could read it.
    pub fn write(&self, exam: &Exam) -> Result<Rules> {
        let text = self.0.to_string();
        let rules = Rules::parse(&text)?;
        write_file(&exam.file(RULES)?, text.as_bytes())?;
        Ok(rules)
    }
}

pub fn read(exam: &Exam) -> Result<Rules> {
    Ok(exam.existing(RULES)?.map(|path| Rules::read(&path)).transpose()?.unwrap_or_default())
}

pub fn start(exam: &Exam, title: &str, language: &str) -> Result<()> {
    let mut document = Document(DocumentMut::new());
    [("title", title), ("language", language)]
        .into_iter()
        .for_each(|(key, text)| document.set("", key, Some(text)));
    document.write(exam).map(drop)
}

fn below(lowest: &str) -> String {
    format!("below {lowest}")
}

pub fn show(visit: &Visit) -> Result<Reply> {
    let exam = visit.exam()?;
    let rules = read(&exam)?;
    let mut grades = Vec::from_iter(&rules.grades);
    grades.sort_by(|one, other| one.1.total_cmp(other.1));
    let meaning = |grade: &str| rules.meanings.get(grade).cloned().unwrap_or_default();
    let checked = checked(visit, &exam)?;
    let items = Vec::from_iter(checked.1.iter().flatten().flatten().filter(|item| !item.pretest));
    let marked = items.iter().filter(|item| item.written.is_none());
    let context = json!({
        "version": exam.digest(&[RULES])?,
        "title": rules.title,
        "exam_language": rules.language.as_deref().unwrap_or("en"),
        "minutes": rules.minutes.map(|it| it.to_string()),
        "may_go_back": rules.navigation != Some(Navigation::Forward),
        "shuffles": rules.selection.shuffle_questions,
        "is_practice": rules.practice,
        "is_adaptive": exam.has(MODEL),
        "most": rules.stop.max_items,
        "grades": Vec::from_iter(grades.iter().map(|(name, cut)| [(*name).clone(), cut.to_string(), meaning(name)])),
        "below": grades.first().map(|(lowest, _)| meaning(&below(lowest))),
        "marks": (marked.map(|item| item.weight.map_or(1.0, f64::from)).sum::<f64>() as f32 + 0.0).to_string(),
        "has_written": items.iter().any(|item| item.written.is_some()),
        "problem": problem(visit, &exam, &rules),
    });
    screen(visit, "rules", context)
}

/// What packing would refuse. An adaptive exam takes too long to pack at each keystroke.
fn problem(visit: &Visit, exam: &Exam, rules: &Rules) -> Option<Complaint> {
    let sheet = checked(visit, exam).and_then(|it| sheet_of(&it.1)).ok().filter(|_| !exam.has(MODEL))?;
    let fault = pack(None, Some(&sheet), rules, visit.progress()).err()?.into();
    Some(Complaint { remedy: None, ..Complaint::of(&fault, visit) })
}

fn number_in(field: &'static str, text: &str) -> Result<Option<Value>> {
    let as_value = |it: f64| if it.fract() == 0.0 { Value::from(it as i64) } else { it.into() };
    let filled = Some(text.trim()).filter(|text| !text.is_empty());
    filled
        .map(|text| {
            number(text).map(as_value).ok_or_else(|| Fault::in_field(field, "fault.notANumber", text))
        })
        .transpose()
}

pub fn save(visit: &Visit) -> Result<Reply> {
    let exam = visit.exam()?;
    let editing = locked(&visit.office.editing);
    if exam.digest(&[RULES])? != visit.text("version") && !visit.has("mine") {
        return Err(Fault::ChangedElsewhere);
    }
    let mut document = Document::read(&exam)?;
    let filled = |name| Some(visit.text(name).trim()).filter(|text| !text.is_empty());
    document.set("", "title", filled("title"));
    document.set("", "language", filled("language"));
    document.set("", "minutes", number_in("minutes", visit.text("minutes"))?);
    document.set("", "practice", visit.has("practice").then_some(true));
    if exam.has(MODEL) {
        document.set("stop", "max_items", number_in("most", visit.text("most"))?);
    } else {
        document.set("", "navigation", (!visit.has("may_go_back")).then_some("forward"));
        document.set("selection", "shuffle_questions", visit.has("shuffles").then_some(true));
    }
    let unfinished = set_grades(&mut document, &read(&exam)?, visit)?;
    let rules = document.write(&exam)?;
    let set = [("version", exam.digest(&[RULES])?)].into();
    drop(editing);
    let problem =
        unfinished.map(|fault| Complaint::of(&fault, visit)).or_else(|| problem(visit, &exam, &rules));
    Ok(Done { set, problem, ..Done::default() }.into())
}

/// Returns what is wrong with any grade that had to be left out.
fn set_grades(document: &mut Document, old: &Rules, visit: &Visit) -> Result<Option<Fault>> {
    let (mut grades, mut unfinished) = (Vec::<(&str, Value, &str)>::new(), None);
    for ((name, cut), meaning) in
        visit.all("grade").into_iter().zip(visit.all("cut")).zip(visit.all("meaning"))
    {
        match (name.trim(), number_in("cut", cut)?) {
            ("", None) => {}
            (name, Some(cut)) if !name.is_empty() && grades.iter().all(|it| it.0 != name) => {
                grades.push((name, cut, meaning))
            }
            _ => unfinished = Some(Fault::said("fault.halfAGrade")),
        }
    }
    for name in old.grades.keys().filter(|name| grades.iter().all(|it| it.0 != *name)) {
        document.set("grades", name, None::<Value>);
    }
    document.0.remove("meanings");
    let height = |cut: &Value| cut.as_float().or(cut.as_integer().map(|it| it as f64)).unwrap_or_default();
    let lowest =
        grades.iter().min_by(|one, other| height(&one.1).total_cmp(&height(&other.1))).map(|it| below(it.0));
    let meanings =
        lowest.iter().map(|name| (&**name, visit.text("below"))).chain(grades.iter().map(|it| (it.0, it.2)));
    meanings.for_each(|(name, text)| {
        document.set("meanings", name, Some(text.trim()).filter(|it| !it.is_empty()))
    });
    grades.into_iter().for_each(|(name, cut, _)| document.set("grades", name, Some(cut)));
    Ok(unfinished)
}
