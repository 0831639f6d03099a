//! The nRF51's UART, with a terminal at 115,200 baud and no flow control at the other end.

use std::collections::VecDeque;

/// Ten bits at 115,200 baud, in cycles of 16 MHz.
const BYTE_CYCLES: u64 = 1389;
const FIFO_BYTES: usize = 6;

const RXDRDY: u32 = 0x108;
const TXDRDY: u32 = 0x11C;
const INTENSET: u32 = 0x304;
const INTENCLR: u32 = 0x308;
const ERRORSRC: u32 = 0x480;
const RXD: u32 = 0x518;
const TXD: u32 = 0x51C;
const ON_RXDRDY: u32 = 1 << 2;
const OVERRUN: u32 = 1 << 0;

#[derive(Default)]
pub struct Uart {
    /// Each byte that is still on the wire, after the cycle at which it arrives.
    wire: VecDeque<(u64, u8)>,
    fifo: VecDeque<u8>,
    received: bool,
    sent_at: Option<u64>,
    interrupts: u32,
    errors: u32,
    pub overwritten: usize,
    pub output: Vec<u8>,
}

impl Uart {
    pub fn paste(&mut self, now: u64, text: &[u8]) {
        self.wire.extend((1..).map(|count| now + count * BYTE_CYCLES).zip(text.iter().copied()));
    }

    pub fn next_arrival(&self) -> Option<u64> {
        self.wire.front().map(|&(arrival, _)| arrival)
    }

    pub fn catch_up(&mut self, now: u64) {
        while let Some((_, byte)) = self.wire.pop_front_if(|&mut (arrival, _)| arrival <= now) {
            self.received |= self.fifo.is_empty();
            if self.fifo.len() == FIFO_BYTES {
                self.fifo.pop_back();
                self.errors |= OVERRUN;
                self.overwritten += 1;
            }
            self.fifo.push_back(byte);
        }
    }

    pub fn interrupts(&self) -> bool {
        self.received && self.interrupts & ON_RXDRDY != 0
    }

    pub fn read(&mut self, now: u64, register: u32) -> u32 {
        match register {
            RXDRDY => self.received.into(),
            TXDRDY => self.sent_at.is_some_and(|sent_at| sent_at <= now).into(),
            ERRORSRC => self.errors,
            RXD => {
                self.received |= self.fifo.len() > 1;
                self.fifo.pop_front().expect("RXD was read with nothing in it").into()
            }
            _ => panic!("the model has no UART register {register:#x}"),
        }
    }

    pub fn write(&mut self, now: u64, register: u32, value: u32) {
        match register {
            RXDRDY => self.received = value != 0,
            TXDRDY => self.sent_at = self.sent_at.filter(|&sent_at| sent_at > now),
            INTENSET => self.interrupts |= value,
            INTENCLR => self.interrupts &= !value,
            ERRORSRC => self.errors &= !value,
            TXD => {
                assert!(self.sent_at.is_none_or(|sent_at| sent_at <= now), "TXD was written while sending");
                self.sent_at = Some(now + BYTE_CYCLES);
                self.output.push(value as u8);
            }
            _ => {}
        }
    }
}
