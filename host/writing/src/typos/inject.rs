//! Puts typos into sound sentences, to measure a model.

use rand::RngExt;
use thetabox_files::{Progress, Result};
use thetabox_numeric::random::generator;

use super::edits::{SpellingCounts, Word, mistype};
use super::{Corpus, Example};
use crate::japanese::Dictionary;

/// Draws up to `most` sentences from `sound` text, and puts one typo into each. Wrong kanji are taken from the same
/// text. To measure a model, use text that it was not trained on.
///
/// ```no_run
/// use thetabox_writing::Progress;
/// use thetabox_writing::japanese::Dictionary;
/// use thetabox_writing::typos::{Corpus, inject};
///
/// let sound = Corpus::from_text("図書館で本を借りた。");
/// let examples = inject(&sound, &Dictionary::installed()?, 100, 1, Progress::Hidden)?;
/// assert_ne!(examples[0].wrong, examples[0].right);
/// # Ok::<(), thetabox_writing::Error>(())
/// ```
pub fn inject(
    sound: &Corpus,
    dictionary: &Dictionary,
    most: usize,
    seed: u64,
    progress: Progress<'_>,
) -> Result<Vec<Example>> {
    let (mut splitter, generator) = (dictionary.splitter(), &mut generator(seed, 0));
    let (mut spellings, mut drawn) = (SpellingCounts::default(), Vec::new());
    sound.each_batch(progress, "Drawing sentences", |batch| {
        for sentence in batch {
            let text: Vec<char> = sentence.chars().collect();
            spellings.add(&text, &Word::split(&mut splitter, &text));
            drawn.push((generator.random::<u64>(), text));
        }
        drawn.sort();
        drawn.truncate(most);
        Ok(())
    })?;
    let homophones = spellings.finish();
    let example = |(_, text): &(u64, Vec<char>)| {
        let typo = mistype(text, &Word::split(&mut splitter, text), &homophones, generator)?;
        Some(Example::new(&String::from_iter(typo.text), &String::from_iter(text)))
    };
    Ok(drawn.iter().filter_map(example).collect())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn makes_small_typos_of_every_kind_and_spares_latin_text() {
        let sound = Corpus::from_text("この機会に、USB 3のケーブルを機械につないだ。".repeat(400));
        let draw = |seed| inject(&sound, Dictionary::for_tests(), 300, seed, Progress::Hidden).unwrap();
        let examples = draw(1);
        assert_eq!(examples.len(), 300);
        for Example { wrong, right, .. } in &examples {
            assert!((1..=3).contains(&strsim::levenshtein(wrong, right)), "{wrong}");
            assert!(wrong.contains("USB"), "{wrong}");
        }
        let kinds: BTreeSet<_> = examples.iter().map(|example| &*example.kind).collect();
        assert_eq!(kinds, ["extra", "kana", "kanji", "missing", "transposed"].into());
        assert_eq!(examples, draw(1));
        assert_ne!(examples, draw(2));
    }
}
