//! The key of a row whose answer has several parts, or can be partly right.

use regex_lite::Regex;
use thetabox_core::{Arrangement, Marking};
use thetabox_files::text::quoted;
use thetabox_stats::responses::{option_among, option_letter};

use super::kind::{Kind, alternatives};
use crate::content::{Content, Markup, Reader, gap_mark};
use crate::questions::composite::split_weight;
use crate::questions::found::Answer;
use crate::questions::{FULL_CREDIT, Options, Part, PartKey, TypedKey, cloze, gift};

/// What a row says, for the types that need more than a letter or a typed key.
pub(super) struct Row<'r> {
    pub key: &'r str,
    pub options: &'r [(String, Markup)],
    pub match_case: bool,
    pub reader: &'r Reader<'r>,
}

impl Row<'_> {
    fn options(&self) -> Vec<Content> {
        self.options.iter().map(|(text, markup)| self.reader.read_option(text, *markup)).collect()
    }

    /// Each option that the key names, as in `A, C`, `AC` or `A %50%B`, with its weight if it has one.
    fn named(&self) -> Result<Vec<(usize, Option<i32>)>, String> {
        let count = self.options.len();
        if count == 0 {
            return Err("this type of question needs options".into());
        }
        let mut named = Vec::new();
        for word in
            self.key.split([',', ';', '|', '、', '，', '・', '>', '→']).flat_map(str::split_whitespace)
        {
            let (weight, names) =
                split_weight(word).map_or((None, word), |(weight, names)| (Some(weight), names));
            let letters = names
                .chars()
                .map(|letter| option_among(&letter.to_string(), count).filter(|_| letter.is_uppercase()));
            let positions: Option<Vec<u8>> =
                option_among(names, count).map(|only| vec![only]).or_else(|| letters.collect());
            let positions = positions.ok_or_else(|| {
                format!(
                    "{} is not one of the options; give letters from A to {}",
                    quoted(word),
                    option_letter(count as u8 - 1)
                )
            })?;
            let same_text = self.options.iter().position(|(text, _)| text == names);
            if names.parse::<u8>().is_ok() && same_text.is_some_and(|other| [other as u8] != positions[..]) {
                return Err(format!(
                    "{} could be an option's position or its text; give letters",
                    quoted(names)
                ));
            }
            named.extend(positions.into_iter().map(|position| (position.into(), weight)));
        }
        Ok(named)
    }

    /// One option is chosen, or several if `is_multiple`.
    pub fn choice(&self, is_multiple: bool) -> Result<Answer, String> {
        let named = self.named()?;
        let credit =
            |at: usize| named.iter().find(|it| it.0 == at).map_or(0, |it| it.1.unwrap_or(FULL_CREDIT));
        let credits = (0..self.options.len()).map(credit).collect();
        Ok(Answer::single(match named.iter().any(|it| it.1.is_some()) {
            _ if !is_multiple => Options::one_of(self.options(), credits),
            true => Options::any_of(self.options(), credits),
            false => Options::several_right(self.options(), &named.iter().map(|it| it.0).collect::<Vec<_>>()),
        }))
    }

    pub fn order(&self) -> Result<Answer, String> {
        let (options, mut order) = (self.options(), self.named()?.iter().map(|it| it.0).collect::<Vec<_>>());
        if order.is_empty() {
            order.extend(0..options.len());
        }
        if order.len() != options.len() || (0..options.len()).any(|position| !order.contains(&position)) {
            return Err("the key must name each option once, in their right order; or leave it empty, and list them in that order".into());
        }
        Ok(Answer::of(
            Arrangement::Order,
            Part::places(&order.iter().map(|&at| options[at].clone()).collect::<Vec<_>>()),
        ))
    }

    pub fn pairs(&self) -> Result<Answer, String> {
        let rule = "each option of a match is a pair such as `frog -> amphibian`, and its key is empty";
        let pair = |(text, markup): &(String, Markup)| {
            let halves =
                text.rsplit_once("->").or_else(|| text.rsplit_once('→')).filter(|_| self.key.is_empty());
            let read = |half: &str| self.reader.read_option(half.trim(), *markup);
            halves.map(|(prompt, answer)| (read(prompt), read(answer))).ok_or(rule)
        };
        Ok(Answer::of(
            Arrangement::Match,
            Part::rows(self.options.iter().map(pair).collect::<Result<_, _>>()?),
        ))
    }

    /// The question with its gaps, which are in braces, or else are lines of underscores whose answers are in the key.
    pub fn gaps(&self, text: &str, markup: Markup) -> Result<(Content, Answer), String> {
        let in_braces = |rest: &str| {
            let as_gift = || {
                let part =
                    |end: usize| gift::part(&gift::escape_formulas(&rest[1..end]), markup, self.reader);
                closing_brace(rest).map_or((1, Err("a gap has no }".into())), |end| (end + 1, part(end)))
            };
            cloze::gap_at(rest, markup, self.reader)
                .or_else(|| rest[1..].starts_with(['=', '~', '#']).then(as_gift))
        };
        let (mut text, mut parts) = cloze::take_gaps(text, in_braces)?;
        if parts.is_empty() {
            let mut marks = (0..).map(gap_mark);
            let blank = Regex::new("[_＿]{3,}").expect("the pattern is sound");
            let count = blank.find_iter(&text).count();
            text = blank
                .replace_all(&text, |_: &regex_lite::Captures<'_>| String::from_iter(marks.next()))
                .into();
            parts = self.answers_to_blanks()?;
            if count == 0 || parts.len() != count {
                return Err(format!(
                    "write each gap as {{=right ~wrong}}, or as ___ with its answer in the key and ; between answers. \
                     This has {count} ___ and {} answers",
                    parts.len()
                ));
            }
        } else if !self.key.is_empty() || !self.options.is_empty() {
            return Err("gaps in braces hold their own answers; clear the row's key and options".into());
        }
        for part in &mut parts {
            let PartKey::Typed(keys) = &mut part.key else { continue };
            for (key, _) in keys {
                if let TypedKey::Text { match_case, .. } | TypedKey::Pattern { match_case, .. } = key {
                    *match_case |= self.match_case;
                }
            }
        }
        Ok((self.reader.read(&text, markup), Answer::of(Arrangement::Gaps, parts)))
    }

    /// Where the row has options, each gap offers them all.
    fn answers_to_blanks(&self) -> Result<Vec<Part>, String> {
        if !self.options.is_empty() {
            return Ok(self
                .named()?
                .iter()
                .map(|it| Options::with_right(self.options(), it.0).into())
                .collect());
        }
        let typed = |answer: &str| {
            let is_number = Kind::of_key(&Marking::plain_form(answer), false) == Kind::Number;
            let key = if is_number {
                TypedKey::number(answer)
            } else {
                TypedKey::text(alternatives(answer), self.match_case)
            };
            Ok(PartKey::Typed(vec![(key?, FULL_CREDIT)]).into())
        };
        self.key.split([';', '；']).map(str::trim).filter(|answer| !answer.is_empty()).map(typed).collect()
    }
}

/// Where the brace that `text` starts with is closed. A formula has braces of its own.
fn closing_brace(text: &str) -> Option<usize> {
    let mut depth = 0;
    let mut braces = text.match_indices(['{', '}']).filter(|&(at, _)| !text[..at].ends_with('\\'));
    braces.find_map(|(at, brace)| {
        depth += if brace == "{" { 1 } else { -1 };
        (depth == 0).then_some(at)
    })
}
