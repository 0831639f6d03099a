//! Arm's MPS2 with the AN386 image: a Cortex-M4F at 25 MHz.

pub use cortex_m_rt::entry;

use super::{Board, cortex, emulator};

super::registers! {
    UART_DATA: u32 = 0x4000_4000;
    UART_STATE: u32 = 0x4000_4004;
    UART_CONTROL: u32 = 0x4000_4008;
    UART_INTERRUPT_CLEAR: u32 = 0x4000_400C;
    UART_BAUD_DIVIDER: u32 = 0x4000_4010;

    ALARM_CONTROL: u32 = 0x4000_0000;
    ALARM_PERIOD: u32 = 0x4000_0008;
    ALARM_INTERRUPT_CLEAR: u32 = 0x4000_000C;

    CLOCK_COUNT: u32 = 0x4002_8018;
    CLOCK_PRESCALER: u32 = 0x4002_801C;
}

const HERTZ: u32 = 25_000_000;
const TX_FULL: u32 = 1 << 0;
const RX_FULL: u32 = 1 << 1;
const UART_INTERRUPT: u32 = 1 << 0;
const ALARM_INTERRUPT: u32 = 1 << 8;

/// UART0, the FPGA's counter as the clock, and TIMER0 as an alarm. The board has no random source.
///
/// It has no flash either, so the journal is in RAM, which outlasts a reset but not a power cut.
pub struct Hardware(());

impl Hardware {
    /// Sets the devices up.
    pub fn start() -> Self {
        cortex::wake_on(UART_INTERRUPT | ALARM_INTERRUPT);
        UART_BAUD_DIVIDER.write(HERTZ / 115_200);
        UART_CONTROL.write(0b1011); // interrupt on a received byte, receive, send
        CLOCK_PRESCALER.write(HERTZ / 1_000_000 - 1);
        ALARM_PERIOD.write(HERTZ / 20);
        ALARM_CONTROL.write(0b1001); // interrupt, run
        Self(())
    }
}

impl Board for Hardware {
    const PAGE_BYTES: usize = 4096;
    const JOURNAL_PAGES: usize = 64;

    fn send(&mut self, byte: u8) {
        while UART_STATE.read() & TX_FULL != 0 {}
        UART_DATA.write(byte.into());
    }

    fn receive(&mut self) -> Option<u8> {
        UART_INTERRUPT_CLEAR.write(RX_FULL);
        (UART_STATE.read() & RX_FULL != 0).then(|| UART_DATA.read() as u8)
    }

    fn sleep(&mut self) {
        cortex::sleep(|| ALARM_INTERRUPT_CLEAR.write(1));
    }

    fn microseconds(&mut self) -> u32 {
        CLOCK_COUNT.read()
    }

    fn random(&mut self) -> Option<[u8; 16]> {
        emulator::random()
    }

    unsafe fn erase_page(page: *mut u32) {
        // SAFETY: promised by the caller.
        unsafe { page.cast::<u8>().write_bytes(0xFF, Self::PAGE_BYTES) };
    }

    unsafe fn write_word(word: *mut u32, value: u32) {
        // SAFETY: promised by the caller. Like flash, this can only clear bits.
        unsafe { word.write_volatile(word.read_volatile() & value) };
    }
}
