//! Setting cut scores: a booklet for a panel, its bookmarks or Angoff ratings, and what the cuts would decide.

mod angoff;
mod booklet;
mod booklet_page;
mod bookmarks;
mod impact;
mod note;
mod page;
mod panel;
mod rated;
mod standard;
mod text;
mod unit;

pub(crate) use angoff::angoff;
pub use booklet::{Booklet, Design, Page};
pub(crate) use booklet_page::booklet_page;
pub use bookmarks::Bookmark;
pub(crate) use bookmarks::{bookmarks, write_template};
pub(crate) use impact::Cohort;
pub use note::CutsNote;
pub(crate) use page::panel_page;
pub(crate) use panel::{Panel, USUAL_GRADE, is_template};
pub(crate) use rated::Rated;
pub use standard::{Basis, GradeCut, Impact, Metric, Panelist, Round, Standard};
pub use unit::Unit;
