//! One language's file, read and checked against the English.

use std::collections::BTreeMap;
use std::path::PathBuf;

use thetabox_files::text::{fold, quoted};

use super::phrase::Phrase;
use super::tag::Tag;
use crate::exam::{explain, suggestion};

#[derive(Debug, Clone)]
pub(super) struct Translation {
    pub tag: Tag,
    /// What the language calls itself.
    pub name: Option<String>,
    /// By section and name, as in `slip.range`.
    pub phrases: BTreeMap<String, Phrase>,
    /// What a score under a grade is called, by that grade's [folded](fold) name.
    pub below: BTreeMap<String, String>,
    /// The file, if it is an office's own.
    pub path: Option<PathBuf>,
}

impl Translation {
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut file: toml::Table = text.parse().map_err(|error| explain(text, &error).to_string())?;
        let mut heading = |key: &str| file.remove(key).map(|value| words(key, value)).transpose();
        let (language, name) = (heading("language")?, heading("name")?);
        let language = language.ok_or("its first line must give its language, as in language = \"de\"")?;
        let tag = Tag::parse(&language).map_err(|fault| format!("language = {fault}"))?;
        let (mut phrases, mut below) = (BTreeMap::new(), BTreeMap::new());
        for (section, entries) in file {
            let toml::Value::Table(entries) = entries else {
                return Err(format!(
                    "{} belongs under a heading, such as [page] or [slip]",
                    quoted(&section)
                ));
            };
            for (name, value) in entries {
                let key = format!("{section}.{name}");
                if section == "below" {
                    below.insert(fold(&name), words(&key, value)?);
                } else {
                    phrases.insert(key.clone(), Phrase::parse(&key, value)?);
                }
            }
        }
        Ok(Self { tag, name, phrases, below, path: None })
    }

    /// Names every phrase that is at fault, so that one round of editing mends them all.
    pub fn check(&self, english: &Self) -> Result<(), String> {
        let check = |(key, phrase): (&String, &Phrase)| match english.phrases.get(key) {
            None => Err(format!("there is no phrase {}{}", quoted(key), english.advice_on(key))),
            // Some scripts put nothing between sentences.
            Some(model) if phrase.is_blank() && !model.is_blank() => {
                Err(format!("`{key}` is empty; translate it, or delete its line"))
            }
            Some(model) => phrase.check(key, &self.tag, model),
        };
        let faults: Vec<String> = self.phrases.iter().filter_map(|entry| check(entry).err()).collect();
        if faults.is_empty() { Ok(()) } else { Err(faults.join("\n  ")) }
    }

    fn advice_on(&self, unknown: &str) -> String {
        let (typed_section, typed) = unknown.split_once('.').unwrap_or_default();
        let keys = self.phrases.keys().filter_map(|key| key.split_once('.'));
        match keys.clone().find(|&(_, name)| name == typed) {
            Some((section, _)) => format!("; it belongs under [{section}]"),
            None => suggestion(typed, keys.filter(|key| key.0 == typed_section).map(|(_, name)| name)),
        }
    }

    /// The keys whose phrase is the English one, unless it is in `shipped` too, as `Question` is in French.
    pub fn still_english(&self, english: &Self, shipped: Option<&Self>) -> Vec<&str> {
        let is_english = |file: &Self, key: &str| {
            file.phrases.get(key).zip(english.phrases.get(key)).is_some_and(|(own, model)| own.repeats(model))
        };
        let keys = self.phrases.keys().map(String::as_str);
        keys.filter(|key| is_english(self, key) && !shipped.is_some_and(|it| is_english(it, key))).collect()
    }

    pub fn fill_from(&mut self, base: &Self) {
        self.name = self.name.take().or(base.name.clone());
        self.phrases = base.phrases.clone().into_iter().chain(std::mem::take(&mut self.phrases)).collect();
        self.below = base.below.clone().into_iter().chain(std::mem::take(&mut self.below)).collect();
    }
}

fn words(key: &str, value: toml::Value) -> Result<String, String> {
    let text = value.try_into().ok().filter(|text: &String| !text.trim().is_empty());
    text.ok_or_else(|| format!("{} must be some text between quotes", quoted(key)))
}
