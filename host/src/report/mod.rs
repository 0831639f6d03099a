//! HTML reports: one file each, which works offline and prints well.

pub(crate) mod page;
pub(crate) mod plot;
