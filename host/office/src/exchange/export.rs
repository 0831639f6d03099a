//! A model's items as a table.

use std::path::Path;

use thetabox_core::ModelKind;
use thetabox_files::tables::{Cell, TableWriter};
use thetabox_stats::model::{Model, ModelItem, Parameters};
use thetabox_stats::responses::Coding;

use super::Dialect;
use crate::Result;
use crate::error::ParametersError;

/// A model's item parameters in one [`Dialect`].
///
/// Columns for keys, cell values and the ability distribution follow only where the model departs from the
/// usual, so that importing the table gives the same scores.
///
/// ```
/// use thetabox_office::exchange::{Dialect, ParameterTable};
/// # let (model, _) = thetabox_stats::synthetic::sample();
/// # let folder = tempfile::tempdir().unwrap();
/// # let file = folder.path().join("parameters.csv");
///
/// ParameterTable::new(&model, Dialect::Mirt)?.write(Some(&file))?;
/// assert!(thetabox_files::disk::read_file(&file)?.starts_with(b"item,a1,d,g,u"));
/// # Ok::<(), thetabox_office::Error>(())
/// ```
#[derive(Debug)]
pub struct ParameterTable<'m> {
    model: &'m Model,
    dialect: Dialect,
    /// The most steps that any item has.
    steps: usize,
    columns: Vec<(String, Vec<Value>)>,
}

#[derive(Debug, Clone)]
enum Value {
    Text(String),
    Other(Cell<'static>),
}

impl From<Option<f32>> for Value {
    fn from(parameter: Option<f32>) -> Self {
        // Adding zero turns −0 into 0.
        Self::Other(parameter.filter(|x| x.is_finite()).map_or(Cell::Empty, |x| Cell::Exact(x + 0.0)))
    }
}

impl<'m> ParameterTable<'m> {
    /// Lays out the table, or refuses a model that the other tool cannot express.
    pub fn new(model: &'m Model, dialect: Dialect) -> Result<Self> {
        let steps = model.items.iter().map(|known| known.item.highest_score()).max().unwrap_or(1).into();
        let mut table = Self { model, dialect, steps, columns: Vec::new() };
        table.column("item", |known| Value::Text(known.item.name.clone()));
        match dialect {
            Dialect::Thetabox => table.own_columns(),
            Dialect::Mirt => table.mirt_columns(),
            Dialect::Catr => table.catr_columns()?,
        }
        // catR takes a bare matrix of numbers.
        if dialect != Dialect::Catr {
            table.coding_columns();
        }
        if table.states_population() {
            table.column("ability_mean", |_| Some(model.population.mean).into());
            table.column("ability_sd", |_| Some(model.population.sd).into());
        }
        if dialect == Dialect::Thetabox {
            table.error_column();
            table.testlet_columns();
        }
        Ok(table)
    }

    /// Writes the table to `file`, or to standard output.
    pub fn write(&self, file: Option<&Path>) -> Result<()> {
        let header: Vec<_> = self.columns.iter().map(|(heading, _)| heading).collect();
        let mut writer = TableWriter::create(file, &header)?;
        for row in 0..self.model.items.len() {
            writer.row(self.columns.iter().map(|(_, values)| match &values[row] {
                Value::Text(text) => Cell::Text(text),
                Value::Other(cell) => *cell,
            }))?;
        }
        Ok(writer.finish()?)
    }

    /// Whether some model's table has this header. Questions may have columns `item,a,b,c,d` too, but also a key.
    pub(crate) fn is_header(header: &[String]) -> bool {
        let is_population = |stem: &&str| matches!(*stem, "ability_mean" | "ability_sd");
        let stems = header.iter().map(|heading| heading.trim_end_matches(|it: char| it.is_ascii_digit()));
        let stems: Vec<&str> = stems.filter(|stem| !is_population(stem)).collect();
        let only =
            |rest: &[&str], known: &str| rest.iter().all(|stem| known.split(' ').any(|it| it == *stem));
        match &stems[..] {
            ["item", "a", rest @ ..] if rest.contains(&"se_a") => {
                only(rest, "b c se_a se_b se_c n flags key scores calibration_error passage testlet_variance")
            }
            ["item", "a", rest @ ..] if header[1] == "a1" => {
                rest.contains(&"d") && only(rest, "d g u ak key scores")
            }
            ["item", "a", "b", "c", "d"] => true,
            ["item", "alphaj", rest @ ..] => only(rest, "deltaj"),
            _ => false,
        }
    }

