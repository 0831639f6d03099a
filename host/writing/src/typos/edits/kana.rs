//! Scripts, and which kana are mistaken for which.

use std::sync::LazyLock;

use foldhash::HashMap;

/// The particles of one character that writers drop, add and confuse, with their rough shares of such slips.
pub(in crate::typos) const PARTICLES: [(char, f32); 9] = [
    ('の', 0.2),
    ('を', 0.2),
    ('に', 0.16),
    ('が', 0.15),
    ('は', 0.1),
    ('で', 0.08),
    ('と', 0.07),
    ('も', 0.03),
    ('へ', 0.01),
];

/// Kana that differ by a mark, a size or a spelling of the same sound.
const LOOK_ALIKES: &str = "かが きぎ くぐ けげ こご さざ しじ すず せぜ そぞ ただ ちぢ つづっ てで とど はばぱ ひびぴ ふぶぷ へべぺ \
    ほぼぽ やゃ ゆゅ よょ あぁ いぃ うぅ えぇ おぉ ずづ じぢ おを わは えへ うお いゆ";
/// Kana that are typed with the same consonant, then those typed with the same vowel.
const ONE_KEY_APART: &str = "あいうえお かきくけこ がぎぐげご さしすせそ ざじずぜぞ たちつてと だぢづでど なにぬねのん はひふへほ \
    ばびぶべぼ ぱぴぷぺぽ まみむめも やゆよ ゃゅょ らりるれろ わを あかがさざただなはばまやらわ いきぎしじちにひびみり \
    うくぐすずつぬふぶむゆる えけげせぜてでねへべめれ おこごそぞとどのほぼもよろを";
/// From a hiragana to its katakana.
const KATAKANA_OFFSET: u32 = 0x60;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::typos) enum Script {
    Hiragana,
    Katakana,
    Kanji,
    Other,
}

impl Script {
    pub fn of(character: char) -> Self {
        match character {
            'ぁ'..='ん' => Self::Hiragana,
            'ァ'..='ヴ' | 'ー' => Self::Katakana,
            '一'..='鿿' | '々' => Self::Kanji,
            _ => Self::Other,
        }
    }

    pub fn is_kana(self) -> bool {
        matches!(self, Self::Hiragana | Self::Katakana)
    }

    pub fn fills(self, text: &[char]) -> bool {
        text.iter().all(|&character| Self::of(character) == self)
    }

    pub fn occurs_in(self, text: &[char]) -> bool {
        text.iter().any(|&character| Self::of(character) == self)
    }
}

pub(in crate::typos) fn is_particle(character: char) -> bool {
    PARTICLES.iter().any(|&(particle, _)| particle == character)
}

/// Whether a sentence with one particle typed for another is still sound.
pub(in crate::typos) fn shifts_emphasis(meant: char, typed: char) -> bool {
    matches!((meant, typed), ('が', 'は') | ('は', 'が') | ('が' | 'は' | 'を', 'も'))
}

pub(super) fn as_hiragana(kana: char) -> char {
    match kana {
        'ァ'..='ン' => char::from_u32(u32::from(kana) - KATAKANA_OFFSET).unwrap_or(kana),
        other => other,
    }
}

/// Text without the choices that loanwords leave open: サーバ for サーバー, and ウインドウ for ウィンドウ.
pub(super) fn plainest_spelling(text: impl Iterator<Item = char>) -> Vec<char> {
    let (mut plain, mut previous, mut katakana) = (Vec::new(), ' ', 0);
    for character in text {
        match (previous, character) {
            (_, 'ー') if katakana >= 2 && "ァカガサザタダナバパマャヤラィリ".contains(previous) =>
                {}
            ('ウ', 'ィ') => plain.push('イ'),
            ('ウ', 'ェ') => plain.push('エ'),
            ('ウ', 'ォ') => plain.push('オ'),
            _ => plain.push(character),
        }
        katakana = if Script::of(character) == Script::Katakana { katakana + 1 } else { 0 };
        previous = character;
    }
    plain
}

/// The kana of the same script that look or sound like this one.
pub(in crate::typos) fn look_alikes(kana: char) -> &'static [char] {
    static CONFUSIONS: LazyLock<Confusions> = LazyLock::new(|| confusions(LOOK_ALIKES));
    CONFUSIONS.get(&kana).map_or(&[], Vec::as_slice)
}

/// The kana of the same script that one wrong key gives.
pub(in crate::typos) fn one_key_apart(kana: char) -> &'static [char] {
    static CONFUSIONS: LazyLock<Confusions> = LazyLock::new(|| confusions(ONE_KEY_APART));
    CONFUSIONS.get(&kana).map_or(&[], Vec::as_slice)
}

/// For each kana, the others of its groups.
type Confusions = HashMap<char, Vec<char>>;

fn confusions(hiragana_groups: &str) -> Confusions {
    let mut confusions = Confusions::default();
    for (group, offset) in hiragana_groups.split(' ').flat_map(|group| [(group, 0), (group, KATAKANA_OFFSET)])
    {
        let members = group.chars().filter_map(|hiragana| char::from_u32(u32::from(hiragana) + offset));
        for kana in members.clone() {
            confusions.entry(kana).or_default().extend(members.clone().filter(|&other| other != kana));
        }
    }
    confusions
}
