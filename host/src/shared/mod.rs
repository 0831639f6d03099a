//! What the `thetabox` and `thetabox-writing` programs take from this library beyond its documented names.
//! It may change in any release.

pub mod command;

pub use crate::files::{framed, write_with};
pub use crate::page::plot::{Axis, Figure, Plot, histogram};
pub use crate::page::{count, fixed, render};
pub use crate::progress::Task;
pub use crate::say;
pub use crate::tables::TextReader;
pub use crate::tables::text::{counted, fold, listed, quoted};
