//! A model from a table of item parameters.

use foldhash::{HashMap, HashSet};
use thetabox_core::ModelKind;
use thetabox_core::format::CalibrationError;
use thetabox_files::tables::{Table, TableRow, UnusedColumns};
use thetabox_files::text::quoted;
use thetabox_stats::model::{Flag, Model, ModelItem, Parameters, Population, StandardErrors};
use thetabox_stats::responses::{Coding, Item, Reading, option_position};

use super::layout::{Layout, optional};
use super::{Dialect, ImportOptions, names, stated_models, testlets};
use crate::error::ParametersError;
use crate::{Error, Note, Result};

/// Converts a table of parameters to thetabox's metric.
///
/// ```
/// use thetabox_office::exchange::{Dialect, ImportOptions, import};
/// use thetabox_files::tables::Table;
///
/// let table = Table::parse("mirt.csv", b"item,a1,d,g,u\nq1,2,1,0,1\n")?;
/// let model = import(&table, &ImportOptions { from: Dialect::Mirt, ..ImportOptions::default() })?;
/// assert_eq!(model.items[0].curve().unwrap().difficulty(), -0.5);
/// # Ok::<(), thetabox_office::Error>(())
/// ```
pub fn import(table: &Table, options: &ImportOptions) -> Result<Model> {
    let columns = UnusedColumns::of(table);
    for name in &options.ignore {
        columns.take_at(table.require(name)?);
    }
    let scaling = for_all_items(&columns, names::SCALING, options.scaling)?;
    if scaling.is_some_and(|scaling| !(scaling > 0.0 && scaling.is_finite())) {
        return Err(ParametersError::BadScaling.into());
    }
    let mean = for_all_items(&columns, &["ability_mean"], options.ability_mean.map(f64::from))?;
    let sd = for_all_items(&columns, &["ability_sd"], options.ability_sd.map(f64::from))?;
    let sheet = options.items.iter().flat_map(|sheet| &sheet.items);
    let reader = RowReader {
        layout: Layout::of(&columns, options.from)?,
        names: name_column(&columns)?,
        details: Details::of(&columns),
        keys: sheet.filter_map(|item| Some((item.name.as_str(), item.key?))).collect(),
        lowest_score: options.lowest_score.into(),
        scaling: scaling.unwrap_or(1.0),
    };
    let variance = for_all_items(&columns, &["testlet_variance"], options.testlet_variance.map(f64::from))?;
    let testlets = testlets::read(&columns, reader.names, options.items.as_ref(), variance)?;
    stated_models::check(&columns, &reader.layout, reader.names, options)?;
    names::refuse_unread_parameters(&columns)?;
    reader.layout.refuse_classical_statistics(table)?;
    let mut seen = HashSet::default();
    let mut items = Vec::new();
    for row in table.rows() {
        if !seen.insert(row.text(reader.names)) {
            return Err(row
                .error(reader.names, format!("item {} appears twice", row.text(reader.names)))
                .into());
        }
        items.push(reader.item(row)?);
    }
    if items.iter().all(|item| item.parameters.is_none()) {
        return Err(Error::file(table.path(), "no row has parameters"));
    }
    let has_key = |known: &ModelItem| reader.keys.contains_key(&*known.item.name);
    if options.items.is_some() && testlets.passages.is_empty() && !items.iter().any(has_key) {
        return Err(Error::in_file(table.path(), ParametersError::NoKeys));
    }
    let kind = kind_of(&items);
    let mut notes = Vec::from_iter(scaling.map(|d| format!("Slopes were multiplied by {d} on import.")));
    let population = population(table, options, (mean, sd), kind, &mut notes)?;
    columns.report(options.progress);
    let reading = Reading::default();
    Ok(Model { kind, items, population, groups: Vec::new(), fit: None, reading, notes, drm: None, testlets })
}

fn name_column(columns: &UnusedColumns<'_>) -> Result<usize> {
    // R writes row names under an empty heading.
    let row_names = || columns.table.header().first()?.is_empty().then(|| columns.take_at(0));
    let column = columns.take(&["item", "item id", "item name"]).or_else(row_names);
    column.or_else(|| columns.take(&["name", "id"])).ok_or_else(|| {
        Error::file(
            columns.table.path(),
            "add a column named item, with the names that the response files use",
        )
    })
}

