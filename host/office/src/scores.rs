//! The table of scores, on an exam's scale and with its grades if there is one.

use std::path::Path;

use foldhash::HashSet;
use thetabox_core::format::Scale;
use thetabox_files::tables::{Cell, TableWriter};
use thetabox_stats::model::{Model, ModelItem};
use thetabox_stats::responses::{Attribute, Coding, Responses};
use thetabox_stats::score::Score;

use crate::Result;
use crate::exam::{Exam, Grades, ReportingScale, Stop};

const COLUMNS: [&str; 4] = ["id", "theta", "se", "answered"];
const GRADED_COLUMNS: [&str; 4] = ["score", "grade", "score_low", "score_high"];
const GROUP: &str = Attribute::GROUP;

/// An exam's scale and grades, for answers that were not given on a kiosk.
///
/// ```
/// use thetabox_office::exam::Exam;
/// use thetabox_office::scores::Grading;
/// # let (model, _) = thetabox_stats::synthetic::sample();
///
/// assert!(Grading::new(&model, &Exam::parse("[grades]\npass = 450")?).is_ok());
/// assert!(Grading::new(&model, &Exam::parse("[grades]\npass = 12")?).is_err());
/// # Ok::<(), thetabox_office::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Grading {
    scale: Scale,
    grades: Grades,
    least_answers: usize,
}

impl Grading {
    /// Takes `[scale]`, `[grades]` and `min_items` from `exam`, and refuses grades that do not fit the scale.
    pub fn new(model: &Model, exam: &Exam) -> Result<Self> {
        let ReportingScale { mean, sd } = exam.checked_scale()?;
        let is_askable = |known: &&ModelItem| {
            known.usable_curve().is_some() && !matches!(known.item.coding, Coding::Marks(_))
        };
        let askable = model.items.iter().filter(is_askable).count().clamp(1, Stop::USUAL_MIN_ITEMS.into());
        let Stop { min_items, max_items, .. } = exam.stop;
        Ok(Self {
            scale: Scale::new(&model.population.prior()?, mean, sd),
            grades: Grades::of(exam, None)?,
            least_answers: min_items.map_or(askable.min(max_items.unwrap_or(u16::MAX).into()), usize::from),
        })
    }

    /// The fewest answers that get a grade.
    pub(crate) fn least_answers(&self) -> usize {
        self.least_answers
    }

    /// The cells of the graded columns.
    fn cells(&self, Score { estimate, answered }: Score) -> [Cell<'_>; 4] {
        let Some(estimate) = estimate else { return [Cell::Empty; 4] };
        let score = self.scale.score(estimate);
        let cuts = || self.grades.cuts.iter().copied();
        let grade = self
            .grades
            .names
            .get(self.scale.rank(estimate.theta, cuts()))
            .filter(|_| answered >= self.least_answers);
        [
            score_cell(score.value, cuts()),
            grade.map(String::as_str).into(),
            score.low.into(),
            score.high.into(),
        ]
    }
}

/// Writes the table `id,theta,se,answered` to a file, or to standard output. A `grading` adds
/// `score,grade,score_low,score_high`. Where several files use one id for different people, `group` comes last.
pub fn write_scores(
    file: Option<&Path>,
    responses: &Responses,
    scores: &[Score],
    grading: Option<&Grading>,
) -> Result<()> {
    let groups = groups_of_namesakes(responses);
    let mut table = TableWriter::create(file, &header(grading.is_some(), groups.is_some()))?;
    for (row, (id, score @ Score { estimate, answered })) in
        responses.ids().iter().zip(scores.iter().copied()).enumerate()
    {
        let (theta, se) = estimate.map(|estimate| (estimate.theta, estimate.se)).unzip();
        let graded = grading.map(|grading| grading.cells(score));
        let group = groups.map(|groups| Cell::Text(&groups.levels[groups.of_row[row] as usize]));
        let cells = [Cell::Text(id), theta.into(), se.into(), answered.into()];
        table.row(cells.into_iter().chain(graded.into_iter().flatten()).chain(group))?;
    }
    Ok(table.finish()?)
}

/// A scale score to a table's four decimals, which is rounded down where rounding up would reach a cut that it misses.
pub(crate) fn score_cell(score: f32, mut cuts: impl Iterator<Item = f32>) -> Cell<'static> {
    let rounded = (f64::from(score) * 1e4).round_ties_even() / 1e4;
    let passes_cut = cuts.any(|cut| score < cut && cut <= rounded as f32);
    Cell::Number(if passes_cut { rounded - 1e-4 } else { rounded })
}

/// The groups, if ids alone do not tell the examinees apart.
fn groups_of_namesakes(responses: &Responses) -> Option<&Attribute> {
    let mut seen = HashSet::default();
    responses.attribute(GROUP).filter(|_| !responses.ids().iter().all(|id| seen.insert(id)))
}

fn header(is_graded: bool, is_grouped: bool) -> Vec<&'static str> {
    let graded = GRADED_COLUMNS.into_iter().filter(|_| is_graded);
    COLUMNS.into_iter().chain(graded).chain(is_grouped.then_some(GROUP)).collect()
}

/// Whether [`write_scores`] could have written these headings.
pub(crate) fn is_header(found: &[String]) -> bool {
    [false, true]
        .into_iter()
        .any(|is_graded| found == header(is_graded, false) || found == header(is_graded, true))
}
