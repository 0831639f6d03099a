//! End-to-end and property tests. They form one binary, which keeps linking quick.

#![cfg(test)]

mod calibration;
mod collecting;
mod comparison;
mod decoders;
mod devices;
mod diagnostics;
mod drm;
mod estimation;
mod exams;
mod journal;
mod questions;
mod reading;
mod sealing;
mod support;
mod tablet;
