//! From responses to what each group can do.

use std::path::PathBuf;

use foldhash::HashSet;
use thetabox_files::disk::write_file;
use thetabox_files::outputs::{Output, check_outputs};
use thetabox_files::text::{counted, fold, listed};
use thetabox_files::{Notebook, Progress};
use thetabox_stats::groups::Growth;
use thetabox_stats::link::{Occasion, link_error};
use thetabox_stats::model::Model;
use thetabox_stats::responses::Responses;
use thetabox_stats::score::{Score, score};

use super::ResponseFiles;
use super::inputs::{PAGE, file_name, require_ids};
use crate::error::{ResponsesError, SummaryError};
use crate::exam::Exam;
use crate::growth::pair_people;
use crate::responses::ReadOptions;
use crate::roster::{Roster, names_in};
use crate::summary::design::{Design, designs};
use crate::summary::tables::{self, Examinees};
use crate::summary::{Figures, GroupFigures, NOTABLE_BORROWING, Page, Reporting};
use crate::{Error, Result};

const MOST_DRAWS: u32 = 100;

/// What to do.
#[derive(Debug, Clone)]
pub struct Request {
    /// The model.
    pub model: PathBuf,
    /// The responses, and any tables of marks.
    pub responses: ResponseFiles,
    /// The columns that divide the examinees, the outermost first. They are in the roster or the responses.
    pub by: Vec<String>,
    /// The column that says how many people each examinee stands for.
    pub weight: Option<String>,
    /// A table of ids, with columns that describe the examinees.
    pub roster: Option<PathBuf>,
    /// The rules that give a scale and grades.
    pub exam: Option<PathBuf>,
    /// The responses to an earlier exam, which are read as the others are.
    pub before: Vec<PathBuf>,
    /// The model of that exam, if it has its own.
    pub before_model: Option<PathBuf>,
    /// Where the table of groups goes.
    pub table: Option<PathBuf>,
    /// Where the report with plots goes.
    pub page: Option<PathBuf>,
    /// The page shows no group with fewer examinees.
    pub min_size: usize,
    /// Where each examinee's growth goes.
    pub growth: Option<PathBuf>,
    /// Where each examinee's plausible values go.
    pub plausible_values: Option<PathBuf>,
    /// How many each gets.
    pub draws: u32,
    /// The same seed gives the same plausible values.
    pub seed: u64,
}

impl Default for Request {
    fn default() -> Self {
        Self {
            model: PathBuf::new(),
            responses: ResponseFiles::default(),
            by: Vec::new(),
            weight: None,
            roster: None,
            exam: None,
            before: Vec::new(),
            before_model: None,
            table: None,
            page: None,
            min_size: 10,
            growth: None,
            plausible_values: None,
            draws: 10,
            seed: 1,
        }
    }
}

