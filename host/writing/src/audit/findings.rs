//! The ranked list.

use std::fmt;
use std::path::Path;

use serde::Serialize;
use thetabox_files::Result;
use thetabox_files::tables::{Cell, TableWriter};
use thetabox_files::text::counted;

use super::graded::{Graded, Verdict, is_blank};
use super::{Answer, Flag, Method, Options, Question};

/// What the audit makes of one answer.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Finding<'a> {
    /// The question.
    pub question: &'a Question,
    /// The answer, with its mark.
    pub answer: &'a Answer,
    /// From 0 to 1; `None` if it has no mark. By the default method, the chance that the mark is a slip.
    pub suspicion: Option<f64>,
    /// The mark that it likeliest deserves if this one is wrong.
    pub rival_mark: Option<f32>,
    /// Whether it is picked for a second look.
    pub flagged: bool,
}

/// The result of [`audit`](super::audit).
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Audit<'a> {
    /// One for each answer, most suspect first. Unmarked answers come last.
    pub findings: Vec<Finding<'a>>,
    /// Its figures.
    pub summary: Summary,
}

/// An audit in figures.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The method used.
    pub method: Method,
    /// The number of questions.
    pub questions: usize,
    /// The number of answers, marked or not.
    pub answers: usize,
    /// The number with no mark.
    pub unmarked: usize,
    /// The number flagged.
    pub flagged: usize,
    /// The share of written answers whose marks seem to be slips. Only the default method estimates it.
    pub slip_rate: Option<f64>,
    /// How many of the flagged marks are expected to be slips, by the default method.
    pub expected_slips: Option<f64>,
}

/// The figures in a sentence.
impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (answers, questions) = (counted(self.answers, "answer"), counted(self.questions, "question"));
        write!(out, "{answers} to {questions}; {} flagged", counted(self.flagged, "mark"))?;
        if let Some(slips) = self.expected_slips.filter(|_| self.flagged > 0) {
            write!(out, ", with about {} expected among them", counted(slips.round() as usize, "slip"))?;
        }
        if self.unmarked > 0 {
            write!(out, "; {} not marked yet", counted(self.unmarked, "answer"))?;
        }
        out.write_str(".")
    }
}

impl<'a> Audit<'a> {
    /// The header of [`write`](Self::write).
    pub const COLUMNS: [&'static str; 5] = ["id", "question", "mark", "suspicion", "flagged"];

    pub(super) fn new(
        questions: &[Graded<'a>],
        verdicts: Vec<Vec<Verdict>>,
        slip_rate: Option<f64>,
        options: &Options<'_>,
    ) -> Self {
        let mut findings: Vec<_> = questions.iter().zip(verdicts).flat_map(findings).collect();
        let order = |finding: &Finding<'_>| finding.suspicion.unwrap_or(-1.0);
        findings.sort_by(|a, b| order(b).total_cmp(&order(a)));
        for (rank, finding) in findings.iter_mut().enumerate() {
            finding.flagged = finding.suspicion.is_some_and(|suspicion| match options.flag {
                Flag::ByMethod => finding.flagged,
                Flag::Top(count) => rank < count,
                Flag::AtLeast(least) => suspicion >= least,
            });
        }
        let flagged =
            || findings.iter().filter(|finding| finding.flagged).filter_map(|finding| finding.suspicion);
        let summary = Summary {
            method: options.method,
            questions: questions.len(),
            answers: findings.len(),
            unmarked: findings.iter().filter(|finding| finding.suspicion.is_none()).count(),
            flagged: flagged().count(),
            slip_rate,
            expected_slips: slip_rate.map(|_| flagged().fold(0.0, |sum, suspicion| sum + suspicion)),
        };
        Self { findings, summary }
    }

    /// The findings that are picked for a second look.
    pub fn flagged(&self) -> impl Iterator<Item = &Finding<'a>> {
        self.findings.iter().filter(|finding| finding.flagged)
    }

    /// Writes a row for each finding to a file, or to standard output.
    pub fn write(&self, file: Option<&Path>) -> Result<()> {
        let mut table = TableWriter::create(file, &Self::COLUMNS)?;
        for finding in &self.findings {
            table.row([
                Cell::Text(&finding.answer.id),
                Cell::Text(&finding.question.name),
                finding.answer.mark.map_or(Cell::Empty, Cell::Exact),
                finding.suspicion.into(),
                Cell::Integer(finding.flagged.into()),
            ])?;
        }
        table.finish()
    }
}

fn findings<'a>((graded, verdicts): (&Graded<'a>, Vec<Verdict>)) -> Vec<Finding<'a>> {
    let (question, no_credit) = (graded.question, graded.marks[0]);
    // No method sees a blank: any credit for one is a slip.
    let by_rule = |answer: &'a Answer| {
        let credited = answer.mark.filter(|_| is_blank(&answer.text)).map(|mark| mark > no_credit);
        let flagged = credited == Some(true);
        Finding {
            question,
            answer,
            suspicion: credited.map(f64::from),
            rival_mark: flagged.then_some(no_credit),
            flagged,
        }
    };
    let mut findings: Vec<_> = question.answers.iter().map(by_rule).collect();
    for ((&position, &grade), verdict) in graded.positions.iter().zip(&graded.grades).zip(verdicts) {
        findings[position] = Finding {
            suspicion: Some(verdict.suspicion),
            rival_mark: (verdict.rival != grade).then(|| graded.marks[verdict.rival]),
            flagged: verdict.flagged,
            ..findings[position]
        };
    }
    findings
}
