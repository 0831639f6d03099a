//! From responses to an ability estimate.

mod bits;
mod calibration_error;
mod dependence;
mod fold_in;
mod likelihood;
mod modal;
mod posterior;
mod running;
mod sums;
mod terms;
mod window;

pub use calibration_error::CalibrationError;
pub use dependence::Dependence;
pub use likelihood::Likelihood;
pub use posterior::Posterior;
pub(crate) use running::RunningPosterior;
pub use terms::{Estimate, Method, Response};
