//! A micro:bit that runs the firmware's own machine code against the clock, which QEMU does not: there the UART holds
//! bytes back until they are read, and flash takes no time.

mod bus;
mod uart;

use std::cell::RefCell;
use std::rc::Rc;

use armagnac::core::{ArmVersion, Config, Emulator, Irq, Processor, RunError};
use armagnac::decoder::Lut16AndGrouped32InstructionDecoder;
use armagnac::registers::Mode;
pub use bus::Halt;
use bus::{Bus, CYCLES_PER_MICROSECOND};

const SECOND: u64 = 1_000_000 * CYCLES_PER_MICROSECOND;
const PATIENCE: u64 = 1000 * SECOND;
const MOST_INSTRUCTIONS: usize = 50_000_000;
/// A Cortex-M0 takes a cycle for an instruction, one for each load or store, and these.
const BRANCH_CYCLES: u64 = 2;
const INTERRUPT_CYCLES: u64 = 16;
const WFI: u16 = 0xBF30;
/// Its two halfwords. The first also holds the register's number.
const MSR_PRIMASK: [u16; 2] = [0xF380, 0x8810];
const NVIC_ISER: u32 = 0xE000_E100;
const NVIC_ICPR: u32 = 0xE000_E280;
const UART_INTERRUPT: u16 = 2;
const TIMER1_INTERRUPT: u16 = 9;

pub struct Microbit {
    core: Processor,
    bus: Rc<RefCell<Bus>>,
}

impl Microbit {
    /// Also returns the first screen.
    pub fn switch_on(flash: Vec<u8>, halt: Halt) -> (Self, String) {
        // The emulator's ARMv6-M decoder is untested by its authors, and ARMv7-M includes all of it.
        let mut core = Processor::new(Config::v7m().external_exceptions(32));
        core.instruction_decoder = Box::new(Lut16AndGrouped32InstructionDecoder::new(ArmVersion::V7M));
        let bus = Rc::new(RefCell::new(Bus::new(flash, halt)));
        core.map_iface(0, bus.clone()).unwrap();
        let [stack, reset] = [0, 4].map(|address| core.read_u32le_iface(address).unwrap());
        core.set_sp(stack);
        core.set_pc(reset & !1);
        let mut board = Self { core, bus };
        let screen = board.run_until_idle();
        (board, screen)
    }

    /// Sends `text` with no gaps, and returns all that appears until the board waits for more.
    pub fn paste(&mut self, text: &str) -> String {
        let now = self.bus.borrow().now;
        self.bus.borrow_mut().uart.paste(now, text.as_bytes());
        self.run_until_idle()
    }

    /// The same, from the moment at which the board next starts to erase a page.
    pub fn paste_during_erasure(&mut self, text: &str) -> String {
        self.bus.borrow_mut().held_for_erasure = text.into();
        self.run_until_idle()
    }

    pub fn flash(&self) -> Vec<u8> {
        self.bus.borrow().flash.clone()
    }

    /// How many bytes the UART has lost.
    pub fn overwritten(&self) -> usize {
        self.bus.borrow().uart.overwritten
    }

    fn run_until_idle(&mut self) -> String {
        for _ in 0..MOST_INSTRUCTIONS {
            let (address, interrupt) = (self.core.pc(), self.interrupt());
            self.bus.borrow_mut().instruction = address;
            let registers = &self.core.registers;
            if let Some(number) =
                interrupt.filter(|_| !registers.primask.pm() && registers.mode == Mode::Thread)
            {
                self.core.request_interrupt(Irq::External(number));
                self.bus.borrow_mut().now += INTERRUPT_CYCLES;
                self.execute();
                continue;
            }
            let instruction = self.core.read_u16le_iface(address).unwrap();
            if [instruction & !0xF, self.core.read_u16le_iface(address + 2).unwrap()] == MSR_PRIMASK {
                // The emulator lacks this instruction.
                let is_masked = self.core.registers[u32::from(instruction & 0xF)] & 1 == 1;
                self.core.registers.primask.set_pm(is_masked);
                self.core.set_pc(address + 4);
            } else if instruction != WFI {
                self.execute();
            } else if interrupt.is_some() {
                self.core.set_pc(address + 2);
            } else if !self.sleep() {
                return String::from_utf8(std::mem::take(&mut self.bus.borrow_mut().uart.output)).unwrap();
            }
        }
        panic!("the board never sleeps: {}", String::from_utf8_lossy(&self.bus.borrow().uart.output));
    }

    fn execute(&mut self) {
        let address = self.core.pc();
        match self.core.next_event() {
            // The model's interrupts follow their sources, so none is left pending.
            Err(RunError::MemWrite { address: NVIC_ICPR, .. }) => self.core.set_pc(address + 2),
            outcome => drop(outcome.unwrap()),
        }
        let has_branched = self.core.pc() != address + 2;
        self.bus.borrow_mut().now += 1 + u64::from(has_branched) * BRANCH_CYCLES;
    }

    fn interrupt(&mut self) -> Option<u16> {
        let bus = &mut *self.bus.borrow_mut();
        bus.uart.catch_up(bus.now);
        let has_rung = bus.alarm().is_some_and(|alarm| alarm <= bus.now);
        [(UART_INTERRUPT, bus.uart.interrupts()), (TIMER1_INTERRUPT, has_rung)]
            .into_iter()
            .filter_map(|(number, is_raised)| is_raised.then_some(number))
            .find(|number| self.core.read_u32le_iface(NVIC_ISER).unwrap() >> number & 1 == 1)
    }

    /// Passes the time to the next event. Returns false if the terminal has no more to send.
    fn sleep(&mut self) -> bool {
        let bus = &mut *self.bus.borrow_mut();
        let alarm = bus.alarm().expect("the board sleeps with no alarm");
        bus.now = match bus.uart.next_arrival() {
            Some(arrival) => arrival.min(alarm),
            None if bus.held_for_erasure.is_empty() => return false,
            // Waking for every alarm until a page is full of clock marks would take the test seconds.
            None => alarm + 10 * SECOND,
        };
        assert!(bus.now < PATIENCE, "no page was erased");
        true
    }
}
