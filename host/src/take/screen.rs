//! What the examinee sees.

use std::io::{Result, Write};

use thetabox_core::{
    Asking, Bank, Feedback, Input, MAX_TYPED, Marks, Report, StopReason, Summary, Verdict, Writing,
};
use thetabox_files::text::{counted, printable};
use unicode_normalization::UnicodeNormalization;

pub(super) const MOVING_KEYS: &str =
    "Ctrl-N next question   Ctrl-P previous   Ctrl-F flag   Ctrl-D review and hand in";

pub(super) fn letter(place: usize) -> char {
    char::from(b'A' + place as u8)
}

fn minutes(seconds: u32) -> f32 {
    (seconds as f32 / 6.0).floor() / 10.0
}

/// The end of a question's heading.
pub(super) fn time_left(seconds: Option<u32>) -> String {
    seconds.map(|seconds| format!(" ({}:{:02} left)", seconds / 60, seconds % 60)).unwrap_or_default()
}

/// A user's text, which cannot drive the terminal.
pub(super) fn plain(text: &str) -> String {
    printable(text).into_owned()
}

/// What is said before the first question.
pub(super) struct Welcome<'a> {
    pub sitting: &'a Summary,
    pub resumed: bool,
    pub interactive: bool,
    /// The number of the question that is due, unless it is a written one.
    pub number: Option<u16>,
    pub is_free: bool,
}

impl Welcome<'_> {
    pub fn write(&self, out: &mut impl Write, bank: &Bank<'_>, seconds_left: Option<u32>) -> Result<()> {
        if !bank.title().is_empty() {
            writeln!(out, "{}", printable(bank.title()))?;
        }
        writeln!(out, "Examinee: {}", self.sitting.examinee)?;
        if self.resumed && self.is_free {
            return writeln!(out, "The exam goes on where it was interrupted.\n{MOVING_KEYS}");
        } else if self.resumed {
            let place =
                self.number.map_or("in the written questions".into(), |it| format!("at question {it}"));
            return writeln!(out, "The exam goes on where it was interrupted, {place}.");
        }
        let up_to = if bank.rules().may_stop_early() { "Up to " } else { "" };
        let time =
            seconds_left.map(|seconds| format!(" in {} minutes", minutes(seconds))).unwrap_or_default();
        let written = counted(bank.written_questions().into(), "written question");
        if self.is_free {
            let questions = counted(bank.longest_exam() + usize::from(bank.written_questions()), "question");
            return writeln!(
                out,
                "{questions}{time}. Type your answer, or its letter, and press Enter.\n\
                 You can skip a question, go back and change an answer. Blanks count as wrong.\n{MOVING_KEYS}"
            );
        } else if self.number.is_none() {
            return writeln!(out, "{written}{time}.");
        }
        writeln!(out, "{up_to}{} questions{time}.", bank.longest_exam())?;
        match (bank.written_questions(), seconds_left, bank.written_seconds()) {
            (0, ..) => {}
            (_, None, _) => writeln!(out, "Then {written}.")?,
            (.., 0) => writeln!(out, "Then {written}, in the time that is left.")?,
            (.., kept) => {
                writeln!(out, "Then {written}, in the time that is left and {} minutes more.", minutes(kept))?
            }
        }
        if self.interactive {
            writeln!(
                out,
                "Type your answer, or its letter, and press Enter. You cannot skip a question or go back."
            )?;
            if bank.counts_unreached_as_wrong() {
                writeln!(out, "Questions that you do not reach count as wrong.")?;
            }
        }
        Ok(())
    }
}

pub(super) fn question(
    out: &mut impl Write,
    bank: &Bank<'_>,
    heading: &str,
    asking: &Asking<'_>,
) -> Result<()> {
    let marks = bank
        .stated_marks(asking.item)
        .map(|marks| format!(", {marks} mark{}", if marks == Marks::whole(1) { "" } else { "s" }));
    writeln!(
        out,
        "\n{heading}{}{}\n{}",
        marks.unwrap_or_default(),
        time_left(asking.seconds_left),
        plain(asking.text)
    )?;
    for (place, option) in asking.options.iter().enumerate() {
        writeln!(out, "  {}) {}", letter(place), plain(option).replace('\n', "\n     "))?;
    }
    out.flush()
}

/// What stands in place of the prompt once an answer cannot be changed.
pub(super) fn final_answer(answer: &str, feedback: Option<&Feedback>, interactive: bool) -> String {
    let mut lines = vec![match feedback.map(|feedback| feedback.verdict) {
        None => "You have answered this, and it cannot be changed.".into(),
        Some(Verdict::Right) => format!("{answer} is right."),
        Some(Verdict::PartlyRight) => format!("{answer} is partly right."),
        Some(Verdict::Wrong) => format!("{answer} is wrong."),
    }];
    if let Some(Feedback { verdict, key, remarks, .. }) = feedback {
        let key = key.iter().filter(|_| *verdict != Verdict::Right);
        lines.extend(key.map(|key| format!("The right answer: {}", plain(&key.text))));
        lines.extend(remarks.iter().map(|remark| plain(&remark.text)));
    }
    lines.join("\n") + if interactive { "\nPress Enter to go on. " } else { "\n" }
}

pub(super) fn written_heading(heading: &str, writing: &Writing<'_>) -> String {
    let marks = writing.question.marks.map(|marks| format!(", {}", counted(marks.into(), "mark")));
    format!("{heading}{}, up to {}", marks.unwrap_or_default(), counted(writing.limit.into(), "character"))
}

