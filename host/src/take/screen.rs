//! What the examinee sees.

use std::io::{Result, Write};

use thetabox_core::{Asking, Bank, Input, MAX_TYPED, Report, StopReason, Summary, Unfinished};

use crate::tables::printable;

fn letter(place: usize) -> char {
    char::from(b'A' + place as u8)
}

fn clock(seconds: u32) -> String {
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// What is said before the first question.
pub(super) struct Welcome<'a> {
    pub sitting: &'a Summary,
    pub resumed: bool,
    pub interactive: bool,
}

impl Welcome<'_> {
    pub fn write(&self, out: &mut impl Write, bank: &Bank<'_>, seconds_left: Option<u32>) -> Result<()> {
        if !bank.title().is_empty() {
            writeln!(out, "{}", printable(bank.title()))?;
        }
        writeln!(out, "Examinee: {}", self.sitting.examinee)?;
        if self.resumed {
            return writeln!(
                out,
                "The exam goes on where it was interrupted, at question {}.",
                self.sitting.answered + 1
            );
        }
        let up_to = if bank.rules().may_stop_early() { "Up to " } else { "" };
        let time =
            seconds_left.map(|seconds| format!(" in {} minutes", (seconds as f32 / 6.0).floor() / 10.0));
        writeln!(out, "{up_to}{} questions{}.", bank.longest_exam(), time.unwrap_or_default())?;
        if self.interactive {
            writeln!(
                out,
                "Type the letter of your answer and press Enter. You cannot skip a question or go back."
            )?;
            if bank.rules().unfinished == Unfinished::Wrong {
                writeln!(out, "Questions that you do not reach count as wrong.")?;
            }
        }
        Ok(())
    }
}

pub(super) fn question(out: &mut impl Write, asking: &Asking<'_>) -> Result<()> {
    let time = asking.seconds_left.map(|seconds| format!(" ({} left)", clock(seconds))).unwrap_or_default();
    let text = |text: &str| printable(&text.replace("\r\n", "\n")).into_owned();
    writeln!(out, "\nQuestion {}{time}\n{}", asking.number, text(asking.text))?;
    for (place, option) in asking.options.iter().enumerate() {
        writeln!(out, "  {}) {}", letter(place), text(option).replace('\n', "\n     "))?;
    }
    out.flush()
}

/// What a question takes for an answer.
pub(super) fn wanted(input: Input, options: usize) -> String {
    match input {
        Input::Choice => format!("one letter from A to {}", letter(options - 1)),
        Input::Number => "a number such as 1500 or -2.75, with no unit and no thousands separator".into(),
        Input::Text => format!("a short answer, of up to {MAX_TYPED} bytes"),
    }
}

pub(super) fn prompt(out: &mut impl Write, input: Input, options: usize, again: bool) -> Result<()> {
    match input {
        _ if again => write!(out, "Please type {}: ", wanted(input, options)),
        Input::Choice => write!(out, "Your answer (A-{}): ", letter(options - 1)),
        Input::Number => write!(out, "Your answer (a number): "),
        Input::Text => write!(out, "Your answer (in words): "),
    }?;
    out.flush()
}

/// A void sitting has no report.
pub(super) fn report(
    out: &mut impl Write,
    bank: &Bank<'_>,
    report: Option<&Report<'_>>,
    code: &str,
) -> Result<()> {
    match report {
        Some(report) => score(out, bank, report)?,
        None => writeln!(out, "\nThe sitting is void.")?,
    }
    writeln!(out, "\nResult code:\n{code}")?;
    out.flush()
}

fn score(out: &mut impl Write, bank: &Bank<'_>, report: &Report<'_>) -> Result<()> {
    let ending = match report.outcome.stop_reason {
        StopReason::Time => "The time is up.",
        StopReason::Unfinished => "The exam was left unfinished.",
        _ => "The exam is over.",
    };
    writeln!(out, "\n{ending}")?;
    let shown = |score| bank.shown_score(score);
    match report.score {
        Some(score) if bank.model().is_none() => {
            let possible = bank.scored_items().len().min(bank.rules().max_items.into());
            writeln!(out, "Score: {} of {possible}", score.value)?;
        }
        Some(score) => writeln!(
            out,
            "Score: {} (95% interval {} to {})",
            shown(score.value),
            shown(score.low),
            shown(score.high)
        )?,
        None => {}
    }
    match report.grade {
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
    for topic in report.topics().filter(|topic| topic.answered > 0) {
        writeln!(out, "  {}: {} of {}", printable(topic.name), topic.points, topic.possible)?;
    }
    Ok(())
}
