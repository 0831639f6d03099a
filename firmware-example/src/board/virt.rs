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

// Intel's CFI command set, for two 16-bit chips side by side.
const FLASH_ERASE: u32 = 0x0020_0020;
const FLASH_CONFIRM: u32 = 0x00D0_00D0;
const FLASH_PROGRAM: u32 = 0x0040_0040;
const FLASH_READ: u32 = 0x00FF_00FF;
const FLASH_READY: u32 = 0x0080_0080;

/// A 16550 UART, the machine timer and a parallel NOR flash. The machine has no random source.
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
    const PAGE_BYTES: usize = 256 * 1024;
    const JOURNAL_PAGES: usize = 5;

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

    unsafe fn erase_page(page: *mut u32) {
        // SAFETY: promised by the caller.
        unsafe { command_flash(page, [FLASH_ERASE, FLASH_CONFIRM]) };
    }

    unsafe fn write_word(word: *mut u32, value: u32) {
        // SAFETY: promised by the caller.
        unsafe { command_flash(word, [FLASH_PROGRAM, value]) };
    }
}

/// # Safety
///
/// `word` must be in flash, and nothing may borrow what the command changes.
unsafe fn command_flash(word: *mut u32, cycles: [u32; 2]) {
    // SAFETY: promised by the caller. The chip is back in read mode before anything else reads it.
    unsafe {
        cycles.into_iter().for_each(|cycle| word.write_volatile(cycle));
        while word.read_volatile() & FLASH_READY != FLASH_READY {}
        word.write_volatile(FLASH_READ);
    }
}
