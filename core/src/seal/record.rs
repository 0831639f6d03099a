//! What a sealed bank holds about its key.

use super::WrappedKey;
use crate::encoding::record;

record! {
    /// What a sealed bank holds about its key.
    pub struct Seal {
        /// Authenticates the bank's public part. Its first eight bytes are the bank's fingerprint.
        pub tag: [u8; 16],
        /// The office's recovery key turns this into the bank's key.
        pub seed: [u8; 16],
        /// Argon2id's salt.
        pub salt: [u8; 16],
        /// Argon2id's cost.
        pub stretch: Stretch,
        /// The bank's key, under the stretched passphrase.
        pub key: WrappedKey,
    }
}

record! {
    /// What one guess at a passphrase costs.
    pub struct Stretch {
        /// The memory to fill, in KiB.
        pub kibibytes: u32,
        /// The number of passes over it.
        pub passes: u8,
    }
}

impl Stretch {
    /// The memory and passes of RFC 9106's second recommendation.
    pub const DEFAULT: Self = Self { kibibytes: 64 << 10, passes: 3 };
    /// Argon2's minimum, which protects nothing. For tests.
    pub const LEAST: Self = Self { kibibytes: 8, passes: 1 };

    /// Whether the cost is within the limits that keep a bank from making its reader allocate or wait without end.
    pub(crate) fn is_sound(self) -> bool {
        (Self::LEAST.kibibytes..=256 << 10).contains(&self.kibibytes) && (1..=16).contains(&self.passes)
    }
}
