//! What thetabox's trainers share: seeded random draws, vector kernels and Adam.
//!
//! It knows nothing of exams or files. It serves the other thetabox crates, and may change in any release.

#![deny(missing_docs)]

pub mod adam;
pub mod elementary;
pub mod random;
pub mod simd;
