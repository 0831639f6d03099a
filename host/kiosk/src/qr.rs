//! A result code as a QR code.

use std::fmt::Write;

use qrcodegen::{QrCode, QrCodeEcc, QrSegment, Version};
use serde::Serialize;

/// The version with 117 modules across, and 1,451 characters. Finer codes scan badly from a small screen.
const FINEST: u8 = 25;
/// The blank modules that the standard asks for on each side.
const QUIET_ZONE: i32 = 4;

#[derive(Serialize)]
pub struct Qr {
    /// The width and height, in modules.
    size: i32,
    /// The dark modules, as SVG path data.
    path: String,
}

impl Qr {
    /// The QR code of `text`, or `None` if that is too long for one.
    pub fn of(text: &str) -> Option<Self> {
        let (segments, level) = (QrSegment::make_segments(text), QrCodeEcc::Medium);
        let code = QrCode::encode_segments_advanced(
            &segments,
            level,
            Version::MIN,
            Version::new(FINEST),
            None,
            true,
        )
        .ok()?;
        let mut path = String::new();
        for y in 0..code.size() {
            for x in (0..code.size()).filter(|&x| code.get_module(x, y)) {
                write!(path, "M{} {}h1v1h-1z", x + QUIET_ZONE, y + QUIET_ZONE).ok()?;
            }
        }
        Some(Self { size: code.size() + 2 * QUIET_ZONE, path })
    }
}
