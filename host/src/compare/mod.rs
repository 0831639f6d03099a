//! The `compare` step.
