//! The `simulate` step.
