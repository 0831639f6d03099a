//! A panel's cuts, and the `[grades]` that they make.

use std::ops::RangeInclusive;
use std::path::Path;

use indexmap::IndexSet;
use serde::Serialize;
use thetabox_files::Progress;
use thetabox_files::page::plot::Axis;
use thetabox_files::text::{fold, listed, quoted};
use thetabox_stats::cuts::{Agreement, Decision, Spread};
use thetabox_stats::model::Model;

use crate::exam::{Exam, Grades, ReportingScale};
use crate::{Error, Result};

/// What cuts are stated in.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Metric {
    /// Scale scores.
    Scale {
        /// The scale's mean.
        mean: f64,
        /// Its SD.
        sd: f64,
        /// The mean and SD of θ that those stand for.
        #[serde(skip)]
        population: (f64, f64),
    },
    /// Marks, in an exam with no model.
    Marks {
        /// The marks that `[grades]` is out of, which leave out written questions.
        form: f64,
        /// The marks of all that the panel rated.
        rated: f64,
    },
}

impl Metric {
    pub(crate) fn of(model: &Model, exam: &Exam) -> Result<Self> {
        let ReportingScale { mean, sd } = exam.checked_scale()?;
        let typed = |number: f32| number.to_string().parse().unwrap_or(number.into());
        let population = (model.population.mean.into(), model.population.sd.into());
        Ok(Self::Scale { mean: typed(mean), sd: typed(sd), population })
    }

    pub(super) fn score(&self, theta: f64) -> f64 {
        match *self {
            Self::Scale { mean, sd, population } => mean + sd * (theta - population.0) / population.1,
            Self::Marks { .. } => theta,
        }
    }

    /// The abilities beyond which next to nobody is.
    pub(super) fn reach(&self) -> Option<RangeInclusive<f64>> {
        let Self::Scale { population: (mean, sd), .. } = *self else { return None };
        Some(mean - f64::from(Grades::REACH) * sd..=mean + f64::from(Grades::REACH) * sd)
    }

    /// Enough for a hundredth of an SD, or of a mark.
    pub(super) fn decimals(&self) -> usize {
        match *self {
            Self::Scale { mean, sd, .. } => ReportingScale { mean: mean as f32, sd: sd as f32 }.decimals(),
            Self::Marks { .. } => 2,
        }
    }

    /// An axis with room for these `scores`.
    pub(super) fn axis(&self, scores: impl Iterator<Item = f64> + Clone) -> Axis {
        let (title, margin) = match self {
            Self::Scale { sd, .. } => ("Scale score", 0.2 * sd),
            Self::Marks { rated, .. } => ("Marks", 0.03 * rated),
        };
        Axis(
            title,
            scores.clone().fold(f64::MAX, f64::min) - margin..scores.fold(f64::MIN, f64::max) + margin,
        )
    }

    /// A panel's cut as `[grades]` takes it. It is rounded down where that is a share of other marks, so that the
    /// panel's own total reaches it.
    pub(super) fn entry(&self, cut: f64) -> f64 {
        match *self {
            Self::Marks { form, rated } if form != rated => (1e4 * cut * form / rated + 1e-6).floor() / 1e4,
            _ => cut,
        }
    }
}

/// One panelist in one round.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Panelist {
    /// Their name.
    pub name: String,
    /// Their page, or the total of their ratings in marks.
    pub judgement: f64,
    /// The cut that it stands for.
    pub cut: f64,
}

/// One round for one grade.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Round {
    /// Its number.
    pub round: u32,
    /// The panel's cut, rounded.
    pub cut: f64,
    /// Its standard error, with two or more panelists.
    pub se: Option<f64>,
    /// The SD of the panelists' own cuts.
    pub sd: Option<f64>,
    /// The lowest of those.
    pub lowest: f64,
    /// The highest.
    pub highest: f64,
    /// The share of examinees whose score would reach the cut.
    pub share: Option<f64>,
    /// Who judged.
    pub panelists: Vec<Panelist>,
}

impl Round {
    pub(super) fn new(round: u32, spread: Spread, panelists: Vec<Panelist>, metric: &Metric) -> Self {
        let (cuts, unit) = (panelists.iter().map(|it| it.cut), 10_f64.powi(metric.decimals() as i32));
        let (lowest, highest) = (cuts.clone().fold(f64::MAX, f64::min), cuts.fold(f64::MIN, f64::max));
        let cut = (spread.centre * unit).round() / unit + 0.0;
        Self { round, cut, se: spread.se, sd: spread.sd, lowest, highest, share: None, panelists }
    }
}

/// One grade.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct GradeCut {
    /// Its name.
    pub grade: String,
    /// The round that counts.
    #[serde(flatten)]
    pub adopted: Round,
    /// The shares who would reach a cut one standard error higher, and one lower.
    pub share_range: Option<[f64; 2]>,
    /// How well the cut divides examinees, if there is a model.
    #[serde(flatten)]
    pub decision: Option<Decision>,
    /// Every round.
    pub rounds: Vec<Round>,
}

/// Whom the shares are of.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(tag = "basis", rename_all = "lowercase")]
#[allow(missing_docs, reason = "each field is a count of what it names")]
pub enum Basis {
    /// The model's population, on one form.
    Form { items: usize },
    /// The model's population, on the exam that the rules give.
    Exam { mean_length: f64 },
    /// Real examinees, less those with too few answers for a grade.
    Examinees { examinees: usize, ungraded: usize },
}

