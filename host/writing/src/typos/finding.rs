//! What a check reports.

use std::fmt;
use std::ops::Range;

use serde::Serialize;

/// A place in a text that looks wrong.
#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    /// The place, in characters of the text as given. It is never empty: where something is missing, it is the
    /// characters on both sides of the gap, and the suggestion repeats them.
    pub characters: Range<usize>,
    /// What is wrong there.
    pub kind: Kind,
    /// What to put in place of those characters. An empty one deletes them.
    pub suggestion: Option<String>,
    /// From 0 to 1; the higher, the surer.
    pub score: f32,
}

impl Finding {
    /// The flagged characters of the `text` that was checked.
    pub fn found<'t>(&self, text: &'t str) -> &'t str {
        &text[self.bytes(text)]
    }

    /// The `text` that was checked, with this one suggestion taken.
    pub fn applied(&self, text: &str) -> Option<String> {
        let bytes = self.bytes(text);
        Some([&text[..bytes.start], self.suggestion.as_deref()?, &text[bytes.end..]].concat())
    }

    fn bytes(&self, text: &str) -> Range<usize> {
        let byte = |position| text.char_indices().nth(position).map_or(text.len(), |(byte, _)| byte);
        byte(self.characters.start)..byte(self.characters.end)
    }
}

/// A style note. A rule either applies or does not, so its score only settles which of two notes at one place is kept.
pub(super) fn note(kind: Kind, characters: Range<usize>, suggestion: Option<String>) -> Finding {
    let score = match kind {
        Kind::Idiom => 0.9,
        Kind::Colloquial => 0.8,
        _ => 0.7,
    };
    Finding { characters, kind, suggestion, score }
}

/// Puts findings in order, and keeps the surer of two that overlap.
pub(super) fn surest_apart(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by_key(|finding| finding.characters.start);
    findings.dedup_by(|later, kept| {
        let overlaps = later.characters.start < kept.characters.end;
        if overlaps && later.score > kept.score {
            std::mem::swap(later, kept);
        }
        overlaps
    });
    findings
}

/// The kinds of typo, and of style note.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Kind {
    /// One particle for another.
    WrongParticle,
    /// A particle left out.
    MissingParticle,
    /// Other kanji with the same reading.
    Kanji,
    /// One kana for another.
    Kana,
    /// A character left out.
    Dropped,
    /// Something typed twice.
    Doubled,
    /// Something that does not belong.
    Extra,
    /// Two characters in the wrong order.
    Swapped,
    /// A morpheme that is improbable after the two before it: all that the paper's models can say.
    UnlikelyWord,
    /// Style: a ～たり without its partner.
    Tari,
    /// Style: a misquoted idiom.
    Idiom,
    /// Style: a spoken form in formal writing.
    Colloquial,
    /// Style: です・ます among である, or the reverse.
    MixedStyle,
}

/// Its name in tables and JSON, such as `wrong-particle`.
impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

impl Kind {
    /// Whether this is a note on style, and not a typo.
    pub fn is_style(self) -> bool {
        matches!(self, Self::Tari | Self::Idiom | Self::Colloquial | Self::MixedStyle)
    }

    /// A few words for a message.
    pub fn description(self) -> &'static str {
        match self {
            Self::WrongParticle => "wrong particle",
            Self::MissingParticle => "missing particle",
            Self::Kanji => "wrong kanji",
            Self::Kana => "wrong kana",
            Self::Dropped => "dropped character",
            Self::Doubled => "typed twice",
            Self::Extra => "extra character",
            Self::Swapped => "swapped characters",
            Self::UnlikelyWord => "unlikely word",
            Self::Tari => "unpaired ～たり",
            Self::Idiom => "misused idiom",
            Self::Colloquial => "colloquial form",
            Self::MixedStyle => "mixed です and である styles",
        }
    }
}
