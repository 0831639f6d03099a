//! Spoken forms that formal writing avoids.

use std::ops::Range;

use crate::japanese::verb::Verb;
use crate::japanese::word::{Word, beside};
use crate::typos::finding::{Finding, Kind, note};

/// Adverbs, adnominals and pronouns, each with its written form.
const WORDS: [(&str, &str); 17] = [
    ("やっぱり", "やはり"),
    ("やっぱし", "やはり"),
    ("やっぱ", "やはり"),
    ("あんまり", "あまり"),
    ("とっても", "非常に"),
    ("めっちゃ", "非常に"),
    ("ちょっと", "少し"),
    ("ちょっぴり", "少し"),
    ("ちゃんと", "きちんと"),
    ("いろんな", "さまざまな"),
    ("色んな", "さまざまな"),
    ("おんなじ", "同じ"),
    ("こっち", "こちら"),
    ("そっち", "そちら"),
    ("あっち", "あちら"),
    ("どっち", "どちら"),
    ("どっか", "どこか"),
];
/// Ways to start a sentence.
const OPENERS: [(&str, &str); 11] = [
    ("なので", "そのため"),
    ("でも", "しかし"),
    ("だけど", "しかし"),
    ("けど", "しかし"),
    ("だって", "なぜなら"),
    ("じゃあ", "では"),
    ("じゃ", "では"),
    ("あと、", "また、"),
    ("それと、", "また、"),
    ("ていうか", "というより"),
    ("そしたら", "すると"),
];
/// The ら抜き forms that IPADIC lists as verbs of their own.
const WITHOUT_RA: [&str; 3] = ["見れる", "来れる", "みれる"];

/// The characters to mark, and what to write there.
type Change = (Range<usize>, Option<String>);

