//! Which columns of a table hold which parameters, and the conversion of a row to thetabox's metric.

use thetabox_files::tables::{Table, TableRow, UnusedColumns};
use thetabox_files::text::{self, heading_key};
use thetabox_stats::model::Parameters;

use super::Dialect;
use super::names::{self, numbered, parameter};
use crate::error::ParametersError;
use crate::{Error, Result};

/// The columns of one table, by meaning.
#[derive(Debug, Default)]
pub(super) struct Layout {
    /// Absent where every slope is 1.
    slope: Option<usize>,
    /// A right/wrong item's location.
    location: Option<usize>,
    /// A partial-credit item's locations, from the first step.
    steps: Vec<usize>,
    /// Whether locations are mirt's intercepts, as opposed to difficulties.
    pub intercepts: bool,
    /// mirt's `d0`.
    first_intercept: Option<usize>,
    guessing: Option<usize>,
    upper_asymptote: Option<usize>,
    /// Columns that may hold one value only, with that value and what any other would mean.
    fixed: Vec<(usize, f64, &'static str)>,
}

impl Layout {
    /// Takes the columns of parameters out of `columns`.
    pub fn of(columns: &UnusedColumns<'_>, dialect: Dialect) -> Result<Self> {
        let layout = match dialect {
            Dialect::Thetabox => Self::own(columns),
            Dialect::Mirt => Self::mirt(columns),
            Dialect::Catr => Self::catr(columns),
        };
        layout.map_err(|fault| Error::in_file(columns.table.path(), fault))
    }

    fn own(columns: &UnusedColumns<'_>) -> Result<Self, ParametersError> {
        let has = |name| columns.iter().any(|(_, heading)| heading_key(heading) == name);
        if has("d") {
            return Err(ParametersError::AmbiguousD);
        }
        if ["a1", "g", "u"].into_iter().any(has) {
            return Err(ParametersError::LooksLikeMirt);
        }
        if has("alphaj") || has("deltaj1") {
            return Err(ParametersError::LooksLikeCatr);
        }
        let layout = Self {
            slope: parameter(columns, names::SLOPE),
            location: parameter(columns, names::DIFFICULTY),
            steps: numbered(columns, names::STEP, 1),
            guessing: parameter(columns, names::GUESSING),
            upper_asymptote: parameter(columns, names::UPPER_ASYMPTOTE),
            ..Self::default()
        };
        layout.complete(ParametersError::NotOwnColumns)
    }

    fn mirt(columns: &UnusedColumns<'_>) -> Result<Self, ParametersError> {
        let intercepts = columns.table.column("a1").is_some();
        let (slope, location) = if intercepts { ("a1", "d") } else { ("a", "b") };
        if columns.take(&["c", if intercepts { "b" } else { "d" }]).is_some() {
            return Err(ParametersError::NotMirtColumns);
        }
        let first_intercept = columns.take(&["d0"]);
        let further_slopes = numbered(columns, &["a"], 2).into_iter();
        let mut fixed: Vec<_> = further_slopes.map(|column| (column, 0.0, "a second dimension")).collect();
        let scoring = numbered(columns, &["ak"], 0).into_iter().zip(0_u8..);
        fixed.extend(scoring.map(|(column, score)| (column, score.into(), "a nominal model")));
        fixed.extend(first_intercept.map(|column| (column, 0.0, "a nominal model")));
        let layout = Self {
            slope: columns.take(&[slope]),
            location: columns.take(&[location]),
            steps: numbered(columns, &[location], 1),
            intercepts,
            first_intercept,
            guessing: columns.take(&["g"]),
            upper_asymptote: columns.take(&["u"]),
            fixed,
        };
        layout.complete(ParametersError::NotMirtColumns)
    }

    fn catr(columns: &UnusedColumns<'_>) -> Result<Self, ParametersError> {
        let steps = numbered(columns, &["deltaj"], 1);
        if !steps.is_empty() {
            return Ok(Self { slope: columns.take(&["alphaj"]), steps, ..Self::default() });
        }

        if columns.take(&["g", "u"]).is_some() {
            return Err(ParametersError::NotCatrColumns);
        }
        let layout = Self {
            slope: columns.take(&["a"]),
            location: columns.take(&["b"]),
            guessing: columns.take(&["c"]),
            upper_asymptote: columns.take(&["d"]),
            ..Self::default()
        };
        layout.complete(ParametersError::NotCatrColumns)
    }

    fn complete(self, otherwise: ParametersError) -> Result<Self, ParametersError> {
        let located = self.location.is_some() || !self.steps.is_empty();
        if located && self.slope.is_some() { Ok(self) } else { Err(otherwise) }
    }

