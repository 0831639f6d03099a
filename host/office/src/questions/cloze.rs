//! Moodle's embedded answers, such as `{2:SHORTANSWER:=Paris~%50%Lutetia}`, read and written.

use thetabox_files::text::quoted;

use super::comment::{on_options, said};
use super::composite::{FULL_CREDIT, Options, Part, PartKey, percent, split_weight};
use super::feedback::listed;
use super::range::Range;
use super::{Occasion, TypedKey};
use crate::content::{Content, Markup, Reader, gap_mark};

/// The length of the embedded answer that `text` starts with, if it starts with one.
pub(super) fn length_at(text: &str) -> Option<usize> {
    let rest =
        text.strip_prefix('{')?.trim_start_matches(|it: char| it.is_ascii_digit()).strip_prefix(':')?;
    let rest = rest.strip_prefix(|it: char| it.is_ascii_uppercase())?;
    rest.trim_start_matches(|it: char| it.is_ascii_uppercase() || it == '_').strip_prefix(':')?;
    text.match_indices('}').find(|&(at, _)| !text[..at].ends_with('\\')).map(|(at, _)| at + 1)
}

/// `text` with a mark for each gap that `gap` finds at a brace, and the parts.
pub(super) fn take_gaps(
    mut text: &str,
    mut gap: impl FnMut(&str) -> Option<(usize, Result<Part, String>)>,
) -> Result<(String, Vec<Part>), String> {
    let (mut marked, mut parts) = (String::new(), Vec::new());
    let last = text.rfind('}').map_or(0, |last| text.len() - last);
    while let Some(brace) = text.find('{').filter(|&at| last > 0 && text.len() - at > last) {
        marked += &text[..brace];
        let (length, found) = gap(&text[brace..]).map_or((1, None), |(length, part)| (length, Some(part)));
        marked.push(if found.is_some() { gap_mark(parts.len()) } else { '{' });
        parts.extend(found.transpose()?);
        text = &text[brace + length..];
    }
    Ok((marked + text, parts))
}

/// The embedded answer that `text` starts with, and its length.
pub(super) fn gap_at(
    text: &str,
    markup: Markup,
    reader: &Reader<'_>,
) -> Option<(usize, Result<Part, String>)> {
    length_at(text).map(|length| (length, part(&text[1..length - 1], markup, reader)))
}

/// What stands between the braces.
pub(super) fn part(inside: &str, markup: Markup, reader: &Reader<'_>) -> Result<Part, String> {
    let mut fields = inside.splitn(3, ':');
    let [weight, kind, answers] = [(); 3].map(|()| fields.next().unwrap_or_default());
    let weight = if weight.is_empty() {
        Ok(1)
    } else {
        weight.parse::<u16>().map_err(|_| "a gap's weight is too large")
    }?;
    let has_weights = split(answers, '~').any(|answer| split_weight(answer.trim()).is_some());
    let answers = || split(answers, '~').filter(|answer| !answer.trim().is_empty());
    let remarks = answers().map(|answer| {
        let text = answer.get(split(answer, '#').next().unwrap_or_default().len() + 1..).unwrap_or_default();
        reader.quietly(|reader| reader.read(&unescaped(text), markup))
    });
    let answers = answers().map(|answer| {
        let answer = split(answer, '#').next().unwrap_or_default().trim();
        let marked = answer.strip_prefix('=').map(|text| (FULL_CREDIT, text)).or(split_weight(answer));
        let (credit, text) = marked.unwrap_or((0, answer));
        (unescaped(text), credit)
    });
    let (texts, credits): (Vec<String>, Vec<i32>) = answers.unzip();
    let remarks: Vec<Content> = remarks.collect();
    let chosen = |options: Options| Part::from(options).with_feedback(on_options(remarks.clone()));
    let options = || texts.iter().map(|text| reader.read(text, markup)).collect();
    let typed = |key: &dyn Fn(&str) -> Result<TypedKey, String>| {
        let plain = texts.iter().map(|text| {
            if markup == Markup::Html { reader.read(text, markup).as_typed() } else { text.clone() }
        });
        let plain: Vec<String> = plain.collect();
        let feedback =
            plain.iter().zip(remarks.clone()).map(|(it, text)| Occasion::of_typed(it, key).saying(text));
        let feedback = feedback.collect();
        let keys = TypedKey::ranked(plain.into_iter().zip(credits.iter().copied()).collect(), key)?;
        Ok::<_, String>(Part::from(PartKey::Typed(keys)).with_feedback(feedback))
    };
    let (family, variant) = kind.split_once('_').unwrap_or((kind, ""));
    let is_shuffled = variant.ends_with('S') || (family.len() <= 4 && family.ends_with('S'));
    let part = match family {
        "SHORTANSWER" | "SA" | "MW" | "SAC" | "MWC" => {
            typed(&|text| TypedKey::with_wildcards(text, kind.ends_with('C')))?
        }
        "NUMERICAL" | "NM" => typed(&|text| Range::parse(&text.replace(':', "±")).map(Into::into))?,
        "MULTICHOICE" | "MC" | "MCV" | "MCH" | "MCS" | "MCVS" | "MCHS" => {
            chosen(Options::one_of(options(), credits).shuffled_if(is_shuffled))
        }
        "MULTIRESPONSE" | "MR" | "MRH" | "MRS" | "MRHS" => {
            // With no weights, Moodle takes off for a wrong option what it gives for a right one.
            let right = credits.iter().filter(|&&credit| credit > 0).count().max(1) as i32;
            let credit =
                |&credit: &i32| if has_weights { credit } else { (2 * credit - FULL_CREDIT) / right };
            chosen(Options::any_of(options(), credits.iter().map(credit).collect()).shuffled_if(is_shuffled))
        }
        _ => return Err(format!("a gap of the kind {} cannot be asked", quoted(kind))),
    };
    Ok(Part { weight: weight.into(), ..part })
}

