//! The examinees whom cuts are tried on, and what the cuts do to them.

use std::path::Path;

use foldhash::HashSet;
use rayon::prelude::*;
use thetabox_core::format::Scale;
use thetabox_core::{Bank, Estimate};
use thetabox_files::Progress;
use thetabox_files::tables::{Sought, Table};
use thetabox_numeric::random::generator;
use thetabox_stats::cuts::{Agreement, Decision, Retest, SIMULATED_EXAMINEES};
use thetabox_stats::model::Model;
use thetabox_stats::responses::Responses;

use super::standard::Metric;
use super::{Basis, CutsNote, Impact, Rated, Standard};
use crate::collect::least_hundredths;
use crate::error::CutsError;
use crate::exam::{Exam, Stop};
use crate::pack::pack;
use crate::questions::ItemSheet;
use crate::scores::Grading;
use crate::simulate::{Abilities, Examinee};
use crate::{Error, Result};

pub(crate) struct Cohort {
    basis: Basis,
    /// In rising order: scale scores, or hundredths of a mark.
    scores: Vec<f32>,
    /// In scale scores. It is empty if there is no model.
    retests: Vec<Retest>,
    /// With no model, the hundredths of a mark that the scores are out of.
    out_of: usize,
}

impl Cohort {
    /// Those who gave these `responses`, scored as `score` scores them under `exam`.
    pub fn of_responses(
        model: &Model,
        responses: &Responses,
        exam: &Exam,
        progress: Progress<'_>,
    ) -> Result<Self> {
        let least = Grading::new(model, exam)?.least_answers;
        let (retests, examinees) =
            Retest::of_responses(model, responses, least, exam.scoring.method, progress)?;
        Self::new(
            Basis::Examinees { examinees, ungraded: responses.examinees() - examinees },
            retests,
            model,
            exam,
        )
    }

    /// The model's population. It sits the exam as a kiosk would give it if the rules choose questions, and else
    /// answers every item that any `sheet` has.
    pub fn of_population(
        model: &Model,
        sheet: Option<&ItemSheet>,
        exam: &Exam,
        progress: Progress<'_>,
    ) -> Result<Self> {
        let population = Abilities::of(model.population.prior()?);
        let share = |number| (number as f32 + 0.5) / SIMULATED_EXAMINEES as f32;
        let abilities: Vec<f32> = (0..SIMULATED_EXAMINEES).map(|it| population.quantile(share(it))).collect();
        if chooses_questions(exam) {
            let packed = pack(Some(model), sheet, exam, progress)?;
            let (retests, mean_length) = sittings(&Bank::open(&packed.bytes)?, &abilities, progress)?;
            return Self::new(Basis::Exam { mean_length }, retests, model, exam);
        }
        let asked = sheet
            .map(|it| HashSet::from_iter(it.items.iter().filter(|row| !row.pretest).map(|row| &row.name)));
        let counts = |&at: &usize| {
            let known = &model.items[at];
            known.scoring_curve().is_some()
                && asked.as_ref().is_none_or(|asked| asked.contains(&known.item.name))
        };
        let items: Vec<usize> = (0..model.items.len()).filter(counts).collect();
        if items.len() < Grading::new(model, exam)?.least_answers {
            return Err(CutsError::NobodyGraded.into());
        }
        progress.note(&CutsNote::WholeForm(items.len()));
        let retests = Retest::of_form(model, &items, &abilities, exam.scoring.method, progress)?;
        Self::new(Basis::Form { items: items.len() }, retests, model, exam)
    }

    fn new(basis: Basis, mut retests: Vec<Retest>, model: &Model, exam: &Exam) -> Result<Self> {
        if retests.is_empty() {
            return Err(CutsError::NobodyGraded.into());
        }
        // The core's own arithmetic, so that a score at a cut falls on the same side as in a table of scores.
        let reporting = exam.checked_scale()?;
        let scale = Scale::new(&model.population.prior()?, reporting.mean, reporting.sd);
        for theta in retests.iter_mut().flat_map(|it| [&mut it.truth, &mut it.first, &mut it.second]) {
            *theta = scale.score(Estimate { theta: *theta, se: 0.0 }).value;
        }
        let mut scores: Vec<f32> = retests.iter().map(|retest| retest.first).collect();
        scores.sort_unstable_by(f32::total_cmp);
        Ok(Self { basis, scores, retests, out_of: 0 })
    }

