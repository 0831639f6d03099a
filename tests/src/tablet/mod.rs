//! `thetabox kiosk`, and the WebAssembly module inside its page. The page itself is tested in tests/browser.

mod command;
mod same_bits;
