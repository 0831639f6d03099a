//! The `take` step.
