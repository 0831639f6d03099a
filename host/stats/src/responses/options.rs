//! How options are written: as letters from A, or as numbers from 1.

use thetabox_files::text::{fold, number};

/// The position of one of the first ten options, written as a letter from A or a number from 1. A later letter or a
/// larger number is more often something else.
pub fn option_position(text: &str) -> Option<u8> {
    option_among(text, thetabox_core::format::USUAL_OPTIONS)
}

/// The same for one of `count` options.
pub fn option_among(text: &str, count: usize) -> Option<u8> {
    let position = match fold(text).trim_start_matches('(').trim_end_matches([')', '.']).as_bytes() {
        &[letter @ b'a'..=b'z'] => f64::from(letter - b'a'),
        _ => number(text)? - 1.0,
    };
    (0..count.min(26) as u8).find(|&option| f64::from(option) == position)
}

/// The letter of the option at `position`.
pub fn option_letter(position: u8) -> &'static str {
    let position = usize::from(position);
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ".get(position..=position).unwrap_or("?")
}
