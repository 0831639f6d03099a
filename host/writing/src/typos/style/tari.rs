//! ～たり lists examples, and the last of them needs its own: 読んだり書く should be 読んだり書いたりする.

use crate::japanese::verb::Verb;
use crate::japanese::word::{Word, beside};
use crate::typos::finding::{Finding, Kind, note};

/// Marks the verb that should have been the partner. A sentence with two or more is taken to have paired them.
pub(super) fn note_on(words: &[Word<'_>]) -> Option<Finding> {
    let is_tari = |word: &Word<'_>| matches!(word.surface, "たり" | "だり");
    let tari = words.iter().position(is_tari)?;
    let (before, after) = (beside(words, tari, -1), beside(words, tari, 1));
    let is_lone = words[tari].is_particle()
        && before.inflection.starts_with("連用")
        && !words[tari + 1..].iter().any(is_tari);
    // These make it one example of many: ～たりもする, ～たりなど, ～たりだ, ～たり、決してしない.
    let next = same_level(words, tari)
        .map(|at| &words[at])
        .find(|word| !matches!(word.part_of_speech, "記号" | "副詞"))?;
    let is_example = after.is_particle()
        || after.is_auxiliary()
        || matches!(next.lemma, "する" | "できる" | "出来る" | "いたす" | "なさる");
    if !is_lone || is_example {
        return None;
    }
    let first = same_level(words, tari).find(|&position| is_partner(words, position, tari))?;
    // The partner of ～たり、～もある is whatever there is, so the sentence needs rewording.
    if matches!(words[first].lemma, "ある" | "いる" | "できる") {
        return Some(note(Kind::Tari, before.characters.start..words[tari].characters.end, None));
    }
    let last = last_suffix(words, first);
    let before_last: String = words[first..last].iter().map(|word| word.surface).collect();
    let paired = before_last + &Verb::of(&words[last])?.with_ta("たり");
    let (suggestion, end) = match Verb::SURU.in_place_of(words, last) {
        Some((suru, end)) => (Some(paired + &suru), end),
        None => (None, words[last].characters.end),
    };
    Some(note(Kind::Tari, words[first].characters.start..end, suggestion))
}

/// The positions after `start`, without what is in brackets, and up to the end of any bracket that it is in.
fn same_level(words: &[Word<'_>], start: usize) -> impl Iterator<Item = usize> {
    let depths = words.iter().enumerate().skip(start + 1).scan(0_usize, |depth, (position, word)| {
        let outside = *depth == 0;
        *depth += word.surface.matches(['（', '(', '「', '『']).count();
        *depth = depth.checked_sub(word.surface.matches(['）', ')', '」', '』']).count())?;
        Some((outside && *depth == 0).then_some(position))
    });
    depths.flatten()
}

/// Whether a verb starts here that is not part of a noun (持ち歩き用) or of a particle (として), and does more than
/// describe a noun (母が作った料理), unless it comes straight after the `tari` (削ったり砕いた氷).
fn is_partner(words: &[Word<'_>], position: usize, tari: usize) -> bool {
    let (verb, before, after) = (&words[position], beside(words, position, -1), beside(words, position, 1));
    if !verb.is_verb() || verb.subclass != "自立" {
        return false;
    }
    let is_ending = |word: &&Word<'_>| {
        word.is_auxiliary()
            || (word.subclass == "接続助詞" && matches!(word.surface, "て" | "で"))
            || (word.is_verb() && word.subclass != "自立")
    };
    let last = position + words[position + 1..].iter().take_while(is_ending).count();
    let noun = beside(words, last, 1);
    let describes = words[last].inflection == "基本形"
        && noun.is_noun()
        && !matches!(noun.subclass, "非自立" | "副詞可能");
    let is_in_noun = verb.inflection == "連用形" && after.is_noun();
    let is_in_particle = (before.surface, verb.surface, after.surface) == ("と", "し", "て");
    let is_next = words[tari + 1..position].iter().all(|word| word.subclass == "読点");
    !is_in_noun && !is_in_particle && (is_next || !describes)
}

/// The end of a verb with its passive or causative endings, or of a compound one.
fn last_suffix(words: &[Word<'_>], first: usize) -> usize {
    first
        + words[first + 1..]
            .iter()
            .take_while(|word| word.is_verb() && !matches!(word.lemma, "てる" | "でる"))
            .count()
}

#[cfg(test)]
mod tests {
    use super::super::{assert_fixes, assert_quiet};
    use super::*;

    #[test]
    fn the_partner_gets_its_tari_in_the_form_that_it_had() {
        assert_fixes(
            Kind::Tari,
            &[
                ("本を読んだり、音楽を聞く。", "本を読んだり、音楽を聞いたりする。"),
                ("海で泳いだり山で遊んだ。", "海で泳いだり山で遊んだりした。"),
                ("掃除をしたり、買い物に行きます。", "掃除をしたり、買い物に行ったりします。"),
                ("勉強したり運動することが大切だ。", "勉強したり運動したりすることが大切だ。"),
                (
                    "絵を描いたり、母が作った菓子を食べている。",
                    "絵を描いたり、母が作った菓子を食べたりしている。",
                ),
                ("先生に褒められたり、叱られる。", "先生に褒められたり、叱られたりする。"),
                ("走ったり、騒がないでほしい。", "走ったり、騒いだりしないでほしい。"),
            ],
        );
    }

    #[test]
    fn sound_uses_are_quiet() {
        assert_quiet(&[
            "休日は本を読んだりする。",
            "彼は嘘をついたりはしないと思う。",
            "遅れたり、決してしない。",
            "一人当たりの費用が増える。",
            "このあたりで休む。",
            "廊下を行ったり来たりを繰り返す。",
            "写真を撮ったりなど、自由に過ごす。",
            "ぴったり合う。",
            "敵を攻撃したり（戦うこと）する。",
            "見得をしたりする演目を芝居噺という。",
            "雨が降ったりしたら帰る。",
        ]);
    }
}