    /// Whether a row has several steps. With only one, every model of ordered scores is the 2PL.
    pub fn has_steps(&self, row: TableRow<'_>) -> bool {
        is_number(row, self.steps.get(1).copied())
    }

    /// mirt gives a partial-credit item a `d0`, and a graded item none.
    pub fn is_graded(&self, row: TableRow<'_>) -> bool {
        self.intercepts && self.has_steps(row) && !is_number(row, self.first_intercept)
    }

    pub fn lacks_guessing(&self, row: TableRow<'_>) -> bool {
        is_number(row, self.slope) && !is_number(row, self.guessing)
    }

    /// Classical test theory calls the share of right answers difficulty, and a correlation discrimination.
    pub fn refuse_classical_statistics(&self, table: &Table) -> Result<()> {
        let is_classical = |column: usize, word: &str, least: f64| {
            let mut values = table.rows().filter_map(|row| text::number(row.text(column)));
            heading_key(&table.header()[column]).contains(word)
                && values.clone().next().is_some()
                && values.all(|value| (least..=1.0).contains(&value))
        };
        match self.slope.zip(self.location) {
            Some((slope, location))
                if is_classical(location, "diff", 0.0)
                    && is_classical(slope, "disc", -1.0)
                    && table.rows().any(|row| text::number(row.text(slope)).is_some_and(|it| it < 1.0)) =>
            {
                Err(table.heading_error(
                    location,
                    "every value is from 0 to 1, so these may be shares of right answers, with correlations beside \
                     them; if they are IRT parameters, head the columns a and b",
                ).into())
            }
            _ => Ok(()),
        }
    }

    /// The most steps that a row can hold.
    pub fn most_steps(&self) -> usize {
        self.steps.len().max(1)
    }

    /// A row's parameters, or none if its slope and locations are all empty.
    pub fn parameters(&self, row: TableRow<'_>, name: &str, scaling: f64) -> Result<Option<Parameters>> {
        let locations = self.locations(row)?;
        let slope = match self.slope {
            None if locations.is_empty() => return Ok(None),
            None => 1.0,
            Some(column) => match (row.number(column)?, locations.is_empty()) {
                (None, true) => return Ok(None),
                (None, false) => return Err(row.error(column, format!("item {name} has no slope")).into()),
                (Some(_), true) => {
                    return Err(row.error(column, format!("item {name} has no difficulty")).into());
                }
                (Some(slope), false) => slope,
            },
        };
        self.refuse_other_models(row, name)?;
        let guessing = optional(row, self.guessing)?.unwrap_or(0.0);
        if let Some(column) = self.guessing.filter(|_| guessing != 0.0 && locations.len() > 1) {
            return Err(row
                .error(column, format!("item {name} has partial credit, so it cannot have guessing"))
                .into());
        }
        let difficulty = |step: usize| match self.intercepts {
            true => {
                (step.checked_sub(1).map_or(0.0, |previous| locations[previous]) - locations[step]) / slope
            }
            false => locations[step],
        };
        Ok(Some(Parameters {
            discrimination: (slope * scaling) as f32,
            difficulties: (0..locations.len()).map(|step| difficulty(step) as f32).collect(),
            guessing: guessing as f32,
        }))
    }

    fn locations(&self, row: TableRow<'_>) -> Result<Vec<f64>> {
        let single = optional(row, self.location)?;
        let mut locations = Vec::from_iter(single);
        for (step, &column) in self.steps.iter().enumerate() {
            match row.number(column)? {
                Some(_) if single.is_some() => {
                    return Err(row
                        .error(column, "an item has either one difficulty or steps; empty one of them")
                        .into());
                }
                Some(_) if step > locations.len() => {
                    return Err(row.error(column, "an earlier step is empty").into());
                }
                location => locations.extend(location),
            }
        }
        Ok(locations)
    }

    fn refuse_other_models(&self, row: TableRow<'_>, name: &str) -> Result<()> {
        let upper = self.upper_asymptote.map(|column| (column, 1.0, "an upper asymptote other than 1"));
        for (column, only, meaning) in self.fixed.iter().copied().chain(upper) {
            if row.number(column)?.is_some_and(|value| (value - only).abs() > 1e-6) {
                let message = format!(
                    "item {name} has {meaning}, which thetabox's models lack; refit it, or delete its row"
                );
                return Err(row.error(column, message).into());
            }
        }
        Ok(())
    }
}

/// The number in a column that the table may not have.
pub(super) fn optional(row: TableRow<'_>, column: Option<usize>) -> Result<Option<f64>> {
    Ok(column.map_or(Ok(None), |column| row.number(column))?)
}

fn is_number(row: TableRow<'_>, column: Option<usize>) -> bool {
    column.is_some_and(|column| text::number(row.text(column)).is_some())
}
