//! Whether a device can give a bank.

use super::{Bank, HAS_PARTS, Section};
use crate::{Capability, Error};

impl<'a> Bank<'a> {
    /// The earliest format version that can hold this bank.
    #[doc(hidden)]
    pub fn version(&self) -> u16 {
        1 + u16::from(self.sections.needs != 0 || !self.sections.list.is_empty())
    }

    /// Whether a device must have `capability` to give this exam.
    #[inline(always)]
    pub fn needs(&self, capability: Capability) -> bool {
        let in_layout = match capability {
            Capability::Images => self.has_images(),
            Capability::Writing => !self.layout.written.is_empty(),
            _ => false,
        };
        in_layout || self.sections.needs & Capability::mask(&[capability]) != 0
    }

    /// Refuses, by name, the first thing that the bank needs and a device has not `offered`.
    #[inline(always)]
    pub fn check_capabilities(&self, offered: &[Capability]) -> Result<(), Error> {
        let is_lacking = |needed: Capability| !offered.contains(&needed) && self.needs(needed);
        if HAS_PARTS && let Some(&lacking) = Capability::OF_PARTS.iter().rfind(|&&needed| is_lacking(needed))
        {
            Err(Error::CannotGive(lacking))
        } else if is_lacking(Capability::Images) {
            Err(Error::CannotShow { images: self.layout.images })
        } else if is_lacking(Capability::Writing) {
            Err(Error::CannotWrite)
        } else {
            Ok(())
        }
    }

    /// Refuses a bank that a terminal or a serial port cannot show.
    pub fn check_text_only(&self) -> Result<(), Error> {
        self.check_capabilities(&[
            Capability::Writing,
            Capability::Parts,
            Capability::Marks,
            Capability::ManyOptions,
            Capability::Practice,
        ])
    }

    /// The most lines that a reply can have.
    #[inline(always)]
    pub(crate) fn most_parts(&self) -> usize {
        let stated = || self.section(Section::MOST_PARTS)?.first().copied();
        if HAS_PARTS { stated().map_or(1, usize::from) } else { 1 }
    }

    /// The contents of the first section with this tag.
    #[doc(hidden)]
    pub fn section(&self, tag: u16) -> Option<&'a [u8]> {
        self.sections.get(tag)
    }
}
