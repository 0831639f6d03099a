//! What stands between the braces of a GIFT question.

use thetabox_files::text::quoted;

use super::escapes::{find, split_once, unescape, unescaped};
use crate::questions::markup::Markup;
use crate::questions::range::Range;
use crate::questions::{SheetItem, TypedKey, Written};

/// One answer, still escaped, without its feedback.
struct Answer<'t> {
    text: &'t str,
    is_right: bool,
}

/// Fills in the options or the key of `item`.
pub(super) fn read(answers: &str, markup: Markup, item: &mut SheetItem) -> Result<(), String> {
    let answers = split_once(answers, "####").map_or(answers, |(answers, _feedback)| answers).trim();
    let verdict = without_feedback(answers).to_ascii_uppercase();
    if answers.is_empty() {
        item.written = Some(Written::ESSAY);
    } else if let Some(numbers) = answers.strip_prefix('#') {
        item.typed = Some(number(&split(numbers)?)?);
    } else if is_cloze(answers) {
        return Err(cannot_ask("a cloze"));
    } else if find(answers, "~").is_some() {
        choice(answers, markup, item)?;
    } else if find(answers, "=").is_some() && answers.contains("->") {
        return Err(cannot_ask("a matching"));
    } else if matches!(&*verdict, "T" | "TRUE" | "F" | "FALSE") {
        let is_japanese = item.question.contains(|letter| matches!(letter, 'ぁ'..='ヺ'));
        item.options =
            if is_japanese { ["正しい", "誤り"] } else { ["True", "False"] }.map(String::from).into();
        item.key = Some(verdict.starts_with('F').into());
    } else {
        item.typed = Some(short_answer(&split(answers)?)?);
    }
    Ok(())
}

/// Moodle's embedded answers start as `1:SHORTANSWER:` does.
fn is_cloze(answers: &str) -> bool {
    let rest = answers.trim_start_matches(|it: char| it.is_ascii_digit()).strip_prefix(':');
    rest.and_then(|rest| rest.split_once(':'))
        .is_some_and(|(kind, _)| kind.starts_with(|it: char| it.is_ascii_uppercase()))
}

fn cannot_ask(kind: &str) -> String {
    format!("this is {kind} question, which cannot be asked; rewrite it, or start its lines with //")
}

fn without_feedback(answer: &str) -> &str {
    split_once(answer, "#").map_or(answer, |(answer, _feedback)| answer).trim()
}

/// Each answer starts at a `=` or `~`, except that a lone one needs neither.
fn split(answers: &str) -> Result<Vec<Answer<'_>>, String> {
    let answers = answers.trim();
    let mut starts: Vec<_> = unescaped(answers).filter(|&at| answers[at..].starts_with(['=', '~'])).collect();
    if starts.first().is_some_and(|&first| first > 0 && answers[first..].starts_with('=')) {
        return Err("each answer must start with = or ~; write \\= for an equals sign in text".into());
    }
    if starts.first() != Some(&0) {
        starts.insert(0, 0);
    }
    starts.push(answers.len());
    let marked: Vec<&str> = starts.array_windows().map(|&[start, end]| &answers[start..end]).collect();
    refuse_stray_signs(&marked)?;
    marked.into_iter().map(answer).collect()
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
        if before == "~" && sign == "=" {
            return Err("the right option starts with = alone; drop the ~ before it".into());
        }
        let is_stray = match is_choice {
            _ if ends_line(before) => false,
            _ if has_lines && find(before, "#").is_some() => true,
            true => has_spaces && !is_spaced(before),
            false => !is_spaced(before) || text.starts_with(' '),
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

fn answer(marked: &str) -> Result<Answer<'_>, String> {
    let unmarked = marked.strip_prefix(['=', '~']).unwrap_or(marked);
    if has_sharp(unmarked) {
        return Err(format!(
            "the # in {} would start feedback; write \\# if it is text, or else put a space before it",
            quoted(unmarked.trim())
        ));
    }
    let text = without_feedback(unmarked);
    let weighted = text.strip_prefix('%').and_then(|rest| rest.split_once('%'));
    match weighted.and_then(|(weight, text)| Some((weight.parse::<f64>().ok()?, text.trim()))) {
        None => Ok(Answer { text, is_right: !marked.starts_with('~') }),
        Some((100.0, text)) => Ok(Answer { text, is_right: true }),
        // A penalty is for guessing, which the model allows for in its own way.
        Some((..=0.0, text)) => Ok(Answer { text, is_right: false }),
        Some((weight, text)) => Err(format!(
            "{} earns {weight}%, but an answer is either right or wrong; make it %100% or %0%",
            quoted(text)
        )),
    }
}

fn choice(answers: &str, markup: Markup, item: &mut SheetItem) -> Result<(), String> {
    if !answers.starts_with(['=', '~']) {
        return Err("each option must start with = or ~; write \\~ for a tilde in text".into());
    }
    let is_by_weights = find(answers, "=").is_none() && answers.contains("~%");
    let answers = split(answers)
        .map_err(|fault| if is_by_weights { cannot_ask("a multiple-response") } else { fault })?;
    let right: Vec<_> = (0..answers.len()).filter(|&at| answers[at].is_right).collect();
    item.key = match right[..] {
        [] => return Err("no option is right; start the right one with =".into()),
        [key] => u8::try_from(key).ok(),
        _ => {
            return Err("more than one option is right, and a multiple-response question cannot be asked; keep one =, \
                        and write \\= for an equals sign in text"
                .into());
        }
    };
    if answers.len() < 2 {
        return Err("there is only one option".into());
    }
    for answer in answers {
        let (markup, text) = Markup::split(answer.text, markup);
        let wording = markup.render(&unescape(text))?;
        if wording.image.is_some() {
            return Err("an option cannot have an image; put all the pictures in one, in the question".into());
        }
        if wording.text.is_empty() {
            return Err("an option is empty; write \\= and \\~ for those signs, or [plain] before \
                        HTML that is meant as text"
                .into());
        }
        item.options.push(wording.text);
    }
    Ok(())
}

/// Moodle takes the first answer that matches. Wrong ones after the last right one are there only for their feedback.
fn deciding<'a, 't>(answers: &'a [Answer<'t>]) -> Result<&'a [Answer<'t>], String> {
    let last =
        answers.iter().rposition(|answer| answer.is_right).ok_or("no answer is right; start one with =")?;
    Ok(&answers[..=last])
}

fn short_answer(answers: &[Answer<'_>]) -> Result<TypedKey, String> {
    let mut accepted = Vec::new();
    for answer in deciding(answers)? {
        let text = unescape(Markup::split(answer.text, Markup::Plain).1);
        if find(&text, "*").is_some() {
            let remedy = "list each accepted answer, or write \\* for a star";
            return Err(format!(
                "{} has a wildcard, but answers are matched exactly; {remedy}",
                quoted(&text)
            ));
        }
        accepted.extend(answer.is_right.then(|| text.replace("\\*", "*")));
    }
    TypedKey::text(accepted, false)
}

fn number(answers: &[Answer<'_>]) -> Result<TypedKey, String> {
    let range = |answer: &Answer<'_>| Range::parse(&unescape(answer.text).replace(':', "±"));
    let Some((last, earlier)) = deciding(answers)?.split_last() else { unreachable!("one answer is right") };
    let mut accepted = range(last)?;
    for answer in earlier.iter().rev() {
        match (answer.is_right, accepted.joined(range(answer)?)?) {
            (true, Some(joined)) => accepted = joined,
            (false, None) => {}
            _ => return Err("the right numbers must form one range, with no gap".into()),
        }
    }
    Ok(accepted.into())
}
