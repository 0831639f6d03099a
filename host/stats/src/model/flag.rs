//! What calibration can find wrong with an item, and the words for it.

use std::fmt;

use serde::{Deserialize, Serialize};
use thetabox_files::text::fold;

use crate::responses::option_letter;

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
    /// A person took it out of exams and scores, as after a leak. Later models on the same scale keep it out.
    Withdrawn,
    /// Its own answers show next to no sign of ability, where a sound item's would.
    Uninformative,
}

impl Flag {
    /// How [remarks](super::ModelItem::remarks) start if the item is kept out of exams.
    pub const KEPT_OUT: &str = "kept out of exams: ";
    pub(super) const SEPARATOR: &str = "; ";
    /// The reasons in remarks that are no flag.
    pub const NO_PARAMETERS: &str = "it has no parameters";
    pub(super) const NO_SLOPE: &str = "its slope is not positive";

    /// Reads remarks back: the flags that they name, and whether they keep the item out of exams. A person's own
    /// words are the error unless they keep it out too, since `leaked` would otherwise leave the item in.
    pub fn parse_remarks(remarks: &str) -> Result<(Vec<Self>, bool), &str> {
        use Flag::*;
        let plain = [
            NotSeen,
            AllRight,
            AllWrong,
            Constant,
            Reversed,
            MaybeReversed,
            Flat,
            Unbounded,
            Drifted,
            Withdrawn,
            Uninformative,
        ];
        let known = || (0..26).flat_map(|key| [Miskeyed(key), MaybeMiskeyed(key)]).chain(plain);
        let kept_out = fold(remarks).contains(Self::KEPT_OUT.trim_end_matches([':', ' ']));
        let reasons = remarks.trim_start_matches(Self::KEPT_OUT).split(Self::SEPARATOR);
        let mut flags = Vec::new();
        for reason in reasons.filter(|reason| !reason.is_empty()) {
            match known().find(|flag| flag.to_string() == reason) {
                Some(flag) => flags.push(flag),
                None if kept_out => {}
                None => return Err(reason),
            }
        }
        Ok((flags, kept_out))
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
            Self::Uninformative => write!(formatter, "it hardly tells examinees apart, if at all"),
            Self::Unbounded => write!(formatter, "its estimates do not settle without priors"),
            Self::Drifted => write!(formatter, "it drifted from its anchor and was calibrated afresh"),
            Self::Withdrawn => write!(formatter, "it was withdrawn"),
        }
    }
}

/// Such as `C (option 3)`.
fn named_option(position: u8) -> String {
    format!("{} (option {})", option_letter(position), u16::from(position) + 1)
}
