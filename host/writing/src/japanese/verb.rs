//! Conjugates modern verbs.

use super::word::{Word, beside};

/// Each godan ending, with its a, i, e and o rows and its stem before た.
const GODAN: [(char, [&str; 5]); 9] = [
    ('う', ["わ", "い", "え", "お", "っ"]),
    ('く', ["か", "き", "け", "こ", "い"]),
    ('ぐ', ["が", "ぎ", "げ", "ご", "い"]),
    ('す', ["さ", "し", "せ", "そ", "し"]),
    ('つ', ["た", "ち", "て", "と", "っ"]),
    ('ぬ', ["な", "に", "ね", "の", "ん"]),
    ('ぶ', ["ば", "び", "べ", "ぼ", "ん"]),
    ('む', ["ま", "み", "め", "も", "ん"]),
    ('る', ["ら", "り", "れ", "ろ", "っ"]),
];

/// The stems of a verb, named for what follows them.
#[derive(Clone, Copy)]
pub(crate) enum Stem {
    Nai,
    Masu,
    Ba,
    U,
    Ta,
    Zu,
    Reru,
}

#[derive(Clone, Copy)]
pub(crate) struct Verb<'a> {
    /// Without the part that changes.
    root: &'a str,
    /// That part, in the dictionary form.
    ending: &'a str,
    /// That part in each [`Stem`].
    stems: [&'a str; 7],
}

impl<'a> Verb<'a> {
    pub const SURU: Self =
        Self { root: "", ending: "する", stems: ["し", "し", "すれ", "しよ", "し", "せ", "さ"] };

    /// `None` for a classical verb, or a word that is no verb.
    pub fn of(word: &Word<'a>) -> Option<Self> {
        let (lemma, conjugation) = (word.lemma, word.conjugation);
        let with_stem = |stem: Stem, form| {
            let mut verb = Self::godan(lemma)?;
            verb.stems[stem as usize] = form;
            Some(verb)
        };
        match conjugation {
            "カ変・クル" => Some(Self {
                root: lemma.strip_suffix("くる")?,
                ending: "くる",
                stems: ["こ", "き", "くれ", "こよ", "き", "こ", "こら"],
            }),
            "サ変・スル" | "サ変・−スル" => Self::suru(lemma),
            "一段" | "一段・クレル" | "カ変・来ル" => {
                lemma.strip_suffix('る').map(Self::with_ichidan_root)
            }
            "五段・ワ行ウ音便" => with_stem(Stem::Ta, "う"),
            "五段・ラ行特殊" => with_stem(Stem::Masu, "い"),
            _ if conjugation.starts_with("五段・カ行促音便") => with_stem(Stem::Ta, "っ"),
            _ if conjugation.starts_with("五段") => Self::godan(lemma),
            _ => None,
        }
    }

    pub fn suru(lemma: &'a str) -> Option<Self> {
        Some(Self { root: lemma.strip_suffix("する")?, ..Self::SURU })
    }

    pub fn with_ichidan_root(root: &'a str) -> Self {
        Self { root, ending: "る", stems: ["", "", "れ", "よ", "", "", "ら"] }
    }

    pub fn godan(lemma: &'a str) -> Option<Self> {
        let (root, [a, i, e, o, ta]) =
            GODAN.iter().find_map(|&(last, rows)| Some((lemma.strip_suffix(last)?, rows)))?;
        Some(Self { root, ending: &lemma[root.len()..], stems: [a, i, e, o, ta, a, a] })
    }

    pub fn lemma(&self) -> String {
        [self.root, self.ending].concat()
    }

    pub fn stem(&self, stem: Stem) -> String {
        match (self.root, self.ending, stem) {
            // The negative of ある is ない alone.
            ("あ", "る", Stem::Nai) => String::new(),
            _ => [self.root, self.stems[stem as usize]].concat(),
        }
    }

    /// The verb with an `ending` such as た, て or たり, which is voiced or unvoiced to suit it.
    pub fn with_ta(&self, ending: &str) -> String {
        let is_voiced = matches!(self.ending, "ぐ" | "ぬ" | "ぶ" | "む");
        let [ta, te] = if is_voiced { ["だ", "で"] } else { ["た", "て"] };
        let first = if ending.starts_with(['た', 'だ']) { ta } else { te };
        self.stem(Stem::Ta) + first + &ending[first.len()..]
    }

    /// The verb in the form of the one at `position`, and the character at which what it replaces ends.
    pub fn in_place_of(&self, words: &[Word<'_>], position: usize) -> Option<(String, usize)> {
        let (word, next) = (&words[position], beside(words, position, 1));
        let is_ta = next.conjugation == "特殊・タ"
            || (next.is_particle() && matches!(next.surface, "て" | "で" | "たり" | "だり"))
            || matches!(next.lemma, "てる" | "でる");
        let stem = match word.inflection {
            "基本形" => return Some((self.lemma(), word.characters.end)),
            "連用形" | "連用タ接続" if is_ta => {
                return Some((self.with_ta(next.surface), next.characters.end));
            }
            _ if matches!(next.lemma, "れる" | "られる") => {
                return Some((
                    self.stem(Stem::Reru) + next.surface.trim_start_matches('ら'),
                    next.characters.end,
                ));
            }
            "未然形" | "連用形" if next.lemma == "ない" => Stem::Nai,
            "未然形" | "未然ヌ接続" if next.lemma == "ぬ" => Stem::Zu,
            "連用形" => Stem::Masu,
            "仮定形" => Stem::Ba,
            "未然ウ接続" => Stem::U,
            _ => return None,
        };
        Some((self.stem(stem), word.characters.end))
    }
}
