//! Builds what a bank of version 2 has after its layout.

use thetabox_core::Capability;
use thetabox_core::format::Section;

use super::entries::encoded;

#[derive(Default)]
pub(super) struct Sections {
    /// The capabilities that the layout does not already show.
    pub needs: Vec<Capability>,
    /// Each section's tag and contents.
    pub list: Vec<(u16, Vec<u8>)>,
}

impl Sections {
    /// Nothing if there is nothing to add, so that such a bank stays at version 1 and keeps its fingerprint.
    pub fn bytes(&self) -> Vec<u8> {
        if self.needs.is_empty() && self.list.is_empty() {
            return Vec::new();
        }
        let sections = self.list.iter().flat_map(|&(tag, ref bytes)| encoded(&Section { tag, bytes }));
        encoded(&Capability::mask(&self.needs)).into_iter().chain(sections).collect()
    }
}
