//! The first BBC micro:bit: an nRF51822, whose Cortex-M0 has no floating-point unit.

use cortex_m::interrupt;
pub use cortex_m_rt::entry;

use super::{Board, Inbox, LOST, cortex};

super::registers! {
    CRYSTAL_START: u32 = 0x4000_0000;
    GPIO_OUTPUT_SET: u32 = 0x5000_0508;
    GPIO_DIRECTION_SET: u32 = 0x5000_0518;
    GPIO_RX_PIN_CONFIG: u32 = 0x5000_0764;

    UART_START_RX: u32 = 0x4000_2000;
    UART_START_TX: u32 = 0x4000_2008;
    UART_RECEIVED: u32 = 0x4000_2108;
    UART_SENT: u32 = 0x4000_211C;
    UART_INTERRUPT_SET: u32 = 0x4000_2304;
    UART_INTERRUPT_CLEAR: u32 = 0x4000_2308;
    UART_ERRORS: u32 = 0x4000_2480;
    UART_ENABLE: u32 = 0x4000_2500;
    UART_TX_PIN: u32 = 0x4000_250C;
    UART_RX_PIN: u32 = 0x4000_2514;
    UART_RX_DATA: u32 = 0x4000_2518;
    UART_TX_DATA: u32 = 0x4000_251C;
    UART_BAUD_RATE: u32 = 0x4000_2524;

    CLOCK_START: u32 = 0x4000_8000;
    CLOCK_CAPTURE: u32 = 0x4000_8040;
    CLOCK_BIT_MODE: u32 = 0x4000_8508;
    CLOCK_PRESCALER: u32 = 0x4000_8510;
    CLOCK_CAPTURED: u32 = 0x4000_8540;

    ALARM_START: u32 = 0x4000_9000;
    ALARM_RANG: u32 = 0x4000_9140;
    ALARM_SHORTCUTS: u32 = 0x4000_9200;
    ALARM_INTERRUPT_SET: u32 = 0x4000_9304;
    ALARM_INTERRUPT_CLEAR: u32 = 0x4000_9308;
    ALARM_PRESCALER: u32 = 0x4000_9510;
    ALARM_PERIOD: u32 = 0x4000_9540;

    RNG_START: u32 = 0x4000_D000;
    RNG_STOP: u32 = 0x4000_D004;
    RNG_READY: u32 = 0x4000_D100;
    RNG_CONFIG: u32 = 0x4000_D504;
    RNG_VALUE: u32 = 0x4000_D508;

    FLASH_READY: u32 = 0x4001_E400;
    FLASH_MODE: u32 = 0x4001_E504;
    FLASH_ERASE_PAGE: u32 = 0x4001_E508;
}

const TX_PIN: u32 = 24;
const RX_PIN: u32 = 25;
const BAUD_115200: u32 = 0x01D7_E000;
/// 16 MHz over 2⁴.
const ONE_MEGAHERTZ: u32 = 4;
const UART_INTERRUPT: u32 = 1 << 2;
const ALARM_INTERRUPT: u32 = 1 << 9;
const ON_RECEIVING: u32 = 1 << 2;
const ON_RINGING: u32 = 1 << 16;
const OVERRUN: u32 = 1 << 0;
const READ_MODE: u32 = 0;
const WRITE_MODE: u32 = 1;
const ERASE_MODE: u32 = 2;

/// The UART holds six bytes, which is half a millisecond, and no wire asks the sender to wait.
static INBOX: Inbox = Inbox::new();

/// UART0, TIMER0 as the clock, TIMER1 as an alarm, the noise-based random source, and the flash controller (NVMC).
pub struct Hardware(());

