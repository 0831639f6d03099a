//! Questions in parts, marks and sounds, from the bank to the collected score.

mod calibration;
mod corrections;
pub mod fixtures;
mod marks;
mod power_cuts;
mod refusals;
mod samples;
mod sitting;
mod terminal;