/// What was done.
#[derive(Debug)]
pub struct Report {
    /// Every group's figures.
    pub figures: Figures,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// The earlier exam.
struct Before {
    model: Model,
    responses: Responses,
    link_error: f64,
    /// For each row of the later responses, the same examinee's row here.
    rows: Vec<Option<usize>>,
}

/// Estimates every group, and writes the tables and the page that were asked for.
pub fn run(request: &Request, progress: Progress<'_>) -> Result<Report> {
    let notebook = Notebook::new(progress);
    let progress = notebook.progress();
    request.check()?;
    let outputs = [
        (request.page.as_deref(), PAGE),
        (request.table.as_deref(), Output::TableWith(tables::is_of_groups)),
        (request.growth.as_deref(), Output::TableWith(tables::is_of_growth)),
        (request.plausible_values.as_deref(), Output::TableWith(tables::is_of_plausible_values)),
    ];
    let others = [&request.roster, &request.exam, &request.before_model].into_iter().flatten();
    let earlier = check_outputs(
        &outputs,
        request.responses.inputs().chain([&request.model]).chain(&request.before).chain(others),
    )?;
    let model = &Model::load(&request.model)?;
    let exam = request.exam.as_deref().map(Exam::read).transpose()?.unwrap_or_default();
    let reporting = &Reporting::new(&model.population, &exam)?;
    let roster =
        request.roster.as_deref().map(|path| Roster::read_for_results(path, progress)).transpose()?;
    let (roster, columns) = (roster.as_ref(), Vec::from_iter(request.columns().cloned()));
    let lenient = ReadOptions {
        optional_attributes: columns.clone(),
        person_columns: !request.before.is_empty(),
        ..request.responses.reader(progress)?
    };
    let reader =
        ReadOptions { attributes: if roster.is_none() { columns } else { Vec::new() }, ..lenient.clone() };
    let responses = &model.read_responses(&request.responses.paths, &reader)?;
    progress.status(&responses.summary());
    if roster.is_some() || request.growth.is_some() {
        require_ids(responses)?;
    }
    earlier.check_examinees(responses.ids().iter())?;
    let now = Occasion { model, responses };
    let before =
        (!request.before.is_empty()).then(|| Before::read(request, now, roster, &lenient)).transpose()?;

    let paired = before.as_ref().map(|before| (&before.responses, &before.rows[..]));
    let designs = designs(&request.by, request.weight.as_ref(), responses, roster, paired, progress)?;
    let Design { by, weights } = &designs[0];
    let summary = &designs[0].summarise(now, reporting, "", progress)?;
    let old = before
        .as_ref()
        .map(|before| designs[1].summarise(before.occasion(), reporting, "earlier ", progress))
        .transpose()?;
    let growth = before
        .as_ref()
        .zip(old.as_ref())
        .map(|(before, old)| summary.growth_since(old, &before.rows, before.link_error));
    let figures = reporting.figures(by, summary, old.as_ref().zip(growth.as_deref()));
    note_groups(&figures, growth.as_deref(), progress);
    let scores = match before.as_ref().filter(|_| request.growth.is_some()) {
        Some(before) => Some((before.scores_beside(now, &exam, progress)?, before.link_error)),
        None => None,
    };

    let examinees = Examinees { ids: responses.ids(), by, roster };
    let headers = [
        (&request.table, tables::groups_header(&figures, weights.is_some())),
        (&request.growth, examinees.growth_header()),
        (&request.plausible_values, examinees.values_header(MOST_DRAWS as usize, weights.is_some())),
    ];
    for (file, header) in headers {
        file.iter().try_for_each(|file| earlier.check_columns(file, &header))?;
    }
    progress.check()?;
    if let Some(file) = &request.page {
        let sources =
            request.responses.paths.iter().map(|path| file_name(path)).collect::<Vec<_>>().join(", ");
        let page = Page {
            title: &exam.title,
            sources: &format!("{} on {sources}", file_name(&request.model)),
            figures: &figures,
            summary,
            before: old.as_ref(),
            reporting,
            is_weighted: weights.is_some(),
            min_size: request.min_size,
        };
        write_file(file, page.to_html()?.as_bytes())?;
    }
    if let Some((file, (scores, link_error))) = request.growth.as_ref().zip(scores) {
        examinees.write_growth(file, &scores, link_error, reporting)?;
    }
    if let Some(file) = &request.plausible_values {
        let draws: Vec<_> =
            (0..request.draws).map(|draw| summary.plausible_values(request.seed, draw)).collect();
        examinees.write_plausible_values(file, &draws, weights.as_deref(), reporting)?;
    }
    request.table.iter().try_for_each(|file| tables::write_groups(file, &figures, weights.is_some()))?;
    Ok(Report { figures, notes: notebook.notes() })
}

impl Request {
    fn columns(&self) -> impl Iterator<Item = &String> {
        self.by.iter().chain(&self.weight)
    }

