//! Hashes of words and of runs of them. Model files hold these, so they must never change.

/// FNV-1a, whatever the case of ASCII letters.
#[inline]
pub(crate) fn hash_word(word: impl AsRef<[u8]>) -> u32 {
    let bytes = word.as_ref().iter().map(u8::to_ascii_lowercase);
    bytes.fold(0x811c_9dc5, |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// The hash of a sequence, from that of its start and its last element.
#[inline]
pub(crate) fn mix(start: u32, last: u32) -> u32 {
    let product = ((u64::from(start) << 32 | u64::from(last)) ^ 0x2545_f491_4f6c_dd1d)
        .wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (product >> 32) as u32 ^ product as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    /// FNV's published value for "foobar", and the product worked out in Python's integers.
    #[test]
    fn hashes_are_the_same_in_every_release() {
        assert_eq!((hash_word("FooBar"), mix(1, 2)), (0xbf9c_f968, 0x32d6_786b));
    }
}
