//! The 29 features of Hirao et al. (2020), and their English counterparts.

use foldhash::HashSet;

use super::Aspect::{Grammar, Length, Linking, Paragraphs, Punctuation, Vocabulary};
use super::{Feature, feature, share};
use crate::essay::text::{Class, Document, Language, Script};
use crate::japanese::Splitter;

/// A heading, and what feedback says.
type Named = (&'static str, Feature);

#[rustfmt::skip]
const COUNTS: [Named; 14] = [
    ("characters", feature(Length, "more characters", "fewer characters")),
    ("paragraphs", feature(Paragraphs, "more paragraphs", "fewer paragraphs")),
    ("sentences", feature(Length, "more sentences", "fewer sentences")),
    ("words", feature(Length, "more words", "fewer words")),
    ("distinct_words", feature(Length, "more different words", "fewer different words")),
    ("first_characters", FIRST), ("first_sentences", FIRST), ("first_words", FIRST),
    ("last_characters", LAST), ("last_sentences", LAST), ("last_words", LAST),
    ("commas_per_paragraph", feature(Punctuation, "more commas to a paragraph", "fewer commas to a paragraph")),
    ("characters_per_paragraph", SIZE), ("words_per_paragraph", SIZE),
];
const FIRST: Feature =
    feature(Paragraphs, "more of its text in the first paragraph", "less of its text in the first paragraph");
const LAST: Feature =
    feature(Paragraphs, "more of its text in the last paragraph", "less of its text in the last paragraph");
const SIZE: Feature = feature(Paragraphs, "longer paragraphs", "shorter paragraphs");
const PROMPT: Named =
    ("prompt_words", feature(Vocabulary, "more of the prompt's words", "fewer of the prompt's words"));

/// The eleven parts of speech: IPADIC's name, the English counterpart, and the feature.
#[rustfmt::skip]
const PARTS: [(&str, Class, Named); 11] = [
    ("名詞", Class::Noun, ("nouns", feature(Grammar, "more nouns", "fewer nouns"))),
    ("代名詞", Class::Pronoun, ("pronouns", feature(Grammar, "more pronouns", "fewer pronouns"))),
    ("動詞", Class::Verb, ("verbs", feature(Grammar, "more verbs", "fewer verbs"))),
    ("副詞", Class::Adverb, ("adverbs", feature(Grammar, "more adverbs", "fewer adverbs"))),
    ("連体詞", Class::Determiner, ("determiners", feature(Grammar, "more determiners", "fewer determiners"))),
    ("助詞", Class::Preposition, ("particles", feature(Grammar, "more prepositions or particles", "fewer prepositions or particles"))),
    ("終助詞", Class::Mark, ("final_particles", feature(Grammar, "more questions and exclamations", "fewer questions and exclamations"))),
    ("感動詞", Class::Interjection, ("interjections", feature(Grammar, "more interjections", "fewer interjections"))),
    ("形容詞", Class::Adjective, ("adjectives", feature(Grammar, "more adjectives", "fewer adjectives"))),
    ("助動詞", Class::Auxiliary, ("auxiliaries", feature(Grammar, "more auxiliary verbs", "fewer auxiliary verbs"))),
    ("接続詞", Class::Conjunction, ("conjunctions", feature(Linking, "more conjunctions", "fewer conjunctions"))),
];

const SCRIPTS: [Named; 3] = [
    ("hiragana", feature(Vocabulary, "more hiragana", "less hiragana")),
    ("katakana", feature(Vocabulary, "more katakana", "less katakana")),
    ("kanji", feature(Vocabulary, "more kanji", "fewer kanji")),
];
/// English counterparts of hiragana, katakana and kanji, which tell grammar, names and learned words apart.
const ENGLISH_SCRIPTS: [Named; 3] = [
    ("short_words", feature(Vocabulary, "more short words", "fewer short words")),
    ("capitals", feature(Punctuation, "more capitals", "fewer capitals")),
    ("long_words", feature(Vocabulary, "more long words", "fewer long words")),
];

pub(crate) const WIDTH: usize = 29;

pub(crate) fn names(language: Language) -> impl Iterator<Item = Named> {
    let scripts = if language == Language::Japanese { SCRIPTS } else { ENGLISH_SCRIPTS };
    COUNTS.into_iter().chain(PARTS.map(|part| part.2)).chain(scripts).chain([PROMPT])
}

/// A morpheme or an English token, and a bit for each of [`PARTS`] that it belongs to.
type Word = (String, u16);

/// The features of a Japanese essay, given a splitter, or else of an English one.
pub(crate) fn measure(
    essay: &Document,
    prompt: &Document,
    mut splitter: Option<&mut Splitter<'_>>,
) -> Vec<f32> {
    let is_japanese = splitter.is_some();
    let mut paragraphs_of = |document: &Document| -> Vec<([usize; 2], Vec<Word>)> {
        let paragraphs = document.paragraphs().zip(document.text.lines()).map(|(sentences, line)| {
            let words = match &mut splitter {
                Some(splitter) => sentences
                    .iter()
                    .flat_map(|sentence| morphemes(document.quote(sentence), splitter))
                    .collect(),
                None => sentences
                    .concat()
                    .iter()
                    .map(|token| english(document.spelling(token), token.class))
                    .collect(),
            };
            ([line.chars().count(), sentences.len()], words)
        });
        paragraphs.collect()
    };
    let (paragraphs, prompt) = (paragraphs_of(essay), paragraphs_of(prompt));
    let words = || paragraphs.iter().flat_map(|paragraph| &paragraph.1);
    let sizes: Vec<[usize; 3]> =
        paragraphs.iter().map(|(size, words)| [size[0], size[1], words.len()]).collect();
    let totals @ [characters, sentences, count] =
        [0, 1, 2].map(|unit| sizes.iter().map(|size| size[unit]).sum());
    let distinct = words().map(|word| &word.0).collect::<HashSet<_>>().len();
    let in_prompt: HashSet<_> =
        prompt.iter().flat_map(|paragraph| &paragraph.1).map(|word| &word.0).collect();

    let mut row = [characters, sizes.len(), sentences, count, distinct].map(|count| count as f32).to_vec();
    for size in [sizes.first(), sizes.last()] {
        row.extend((0..3).map(|unit| share(size.map_or(0, |size| size[unit]), totals[unit])));
    }
    let commas = essay.text.matches([',', '、']).count();
    row.extend([commas, characters, count].map(|total| share(total, sizes.len())));
    row.extend(
        (0..PARTS.len()).map(|part| share(words().filter(|word| word.1 >> part & 1 == 1).count(), count)),
    );
    let in_script = |script| essay.text.chars().filter(|&character| Script::of(character) == script).count();
    let in_words = |lengths: std::ops::Range<usize>| {
        essay
            .words()
            .map(|word| essay.spelling(word).chars().count())
            .filter(|length| lengths.contains(length))
            .sum()
    };
    let scripts = if is_japanese {
        [Script::Hiragana, Script::Katakana, Script::Kanji].map(in_script)
    } else {
        [in_words(1..4), essay.text.matches(char::is_uppercase).count(), in_words(7..usize::MAX)]
    };
    row.extend(scripts.map(|part| share(part, characters)));
    row.push(words().filter(|word| in_prompt.contains(&word.0)).count() as f32);
    row
}

fn parts(is_part: impl Fn(&str, Class) -> bool) -> u16 {
    PARTS.iter().enumerate().map(|(bit, part)| u16::from(is_part(part.0, part.1)) << bit).sum()
}

/// IPADIC counts pronouns among the nouns too, and final particles among the particles.
fn morphemes(sentence: &str, splitter: &mut Splitter<'_>) -> Vec<Word> {
    let words = splitter.split(sentence).map(|word| {
        let (part, subclass) = (word.part_of_speech(), word.subclass());
        (word.surface().to_owned(), parts(|name, _| name == part || Some(name) == subclass))
    });
    words.collect()
}

/// Question and exclamation marks do the work of final particles.
fn english(spelling: &str, class: Class) -> Word {
    let class = if class == Class::Connective { Class::Conjunction } else { class };
    let counts = class != Class::Mark || matches!(spelling, "?" | "!");
    (spelling.to_lowercase(), parts(|_, part| counts && part == class))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::essay::text::document;
    use crate::japanese::Dictionary;

    #[track_caller]
    fn check(language: Language, row: &[f32], expected: &[(&str, f32)]) {
        assert_eq!((row.len(), names(language).count()), (WIDTH, WIDTH));
        for (name, value) in expected {
            assert_eq!(row[names(language).position(|named| named.0 == *name).unwrap()], *value, "{name}");
        }
    }

    /// Counted by hand: 私/は/猫/が/好き/です/。 and しかし/、/パン/も/食べる/よ/。
    #[test]
    fn japanese_features_match_a_count() {
        let (essay, prompt) = (document("私は猫が好きです。\nしかし、パンも食べるよ。"), document("猫は"));
        let row = measure(&essay, &prompt, Some(&mut Dictionary::for_tests().splitter()));
        let counts = [("characters", 21.0), ("paragraphs", 2.0), ("words", 14.0), ("distinct_words", 13.0)];
        check(Language::Japanese, &row, &counts);
        let parts = [("nouns", 4.0), ("pronouns", 1.0), ("particles", 4.0), ("final_particles", 1.0)];
        check(Language::Japanese, &row, &parts.map(|(name, count)| (name, count / 14.0)));
        let shares = [("first_characters", 9.0), ("hiragana", 12.0), ("katakana", 2.0), ("kanji", 4.0)];
        check(Language::Japanese, &row, &shares.map(|(name, count)| (name, count / 21.0)));
        check(Language::Japanese, &row, &[("commas_per_paragraph", 0.5), ("prompt_words", 2.0)]);
    }

    #[test]
    fn english_features_match_a_count() {
        let row = measure(&document("I love cats. However, they bite!\nOh well."), &document("Cats"), None);
        let expected = [("sentences", 3.0), ("words", 12.0), ("last_words", 0.25), ("pronouns", 2.0 / 12.0)];
        check(Language::English, &row, &expected);
        let expected = [("final_particles", 1.0 / 12.0), ("long_words", 7.0 / 40.0), ("prompt_words", 1.0)];
        check(Language::English, &row, &expected);
    }
}
