//! The core's curves and estimators, against textbook formulas in f64 and against what any score must satisfy.

mod accuracy;
mod cases;
mod invariants;
mod reference;
