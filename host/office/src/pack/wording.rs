//! From an items file's rows to the questions and images of a bank.

use std::path::Path;

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use thetabox_core::{Capability, Image, Marking, Question, WrittenQuestion};
use thetabox_files::text::some_of;
use unicode_normalization::UnicodeNormalization;

use super::options;
use crate::error::BankError;
use crate::questions::{ImageFile, SheetItem, Written};
use crate::{Result, limits};

const FAULTS_SHOWN: usize = 20;

/// What the questions of a bank need besides their rows.
pub(super) struct Wording<'a> {
    /// Each file once, however many questions show it.
    images: IndexMap<&'a Path, ImageFile, RandomState>,
    shuffled: bool,
}

impl<'a> Wording<'a> {
    /// Checks the options, reads the images, and names each that is missing or unfit.
    pub fn gather(
        rows: impl Iterator<Item = &'a SheetItem> + Clone,
        shuffled: bool,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        let rows = || rows.clone();
        let unfair = || rows().filter(|row| repeats_scored_option(row)).map(|row| row.name.as_str());
        if unfair().next().is_some() {
            return Err(BankError::questions(
                unfair(),
                format!("{}: two options read the same but score differently; reword one", some_of(unfair())),
            )
            .into());
        }
        let (mut images, mut unfit, mut faults, mut bytes) = (IndexMap::default(), Vec::new(), Vec::new(), 0);
        for (row, image) in rows().filter_map(|row| Some((row, row.image.as_ref()?))) {
            if !images.contains_key(&*image.path) {
                match image.load() {
                    Ok(file) => bytes += images.entry(&*image.path).or_insert(file).bytes.len(),
                    Err(fault) => {
                        unfit.push(&*row.name);
                        faults.push(format!("the image of item {}: {fault}", row.name));
                    }
                }
            }
            if bytes > limits::BANK_IMAGE_BYTES {
                return Err(BankError::questions(
                    [&*row.name],
                    limits::passed(limits::BANK_IMAGE_BYTES, "bytes of images") + "; save them smaller",
                )
                .into());
            }
        }
        if !faults.is_empty() {
            let further = faults.split_off(faults.len().min(FAULTS_SHOWN)).len();
            faults.extend((further > 0).then(|| format!("and {further} more")));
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
                row.options
                    .iter()
                    .chain([&row.question])
                    .any(|text| ["\\(", "\\[", "$$"].iter().any(|it| text.contains(it)))
            },
            "TeX is shown as it is typed; use Unicode signs or an image",
        );
        note(|row| equal_options(row).next().is_some(), "two wrong options read the same");
        Ok(Self { images, shuffled })
    }

    pub fn images(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.images.values().map(|file| &file.bytes[..])
    }

    pub fn question<'r>(&self, row: &'r SheetItem) -> Question<'r> {
        // The options of a partial-credit item are a scale, and keep their order.
        let is_movable = self.shuffled && row.key.is_some();
        Question {
            text: &row.question,
            options: row.options.iter().map(|option| options::shown_option(option)).collect(),
            fixed: if is_movable {
                options::fixed(&row.question, &row.options)
            } else {
                (1 << row.options.len()) - 1
            },
            marking: row.marking().unwrap_or(Marking::Scale),
            image: self.image(row),
        }
    }

    pub fn written<'r>(
        &self,
        row: &'r SheetItem,
        Written { is_essay, marks, .. }: Written,
    ) -> WrittenQuestion<'r> {
        WrittenQuestion { text: &row.question, is_essay, marks, image: self.image(row) }
    }

    fn image<'r>(&self, row: &'r SheetItem) -> Option<Image<'r>> {
        let image = row.image.as_ref()?;
        let (index, _, file) = self.images.get_full(&*image.path)?;
        Some(Image { index: index as u16, media_type: file.media_type, alt: &image.alt })
    }
}

/// What a device needs for keys that the first release could not mark.
pub(super) fn needs<'q>(mut questions: impl Iterator<Item = &'q Question<'q>>) -> Vec<Capability> {
    let is_new = |question: &Question<'_>| match question.marking {
        Marking::Number { low, .. } => low.contains('/'),
        marking => matches!(marking, Marking::Text { .. }),
    };
    Vec::from_iter(questions.any(is_new).then_some(Capability::TypedKeys))
}

/// The positions of each two options that an examinee cannot tell apart.
fn equal_options(row: &SheetItem) -> impl Iterator<Item = [usize; 2]> {
    let seen = |option: &String| options::shown_option(option).trim().nfc().collect::<String>();
    let texts: Vec<String> = row.options.iter().map(seen).collect();
    let pairs = (0..texts.len()).flat_map(|later| (0..later).map(move |earlier| [earlier, later]));
    pairs.filter(move |&[earlier, later]| texts[earlier] == texts[later])
}

/// With no key, the options are a scale, and each has its own score.
fn repeats_scored_option(row: &SheetItem) -> bool {
    equal_options(row).any(|pair| row.key.is_none_or(|key| pair.contains(&key.into())))
}
