//! Bytes that have come in on the serial port, and wait to be read.

use core::sync::atomic::AtomicU8;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

/// A ring of 255 bytes between one interrupt handler and the kiosk. That holds a provisioning line and its unlock code.
///
/// The handler's methods are always inlined, so that they can run from RAM while flash is busy.
pub struct Inbox {
    pushed: AtomicU8,
    popped: AtomicU8,
    bytes: [AtomicU8; 256],
}

impl Inbox {
    /// An empty one.
    #[expect(clippy::new_without_default, reason = "it is for a static")]
    pub const fn new() -> Self {
        Self { pushed: AtomicU8::new(0), popped: AtomicU8::new(0), bytes: [const { AtomicU8::new(0) }; 256] }
    }

    /// Whether the handler has to leave its byte in the UART.
    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.pushed.load(Relaxed).wrapping_add(1) == self.popped.load(Acquire)
    }

    /// Adds a byte. The inbox must not be full.
    #[inline(always)]
    pub fn push(&self, byte: u8) {
        let pushed = self.pushed.load(Relaxed);
        self.bytes[usize::from(pushed)].store(byte, Relaxed);
        self.pushed.store(pushed.wrapping_add(1), Release);
    }

    /// Whether no byte waits.
    pub fn is_empty(&self) -> bool {
        self.popped.load(Relaxed) == self.pushed.load(Acquire)
    }

    /// Takes the oldest byte.
    pub fn pop(&self) -> Option<u8> {
        (!self.is_empty()).then(|| {
            let popped = self.popped.load(Relaxed);
            let byte = self.bytes[usize::from(popped)].load(Relaxed);
            self.popped.store(popped.wrapping_add(1), Release);
            byte
        })
    }
}
