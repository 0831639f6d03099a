//! What a bank can need of a device.

/// Something that a bank needs of a device. Its number is its bit in the bank's mask.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Capability {
    /// Showing pictures.
    Images = 0,
    /// Taking written answers.
    Writing = 1,
    /// Marking by text in any script, or by a fraction. Every device of this release can.
    TypedKeys = 2,
    /// Asking questions in several parts, or with partial credit.
    Parts = 3,
    /// Adding up marks other than one for each question.
    Marks = 4,
    /// Showing more than ten options.
    ManyOptions = 5,
    /// Playing sounds.
    Sound = 6,
}

impl Capability {
    /// Every capability that this release knows.
    pub const ALL: &[Self] = &[
        Self::Images,
        Self::Writing,
        Self::TypedKeys,
        Self::Parts,
        Self::Marks,
        Self::ManyOptions,
        Self::Sound,
    ];
    /// Those that the core has only with the feature `parts`.
    pub(crate) const OF_PARTS: &[Self] = &[Self::Parts, Self::Marks, Self::ManyOptions, Self::Sound];

    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Parts => "questions in parts",
            Self::Marks => "marks",
            Self::ManyOptions => "long lists of options",
            _ => "sounds",
        }
    }

    /// The mask of those that a bank needs.
    #[doc(hidden)]
    pub fn mask(capabilities: &[Self]) -> u32 {
        capabilities.iter().fold(0, |mask, &capability| mask | 1 << capability as u32)
    }
}
