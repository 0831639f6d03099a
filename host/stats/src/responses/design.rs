//! Which fixed form each examinee sat, for calibration, comparison and diagnosis alike.
//!
//! A form is handed out before the answers. Sets of items that follow from the answers, as in adaptive and multistage
//! exams, are none: as populations they would bias every slope.

use std::cmp::Reverse;

use super::{Attribute, Responses};

/// Fewer examinees show no form, unless they are a fifth of all.
const FORM_EXAMINEES: usize = 10;
/// More forms than this is adaptive data, or a matrix design handed out at random.
const MOST_FORMS: usize = 300;
/// Two sets of items are one form, with a few answers missing, when they share this much of their union.
const ALIKE: f64 = 0.75;
/// A form's own items are those that this share of its examinees were given.
const USUALLY_GIVEN: f64 = 0.8;
/// At least this share of the responses on a fixed form are to its own items.
const CRISP: f64 = 0.9;
/// Where scores on shared items order two forms' examinees this well, those scores chose the form.
const ROUTED: f64 = 0.985;
/// A routing stage is at least this share of a form. Fewer shared items are a link, however well they part two very
/// different classes.
const LEAST_STAGE: f64 = 0.15;
const ROUTING_SAMPLE: usize = 100;

/// The examinees who may have sat one form.
struct Candidate {
    /// None unless a column declared it.
    name: Option<String>,
    rows: Vec<usize>,
    is_own: Vec<bool>,
    length: usize,
}

impl Responses {
    /// Each examinee's form: as declared, or else as the items given show. Those who sat no fixed form, which in an
    /// adaptive exam is everyone, have the first level, whose name is empty.
    pub(crate) fn design(&self) -> Attribute {
        let declared =
            self.attribute(Attribute::FORM).filter(|forms| (2..=MOST_FORMS).contains(&forms.levels.len()));
        let examinees = self.rows_with_answers().count();
        let least = (examinees / 5).clamp(2, FORM_EXAMINEES);
        let of_row = |row: usize, of_set: &[Option<usize>]| match declared {
            Some(forms) => Some(forms.of_row[row] as usize).filter(|&level| !forms.levels[level].is_empty()),
            None => of_set[self.item_set_of(row)],
        };
        let of_set = if declared.is_some() { Vec::new() } else { self.alike_sets() };
        let mut rows = vec![Vec::new(); MOST_FORMS];
        for row in self.rows_with_answers() {
            of_row(row, &of_set).into_iter().for_each(|form| rows[form].push(row));
        }
        let large = rows.into_iter().enumerate().filter(|(_, rows)| rows.len() >= least);
        let name = |form: usize| declared.map(|forms| forms.levels[form].clone());
        let candidates: Vec<_> =
            large.filter_map(|(form, rows)| Candidate::new(self, name(form), rows)).collect();

        let is_routed = |one: &&Candidate| {
            candidates.iter().any(|other| !std::ptr::eq(*one, other) && one.is_routed(other, self))
        };
        let mut forms: Vec<&Candidate> = candidates.iter().filter(|form| !is_routed(form)).collect();
        if 2 * forms.iter().map(|form| form.rows.len()).sum::<usize>() < examinees {
            forms.clear();
        }
        forms.sort_by_key(|form| form.rows[0]);
        let (name, levels, of_row) = (Attribute::FORM.into(), vec![String::new()], vec![0; self.examinees()]);
        let mut design = Attribute { name, levels, of_row };
        for (form, number) in forms.into_iter().zip(1..) {
            form.rows.iter().for_each(|&row| design.of_row[row] = number);
            let items: Vec<usize> = (0..form.is_own.len()).filter(|&item| form.is_own[item]).collect();
            let found = || format!("{number} ({})", self.describe_items(&items));
            design.levels.push(form.name.clone().unwrap_or_else(found));
        }
        design
    }

    /// Such as `30 items from q1 to q30`.
    pub(crate) fn describe_items(&self, items: &[usize]) -> String {
        let name = |item: Option<&usize>| item.map_or("", |&item| &self.0.items[item].name);
        format!("{} items from {} to {}", items.len(), name(items.first()), name(items.last()))
    }

    /// Numbers each set of items like the first alike among the commonest and longest.
    fn alike_sets(&self) -> Vec<Option<usize>> {
        let examinees = self.examinees_by_item_set();
        let mut sets: Vec<usize> =
            (0..self.item_sets()).filter(|&set| !self.item_set(set).is_empty()).collect();
        sets.sort_by_key(|&set| Reverse((examinees[set], self.item_set(set).len())));
        let (mut leaders, mut numbers) = (Vec::<(Vec<bool>, usize)>::new(), vec![None; self.item_sets()]);
        for set in sets {
            let items = self.item_set(set);
            let alike = |(has, length): &(Vec<bool>, usize)| {
                let shared = items.iter().filter(|&&item| has[usize::from(item)]).count();
                shared as f64 >= ALIKE * (length + items.len() - shared) as f64
            };
            numbers[set] = match leaders.iter().position(alike) {
                None if leaders.len() == MOST_FORMS => break,
                None => {
                    let mut has = vec![false; self.0.items.len()];
                    items.iter().for_each(|&item| has[usize::from(item)] = true);
                    leaders.push((has, items.len()));
                    Some(leaders.len() - 1)
                }
                found => found,
            };
        }
        numbers
    }
}

impl Candidate {
    /// None if these examinees were not given much the same items.
    fn new(responses: &Responses, name: Option<String>, rows: Vec<usize>) -> Option<Self> {
        let mut sets: Vec<usize> = rows.iter().map(|&row| responses.item_set_of(row)).collect();
        sets.sort_unstable();
        let mut given = vec![0; responses.0.items.len()];
        for run in sets.chunk_by(PartialEq::eq) {
            responses.item_set(run[0]).iter().for_each(|&item| given[usize::from(item)] += run.len());
        }
        let is_own: Vec<bool> =
            given.iter().map(|&count| count as f64 >= USUALLY_GIVEN * rows.len() as f64).collect();
        let own = || given.iter().zip(&is_own).filter(|(_, is_own)| **is_own).map(|(count, _)| count);
        let is_crisp = own().sum::<usize>() as f64 >= CRISP * given.iter().sum::<usize>() as f64;
        let length = own().count();
        (is_crisp || name.is_some()).then_some(Self { name, rows, is_own, length })
    }

    fn is_routed(&self, other: &Self, responses: &Responses) -> bool {
        let is_shared = |item: usize| self.is_own[item] && other.is_own[item];
        let stage = (0..self.is_own.len()).filter(|&item| is_shared(item)).count();
        let is_stage = stage > 0 && stage as f64 >= LEAST_STAGE * self.length.min(other.length) as f64;
        if !is_stage || stage == self.length.max(other.length) {
            return false;
        }
        let totals = |form: &Self| -> Vec<u32> {
            let total = |&row: &usize| {
                responses
                    .row(row)
                    .iter()
                    .filter(|&(item, _)| is_shared(item))
                    .map(|(_, score)| u32::from(score))
                    .sum()
            };
            form.rows.iter().step_by(form.rows.len().div_ceil(ROUTING_SAMPLE)).map(total).collect()
        };
        let (one, other) = (totals(self), totals(other));
        let balance: i64 =
            one.iter().flat_map(|one| other.iter().map(move |other| one.cmp(other) as i64)).sum();
        0.5 + 0.5 * balance.abs() as f64 / (one.len() * other.len()) as f64 >= ROUTED
    }
}
