//! HTML reports: one file each, which works offline and prints well.

mod calibration;
mod figures;
pub(crate) mod page;
pub(crate) mod plot;

pub use calibration::CalibrationReport;
