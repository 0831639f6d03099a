//! Forms that the model, a column of forms, or groups with items of their own declare.

use std::cmp::Reverse;

use foldhash::HashMap;
use thetabox_files::text::{counted, fold, quoted};
use thetabox_stats::responses::Attribute;

use super::placement::{FORM_ROWS, LEAST_ROWS, MOST_FORMS};
use super::{CLASS, Doubt, Placement, is_block, outside};
use crate::responses::part::Part;
use crate::responses::patterns::{Patterns, Tally};
use crate::responses::request::Request;

/// The forms that a model was trained on, as the columns of a file that it scores.
pub struct Remembered {
    by_name: HashMap<String, Vec<u16>>,
    pub forms: Vec<Vec<u16>>,
}

impl Remembered {
    pub fn new(part: &Part, request: &Request<'_>) -> Self {
        let columns: HashMap<String, u16> =
            part.columns.iter().map(|column| fold(&column.item)).zip(0..=u16::MAX).collect();
        let mut remembered = Self { by_name: HashMap::default(), forms: Vec::new() };
        // Next year's form A need not be this year's, so training starts afresh.
        for form in request.reading.forms.iter().filter(|_| request.is_closed) {
            let mut present: Vec<u16> =
                form.items.iter().filter_map(|name| columns.get(&fold(name)).copied()).collect();
            present.sort_unstable();
            present.dedup();
            if !is_block(form.items.len() - present.len(), form.items.len()) {
                remembered.by_name.extend(form.name.as_deref().map(|name| (fold(name), present.clone())));
                remembered.forms.push(present);
            }
        }
        remembered.forms.sort_unstable();
        remembered.forms.dedup();
        remembered
    }

    /// The forms that a row with these columns could have sat. One that it fills is alone, unless the row could
    /// also be someone who stopped early.
    fn candidates(&self, columns: &[u16]) -> Vec<usize> {
        let holding: Vec<usize> =
            (0..self.forms.len()).filter(|&form| outside(columns, &self.forms[form]) == 0).collect();
        let mut started = holding.iter().filter(|&&form| self.forms[form].starts_with(columns));
        match (started.next(), started.next()) {
            (Some(&form), None) if self.forms[form] == columns => vec![form],
            _ => holding,
        }
    }

    /// None if the file is on other forms than the model's.
    pub fn place(&self, file: &Patterns<'_>) -> Result<Option<Placement>, Doubt> {
        if self.forms.is_empty() {
            return Ok(None);
        }
        let (mut form_of, mut fitting, mut others) = (HashMap::default(), 0, 0);
        for pattern in file.among(0..file.rows()) {
            let candidates = self.candidates(pattern.columns);
            *(if candidates.is_empty() { &mut others } else { &mut fitting }) += pattern.rows;
            if let [form] = candidates[..] {
                form_of.insert(pattern.number, form as u32);
            }
        }
        let form_of = |row: usize| form_of.get(&file.number(row)).copied();
        match (0..file.rows()).find(|&row| form_of(row).is_none() && !file.filled(row).is_empty()) {
            Some(_) if fitting <= others => Ok(None),
            Some(row) => Err(Doubt {
                row,
                reason: "the model has several forms, and this row's cannot be told".into(),
            }),
            None => {
                let form_of_row = (0..file.rows()).map(|row| form_of(row).unwrap_or(0)).collect();
                Ok(Some(Placement { forms: self.forms.clone(), form_of_row }))
            }
        }
    }
}