pub(super) fn notes(words: &[Word<'_>]) -> impl Iterator<Item = Finding> {
    let changes = (0..words.len()).filter(|&at| !is_reading(words, at)).filter_map(|at| {
        verb_form(words, at).or_else(|| function_word(words, at)).or_else(|| content_word(words, at))
    });
    opener(words)
        .into_iter()
        .chain(changes)
        .map(|(characters, written)| note(Kind::Colloquial, characters, written))
}

/// Whether a word is part of a name's reading, such as （かねてる）, which splits into nonsense.
fn is_reading(words: &[Word<'_>], at: usize) -> bool {
    let is_kana = |word: &Word<'_>| {
        word.surface.chars().all(|letter| matches!(letter, 'ぁ'..='ん' | 'ー' | '・' | '、' | '／' | '/'))
    };
    words[..=at].iter().rfind(|word| !is_kana(word)).is_some_and(|word| word.surface.ends_with(['（', '(']))
}

fn replaced(word: &Word<'_>, written: impl Into<String>) -> Option<Change> {
    Some((word.characters.clone(), Some(written.into())))
}

fn opener(words: &[Word<'_>]) -> Option<Change> {
    let mut start = String::new();
    let openers = words.iter().take(3).filter_map(|word| {
        start += word.surface;
        OPENERS
            .iter()
            .find(|(spoken, _)| *spoken == start)
            .map(|(_, written)| (0..word.characters.end, Some((*written).into())))
    });
    openers.last()
}

/// ら抜き, い抜き and contractions.
fn verb_form(words: &[Word<'_>], at: usize) -> Option<Change> {
    let (before, word, after) = (beside(words, at, -1), &words[at], beside(words, at, 1));
    let with_verb = |written: String, end| {
        Some((before.characters.start..end, Some([before.surface, &written].concat())))
    };
    let te = if word.surface.starts_with(['で', 'ど', 'じ']) { "で" } else { "て" };
    let follows_verb = word.is_verb()
        && word.subclass == "非自立"
        && before.is_verb()
        && before.inflection.starts_with("連用")
        && takes(before, te);

    let in_full = |lemma| {
        let (verb, end) = Verb::godan(lemma)?.in_place_of(words, at)?;
        with_verb([te, &verb].concat(), end)
    };
    // 見れば is sound, however it is split.
    let is_potential = after.surface != "ば" || word.surface.ends_with("れれ");
    match word.lemma {
        "れる"
            if word.is_verb()
                && is_potential
                && before.inflection == "未然形"
                && takes_rareru(before, beside(words, at, -2)) =>
        {
            with_verb(["ら", word.surface].concat(), word.characters.end)
        }
        lemma if WITHOUT_RA.contains(&lemma) && is_potential => {
            replaced(word, word.surface.replacen('れ', "られ", 1))
        }
        // Without an ending, て is the particle.
        "てる" | "でる"
            if follows_verb && (word.surface != te || matches!(after.lemma, "た" | "ない" | "ます")) =>
        {
            with_verb([te, "い", &word.surface[te.len()..]].concat(), word.characters.end)
        }
        "て" | "で" if after.lemma == "ます" && takes(before, te) => {
            with_verb([te, "い"].concat(), word.characters.end)
        }
        "じゃ" if after.surface == "う" && takes(before, te) => {
            with_verb("でしまう".into(), after.characters.end)
        }
        "ちゃう" | "じゃう" | "ちまう" | "じまう" if follows_verb => in_full("しまう"),
        "とく" | "どく" if follows_verb => in_full("おく"),
        "ない" if word.surface == "なきゃ" || word.surface == "なけりゃ" => {
            replaced(word, "なければ")
        }
        _ => None,
    }
}

/// Whether a verb is in the form that goes before `te`, which is て or で.
fn takes(verb: &Word<'_>, te: &str) -> bool {
    Verb::of(verb).is_some_and(|known| known.with_ta("て") == [verb.surface, te].concat())
}

fn takes_rareru(verb: &Word<'_>, before: &Word<'_>) -> bool {
    match verb.surface {
        // 獲れる is from 獲る read とる, and これ is most often the pronoun.
        "獲" => false,
        "こ" => matches!(before.surface, "て" | "で" | "に"),
        _ => verb.subclass == "自立" && (verb.conjugation == "一段" || verb.conjugation.starts_with("カ変")),
    }
}

fn function_word(words: &[Word<'_>], at: usize) -> Option<Change> {
    let (before, word, after) = (beside(words, at, -1), &words[at], beside(words, at, 1));
    let follows_clause =
        matches!(before.inflection, "基本形") || (before.surface == "な" && before.is_auxiliary());
    match word.surface {
        "けど" | "けども" if follows_clause => replaced(word, "が"),
        "じゃ"
            if matches!(after.lemma, "ない" | "無い" | "ある" | "なくなる") && after.inflects() && at > 0 =>
        {
            replaced(word, "では")
        }
        "じゃん" if word.is_auxiliary() && after.part_of_speech == "記号" => {
            replaced(word, "ではないか")
        }
        "ちゃ" if word.subclass == "接続助詞" && (before.surface == "なく" || takes(before, "て")) => {
            replaced(word, "ては")
        }
        "ん" if word.is_noun() && follows_clause && matches!(after.lemma, "だ" | "です") => {
            Some((word.characters.start..after.characters.end, Some(["の", after.surface].concat())))
        }
        "っていう" if word.is_particle() => replaced(word, "という"),
        "って"
            if word.is_particle()
                && follows_clause
                && matches!(after.lemma, "思う" | "言う" | "いう" | "聞く") =>
        {
            replaced(word, "と")
        }
        "なんか" if word.is_particle() && before.is_noun() => replaced(word, "など"),
        "ばっかり" | "ばっか" if word.is_particle() => replaced(word, "ばかり"),
        // After て it is ～てみたい, and after を, 見たい.
        "みたい" if word.is_noun() && before.is_noun() => replaced(word, "のよう"),
        "みたい" if word.is_noun() && follows_clause => replaced(word, "よう"),
        _ => None,
    }
}

fn content_word(words: &[Word<'_>], at: usize) -> Option<Change> {
    let (word, after) = (&words[at], beside(words, at, 1));
    // In すごい速さ and すごい自信だ it describes a noun, as it should.
    let is_quality = (after.is_adjective() && after.inflection != "ガル接続")
        || (after.subclass == "形容動詞語幹" && beside(words, at, 2).surface == "な");
    match word.surface {
        "すごい" | "凄い" if is_quality => replaced(word, "非常に"),
        "すごく" | "凄く" | "すっごく" | "ものすごく" if !matches!(after.lemma, "なる" | "ない" | "て") => {
            replaced(word, "非常に")
        }
        _ if matches!(word.lemma, "やばい" | "ヤバい" | "ヤバイ") && word.inflection != "ガル接続" => {
            Some((word.characters.clone(), None))
        }
        surface if matches!(word.part_of_speech, "副詞" | "連体詞") || word.subclass == "代名詞" => {
            // ちょっとした is at home in writing.
            let is_set_phrase = surface == "ちょっと" && after.lemma == "する";
            replaced(word, WORDS.iter().find(|(spoken, _)| *spoken == surface && !is_set_phrase)?.1)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::super::{assert_fixes, assert_quiet};
    use super::*;

    #[test]
    fn spoken_forms_get_their_written_ones() {
        assert_fixes(
            Kind::Colloquial,
            &[
                ("屋上から富士山が見れる。", "屋上から富士山が見られる。"),
                ("辛い物は食べれない。", "辛い物は食べられない。"),
                ("朝早く起きれなかった。", "朝早く起きられなかった。"),
                ("明日は来れます。", "明日は来られます。"),
                ("毎日練習してる。", "毎日練習している。"),
                ("本を読んでます。", "本を読んでいます。"),
                ("まだ決めてない。", "まだ決めていない。"),
                ("宿題を忘れちゃった。", "宿題を忘れてしまった。"),
                ("薬を飲んじゃう。", "薬を飲んでしまう。"),
                ("先に調べとく。", "先に調べておく。"),
                ("早く行かなきゃならない。", "早く行かなければならない。"),
                ("早く行かなくちゃいけない。", "早く行かなくてはいけない。"),
                ("それは問題じゃない。", "それは問題ではない。"),
                ("努力したけど、負けた。", "努力したが、負けた。"),
                ("これはすごい難しい。", "これは非常に難しい。"),
                ("これはすごく便利だ。", "これは非常に便利だ。"),
                ("雨が降った。なので、中止した。", "雨が降った。そのため、中止した。"),
                ("でも、反対の人もいる。", "しかし、反対の人もいる。"),
                ("夢みたいな話だ。", "夢のような話だ。"),
                ("雨が降るみたいだ。", "雨が降るようだ。"),
                ("それが大切なんだ。", "それが大切なのだ。"),
                ("やっぱり必要だ。", "やはり必要だ。"),
                ("いろんな国がある。", "さまざまな国がある。"),
                ("自由っていう言葉がある。", "自由という言葉がある。"),
            ],
        );
    }

    #[test]
    fn written_forms_and_quotations_are_quiet() {
        assert_quiet(&[
            "よく見れば分かる。",
            "この包丁はよく切れる。",
            "今日は早く帰れる。",
            "一度行ってみたい。",
            "雨なので中止した。",
            "誰でも参加できる。",
            "すごい速さで走る。",
            "家を建てる。",
            "兼輝（かねてる）の子である。",
            "この海で獲れる魚だ。",
            "子孫だと名乗りでた。",
            "じゃがいもを植える。",
            "ちょっとした工夫だ。",
            "弟は「見れないけど、いいじゃん」と言った。",
            "「やっぱり無理だ。\nでも、やってる。」",
            "> なので、やめちゃった。",
        ]);
    }
}
