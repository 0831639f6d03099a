//! Rewrites plain sentences politely. Most corpora are encyclopedias, which never say です, ください or と思います,
//! and a model that had not met those would take them for typos.

use rand::RngExt;
use rand::seq::IndexedRandom;
use thetabox_numeric::random::Generator;

use crate::japanese::Splitter;
use crate::japanese::verb::{Stem, Verb};
use crate::japanese::word::{Word, beside};

/// Puts a verb in the form that an ending joins.
type Form = fn(&Verb<'_>) -> String;

const PLAIN: Form = |verb| verb.lemma();
const MASU: Form = |verb| verb.stem(Stem::Masu);
const NAI: Form = |verb| verb.stem(Stem::Nai);
const BA: Form = |verb| verb.stem(Stem::Ba) + "ば";
const TE: Form = |verb| verb.with_ta("て");
const TA: Form = |verb| verb.with_ta("た");

/// The form that endings join, their weight together, and the endings with spaces between.
type Endings = (Form, f32, &'static str);

/// For any verb.
#[rustfmt::skip]
const STATEMENTS: &[Endings] = &[
    (MASU, 50.0, "ます"),
    (MASU, 9.0, "ました"),
    (MASU, 9.0, "ません"),
    (MASU, 2.0, "ませんでした ますか ませんか ましたか そうです"),
    (PLAIN, 9.0, "でしょう のです と思います と思う はずです ようです そうです かもしれません んです \
        のでしょうか からです ためです わけです ことです ものです でしょうか のですか かと思います からだと思う \
        ことがあります ことになります ようになります 場合があります 可能性があります のではないでしょうか \
        わけではありません ことはありません と考えます と思いました のだそうです かどうかです はずがありません"),
    (TA, 1.5, "のです そうです からです ようです と思います んです ものです ことになります"),
    (NAI, 1.5, "ないでしょう ないです ないのです ないと思います なくなります ないかもしれません ないからです"),
];

/// For what someone does.
#[rustfmt::skip]
const ACTIONS: &[Endings] = &[
    (TE, 9.0, "います"),
    (TE, 7.0, "ください"),
    (TE, 10.0, "いません いました みましょう みます みました みてください おきます おきましょう おいてください \
        しまいます しまいました いきます いきましょう きます きました くれます くれました あります もらいます \
        いただけます ほしいです もかまいません もいいです はいけません みませんか 下さい いますか いきたいです \
        も問題ありません みたいです はいかがでしょうか もらえます いきたいと思う も構いません あげます"),
    (MASU, 3.0, "ましょう"),
    (MASU, 4.0, "たいです たいと思います たい たいと思う たかったです やすくなります やすいです にくいです なさい \
        たくありません たくなります たくはない たいからです"),
    (PLAIN, 5.0, "ことができます"),
    (PLAIN, 7.0, "こともできます ことはできません ことができません ことができました 必要があります \
        必要はありません ようにします ようにしてください ことにします べきです べきだと思う だけです ことが大切です \
        といいでしょう ことをおすすめします ことが可能です のが好きです つもりです ことにしましょう 必要ありません"),
    (TA, 1.0, "ほうがいいです 方がよいでしょう ことがあります だけです らどうでしょうか"),
    (NAI, 2.0, "なければなりません ないでください なくてはいけません なければいけません なくてもいいです \
        ないようにしましょう"),
    (BA, 0.5, "よいでしょう いいです よいのです"),
];

/// In place of だ and である, besides です.
const COPULAS: &str = "でした でしょう ですか でしょうか ではありません なのです なんです だと思います だと思う \
    かもしれません だからです ではないでしょうか だそうです のようです になります は必要ありません";
/// After an adjective, besides です.
const AFTER_ADJECTIVES: &str = "でしょう と思います のです かもしれません ですか からです と思う そうです";
/// How people begin sentences when they address a reader.
const OPENERS: &str = "でも でも、 ぜひ だから ですから、 では、 それでは、 まず 次に、 もし 私は 私も 私たちは \
    なぜなら、 たとえば、 ここでは 今回は そして きっと もちろん みなさんは それに、 どうして";

/// The sentence with polite endings, at its end and before some of its conjunctions.
pub(super) fn politely(splitter: &mut Splitter, sentence: &str, generator: &mut Generator) -> String {
    let words = Word::all(sentence, splitter);
    let mut parts = Vec::new();
    for (place, word) in words.iter().enumerate() {
        let is_final = word.surface == "。";
        let joins = word.subclass == "接続助詞"
            && (word.surface == "が"
                || ["ので", "から", "し", "けれど"].contains(&word.lemma) && generator.random_bool(0.5));
        if (is_final || joins)
            && let Some((replaced, ending)) = ending(&words[..place], is_final, generator)
        {
            parts.truncate(place - replaced);
            parts.resize(place - 1, String::new());
            let softens = is_final && generator.random_bool(0.06);
            parts.push(ending + if softens { any_of("ね ね よ よね", generator) } else { "" });
        }
        let follows_noun = matches!(beside(&words, place, -1).part_of_speech, "名詞" | "接頭詞");
        let is_verbal = word.subclass == "サ変接続" && beside(&words, place, 1).lemma == "する";
        parts.push(match word.surface {
            "。" if generator.random_bool(0.04) => "！".into(),
            noun if is_verbal && !follows_noun && generator.random_bool(0.02) => format!("ご{noun}"),
            other => other.into(),
        });
    }
    if words.first().is_some_and(|first| first.is_noun()) && generator.random_bool(0.08) {
        parts.insert(0, any_of(OPENERS, generator).into());
    }
    parts.concat()
}

/// How many words at the end of `clause` to replace, and with what. An encyclopedia's past often becomes a present.
fn ending(clause: &[Word<'_>], is_final: bool, generator: &mut Generator) -> Option<(usize, String)> {
    let is_auxiliary = |word: &Word<'_>, conjugation| word.is_auxiliary() && word.conjugation == conjugation;
    let ends_in =
        |words: &[Word<'_>], conjugation| words.last().is_some_and(|last| is_auxiliary(last, conjugation));
    let last = clause.last().filter(|last| last.surface == last.lemma || last.is_noun())?;
    let past = ends_in(clause, "特殊・タ");
    let rest = &clause[..clause.len() - usize::from(past)];
    let negative = ends_in(rest, "特殊・ナイ");
    let rest = &rest[..rest.len() - usize::from(negative)];
    let (head, before) = rest.split_last()?;
    let replaced = clause.len() - before.len();
    let stays_past = past && generator.random_bool(0.3);
    let denial = if stays_past { "ませんでした" } else { "ません" };
    let is_copula = is_auxiliary(head, "特殊・ダ");
    let is_de_aru = head.lemma == "ある" && before.last().is_some_and(|word| word.surface == "で");
    Some(match head.part_of_speech {
        _ if (is_copula || is_de_aru) && !negative => {
            let copula = match (stays_past, is_final) {
                (true, _) => "でした",
                (false, true) => mostly_desu(COPULAS, generator),
                (false, false) => "です",
            };
            (replaced + usize::from(is_de_aru), copula.into())
        }
        "動詞" if negative => (replaced, MASU(&Verb::of(head)?) + denial),
        "動詞" if stays_past => (replaced, MASU(&Verb::of(head)?) + "ました"),
        "動詞" if !is_final => (replaced, MASU(&Verb::of(head)?) + "ます"),
        "動詞" => {
            let choices = [STATEMENTS, if is_action(head) { ACTIONS } else { &[] }].concat();
            let &(form, _, endings) = choices.choose_weighted(generator, |choice| choice.1).ok()?;
            (replaced, form(&Verb::of(head)?) + any_of(endings, generator))
        }
        "助動詞" if head.lemma == "ある" => {
            (replaced, format!("あり{}", if negative { denial } else { "ます" }))
        }
        "助詞" if negative => (replaced - 1, format!("あり{denial}")),
        "形容詞" if head.lemma == "ない" => (replaced, format!("あり{denial}")),
        "形容詞" if is_final => (1, last.surface.to_owned() + mostly_desu(AFTER_ADJECTIVES, generator)),
        "形容詞" => (1, last.surface.to_owned() + "です"),
        "名詞" if is_final && replaced == 1 => (1, last.surface.to_owned() + "です"),
        _ => return None,
    })
}

/// Whether the verb could be asked of someone.
fn is_action(verb: &Word<'_>) -> bool {
    verb.subclass == "自立" && !["ある", "なる", "いる", "できる", "出来る", "異なる"].contains(&verb.lemma)
}

fn mostly_desu(others: &'static str, generator: &mut Generator) -> &'static str {
    if generator.random_bool(0.6) { "です" } else { any_of(others, generator) }
}

fn any_of(choices: &'static str, generator: &mut Generator) -> &'static str {
    Vec::from_iter(choices.split_whitespace()).choose(generator).copied().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use thetabox_numeric::random::generator;

    use super::*;
    use crate::japanese::Dictionary;

    /// The expected sentences follow school grammar.
    #[test]
    fn conjugates_as_a_speaker_would() {
        let mut splitter = Dictionary::for_tests().splitter();
        for (plain, expected) in [
            ("本を読んだ。", ["本を読みました。", "本を読んでください。"]),
            ("京都へ行く。", ["京都へ行きます。", "京都へ行っています。"]),
            (
                "雨が降ったが、誰も帰らなかった。",
                ["雨が降りましたが、誰も帰りませんでした。", "雨が降りますが、誰も帰りません。"],
            ),
            ("これは寺である。", ["これは寺です。", "これは寺ではありません。"]),
            ("寺ではなかった。", ["寺ではありません。", "寺ではありませんでした。"]),
            ("資料を保存する。", ["資料を保存しましょう。", "資料を保存することができます。"]),
            ("山は高い。", ["山は高いです。", "山は高いでしょう。"]),
        ] {
            let rewritten: Vec<_> =
                (0..600).map(|seed| politely(&mut splitter, plain, &mut generator(seed, 0))).collect();
            for sentence in expected {
                assert!(
                    rewritten.iter().any(|polite| polite == sentence),
                    "{sentence} is not in {rewritten:?}"
                );
            }
        }
    }
}
