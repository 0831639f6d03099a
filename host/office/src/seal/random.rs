//! Entropy for keys and sittings.

use crate::Result;
use crate::error::BankError;

/// Bytes from the system's random source.
pub fn random<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(BankError::NoRandomSource)?;
    Ok(bytes)
}
