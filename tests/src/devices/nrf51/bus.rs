//! The nRF51822's memory and devices, and the time that they take.

use armagnac::memory::{Env, MemoryInterface, MemoryReadResult, MemoryWriteResult};

use super::uart::Uart;

pub const CYCLES_PER_MICROSECOND: u64 = 16;
/// The product specification's longest times: 22.3 ms and 46.3 µs.
const ERASE_CYCLES: u64 = 356_800;
const WRITE_CYCLES: u64 = 741;
const PAGE_BYTES: usize = 1024;

const FLASH_END: u32 = 0x4_0000;
const RAM: u32 = 0x2000_0000;
const UART: u32 = 0x4000_2000;
const UART_END: u32 = 0x4000_3000;
const TIMER0_CC0: u32 = 0x4000_8540;
const TIMER1_COMPARE0: u32 = 0x4000_9140;
const TIMER1_INTENSET: u32 = 0x4000_9304;
const TIMER1_INTENCLR: u32 = 0x4000_9308;
const TIMER1_CC0: u32 = 0x4000_9540;
const RNG_VALRDY: u32 = 0x4000_D100;
const RNG_VALUE: u32 = 0x4000_D508;
const NVMC_READY: u32 = 0x4001_E400;
const NVMC_CONFIG: u32 = 0x4001_E504;
const NVMC_ERASEPAGE: u32 = 0x4001_E508;
const PERIPHERALS: u32 = 0x4000_0000;
const WRITE_ENABLED: u32 = 1;
const ERASE_ENABLED: u32 = 2;

/// When busy flash halts the CPU. The reference manual makes no exception for code in RAM, so both are modelled.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Halt {
    #[default]
    OnReadingFlash,
    Always,
}

#[derive(Default)]
pub struct Bus {
    /// In cycles.
    pub now: u64,
    pub uart: Uart,
    /// The terminal starts to send this as the next erasure starts.
    pub held_for_erasure: Vec<u8>,
    /// The address of the instruction under way. Its fetch costs no cycle of its own.
    pub instruction: u32,
    halt: Halt,
    pub flash: Vec<u8>,
    ram: Vec<u8>,
    flash_mode: u32,
    flash_ready_at: u64,
    alarm_enabled: bool,
    alarm_period: u64,
    alarm_cleared_at: u64,
}

impl Bus {
    pub fn new(mut flash: Vec<u8>, halt: Halt) -> Self {
        flash.resize(FLASH_END as usize, 0xFF);
        Self { flash, ram: vec![0x5A; 16 * 1024], halt, ..Self::default() }
    }

    /// When the alarm interrupts, if it is set to.
    pub fn alarm(&self) -> Option<u64> {
        self.alarm_enabled.then(|| (self.alarm_cleared_at + 1).next_multiple_of(self.alarm_period))
    }

    fn occupy_flash(&mut self, cycles: u64) {
        self.flash_ready_at = self.now + cycles;
        if self.halt == Halt::Always {
            self.now = self.flash_ready_at;
        }
    }

    fn memory<const BYTES: usize>(&mut self, address: u32) -> &mut [u8; BYTES] {
        self.now += u64::from(address.wrapping_sub(self.instruction) >= 4);
        let rest = if address < FLASH_END {
            self.now = self.now.max(self.flash_ready_at);
            &mut self.flash[address as usize..]
        } else {
            &mut self.ram[(address - RAM) as usize..]
        };
        rest.first_chunk_mut().unwrap()
    }

    fn write_ram<const BYTES: usize>(&mut self, address: u32, bytes: [u8; BYTES]) -> MemoryWriteResult {
        assert!(address >= RAM, "flash takes only whole words");
        *self.memory(address) = bytes;
        Ok(())
    }

    fn read_register(&mut self, address: u32) -> u32 {
        self.now += 1;
        match address {
            UART..UART_END => self.uart.read(self.now, address - UART),
            TIMER0_CC0 => (self.now / CYCLES_PER_MICROSECOND) as u32,
            RNG_VALRDY => 1,
            RNG_VALUE => self.now as u32 & 0xFF,
            NVMC_READY => (self.now >= self.flash_ready_at).into(),
            _ => panic!("the model has no register {address:#x}"),
        }
    }

    fn write_register(&mut self, address: u32, value: u32) {
        self.now += 1;
        match address {
            UART..UART_END => self.uart.write(self.now, address - UART, value),
            TIMER1_COMPARE0 => self.alarm_cleared_at = self.now,
            TIMER1_INTENSET => self.alarm_enabled = true,
            TIMER1_INTENCLR => self.alarm_enabled = false,
            TIMER1_CC0 => self.alarm_period = u64::from(value) * CYCLES_PER_MICROSECOND,
            NVMC_CONFIG => self.flash_mode = value,
            NVMC_ERASEPAGE => {
                assert_eq!(self.flash_mode, ERASE_ENABLED);
                self.flash[value as usize..][..PAGE_BYTES].fill(0xFF);
                self.uart.paste(self.now, &std::mem::take(&mut self.held_for_erasure));
                self.occupy_flash(ERASE_CYCLES);
            }
            _ => {}
        }
    }
}

impl MemoryInterface for Bus {
    fn read_u8(&mut self, address: u32, _: &mut Env) -> MemoryReadResult<u8> {
        Ok(u8::from_le_bytes(*self.memory(address)))
    }

    fn read_u16le(&mut self, address: u32, _: &mut Env) -> MemoryReadResult<u16> {
        Ok(u16::from_le_bytes(*self.memory(address)))
    }

    fn read_u32le(&mut self, address: u32, _: &mut Env) -> MemoryReadResult<u32> {
        Ok(match address {
            PERIPHERALS.. => self.read_register(address),
            _ => u32::from_le_bytes(*self.memory(address)),
        })
    }

    fn write_u8(&mut self, address: u32, value: u8, _: &mut Env) -> MemoryWriteResult {
        self.write_ram(address, [value])
    }

    fn write_u16le(&mut self, address: u32, value: u16, _: &mut Env) -> MemoryWriteResult {
        self.write_ram(address, value.to_le_bytes())
    }

    fn write_u32le(&mut self, address: u32, value: u32, _: &mut Env) -> MemoryWriteResult {
        match address {
            PERIPHERALS.. => self.write_register(address, value),
            RAM.. => self.write_ram(address, value.to_le_bytes())?,
            _ => {
                assert_eq!(self.flash_mode, WRITE_ENABLED);
                let word = self.memory(address);
                *word = (u32::from_le_bytes(*word) & value).to_le_bytes();
                self.occupy_flash(WRITE_CYCLES);
            }
        }
        Ok(())
    }

    fn size(&self) -> u32 {
        0x6000_0000
    }
}
