//! What the examinee sees.

use std::io::{Result, Write};

use thetabox_core::{Bank, ItemId, Report, StopReason, Unfinished};

use super::{HostSession, Sitting};
use crate::tables::printable;

pub(super) fn letter(place: usize) -> char {
    char::from(b'A' + place as u8)
}

fn clock(seconds: u32) -> String {
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

pub(super) fn welcome(
    out: &mut impl Write,
    bank: &Bank<'_>,
    session: &HostSession<'_>,
    sitting: &Sitting<'_>,
) -> Result<()> {
    if !bank.title().is_empty() {
        writeln!(out, "{}", printable(bank.title()))?;
    }
    let up_to = if bank.rules().may_stop_early() { "Up to " } else { "" };
    let time = session
        .seconds_left()
        .map(|seconds| format!(" in {} minutes", (seconds as f32 / 6.0).floor() / 10.0))
        .unwrap_or_default();
    writeln!(out, "Examinee: {}\n{up_to}{} questions{time}.", sitting.examinee, bank.longest_exam())?;
    if sitting.interactive {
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

pub(super) fn question(
    out: &mut impl Write,
    bank: &Bank<'_>,
    session: &HostSession<'_>,
    item: ItemId,
) -> Result<()> {
    let Some(question) = bank.question(item) else { return Ok(()) };
    let time =
        session.seconds_left().map(|seconds| format!(" ({} left)", clock(seconds))).unwrap_or_default();
    let text = |text: &str| printable(&text.replace("\r\n", "\n")).into_owned();
    writeln!(out, "\nQuestion {}{time}\n{}", session.answers().len() + 1, text(question.text))?;
    for (place, &option) in session.option_order(item).iter().enumerate() {
        writeln!(
            out,
            "  {}) {}",
            letter(place),
            text(question.options[usize::from(option)]).replace('\n', "\n     ")
        )?;
    }
    out.flush()
}

pub(super) fn prompt(out: &mut impl Write, options: usize, again: bool) -> Result<()> {
    let words = if again { "Please type one letter" } else { "Your answer" };
    write!(out, "{words} (A-{}): ", letter(options - 1))?;
    out.flush()
}

pub(super) fn report(out: &mut impl Write, bank: &Bank<'_>, report: &Report<'_>, code: &str) -> Result<()> {
    let ending = match report.outcome.stop_reason {
        StopReason::Time => "The time is up.",
        StopReason::Unfinished => "The exam was left unfinished.",
        _ => "The exam is over.",
    };
    writeln!(out, "\n{ending}")?;
    // Rounding down keeps a score that is just short of a grade from looking as if it had reached it.
    let decimals = (2.0 - bank.rules().scale_sd.log10()).ceil().clamp(0.0, 4.0);
    let unit = 10_f32.powf(decimals);
    let shown = |score: f32| format!("{:.*}", decimals as usize, (score * unit).floor() / unit);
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
    writeln!(out, "\nResult code:\n{code}")
}
