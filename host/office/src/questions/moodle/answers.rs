//! How each type of Moodle question is answered and marked.

use thetabox_core::Arrangement;
use thetabox_files::text::{fold, quoted};
use thetabox_stats::responses::Mark;

use super::texts::{Texts, source};
use crate::content::{Content, Element, Markup, gap_mark};
use crate::questions::comment::on_options;
use crate::questions::composite::credit;
use crate::questions::found::Answer;
use crate::questions::range::Range;
use crate::questions::{FULL_CREDIT, Occasion, Options, Part, PartKey, TypedKey, cloze};

/// The question, its answer, and its marks if its type works those out by itself.
pub(super) fn read(texts: &Texts<'_>, text: &str) -> Result<(Content, Answer, Option<Mark>), String> {
    let question = texts.question;
    let gaps =
        |(text, parts): (String, Vec<Part>)| (texts.question(&text), Answer::of(Arrangement::Gaps, parts));
    let (wording, answer) = match question.attribute("type") {
        "cloze" | "multianswer" => {
            let element = question.child("questiontext").unwrap_or(question);
            let markup =
                Some(texts.markup(element)).filter(|&it| it == Markup::Html).unwrap_or(Markup::Unmarked);
            let (text, parts) = texts.with_files(element, |reader| {
                cloze::take_gaps(text, |at| cloze::gap_at(at, markup, reader))
            })?;
            let marks = Mark::nearest(parts.iter().map(|part| f64::from(part.weight)).sum());
            let (wording, answer) = gaps((text, parts));
            return Ok((wording, answer, marks));
        }
        "gapselect" | "ddwtos" => gaps(numbered_gaps(texts, text)?),
        "gapfill" => gaps(bracketed_gaps(texts, text)?),
        "essay" | "essayautograde"
            if !matches!(&*question.text_of("attachmentsrequired"), "" | "0")
                || question.text_of("responseformat") == "noinline" =>
        {
            return Err("its answer is a file, which an exam cannot take".into());
        }
        "essay" | "essayautograde" => {
            if !question.text_of("graderinfo").is_empty() {
                texts.reader.remarks.borrow_mut().push("information for graders is left out");
            }
            let template = question
                .child("responsetemplate")
                .map(|template| texts.content(template))
                .unwrap_or_default();
            (texts.question(text).followed_by(template.nodes().iter().cloned()), Answer::Written)
        }
        _ => {
            let wording = texts.question(text);
            let answer = answer(texts, &wording)?;
            (wording, answer)
        }
    };
    Ok((wording, answer, None))
}

fn credit_of(answer: &Element) -> i32 {
    credit(answer.attribute("fraction").replace(',', ".").parse().unwrap_or(0.0))
}

