//! Names for questions. Models match items by name, and a sealed bank shows its names to anyone.

use crc::{CRC_64_XZ, Crc};
use thetabox_core::Arrangement;
use thetabox_files::text::fold;
use unicode_normalization::UnicodeNormalization;

use super::{PartKey, SheetItem, TypedKey};
use crate::content::{Content, Media};

/// A digest of what is asked, which leaves out the key and the place in the file. `file` says what stands for each
/// picture or recording. Changing the recipe would orphan every model.
pub(super) fn from_wording(item: &SheetItem, file: fn(&Media) -> String) -> String {
    const CRC: Crc<u64> = Crc::<u64>::new(&CRC_64_XZ);
    let mut contents: Vec<&Content> = item.contents().collect();
    // The order of a match's answers, or of things to put in order, is the key.
    if let Some(key) = item
        .composite
        .as_ref()
        .filter(|key| matches!(key.arrangement, Arrangement::Match | Arrangement::Order))
    {
        let first = contents.len() - key.parts[0].options().map_or(0, |list| list.options.len());
        contents[first..].sort_by_cached_key(|it| (it.as_typed(), it.media().map(file).collect::<Vec<_>>()));
    }
    let texts = contents.iter().map(|content| content.as_typed());
    let mut digest = CRC.digest();
    for part in texts.chain(contents.iter().flat_map(|content| content.media()).map(file)) {
        let words: Vec<_> = part.split_whitespace().collect();
        digest.update(words.join(" ").nfc().chain(['\n']).collect::<String>().as_bytes());
    }
    format!("q-{:010x}", digest.finalize() >> 24)
}

/// Moodle titles an untitled question with its first words, in `source` or as they show.
pub(super) fn is_wording(title: &str, source: &str, question: &Content) -> bool {
    const LONGEST_LABEL: usize = 20;
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let (title, question) = (squeezed(title), squeezed(&question.as_typed()));
    let start = title.trim_end_matches(['.', '…']);
    title == question
        || (start.len() > LONGEST_LABEL && (question.starts_with(start) || squeezed(source).contains(start)))
}

/// Whether a title such as "Identify the battery" has a right answer among its words.
pub(super) fn gives_away(title: &str, item: &SheetItem) -> bool {
    let words = |text: &str| {
        format!(" {} ", fold(text).split(|it: char| !it.is_alphanumeric()).collect::<Vec<_>>().join(" "))
    };
    let (title, key) = (words(title), item.as_composite());
    let is_in_title = |answer: &str| {
        answer.chars().filter(|it| it.is_alphabetic()).count() > 2 && title.contains(&words(answer))
    };
    key.iter().flat_map(|key| &key.parts).any(|part| match &part.key {
        PartKey::Options(options) => {
            options.right().iter().any(|&right| is_in_title(&options.options[right]))
        }
        PartKey::Typed(keys) => keys.iter().any(
            |(key, _)| matches!(key, TypedKey::Text { accepted, .. } if accepted.lines().any(is_in_title)),
        ),
    })
}
