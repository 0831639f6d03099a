//! AES-128, a block at a time. Counter mode would otherwise link a second AES, for two blocks at once.

use aes::cipher::consts::{U1, U16};
use aes::cipher::{
    BlockCipherEncBackend, BlockCipherEncClosure, BlockCipherEncrypt, BlockSizeUser, InOut, Key, KeyInit,
    KeySizeUser, ParBlocksSizeUser,
};
use aes::{Aes128, Block};

/// The same bytes as [`Aes128`], from less flash.
#[derive(Clone)]
pub(super) struct SerialAes(Aes128);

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
    fn new(key: &Key<Self>) -> Self {
        Self(Aes128::new(key))
    }
}

impl BlockCipherEncBackend for SerialAes {
    fn encrypt_block(&self, block: InOut<'_, '_, Block>) {
        self.0.encrypt_block_inout(block);
    }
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
