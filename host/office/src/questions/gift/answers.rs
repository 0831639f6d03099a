//! What stands between the braces of a GIFT question.

use thetabox_core::Arrangement;
use thetabox_files::text::quoted;

use super::escapes::{find, split_markup, split_once, unescape, unescaped};
use crate::content::{Content, Markup, Reader};
use crate::questions::comment::on_options;
use crate::questions::composite::split_weight;
use crate::questions::found::Answer;
use crate::questions::range::Range;
use crate::questions::{Comment, FULL_CREDIT, Occasion, Options, Part, PartKey, TypedKey};

const ARROW: &str = "->";

/// One answer, still escaped.
struct Marked<'t> {
    text: &'t str,
    feedback: &'t str,
    credit: i32,
    starts_line: bool,
}

/// The answers of a question that has one set of them.
pub(super) fn read(
    answers: &str,
    question: &str,
    markup: Markup,
    reader: &Reader<'_>,
) -> Result<Answer, String> {
    let answers = without_general_feedback(answers);
    let verdict = without_feedback(answers).to_ascii_uppercase();
    if answers.is_empty() {
        Ok(Answer::Written)
    } else if matches!(&*verdict, "T" | "TRUE" | "F" | "FALSE") && find(answers, "~").is_none() {
        // The first feedback is for the wrong answer, and the second for the right one.
        let (is_true, both) = (verdict.starts_with('T'), feedback_in(answers));
        let (on_wrong, on_right) = split_once(both, "#").unwrap_or((both, ""));
        let texts = if is_true { [on_right, on_wrong] } else { [on_wrong, on_right] };
        let feedback = on_options(texts.map(|text| comment(text, markup, reader)));
        Ok(Answer::verdict(question, is_true).with_feedback(feedback))
    } else if answers.starts_with('=') && answers.contains(ARROW) && find(answers, "~").is_none() {
        let pair = |answer: &Marked<'_>| {
            let (prompt, answer) =
                answer.text.rsplit_once(ARROW).ok_or("each pair of a match needs -> between its halves")?;
            Ok((content(prompt, markup, reader), content(answer, Markup::Unmarked, reader)))
        };
        let answers = split(answers)?;
        let pairs = answers.iter().map(pair).collect::<Result<_, String>>()?;
        let strays = answers.iter().map(|it| Occasion::untold().saying(comment(it.feedback, markup, reader)));
        Ok(Answer::of(Arrangement::Match, Part::rows(pairs)).with_feedback(strays.collect()))
    } else {
        answers_of_part(answers, markup, reader).map(Answer::single)
    }
}

/// What follows `####` among the answers.
pub(super) fn general_feedback(answers: &str, markup: Markup, reader: &Reader<'_>) -> Option<Comment> {
    split_once(answers, "####").map(|(_, text)| Occasion::Always.saying(comment(text, markup, reader)))
}

/// A gap, with any general feedback that it holds.
pub(in crate::questions) fn part(answers: &str, markup: Markup, reader: &Reader<'_>) -> Result<Part, String> {
    let mut part = answers_of_part(without_general_feedback(answers), markup, reader)?;
    part.feedback.extend(general_feedback(answers, markup, reader));
    Ok(part)
}

/// Options, numbers or short answers.
fn answers_of_part(answers: &str, markup: Markup, reader: &Reader<'_>) -> Result<Part, String> {
    let remark = |answer: &Marked<'_>| comment(answer.feedback, markup, reader);
    let typed = |answers: &str, key: &dyn Fn(&str) -> Result<TypedKey, String>| {
        let plain =
            |answer: &Marked<'_>| (unescape(split_markup(answer.text, Markup::Plain).1), answer.credit);
        let answers = split(answers)?;
        let keys = TypedKey::ranked(answers.iter().map(plain).collect(), key)?;
        let feedback = answers.iter().map(|it| Occasion::of_typed(&plain(it).0, key).saying(remark(it)));
        Ok(Part::from(PartKey::Typed(keys)).with_feedback(feedback.collect()))
    };
    if let Some(numbers) = answers.strip_prefix('#') {
        return typed(numbers, &|text| Range::parse(&text.replace(':', "±")).map(Into::into));
    } else if find(answers, "~").is_none() {
        return typed(answers, &|text| TypedKey::with_wildcards(text, false));
    } else if !answers.starts_with(['=', '~']) {
        return Err("each option must start with = or ~; write \\~ for a tilde in text".into());
    }
    let answers = split(answers)?;
    let options: Vec<Content> = answers.iter().map(|answer| content(answer.text, markup, reader)).collect();
    if options.iter().any(|option| option.nodes().is_empty()) {
        return Err("an option is empty; write \\= and \\~ for those signs, or [plain] before HTML that is meant as text".into());
    }
    let credits = answers.iter().map(|answer| answer.credit).collect();
    let chosen = |options: Options| Part::from(options).with_feedback(on_options(answers.iter().map(remark)));
    let full: Vec<_> = answers.iter().filter(|answer| answer.credit == FULL_CREDIT).collect();
    match &full[..] {
        [] if answers.iter().all(|answer| answer.credit <= 0) => {
            return Err("no option is right; start the right one with =".into());
        }
        [] => return Ok(chosen(Options::any_of(options, credits))),
        [_] => {}
        _ if full.iter().all(|answer| answer.starts_line) => {
            reader.remark("several options start with =, so one is chosen and any of those is right, as in Moodle; to have them all ticked, give each a weight such as ~%50%");
        }
        _ => {
            return Err("more than one option starts with =; write \\= for an equals sign in text, or give options that \
                        are all to be ticked weights such as ~%50%"
                .into());
        }
    }
    Ok(chosen(Options::one_of(options, credits)))
}

