//! From an items file's rows to the questions, pictures and recordings of a bank.

use super::options::Shuffling;
use std::path::Path;

use foldhash::HashMap;
use thetabox_core::{Image, Marking, Question, WrittenQuestion};
use thetabox_files::text::some_of;

use super::entries::encoded;
use super::feedback::Practice;
use super::options;
use super::presentation::{MediaList, check_media};
use crate::Result;
use crate::content::{Content, Media, Node};
use crate::error::BankError;
use crate::questions::{SheetItem, Written, equal_options};

/// What the questions of a bank need besides their rows.
pub(super) struct Wording<'a> {
    pub media: MediaList,
    pub practice: Option<Practice>,
    /// The position among those of each file that a column `image` names.
    images: HashMap<&'a Path, usize>,
    shuffling: Shuffling,
}

impl<'a> Wording<'a> {
    /// Checks the options, reads the images, and names each question that cannot be shown.
    pub fn gather(
        rows: impl Iterator<Item = &'a SheetItem> + Clone,
        shuffling: Shuffling,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        let rows = || rows.clone();
        let (mut media, mut images, mut unfit, mut faults) =
            (MediaList::default(), HashMap::default(), Vec::new(), Vec::new());
        let mut bytes = 0;
        for row in rows() {
            let mut add = |file: Media| {
                bytes += if media.contains(&file) { 0 } else { file.bytes.len() };
                media.insert_full(file).0
            };
            let mut fault = row
                .contents()
                .find_map(Content::fault)
                .or(row.unfair_options())
                .map(|it| format!("item {}: {it}", row.name));
            if let Some(image) = row.image.as_ref().filter(|image| !images.contains_key(&*image.path)) {
                match image.load() {
                    Ok(file) => _ = images.insert(&*image.path, add(file)),
                    Err(cause) => fault = Some(format!("the image of item {}: {cause}", row.name)),
                }
            }
            row.contents().flat_map(Content::media).for_each(|file| _ = add(file.clone()));
            unfit.extend(fault.as_ref().map(|_| &*row.name));
            faults.extend(fault);
            check_media(&row.name, bytes, &media)?;
        }
        if !faults.is_empty() {
            return Err(BankError::questions(unfit, faults.join("\n  ")).into());
        }
        let mut note = |applies: fn(&SheetItem) -> bool, remark: &str| {
            let names = some_of(rows().filter(|row| applies(row)).map(|row| row.name.as_str()));
            notes.extend((!names.is_empty()).then(|| format!("{names}: {remark}")));
        };
        note(
            |row| row.image.as_ref().is_some_and(|image| image.alt.is_empty()),
            "a screen reader has nothing to say for the image; describe it in image_alt",
        );
        note(
            |row| {
                row.contents()
                    .flat_map(Content::descendants)
                    .any(|node| matches!(node, Node::Image(image) if image.alt.is_empty()))
            },
            "a screen reader has nothing to say for a picture; give it an alternative text",
        );
        note(|row| equal_options(&row.options).next().is_some(), "two wrong options read the same");
        Ok(Self { media, practice: None, images, shuffling })
    }

    /// A question as a bank holds it. `thresholds` are those of its [`Scores`](super::Scores).
    pub fn question(&self, row: &SheetItem, thresholds: &[i64]) -> Vec<u8> {
        let parts = row
            .composite
            .as_ref()
            .map(|key| encoded(&key.packed(&row.question, thresholds.into(), self.shuffling)));
        // The options of a partial-credit item are a scale, and keep their order.
        let is_movable = self.shuffling == Shuffling::Always && row.key.is_some();
        encoded(&Question {
            text: &row.asked_text(),
            options: row.options.iter().map(|option| &**option).collect(),
            fixed: if is_movable {
                row.pinned | options::fixed(&row.question, &row.options)
            } else {
                (1 << row.options.len()) - 1
            },
            marking: parts.as_deref().map(Marking::Parts).or(row.marking()).unwrap_or(Marking::Scale),
            image: self.image(row),
        })
    }

    pub fn written(&self, row: &SheetItem, Written { is_essay, marks, .. }: Written) -> Vec<u8> {
        encoded(&WrittenQuestion { text: &row.asked_text(), is_essay, marks, image: self.image(row) })
    }

    fn image<'r>(&self, row: &'r SheetItem) -> Option<Image<'r>> {
        let image = row.image.as_ref()?;
        let index = *self.images.get(&*image.path)?;
        Some(Image { index: index as u16, media_type: self.media[index].media_type, alt: &image.alt })
    }
}
