//! The firmware under QEMU, reached as a user reaches it: through `firmware-example/run` and the serial port.

pub mod banks;
mod console;
mod copy;
pub mod device;
mod flash_range;
mod hex;
mod journal;
mod layers;
mod no_panic;
mod nrf51;
mod pasting;
mod refusals;
mod same_bits;
mod sample;
mod seeded;
mod smallest;
