//! From responses to a model.

pub mod drm;
pub mod irt;
