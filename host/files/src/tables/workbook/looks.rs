//! What a sheet shows that the plain text of its cells lacks.

use foldhash::HashMap;

/// The cells that show otherwise than they are read, by their row from 1 and their column from 0.
pub type Looks = HashMap<(u64, usize), Shown>;

/// A cell as its author sees it.
#[derive(Debug, Clone, Default)]
pub struct Shown {
    /// Its text. There is none if that is as it is read.
    pub runs: Vec<Run>,
    /// Whether it holds a number, as opposed to text, a date or a time.
    pub is_number: bool,
    /// Whether its number format cannot be followed.
    pub is_unreadable: bool,
    /// The files of the pictures whose top left corner is in it.
    pub pictures: Vec<Vec<u8>>,
}

/// Text with one formatting.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Run {
    /// The text.
    pub text: String,
    /// How it looks.
    pub formatting: Vec<Formatting>,
    /// The furigana above it.
    pub reading: Option<String>,
}

/// One way in which text can look.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names are a spreadsheet's")]
pub enum Formatting {
    Superscript,
    Subscript,
    Underline,
    Strike,
    Bold,
    Italic,
}