/// A setting of the whole scale: the `given` one, or else the one value in a column with one of `names`.
fn for_all_items(columns: &UnusedColumns<'_>, names: &[&str], given: Option<f64>) -> Result<Option<f64>> {
    let Some(column) = columns.take(names).filter(|_| given.is_none()) else { return Ok(given) };
    let mut first = None;
    for row in columns.table.rows() {
        if row.number(column)?.is_some_and(|value| *first.get_or_insert(value) != value) {
            return Err(row
                .error(column, "it differs from the rows above; `thetabox link` joins two scales")
                .into());
        }
    }
    Ok(first)
}

fn kind_of(items: &[ModelItem]) -> ModelKind {
    let parameters = || items.iter().filter_map(|item| item.parameters.as_ref());
    if parameters().any(|item| item.guessing > 0.0) {
        ModelKind::ThreePl
    } else if parameters().all(|item| item.discrimination == 1.0) {
        ModelKind::Rasch
    } else if parameters().any(|item| item.difficulties.view().len() > 1) {
        ModelKind::Gpcm
    } else {
        ModelKind::TwoPl
    }
}

fn population(
    table: &Table,
    options: &ImportOptions<'_>,
    (mean, sd): (Option<f64>, Option<f64>),
    kind: ModelKind,
    notes: &mut Vec<String>,
) -> Result<Population> {
    if sd.is_none() && kind == ModelKind::Rasch {
        if options.from == Dialect::Mirt {
            return Err(Error::in_file(table.path(), ParametersError::NeedsAbilitySd));
        }
        notes.push(options.progress.word(&Note::UnitSd));
    }
    let population = Population::normal(mean.unwrap_or(0.0) as f32, sd.unwrap_or(1.0) as f32);
    population.prior()?;
    Ok(population)
}

/// The columns of thetabox's own table that stand beside the parameters.
struct Details {
    se_slope: Option<usize>,
    se_difficulties: Vec<usize>,
    se_guessing: Option<usize>,
    answered: Option<usize>,
    flags: Option<usize>,
    key: Option<usize>,
    scores: Option<usize>,
    calibration_error: Option<usize>,
}

impl Details {
    fn of(columns: &UnusedColumns<'_>) -> Self {
        let se_steps = names::numbered(columns, &["seb"], 1);
        Self {
            se_slope: columns.take(&["se_a"]),
            se_difficulties: columns.take(&["se_b"]).into_iter().chain(se_steps).collect(),
            se_guessing: columns.take(&["se_c"]),
            answered: columns.take(&["n"]),
            flags: columns.take(&["flags"]),
            key: columns.take(&["key"]),
            scores: columns.take(&["scores"]),
            calibration_error: columns.take(&["calibration_error"]),
        }
    }
}

/// A cell that is there and not empty, with its column.
fn filled<'t>(row: TableRow<'t>, column: Option<usize>) -> Option<(usize, &'t str)> {
    column.map(|column| (column, row.text(column))).filter(|(_, text)| !matches!(*text, "" | "NA"))
}

struct RowReader<'a> {
    details: Details,
    layout: Layout,
    names: usize,
    keys: HashMap<&'a str, u8>,
    lowest_score: i32,
    scaling: f64,
}

