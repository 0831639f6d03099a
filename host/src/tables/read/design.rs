//! Finds the design that a file's empty cells follow: fixed forms, or an adaptive exam.
//!
//! Taking skipped questions for a design would raise a weak examinee's score unnoticed, while missing a design
//! only costs the user an option. So each rule here asks for plain evidence.

use std::cmp::Reverse;

/// Fewer rows cannot show that a column was given to nobody, nor that a form is part of a longer one.
const CLASS: usize = 20;
/// Fewer rows cannot show an adaptive exam.
const ADAPTIVE_ROWS: usize = 10;
/// Fewer rows with the same items are not a form.
const FORM_ROWS: usize = 3;
/// The commonest patterns that are tried as forms, and that they are judged by.
const CANDIDATES: usize = 128;
const WITNESSES: usize = 4096;

/// The filled columns that some rows have in common.
#[derive(Debug, Clone, Copy)]
pub struct Pattern<'a> {
    pub columns: &'a [u16],
    pub rows: usize,
}

/// What the file is read for, which decides how a column that is empty throughout is taken.
#[derive(Debug, Clone, Copy)]
pub struct Purpose {
    pub skips_are_wrong: bool,
    pub is_scoring: bool,
}

/// The items that a row was given.
pub struct Placed<'a> {
    pub form: &'a [u16],
    /// The row fits no form, in a file where nobody seems to have been given every item.
    pub is_guess: bool,
}

struct Form {
    columns: Vec<u16>,
    has: Vec<bool>,
}

impl Form {
    fn new(columns: Vec<u16>, width: usize) -> Self {
        let mut has = vec![false; width];
        columns.iter().for_each(|&column| has[usize::from(column)] = true);
        Self { columns, has }
    }

    fn len(&self) -> usize {
        self.columns.len()
    }

    fn holds(&self, columns: &[u16]) -> bool {
        columns.len() <= self.len() && columns.iter().all(|&column| self.has[usize::from(column)])
    }

    /// Whether `columns` is what someone leaves who works through this form and stops.
    fn starts_with(&self, columns: &[u16]) -> bool {
        self.columns.starts_with(columns)
    }
}

pub struct Design {
    /// Every column in use.
    whole: Form,
    forms: Vec<Form>,
    /// A row outside the forms was given just what it answered.
    is_sparse: bool,
    nobody_has_whole: bool,
}

impl Design {
    /// Everyone was given every item.
    pub fn single(width: usize) -> Self {
        let whole = Form::new((0..width).map(|column| column as u16).collect(), width);
        Self { whole, forms: Vec::new(), is_sparse: false, nobody_has_whole: false }
    }

