//! What calibration can find wrong with an item, and the words for it.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::tables::text::option_letter;

/// Something that calibration found wrong with an item. It prints in plain words.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Flag {
    /// Nobody was given it.
    NotSeen,
    /// Everyone got full marks.
    AllRight,
    /// Everyone got no marks.
    AllWrong,
    /// Everyone got the same partial score.
    Constant,
    /// Abler examinees clearly do worse on it.
    Reversed,
    /// Abler examinees may do worse on it, but the evidence is weak.
    MaybeReversed,
    /// Abler examinees clearly prefer the option at this position to the key.
    Miskeyed(u8),
    /// Abler examinees may prefer the option at this position to the key, but the evidence is weak.
    MaybeMiskeyed(u8),
    /// Its slope is too flat to tell examinees apart.
    Flat,
    /// Its estimates ran off to their limits.
    Unbounded,
    /// It behaves differently than in the model it was anchored to, and was calibrated afresh.
    Drifted,
}

impl Flag {
    /// How [remarks](super::ModelItem::remarks) start if the item is kept out of exams.
    pub(crate) const KEPT_OUT: &str = "kept out of exams: ";
    pub(super) const SEPARATOR: &str = "; ";

    /// Reads remarks back: the flags that they name, and whether they keep the item out of exams.
    pub(crate) fn parse_remarks(remarks: &str) -> (Vec<Self>, bool) {
        use Flag::*;
        let plain =
            [NotSeen, AllRight, AllWrong, Constant, Reversed, MaybeReversed, Flat, Unbounded, Drifted];
        let known = || (0..26).flat_map(|key| [Miskeyed(key), MaybeMiskeyed(key)]).chain(plain);
        let reasons = remarks
            .trim_start_matches(Self::KEPT_OUT)
            .split(Self::SEPARATOR)
            .filter(|reason| !reason.is_empty());
        let flags = reasons.filter_map(|reason| known().find(|flag| flag.to_string() == reason)).collect();
        (flags, remarks.starts_with(Self::KEPT_OUT.trim_end_matches([':', ' '])))
    }

    /// Whether the item stays out of exams.
    pub fn excludes(&self) -> bool {
        !matches!(self, Self::MaybeReversed | Self::MaybeMiskeyed(_) | Self::Flat | Self::Drifted)
    }
}

impl fmt::Display for Flag {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::NotSeen => write!(formatter, "nobody was given it"),
            Self::AllRight => write!(formatter, "everyone got it right"),
            Self::AllWrong => write!(formatter, "everyone got it wrong"),
            Self::Constant => write!(formatter, "everyone got the same score"),
            Self::Reversed => write!(formatter, "abler examinees do worse on it"),
            Self::MaybeReversed => write!(formatter, "abler examinees may do worse on it"),
            Self::Miskeyed(key) => write!(formatter, "miskeyed: the likely key is {}", named_option(key)),
            Self::MaybeMiskeyed(key) => write!(formatter, "check the key: it may be {}", named_option(key)),
            Self::Flat => write!(formatter, "it hardly tells examinees apart"),
            Self::Unbounded => write!(formatter, "its estimates do not settle without priors"),
            Self::Drifted => write!(formatter, "it drifted from its anchor and was calibrated afresh"),
        }
    }
}

/// Such as `C (option 3)`.
fn named_option(position: u8) -> String {
    format!("{} (option {})", option_letter(position), u16::from(position) + 1)
}
