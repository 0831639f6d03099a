//! One phrase: its plural forms, and the placeholders in them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex_lite::Regex;
use serde::Serialize;

use super::tag::Tag;

/// The placeholder that chooses among plural forms.
pub(super) const COUNT: &str = "count";
pub(super) static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{([^{}]*)\}").expect("the pattern is valid"));

/// Texts by the name of their plural form. There is always `other`, which serves for any that is missing.
#[derive(Debug, Clone, Serialize)]
pub(super) struct Phrase(BTreeMap<String, String>);

impl Phrase {
    pub fn parse(key: &str, value: toml::Value) -> Result<Self, String> {
        let forms = match value {
            toml::Value::Table(forms) => forms.try_into(),
            text => text.try_into().map(|text| BTreeMap::from([("other".to_owned(), text)])),
        };
        let forms = forms.map_err(|_| format!("`{key}` must be text between quotes"))?;
        match forms.contains_key("other") {
            true => Ok(Self(forms)),
            false => Err(format!("`{key}` needs the form `other`, for any number that has none of its own")),
        }
    }

    pub fn form(&self, name: &str) -> &str {
        self.0.get(name).unwrap_or(&self.0["other"])
    }

    pub fn is_blank(&self) -> bool {
        self.0.values().any(|text| text.trim().is_empty())
    }

    /// Whether one of its forms has words, and is the same as one of `other`'s.
    pub fn repeats(&self, other: &Self) -> bool {
        let has_words = |text: &&String| PLACEHOLDER.replace_all(text, "").contains(char::is_alphabetic);
        self.0.values().filter(has_words).any(|text| other.0.values().any(|it| it == text))
    }

    /// Refuses a form that `language` never uses, and placeholders other than those of the `english` phrase.
    pub fn check(&self, key: &str, language: &Tag, english: &Self) -> Result<(), String> {
        let needed = placeholders(english.form("other"));
        let is_counted = english.0.len() > 1 || needed.contains(COUNT);
        let known_forms = language.plural_forms();
        for (form, text) in &self.0 {
            let key = if self.0.len() > 1 { format!("{key}.{form}") } else { key.to_owned() };
            let found = placeholders(text);
            let is_known = |name: &&str| needed.contains(name) || (is_counted && *name == COUNT);
            // A form for one or two may say the number in words.
            let is_lost = |name: &&str| !found.contains(name) && (*name != COUNT || form == "other");
            let fault = if !is_counted && form != "other" {
                "is a plural form, but this phrase counts nothing".into()
            } else if !known_forms.contains(&&**form) {
                format!("is no plural form of `{language}`, which has {}", known_forms.join(", "))
            } else if let Some(name) = found.iter().copied().find(|name| !is_known(name)) {
                format!("has {{{name}}}, which stands for nothing. The English is {:?}", english.form(form))
            } else if let Some(name) = needed.iter().copied().find(is_lost) {
                format!("lacks {{{name}}}. The English is {:?}", english.form(form))
            } else if PLACEHOLDER.replace_all(text, "").contains(['{', '}']) {
                "has a brace without its partner".into()
            } else {
                continue;
            };
            return Err(format!("`{key}` {fault}"));
        }
        Ok(())
    }
}

fn placeholders(text: &str) -> BTreeSet<&str> {
    PLACEHOLDER.captures_iter(text).filter_map(|found| Some(found.get(1)?.as_str())).collect()
}
