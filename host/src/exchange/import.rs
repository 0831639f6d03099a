//! A model from a table of item parameters.

use foldhash::{HashMap, HashSet};
use thetabox_core::ModelKind;

use super::Dialect;
use super::layout::{Layout, numbered, optional};
use crate::model::{Flag, Model, ModelItem, Parameters, Population, StandardErrors};
use crate::tables::text::{option_position, quoted};
use crate::tables::{Coding, Item, ItemSheet, Reading, Table, TableRow};
use crate::{Error, Result};

/// What a table of parameters does not say itself.
#[derive(Debug, Clone, Default)]
pub struct ImportOptions {
    /// The tool that wrote it.
    pub from: Dialect,
    /// The constant D that its slopes are multiplied by in their own formula, usually 1.7 if there is one.
    pub scaling: Option<f64>,
    /// The mean ability. Without it, the table's `ability_mean`, or 0.
    pub ability_mean: Option<f32>,
    /// The SD of ability. Without it, the table's `ability_sd`, or 1.
    pub ability_sd: Option<f32>,
    /// Whether mirt's `a,b1,b2,…` are partial-credit items; its graded items have the same columns.
    pub gpcm: bool,
    /// The cell value that scores nothing on a partial-credit item.
    pub lowest_score: i16,
    /// Keys, for responses that are chosen options.
    pub items: Option<ItemSheet>,
}

/// Converts a table of parameters to thetabox's metric.
///
/// ```
/// use thetabox::exchange::{Dialect, ImportOptions, import};
/// use thetabox::tables::Table;
///
/// let table = Table::parse("mirt.csv", b"item,a1,d,g,u\nq1,2,1,0,1\n")?;
/// let model = import(&table, &ImportOptions { from: Dialect::Mirt, ..ImportOptions::default() })?;
/// assert_eq!(model.items[0].curve().unwrap().difficulty(), -0.5);
/// # Ok::<(), thetabox::Error>(())
/// ```
pub fn import(table: &Table, options: &ImportOptions) -> Result<Model> {
    let scaling = options.scaling.unwrap_or(1.0);
    if !(scaling > 0.0 && scaling.is_finite()) {
        return Err(Error::Refused("--scaling must be a positive number, such as 1.7".into()));
    }
    let sheet = options.items.iter().flat_map(|sheet| &sheet.items);
    let reader = RowReader {
        table,
        layout: Layout::of(table, options)?,
        names: name_column(table)?,
        keys: sheet.filter_map(|item| Some((item.name.as_str(), item.key?))).collect(),
        lowest_score: options.lowest_score.into(),
        scaling,
    };
    let mut seen = HashSet::default();
    let mut items = Vec::new();
    for row in table.rows() {
        if !seen.insert(row.text(reader.names)) {
            return Err(row.error(reader.names, format!("item {} appears twice", row.text(reader.names))));
        }
        items.push(reader.item(row)?);
    }
    if items.iter().all(|item| item.parameters.is_none()) {
        return Err(Error::file(table.path(), "no row has parameters"));
    }
    if options.items.is_some() && !items.iter().any(|known| reader.keys.contains_key(&*known.item.name)) {
        return Err(Error::file(
            table.path(),
            "none of its items has a key in --items; the names must match",
        ));
    }
    let kind = kind_of(&items);
    let mut notes =
        Vec::from_iter(options.scaling.map(|d| format!("Slopes were multiplied by {d} on import.")));
    let population = population(table, options, kind, &mut notes)?;
    let reading = Reading::default();
    Ok(Model { kind, items, population, groups: Vec::new(), fit: None, reading, notes, drm: None })
}