    /// The sittings that count in a table of scores from an exam of these `items`, with no model.
    pub fn of_marks(path: &Path, items: &Rated<'_>, progress: Progress<'_>) -> Result<Self> {
        let table = Table::open(path, Sought { headings: &["score"], ..Sought::noting(progress) })?;
        let score = table.require("score")?;
        let [theta, counts, flags, written, answered, stop_reason] =
            ["theta", "counts", "flags", "written", "answered", "stop_reason"]
                .map(|name| table.column(name).unwrap_or(usize::MAX));
        let out_of = items.full_marks(table.rows().any(|row| !row.text(written).is_empty()));
        let questions = items.items.values().filter(|item| !item.is_written).count() as f64;
        let (mut scores, mut ungraded) = (Vec::new(), 0);
        for row in table.rows().filter(|row| counts == usize::MAX || row.text(counts) == "yes") {
            match row.number(score)? {
                _ if !row.text(theta).is_empty() => {
                    return Err(row
                        .error(theta, "these scores are from a model, and the cuts are in marks")
                        .into());
                }
                _ if row.text(stop_reason) == "length"
                    && row.number(answered)?.is_some_and(|it| it != questions) =>
                {
                    let fault = format!(
                        "these scores are not of the {questions} questions that were rated; was one dropped?"
                    );
                    return Err(row.error(answered, fault).into());
                }
                Some(marks) if !(0.0..=out_of).contains(&marks) => {
                    return Err(row.error(score, format!("{marks} is not a mark from 0 to {out_of}")).into());
                }
                Some(marks) if !row.text(flags).contains("incomplete") => {
                    scores.push((100.0 * marks).round() as f32)
                }
                _ => ungraded += 1,
            }
        }
        if scores.is_empty() {
            return Err(Error::in_file(path, CutsError::NobodyGraded));
        }
        scores.sort_unstable_by(f32::total_cmp);
        let (basis, out_of) =
            (Basis::Examinees { examinees: scores.len(), ungraded }, (100.0 * out_of).round() as usize);
        Ok(Self { basis, scores, retests: Vec::new(), out_of })
    }

    /// The share whose score reaches a panel's `cut`.
    pub(super) fn share(&self, cut: f64, metric: &Metric) -> f64 {
        let entry = metric.entry(cut) as f32;
        let least = match metric {
            Metric::Scale { .. } => entry,
            Metric::Marks { form, .. } => {
                least_hundredths(entry, (100.0 * form).round() as usize, self.out_of) as f32
            }
        };
        (self.scores.len() - self.scores.partition_point(|&score| score < least)) as f64
            / self.scores.len() as f64
    }

    /// Fills in the shares and the accuracy of a standard.
    pub fn try_out(&self, standard: &mut Standard) {
        let (metric, has_model) = (standard.metric, !self.retests.is_empty());
        for grade in &mut standard.grades {
            for round in grade.rounds.iter_mut().chain([&mut grade.adopted]) {
                round.share = Some(self.share(round.cut, &metric));
            }
            let cut = grade.adopted.cut;
            grade.share_range =
                grade.adopted.se.map(|se| [cut + se, cut - se].map(|it| self.share(it, &metric)));
            grade.decision = has_model.then(|| Decision::of(&self.retests, cut as f32));
        }
        let cuts: Vec<f32> = standard.grades.iter().map(|grade| grade.adopted.cut as f32).collect();
        let agreement = has_model.then(|| Agreement::of(&self.retests, &cuts));
        standard.impact = Some(Impact { basis: self.basis, agreement });
    }
}

/// Rules that say only how to score are also those of a test that everyone sits whole.
fn chooses_questions(exam: &Exam) -> bool {
    Stop { min_items: None, ..exam.stop.clone() } != Stop::default()
        || exam.selection.rule.is_some()
        || exam.exposure != Default::default()
        || exam.passages != Default::default()
        || !(exam.topics.is_empty() && exam.draw.is_empty())
}

/// Two sittings for each ability, and their mean number of scored questions.
fn sittings(bank: &Bank<'_>, abilities: &[f32], progress: Progress<'_>) -> Result<(Vec<Retest>, f64)> {
    let task = progress.task("Simulating", Some(abilities.len() as u64));
    let retest = |(number, &theta): (usize, &f32)| {
        task.advance(1)?;
        let (examinee, random) = (Examinee { theta, scores: None }, &mut generator(1, number as u64));
        let (mut first, mut second) = (examinee.sit(bank, random)?, examinee.sit(bank, random)?);
        let length = first.answers().iter().filter(|answer| bank.is_scored(answer.item)).count();
        let (first, second) = (first.outcome()?.estimate.theta, second.outcome()?.estimate.theta);
        Ok((Retest { truth: theta, first, second }, length))
    };
    let (retests, lengths): (Vec<_>, Vec<usize>) =
        abilities.par_iter().enumerate().map(retest).collect::<Result<Vec<_>>>()?.into_iter().unzip();
    Ok((retests, lengths.iter().sum::<usize>() as f64 / abilities.len() as f64))
}
