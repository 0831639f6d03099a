//! Every phrase that an examinee reads on paper, besides the author's.

use std::collections::BTreeMap;

const ENGLISH: [(&str, &str); 16] = [
    ("name", "Name"),
    ("id", "ID"),
    ("form", "Form {form}"),
    ("answerSheet", "Answer sheet"),
    ("instructions", "Give every answer on the answer sheet. Fill in your choice, or write on the line."),
    ("minutes", "Minutes allowed: {count}"),
    ("marks", "Marks: {count}"),
    ("chooseAll", "Choose all that apply."),
    ("chooseUpTo", "Choose up to {count}."),
    ("putInOrder", "Put these in order, with one in each row of the answer sheet."),
    ("number", "Answer with a number."),
    ("characters", "Write at most {count} characters."),
    ("forQuestion", "Question {list}"),
    ("forQuestions", "Questions {list}"),
    ("seePassage", "See the text above question {number}."),
    ("recording", "Recording {number}"),
];

const RIGHT_TO_LEFT: [&str; 11] = ["ar", "arab", "ckb", "dv", "fa", "he", "hebr", "ps", "sd", "ur", "yi"];

/// The phrases for an exam, by key.
pub(super) struct Words(BTreeMap<&'static str, &'static str>);

impl Words {
    pub fn of(_language: &str) -> Self {
        Self(ENGLISH.into())
    }

    pub fn say(&self, key: &str) -> String {
        self.0[key].into()
    }

    /// A phrase with `value` in its one placeholder.
    pub fn fill(&self, key: &str, value: impl ToString) -> String {
        let parted =
            self.0[key].split_once('{').and_then(|(start, rest)| Some((start, rest.split_once('}')?.1)));
        parted.map_or_else(|| self.say(key), |(start, end)| [start, &value.to_string(), end].concat())
    }
}

/// The `dir` of a language tag. A script, as in `az-Arab` or `sd-Deva`, overrules its language.
pub(super) fn direction(language: &str) -> &'static str {
    let subtags: Vec<String> = language.split(['-', '_']).map(str::to_lowercase).collect();
    let deciding = subtags.get(1).filter(|subtag| subtag.len() == 4).unwrap_or(&subtags[0]);
    if RIGHT_TO_LEFT.contains(&&**deciding) { "rtl" } else { "ltr" }
}
