//! A blocking flash driver as sequential-storage takes it, and the causes of its failures.

use core::future::ready;
use core::pin::pin;
use core::task::{Context, Poll, Waker};

use embedded_storage::nor_flash::{ErrorType, NorFlash, NorFlashError, NorFlashErrorKind};
use embedded_storage_async::nor_flash as asynchronous;

use crate::Error;

/// Why the flash could not be used. It is one byte, because every future of sequential-storage carries it.
#[derive(Debug, Clone, Copy)]
pub(super) enum Failure {
    NotAligned,
    OutOfBounds,
    Driver,
    Worn,
    Full,
    Damaged,
}

impl Failure {
    pub fn of(error: impl NorFlashError) -> Self {
        match error.kind() {
            NorFlashErrorKind::NotAligned => Self::NotAligned,
            NorFlashErrorKind::OutOfBounds => Self::OutOfBounds,
            _ => Self::Driver,
        }
    }

    pub fn of_queue(error: sequential_storage::Error<Self>) -> Self {
        match error {
            sequential_storage::Error::Storage { value, .. } => value,
            sequential_storage::Error::FullStorage | sequential_storage::Error::ItemTooBig => Self::Full,
            _ => Self::Damaged,
        }
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Self::Storage(match failure {
            Failure::NotAligned => "unaligned address",
            Failure::OutOfBounds => "address out of bounds",
            Failure::Driver => "flash driver failed",
            Failure::Worn => "flash is worn out",
            Failure::Full => "flash is full",
            Failure::Damaged => "flash is damaged",
        })
    }
}

impl NorFlashError for Failure {
    fn kind(&self) -> NorFlashErrorKind {
        NorFlashErrorKind::Other
    }
}

/// Runs one of sequential-storage's futures. The driver blocks, so the first poll finishes it.
pub(super) fn run<T>(
    future: impl Future<Output = Result<T, sequential_storage::Error<Failure>>>,
) -> Result<T, Failure> {
    let mut future = pin!(future);
    loop {
        if let Poll::Ready(output) = future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return output.map_err(Failure::of_queue);
        }
    }
}

/// A blocking flash behind the asynchronous traits that sequential-storage takes.
pub(super) struct Blocking<'f, F>(pub &'f mut F);

impl<F> ErrorType for Blocking<'_, F> {
    type Error = Failure;
}

impl<F: NorFlash> Blocking<'_, F> {
    /// Worn flash takes a write without complaint, so each is read back.
    #[inline(never)]
    fn write_and_verify(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Failure> {
        const CHUNK: usize = 32;
        self.0.write(offset, bytes).map_err(Failure::of)?;
        for (chunk, at) in bytes.chunks(CHUNK).zip(0..) {
            let mut stored = [0; CHUNK];
            let stored = stored.get_mut(..chunk.len()).unwrap_or_default();
            self.0.read(offset + at * CHUNK as u32, stored).map_err(Failure::of)?;
            if stored != chunk {
                return Err(Failure::Worn);
            }
        }
        Ok(())
    }
}

impl<F: NorFlash> asynchronous::ReadNorFlash for Blocking<'_, F> {
    const READ_SIZE: usize = F::READ_SIZE;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> impl Future<Output = Result<(), Failure>> {
        ready(self.0.read(offset, bytes).map_err(Failure::of))
    }

    fn capacity(&self) -> usize {
        self.0.capacity()
    }
}

impl<F: NorFlash> asynchronous::NorFlash for Blocking<'_, F> {
    const WRITE_SIZE: usize = F::WRITE_SIZE;
    const ERASE_SIZE: usize = F::ERASE_SIZE;

    fn erase(&mut self, from: u32, to: u32) -> impl Future<Output = Result<(), Failure>> {
        ready(self.0.erase(from, to).map_err(Failure::of))
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> impl Future<Output = Result<(), Failure>> {
        ready(self.write_and_verify(offset, bytes))
    }
}
