//! A text should end its sentences in one style: polite (です・ます) or plain (だ・である).

use crate::japanese::verb::{Stem, Verb};
use crate::japanese::word::{Word, beside};
use crate::typos::finding::{Finding, Kind, note};
use crate::typos::sentence::{Sentence, is_stop};

/// Endings after a noun, polite and plain. The first that fits is suggested.
const COPULAS: [(&str, &str); 11] = [
    ("ではありませんでした", "ではなかった"),
    ("ではありません", "ではない"),
    ("ありませんでした", "なかった"),
    ("ありません", "ない"),
    ("でしょう", "だろう"),
    ("でしょう", "であろう"),
    ("でした", "であった"),
    ("でした", "だった"),
    ("です", "である"),
    ("であります", "である"),
    ("です", "だ"),
];

/// How a sentence ends.
pub(super) struct Ending {
    pub is_polite: bool,
    /// What to say if the rest of the text is in the other style.
    pub note: Finding,
}

impl Ending {
    /// Nothing for a sentence that suits both styles: a heading, which has no full stop; one that ends in a
    /// noun or a command; or a plain question or exclamation, which a polite writer may address to nobody.
    pub fn of(words: &[Word<'_>]) -> Option<Self> {
        let stop = words
            .iter()
            .rposition(|word| !word.surface.chars().all(is_stop))
            .filter(|&last| last + 1 < words.len())?;
        let last = words[..=stop].iter().rposition(|word| !word.subclass.contains("終助詞"))?;
        let is_exclaimed = words[stop + 1].surface.starts_with(['！', '？', '!', '?']);
        let words = &words[..=last];
        // The verb, adjective or noun that the auxiliaries hang on.
        let head = words.iter().rposition(|word| !word.is_auxiliary())?;
        let is_polite = words[head..].iter().any(|word| matches!(word.lemma, "です" | "ます"))
            || matches!(words[last].surface, "ください" | "下さい");
        if !is_polite && (last < stop || is_exclaimed || words[last].inflection != "基本形") {
            return None;
        }
        let (first, suggestion) = restyled(words, head, is_polite)
            .map_or((last.min(head + 1), None), |(first, text)| (first, Some(text)));
        Some(Self {
            is_polite,
            note: note(
                Kind::MixedStyle,
                words[first].characters.start..words[last].characters.end,
                suggestion,
            ),
        })
    }
}

/// The first word to replace, and the ending in the other style.
fn restyled(words: &[Word<'_>], head: usize, is_polite: bool) -> Option<(usize, String)> {
    let from = |first: usize| words[first..].iter().map(|word| word.surface).collect::<String>();
    let (word, tail) = (&words[head], from(head + 1));
    let other = |(polite, plain): (String, String), ending: &str| match is_polite {
        true => (polite == ending).then_some(plain),
        false => (plain == ending).then_some(polite),
    };
    if let Some(verb) = Verb::of(word) {
        let (masu, nai) = (verb.stem(Stem::Masu), verb.stem(Stem::Nai));
        let forms = [
            ("ます", verb.lemma()),
            ("ました", verb.with_ta("た")),
            ("ません", nai.clone() + "ない"),
            ("ませんでした", nai + "なかった"),
            ("ましょう", verb.stem(Stem::U) + "う"),
        ];
        let ending = from(head);
        if let Some(text) =
            forms.into_iter().find_map(|(polite, plain)| other((masu.clone() + polite, plain), &ending))
        {
            return Some((head, text));
        }
    }
    // です after an adjective, or after ない or たい, only adds politeness.
    let last = words.len() - 1;
    let is_adjectival = |word: &Word<'_>| word.inflection == "基本形" && word.surface.ends_with(['い', 'た']);
    if words[last].surface == "です" && is_adjectival(beside(words, last, -1)) {
        return Some((last - 1, words[last - 1].surface.into()));
    }
    let copula = (head.saturating_sub(1)..=last).find_map(|first| {
        let ending = from(first);
        let pair = |&(polite, plain): &(&str, &str)| other((polite.into(), plain.into()), &ending);
        // だ and ない after a verb are its own endings.
        COPULAS
            .iter()
            .find_map(pair)
            .filter(|_| !word.is_verb() || ending.ends_with('う'))
            .map(|text| (first, text))
    });
    copula.or_else(|| {
        (!is_polite && (word.is_adjective() || tail == "たい")).then(|| (head, from(head) + "です"))
    })
}

/// Whether a sentence is on the line of a heading or a list's item, which may have a style of its own.
pub(super) fn is_set_apart(text: &str, sentence: &Sentence<'_>) -> bool {
    // A longer line is a paragraph, whatever it starts with.
    const LONGEST_ITEM_BYTES: usize = 600;
    let from = text.ceil_char_boundary(sentence.byte.saturating_sub(LONGEST_ITEM_BYTES));
    let Some(start) =
        text[from..sentence.byte].rfind(['\n', '\r']).map(|end| from + end).or((from == 0).then_some(0))
    else {
        return false;
    };
    let line =
        text[start..].trim_start_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}');
    let number = line.trim_start_matches(['(', '（']);
    let after_number = number.trim_start_matches(|letter: char| matches!(letter, '0'..='9' | '０'..='９'));
    let is_numbered = after_number.len() < number.len()
        && after_number
            .strip_prefix(['.', '．', ')', '）', '、'])
            .is_some_and(|item| !item.starts_with(char::is_numeric));
    is_numbered || line.starts_with(|letter| matches!(letter, '・' | '･' | '-' | '－' | '*' | '＊' | '+' | '#' | '•' | '※' | '【' | '■'..='◯' | '★' | '☆' | '①'..='⒛'))
}

/// The notes of the sentences in the rarer style. Of two that are as common, the text's first sets the style.
pub(super) fn minority(endings: Vec<Ending>) -> impl Iterator<Item = Finding> {
    let polite = endings.iter().filter(|ending| ending.is_polite).count();
    let is_polite = if 2 * polite == endings.len() {
        endings.first().is_some_and(|first| first.is_polite)
    } else {
        2 * polite > endings.len()
    };
    endings.into_iter().filter(move |ending| ending.is_polite != is_polite).map(|ending| ending.note)
}

#[cfg(test)]
mod tests {
    use super::super::{assert_fixes, assert_quiet};
    use super::*;

