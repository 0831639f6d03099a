//! The `diagnose` step.