    /// `known` are forms that an earlier file showed.
    pub fn find(patterns: &[Pattern<'_>], width: usize, known: Vec<Vec<u16>>, purpose: Purpose) -> Self {
        let mut patterns: Vec<_> =
            patterns.iter().copied().filter(|it| it.rows > 0 && !it.columns.is_empty()).collect();
        let rows = rows_with(&patterns, |_| true);
        let mut design = Self::single(width);
        let mut is_used = vec![false; width];
        patterns.iter().flat_map(|it| it.columns).for_each(|&column| is_used[usize::from(column)] = true);
        let used: Vec<u16> =
            design.whole.columns.iter().copied().filter(|&it| is_used[usize::from(it)]).collect();
        // A hard question that a whole class skips is as wrong for them as it is for the next class.
        let lacks_block = is_block(width - used.len(), width);
        let are_hard = purpose.skips_are_wrong && !lacks_block;
        // A whole class may run out of time at one page.
        let may_have_stopped = purpose.is_scoring && lacks_block && design.whole.starts_with(&used);
        if rows >= CLASS && !are_hard && !may_have_stopped {
            design.whole = Form::new(used, width);
        }
        let whole = design.whole.len();
        let share = |holds: &dyn Fn(&[u16]) -> bool| rows_with(&patterns, holds) as f64 / rows.max(1) as f64;
        design.nobody_has_whole = rows >= CLASS && share(&|columns| 4 * columns.len() > 3 * whole) == 0.0;
        design.is_sparse = rows >= ADAPTIVE_ROWS
            && share(&|columns| 2 * columns.len() <= width && !is_at_the_start(columns)) > 0.5
            && share(&|columns| 10 * columns.len() >= 9 * width) <= 0.1;

        design.forms = known.into_iter().map(|columns| Form::new(columns, width)).collect();
        // Ties are scattered, so that a file sorted by form has witnesses from each.
        let scatter = |columns: &[u16]| {
            columns.iter().fold(0_u32, |mix, &it| (mix ^ u32::from(it)).wrapping_mul(0x9e37_79b1))
        };
        patterns.sort_by_cached_key(|it| (Reverse(it.rows), scatter(it.columns)));
        let witnesses = &patterns[..patterns.len().min(WITNESSES)];
        let mut candidates: Vec<_> =
            witnesses.iter().take(CANDIDATES).filter(|it| it.rows >= FORM_ROWS).collect();
        candidates.sort_by_key(|it| Reverse(it.columns.len()));
        for candidate in candidates {
            let form = Form::new(candidate.columns.to_vec(), width);
            if design.is_form(&form, candidate.rows, witnesses) {
                design.forms.push(form);
            }
        }
        // An adaptive exam has common paths too, but they leave many rows out.
        if design.is_sparse
            && 10 * rows_with(&patterns, |columns| design.shortest_with(columns).is_none()) > rows
        {
            design.forms.clear();
        }
        design
    }

    fn is_form(&self, form: &Form, exact_rows: usize, witnesses: &[Pattern<'_>]) -> bool {
        let longer = self.shortest_with(&form.columns).unwrap_or(&self.whole);
        let gap = longer.len().saturating_sub(form.len());
        let shared =
            |columns: &[u16]| columns.iter().filter(|&&column| form.has[usize::from(column)]).count();
        let covers = |columns: &[u16]| {
            longer.holds(columns)
                && 2 * columns.len() >= 2 * form.len() + gap
                && 5 * shared(columns) >= 4 * form.len()
        };
        let is_crossed = std::ptr::eq(longer, &self.whole) && rows_with(witnesses, covers) == 0;
        if is_crossed {
            // Each form has items of its own, so neither is the other with questions skipped.
            let rival =
                |columns: &[u16]| columns.len() >= shared(columns) + 2 && form.len() >= shared(columns) + 2;
            return rows_with(witnesses, rival) >= FORM_ROWS && self.shortest_with(&form.columns).is_none();
        }
        let peers = rows_with(witnesses, |columns| longer.holds(columns));
        let is_start = longer.starts_with(&form.columns);
        let (own, least_share) = if is_start {
            (exact_rows, 0.4)
        } else {
            (rows_with(witnesses, |columns| form.holds(columns) && 5 * columns.len() >= 4 * form.len()), 0.2)
        };
        let is_early_stop = is_start && 3 * form.len() < longer.len();
        is_block(gap, longer.len())
            && !is_early_stop
            && own >= CLASS
            && own as f64 >= least_share * peers as f64
    }

    fn shortest_with(&self, columns: &[u16]) -> Option<&Form> {
        self.forms.iter().filter(|form| form.holds(columns)).min_by_key(|form| form.len())
    }

    /// The form of a row with these filled columns. An empty row has none.
    pub fn place<'a>(&'a self, columns: &'a [u16]) -> Placed<'a> {
        match self.shortest_with(columns) {
            _ if columns.is_empty() => Placed { form: columns, is_guess: false },
            Some(form) => Placed { form: &form.columns, is_guess: false },
            None if self.is_sparse || !self.whole.holds(columns) => Placed { form: columns, is_guess: false },
            None => Placed {
                form: &self.whole.columns,
                is_guess: self.nobody_has_whole && !self.whole.starts_with(columns),
            },
        }
    }

    /// The forms that leave some of the file's columns out.
    pub fn forms(&self) -> impl Iterator<Item = &[u16]> {
        let whole = Some(&self.whole).filter(|_| self.forms.is_empty() && !self.is_sparse);
        self.forms.iter().chain(whole).filter(|form| form.len() < form.has.len()).map(|form| &*form.columns)
    }
}

fn rows_with(patterns: &[Pattern<'_>], holds: impl Fn(&[u16]) -> bool) -> usize {
    patterns.iter().filter(|pattern| holds(pattern.columns)).map(|pattern| pattern.rows).sum()
}

/// Whether the columns lie together at the start, as those of someone who skips a few questions and then stops.
fn is_at_the_start(columns: &[u16]) -> bool {
    columns.last().is_none_or(|&last| 2 * usize::from(last) < 3 * columns.len())
}

/// Whether `gap` of a form's items are too many to be its few hardest.
fn is_block(gap: usize, length: usize) -> bool {
    gap >= 2 && 5 * gap >= length
}
