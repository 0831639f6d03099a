//! Language tags, and what Unicode's CLDR knows of each language.

use std::fmt;

use icu_locale::{LanguageIdentifier, Locale, LocaleDirectionality, LocaleExpander};
use icu_plurals::{PluralCategory, PluralRules};
use serde::Serialize;
use unicode_normalization::char::is_combining_mark;

/// The way that a language is written. It serialises as HTML's `dir`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Direction {
    /// As English is.
    #[serde(rename = "ltr")]
    LeftToRight,
    /// As Arabic, Hebrew, Persian and Urdu are.
    #[serde(rename = "rtl")]
    RightToLeft,
}

impl Direction {
    /// The way that `text` runs in an exam of this direction, by the rule of `runsAgainst` in the tablet's `bidi.js`.
    ///
    /// One right-to-left letter keeps a text in such an exam's direction. Left to right is also the direction of an
    /// exam that names no language, so most letters are enough to overrule that.
    pub(crate) fn of_text(self, text: &str) -> Self {
        let runs_leftward = |letter: &char| {
            matches!(letter, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}'
                | '\u{10800}'..='\u{10fff}' | '\u{1e800}'..='\u{1efff}')
        };
        let letters = || text.chars().filter(|&letter| letter.is_alphabetic() && !is_combining_mark(letter));
        let enough = if self == Self::RightToLeft { 0 } else { letters().count() / 2 };
        if letters().filter(runs_leftward).count() > enough { Self::RightToLeft } else { Self::LeftToRight }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Tag(LanguageIdentifier);

/// How far a translation is from the language that is wanted, nearest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    Exact,
    SameRegion,
    NoRegion,
    OtherRegion,
}

impl Tag {
    pub fn parse(typed: &str) -> Result<Self, String> {
        let locale = Locale::try_from_str(&typed.trim().replace('_', "-")).ok();
        let id = locale.map(|it| it.id).filter(|id| !["jp", "und"].contains(&id.language.as_str()));
        id.map(Self).ok_or_else(|| format!("{typed:?} is no language code; use one such as de, sw or pt-BR"))
    }

    /// A bank may hold any tag. What is ill-formed at its end is left off.
    pub fn of_exam(language: &str) -> Self {
        let ends = [language.len()].into_iter().chain(language.rmatch_indices('-').map(|(end, _)| end));
        let mut tags = ends.filter_map(|end| Self::parse(&language[..end]).ok());
        tags.next().unwrap_or(Self(LanguageIdentifier::UNKNOWN))
    }

    pub fn direction(&self) -> Direction {
        match LocaleDirectionality::new_extended().is_right_to_left(&self.0) {
            true => Direction::RightToLeft,
            false => Direction::LeftToRight,
        }
    }

    /// None for another language, or for another script, as `zh-TW` is to `zh-CN`.
    pub fn fit(&self, wanted: &Self) -> Option<Fit> {
        let script = |Self(id): &Self| LocaleExpander::new_extended().get_likely_script(id);
        (self.0.language == wanted.0.language && script(self) == script(wanted)).then(|| {
            match self.0.region {
                _ if self == wanted => Fit::Exact,
                region if region == wanted.0.region => Fit::SameRegion,
                None => Fit::NoRegion,
                Some(_) => Fit::OtherRegion,
            }
        })
    }

    fn plural_rules(&self) -> Option<PluralRules> {
        PluralRules::try_new_cardinal((&self.0).into()).ok()
    }

    /// The names of the language's plural forms, ending with `other`.
    pub fn plural_forms(&self) -> Vec<&'static str> {
        self.plural_rules().map_or(vec!["other"], |rules| rules.categories().map(form_name).collect())
    }

    /// The plural form for a number as it is written, such as `2` or `1.5`.
    pub fn plural_form(&self, count: &str) -> &'static str {
        let known = self.plural_rules().zip(count.parse::<fixed_decimal::Decimal>().ok());
        known.map_or("other", |(rules, count)| form_name(rules.category_for(&count)))
    }
}

fn form_name(category: PluralCategory) -> &'static str {
    match category {
        PluralCategory::Zero => "zero",
        PluralCategory::One => "one",
        PluralCategory::Two => "two",
        PluralCategory::Few => "few",
        PluralCategory::Many => "many",
        PluralCategory::Other => "other",
    }
}

impl fmt::Display for Tag {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
