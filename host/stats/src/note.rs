//! Notes whose remedy is a setting, which a front end may name.

/// Something that a comparison or a diagnosis tells its reader, through [`Progress::word`](crate::Progress::word).
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant and fields are")]
pub enum Note {
    #[error("The figures are for a random {size} of the {all} examinees.")]
    Sampled { size: usize, all: usize },
    #[error(
        "With so many examinees, fewer splits were trained (folds: {folds}, halvings: {halvings}), and the tests pair batches of examinees."
    )]
    FewerSplits { folds: u8, halvings: u8 },
    /// Why keys could not be checked.
    #[error(
        "the responses say only right or wrong. Where there are options, give the one that each examinee chose"
    )]
    NoChoices,
}
