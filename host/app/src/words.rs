//! The app's words in each language, and the library's messages in them.

use std::fmt::Display;
use std::sync::LazyLock;

use foldhash::HashMap;
use regex_lite::Regex;

pub static LANGUAGES: LazyLock<[Words; 2]> = LazyLock::new(|| {
    [("en", include_str!("../assets/words/en.toml")), ("ja", include_str!("../assets/words/ja.toml"))]
        .map(Words::new)
});

pub struct Words {
    pub language: &'static str,
    /// By section and key. The singular of a phrase has `One` after its key.
    phrases: HashMap<String, String>,
    /// A message of the library's, and what is said in its place.
    messages: Vec<(Regex, String)>,
}

impl Words {
    fn new((language, file): (&'static str, &str)) -> Self {
        let mut sections: HashMap<String, HashMap<String, String>> =
            toml::from_str(file).expect("the words are TOML");
        let pattern = |(english, own): (String, String)| {
            let pattern = Vec::from_iter(english.split('…').map(regex_lite::escape)).join("(.*?)");
            // The place of a fault comes before it, and is kept.
            let whole = Regex::new(&format!("(?s)^((?:.*?: )??){pattern}$")).expect("it is escaped");
            (whole, if own.is_empty() { own } else { format!("${{1}}{}", numbered_from_two(&own)) })
        };
        let messages = sections.remove("messages").into_iter().flatten().map(pattern).collect();
        let of_section = |(section, own): (String, HashMap<String, String>)| {
            own.into_iter().map(move |(key, phrase)| (format!("{section}.{key}"), phrase))
        };
        Self { language, phrases: sections.into_iter().flat_map(of_section).collect(), messages }
    }

    /// The first of the `wanted` language tags that the app has, or else English.
    pub fn among<'t>(mut wanted: impl Iterator<Item = &'t str>) -> &'static Self {
        let known = |tag: &str| {
            LANGUAGES.iter().find(|words| tag.trim().split(['-', ';']).next() == Some(words.language))
        };
        wanted.find_map(known).unwrap_or(&LANGUAGES[0])
    }

    /// A phrase with each `{name}` filled in. A `count` of 1 chooses its singular.
    pub fn say(&self, key: &str, values: &[(&str, &dyn Display)]) -> String {
        let value = |name: &str| values.iter().find(|it| it.0 == name).map(|it| it.1.to_string());
        let singular =
            value("count").filter(|count| count == "1").and_then(|_| self.phrases.get(&format!("{key}One")));
        let phrase = singular.or(self.phrases.get(key)).map_or(key, String::as_str);
        let fill = |piece: &str| match piece.split_once('}') {
            Some((name, rest)) => value(name).unwrap_or_default() + rest,
            None => piece.into(),
        };
        phrase.split('{').map(fill).collect()
    }

    /// A message of the library's in these words, if they have it. It is empty if a screen shows as much already.
    pub fn translate(&self, message: &str) -> String {
        let fitting = self.messages.iter().filter(|(pattern, _)| pattern.is_match(message));
        let known = fitting.max_by_key(|(pattern, _)| pattern.as_str().len());
        known.map_or_else(|| message.into(), |(pattern, own)| pattern.replace(message, own).into())
    }
}

/// `{1}` stands for the first `…` of a message, which is its pattern's second group.
fn numbered_from_two(phrase: &str) -> String {
    (1..=4).rev().fold(phrase.into(), |phrase: String, at| {
        phrase.replace(&format!("{{{at}}}"), &format!("${{{}}}", at + 1))
    })
}
