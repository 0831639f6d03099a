//! QR codes, drawn and read.

use std::fmt::Write;

use qrcodegen::{QrCode, QrCodeEcc, QrSegment, Version};
use rqrr::{Point, PreparedImage};
use serde::Serialize;

/// The version with 117 modules across, and 1,451 characters. Finer codes scan badly from a small screen.
const FINEST: u8 = 25;
/// The blank modules that the standard asks for on each side.
const QUIET_ZONE: i32 = 4;
const ZOOM: usize = 3;
/// In pixels. A code that is larger gains nothing from being enlarged.
const LARGEST_ENLARGED: usize = 450;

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
    let brightness = |x: usize, y: usize| pixels[y.min(height - 1) * width + x.min(width - 1)];
    let mut picture = PreparedImage::prepare_from_greyscale(width, height, brightness);
    let grids = picture.detect_grids();
    grids
        .iter()
        .filter_map(|grid| grid.decode().map(|it| it.1).ok().or_else(|| enlarged(grid.bounds, brightness)))
        .collect()
}

/// Reads a code again from its part of the picture, enlarged. At arm's length a module is only three pixels wide.
fn enlarged(corners: [Point; 4], brightness: impl Fn(usize, usize) -> u8) -> Option<String> {
    let span = |mut places: [i32; 4]| {
        places.sort();
        let length = places[3].abs_diff(places[0]) as usize;
        ((places[0].max(0) as usize).saturating_sub(length / 6), length + length / 3)
    };
    let [(left, width), (top, height)] = [corners.map(|it| it.x), corners.map(|it| it.y)].map(span);
    if !(21..=LARGEST_ENLARGED).contains(&width.max(height)) {
        return None;
    }
    let blend = |near: u8, far: u8, part: usize| {
        ((usize::from(near) * (ZOOM - part) + usize::from(far) * part) / ZOOM) as u8
    };
    let mut picture =
        PreparedImage::prepare_from_greyscale(ZOOM * width.max(21), ZOOM * height.max(21), |x, y| {
            let in_row =
                |row| blend(brightness(left + x / ZOOM, row), brightness(left + x / ZOOM + 1, row), x % ZOOM);
            blend(in_row(top + y / ZOOM), in_row(top + y / ZOOM + 1), y % ZOOM)
        });
    picture.detect_grids().iter().find_map(|grid| Some(grid.decode().ok()?.1))
}
