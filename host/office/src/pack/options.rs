//! Decides which options may change places.

use crate::content::Content;
use crate::exam::Exam;
use crate::questions::PINNED;

/// Words with which an option speaks of the others.
const REFERRING_WORDS: [&str; 14] = [
    "above",
    "below",
    "both",
    "neither",
    "either",
    "none",
    "all",
    "these",
    "them",
    "other",
    "others",
    "previous",
    "preceding",
    "foregoing",
];
/// The same in Japanese, which has no spaces between words.
const REFERRING_PHRASES: [&str; 12] = [
    "上記",
    "以上の",
    "上の",
    "いずれ",
    "どれ",
    "どちら",
    "すべて",
    "全て",
    "両方",
    "その他",
    "該当",
    "正解",
];
/// What may stand between the letters of an option such as "both A and C".
const CONNECTIVES: [&str; 14] = [
    "and", "or", "nor", "both", "neither", "either", "only", "but", "not", "option", "options", "are",
    "correct", "true",
];
/// Pairs that examinees expect in this order.
const VERDICTS: [[&str; 2]; 5] =
    [["true", "false"], ["yes", "no"], ["正しい", "誤り"], ["はい", "いいえ"], ["○", "×"]];

/// Which options are shuffled at all.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shuffling {
    Never,
    /// Authors write a gap's right option first, and its others do not speak of each other.
    OnlyGaps,
    Always,
}

pub(super) fn shuffling(exam: &Exam, notes: &mut Vec<String>) -> Shuffling {
    let language = exam.language.as_deref().unwrap_or("en").to_lowercase();
    match (exam.selection.shuffle_options, language.split(['-', '_']).next()) {
        (Some(false), _) => Shuffling::Never,
        (Some(true), _) | (_, Some("en" | "ja")) => Shuffling::Always,
        _ => {
            notes.push(format!(
                "options are not shuffled, as \"none of the above\" is recognised only in English and Japanese; \
                 end such options with {PINNED} and set shuffle_options = true under [selection]"
            ));
            Shuffling::OnlyGaps
        }
    }
}

/// A bit for each option that must stay in its place. Pinning one too many does no harm.
pub(super) fn fixed(question: &str, options: &[Content]) -> u32 {
    let is_label = |word: &str| matches!(word.as_bytes(), &[letter @ b'a'..=b'z'] if usize::from(letter - b'a') < options.len());
    let cites_labels = |option: &Content| {
        let words = words(option);
        let connects = |word: &String| CONNECTIVES.contains(&word.as_str());
        let labels = words.iter().filter(|word| is_label(word)).count();
        let joined = words.windows(3).any(|run| is_label(&run[0]) && connects(&run[1]) && is_label(&run[2]));
        joined || (labels > 0 && words.iter().all(|word| is_label(word) || connects(word)))
    };
    let names_an_option = |text: &str| {
        words(text)
            .windows(2)
            .any(|pair| matches!(&*pair[0], "option" | "options" | "choice") && is_label(&pair[1]))
    };
    if options.iter().any(|option| cites_labels(option) || names_an_option(option))
        || names_an_option(question)
        || matches!(options, [yes, no] if VERDICTS.contains(&[&*yes.to_lowercase(), &*no.to_lowercase()]))
    {
        return (1 << options.len().max(16)) - 1;
    }
    let stays = |option: &str| {
        words(option).iter().any(|word| REFERRING_WORDS.contains(&word.as_str()))
            || REFERRING_PHRASES.iter().any(|phrase| option.contains(phrase))
    };
    options.iter().enumerate().filter(|(_, option)| stays(option)).map(|(position, _)| 1 << position).sum()
}

/// The runs of Latin letters and digits, in lower case, with full-width forms made plain.
fn words(text: &str) -> Vec<String> {
    let plain: String = unicode_normalization::UnicodeNormalization::nfkc(text).collect();
    let runs = plain.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|run| !run.is_empty());
    runs.map(str::to_ascii_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fixed_of(options: [&str; 4]) -> u32 {
        fixed("Which?", &options.map(Content::from))
    }

    #[test]
    fn options_that_speak_of_others_stay() {
        assert_eq!(fixed_of(["A triangle", "2a", "12", "a square"]), 0);
        assert_eq!(fixed_of(["1", "2", "All of the above", "None of these."]), 0b1100);
        assert_eq!(fixed_of(["1", "2", "3", "上記のいずれでもない"]), 0b1000);
    }

    #[test]
    fn options_that_cite_letters_freeze_the_question() {
        for citing in ["Both A and C", "(a) & (b)", "ＡとＢ", "B only", "A and B are prime"] {
            assert_eq!(fixed_of(["1", "2", "3", citing]), 0xffff, "{citing}");
        }
    }
}
