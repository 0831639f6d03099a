//! A code in frames, each coarse enough for a laptop's camera: `TBX:2/5:NAME:PIECE`.
//!
//! `NAME` is the end of the code, which is its checksum. Every character is of a QR code's alphanumeric set.

use std::collections::BTreeMap;

const START: &str = "TBX:";
/// What a QR code of 49 modules holds at the medium level of error correction.
const LONGEST_WHOLE: usize = 221;
/// The same for 41 modules. Frames are coarser, since every one of them has to be read.
const FRAME_LEN: usize = 154;
const NAME_LEN: usize = 8;
/// This leaves room for a start with counts of three digits.
const PIECE_LEN: usize = FRAME_LEN - "TBX:999/999::".len() - NAME_LEN;

/// The texts of a code's frames. A short code is its own only frame.
pub fn split(code: &str) -> Vec<String> {
    if code.len() <= LONGEST_WHOLE || !code.is_ascii() {
        return vec![code.into()];
    }
    let (name, count) = (&code[code.len() - NAME_LEN..], code.len().div_ceil(PIECE_LEN));
    let piece = |at: usize| &code[at * code.len() / count..(at + 1) * code.len() / count];
    (0..count).map(|at| format!("{START}{}/{count}:{name}:{}", at + 1, piece(at))).collect()
}

/// Puts codes together from their frames, which may come in any order, repeated, and mixed with those of others.
#[derive(Debug, Default)]
pub struct Joiner {
    /// By the code's name and its number of frames.
    pieces: BTreeMap<(String, usize), BTreeMap<usize, String>>,
}

/// How far a code has come.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct Joined {
    /// The number of its frames that have been seen.
    pub seen: usize,
    /// The number that it has.
    pub count: usize,
    /// The code, once it is whole.
    pub code: Option<String>,
}

impl Joiner {
    /// Takes a frame. Any other text gives nothing.
    pub fn add(&mut self, frame: &str) -> Option<Joined> {
        // A scanner types in small letters when Caps Lock is on.
        let frame = frame.trim().to_ascii_uppercase();
        let fields = Vec::from_iter(frame.strip_prefix(START)?.split([':', '/']));
        let [number, count, name, piece] = fields[..] else { return None };
        let count = count.parse().ok()?;
        let number = number.parse().ok().filter(|number| (1..=count).contains(number))?;
        let pieces = self.pieces.entry((name.into(), count)).or_default();
        pieces.insert(number, piece.into());
        let code = (pieces.len() == count).then(|| pieces.values().map(String::as_str).collect());
        Some(Joined { seen: pieces.len(), count, code })
    }

    /// The same, but any other text is a whole code.
    pub fn add_any(&mut self, text: &str) -> Joined {
        self.add(text).unwrap_or_else(|| Joined { seen: 1, count: 1, code: Some(text.into()) })
    }

    /// For each code that is not whole, how many of how many frames were seen.
    pub fn unfinished(&self) -> impl Iterator<Item = (usize, usize)> {
        self.pieces
            .iter()
            .map(|(&(_, count), pieces)| (pieces.len(), count))
            .filter(|(seen, count)| seen < count)
    }
}