impl RowReader<'_> {
    fn item(&self, row: TableRow<'_>) -> Result<ModelItem> {
        let name = row.text(self.names);
        if name.is_empty() {
            return Err(row.error(self.names, "the item has no name").into());
        }
        let parameters = self.layout.parameters(row, name, self.scaling)?;
        if let Some(Err(cause)) = parameters.as_ref().map(Parameters::curve) {
            return Err(row.error(self.names, format!("item {name}: {cause}")).into());
        }
        let steps = parameters.as_ref().map(|parameters| parameters.difficulties.view().len());
        let item = Item { name: name.to_owned(), coding: self.coding(row, name, steps)? };
        if steps.is_some_and(|steps| steps != usize::from(item.highest_score())) {
            return Err(row
                .error(self.names, format!("item {name}'s key or scores do not match its steps"))
                .into());
        }
        let (column, remarks) = filled(row, self.details.flags).unwrap_or((self.names, ""));
        let (mut flags, kept_out) = Flag::parse_remarks(remarks).map_err(|words| {
            let remedy =
                "write `kept out of exams` before it to withdraw the item, or delete it to use the item";
            row.error(column, format!("{} is not one of thetabox's flags; {remedy}", quoted(words)))
        })?;
        let slope = parameters.as_ref().map(|parameters| parameters.discrimination);
        if !flags.iter().any(Flag::excludes) {
            match slope {
                Some(slope) if slope < 0.0 && !kept_out => flags.push(Flag::Reversed),
                Some(slope) if kept_out && slope >= Parameters::LEAST_DISCRIMINATION => {
                    flags.push(Flag::Withdrawn)
                }
                None if kept_out && !remarks.ends_with(Flag::NO_PARAMETERS) => flags.push(Flag::Withdrawn),
                _ => {}
            }
        }
        Ok(ModelItem {
            item,
            standard_errors: parameters.as_ref().map_or(Ok(None), |_| self.standard_errors(row))?,
            parameters,
            answered: optional(row, self.details.answered)?.unwrap_or(0.0) as u64,
            flags,
            calibration_error: self.calibration_error(row)?,
        })
    }

    fn calibration_error(&self, row: TableRow<'_>) -> Result<CalibrationError> {
        let Some((column, text)) = filled(row, self.details.calibration_error) else {
            return Ok(Default::default());
        };
        let part = |text: &str| text.parse().ok().filter(|part: &f32| part.abs() <= 2.0);
        let parts: Option<Vec<f32>> = text.split_whitespace().map(part).collect();
        let message =
            "it is four numbers, as `thetabox items` wrote it; empty the cell to take the item as known";
        parts
            .and_then(|parts| parts.try_into().ok())
            .map(CalibrationError::new)
            .ok_or_else(|| row.error(column, message).into())
    }

    fn coding(&self, row: TableRow<'_>, name: &str, steps: Option<usize>) -> Result<Coding> {
        if let Some(&key) = self.keys.get(name) {
            return Ok(Coding::Key(key));
        }
        if let Some((column, text)) = filled(row, self.details.key) {
            return option_position(text)
                .map(Coding::Key)
                .ok_or_else(|| row.error(column, "a key is an option's letter or number").into());
        }
        if let Some((column, text)) = filled(row, self.details.scores) {
            if let Some(list) = text.strip_prefix("marks ") {
                let marks: Option<Vec<_>> = list.split_whitespace().map(|mark| mark.parse().ok()).collect();
                let marks = marks.filter(|marks| marks.is_sorted_by(|lower, higher| lower < higher));
                return marks
                    .map(Coding::Marks)
                    .ok_or_else(|| row.error(column, "marks rise, as in `marks 0 0.5 1`").into());
            }
            let values: Option<Vec<i32>> = text.split_whitespace().map(|value| value.parse().ok()).collect();
            let values = values.filter(|values| values.is_sorted_by(|lower, higher| lower < higher));
            let message = "scores are whole numbers in rising order, such as `1 2 3 4`";
            return values.map(Coding::Scores).ok_or_else(|| row.error(column, message).into());
        }
        let steps = steps.unwrap_or(self.layout.most_steps()) as i32;
        let lowest = if steps > 1 { self.lowest_score } else { 0 };
        Ok(Coding::Scores((lowest..=lowest + steps).collect()))
    }

    fn standard_errors(&self, row: TableRow<'_>) -> Result<Option<StandardErrors>> {
        let mut difficulties = Vec::new();
        for &column in &self.details.se_difficulties {
            difficulties.extend(row.number(column)?.map(|se| se as f32));
        }
        let discrimination = optional(row, self.details.se_slope)?.map(|se| (se * self.scaling) as f32);
        let guessing = optional(row, self.details.se_guessing)?.map(|se| se as f32);
        let any = discrimination.is_some() || !difficulties.is_empty();
        Ok(any.then_some(StandardErrors { discrimination, difficulties, guessing }))
    }
}
