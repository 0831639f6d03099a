//! What tells one of thetabox's files from another.

use core::fmt;

/// The kinds of file that thetabox writes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    /// Calibrated items, as `train` writes them.
    Model,
    /// An exam ready for a device, as `pack` writes it.
    Bank,
    /// One sitting's answers and score.
    Result,
    /// The sittings that `take` has given.
    Journal,
    /// One board's wrapped key.
    Provision,
    /// The office's key to the banks that it has sealed.
    RecoveryKey,
    /// A kind that another crate declares.
    #[cfg(feature = "other-kinds")]
    #[doc(hidden)]
    Other(&'static Description),
}

/// What the frame of a file needs to know of its kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Description {
    /// The file's first bytes.
    pub magic: [u8; 4],
    /// The newest format version. Every earlier one is read too.
    pub version: u16,
    /// What a message calls the file.
    pub name: &'static str,
}

impl FileKind {
    /// The kind that the magic number at the start of `bytes` announces.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        use FileKind::*;
        [Model, Bank, Result, Journal, Provision, RecoveryKey].into_iter().find(|kind| kind.begins(bytes))
    }

    /// Whether `bytes` start with this kind's magic number.
    pub fn begins(self, bytes: &[u8]) -> bool {
        bytes.starts_with(&self.description().magic)
    }

    /// The first bytes of a file of this kind.
    pub const fn magic(self) -> [u8; 4] {
        self.description().magic
    }

    /// The newest format version that this release writes. It reads every earlier one.
    pub const fn version(self) -> u16 {
        self.description().version
    }

    pub(crate) const fn description(self) -> &'static Description {
        match self {
            Self::Model => &const { Description { magic: *b"TBXM", version: 2, name: "model" } },
            Self::Bank => &const { Description { magic: *b"TBXB", version: 2, name: "bank" } },
            Self::Result => &const { Description { magic: *b"TBXR", version: 1, name: "result" } },
            Self::Journal => &const { Description { magic: *b"TBXJ", version: 1, name: "journal" } },
            Self::Provision => &const { Description { magic: *b"TBXP", version: 1, name: "provisioning" } },
            Self::RecoveryKey => &const { Description { magic: *b"TBXK", version: 1, name: "recovery key" } },
            #[cfg(feature = "other-kinds")]
            Self::Other(description) => description,
        }
    }
}

impl fmt::Display for FileKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.description().name)
    }
}
