//! QEMU's generic RISC-V machine, as an RV32IMAC.

pub use riscv_rt::entry;

use super::{Board, emulator};

super::registers! {
    UART_DATA: u8 = 0x1000_0000;
    UART_LINE_CONTROL: u8 = 0x1000_0003;
    UART_LINE_STATUS: u8 = 0x1000_0005;

    ALARM_LOW: u32 = 0x0200_4000;
    ALARM_HIGH: u32 = 0x0200_4004;
    CLOCK_LOW: u32 = 0x0200_BFF8;
    CLOCK_HIGH: u32 = 0x0200_BFFC;
}

const TICKS_PER_MICROSECOND: u64 = 10;
/// The emulated UART holds bytes back until they are read, so a short nap loses none.
const NAP_MICROSECONDS: u64 = 2000;
const DATA_READY: u8 = 1 << 0;
const TX_EMPTY: u8 = 1 << 5;

/// A 16550 UART and the machine timer. The machine has no random source.
pub struct Hardware(());

impl Hardware {
    /// Sets the devices up.
    pub fn start() -> Self {
        UART_LINE_CONTROL.write(0b11); // eight bits, no parity
        // SAFETY: interrupts as a whole stay off, so the timer only ends a `wfi`.
        unsafe { riscv::register::mie::set_mtimer() };
        Self(())
    }
}

fn ticks() -> u64 {
    loop {
        let (high, low) = (CLOCK_HIGH.read(), CLOCK_LOW.read());
        if CLOCK_HIGH.read() == high {
            return u64::from(high) << 32 | u64::from(low);
        }
    }
}

impl Board for Hardware {
    fn send(&mut self, byte: u8) {
        while UART_LINE_STATUS.read() & TX_EMPTY == 0 {}
        UART_DATA.write(byte);
    }

    fn receive(&mut self) -> Option<u8> {
        (UART_LINE_STATUS.read() & DATA_READY != 0).then(|| UART_DATA.read())
    }

    fn sleep(&mut self) {
        let alarm = ticks() + NAP_MICROSECONDS * TICKS_PER_MICROSECOND;
        ALARM_HIGH.write((alarm >> 32) as u32);
        ALARM_LOW.write(alarm as u32);
        riscv::asm::wfi();
    }

    fn microseconds(&mut self) -> u32 {
        (ticks() / TICKS_PER_MICROSECOND) as u32
    }

    fn random(&mut self) -> Option<[u8; 16]> {
        emulator::random()
    }
}
