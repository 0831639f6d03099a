//! AES-128, a block at a time. Counter mode would otherwise link a second AES, for two blocks at once.

use core::cell::Cell;

use aes::cipher::consts::{U1, U16};
use aes::cipher::{
    BlockCipherEncBackend, BlockCipherEncClosure, BlockCipherEncrypt, BlockSizeUser, InOut, Key, KeyInit,
    KeySizeUser, ParBlocksSizeUser,
};
use aes::{Aes128, Block};
use zeroize::Zeroize;

/// The same bytes as [`Aes128`], from less flash.
#[derive(Clone)]
pub(super) struct SerialAes {
    aes: Aes128,
    /// The encrypted block of zeros, or 0 until it is known. CMAC asks for it again for each part of a context.
    of_zeros: Cell<u128>,
}

impl Drop for SerialAes {
    fn drop(&mut self) {
        self.of_zeros.get_mut().zeroize();
    }
}

impl KeySizeUser for SerialAes {
    type KeySize = U16;
}

impl BlockSizeUser for SerialAes {
    type BlockSize = U16;
}

impl ParBlocksSizeUser for SerialAes {
    type ParBlocksSize = U1;
}

impl KeyInit for SerialAes {
    #[inline(never)]
    fn new(key: &Key<Self>) -> Self {
        Self { aes: Aes128::new(key), of_zeros: Cell::new(0) }
    }
}

impl BlockCipherEncBackend for SerialAes {
    #[inline(never)]
    fn encrypt_block(&self, mut block: InOut<'_, '_, Block>) {
        let plain = u128::from_ne_bytes(block.get_in().0);
        // The time shows only whether the whole block is zero, which a secret one is with odds of 2⁻¹²⁸.
        let result = match self.of_zeros.get() {
            known @ 1.. if plain == 0 => known,
            _ => encrypted(&self.aes, plain),
        };
        if plain == 0 {
            self.of_zeros.set(result);
        }
        block.get_out().0 = result.to_ne_bytes();
    }
}

#[inline(never)]
fn encrypted(aes: &Aes128, plain: u128) -> u128 {
    let mut block = Block::from(plain.to_ne_bytes());
    aes.encrypt_block(&mut block);
    u128::from_ne_bytes(block.0)
}

impl BlockCipherEncrypt for SerialAes {
    fn encrypt_with_backend(&self, work: impl BlockCipherEncClosure<BlockSize = U16>) {
        work.call(self);
    }
}

#[cfg(test)]
mod tests {
    use aes_siv::siv::{Aes128Siv, CmacSiv};

    use super::{KeyInit, SerialAes};

    #[test]
    fn it_encrypts_as_the_hosts_cipher_does() {
        let key = core::array::from_fn::<_, 32, _>(|at| at as u8).into();
        for length in 0..=300 {
            let (mut ours, mut theirs) = ([7; 300], [7; 300]);
            let tag = CmacSiv::<SerialAes>::new(&key)
                .encrypt_inout_detached([b"test"], (&mut ours[..length]).into());
            let expected =
                Aes128Siv::new(&key).encrypt_inout_detached([b"test"], (&mut theirs[..length]).into());
            assert_eq!((tag, ours), (expected, theirs));
        }
    }
}
