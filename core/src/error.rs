//! The one error.

use core::fmt;

use crate::FileKind;

/// Everything that the core can refuse. Its `Display` is worded for the person at the device.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    /// The bytes do not start as any of thetabox's files does.
    #[error("this is not a thetabox {expected}")]
    NotThetabox { expected: FileKind },
    /// The file is of another kind.
    #[error("this is a thetabox {found}, but a thetabox {expected} is needed")]
    WrongKind { expected: FileKind, found: FileKind },
    /// The file is of a format version that this release does not read.
    #[error(
        "the {kind} has format version {}, and this release reads version {}",
        wide(found),
        wide(supported)
    )]
    Version { kind: FileKind, found: u16, supported: u16 },
    /// The file is shorter than its header says.
    #[error("the {kind} is truncated: it has {found} bytes and needs {expected}; copy it again")]
    Truncated { kind: FileKind, found: usize, expected: usize },
    /// The file is longer than its header says. Pass only the file, and not the whole partition that holds it.
    #[error("the {kind} is followed by {extra} bytes that do not belong to it; copy it again")]
    TrailingBytes { kind: FileKind, extra: usize },
    /// The file is damaged.
    #[error("the {kind} is damaged: its checksum does not match; copy it again")]
    Checksum { kind: FileKind },
    /// The file is undamaged, but what it holds is unsound.
    #[error("the {kind} is malformed: {}", unpadded(cause))]
    Malformed { kind: FileKind, cause: &'static str },
    /// A buffer is too short; for a kiosk's, see [`Bank::workspace_len`](crate::Bank::workspace_len).
    #[error("the buffer has {found} bytes, and the {kind} needs {needed}")]
    BufferTooSmall { kind: FileKind, found: usize, needed: usize },
    /// An argument is out of range.
    #[error("the parameter is out of range: {}", unpadded(.0))]
    Parameter(&'static str),
    /// The bank needs more `items` in [`kiosk!`](crate::kiosk!) or [`session!`](crate::session!).
    #[error("the bank is too large for this device: it has {needed} items, and there is room for {capacity}")]
    TooManyItems { needed: usize, capacity: usize },
    /// The exam needs more `questions`.
    #[error(
        "the exam is too long for this device: it asks up to {needed} questions, and there is room for {capacity}"
    )]
    ExamTooLong { needed: usize, capacity: usize },
    /// Fold-in needs a larger `width`.
    #[error(
        "the network is too wide for this device: it has {needed} units a layer, and there is room for {capacity}"
    )]
    NetworkTooWide { needed: usize, capacity: usize },
    /// Fold-in was asked of a bank with no network.
    #[error("fold-in needs the network of a Deep Response Model")]
    NoNetwork,
    /// No question is on the screen: the exam has not begun, is held, or is over.
    #[error("no question is waiting for an answer")]
    NoQuestionPending,
    /// The option chosen is past the question's last.
    #[error("there is no such option: the question has {options}")]
    NoSuchOption { options: usize },
    /// A reply has too few or too many parts, leaves all of them blank, or is no order.
    #[cfg(feature = "parts")]
    #[error("the answer needs {parts} parts")]
    NotEveryPart { parts: usize },
    /// More options are ticked than the question allows.
    #[cfg(feature = "parts")]
    #[error("choose at most {most}")]
    TooManyTicked { most: u8 },
    /// The score is above the item's highest.
    #[error("the item is scored from 0 to {}, not {}", wide(highest), wide(score))]
    NoSuchScore { score: u8, highest: u8 },
    /// The answer came too late.
    #[error("the time is up")]
    TimeUp,
    /// The item is not in the bank, or was already answered.
    #[error("item {} is not in the bank, or was already answered", wide(.0))]
    NoSuchItem(u16),
    /// A result, journal or provisioning was made for another bank.
    #[error("the {kind} belongs to another bank")]
    OtherBank { kind: FileKind },
    /// Authentication failed: the key is wrong, or the contents were changed.
    #[error("the {kind} has been altered, or this is not its key")]
    Altered { kind: FileKind },
    /// This works only on an unsealed bank; see [`Bank::reveal`](crate::Bank::reveal).
    #[error("the bank is sealed, and this needs its passphrase")]
    Sealed,
    /// The passphrase or unlock code is wrong.
    #[error("the passphrase or unlock code is wrong")]
    WrongSecret,
    /// The bank has parameters, but no questions to show.
    #[error("the bank has no questions to show; pack it again with them")]
    NoWording,
    /// The bank has images, and the front end shows only text.
    #[error("this device cannot show the bank's {} images; use a tablet", wide(images))]
    CannotShow { images: u16 },
    /// The bank has written questions, and the feature `written` is off.
    #[error("this device cannot ask written questions; use a tablet")]
    CannotWrite,
    /// The bank needs the feature `parts`, or something that the front end does not offer.
    #[error("this device cannot give the bank's {}; use a tablet", unpadded(.0.name()))]
    CannotGive(crate::Capability),
    /// The bank needs a [`Capability`](crate::Capability) that only a later release knows.
    #[error("the bank needs capability {}, which this release of thetabox lacks; update the device", wide(.0))]
    UnknownCapability(u8),
    /// A written answer has more characters than its question allows.
    #[error("the answer is too long")]
    TooLong { limit: u16 },
    /// The question wants a number, and the answer is not one.
    #[error("type a number such as 1500 or -2.75, with no unit and no thousands separator")]
    NotANumber,
    /// An id or typed answer is empty, has control characters, or is over [`MAX_TYPED`](crate::MAX_TYPED) bytes.
    #[error("type 1 to 64 bytes of printable text")]
    BadText,
    /// The [`Store`](crate::Store) has failed, for the cause given. The kiosk has to be opened again.
    #[error("the journal cannot be read or written: {}", unpadded(.0))]
    Storage(&'static str),
    /// `FlashStore::install` has never been called on this flash. An unsealed bank needs it too.
    #[error("the device is not provisioned")]
    NotProvisioned,
    /// The store has no room. If it holds no sitting, it is too small for this bank.
    #[error("the journal has no room for this; export the results, confirm, and erase")]
    JournalFull,
    /// This has to wait until the open sitting is over.
    #[error("a sitting is under way")]
    Busy,
    /// The journal has no sitting of this number. They are numbered from 1.
    #[error("there is no sitting {}", wide(.0))]
    NoSuchSitting(u16),
    /// This sitting's export has not been confirmed since it last changed.
    #[error("sitting {} has not been exported as it now stands", wide(.0))]
    NotExported(u16),
    /// The sitting's result has no room for another of the proctor's actions.
    #[error("the sitting has no room for more of the proctor's actions")]
    TooManyActions,
}

/// The `Display` of `str` would link some 700 bytes of code for padding into a board's firmware.
fn unpadded(text: &str) -> impl fmt::Display {
    fmt::from_fn(|out| out.write_str(text))
}

/// Each width of integer that is displayed would link 200 bytes more.
fn wide(&number: &(impl Into<usize> + Copy)) -> usize {
    number.into()
}

impl FileKind {
    pub(crate) const fn malformed(self, cause: &'static str) -> Error {
        Error::Malformed { kind: self, cause }
    }

    pub(crate) const fn garbled(self) -> Error {
        self.malformed("its contents do not follow the format")
    }
}

impl Error {
    /// Turns a failed check on a bank's contents into an error.
    pub(crate) const fn unless(holds: bool, cause: &'static str) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::Malformed { kind: FileKind::Bank, cause }) }
    }
}
