//! Feeds bytes to each decoder, and goes on to use what it accepts. tests/fuzz includes this folder too.
//!
//! The first byte of a binary target's input says how the rest is wrapped: not at all, or in the checksum and the
//! encryption that a fuzzer could never guess.

mod bank;
mod exams;
mod exports;
mod flash;
mod journal;
pub mod link;
mod model;
mod questions;
mod result;
mod wrapping;

pub struct Target {
    /// Returns whether the input got past the decoder.
    pub run: fn(&[u8]) -> bool,
    /// Sound inputs to start from.
    pub samples: fn() -> Vec<Vec<u8>>,
}

pub const MODEL: Target = Target { run: model::run, samples: model::samples };
pub const BANK: Target = Target { run: bank::run, samples: bank::samples };
pub const JOURNAL: Target = Target { run: journal::run, samples: journal::samples };
pub const RESULT: Target = Target { run: result::run, samples: result::samples };
pub const LINK: Target = Target { run: link::run, samples: link::samples };
pub const GIFT: Target = Target { run: questions::run_gift, samples: questions::gift_samples };
pub const AIKEN: Target = Target { run: questions::run_aiken, samples: questions::aiken_samples };
pub const TABLE: Target = Target { run: questions::run_table, samples: questions::table_samples };
pub const MOODLE: Target = Target { run: exports::run_moodle, samples: exports::moodle_samples };
pub const QTI: Target = Target { run: exports::run_qti, samples: exports::qti_samples };

fn input(first: usize, rest: &[u8]) -> Vec<u8> {
    [&[first as u8], rest].concat()
}
