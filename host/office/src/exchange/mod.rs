//! Item parameters out to other tools and in from them.

pub use export::ParameterTable;
pub use import::import;
pub use options::{Dialect, ImportOptions};

mod export;
mod import;
mod layout;
mod options;

mod names;
mod stated_models;
mod testlets;
