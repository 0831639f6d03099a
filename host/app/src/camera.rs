//! Finds QR codes in a picture from the camera.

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
