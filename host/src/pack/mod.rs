//! The `pack` step.
