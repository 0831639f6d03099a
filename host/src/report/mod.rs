//! The `report` step.
