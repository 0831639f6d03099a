//! Rewrites plain sentences politely. Most corpora are encyclopedias, which never say です, ください or と思います,
//! and a model that had not met those would take them for typos.

use rand::RngExt;
use rand::seq::IndexedRandom;
use thetabox_numeric::random::Generator;

use super::conjugation::{Form, inflected};
use crate::japanese::Splitter;

/// The form that endings join, their weight together, and the endings with spaces between.
type Endings = (Form, f32, &'static str);

/// For any verb.
#[rustfmt::skip]
const STATEMENTS: &[Endings] = &[
    (Form::Stem, 50.0, "ます"),
    (Form::Stem, 9.0, "ました"),
    (Form::Stem, 9.0, "ません"),
    (Form::Stem, 2.0, "ませんでした ますか ませんか ましたか そうです"),
    (Form::Plain, 9.0, "でしょう のです と思います と思う はずです ようです そうです かもしれません んです \
        のでしょうか からです ためです わけです ことです ものです でしょうか のですか かと思います からだと思う \
        ことがあります ことになります ようになります 場合があります 可能性があります のではないでしょうか \
        わけではありません ことはありません と考えます と思いました のだそうです かどうかです はずがありません"),
    (Form::Ta, 1.5, "のです そうです からです ようです と思います んです ものです ことになります"),
    (Form::Negative, 1.5, "ないでしょう ないです ないのです ないと思います なくなります ないかもしれません ないからです"),
];

/// For what someone does.
#[rustfmt::skip]
const ACTIONS: &[Endings] = &[
    (Form::Te, 9.0, "います"),
    (Form::Te, 7.0, "ください"),
    (Form::Te, 10.0, "いません いました みましょう みます みました みてください おきます おきましょう おいてください \
        しまいます しまいました いきます いきましょう きます きました くれます くれました あります もらいます \
        いただけます ほしいです もかまいません もいいです はいけません みませんか 下さい いますか いきたいです \
        も問題ありません みたいです はいかがでしょうか もらえます いきたいと思う も構いません あげます"),
    (Form::Stem, 3.0, "ましょう"),
    (Form::Stem, 4.0, "たいです たいと思います たい たいと思う たかったです やすくなります やすいです にくいです なさい \
        たくありません たくなります たくはない たいからです"),
    (Form::Plain, 5.0, "ことができます"),
    (Form::Plain, 7.0, "こともできます ことはできません ことができません ことができました 必要があります \
        必要はありません ようにします ようにしてください ことにします べきです べきだと思う だけです ことが大切です \
        といいでしょう ことをおすすめします ことが可能です のが好きです つもりです ことにしましょう 必要ありません"),
    (Form::Ta, 1.0, "ほうがいいです 方がよいでしょう ことがあります だけです らどうでしょうか"),
    (Form::Negative, 2.0, "なければなりません ないでください なくてはいけません なければいけません なくてもいいです \
        ないようにしましょう"),
    (Form::Conditional, 0.5, "よいでしょう いいです よいのです"),
];

/// In place of だ and である, besides です.
const COPULAS: &str = "でした でしょう ですか でしょうか ではありません なのです なんです だと思います だと思う \
    かもしれません だからです ではないでしょうか だそうです のようです になります は必要ありません";
/// After an adjective, besides です.
const AFTER_ADJECTIVES: &str = "でしょう と思います のです かもしれません ですか からです と思う そうです";
/// How people begin sentences when they address a reader.
const OPENERS: &str = "でも でも、 ぜひ だから ですから、 では、 それでは、 まず 次に、 もし 私は 私も 私たちは \
    なぜなら、 たとえば、 ここでは 今回は そして きっと もちろん みなさんは それに、 どうして";

struct Piece<'d> {
    surface: String,
    part_of_speech: &'d str,
    subclass: &'d str,
    lemma: &'d str,
    conjugation: &'d str,
}

impl Piece<'_> {
    fn is_auxiliary(&self, conjugation: &str) -> bool {
        self.part_of_speech == "助動詞" && self.conjugation == conjugation
    }

    fn is_plain(&self) -> bool {
        self.surface == self.lemma
    }

    /// Whether it could be asked of someone.
    fn is_action(&self) -> bool {
        self.subclass == "自立"
            && !["ある", "なる", "いる", "できる", "出来る", "異なる"].contains(&self.lemma)
    }

    fn inflected(&self, form: Form) -> Option<String> {
        inflected(self.lemma, self.conjugation, form)
    }
}

