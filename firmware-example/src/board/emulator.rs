//! Services that QEMU gives by semihosting. Without a debugger they fault, so a port replaces both.

/// Stops for good, after a fault has been reported.
pub fn halt() -> ! {
    semihosting::process::exit(1)
}

/// Bits from the host's random source, for a board that has none.
#[cfg(not(feature = "microbit"))]
pub fn random() -> Option<[u8; 16]> {
    use semihosting::io::Read;

    let mut bytes = [0; 16];
    semihosting::fs::File::open(c"/dev/urandom").ok()?.read_exact(&mut bytes).ok()?;
    Some(bytes)
}
