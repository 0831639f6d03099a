//! Tells a misspelt English word from a rare one, by the training essays' own vocabulary.

use crate::essay::text::{Document, Token, hash_word, listed};
use crate::essay::vocabulary::{Family, OtherEssays};

/// A misspelling is this many times rarer than the word that was meant.
const RARER: f32 = 25.0;

/// Whether a rare word is one slip of the hand away from a common one.
pub(crate) fn is_misspelt(essay: &Document, word: &Token, others: OtherEssays<'_>) -> bool {
    let letters = essay.spelling(word).as_bytes();
    if word.stem == 0 || !(4..20).contains(&letters.len()) || !letters.iter().all(u8::is_ascii_lowercase) {
        return false;
    }
    let uses = others.sharing(Family::word_key(word.word));
    if uses > 0.002 * others.essays {
        return false;
    }
    // A few dozen essays leave most sound words rare, and short ones are a slip away from many others.
    let is_plausible_slip = letters.len() >= 6 || others.essays >= 200.0;
    let needed = (RARER * uses).max(3.0).max(0.004 * others.essays);
    let mut meant = Vec::with_capacity(letters.len() + 1);
    let mut is_common = |parts: [&[u8]; 3]| {
        meant.clear();
        parts.iter().for_each(|part| meant.extend_from_slice(part));
        let hash = hash_word(&meant);
        others.having(Family::word_key(hash)) >= needed
            || (is_plausible_slip && uses == 0.0 && listed(hash).is_some())
    };
    // A changed first letter makes another word, and a changed last one another inflection.
    (1..letters.len()).any(|at| {
        let (before, after) = letters.split_at(at);
        let is_inner = after.len() > 1;
        (is_inner
            && (is_common([before, &[], &after[1..]])
                || is_common([before, &[after[1], after[0]], &after[2..]])))
            || (b'a'..=b'z').any(|letter| {
                is_common([before, &[letter], after])
                    || (is_inner && letter != after[0] && is_common([before, &[letter], &after[1..]]))
            })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::essay::Language;
    use crate::essay::text::document;
    use crate::essay::vocabulary::Vocabulary;

    #[test]
    fn slips_are_found_and_rare_words_spared() {
        let training = ["a library lesson", "the library lesson", "my library lesson"].map(document);
        let vocabulary = Vocabulary::count(&training.each_ref(), &Family::ALL, Language::English);
        let essay = document("libary lessons lesosn becuase zeppelin library Libary");
        let found = essay.words().filter(|word| is_misspelt(&essay, word, vocabulary.others(&essay)));
        assert_eq!(
            found.map(|word| essay.spelling(word)).collect::<Vec<_>>(),
            ["libary", "lesosn", "becuase"]
        );
    }
}
