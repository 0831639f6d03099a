//! The table of scores, on an exam's scale and with its grades if there is one.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use thetabox_core::format::Scale;
use thetabox_files::tables::{Cell, TableWriter};
use thetabox_files::text::fold;
use thetabox_stats::model::{Model, ModelItem};
use thetabox_stats::responses::{Attribute, Coding, Ids, Responses};
use thetabox_stats::score::Score;

use crate::Result;
use crate::exam::{Exam, Grades, ReportingScale, Stop};
use crate::roster::distinct_headings;

const COLUMNS: [&str; 4] = ["id", "theta", "se", "answered"];
const GRADED_COLUMNS: [&str; 4] = ["score", "grade", "score_low", "score_high"];
const GROUP: &str = Attribute::GROUP;
/// Goes before the heading of a person's column that is named like one of the table's own.
pub(crate) const OTHER_PREFIX: &str = "person_";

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
    pub(crate) scale: Scale,
    pub(crate) grades: Grades,
    pub(crate) least_answers: usize,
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
    let people = Vec::from_iter(groups_of_namesakes(responses).cloned());
    ScoreTable { ids: responses.ids(), scores, grading, people: &people }.write(file)
}

/// Scores, with what else is known of each examinee.
pub(crate) struct ScoreTable<'t> {
    pub ids: &'t Ids,
    pub scores: &'t [Score],
    pub grading: Option<&'t Grading>,
    pub people: &'t [Attribute],
}

impl ScoreTable<'_> {
    pub fn header(&self) -> Vec<String> {
        let own = [COLUMNS, GRADED_COLUMNS].concat();
        let people = distinct_headings(&own, self.people.iter().map(|column| &*column.name), OTHER_PREFIX);
        let own = if self.grading.is_some() { &own[..] } else { &COLUMNS };
        own.iter().map(|&heading| heading.into()).chain(people).collect()
    }

    /// The headings that an earlier table may have without anything being lost. Grades follow from the abilities.
    pub fn replaceable_columns(&self) -> Vec<String> {
        self.header().into_iter().chain(GRADED_COLUMNS.into_iter().chain([GROUP]).map(Into::into)).collect()
    }

    pub fn write(&self, file: Option<&Path>) -> Result<()> {
        let mut table = TableWriter::create(file, &self.header())?;
        for (row, (id, &score)) in self.ids.iter().zip(self.scores).enumerate() {
            let (theta, se) = score.estimate.map(|estimate| (estimate.theta, estimate.se)).unzip();
            let graded = self.grading.map(|grading| grading.cells(score));
            let person = self.people.iter().map(|column| Cell::Text(column.value(row)));
            let cells = [Cell::Text(id), theta.into(), se.into(), score.answered.into()];
            table.row(cells.into_iter().chain(graded.into_iter().flatten()).chain(person))?;
        }
        Ok(table.finish()?)
    }
}

/// The columns about the examinees in the tables at `paths`. Several files with no groups are each one, which is worth
/// a column only to tell namesakes apart.
pub(crate) fn own_columns(responses: &Responses, paths: &[PathBuf]) -> Vec<Attribute> {
    let is_file = |level: &String| {
        paths.iter().any(|path| path == Path::new(level) || path.file_stem() == Some(level.as_ref()))
    };
    let is_kept = |column: &&Attribute| match &*column.name {
        Attribute::FORM => false,
        GROUP if paths.len() > 1 && column.levels.iter().all(is_file) => {
            groups_of_namesakes(responses).is_some()
        }
        _ => true,
    };
    let mut columns: Vec<_> = responses.attributes().iter().filter(is_kept).cloned().collect();
    columns.sort_by_key(|column| fold(&column.name) == GROUP);
    columns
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

/// Whether a [`ScoreTable`] could have these headings.
pub(crate) fn is_header(found: &[String]) -> bool {
    found.iter().take(COLUMNS.len()).eq(COLUMNS)
}