fn answer(texts: &Texts<'_>, wording: &str) -> Result<Answer, String> {
    let (question, kind) = (texts.question, texts.question.attribute("type"));
    let answers = || question.all("answer");
    let typed = |answers: Vec<(String, &Element)>, key: &dyn Fn(&str) -> _| {
        let feedback =
            answers.iter().map(|(text, it)| Occasion::of_typed(text, key).saying(texts.feedback_on(it)));
        let keys =
            TypedKey::ranked(answers.iter().map(|(text, it)| (text.clone(), credit_of(it))).collect(), key)?;
        Ok::<_, String>(Answer::single(PartKey::Typed(keys)).with_feedback(feedback.collect()))
    };
    Ok(match kind {
        "multichoice" | "multichoiceset" | "oumultiresponse" => {
            let given =
                answers().map(|answer| (texts.content(answer), credit_of(answer), texts.feedback_on(answer)));
            let (options, credits, feedback): (Vec<_>, Vec<_>, Vec<_>) =
                given.filter(|(option, credit, _)| !option.nodes().is_empty() || *credit > 0).collect();
            let right: Vec<usize> = (0..credits.len()).filter(|&at| credits[at] > 0).collect();
            let options = match kind {
                "multichoice" if texts.is_set("single", credits.contains(&FULL_CREDIT)) => {
                    Options::one_of(options, credits)
                }
                "multichoice" => Options::any_of(options, credits),
                _ => Options::several_right(options, &right),
            };
            Answer::single(options.shuffled_if(texts.is_set("shuffleanswers", true)))
                .with_feedback(on_options(feedback))
                .all_or_nothing_if(kind == "multichoiceset")
        }
        "truefalse" => {
            let right =
                answers().position(|answer| credit_of(answer) == FULL_CREDIT).ok_or("no answer is right")?;
            let word = answers().nth(right).map(|answer| fold(&source(answer))).unwrap_or_default();
            match &*word {
                "true" | "false" | "" => {
                    let is_true = word == "true" || (word.is_empty() && right == 0);
                    let comment = |(at, answer)| {
                        Occasion::Chosen(usize::from((at == right) != is_true))
                            .saying(texts.feedback_on(answer))
                    };
                    Answer::verdict(wording, is_true)
                        .with_feedback(answers().enumerate().map(comment).collect())
                }
                // Another language's words may come in either order, so they are the options.
                _ => {
                    let options = answers().map(|answer| texts.content(answer)).collect();
                    Answer::single(Options::with_right(options, right).shuffled_if(false))
                        .with_feedback(on_options(answers().map(|answer| texts.feedback_on(answer))))
                }
            }
        }
        "shortanswer" => {
            let answers = answers().map(|answer| (source(answer), answer)).filter(|it| !it.0.is_empty());
            typed(answers.collect(), &|text| TypedKey::with_wildcards(text, texts.is_set("usecase", false)))?
        }
        "numerical"
            if !matches!(&*question.text_of("unitgradingtype"), "" | "0")
                && question.find("unit").next().is_some() =>
        {
            return Err(
                "its unit is marked too, and an exam takes only the number; name the unit in the question"
                    .into(),
            );
        }
        "numerical" => {
            let with_tolerance = |answer: &Element| {
                let tolerance = [answer, question]
                    .map(|it| it.text_of("tolerance"))
                    .into_iter()
                    .find(|it| !it.is_empty());
                format!("{}±{}", source(answer), tolerance.unwrap_or("0".into()))
            };
            typed(answers().map(|it| (with_tolerance(it), it)).collect(), &|text| {
                Range::parse(text).map(Into::into)
            })?
        }
        "matching" | "match" | "ddmatch" => {
            // Moodle shows the answers of its own matching type as text, whatever the question's format.
            let answer = |answer: &Element| match kind == "ddmatch" || !answer.attribute("format").is_empty()
            {
                true => texts.content(answer),
                false => texts.reader.read(&source(answer), Markup::Unmarked),
            };
            let pair =
                |row: &Element| (texts.content(row), row.child("answer").map(answer).unwrap_or_default());
            let pairs: Vec<_> = question.all("subquestion").map(pair).collect();
            let feedback = question.all("subquestion").zip(&pairs).filter(|(_, pair)| !pair.0.is_empty());
            let feedback: Vec<_> =
                feedback.map(|(row, _)| Occasion::Missed.saying(texts.feedback_on(row))).collect();
            let rows =
                Part::rows(pairs).into_iter().zip(feedback).map(|(row, it)| row.with_feedback(vec![it]));
            Answer::of(Arrangement::Match, rows.collect())
        }
        "ordering" => {
            let grading = question.text_of("gradingtype");
            if !matches!(&*grading, "" | "ALL_OR_NOTHING" | "ABSOLUTE_POSITION" | "ABSOLUTE") {
                return Err(format!(
                    "an order is marked by absolute position or all or nothing, and not by {}",
                    quoted(&grading)
                ));
            } else if !matches!(&*question.text_of("selecttype"), "" | "ALL") {
                texts.reader.remark("Moodle draws some of the things to order, and an exam shows them all");
            }
            let things: Vec<_> = answers().map(|answer| texts.content(answer)).collect();
            Answer::of(Arrangement::Order, Part::places(&things))
                .all_or_nothing_if(grading == "ALL_OR_NOTHING")
        }
        "order" => {
            let mut rows: Vec<_> = question.all("subquestion").collect();
            rows.sort_by_key(|row| row.text_of("answer").parse::<u32>().ok());
            Answer::of(
                Arrangement::Order,
                Part::places(&rows.iter().map(|row| texts.content(row)).collect::<Vec<_>>()),
            )
        }
        "" => return Err("it has no type".into()),
        _ if kind.starts_with("calculated") => {
            return Err("its numbers are drawn afresh for each attempt, which an exam cannot do; write out one version".into());
        }
        _ => return Err(format!("Moodle's type {} cannot be asked", quoted(kind))),
    })
}

