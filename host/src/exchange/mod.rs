//! The `exchange` step.
