//! Rewrites plain sentences politely. Most corpora are encyclopedias, which never say です, ください or と思います,
//! and a model that had not met those would take them for typos.

use rand::RngExt;
use rand::seq::IndexedRandom;
use thetabox::synthetic::Generator;

use crate::japanese::Splitter;

/// The form of a verb that an ending joins.
#[derive(Clone, Copy)]
enum Form {
    /// 書く
    Plain,
    /// 書き
    Stem,
    /// 書いて
    Te,
    /// 書いた
    Ta,
    /// 書か
    Negative,
    /// 書けば
    Conditional,
}

/// Endings, separated by spaces, that share a weight.
type Endings = [(Form, f32, &'static str)];

/// For any verb.
const STATEMENTS: &Endings = &[
    (Form::Stem, 50.0, "ます"),
    (Form::Stem, 9.0, "ました"),
    (Form::Stem, 9.0, "ません"),
    (Form::Stem, 2.0, "ませんでした ますか ますね ますよ ますよね ませんか ましたか そうです"),
    (
        Form::Plain,
        7.0,
        "でしょう のです と思います と思う はずです ようです そうです かもしれません んです のでしょうか \
        からです ためです わけです ことです ものです でしょうか のですか ことがあります ことになります ようになります \
        場合があります 可能性があります のではないでしょうか わけではありません ことはありません と考えます と思いました",
    ),
    (Form::Ta, 1.0, "のです そうです からです ようです と思います んです ものです"),
    (
        Form::Negative,
        1.0,
        "ないでしょう ないです ないのです ないと思います なくなります ないかもしれません ないからです",
    ),
];

/// For what someone does.
const ACTIONS: &Endings = &[
    (Form::Te, 9.0, "います"),
    (Form::Te, 6.0, "ください"),
    (
        Form::Te,
        8.0,
        "いません いました みましょう みます みました みてください おきます おきましょう おいてください \
        しまいます しまいました いきます いきましょう きます きました くれます くれました あります もらいます \
        いただけます ほしいです もかまいません もいいです はいけません みませんか 下さい いますか いきたいです",
    ),
    (Form::Stem, 3.0, "ましょう"),
    (
        Form::Stem,
        3.0,
        "たいです たいと思います たい たいと思う たかったです やすくなります やすいです にくいです なさい",
    ),
    (Form::Plain, 5.0, "ことができます"),
    (
        Form::Plain,
        6.0,
        "こともできます ことはできません ことができません ことができました 必要があります 必要はありません \
        ようにします ようにしてください ことにします べきです べきだと思う だけです ことが大切です といいでしょう \
        ことをおすすめします ことが可能です のが好きです つもりです",
    ),
    (Form::Ta, 1.0, "ほうがいいです 方がよいでしょう ことがあります だけです らどうでしょうか"),
    (
        Form::Negative,
        2.0,
        "なければなりません ないでください なくてはいけません なければいけません なくてもいいです \
        ないようにしましょう",
    ),
    (Form::Conditional, 0.5, "よいでしょう いいです よいのです"),
];

/// In place of だ and である, with the commonest repeated.
const COPULAS: &str = "です です です です です です です です です です です です でした でした でしょう ですね ですよ ですか \
    でしょうか ではありません ではありません なのです なんです だと思います だと思う かもしれません だからです ではないでしょうか";
const ADJECTIVE_ENDINGS: &str =
    "です です です です です ですね ですよ でしょう と思います のです かもしれません ですか";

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

    /// This verb in another form, if it is of a modern conjugation.
    fn inflected(&self, form: Form) -> Option<String> {
        let (root, last) = self.lemma.split_at(self.lemma.char_indices().last()?.0);
        let family = self.conjugation.split('・').next()?;
        // The negative, stem and conditional forms, and what comes before て.
        let (root, [negative, stem, conditional, euphonic]) = match (family, last) {
            ("一段", _) => (root, ["", "", "れ", ""]),
            ("サ変", _) => (self.lemma.strip_suffix("する")?, ["し", "し", "すれ", "し"]),
            ("カ変", _) if root.ends_with('来') => (root, ["", "", "れ", ""]),
            ("カ変", _) => (root.strip_suffix('く')?, ["こ", "き", "くれ", "き"]),
            ("五段", "く") if self.conjugation.contains("促音便") => (root, ["か", "き", "け", "っ"]),
            ("五段", "く") => (root, ["か", "き", "け", "い"]),
            ("五段", "ぐ") => (root, ["が", "ぎ", "げ", "い"]),
            ("五段", "す") => (root, ["さ", "し", "せ", "し"]),
            ("五段", "つ") => (root, ["た", "ち", "て", "っ"]),
            ("五段", "ぬ") => (root, ["な", "に", "ね", "ん"]),
            ("五段", "ぶ") => (root, ["ば", "び", "べ", "ん"]),
            ("五段", "む") => (root, ["ま", "み", "め", "ん"]),
            ("五段", "る") if !self.conjugation.contains("特殊") => (root, ["ら", "り", "れ", "っ"]),
            ("五段", "う") => (root, ["わ", "い", "え", "っ"]),
            _ => return None,
        };
        let voiced = euphonic == "ん" || last == "ぐ";
        Some(match form {
            Form::Plain => self.lemma.to_owned(),
            Form::Negative if self.lemma == "ある" => String::new(),
            Form::Negative => [root, negative].concat(),
            Form::Stem => [root, stem].concat(),
            Form::Conditional => [root, conditional, "ば"].concat(),
            Form::Te => [root, euphonic, if voiced { "で" } else { "て" }].concat(),
            Form::Ta => [root, euphonic, if voiced { "だ" } else { "た" }].concat(),
        })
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
            parts.push(ending);
        }
        parts.push(if is_final && generator.random_bool(0.04) {
            "！".into()
        } else {
            piece.surface.clone()
        });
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
                (false, true) => any_of(COPULAS, generator),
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
        "形容詞" if is_final => (1, last.surface.clone() + any_of(ADJECTIVE_ENDINGS, generator)),
        "形容詞" => (1, last.surface.clone() + "です"),
        "名詞" if is_final && replaced == 1 => (1, last.surface.clone() + "です"),
        _ => return None,
    })
}

fn any_of(choices: &'static str, generator: &mut Generator) -> &'static str {
    Vec::from_iter(choices.split_whitespace()).choose(generator).copied().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use thetabox::synthetic::generator;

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
                (0..300).map(|seed| politely(&mut splitter, plain, &mut generator(seed, 0))).collect();
            for sentence in expected {
                assert!(
                    rewritten.iter().any(|polite| polite == sentence),
                    "{sentence} is not in {rewritten:?}"
                );
            }
        }
    }
}
