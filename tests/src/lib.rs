//! End-to-end and property tests. They form one binary, which keeps linking quick.

#![cfg(test)]

mod calibration;
mod comparison;
mod devices;
mod diagnostics;
mod drm;
mod estimation;
mod exams;
mod questions;
mod reading;
mod support;
mod tablet;
