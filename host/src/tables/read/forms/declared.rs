//! Forms that the model, a column of forms, or groups with items of their own declare.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::patterns::{Patterns, Tally};
use super::{CLASS, Doubt, FORM_ROWS, MOST_FORMS, Placement, is_block, outside};
use crate::tables::Attribute;
use crate::tables::read::Request;
use crate::tables::read::part::Part;
use crate::tables::text::{counted, fold, quoted};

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
/// if the column has one value and so says nothing.
pub fn by_column(
    file: &Patterns<'_>,
    column: &Attribute,
    remembered: &Remembered,
) -> Result<Option<Placement>, Doubt> {
    if column.levels.len() > MOST_FORMS {
        return Err(Doubt { row: 0, reason: format!("there are more than {MOST_FORMS} forms") });
    }
    let rows = column.rows_by_level();
    let tallies: Vec<Tally> = rows.iter().map(|rows| file.tally(rows.iter().copied())).collect();
    let answered: Vec<Vec<u16>> = tallies.iter().map(Tally::columns).collect();
    let is_alone = tallies.iter().filter(|tally| tally.rows > 0).count() < 2;
    let mut forms = Vec::new();
    for (level, (name, own)) in column.levels.iter().zip(&answered).enumerate() {
        let (tally, others) = (&tallies[level], || tallies.iter().zip(&answered));
        if let Some(form) = remembered.by_name.get(&fold(name)).filter(|form| outside(own, form) == 0) {
            forms.push(form.clone());
            continue;
        } else if is_alone && tally.rows > 0 {
            return Ok(None);
        }
        let doubt = |reason: String| Doubt { row: rows[level][0], reason };
        let (form, examinees) = (quoted(name), counted(tally.rows, "examinee"));
        let is_shown = |(other, columns): (&Tally, &Vec<u16>)| other.rows >= FORM_ROWS && columns == own;
        // Its examinees may all have skipped the few questions that it lacks of a longer form.
        let may_be = |(longer, columns): (&Tally, &Vec<u16>)| {
            let gap = columns.len().saturating_sub(own.len());
            let are_plainly_absent = tally.rows >= CLASS && longer.own_columns(tally) == gap;
            gap > 0 && !is_block(gap, columns.len()) && outside(own, columns) == 0 && !are_plainly_absent
        };
        if !own.is_empty() && own.len() < file.width {
            if name.is_empty() {
                return Err(doubt("this row has no form".into()));
            } else if !others().any(is_shown) || others().any(may_be) {
                return Err(doubt(format!(
                    "the {examinees} of form {form} cannot show which questions it has"
                )));
            }
        }
        forms.push(own.clone());
    }
    Ok(Some(Placement { forms, form_of_row: column.of_row.clone() }))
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