/// R writes row names under an empty heading.
fn name_column(table: &Table) -> Result<usize> {
    let row_names = table.header().first().is_some_and(String::is_empty).then_some(0);
    table.column("item").or(row_names).ok_or_else(|| {
        Error::file(table.path(), "add a column named item, with the names that the response files use")
    })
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
    options: &ImportOptions,
    kind: ModelKind,
    notes: &mut Vec<String>,
) -> Result<Population> {
    let stated = |name: &str| -> Result<Option<f32>> {
        let Some(column) = table.column(name) else { return Ok(None) };
        let mut first = None;
        for row in table.rows() {
            if row.number(column)?.is_some_and(|value| *first.get_or_insert(value) != value) {
                return Err(
                    row.error(column, "it differs from the rows above; `thetabox link` joins two scales")
                );
            }
        }
        Ok(first.map(|value| value as f32))
    };
    let mean = options.ability_mean.or(stated("ability_mean")?);
    let sd = options.ability_sd.or(stated("ability_sd")?);
    if sd.is_none() && kind == ModelKind::Rasch {
        if options.from == Dialect::Mirt {
            return Err(Error::file(
                table.path(),
                "every slope is 1, so this is a Rasch model, whose ability SD mirt fits apart from the items; \
                 give it with --ability-sd: it is sqrt(coef(fit, simplify = TRUE)$cov)",
            ));
        }
        notes.push(
            "Every slope is 1 and no ability SD was given, so it is taken as 1; see --ability-sd.".into(),
        );
    }
    let population = Population::normal(mean.unwrap_or(0.0), sd.unwrap_or(1.0));
    population.prior()?;
    Ok(population)
}

struct RowReader<'a> {
    table: &'a Table,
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
            return Err(row.error(self.names, "the item has no name"));
        }
        let parameters = self.layout.parameters(row, name, self.scaling)?;
        if let Some(Err(cause)) = parameters.as_ref().map(Parameters::curve) {
            return Err(row.error(self.names, format!("item {name}: {cause}")));
        }
        let steps = parameters.as_ref().map(|parameters| parameters.difficulties.view().len());
        let item = Item { name: name.to_owned(), coding: self.coding(row, name, steps)? };
        if steps.is_some_and(|steps| steps != usize::from(item.highest_score())) {
            return Err(row.error(self.names, format!("item {name}'s key or scores do not match its steps")));
        }
        let (column, remarks) = self.text(row, "flags").unwrap_or((self.names, ""));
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
            answered: optional(row, self.table.column("n"))?.unwrap_or(0.0) as u64,
            flags,
        })
    }

    /// A cell that is there and not empty, with its column.
    fn text<'t>(&self, row: TableRow<'t>, heading: &str) -> Option<(usize, &'t str)> {
        let column = self.table.column(heading)?;
        Some((column, row.text(column))).filter(|(_, text)| !matches!(*text, "" | "NA"))
    }

    fn coding(&self, row: TableRow<'_>, name: &str, steps: Option<usize>) -> Result<Coding> {
        if let Some(&key) = self.keys.get(name) {
            return Ok(Coding::Key(key));
        }
        if let Some((column, text)) = self.text(row, "key") {
            return option_position(text)
                .map(Coding::Key)
                .ok_or_else(|| row.error(column, "a key is an option's letter or number"));
        }
        if let Some((column, text)) = self.text(row, "scores") {
            if let Some(list) = text.strip_prefix("marks ") {
                let marks: Option<Vec<_>> = list.split_whitespace().map(|mark| mark.parse().ok()).collect();
                let marks = marks.filter(|marks| marks.is_sorted_by(|lower, higher| lower < higher));
                return marks
                    .map(Coding::Marks)
                    .ok_or_else(|| row.error(column, "marks rise, as in `marks 0 0.5 1`"));
            }
            let values: Option<Vec<i32>> = text.split_whitespace().map(|value| value.parse().ok()).collect();
            let values = values.filter(|values| values.is_sorted_by(|lower, higher| lower < higher));
            let message = "scores are whole numbers in rising order, such as `1 2 3 4`";
            return values.map(Coding::Scores).ok_or_else(|| row.error(column, message));
        }
        let steps = steps.unwrap_or(self.layout.most_steps()) as i32;
        let lowest = if steps > 1 { self.lowest_score } else { 0 };
        Ok(Coding::Scores((lowest..=lowest + steps).collect()))
    }

    fn standard_errors(&self, row: TableRow<'_>) -> Result<Option<StandardErrors>> {
        let number = |heading| optional(row, self.table.column(heading));
        let mut difficulties = Vec::new();
        for column in self.table.column("se_b").into_iter().chain(numbered(self.table, "se_b", 1)) {
            difficulties.extend(row.number(column)?.map(|se| se as f32));
        }
        let discrimination = number("se_a")?.map(|se| (se * self.scaling) as f32);
        let guessing = number("se_c")?.map(|se| se as f32);
        let any = discrimination.is_some() || !difficulties.is_empty();
        Ok(any.then_some(StandardErrors { discrimination, difficulties, guessing }))
    }
}
