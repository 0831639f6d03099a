//! Sleep on any Cortex-M. A masked interrupt still wakes the core, so a wake-up needs no handler.

super::registers! {
    NVIC_ENABLE: u32 = 0xE000_E100;
    NVIC_UNPEND: u32 = 0xE000_E280;
}

/// Masks all interrupts, and lets those with these bits end a [`sleep`].
pub fn wake_on(interrupts: u32) {
    cortex_m::interrupt::disable();
    NVIC_ENABLE.write(interrupts);
}

/// Waits for an interrupt. `acknowledge` clears the sources that nothing else clears.
pub fn sleep(acknowledge: impl FnOnce()) {
    cortex_m::asm::wfi();
    acknowledge();
    NVIC_UNPEND.write(u32::MAX);
}