/// A form's items are those that the model remembers for it, or else those that any of its examinees answered. None
/// if the column has one value, which is no form of the model's, and so says nothing.
pub fn by_column(
    file: &Patterns<'_>,
    column: &Attribute,
    remembered: &Remembered,
) -> Result<Option<Placement>, Doubt> {
    if column.levels.len() > MOST_FORMS {
        return Err(Doubt { row: 0, reason: format!("there are more than {MOST_FORMS} forms") });
    }
    let rows = column.rows_by_level();
    let level = |(name, rows): (_, &Vec<usize>)| {
        let tally = file.tally(rows.iter().copied());
        Level { name, answered: tally.columns(), tally }
    };
    let levels: Vec<Level<'_>> = column.levels.iter().map(String::as_str).zip(&rows).map(level).collect();
    let is_alone = levels.iter().filter(|level| level.tally.rows > 0).count() < 2;
    let mut forms = Vec::new();
    for (level, rows) in levels.iter().zip(&rows) {
        let (name, own) = (quoted(level.name), &level.answered);
        let named = remembered.by_name.get(&fold(level.name));
        let strays: Vec<usize> = named.map_or(Vec::new(), |form| {
            rows.iter().copied().filter(|&row| outside(file.filled(row), form) > 0).collect()
        });
        if !strays.is_empty() && 2 * strays.len() < rows.len() {
            let reason = format!("this row has answers that are not on form {name}, as the model has it");
            return Err(Doubt { row: strays[0], reason });
        }
        forms.push(match (named, &remembered.candidates(own)[..]) {
            _ if own.is_empty() => Vec::new(),
            (Some(form), _) if strays.is_empty() => form.clone(),
            (None, &[form]) if remembered.by_name.is_empty() => remembered.forms[form].clone(),
            _ if is_alone && (own.len() == file.width || remembered.forms.is_empty()) => return Ok(None),
            _ if own.len() == file.width => own.clone(),
            _ if !is_alone && level.shows_form(&levels, remembered) => own.clone(),
            _ if level.name.is_empty() => {
                return Err(Doubt { row: rows[0], reason: "this row has no form".into() });
            }
            _ => {
                let examinees = counted(level.tally.rows, "examinee");
                let reason = format!("the {examinees} of form {name} cannot show which questions it has");
                return Err(Doubt { row: rows[0], reason });
            }
        });
    }
    Ok(Some(Placement { forms, form_of_row: column.of_row.clone() }))
}

/// The rows with one value in the column of forms.
struct Level<'a> {
    name: &'a str,
    tally: Tally,
    answered: Vec<u16>,
}

impl Level<'_> {
    /// Whether what they answered is their form, and not a form with questions that they all skipped.
    fn shows_form(&self, levels: &[Self], remembered: &Remembered) -> bool {
        let (rows, own) = (self.tally.rows, &self.answered);
        let least = if remembered.candidates(own).is_empty() { FORM_ROWS } else { CLASS };
        let is_short_of = |longer: &Self| {
            let gap = longer.answered.len() - own.len();
            let reaches_end =
                || own.last().is_some_and(|&last| 3 * self.tally.filled[usize::from(last)] >= rows);
            match is_block(gap, longer.answered.len()) {
                true => rows >= LEAST_ROWS && (!longer.answered.starts_with(own) || reaches_end()),
                false => rows >= CLASS && longer.tally.own_columns(&self.tally) == gap,
            }
        };
        let mut longer =
            levels.iter().filter(|it| it.answered.len() > own.len() && outside(own, &it.answered) == 0);
        !self.name.is_empty()
            && levels.iter().any(|other| other.tally.rows >= least && other.answered == *own)
            && longer.all(is_short_of)
    }
}

/// Groups on one form are joined, so that a small class does not lose a question by skipping it. None unless that
/// leaves several forms, each with items of its own.
pub fn by_groups(file: &Patterns<'_>, groups: &Attribute) -> Option<Placement> {
    let mut rows: Vec<(usize, Vec<usize>)> = groups.rows_by_level().into_iter().enumerate().collect();
    rows.sort_by_key(|(_, rows)| Reverse(rows.len()));
    let (mut forms, mut form_of_group) = (Vec::<Tally>::new(), vec![0; rows.len()]);
    let has_own = |one: &Tally, other: &Tally| match one.own_columns(other) {
        0 => false,
        own => one.rows.min(other.rows) >= CLASS || is_block(own, one.columns().len()),
    };
    for (group, tally) in rows.into_iter().map(|(group, rows)| (group, file.tally(rows))) {
        let mut alike =
            (0..forms.len()).filter(|&at| !(has_own(&tally, &forms[at]) && has_own(&forms[at], &tally)));
        form_of_group[group] = match (alike.next(), alike.next()) {
            _ if tally.rows == 0 => continue,
            (Some(form), None) => {
                forms[form].add(&tally);
                form
            }
            (None, _) if tally.rows >= FORM_ROWS && forms.len() < MOST_FORMS => {
                forms.push(tally);
                forms.len() - 1
            }
            _ => return None,
        };
    }
    (forms.len() > 1).then(|| Placement {
        forms: forms.iter().map(Tally::columns).collect(),
        form_of_row: groups.of_row.iter().map(|&group| form_of_group[group as usize] as u32).collect(),
    })
}