fn unescaped(text: &str) -> String {
    text.replace("\\}", "}").replace("\\#", "#").replace("\\~", "~")
}

/// Splits at each `sign` that is not escaped, and is no part of a character such as `&#39;`.
fn split(text: &str, sign: char) -> impl Iterator<Item = &str> {
    let mut before = ' ';
    text.split(move |letter| !matches!(std::mem::replace(&mut before, letter), '\\' | '&') && letter == sign)
}

/// `markup` writes an option or a typed answer.
pub(super) fn written(part: &Part, markup: &mut dyn FnMut(&Content) -> String) -> String {
    let mut answers = Vec::new();
    let kind = match &part.key {
        PartKey::Options(Options { options, credits, most, pinned }) => {
            for (position, (option, &credit)) in options.iter().zip(credits).enumerate() {
                answers.push((
                    markup(option),
                    credit,
                    markup(&said(&part.feedback, &Occasion::Chosen(position))),
                ));
            }
            // A menu shows only text.
            match (*most > 1, options.iter().all(Content::is_plain), *pinned == 0) {
                (true, _, true) => "MULTIRESPONSE_S",
                (true, _, false) => "MULTIRESPONSE",
                (false, true, true) => "MULTICHOICE_S",
                (false, true, false) => "MULTICHOICE",
                (false, false, true) => "MULTICHOICE_VS",
                (false, false, false) => "MULTICHOICE_V",
            }
        }
        PartKey::Typed(keys) => {
            for (key, credit, feedback) in listed(keys, &part.feedback) {
                answers.push((markup(&key.as_moodle().concat().into()), credit, markup(&feedback)));
            }
            match keys.iter().map(|(key, _)| key.match_case()).max().flatten() {
                None => "NUMERICAL",
                Some(true) => "SHORTANSWER_C",
                Some(false) => "SHORTANSWER",
            }
        }
    };
    let escaped = |text: &str| {
        let text = text.replace('}', "\\}").replace('#', "\\#").replace('~', "\\~");
        let space = if text.ends_with(['\\', '&']) { " " } else { "" };
        text + space
    };
    let answer = |(text, credit, feedback): &(String, i32, String)| {
        let weight = if *credit == FULL_CREDIT { "=".into() } else { format!("%{}%", percent(*credit)) };
        format!(
            "{weight}{}{}{}",
            escaped(text),
            if feedback.is_empty() { "" } else { "#" },
            escaped(feedback)
        )
    };
    format!("{{{}:{kind}:{}}}", part.weight, answers.iter().map(answer).collect::<Vec<_>>().join("~"))
}
