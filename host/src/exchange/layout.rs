//! Which columns of a table hold which parameters, and the conversion of a row to thetabox's metric.

use super::{Dialect, ImportOptions};
use crate::model::Parameters;
use crate::tables::{Table, TableRow};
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
    intercepts: bool,
    guessing: Option<usize>,
    upper_asymptote: Option<usize>,
    /// Columns that may hold one value only, with that value and what any other would mean.
    fixed: Vec<(usize, f64, &'static str)>,
}

/// The columns `prefix`+`first`, `prefix`+`first + 1`, … for as long as the table has them.
pub(super) fn numbered(table: &Table, prefix: &str, first: usize) -> Vec<usize> {
    (first..).map_while(|number| table.column(&format!("{prefix}{number}"))).collect()
}

impl Layout {
    pub fn of(table: &Table, options: &ImportOptions) -> Result<Self> {
        let layout = match options.from {
            Dialect::Thetabox => Self::own(table),
            Dialect::Mirt => Self::mirt(table, options.gpcm),
            Dialect::Catr => Self::catr(table),
        };
        layout.map_err(|message| Error::file(table.path(), message))
    }

    fn own(table: &Table) -> Result<Self, &'static str> {
        let has = |name| table.column(name).is_some();
        if has("d") {
            return Err(
                "column d is an intercept in mirt and an upper asymptote in catR; say which with --from \
                        mirt or --from catr",
            );
        }
        if ["a1", "g", "u"].into_iter().any(has) {
            return Err("these look like mirt's columns; if they are, add --from mirt");
        }
        if has("alphaj") || has("deltaj1") {
            return Err("these look like catR's columns; if they are, add --from catr");
        }
        let layout = Self {
            slope: table.column("a"),
            location: table.column("b"),
            steps: numbered(table, "b", 1),
            guessing: table.column("c"),
            ..Self::default()
        };
        layout.complete("the columns must be item,a,b and optionally c, with b1,b2,… for partial credit")
    }

    fn mirt(table: &Table, gpcm: bool) -> Result<Self, &'static str> {
        const EXPECTED: &str = "mirt's columns are a1,d,g,u or a1,d0,d1,…, or with IRTpars a,b,g,u; for a,b,c,d \
                                use --from catr";
        let intercepts = table.column("a1").is_some();
        let (slope, location) = if intercepts { ("a1", "d") } else { ("a", "b") };
        if table.column("c").is_some() || table.column(if intercepts { "b" } else { "d" }).is_some() {
            return Err(EXPECTED);
        }
        let steps = numbered(table, location, 1);
        if !steps.is_empty() && intercepts && table.column("d0").is_none() {
            return Err(
                "d1,d2,… without d0 is mirt's graded model, which thetabox does not have; fit the items \
                        with itemtype = \"gpcm\"",
            );
        }
        if !steps.is_empty() && !intercepts && !gpcm {
            return Err(
                "mirt writes a,b1,b2,… for both graded and gpcm items, and thetabox has only the second; \
                        add --gpcm if these are gpcm items",
            );
        }
        let further_slopes = numbered(table, "a", 2).into_iter();
        let mut fixed: Vec<_> = further_slopes.map(|column| (column, 0.0, "a second dimension")).collect();
        let scoring = numbered(table, "ak", 0).into_iter().zip(0_u8..);
        fixed.extend(scoring.map(|(column, score)| (column, score.into(), "a nominal model")));
        fixed.extend(table.column("d0").map(|column| (column, 0.0, "a nominal model")));
        let layout = Self {
            slope: table.column(slope),
            location: table.column(location),
            steps,
            intercepts,
            guessing: table.column("g"),
            upper_asymptote: table.column("u"),
            fixed,
        };
        layout.complete(EXPECTED)
    }

    fn catr(table: &Table) -> Result<Self, &'static str> {
        let steps = numbered(table, "deltaj", 1);
        if !steps.is_empty() {
            return Ok(Self { slope: table.column("alphaj"), steps, ..Self::default() });
        }
        const EXPECTED: &str = "catR's columns are a,b,c,d, or alphaj,deltaj1,… for its GPCM and PCM; thetabox \
                                has none of its other models; for a1,d,g,u or a,b,g,u use --from mirt";
        if table.column("g").is_some() || table.column("u").is_some() {
            return Err(EXPECTED);
        }
        let layout = Self {
            slope: table.column("a"),
            location: table.column("b"),
            guessing: table.column("c"),
            upper_asymptote: table.column("d"),
            ..Self::default()
        };
        layout.complete(EXPECTED)
    }

    fn complete(self, otherwise: &'static str) -> Result<Self, &'static str> {
        let located = self.location.is_some() || !self.steps.is_empty();
        if located && self.slope.is_some() { Ok(self) } else { Err(otherwise) }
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
                (None, false) => return Err(row.error(column, format!("item {name} has no slope"))),
                (Some(_), true) => return Err(row.error(column, format!("item {name} has no difficulty"))),
                (Some(slope), false) => slope,
            },
        };
        self.refuse_other_models(row, name)?;
        let guessing = optional(row, self.guessing)?.unwrap_or(0.0);
        if let Some(column) = self.guessing.filter(|_| guessing != 0.0 && locations.len() > 1) {
            return Err(
                row.error(column, format!("item {name} has partial credit, so it cannot have guessing"))
            );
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
                    return Err(
                        row.error(column, "an item has either one difficulty or steps; empty one of them")
                    );
                }
                Some(_) if step > locations.len() => {
                    return Err(row.error(column, "an earlier step is empty"));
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
                return Err(row.error(column, message));
            }
        }
        Ok(())
    }
}

/// The number in a column that the table may not have.
pub(super) fn optional(row: TableRow<'_>, column: Option<usize>) -> Result<Option<f64>> {
    column.map_or(Ok(None), |column| row.number(column))
}
