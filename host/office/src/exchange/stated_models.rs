//! What a table says of each item's model. The same numbers give other scores under another model.

use thetabox_files::tables::{TableRow, UnusedColumns};
use thetabox_files::text::{fold, heading_key, listed};

use super::layout::Layout;
use super::{Dialect, ImportOptions};
use crate::error::ParametersError;
use crate::{Error, Result};

#[derive(Clone, Copy, PartialEq)]
enum Stated {
    RightOrWrong,
    WithGuessing,
    PartialCredit,
    /// Graded, nominal and their kin, which are the 2PL on an item with one step.
    OtherSteps,
    OtherCurve,
}

impl Stated {
    fn named(cell: &str) -> Option<Self> {
        match heading_key(cell).trim_end_matches("model") {
            "rasch" | "1pl" | "1plm" | "2pl" | "2plm" => Some(Self::RightOrWrong),
            "3pl" | "3plm" | "4pl" | "4plm" => Some(Self::WithGuessing),
            "gpcm"
            | "gpc"
            | "pcm"
            | "2ppc"
            | "gpcmirt"
            | "partialcredit"
            | "generalizedpartialcredit"
            | "generalisedpartialcredit" => Some(Self::PartialCredit),
            "grm" | "mgrm" | "grsm" | "graded" | "gradedresponse" | "samejima" | "nrm" | "nominal"
            | "nominalresponse" | "sequential" | "rsm" | "ratingscale" => Some(Self::OtherSteps),
            "ggum" | "ideal" | "probit" | "normalogive" | "2pno" | "3pno" => Some(Self::OtherCurve),
            _ => None,
        }
    }
}

/// Takes the columns that name models, and refuses by name the items that are of a model that thetabox lacks.
pub(super) fn check(
    columns: &UnusedColumns<'_>,
    layout: &Layout,
    names: usize,
    options: &ImportOptions,
) -> Result<()> {
    const AMBIGUOUS: &str = "graded or partial-credit";
    let table = columns.table;
    let names_models = |&(column, heading): &(usize, &str)| {
        fold(heading).contains("model") || table.rows().any(|row| Stated::named(row.text(column)).is_some())
    };
    let stating: Vec<usize> =
        columns.iter().filter(names_models).map(|(at, _)| columns.take_at(at)).collect();
    let fault = |row: TableRow<'_>| {
        let says = |model| stating.iter().any(|&column| Stated::named(row.text(column)) == Some(model));
        let may_be_graded = !stating.is_empty() || options.from == Dialect::Mirt;
        let is_partial_credit = options.gpcm || layout.intercepts || says(Stated::PartialCredit);
        if says(Stated::OtherCurve)
            || layout.is_graded(row)
            || (layout.has_steps(row) && says(Stated::OtherSteps))
        {
            Some(
                "graded, or of another model that thetabox lacks; fit them as partial-credit items (in mirt, \
                 itemtype = \"gpcm\"), or delete their rows",
            )
        } else if layout.has_steps(row) && may_be_graded && !is_partial_credit {
            Some(AMBIGUOUS)
        } else if says(Stated::WithGuessing) && layout.lacks_guessing(row) {
            Some("said to have guessing, but none is given; put it in a column c, or g for mirt")
        } else {
            None
        }
    };
    let Some(first) = table.rows().find_map(fault) else { return Ok(()) };
    let items = table.rows().filter(|&row| fault(row) == Some(first)).map(|row| row.text(names));
    Err(match (first, listed(items)) {
        (AMBIGUOUS, items) => Error::in_file(table.path(), ParametersError::GradedOrGpcm { items }),
        (fault, items) => Error::file(table.path(), format!("the items {items} are {fault}")),
    })
}
