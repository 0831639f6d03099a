use crate::format::FileKind;

/// Everything that the core can refuse.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("this is not a thetabox {expected}")]
    NotThetabox { expected: FileKind },
    #[error("this is a thetabox {found}, but a {expected} is needed")]
    WrongKind { expected: FileKind, found: FileKind },
    #[error("the {kind} has format version {found}, and this release reads version {supported}")]
    Version { kind: FileKind, found: u16, supported: u16 },
    #[error("the {kind} is truncated: it has {found} bytes and needs {expected}; copy it again")]
    Truncated { kind: FileKind, found: usize, expected: usize },
    #[error("the {kind} is followed by {extra} bytes that do not belong to it; copy it again")]
    TrailingBytes { kind: FileKind, extra: usize },
    #[error("the {kind} is damaged: its checksum does not match; copy it again")]
    Checksum { kind: FileKind },
    #[error("the {kind} is malformed: {cause}")]
    Malformed { kind: FileKind, cause: &'static str },
    #[error("the buffer has {found} bytes, and the {kind} needs {needed}")]
    BufferTooSmall { kind: FileKind, found: usize, needed: usize },
    #[error("the parameter is out of range: {0}")]
    Parameter(&'static str),
    #[error("the bank is too large for this device: it has {needed} items, and there is room for {capacity}")]
    TooManyItems { needed: usize, capacity: usize },
    #[error(
        "the exam is too long for this device: it asks up to {needed} questions, and there is room for {capacity}"
    )]
    ExamTooLong { needed: usize, capacity: usize },
    #[error(
        "the network is too wide for this device: it has {needed} units a layer, and there is room for {capacity}"
    )]
    NetworkTooWide { needed: usize, capacity: usize },
    #[error("fold-in needs the network of a Deep Response Model")]
    NoNetwork,
    #[error("no question is waiting for an answer")]
    NoQuestionPending,
    #[error("there is no such option: the question has {options}")]
    NoSuchOption { options: usize },
    #[error("the item is scored from 0 to {highest}, not {score}")]
    NoSuchScore { score: u8, highest: u8 },
    #[error("the time is up")]
    TimeUp,
    #[error("item {0} is not in the bank, or was already answered")]
    NoSuchItem(u16),
    #[error("the {kind} belongs to another bank")]
    OtherBank { kind: FileKind },
    #[error("the {kind} has been altered, or this is not its key")]
    Altered { kind: FileKind },
    #[error("the bank is sealed, and this needs its passphrase")]
    Sealed,
    #[error("the passphrase or unlock code is wrong")]
    WrongSecret,
    #[error("the bank has no questions to show; pack it again with --items")]
    NoWording,
    #[error("this device cannot show the bank's {images} images; use a tablet")]
    CannotShow { images: u16 },
    #[error("this device cannot ask written questions; use a tablet")]
    CannotWrite,
    #[error("the answer is too long")]
    TooLong { limit: u16 },
    #[error("type a number such as 1500 or -2.75, with no unit and no thousands separator")]
    NotANumber,
    #[error("type 1 to 64 bytes of printable text")]
    BadText,
    #[error("the journal cannot be read or written")]
    Storage,
    #[error("the device is not provisioned")]
    NotProvisioned,
    #[error("the journal has no room for this; export the results, confirm, and erase")]
    JournalFull,
    #[error("a sitting is under way")]
    Busy,
    #[error("there is no sitting {0}")]
    NoSuchSitting(u16),
    #[error("sitting {0} has not been exported as it now stands")]
    NotExported(u16),
    #[error("the sitting has no room for more of the proctor's actions")]
    TooManyActions,
}

impl Error {
    /// Turns a failed check on a bank's contents into an error.
    pub(crate) const fn unless(holds: bool, cause: &'static str) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::Malformed { kind: FileKind::Bank, cause }) }
    }
}