/// Gaps such as `[[2]]`, whose number is that of the right choice. Each offers the choices of that one's group.
fn numbered_gaps(texts: &Texts<'_>, text: &str) -> Result<(String, Vec<Part>), String> {
    let choices = texts.question.elements().filter(|it| matches!(&*it.name, "selectoption" | "dragbox"));
    let choices: Vec<_> =
        choices.map(|it| (it.text_of("group"), texts.reader.read(&source(it), Markup::Unmarked))).collect();
    let mut pieces = text.split("[[");
    let (mut marked, mut parts) = (pieces.next().unwrap_or_default().to_owned(), Vec::new());
    for piece in pieces {
        let Some((number, after)) =
            piece.split_once("]]").and_then(|(number, after)| Some((number.parse::<usize>().ok()?, after)))
        else {
            marked.extend(["[[", piece]);
            continue;
        };
        let (group, right) =
            choices.get(number.wrapping_sub(1)).ok_or(format!("there is no choice {number} for its gap"))?;
        let offered = choices.iter().filter(|it| it.0 == *group && !it.1.is_empty()).map(|it| it.1.clone());
        marked.push(gap_mark(parts.len()));
        parts.push(chosen(offered, right).shuffled_if(texts.is_set("shuffleanswers", true)).into());
        marked += after;
    }
    Ok((marked, parts))
}

/// The gapfill plug-in's gaps, such as `[cat|dog]`.
fn bracketed_gaps(texts: &Texts<'_>, text: &str) -> Result<(String, Vec<Part>), String> {
    let brackets: Vec<char> = texts.question.text_of("delimitchars").chars().collect();
    let (open, close) = if let [open, close] = brackets[..] { (open, close) } else { ('[', ']') };
    let (mut marked, mut gaps, mut rest) = (String::new(), Vec::new(), text);
    while let Some((before, (gap, after))) =
        rest.split_once(open).and_then(|(before, it)| Some((before, it.split_once(close)?)))
    {
        marked += before;
        marked.push(gap_mark(gaps.len()));
        gaps.push(gap.split('|').map(|answer| texts.reader.read(answer, Markup::Html)).collect::<Vec<_>>());
        rest = after;
    }
    let wrong = texts
        .question
        .all("answer")
        .filter(|answer| credit_of(answer) == 0)
        .map(source)
        .collect::<Vec<_>>()
        .join(",");
    let wrong =
        wrong.split(',').map(|answer| texts.reader.read(answer, Markup::Html)).filter(|it| !it.is_empty());
    let offered: Vec<Content> = gaps.iter().flatten().cloned().chain(wrong).collect();
    let part = |right: &Vec<Content>| match &*texts.question.text_of("answerdisplay") {
        "gapfill"
            if !texts.is_set("disableregex", false)
                && right.iter().any(|it| it.contains(['?', '*', '+', '\\', '(', '^'])) =>
        {
            Err("a gap is a regular expression; list its answers with | between them".into())
        }
        "gapfill" => {
            let key = TypedKey::text(
                right.iter().map(Content::as_typed).collect(),
                texts.is_set("casesensitive", false),
            )?;
            Ok(PartKey::Typed(vec![(key, FULL_CREDIT)]).into())
        }
        _ => {
            let Options { options, .. } = chosen(offered.iter().cloned(), &right[0]);
            let credits =
                options.iter().map(|option| if right.contains(option) { FULL_CREDIT } else { 0 }).collect();
            Ok(Options::one_of(options, credits).into())
        }
    };
    Ok((marked + rest, gaps.iter().take(1000).map(part).collect::<Result<_, String>>()?))
}

/// Each of the `offered` once.
fn chosen(offered: impl Iterator<Item = Content>, right: &Content) -> Options {
    let mut options = Vec::new();
    for option in offered.take(1000) {
        if !options.contains(&option) {
            options.push(option);
        }
    }
    let right = options.iter().position(|option| option == right).unwrap_or(usize::MAX);
    Options::with_right(options, right)
}
