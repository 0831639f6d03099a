//! Test assembly: the most informative forms that keep to the blueprint, the enemies and the limits on passages.
//!
//! A form is a list of positions in its [`Pool`].

mod exact;
mod exchange;
mod pool;

pub(super) use exact::best_form;
pub(super) use exchange::parallel_forms;
pub(super) use pool::{Limits, Pool, expected_score, population};
