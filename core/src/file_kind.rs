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
    /// An essay scorer, as `thetabox-writing essay train` writes it.
    EssayModel,
    /// A typo detector, as `thetabox-writing typos train` writes it.
    TypoModel,
}

impl FileKind {
    /// The kind that the magic number at the start of `bytes` announces.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        use FileKind::*;
        [Model, Bank, Result, Journal, Provision, RecoveryKey, EssayModel, TypoModel]
            .into_iter()
            .find(|kind| bytes.starts_with(&kind.magic()))
    }

    /// The newest format version that this release writes. It reads every earlier one.
    pub const fn version(self) -> u16 {
        match self {
            Self::Model | Self::Bank => 2,
            _ => 1,
        }
    }

    pub(crate) const fn magic(self) -> [u8; 4] {
        match self {
            Self::Model => *b"TBXM",
            Self::Bank => *b"TBXB",
            Self::Result => *b"TBXR",
            Self::Journal => *b"TBXJ",
            Self::Provision => *b"TBXP",
            Self::RecoveryKey => *b"TBXK",
            Self::EssayModel => *b"TBXE",
            Self::TypoModel => *b"TBXT",
        }
    }
}

impl fmt::Display for FileKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Model => "model",
            Self::Bank => "bank",
            Self::Result => "result",
            Self::Journal => "journal",
            Self::Provision => "provisioning",
            Self::RecoveryKey => "recovery key",
            Self::EssayModel => "essay model",
            Self::TypoModel => "typo model",
        })
    }
}
