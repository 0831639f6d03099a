//! The table of scores, on an exam's scale and with its grades if there is one.

use std::path::Path;

use foldhash::HashSet;
use thetabox_core::Bank;

use super::Score;
use crate::model::Model;
use crate::pack::{Exam, Exposure, Share, Stop, pack};
use crate::tables::{Attribute, Cell, Responses, TableWriter};
use crate::{Progress, Result};

const COLUMNS: [&str; 4] = ["id", "theta", "se", "answered"];
const GRADED_COLUMNS: [&str; 4] = ["score", "grade", "score_low", "score_high"];
const GROUP: &str = Attribute::GROUP;

/// An exam's scale and grades, for answers that were not given on a kiosk.
///
/// ```
/// use thetabox::pack::Exam;
/// use thetabox::score::Grading;
/// # let (model, _) = thetabox::synthetic::sample();
///
/// assert!(Grading::new(&model, &Exam::parse("[grades]\npass = 450")?).is_ok());
/// assert!(Grading::new(&model, &Exam::parse("[grades]\npass = 12")?).is_err());
/// # Ok::<(), thetabox::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Grading {
    /// A bank with no questions, so that the core scales and grades exactly as it does on a kiosk.
    bank: Vec<u8>,
    least_answers: usize,
}

impl Grading {
    /// Takes `[scale]`, `[grades]` and `min_items` from `exam`, and refuses grades that do not fit the scale.
    pub fn new(model: &Model, exam: &Exam) -> Result<Self> {
        let uncapped = Some(Share(1.0));
        let reporting = Exam {
            scale: exam.scale,
            grades: exam.grades.clone(),
            exposure: Exposure { max_rate: uncapped, band_rate: uncapped, ..Exposure::default() },
            ..Exam::default()
        };
        let bank = pack(Some(model), None, &reporting, Progress::Hidden)?.bytes;
        let Stop { min_items, max_items, .. } = exam.stop;
        let usual = Bank::open(&bank)?.rules().min_items.min(max_items.unwrap_or(u16::MAX));
        Ok(Self { bank, least_answers: min_items.unwrap_or(usual).into() })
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
    let bank = grading.map(|grading| Bank::open(&grading.bank)).transpose()?;
    let groups = groups_of_namesakes(responses);
    let mut table = TableWriter::create(file, &header(bank.is_some(), groups.is_some()))?;
    for (row, (id, &Score { estimate, answered })) in responses.ids().iter().zip(scores).enumerate() {
        let (theta, se) = estimate.map(|estimate| (estimate.theta, estimate.se)).unzip();
        let graded = bank.as_ref().zip(grading).map(|(bank, grading)| {
            let score = estimate.map(|estimate| bank.scale_score(estimate));
            let grade = estimate.filter(|_| answered >= grading.least_answers).and_then(|it| bank.grade(it));
            [
                score.map(|score| score_cell(bank, score.value)).into(),
                grade.map(|grade| grade.name).into(),
                score.map(|score| score.low).into(),
                score.map(|score| score.high).into(),
            ]
        });
        let group = groups.map(|groups| Cell::Text(&groups.levels[groups.of_row[row] as usize]));
        let cells = [Cell::Text(id), theta.into(), se.into(), answered.into()];
        table.row(cells.into_iter().chain(graded.into_iter().flatten()).chain(group))?;
    }
    table.finish()
}

/// A scale score to a table's four decimals, which is rounded down where rounding up would reach a cut that it misses.
pub(crate) fn score_cell(bank: &Bank<'_>, score: f32) -> Cell<'static> {
    let rounded = (f64::from(score) * 1e4).round_ties_even() / 1e4;
    let passes_cut = bank.grades().filter_map(|(_, cut)| cut).any(|cut| score < cut && cut <= rounded as f32);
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