impl Hardware {
    /// Sets the devices up.
    pub fn start() -> Self {
        cortex::wake_on(UART_INTERRUPT | ALARM_INTERRUPT);
        CRYSTAL_START.write(1);
        GPIO_OUTPUT_SET.write(1 << TX_PIN);
        GPIO_DIRECTION_SET.write(1 << TX_PIN);
        GPIO_RX_PIN_CONFIG.write(0); // an input, connected
        UART_TX_PIN.write(TX_PIN);
        UART_RX_PIN.write(RX_PIN);
        UART_BAUD_RATE.write(BAUD_115200);
        UART_ENABLE.write(4);
        UART_INTERRUPT_SET.write(ON_RECEIVING);
        UART_START_TX.write(1);
        UART_START_RX.write(1);

        CLOCK_BIT_MODE.write(3); // 32 bits
        CLOCK_PRESCALER.write(ONE_MEGAHERTZ);
        CLOCK_START.write(1);
        ALARM_PRESCALER.write(ONE_MEGAHERTZ);
        ALARM_PERIOD.write(50_000);
        ALARM_SHORTCUTS.write(1); // restart on ringing
        ALARM_START.write(1);
        RNG_CONFIG.write(1); // correct for bias
        // SAFETY: nothing relies on their being masked.
        unsafe { interrupt::enable() };
        Self(())
    }
}

impl Board for Hardware {
    const PAGE_BYTES: usize = 1024;
    const JOURNAL_PAGES: usize = 64;
    const WORKSPACE_BYTES: usize = 6 * 1024;

    fn send(&mut self, byte: u8) {
        UART_TX_DATA.write(byte.into());
        while UART_SENT.read() == 0 {}
        UART_SENT.write(0);
    }

    fn receive(&mut self) -> Option<u8> {
        let byte = INBOX.pop();
        // A full inbox turned this off.
        UART_INTERRUPT_SET.write(ON_RECEIVING);
        byte
    }

    fn sleep(&mut self) {
        // With interrupts masked, no byte can slip into the inbox between the look and the sleep.
        interrupt::free(|_| {
            if INBOX.is_empty() {
                ALARM_INTERRUPT_SET.write(ON_RINGING);
                cortex::sleep(|| {
                    ALARM_INTERRUPT_CLEAR.write(ON_RINGING);
                    ALARM_RANG.write(0);
                });
            }
        });
    }

    fn microseconds(&mut self) -> u32 {
        CLOCK_CAPTURE.write(1);
        CLOCK_CAPTURED.read()
    }

    fn random(&mut self) -> Option<[u8; 16]> {
        RNG_START.write(1);
        let bytes = core::array::from_fn(|_| {
            RNG_READY.write(0);
            while RNG_READY.read() == 0 {}
            RNG_VALUE.read() as u8
        });
        RNG_STOP.write(1);
        Some(bytes)
    }

    unsafe fn erase_page(page: *mut u32) {
        // An interrupt would read its vector from flash, and so halt the core until the page is erased.
        interrupt::free(|_| with_flash_in(ERASE_MODE, || erase_while_receiving(page.addr() as u32)));
    }

    unsafe fn write_word(word: *mut u32, value: u32) {
        // SAFETY: promised by the caller.
        with_flash_in(WRITE_MODE, || unsafe { word.write_volatile(value) });
    }
}

/// The runtime sends every interrupt here. Only the UART's is on outside a sleep.
#[unsafe(export_name = "DefaultHandler")]
extern "C" fn on_interrupt() {
    fill_inbox();
}

/// An erasure takes up to 22 ms, in which flash cannot be read. So this runs from RAM, as must all that it calls.
#[inline(never)]
#[unsafe(link_section = ".data.erase_while_receiving")]
fn erase_while_receiving(page: u32) {
    FLASH_ERASE_PAGE.write(page);
    while FLASH_READY.read() == 0 {
        fill_inbox();
    }
}

/// After an overrun, all that the UART holds counts as lost, because it does not say where the gap is.
#[inline(never)]
#[unsafe(link_section = ".data.fill_inbox")]
fn fill_inbox() {
    while UART_RECEIVED.read() != 0 {
        if INBOX.is_full() {
            return UART_INTERRUPT_CLEAR.write(ON_RECEIVING);
        }
        UART_RECEIVED.write(0);
        let byte = UART_RX_DATA.read() as u8;
        INBOX.push(if UART_ERRORS.read() & OVERRUN == 0 { byte } else { LOST });
    }
    UART_ERRORS.write(OVERRUN);
}

fn with_flash_in(mode: u32, operation: impl FnOnce()) {
    FLASH_MODE.write(mode);
    while FLASH_READY.read() == 0 {}
    operation();
    while FLASH_READY.read() == 0 {}
    FLASH_MODE.write(READ_MODE);
}