/// The sentence with polite endings, at its end and before some of its conjunctions.
pub(super) fn politely(splitter: &mut Splitter, sentence: &str, generator: &mut Generator) -> String {
    let pieces: Vec<_> = splitter
        .split(sentence)
        .map(|morpheme| Piece {
            surface: morpheme.surface().to_owned(),
            part_of_speech: morpheme.part_of_speech(),
            subclass: morpheme.subclass().unwrap_or_default(),
            lemma: morpheme.lemma().unwrap_or_default(),
            conjugation: morpheme.conjugation().unwrap_or_default(),
        })
        .collect();
    let mut parts = Vec::new();
    for (place, piece) in pieces.iter().enumerate() {
        let is_final = piece.surface == "。";
        let joins = piece.subclass == "接続助詞"
            && (piece.surface == "が"
                || ["ので", "から", "し", "けれど"].contains(&piece.lemma) && generator.random_bool(0.5));
        if (is_final || joins)
            && let Some((replaced, ending)) = ending(&pieces[..place], is_final, generator)
        {
            parts.truncate(place - replaced);
            parts.resize(place - 1, String::new());
            let softens = is_final && generator.random_bool(0.06);
            parts.push(ending + if softens { any_of("ね ね よ よね", generator) } else { "" });
        }
        let follows_noun = place > 0 && matches!(pieces[place - 1].part_of_speech, "名詞" | "接頭詞");
        let is_verbal =
            piece.subclass == "サ変接続" && pieces.get(place + 1).is_some_and(|next| next.lemma == "する");
        parts.push(match &*piece.surface {
            "。" if generator.random_bool(0.04) => "！".into(),
            noun if is_verbal && !follows_noun && generator.random_bool(0.02) => format!("ご{noun}"),
            other => other.into(),
        });
    }
    if pieces.first().is_some_and(|first| first.part_of_speech == "名詞") && generator.random_bool(0.08) {
        parts.insert(0, any_of(OPENERS, generator).into());
    }
    parts.concat()
}

/// How many pieces at the end of `clause` to replace, and with what. An encyclopedia's past often becomes a present.
fn ending(clause: &[Piece], is_final: bool, generator: &mut Generator) -> Option<(usize, String)> {
    let without =
        |pieces: &[Piece], conjugation| pieces.last().is_some_and(|last| last.is_auxiliary(conjugation));
    let last = clause.last().filter(|last| last.is_plain() || last.part_of_speech == "名詞")?;
    let past = without(clause, "特殊・タ");
    let rest = &clause[..clause.len() - usize::from(past)];
    let negative = without(rest, "特殊・ナイ");
    let rest = &rest[..rest.len() - usize::from(negative)];
    let (head, before) = rest.split_last()?;
    let replaced = clause.len() - before.len();
    let stays_past = past && generator.random_bool(0.3);
    let denial = if stays_past { "ませんでした" } else { "ません" };
    let is_copula = head.is_auxiliary("特殊・ダ");
    let is_de_aru = head.lemma == "ある" && before.last().is_some_and(|piece| piece.surface == "で");
    Some(match head.part_of_speech {
        _ if (is_copula || is_de_aru) && !negative => {
            let copula = match (stays_past, is_final) {
                (true, _) => "でした",
                (false, true) => mostly_desu(COPULAS, generator),
                (false, false) => "です",
            };
            (replaced + usize::from(is_de_aru), copula.into())
        }
        "動詞" if negative => (replaced, head.inflected(Form::Stem)? + denial),
        "動詞" if stays_past => (replaced, head.inflected(Form::Stem)? + "ました"),
        "動詞" if !is_final => (replaced, head.inflected(Form::Stem)? + "ます"),
        "動詞" => {
            let choices = [STATEMENTS, if head.is_action() { ACTIONS } else { &[] }].concat();
            let &(form, _, endings) = choices.choose_weighted(generator, |choice| choice.1).ok()?;
            (replaced, head.inflected(form)? + any_of(endings, generator))
        }
        "助動詞" if head.lemma == "ある" => {
            (replaced, format!("あり{}", if negative { denial } else { "ます" }))
        }
        "助詞" if negative => (replaced - 1, format!("あり{denial}")),
        "形容詞" if head.lemma == "ない" => (replaced, format!("あり{denial}")),
        "形容詞" if is_final => (1, last.surface.clone() + mostly_desu(AFTER_ADJECTIVES, generator)),
        "形容詞" => (1, last.surface.clone() + "です"),
        "名詞" if is_final && replaced == 1 => (1, last.surface.clone() + "です"),
        _ => return None,
    })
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
