//! Builds what a bank of version 2 has after its layout.

use thetabox_core::format::{CalibrationError, Section, USUAL_OPTIONS};
use thetabox_core::{Capability, Marking};

use super::entries::{OwnedEntries, encoded, table};
use super::entry::Entry;
use super::form::Form;
use super::passages::Passages;
use crate::content::{Content, Node};
use crate::questions::SheetItem;

#[derive(Default)]
pub(super) struct Sections {
    /// The capabilities that the layout does not already show.
    pub needs: Vec<Capability>,
    /// Each section's tag and contents.
    pub list: Vec<(u16, Vec<u8>)>,
}

impl Sections {
    /// `rows` has the wording of each entry, and then of each written question.
    pub fn new(
        entries: &[Entry<'_>],
        rows: &[Option<&SheetItem>],
        form: &Form,
        passages: &Passages<'_>,
    ) -> Self {
        let (mut sections, worded) = (Self::default(), || rows.iter().flatten());
        let nodes = || worded().flat_map(|row| row.contents()).flat_map(Content::descendants);
        let has_new_key = |row: &&SheetItem| match row.marking() {
            Some(Marking::Number { low, .. }) => low.contains('/'),
            marking => matches!(marking, Some(Marking::Text { .. })),
        };
        let most_parts = worded().filter_map(|row| Some(row.composite.as_ref()?.parts.len() as u8)).max();
        let has_marks = entries.iter().any(|entry| !entry.scores.marks.is_empty());
        let needs = [
            (Capability::TypedKeys, worded().any(has_new_key)),
            (Capability::Parts, most_parts.is_some()),
            (Capability::Marks, has_marks),
            (Capability::ManyOptions, worded().any(|row| row.options.len() > USUAL_OPTIONS)),
            (Capability::Sound, nodes().any(|node| matches!(node, Node::Sound(_)))),
            (Capability::Draws, form.varies()),
        ];
        sections
            .needs
            .extend(needs.into_iter().filter_map(|(capability, is_needed)| is_needed.then_some(capability)));

        // A model may take every item as known.
        let errors = || entries.iter().filter_map(Entry::calibration_error);
        sections.add(
            Section::CALIBRATION_ERRORS,
            errors().any(|error| error != CalibrationError::default()),
            || table(errors()),
        );
        sections.add(Section::MARKS, has_marks, || {
            encoded(&marks_table(entries.iter().map(|entry| &entry.scores.marks[..])).view())
        });
        sections.add(Section::MOST_PARTS, most_parts.is_some(), || most_parts.into_iter().collect());
        sections.add(Section::FORMULAS, nodes().any(|node| matches!(node, Node::Formula(_))), Vec::new);
        let has_media = |row: &SheetItem| row.contents().flat_map(Content::media).next().is_some();
        let with_media =
            (0..).zip(rows).filter(|(_, row)| row.is_some_and(|row| has_media(row) || row.image.is_some()));
        sections.add(Section::WITH_MEDIA, worded().any(|row| has_media(row)), || {
            table(with_media.map(|(number, _): (u32, _)| number))
        });
        sections.list.extend(form.bytes().map(|bytes| (Section::FORM, bytes)));
        sections.needs.extend(passages.capability());
        sections.list.extend(passages.sections());
        sections
    }

    fn add(&mut self, tag: u16, is_needed: bool, bytes: impl FnOnce() -> Vec<u8>) {
        self.list.extend(is_needed.then(|| (tag, bytes())));
    }

    /// Nothing if there is nothing to add, so that such a bank stays at version 1 and keeps its fingerprint.
    pub fn bytes(&self, has_presentations: bool) -> Vec<u8> {
        if self.needs.is_empty() && self.list.is_empty() && !has_presentations {
            return Vec::new();
        }
        let presentations = has_presentations.then_some(Section { tag: Section::PRESENTATIONS, bytes: &[] });
        let sections = self.list.iter().map(|&(tag, ref bytes)| Section { tag, bytes }).chain(presentations);
        encoded(&Capability::mask(&self.needs))
            .into_iter()
            .chain(sections.flat_map(|section| encoded(&section)))
            .collect()
    }
}

/// What each item's scores are worth, as [`Section::MARKS`] has it.
pub(crate) fn marks_table<'m>(marks: impl Iterator<Item = &'m [u32]>) -> OwnedEntries {
    OwnedEntries::of(marks.map(|marks| table(marks.iter().copied())))
}
