//! NOR flash that logs what is done to it, so that a test can see it as a power cut at any byte would leave it.

use embedded_storage::nor_flash::{
    ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash, check_erase, check_read, check_write,
};
use rand::{Rng, RngExt};
use thetabox_core::{FlashStore, Provision, UnlockCode};

use super::fixtures::Exam;

pub const PAGE: usize = 512;
const WORD: usize = 4;

#[derive(Debug, Clone)]
pub enum Operation {
    Write(usize, Vec<u8>),
    ErasePage(usize),
}

#[derive(Debug, Clone)]
pub struct MockFlash {
    pub bytes: Vec<u8>,
    pub log: Vec<Operation>,
    /// Takes writes without complaint, and keeps nothing.
    pub worn: bool,
}

/// Flash whose operations a test can see, and do again on a copy.
pub trait Logged: NorFlash + Clone {
    fn log(&mut self) -> &mut Vec<Operation>;

    fn complete(&mut self, operation: &Operation);

    fn store(&mut self) -> FlashStore<&mut Self> {
        let length = self.capacity() as u32;
        FlashStore::new(self, 0..length).unwrap()
    }
}

impl Operation {
    pub fn len(&self) -> usize {
        match self {
            Self::Write(_, bytes) => bytes.len(),
            Self::ErasePage(_) => PAGE,
        }
    }

    pub fn complete(&self, flash: &mut [u8]) {
        (0..self.len()).for_each(|at| self.change(flash, at, 0xFF));
    }

    /// Stops at byte `cut`, with only some bits changed. Chips differ: one goes byte by byte, and another works
    /// `at_once` on a whole word or page.
    pub fn tear(&self, flash: &mut [u8], cut: usize, at_once: bool, random: &mut impl Rng) {
        let unit = match self {
            _ if !at_once => 1,
            Self::Write(..) => WORD,
            Self::ErasePage(_) => PAGE,
        };
        let (start, progress) = (cut - cut % unit, ((cut % unit) as f64 + 0.5) / unit as f64);
        (0..start).for_each(|at| self.change(flash, at, 0xFF));
        for at in start..start + unit {
            self.change(flash, at, (0..8).map(|bit| u8::from(random.random_bool(progress)) << bit).sum());
        }
    }

    fn change(&self, flash: &mut [u8], at: usize, bits: u8) {
        match self {
            Self::Write(start, bytes) => flash[start + at] &= bytes[at] | !bits,
            Self::ErasePage(start) => flash[start + at] |= bits,
        }
    }
}

impl MockFlash {
    pub fn holding(bytes: Vec<u8>) -> Self {
        Self { bytes, log: Vec::new(), worn: false }
    }

    /// Formatted from all zeros, which is what an emulator's flash starts as.
    pub fn provisioned(exam: &Exam, pages: usize) -> Self {
        let mut flash = Self::holding(vec![0; pages * PAGE]);
        flash.store().install(&provision(exam, 1)).unwrap();
        Self::holding(flash.bytes)
    }

    pub fn store(&mut self) -> FlashStore<&mut Self> {
        Logged::store(self)
    }

    fn run(&mut self, operation: Operation) {
        if !self.worn {
            operation.complete(&mut self.bytes);
        }
        self.log.push(operation);
    }
}

impl Logged for MockFlash {
    fn log(&mut self) -> &mut Vec<Operation> {
        &mut self.log
    }

    fn complete(&mut self, operation: &Operation) {
        operation.complete(&mut self.bytes);
    }
}

pub fn provision(exam: &Exam, board: u8) -> Provision {
    Provision::new(exam.bank, &exam.key, [board; 32], &UnlockCode::new([board; 15]))
}

impl ErrorType for MockFlash {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for MockFlash {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        check_read(self, offset, bytes.len()).unwrap();
        bytes.copy_from_slice(&self.bytes[offset as usize..][..bytes.len()]);
        Ok(())
    }

    fn capacity(&self) -> usize {
        self.bytes.len()
    }
}

impl NorFlash for MockFlash {
    const WRITE_SIZE: usize = WORD;
    const ERASE_SIZE: usize = PAGE;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        check_erase(self, from, to).unwrap();
        (from as usize..to as usize).step_by(PAGE).for_each(|start| self.run(Operation::ErasePage(start)));
        Ok(())
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        check_write(self, offset, bytes.len()).unwrap();
        self.run(Operation::Write(offset as usize, bytes.to_vec()));
        Ok(())
    }
}