    /// The rows as objects keyed by heading.
    #[doc(hidden)]
    pub fn to_json(&self) -> serde_json::Value {
        let json = |value: &Value| match value {
            Value::Text(text) => text.as_str().into(),
            Value::Other(Cell::Integer(integer)) => (*integer).into(),
            // The number goes through text, since widening it to f64 would show digits that mean nothing.
            Value::Other(Cell::Exact(number)) => number.to_string().parse::<f64>().ok().into(),
            Value::Other(_) => serde_json::Value::Null,
        };
        let row = |row: usize| -> serde_json::Value {
            self.columns.iter().map(|(heading, values)| (heading.as_str(), json(&values[row]))).collect()
        };
        (0..self.model.items.len()).map(row).collect()
    }

    /// What someone who uses the table should know.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if self.model.is_provisional() {
            notes.push(
                "the model is provisional: most items have few answers, and more will change them".into(),
            );
        }
        if self.dialect == Dialect::Thetabox {
            return notes;
        }
        let kept_out = self.model.items.iter().filter(|known| known.usable_curve().is_none()).count();
        if kept_out > 0 {
            notes
                .push(format!("items kept out of exams ({kept_out}) have empty parameters; drop those rows"));
        }
        if self.states_population() {
            notes.push("ability_mean and ability_sd are the prior to score with, not item parameters".into());
        }
        if let Some(variance) = self.model.testlets.variance.filter(|&variance| variance > 0.0) {
            notes.push(format!(
                "the table holds neither the passages nor their testlet variance of {variance:.2}"
            ));
        }
        if self.model.drm.is_some() {
            notes.push("the table holds the DRM's curves, but not its network or its prior's shape".into());
        }
        notes
    }

    fn states_population(&self) -> bool {
        let population = &self.model.population;
        self.model.kind == ModelKind::Rasch || (population.mean, population.sd) != (0.0, 1.0)
    }

    fn column(&mut self, heading: impl Into<String>, value: impl Fn(&ModelItem) -> Value) {
        self.columns.push((heading.into(), self.model.items.iter().map(value).collect()));
    }

    /// Other tools know no flags, so they get no parameters for an item that is kept out of exams.
    fn parameter(&mut self, heading: impl Into<String>, value: impl Fn(&Parameters) -> Option<f32>) {
        let shows_all = self.dialect == Dialect::Thetabox;
        self.column(heading, |known| {
            let shown = shows_all || known.usable_curve().is_some();
            known.parameters.as_ref().filter(|_| shown).and_then(&value).into()
        });
    }

    fn own_columns(&mut self) {
        let steps = self.steps;
        let name = |step: usize| if steps == 1 { "b".to_owned() } else { format!("b{}", step + 1) };
        self.parameter("a", |item| Some(item.discrimination));
        (0..steps).for_each(|step| self.parameter(name(step), |item| item.difficulties.view().get(step)));
        self.parameter("c", |item| Some(item.guessing));
        self.column("se_a", |known| known.standard_errors.as_ref().and_then(|se| se.discrimination).into());
        for step in 0..steps {
            self.column(format!("se_{}", name(step)), |known| {
                known.standard_errors.as_ref().and_then(|se| se.difficulties.get(step).copied()).into()
            });
        }
        self.column("n", |known| Value::Other(Cell::Integer(known.answered as i64)));
        self.column("flags", |known| Value::Text(known.remarks()));
        let se_c = |known: &ModelItem| known.standard_errors.as_ref()?.guessing;
        if self.model.items.iter().any(|known| se_c(known).is_some()) {
            self.column("se_c", |known| se_c(known).into());
        }
    }

    fn testlet_columns(&mut self) {
        let (testlets, passages) = (&self.model.testlets, self.model.testlets.by_item());
        if !passages.is_empty() {
            let number = |known: &ModelItem| passages.get(&*known.item.name).map(|&at| at as i64 + 1);
            self.column("passage", |known| Value::Other(number(known).map_or(Cell::Empty, Cell::Integer)));
            self.column("testlet_variance", |_| testlets.variance.into());
        }
    }

    fn error_column(&mut self) {
        let is_known = |known: &ModelItem| known.calibration_error == Default::default();
        if !self.model.items.iter().all(is_known) {
            self.column("calibration_error", |known| {
                let parts = known.calibration_error.parts().map(|part| format!("{part:.4}"));
                Value::Text(if is_known(known) { String::new() } else { parts.join(" ") })
            });
        }
    }

    /// The layout of mirt's `coef(fit, simplify = TRUE)$items`.
    fn mirt_columns(&mut self) {
        let steps_of = |item: &Parameters| item.difficulties.view().len();
        let intercept = |item: &Parameters, score: usize| {
            let sum: f64 = item.difficulties.view().iter().take(score).map(f64::from).sum();
            (-f64::from(item.discrimination) * sum) as f32
        };
        self.parameter("a1", |item| Some(item.discrimination));
        if self.model.items.iter().any(|known| known.item.highest_score() == 1) {
            self.parameter("d", |item| (steps_of(item) == 1).then(|| intercept(item, 1)));
            self.parameter("g", |item| (steps_of(item) == 1).then_some(item.guessing));
            self.parameter("u", |item| (steps_of(item) == 1).then_some(1.0));
        }
        if self.steps > 1 {
            let has = |item: &Parameters, score: usize| steps_of(item) >= score.max(2);
            for score in 0..=self.steps {
                self.parameter(format!("ak{score}"), |item| has(item, score).then_some(score as f32));
            }
            for score in 0..=self.steps {
                self.parameter(format!("d{score}"), |item| has(item, score).then(|| intercept(item, score)));
            }
        }
    }

    fn catr_columns(&mut self) -> Result<()> {
        if self.steps == 1 {
            self.parameter("a", |item| Some(item.discrimination));
            self.parameter("b", |item| item.difficulties.view().get(0));
            self.parameter("c", |item| Some(item.guessing));
            self.parameter("d", |_| Some(1.0));
            return Ok(());
        }
        if self
            .model
            .items
            .iter()
            .filter_map(|known| known.parameters.as_ref())
            .any(|item| item.guessing > 0.0)
        {
            return Err(ParametersError::CatrCannotMix.into());
        }
        self.parameter("alphaj", |item| Some(item.discrimination));
        for step in 0..self.steps {
            self.parameter(format!("deltaj{}", step + 1), |item| item.difficulties.view().get(step));
        }
        Ok(())
    }

    fn coding_columns(&mut self) {
        let steps = self.steps;
        let key = |known: &ModelItem| match known.item.coding {
            Coding::Key(key) => Some(usize::from(key) + 1),
            _ => None,
        };
        let scores = |known: &ModelItem| match &known.item.coding {
            Coding::Scores(values) => {
                let implied = values.iter().copied().eq(0..values.len() as i32)
                    && (steps == 1 || known.usable_curve().is_some());
                (!implied).then(|| values.iter().map(i32::to_string).collect::<Vec<_>>().join(" "))
            }
            Coding::Marks(marks) => {
                Some(marks.iter().fold("marks".into(), |list, it| format!("{list} {it}")))
            }
            Coding::Key(_) => None,
        };
        if self.model.items.iter().any(|known| key(known).is_some()) {
            self.column("key", |known| Value::Other(key(known).into()));
        }
        if self.model.items.iter().any(|known| scores(known).is_some()) {
            self.column("scores", |known| Value::Text(scores(known).unwrap_or_default()));
        }
    }
}