fn content(text: &str, markup: Markup, reader: &Reader<'_>) -> Content {
    let (markup, text) = split_markup(text.trim(), markup);
    reader.read_option(&unescape(text), markup)
}

fn comment(text: &str, markup: Markup, reader: &Reader<'_>) -> Content {
    let (markup, text) = split_markup(text.trim(), markup);
    reader.quietly(|reader| reader.read(&unescape(text), markup))
}

fn feedback_in(answer: &str) -> &str {
    split_once(answer, "#").map_or("", |(_, feedback)| feedback)
}

fn without_general_feedback(answers: &str) -> &str {
    split_once(answers, "####").map_or(answers, |(answers, _feedback)| answers).trim()
}

fn without_feedback(answer: &str) -> &str {
    split_once(answer, "#").map_or(answer, |(answer, _feedback)| answer).trim()
}

/// Each answer starts at a `=` or `~`, except that a lone one needs neither.
fn split(answers: &str) -> Result<Vec<Marked<'_>>, String> {
    let answers = answers.trim();
    let mut starts: Vec<_> = unescaped(answers).filter(|&at| answers[at..].starts_with(['=', '~'])).collect();
    if starts.first().is_some_and(|&first| first > 0 && answers[first..].starts_with('=')) {
        return Err("each answer must start with = or ~; write \\= for an equals sign in text".into());
    }
    if starts.first() != Some(&0) {
        starts.insert(0, 0);
    }
    // `~=` marks a right option in the banks of several other programs.
    starts.retain(|&at| {
        !(answers[..at].ends_with('~') && answers[at..].starts_with('=') && !answers[..at].ends_with("\\~"))
    });
    starts.push(answers.len());

    let marked: Vec<&str> = starts.array_windows().map(|&[start, end]| &answers[start..end]).collect();
    refuse_stray_signs(&marked)?;
    let starts_line = |at: usize| at == 0 || marked[at - 1][marked[at - 1].trim_end().len()..].contains('\n');
    marked.iter().enumerate().map(|(at, marked)| answer(marked, starts_line(at))).collect()
}

/// GIFT starts an answer at any `=` or `~`, so `{=F=ma}` accepts `F` and `ma`. Spacing tells what the author meant.
fn refuse_stray_signs(marked: &[&str]) -> Result<(), String> {
    let is_choice = marked.iter().any(|answer| answer.starts_with('~'));
    let ends_line = |answer: &str| answer[answer.trim_end().len()..].contains('\n');
    let is_spaced = |answer: &str| answer.ends_with(char::is_whitespace);
    let (has_lines, has_spaces) =
        (marked.iter().any(|it| ends_line(it)), marked.iter().any(|it| is_spaced(it)));
    for &[before, answer] in marked.array_windows() {
        let (sign, text) = answer.split_at(1);
        let is_stray = match is_choice {
            _ if ends_line(before) => false,
            _ if has_lines && find(before, "#").is_some() => true,
            true => has_spaces && !is_spaced(before),
            false => !is_spaced(before) || (text.starts_with(' ') && !text.contains(ARROW)),
        };
        if is_stray {
            return Err(format!(
                "the {sign} in {} would start another answer; write \\{sign} if it is text, or else give each answer \
                 its own line",
                quoted(&format!("{before}{}", answer.trim_end()))
            ));
        }
    }
    Ok(())
}

/// Whether the `#` that starts an answer's feedback looks like the sharp of `C#` or `F# minor`.
fn has_sharp(answer: &str) -> bool {
    split_once(answer, "#").is_some_and(|(text, feedback)| {
        let is_note = matches!(text.rsplit(' ').next().map(str::as_bytes), Some([b'A'..=b'G']));
        let is_bare = feedback.trim().is_empty() || feedback.trim_start().starts_with('#');
        // Moodle itself ends a weighted answer with a bare `#`.
        text.ends_with(char::is_alphanumeric)
            && !text.starts_with('%')
            && (is_bare || (is_note && feedback.starts_with(' ')))
    })
}

fn answer(marked: &str, starts_line: bool) -> Result<Marked<'_>, String> {
    let marked = marked.strip_prefix('~').filter(|rest| rest.starts_with('=')).unwrap_or(marked);
    let unmarked = marked.strip_prefix(['=', '~']).unwrap_or(marked);
    if has_sharp(unmarked) {
        return Err(format!(
            "the # in {} would start feedback; write \\# if it is text, or else put a space before it",
            quoted(unmarked.trim())
        ));
    }
    let text = without_feedback(unmarked);
    let (credit, text) =
        split_weight(text).unwrap_or((if marked.starts_with('~') { 0 } else { FULL_CREDIT }, text));
    Ok(Marked { text, feedback: feedback_in(unmarked), credit, starts_line })
}
