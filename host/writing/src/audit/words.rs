//! Splits answers into words, with no dictionary. In Japanese each character is a word.

use std::cmp::Reverse;

use foldhash::{HashMap, fast::RandomState};
use indexmap::{IndexMap, IndexSet};
use thetabox_files::text::fold;

/// Punctuation that does not change what an answer says. Operators and brackets do.
const IGNORED_PUNCTUATION: &str = ".,;:!?'\"`‘’“”…、。・「」『』";
const NUMBER_WORDS: [&str; 11] =
    ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
const DIGITS: [&str; 11] = ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "10"];
const NEGATIONS: [&str; 7] = ["not", "no", "never", "without", "neither", "nor", "none"];
/// What comes before n't.
const AUXILIARIES: [&str; 15] = [
    "do", "does", "did", "is", "are", "was", "were", "has", "have", "had", "could", "would", "should", "ca",
    "wo",
];
/// A word used more often than this is taken as meant: *increase* is two letters from *decrease*.
const MISSPELLING_USES: usize = 3;
/// Misspellings are sought of this many of the commonest words.
const COMMON_WORDS: usize = 1000;

/// An answer's words with a space between them, whatever its letter case, width and punctuation.
pub(super) fn plain(text: &str) -> String {
    let letters: Vec<char> = fold(text).chars().collect();
    let (mut words, mut last) = (String::with_capacity(2 * text.len()), None);
    for (index, &letter) in letters.iter().enumerate() {
        let (before, after) = (index.checked_sub(1).map(|before| letters[before]), letters.get(index + 1));
        let inside_word =
            before.is_some_and(is_in_spaced_script) && after.copied().is_some_and(is_in_spaced_script);
        let leads_digit = after.is_some_and(char::is_ascii_digit);
        let run = match letter {
            '\'' | '’' | '"' if inside_word => continue,
            '0'..='9' => Run::Digits,
            '.' | ',' | ':' if leads_digit && last == Some(Run::Digits) => Run::Digits,
            '.' if leads_digit && last != Some(Run::Letters) => Run::Digits,
            _ if is_in_spaced_script(letter) => Run::Letters,
            _ if letter.is_whitespace() || IGNORED_PUNCTUATION.contains(letter) => {
                last = None;
                continue;
            }
            _ => Run::Single,
        };
        if !words.is_empty() && (run == Run::Single || last != Some(run)) {
            words.push(' ');
        }
        words.push(letter);
        last = Some(run);
    }
    if words.is_empty() { letters.iter().filter(|letter| !letter.is_whitespace()).collect() } else { words }
}

#[derive(Clone, Copy, PartialEq)]
enum Run {
    Letters,
    Digits,
    Single,
}

/// Whether a letter belongs to a script that puts spaces between words.
fn is_in_spaced_script(letter: char) -> bool {
    letter.is_alphabetic()
        && !matches!(letter, '\u{2e80}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..)
}

/// The term of every English negation.
pub(super) const NOT: u32 = 0;

/// Each [`plain`] answer as numbered terms: words with their spelling mended and their English endings off.
pub(super) fn terms(answers: &[&str]) -> Vec<Vec<u32>> {
    let mut uses = IndexMap::<_, usize, RandomState>::default();
    answers.iter().flat_map(|answer| answer.split(' ')).for_each(|word| *uses.entry(word).or_default() += 1);
    uses.sort_by_cached_key(|_, uses| Reverse(*uses));
    let mut numbers = IndexSet::<_, RandomState>::from_iter(["not"]);
    let mut number = |word| numbers.insert_full(stem(word)).0 as u32;
    let mut meanings = HashMap::default();
    for (&word, &count) in &uses {
        let auxiliary = word.strip_suffix("nt").filter(|start| AUXILIARIES.contains(start));
        let meaning = match auxiliary.or((word == "cannot").then_some("ca")) {
            Some(auxiliary) => [Some(number(auxiliary)), Some(NOT)],
            None => [Some(number(mended(word, count, &uses))), None],
        };
        meanings.insert(word, meaning);
    }
    answers
        .iter()
        .map(|answer| answer.split(' ').flat_map(|word| meanings[word]).flatten().collect())
        .collect()
}

/// The far commoner word of which `word` is a misspelling, or else `word` itself.
fn mended<'a>(word: &'a str, count: usize, uses: &IndexMap<&'a str, usize, RandomState>) -> &'a str {
    if count > MISSPELLING_USES || !(4..40).contains(&word.len()) || !word.starts_with(is_in_spaced_script) {
        return word;
    }
    let common = uses.iter().take(COMMON_WORDS).take_while(|&(_, &uses)| uses >= 4 * count);
    let is_near = |known: &&str| {
        let same_start = word.bytes().zip(known.bytes()).take_while(|(a, b)| a == b).count();
        let slips = if word.len() >= 8 && same_start >= 3 { 2 } else { 1 };
        same_start > 0
            && word.len().abs_diff(known.len()) <= slips
            && strsim::osa_distance(word, known) <= slips
    };
    common.map(|(&known, _)| known).find(is_near).unwrap_or(word)
}

fn stem(word: &str) -> &str {
    if let Some(number) = NUMBER_WORDS.iter().position(|&name| name == word) {
        return DIGITS[number];
    }
    if NEGATIONS.contains(&word) {
        return "not";
    }
    let stems =
        ["ing", "ed", "es", "s", "ly", "e"].into_iter().filter_map(|ending| word.strip_suffix(ending));
    stems.into_iter().find(|&stem| stem.len() >= 3 && stem != "not").unwrap_or(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_changes_the_meaning_is_kept() {
        for (text, words) in [
            ("  It ISN'T   hot!", "it isnt hot"),
            ("水は、１００℃。", "水 は 100 ° c"),
            ("x = -1.5, not .5.", "x = - 1.5 not .5"),
            ("2(x+1)", "2 ( x + 1 )"),
            ("? ?", "??"),
        ] {
            assert_eq!(plain(text), words);
        }
    }

    #[test]
    fn a_rare_misspelling_is_mended_and_an_opposite_is_not() {
        let terms =
            terms(&[["increases"; 8].as_slice(), &["incraeses", "decreases", "doesnt", "does not"]].concat());
        assert_eq!(terms[8], terms[0]);
        assert_ne!(terms[9], terms[0]);
        assert_eq!(terms[10], terms[11]);
    }
}