    #[test]
    fn the_rarer_style_is_changed_to_the_commoner() {
        let endings = [
            ("これは問題です。", "これは問題である。"),
            ("昨日は雨でした。", "昨日は雨であった。"),
            ("明日は晴れるでしょう。", "明日は晴れるだろう。"),
            ("私はそう思います。", "私はそう思う。"),
            ("本を読みました。", "本を読んだ。"),
            ("学校へ行きました。", "学校へ行った。"),
            ("理由は分かりません。", "理由は分からない。"),
            ("時間がありません。", "時間がない。"),
            ("それは事実ではありません。", "それは事実ではない。"),
            ("空が青いです。", "空が青い。"),
            ("毎日勉強しています。", "毎日勉強している。"),
            ("私も参加したいです。", "私も参加したい。"),
        ];
        let after = |rest: &str, sentence: &str| format!("{sentence}{rest}");
        let (plain, polite) = ("春が来た。花が咲く。", "春が来ました。花が咲きます。");
        assert_fixes(Kind::MixedStyle, &endings.map(|(one, other)| (after(plain, one), after(plain, other))));
        assert_fixes(
            Kind::MixedStyle,
            &endings.map(|(one, other)| (after(polite, other), after(polite, one))),
        );
        assert_fixes(Kind::MixedStyle, &[("春です。花が咲く。", "春です。花が咲きます。")]);
    }

    #[test]
    fn quotations_headings_and_lists_keep_their_own_style() {
        assert_quiet(&[
            "先生が来た。「始めます。座ってください。」と言った。皆が座った。",
            "先生が来た。\n「始めます。\n座ります。」\n皆が座った。",
            "未来を考える\n私は賛成です。理由を述べます。",
            "理由は二つです。\n・費用が安い。準備も早い。\n2. 安全である。\n（３）続けやすい。\n以上です。",
            "なぜだろうか。理由を考えます。答えは一つ。",
        ]);
    }
}
