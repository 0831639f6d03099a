//! Sets models side by side on responses that they were not trained on.

pub mod statistics;
