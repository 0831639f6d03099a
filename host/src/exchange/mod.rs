//! Item parameters out to other tools and in from them, and from one model's scale to another's.

mod export;
mod import;
mod layout;
mod link;
mod link_error;
mod names;
mod stated_models;

pub use export::ParameterTable;
pub use import::{ImportOptions, import};
pub use link::{Link, LinkMethod, link};

/// A tool's way of tabulating item parameters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, clap::ValueEnum)]
pub enum Dialect {
    /// item,a,b,c, with b1,b2,… for partial credit.
    #[default]
    Thetabox,
    /// R's mirt: a1,d,g,u, where d is an intercept.
    Mirt,
    /// R's catR: a,b,c,d, where d is an upper asymptote.
    Catr,
}
