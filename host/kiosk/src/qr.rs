//! QR codes, drawn and read.

use std::fmt::Write;

use qrcodegen::{QrCode, QrCodeEcc, QrSegment, Version};
use serde::Serialize;

/// The version with 117 modules across, and 1,451 characters. Finer codes scan badly from a small screen.
const FINEST: u8 = 25;
/// The blank modules that the standard asks for on each side.
const QUIET_ZONE: i32 = 4;

/// A QR code, with its quiet zone.
#[derive(Serialize)]
pub struct Qr {
    /// The width and height, in modules.
    pub size: i32,
    /// The dark modules, as SVG path data.
    pub path: String,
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

/// The text of each code in a picture that has a byte of brightness for each pixel.
pub fn codes_in(pixels: &[u8], width: usize) -> Vec<String> {
    let height = pixels.len().checked_div(width).unwrap_or(0);
    if width.min(height) < 21 {
        return Vec::new();
    }
    let mut picture =
        rqrr::PreparedImage::prepare_from_greyscale(width, height, |x, y| pixels[y * width + x]);
    picture.detect_grids().iter().filter_map(|grid| Some(grid.decode().ok()?.1)).collect()
}
