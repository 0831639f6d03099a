//! What the number in a panel's cell means: a rating, or a page.

use thetabox_files::text::{fold, number};

/// No one rates out of more than this, unless in percent.
const LARGEST_OTHER_SCALE: f64 = 20.0;

/// What a rating with no percent sign is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    /// A percentage of the item's marks.
    Percent,
    /// A share of them, from 0 to 1.
    Share,
    /// The marks themselves.
    Marks,
}

/// A cell's number, and its unit if the cell says it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Rating {
    pub value: f64,
    pub unit: Option<Unit>,
}

impl Rating {
    pub fn parse(cell: &str) -> Option<Self> {
        let cell = fold(cell);
        let (value, unit) = match &*cell {
            "yes" | "y" => (1.0, Some(Unit::Share)),
            "no" | "n" => (0.0, Some(Unit::Share)),
            _ if let Some(percent) = cell.strip_suffix('%') => (number(percent.trim())?, Some(Unit::Percent)),
            _ => (number(&cell)?, None),
        };
        Some(Self { value, unit })
    }
}

impl Unit {
    /// What an item of `full` marks is rated at most.
    pub(super) fn most(self, full: f64) -> f64 {
        match self {
            Self::Percent => 100.0,
            Self::Share => 1.0,
            Self::Marks => full,
        }
    }

    /// The one unit that fits these values, each with its item's full marks. Otherwise, the position of a value that
    /// leaves it open.
    pub(super) fn fitting(values: &[(f64, f64)]) -> Result<Self, usize> {
        let first =
            |holds: fn(f64, f64) -> bool| values.iter().position(|&(it, full)| it > 0.0 && holds(it, full));
        let doubt = match first(|value, _| value > 1.0) {
            None => return first(|_, full| full != 1.0).map_or(Ok(Self::Share), Err),
            Some(at) if first(|value, _| value > LARGEST_OTHER_SCALE).is_none() => Some(at),
            Some(_) => first(|value, full| value <= full.max(1.0)),
        };
        doubt.map_or(Ok(Self::Percent), Err)
    }
}

/// Of `12`, `p. 12` or `page 12`.
pub(super) fn page_number(cell: &str) -> Option<usize> {
    let cell = fold(cell);
    let digits = ["page", "p.", "p"].iter().find_map(|word| cell.strip_prefix(word)).unwrap_or(&cell);
    number(digits.trim()).filter(|page| page.fract() == 0.0 && *page >= 0.0).map(|page| page as usize)
}
