//! The Deep Response Model.