/// What an examinee should know before they hand in.
pub(super) fn handing_in(writing: &Writing<'_>) -> String {
    let numbers: Vec<String> = writing.blank.iter().map(|place| (place + 1).to_string()).collect();
    let blank =
        if numbers.is_empty() { String::new() } else { format!("No answer yet to {}. ", numbers.join(", ")) };
    format!("{blank}Once you hand in, nothing can be changed.")
}

/// What a question takes for an answer.
pub(super) fn wanted(input: Input, options: usize) -> String {
    match input {
        Input::Choice => format!("one letter from A to {}", letter(options - 1)),
        Input::Number => "a number such as 1500 or -2.75, with no unit and no thousands separator".into(),
        Input::Text | Input::Parts => format!("a short answer, of up to {MAX_TYPED} bytes"),
    }
}

pub(super) fn prompt(out: &mut impl Write, input: Input, options: usize, again: bool) -> Result<()> {
    match input {
        _ if again => write!(out, "Please type {}: ", wanted(input, options)),
        Input::Choice => write!(out, "Your answer (A-{}): ", letter(options - 1)),
        Input::Number => write!(out, "Your answer (a number): "),
        Input::Text | Input::Parts => write!(out, "Your answer (in words): "),
    }?;
    out.flush()
}

/// Says that the scored questions were cut short, if they were, and what that costs.
pub(super) fn shortfall(bank: &Bank<'_>, summary: &Summary) -> Option<String> {
    let when = match (summary.outcome?.stop_reason, bank.written_questions(), bank.written_seconds()) {
        (StopReason::Time | StopReason::HandedIn, ..) if bank.is_free() => "",
        (StopReason::Time, 1.., 0) => "The time ran out before the written questions. ",
        (StopReason::Time, 1.., _) => "The time for the first part ran out. ",
        (StopReason::Time | StopReason::Unfinished, ..) => "",
        _ => return None,
    };
    let entry = if summary.has_entry { " What you typed last was not a valid answer." } else { "" };
    let is_wrong = bank.counts_unreached_as_wrong() || summary.outcome?.stop_reason == StopReason::HandedIn;
    if is_wrong
        && bank.is_free()
        && bank.written_questions() > 0
        && summary.outcome?.stop_reason != StopReason::Unfinished
    {
        // The count of answers leaves out written ones, which here are questions like any other.
        return Some("Questions with no answer count as wrong.".into());
    }
    let cost = if is_wrong { "count as wrong" } else { "are left out of your score" };
    Some(format!(
        "{when}You answered {}.{entry} The rest {cost}.",
        counted(summary.answered.into(), "question")
    ))
}

pub(super) fn report(
    out: &mut impl Write,
    bank: &Bank<'_>,
    summary: &Summary,
    report: &Report<'_>,
    out_of: Option<Marks>,
    code: &str,
) -> Result<()> {
    let ending = match summary.stop_reason() {
        _ if summary.void => "The sitting is void.",
        Some(StopReason::Time) => "The time is up.",
        None | Some(StopReason::Unfinished) => "The exam was left unfinished.",
        _ => "The exam is over.",
    };
    writeln!(out, "\n{ending}")?;
    if !summary.void {
        shortfall(bank, summary).into_iter().try_for_each(|note| writeln!(out, "{note}"))?;
        score(out, bank, report, out_of)?;
    }
    writeln!(out, "\nResult code:\n{code}")?;
    out.flush()
}

fn score(out: &mut impl Write, bank: &Bank<'_>, report: &Report<'_>, out_of: Option<Marks>) -> Result<()> {
    let shown = |score| bank.shown_score(score);
    match report.score.map(|score| (score, out_of)) {
        Some((score, Some(out_of))) => writeln!(out, "Score: {} of {out_of}", score.value)?,
        Some((score, None)) => writeln!(
            out,
            "Score: {} (95% interval {} to {})",
            shown(score.value),
            shown(score.low),
            shown(score.high)
        )?,
        None => {}
    }
    match report.grade {
        Some(_) if bank.grade_awaits_marks() => {}
        Some(grade) if bank.model().is_none() => writeln!(out, "Grade: {}", printable(grade.name))?,
        Some(grade) => {
            let sure = (100.0 * grade.probability).floor().min(99.0);
            writeln!(out, "Grade: {} ({sure}% likely to be right)", printable(grade.name))?;
        }
        None if !report.complete => {
            writeln!(
                out,
                "Incomplete: {} of the {} answers needed.",
                report.answered,
                bank.rules().min_items
            )?;
        }
        None => {}
    }
    for topic in report.topics().filter(|topic| topic.answered > 0 || topic.possible > Marks::default()) {
        writeln!(out, "  {}: {} of {}", printable(topic.name), topic.points, topic.possible)?;
    }
    if bank.written_questions() > 0 {
        writeln!(out, "The written answers are saved, and are marked later.")?;
    }
    Ok(())
}

/// The place of the option that a line names, or one that no question has. A Japanese keyboard types full-width letters.
pub(super) fn place_of(line: &str) -> u8 {
    match line.nfkc().collect::<String>().to_ascii_uppercase().as_bytes() {
        [letter @ b'A'..=b'Z'] => letter - b'A',
        _ => u8::MAX,
    }
}
