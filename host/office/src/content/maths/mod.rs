//! Formulas, from TeX or MathML to the MathML that browsers share.

mod delimiters;
mod formula;
mod linear;
mod macros;
mod mathml;

pub use delimiters::Dollars;
pub(crate) use delimiters::{Piece, pieces};
pub use formula::Formula;
pub(super) use linear::{lowered, raised};
