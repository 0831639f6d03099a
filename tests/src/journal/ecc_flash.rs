//! Flash with error correction, as an STM32L4, G4 or H7 has: wide words that take one write, and fail to read if torn.

use embedded_storage::nor_flash::{
    ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash, check_erase, check_read, check_write,
};
use rand::{Rng, RngExt};

use super::mock_flash::{Logged, Operation, PAGE};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Word<const BYTES: usize> {
    Erased,
    Holding([u8; BYTES]),
    /// Its bits and their code disagree beyond repair.
    Unreadable,
    /// So few bits have changed that it reads as erased, but it takes no write.
    Stuck,
}

#[derive(Debug, Clone)]
pub struct EccFlash<const BYTES: usize> {
    pub words: Vec<Word<BYTES>>,
    pub log: Vec<Operation>,
}

impl<const BYTES: usize> EccFlash<BYTES> {
    /// The ways in which a cut can leave a word.
    pub const FATES: usize = 4;

    pub fn erased(pages: usize) -> Self {
        Self { words: vec![Word::Erased; pages * PAGE / BYTES], log: Vec::new() }
    }

    /// Stops at byte `cut`. A write goes word by word, and an erasure works on the whole page at once.
    pub fn tear(&mut self, operation: &Operation, cut: usize, random: &mut impl Rng) {
        let torn =
            |fate, whole, garbage| [Word::Unreadable, Word::Stuck, Word::Holding(garbage), whole][fate];
        match operation {
            Operation::Write(start, bytes) => {
                let (done, rest) = bytes.split_at(cut - cut % BYTES);
                self.complete(&Operation::Write(*start, done.to_vec()));
                let (fate, whole) = (cut % BYTES * Self::FATES / BYTES, *rest.first_chunk().unwrap());
                self.words[(start + cut) / BYTES] = torn(fate, Word::Holding(whole), random.random());
            }
            Operation::ErasePage(start) => {
                let progress = cut as f64 / PAGE as f64;
                for word in &mut self.words[start / BYTES..][..PAGE / BYTES] {
                    *word = match cut {
                        0 => Word::Unreadable,
                        _ if random.random_bool(progress) => Word::Erased,
                        _ if random.random_bool(1.0 - progress) => *word,
                        _ => torn(random.random_range(0..Self::FATES), Word::Unreadable, random.random()),
                    };
                }
            }
        }
    }

    fn run(&mut self, operation: Operation) {
        self.complete(&operation);
        self.log.push(operation);
    }
}

impl<const BYTES: usize> Logged for EccFlash<BYTES> {
    fn log(&mut self) -> &mut Vec<Operation> {
        &mut self.log
    }

    fn complete(&mut self, operation: &Operation) {
        match operation {
            Operation::ErasePage(start) => self.words[start / BYTES..][..PAGE / BYTES].fill(Word::Erased),
            Operation::Write(start, bytes) => {
                for (word, &value) in self.words[start / BYTES..].iter_mut().zip(bytes.as_chunks().0) {
                    assert_eq!(*word, Word::Erased, "a word was written twice");
                    *word = Word::Holding(value);
                }
            }
        }
    }
}

impl<const BYTES: usize> ErrorType for EccFlash<BYTES> {
    type Error = NorFlashErrorKind;
}

impl<const BYTES: usize> ReadNorFlash for EccFlash<BYTES> {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        check_read(self, offset, bytes.len()).unwrap();
        for (byte, address) in bytes.iter_mut().zip(offset as usize..) {
            *byte = match self.words[address / BYTES] {
                Word::Erased | Word::Stuck => 0xFF,
                Word::Holding(word) => word[address % BYTES],
                Word::Unreadable => return Err(NorFlashErrorKind::Other),
            };
        }
        Ok(())
    }

    fn capacity(&self) -> usize {
        self.words.len() * BYTES
    }
}

impl<const BYTES: usize> NorFlash for EccFlash<BYTES> {
    const WRITE_SIZE: usize = BYTES;
    const ERASE_SIZE: usize = PAGE;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        check_erase(self, from, to).unwrap();
        (from as usize..to as usize).step_by(PAGE).for_each(|start| self.run(Operation::ErasePage(start)));
        Ok(())
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        check_write(self, offset, bytes.len()).unwrap();
        let words = self.words[offset as usize / BYTES..].iter().take(bytes.len() / BYTES);
        let taken = words.take_while(|&&word| word != Word::Stuck).count() * BYTES;
        if taken > 0 {
            self.run(Operation::Write(offset as usize, bytes[..taken].to_vec()));
        }
        if taken == bytes.len() { Ok(()) } else { Err(NorFlashErrorKind::Other) }
    }
}
