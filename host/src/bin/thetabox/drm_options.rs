//! The Deep Response Model's options.
