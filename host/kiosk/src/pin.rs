//! The short PIN that opens the proctor's screen of a page that is already unlocked.

use serde::{Deserialize, Serialize};
use thetabox_core::Key;

/// After this many wrong PINs in a row, only the passphrase will do.
const TRIES: u8 = 5;

/// A PIN, and how often it has been missed.
#[derive(Serialize, Deserialize)]
pub struct Pin {
    digits: String,
    misses: u8,
}

impl Pin {
    /// The one that every tablet of a bank starts with, so that a proctor sets nothing up.
    pub fn of(key: &Key) -> Self {
        Self { digits: format!("{:06}", u128::from_le_bytes(key.tag(&[b"pin"])) % 1_000_000), misses: 0 }
    }

    /// The PIN itself.
    pub fn digits(&self) -> &str {
        &self.digits
    }

    /// Takes these digits from now on, if they are four to eight.
    pub(crate) fn change(&mut self, digits: &str) -> Option<()> {
        is_pin(digits).then(|| self.digits = digits.into())
    }

    pub(crate) fn opens(&mut self, typed: &str) -> bool {
        let is_right = !self.is_blocked() && typed == self.digits;
        self.misses = if is_right { 0 } else { self.misses.saturating_add(is_pin(typed).into()) };
        is_right
    }

    pub(crate) fn is_blocked(&self) -> bool {
        self.misses >= TRIES
    }

    pub(crate) fn unblock(&mut self) {
        self.misses = 0;
    }
}

fn is_pin(text: &str) -> bool {
    (4..=8).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit())
}
