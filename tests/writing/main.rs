//! End-to-end tests of `thetabox-writing`.

mod audit;
mod conventions;
mod demo;
mod detector;
mod encoder;
mod essay;
mod exam_loop;
mod hub;
mod style;
mod typos;
