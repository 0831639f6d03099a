//! What version 2 adds after a bank's layout: the capabilities that a device needs, and tagged sections.
//!
//! A reader passes over a section that it does not know. One that changes a score or a question therefore comes with
//! a capability, which an earlier reader refuses.

use serde::{Deserialize, Serialize};

use super::BankLayout;
use crate::encoding::{Record, Table};
use crate::estimate::CalibrationError;
use crate::{Capability, Error, FileKind};

/// One addition to a bank.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Section<'a> {
    /// What it is. docs/reference/formats.md lists the tags.
    pub tag: u16,
    /// Its contents.
    pub bytes: &'a [u8],
}

impl Section<'_> {
    /// The tag of a table with each scored item's [`CalibrationError`].
    pub const CALIBRATION_ERRORS: u16 = 16;
    /// The tag of [`Entries`](super::Entries) with a table for each item: what its scores are worth, in
    /// [`MARK_UNITS`](super::MARK_UNITS).
    pub const MARKS: u16 = 17;
    /// The tag of one byte: the most parts that any question has.
    pub const MOST_PARTS: u16 = 18;
    /// The tag of an empty section, which says that a presentation has a formula.
    pub const FORMULAS: u16 = 19;
    /// The tag of a table of the questions that have no text form. The written ones are numbered after the items.
    pub const WITH_MEDIA: u16 = 20;
    /// The tag of an empty section, which says that presentations follow the written questions.
    pub const PRESENTATIONS: u16 = 21;
    /// The tag of a fixed form's [`FormRules`](super::FormRules).
    pub const FORM: u16 = 22;
    /// The tag of a table with the number of each item's passage, or `u16::MAX` for none.
    pub const PASSAGES: u16 = 23;
    /// The tag of where a practice's feedback is among the secrets, and how many files only it shows.
    pub const FEEDBACK: u16 = 24;
    /// The tag of an adaptive exam's [`PassageRules`](super::PassageRules).
    pub const PASSAGE_RULES: u16 = 25;
    /// The tag of an `f32`: the testlet variance, on the scale of θ.
    pub const TESTLET_VARIANCE: u16 = 26;
    /// The tag of a table of `u32`: the words in each passage, for simulation.
    pub const PASSAGE_WORDS: u16 = 27;
}

/// The bytes after the layout, which a bank of version 1 does not have.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Sections<'a> {
    pub needs: u32,
    pub list: &'a [u8],
}

impl<'a> Sections<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self, Error> {
        if bytes.is_empty() {
            return Ok(Self::default());
        }
        let garbled = |_| FileKind::Bank.garbled();
        let (needs, list): (u32, _) = postcard::take_from_bytes(bytes).map_err(garbled)?;
        let unknown = needs & !Capability::mask(Capability::ALL);
        if unknown != 0 {
            return Err(Error::UnknownCapability(unknown.trailing_zeros() as u8));
        }
        let is_needed = |&&capability: &&Capability| needs & Capability::mask(&[capability]) != 0;
        if let Some(&lacking) = Capability::UNBUILT.iter().find(is_needed) {
            return Err(Error::CannotGive(lacking));
        }
        let mut rest = list;
        while !rest.is_empty() {
            (_, rest) = postcard::take_from_bytes::<Section<'_>>(rest).map_err(garbled)?;
        }
        Ok(Self { needs, list })
    }

    pub fn calibration_errors(&self, layout: &BankLayout<'_>) -> Result<Table<'a, CalibrationError>, Error> {
        let bytes = self.get(Section::CALIBRATION_ERRORS).unwrap_or_default();
        let fits = bytes.is_empty() || bytes.len() == usize::from(layout.scored) * CalibrationError::WIDTH;
        Error::unless(fits, "its tables differ in their number of items").map(|()| Table::new(bytes))
    }

    #[cfg(feature = "parts")]
    pub fn marks(&self) -> Result<super::Entries<'a>, Error> {
        self.get(Section::MARKS)
            .map_or(Ok(Default::default()), |bytes| crate::encoding::decode(FileKind::Bank, bytes))
    }

    pub fn get(&self, tag: u16) -> Option<&'a [u8]> {
        let mut rest = self.list;
        loop {
            let section: Section<'a>;
            (section, rest) = postcard::take_from_bytes(rest).ok()?;
            if section.tag == tag {
                return Some(section.bytes);
            }
        }
    }
}
