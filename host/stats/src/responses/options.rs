//! How options are written: as letters from A, or as numbers from 1.

use thetabox_files::text::{fold, number};

/// The position of an option written as a letter from A or a number from 1.
pub fn option_position(text: &str) -> Option<u8> {
    let position = match fold(text).trim_start_matches('(').trim_end_matches([')', '.']).as_bytes() {
        &[letter @ b'a'..=b'z'] => f64::from(letter - b'a'),
        _ => number(text)? - 1.0,
    };
    (0..thetabox_core::format::MAX_OPTIONS as u8).find(|&option| f64::from(option) == position)
}

/// The letter of the option at `position`.
pub fn option_letter(position: u8) -> &'static str {
    let position = usize::from(position);
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ".get(position..=position).unwrap_or("?")
}
