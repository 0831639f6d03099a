//! Finds the misquoted idioms of `assets/typos/idioms.txt`.

use std::sync::LazyLock;

use crate::japanese::verb::{Stem, Verb};
use crate::japanese::word::{Word, beside};
use crate::typos::finding::{Finding, Kind, note};

static IDIOMS: LazyLock<Vec<[Phrase; 2]>> = LazyLock::new(|| {
    let lines = include_str!("../../../assets/typos/idioms.txt").lines();
    lines
        .filter_map(|line| line.split_once(" = "))
        .map(|(wrong, right)| [wrong, right].map(Phrase::parse))
        .collect()
});

struct Phrase {
    /// The words that never change.
    head: &'static str,
    /// The verb after them.
    verb: Option<Verb<'static>>,
}

impl Phrase {
    fn parse(text: &'static str) -> Self {
        let Some((head, verb)) = text.split_once(' ') else { return Self { head: text, verb: None } };
        let ichidan = verb.strip_suffix("-る").map(Verb::with_ichidan_root);
        Self { head, verb: ichidan.or_else(|| Verb::suru(verb)).or_else(|| Verb::godan(verb)) }
    }
}

pub(super) fn notes<'a>(sentence: &'a str, words: &'a [Word<'_>]) -> impl Iterator<Item = Finding> {
    let present = IDIOMS.iter().filter(|[wrong, _]| sentence.contains(wrong.head));
    present.flat_map(move |[wrong, right]| {
        sentence.match_indices(wrong.head).filter_map(move |(byte, _)| {
            let start = sentence[..byte].chars().count();
            let end = start + wrong.head.chars().count();
            let first = words.iter().position(|word| word.characters.start == start)?;
            let (Some(wrong_verb), Some(right_verb)) = (wrong.verb, right.verb) else {
                let is_whole = words.iter().any(|word| word.characters.end == end);
                return is_whole.then(|| note(Kind::Idiom, start..end, Some(right.head.into())));
            };
            // 的 is a suffix in 経済的を, and 目的 is one word, so neither starts 的を得る.
            if words[first].subclass == "接尾" && beside(words, first, -1).is_noun() {
                return None;
            }
            let verb = find_verb(words, end, &wrong_verb)?;
            let replacement = right_verb.in_place_of(words, verb);
            let end = replacement.as_ref().map_or(words[verb].characters.end, |&(_, end)| end);
            Some(note(Kind::Idiom, start..end, replacement.map(|(verb, _)| [right.head, &verb].concat())))
        })
    })
}

/// The position of the inflected word of `verb`, if that starts at this character. 挽回する is two words.
fn find_verb(words: &[Word<'_>], start: usize, verb: &Verb<'_>) -> Option<usize> {
    let first = words.iter().position(|word| word.characters.start == start)?;
    let (word, next, lemma) = (&words[first], beside(words, first, 1), verb.lemma());
    // IPADIC has 達す beside 達する, and 命ずる beside 命じる.
    let is_variant = word.is_verb() && word.surface == verb.stem(Stem::Masu);
    if word.lemma == lemma || is_variant {
        Some(first)
    } else {
        (lemma.strip_prefix(word.surface) == Some(next.lemma) && next.is_verb()).then_some(first + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::super::{assert_fixes, assert_quiet};
    use super::*;

    #[test]
    fn every_idiom_is_found_and_its_fix_is_not() {
        let endings: [fn(&Verb<'_>) -> String; 3] =
            [|verb| verb.lemma(), |verb| verb.with_ta("た"), |verb| verb.stem(Stem::Masu) + "ます"];
        let mut cases = Vec::new();
        for pair in &*IDIOMS {
            assert_eq!(pair[0].verb.is_some(), pair[1].verb.is_some());
            let sentence = |phrase: &Phrase, ending| {
                format!("まさに、{}{}。", phrase.head, phrase.verb.as_ref().map(ending).unwrap_or_default())
            };
            cases.extend(endings.map(|ending| (sentence(&pair[0], ending), sentence(&pair[1], ending))));
        }
        cases.dedup();
        assert_fixes(Kind::Idiom, &cases);
    }

    #[test]
    fn the_fix_is_inflected_to_fit() {
        assert_fixes(
            Kind::Idiom,
            &[
                ("的を得た意見だ。", "的を射た意見だ。"),
                ("その指摘は的を得ていない。", "その指摘は的を射ていない。"),
                ("汚名を挽回したい。", "汚名を返上したい。"),
                ("彼は研究に心血を傾けた。", "彼は研究に心血を注いだ。"),
                ("不正が明るみにならない。", "不正が明るみに出ない。"),
                ("安全を念頭に入れて考える。", "安全を念頭に置いて考える。"),
                ("彼に白羽の矢を当てられた。", "彼に白羽の矢を立てられた。"),
                ("雪辱を晴らそう。", "雪辱を果たそう。"),
            ],
        );
        assert_quiet(&["生きる目的を得た。", "小さな的を得意とする。", "相当を射る。"]);
    }
}
