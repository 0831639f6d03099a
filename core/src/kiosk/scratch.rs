//! The part of the workspace that holds one decrypted question, or a result.

use crate::seal::Cipher;
use crate::{Bank, Error, ItemId, Question};

pub(super) struct Scratch<'a> {
    bytes: &'a mut [u8],
    /// The question that the bytes start with, and its length. Decrypting it is most of a board's work in a step.
    held: Option<(ItemId, usize)>,
}

impl<'a> Scratch<'a> {
    pub fn new(bytes: &'a mut [u8]) -> Self {
        Self { bytes, held: None }
    }

    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    /// An item's question, which is decrypted unless it is still here.
    pub fn question(
        &mut self,
        bank: &Bank<'_>,
        item: ItemId,
        cipher: &mut Cipher,
    ) -> Result<Question<'_>, Error> {
        let len = match self.held {
            Some((held, len)) if held == item => len,
            _ => bank.decrypt_secret(item.index(), cipher, self.vacated())?.len(),
        };
        self.held = Some((item, len));
        bank.decode_question(item, self.bytes.get(..len).unwrap_or_default())
    }

    /// The bytes, for any other use.
    pub fn vacated(&mut self) -> &mut [u8] {
        self.held = None;
        self.bytes
    }
}