    fn check(&self) -> Result<(), SummaryError> {
        let mut seen = HashSet::default();
        match self.columns().find(|column| !seen.insert(fold(column.trim()))) {
            Some(column) => Err(SummaryError::ColumnTwice(column.clone())),
            _ if self.before.is_empty() && (self.growth.is_some() || self.before_model.is_some()) => {
                Err(SummaryError::NothingBefore)
            }
            _ if !(1..=MOST_DRAWS).contains(&self.draws) => {
                Err(SummaryError::Draws { draws: self.draws, most: MOST_DRAWS })
            }
            _ => Ok(()),
        }
    }
}

impl Before {
    fn read(
        request: &Request,
        now: Occasion<'_>,
        roster: Option<&Roster>,
        reader: &ReadOptions<'_>,
    ) -> Result<Self> {
        let own_model = request.before_model.as_deref().map(Model::load).transpose()?;
        let model = own_model.unwrap_or_else(|| now.model.clone());
        let responses = model.read_responses(&request.before, reader).map_err(|error| match &error {
            Error::At { place, cause }
                if request.before_model.is_none()
                    && let Error::Responses(ResponsesError::UnknownItem { item, .. }) = &**cause =>
            {
                Error::at(place.clone(), SummaryError::EarlierItemUnknown(item.clone()))
            }
            _ => error,
        })?;
        reader.progress.status(&format!("Before: {}", responses.summary()));
        let link_error = link_error(Occasion { model: &model, responses: &responses }, now)?;
        if request.roster.is_some() || request.growth.is_some() {
            require_ids(&responses)?;
        }
        let [old_ids, ids] = [&responses, now.responses].map(|it| it.ids().iter().collect::<Vec<_>>());
        let is_numbered = responses.file_without_ids().or(now.responses.file_without_ids()).is_some();
        let ids = [if is_numbered { &[][..] } else { &old_ids }, &ids];
        let rows =
            pair_people(ids, [&names_in(&responses), &names_in(now.responses)], roster, reader.progress);
        Ok(Self { rows, model, responses, link_error })
    }

    fn occasion(&self) -> Occasion<'_> {
        Occasion { model: &self.model, responses: &self.responses }
    }

    /// Each later examinee's score then and now.
    fn scores_beside(
        &self,
        now: Occasion<'_>,
        exam: &Exam,
        progress: Progress<'_>,
    ) -> Result<Vec<[Score; 2]>> {
        let old = score(&self.model, &self.responses, exam.scoring.method, progress)?;
        let new = score(now.model, now.responses, exam.scoring.method, progress)?;
        let unpaired = self.rows.iter().filter(|row| row.is_none()).count();
        if unpaired > 0 {
            progress.note(&format!(
                "no growth for {} whose id is not in the earlier responses",
                counted(unpaired, "examinee")
            ));
        }
        Ok(self
            .rows
            .iter()
            .zip(new)
            .map(|(row, new)| [row.map(|row| old[row]).unwrap_or_default(), new])
            .collect())
    }
}

fn note_groups(figures: &Figures, growth: Option<&[Option<Growth>]>, progress: Progress<'_>) {
    let borrowing = figures.groups[1..].iter().filter(|group| group.borrowed >= NOTABLE_BORROWING).count();
    if borrowing > 0 {
        progress.note(&format!(
            "{} with few answers borrowed {:.0}% or more of their mean from the groups around them",
            counted(borrowing, "group"),
            100.0 * NOTABLE_BORROWING
        ));
    }
    let beyond = Vec::from_iter(
        figures.groups.iter().filter(|group| group.beyond_exam.is_some()).map(GroupFigures::name),
    );
    if !beyond.is_empty() {
        progress.note(&format!(
            "most examinees got every answer right, or every one wrong, so the exam cannot measure these groups: {}",
            listed(beyond)
        ));
    }
    if let GroupFigures { n, before: Some(before), .. } = &figures.groups[0]
        && 2 * before.n_both < before.n.max(*n)
    {
        progress.note(&format!(
            "only {} sat both exams, of {} before and {} now, so growth compares mostly different people",
            before.n_both, before.n, n
        ));
    }
    let new = figures.groups.iter().zip(growth.unwrap_or_default()).filter(|(_, growth)| growth.is_none());
    let new: Vec<String> = new.map(|(group, _)| group.labels.join(" ")).collect();
    if !new.is_empty() {
        progress.note(&format!(
            "no growth for {} that the earlier exam does not have: {}",
            counted(new.len(), "group"),
            listed(new)
        ));
    }
}
