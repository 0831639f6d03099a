//! Groups' means, spreads, shares and growth, on an exam's scale.

mod columns;
pub(crate) mod design;
mod figures;
mod page;
pub(crate) mod tables;

pub use figures::{Figures, GroupFigures, GroupGrowth};
pub(crate) use figures::{NOTABLE_BORROWING, Reporting};
pub(crate) use page::Page;
