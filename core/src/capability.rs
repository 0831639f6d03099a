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
    /// Choosing passages as a unit, or allowing for the dependence of their answers.
    Passages = 7,
    /// Shuffling or drawing a fixed form's questions for each sitting.
    Draws = 8,
    /// Showing the key and the author's feedback after an answer.
    Practice = 9,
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
        Self::Passages,
        Self::Draws,
        Self::Practice,
    ];
    /// Those that the core has only with the feature `parts`.
    pub(crate) const OF_PARTS: &[Self] =
        &[Self::Parts, Self::Marks, Self::ManyOptions, Self::Sound, Self::Practice];
    /// Those that this build of the core lacks.
    pub(crate) const UNBUILT: &[Self] = if cfg!(feature = "parts") {
        &[]
    } else if cfg!(feature = "assembly") {
        Self::OF_PARTS
    } else {
        Self::ALL.split_at(Self::Parts as usize).1
    };

    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Parts => "questions in parts",
            Self::Marks => "marks",
            Self::ManyOptions => "long lists of options",
            Self::Passages => "passages",
            Self::Draws => "random forms",
            Self::Practice => "feedback",
            _ => "sounds",
        }
    }

    /// The mask of those that a bank needs.
    #[doc(hidden)]
    pub fn mask(capabilities: &[Self]) -> u32 {
        capabilities.iter().fold(0, |mask, &capability| mask | 1 << capability as u32)
    }
}