/// What all the cuts would do.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Impact {
    /// To whom.
    #[serde(flatten)]
    pub basis: Basis,
    /// With every grade told apart, if there is a model.
    #[serde(flatten)]
    pub agreement: Option<Agreement>,
}

/// The outcome of a standard setting.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Standard {
    /// `bookmark` or `angoff`.
    pub method: &'static str,
    /// The booklet's response probability.
    pub probability: Option<f64>,
    /// The items that were judged.
    pub items: usize,
    /// What the cuts are in.
    #[serde(flatten)]
    pub metric: Metric,
    /// Lowest first.
    pub grades: Vec<GradeCut>,
    /// None if nothing is known of the examinees.
    pub impact: Option<Impact>,
}

impl Standard {
    /// Adopts one `round` for each grade, or else its last. `table` is where the rounds came from.
    pub(crate) fn new(
        probability: Option<f64>,
        items: usize,
        metric: Metric,
        grades: Vec<(String, Vec<Round>)>,
        round: Option<u32>,
        table: &Path,
    ) -> Result<Self> {
        let adopt = |(grade, rounds): (String, Vec<Round>)| {
            let Some(adopted) =
                rounds.iter().rfind(|it| round.is_none_or(|round| it.round == round)).cloned()
            else {
                return Err(Error::file(
                    table,
                    format!("it has no round {} for {}", round.unwrap_or(1), quoted(&grade)),
                ));
            };
            Ok(GradeCut { grade, adopted, share_range: None, decision: None, rounds })
        };
        let mut grades = grades.into_iter().map(adopt).collect::<Result<Vec<_>>>()?;
        grades.sort_by(|one, other| one.adopted.cut.total_cmp(&other.adopted.cut));
        let method = if probability.is_some() { "bookmark" } else { "angoff" };
        Ok(Self { method, probability, items, metric, grades, impact: None })
    }

    /// The `[grades]` section of `exam.toml`.
    pub fn toml(&self) -> String {
        let line = |it: &GradeCut| {
            let is_bare = it.grade.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
            // A JSON string is a TOML string too.
            let key = if is_bare { it.grade.clone() } else { serde_json::json!(it.grade).to_string() };
            format!("{key} = {}\n", self.metric.entry(it.adopted.cut))
        };
        let unit = match self.metric {
            Metric::Scale { mean, sd, .. } => format!("on the scale with mean {mean} and SD {sd}"),
            Metric::Marks { form, rated } if form != rated => {
                format!("in marks out of {form}, without the written questions")
            }
            Metric::Marks { form, .. } => format!("in marks out of {form}"),
        };
        format!("[grades]  # {unit}\n{}", String::from_iter(self.grades.iter().map(line)))
    }

    /// `exam` with these grades, which are refused unless its file would accept them.
    pub(crate) fn applied_to(&self, exam: &Exam) -> Result<Exam> {
        let exam = Exam { grades: Exam::parse(&self.toml())?.grades, ..exam.clone() };
        Grades::of(
            &exam,
            if let Metric::Marks { form, .. } = self.metric { Some(form as f32) } else { None },
        )?;
        Ok(exam)
    }

    /// Names what could be a slip in the table, or would change in `exam` unasked.
    pub(crate) fn note_doubts(&self, exam: &Exam, progress: Progress<'_>) {
        let note = |names: String, text: &str| {
            if !names.is_empty() {
                progress.note(&format!("{names}: {text}"));
            }
        };
        let cut_of = |grade: &GradeCut, name: &str| {
            grade.adopted.panelists.iter().find(|it| it.name == name).map(|it| it.cut)
        };
        let rounds = self.grades.iter().flat_map(|grade| &grade.rounds);
        let everyone: IndexSet<&str> = rounds.flat_map(|it| &it.panelists).map(|it| &*it.name).collect();
        for grade in &self.grades {
            let (name, round) = (quoted(&grade.grade), grade.adopted.round);
            let absent = everyone.iter().filter(|name| cut_of(grade, name).is_none());
            note(listed(absent), &format!("no judgement for {name} in round {round}, so not in its cut"));
        }
        let stated =
            |grade: &GradeCut| exam.grades.iter().find(|it| fold(it.0) == fold(&grade.grade)).map(|it| *it.1);
        for [lower, higher] in self.grades.array_windows() {
            let (low, high) = (quoted(&lower.grade), quoted(&higher.grade));
            let is_reversed =
                |name: &&&str| cut_of(lower, name).zip(cut_of(higher, name)).is_some_and(|it| it.0 > it.1);
            note(
                listed(everyone.iter().filter(is_reversed)),
                &format!("put {low} above {high}, unlike the panel"),
            );
            if stated(lower).zip(stated(higher)).is_some_and(|(low, high)| low > high) {
                progress.note(&format!("the panel put {high} above {low}, unlike the exam's rules"));
            }
        }
        let is_set = |name: &&String| self.grades.iter().any(|it| fold(&it.grade) == fold(name));
        note(
            listed(exam.grades.keys().filter(|it| !is_set(it))),
            "a grade of the exam that the panel did not set",
        );
        let new = self.grades.iter().filter(|it| !exam.grades.is_empty() && stated(it).is_none());
        note(listed(new.map(|it| &it.grade)), "taken for a grade, though the exam has none of that name");
        let alone = self.grades.iter().filter(|it| it.adopted.se.is_none());
        note(listed(alone.map(|it| &it.grade)), "set by one panelist, so it has no spread or standard error");
    }
}
