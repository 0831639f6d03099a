//! End-to-end tests of `thetabox-writing`.

mod audit;
mod demo;
mod detector;
mod encoder;
mod essay;
mod style;
mod typos;
