//! Builds what a bank of version 2 has after its layout.

use thetabox_core::Capability;
use thetabox_core::format::{CalibrationError, Record, Section};

use super::entries::encoded;
use super::entry::Entry;

#[derive(Default)]
pub(super) struct Sections {
    /// The capabilities that the layout does not already show.
    pub needs: Vec<Capability>,
    /// Each section's tag and contents.
    pub list: Vec<(u16, Vec<u8>)>,
}

impl Sections {
    /// Adds the scored items' errors, unless the model takes them all as known.
    pub fn add_calibration_errors(&mut self, entries: &[Entry<'_>]) {
        let errors = || entries.iter().filter_map(Entry::calibration_error);
        if errors().any(|error| error != CalibrationError::default()) {
            let mut table = Vec::new();
            errors().for_each(|error| error.put(&mut table));
            self.list.push((Section::CALIBRATION_ERRORS, table));
        }
    }

    /// Nothing if there is nothing to add, so that such a bank stays at version 1 and keeps its fingerprint.
    pub fn bytes(&self) -> Vec<u8> {
        if self.needs.is_empty() && self.list.is_empty() {
            return Vec::new();
        }
        let sections = self.list.iter().flat_map(|&(tag, ref bytes)| encoded(&Section { tag, bytes }));
        encoded(&Capability::mask(&self.needs)).into_iter().chain(sections).collect()
    }
}
