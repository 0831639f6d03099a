//! End-to-end and property tests. They form one binary, which keeps linking quick; `tests/writing` is the other.

pub mod support;

#[cfg(test)]
mod app;
#[cfg(test)]
mod calibration;
#[cfg(test)]
mod collecting;
#[cfg(test)]
mod comparison;
#[cfg(test)]
mod decoders;
#[cfg(test)]
mod devices;
#[cfg(test)]
mod diagnostics;
#[cfg(test)]
mod drm;
#[cfg(test)]
mod estimation;
#[cfg(test)]
mod exams;
#[cfg(test)]
mod hub;
#[cfg(test)]
mod jobs;
#[cfg(test)]
mod journal;
#[cfg(test)]
mod languages;
#[cfg(test)]
mod manual;
#[cfg(test)]
mod mirt;
#[cfg(test)]
mod paper;
#[cfg(test)]
mod questions;
#[cfg(test)]
mod reading;
#[cfg(test)]
mod results;
#[cfg(test)]
mod samples;
#[cfg(test)]
mod sealing;
#[cfg(test)]
mod tablet;
#[cfg(test)]
mod terminal;
#[cfg(test)]
mod written;
