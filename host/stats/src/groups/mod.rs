//! What groups of examinees can do, estimated from their likelihoods.
//!
//! Scores lean towards the population's mean, so their averages understate every difference between groups. Here each
//! group has a distribution of its own instead. A `cohort` holds each `likelihood`; `fit` finds each group's `density`,
//! with `borrowing` along the `nesting`; and `statistics`, `growth` and `posteriors` follow from those.

mod borrowing;
mod cohort;
mod density;
mod fit;
mod grid;
mod growth;
mod likelihood;
mod nesting;
mod posteriors;
mod shape;
mod statistics;
mod summary;
mod tally;

pub use cohort::Sample;
pub use growth::Growth;
pub use statistics::{Group, Statistic};
pub use summary::Summary;
