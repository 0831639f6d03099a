//! Diagnostics, the report, and the exchange and linking of parameters.

pub mod data;
mod exchange;
mod flags;
mod linking;
mod person_fit;
mod reference;
mod report;
