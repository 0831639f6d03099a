//! Gives an exam on a terminal, or to a script, with a journal on disk.

mod answering;
mod correction;
mod desk;
mod editor;
mod error;
mod free_form;
mod journal;
mod keyboard;
mod parts;
mod screen;
mod sitting;
mod writing;

use std::io::{self, BufRead, BufReader, Write};
use thetabox_files::text::some_of;

use desk::Desk;
pub use error::Error;
use error::Result;
use journal::FileStore;
use keyboard::{Keyboard, Keys, Lines};
pub use sitting::{Action, Sitting};
use thetabox_core::{Admission, Bank, Command, Key, Summary};
pub use thetabox_office::capacity::{HostKiosk, HostReceipt, HostSession, MAX_QUESTIONS, workspace_for};
pub use thetabox_office::results::{MemoryStore, find_result, form_of, read_result};
use thetabox_office::seal;

/// Shows each question on `screen` and reads an answer from each line of `input`. Returns the result code, which is
/// also the last line written.
///
/// An examinee whose sitting was cut short goes on at the same question. The end of a script's input ends the exam
/// as unfinished; the end of a person's, as when a terminal closes, leaves it to be resumed.
pub fn take(
    bank: &Bank<'_>,
    key: Key,
    sitting: &Sitting<'_>,
    input: impl BufRead + Send + 'static,
    screen: &mut impl Write,
) -> Result<String> {
    give(bank, key, sitting, || Keyboard::Lines(Lines::new(input)), screen)
}

/// Like [`take`], on standard input and output. In a terminal, answers are edited on the screen and saved key by key.
pub fn take_in_terminal(bank: &Bank<'_>, key: Key, sitting: &Sitting<'_>) -> Result<String> {
    let lines = || Keyboard::Lines(Lines::new(BufReader::new(io::stdin())));
    give(bank, key, sitting, || Keys::begin().map_or_else(lines, Keyboard::Keys), &mut io::stdout())
}

fn give(
    bank: &Bank<'_>,
    key: Key,
    sitting: &Sitting<'_>,
    keyboard: impl FnOnce() -> Keyboard,
    screen: &mut impl Write,
) -> Result<String> {
    check(bank, sitting)?;
    let path = FileStore::path(sitting.journals, bank, sitting.examinee);
    let no_sitting =
        || Error::NoSitting { journals: sitting.journals.into(), examinee: sitting.examinee.into() };
    if sitting.action.is_some() && !path.exists() {
        return Err(no_sitting());
    }
    let mut workspace = workspace_for(bank);
    let kiosk = HostKiosk::open(bank, key, FileStore::open(path, bank)?, &mut workspace)?;
    let mut desk = Desk::new(bank, kiosk, screen, sitting.interactive);
    let summaries = (1..=desk.kiosk.sittings()).map(|number| desk.kiosk.summary(number));
    let summaries: Vec<Summary> = summaries.collect::<Result<_, _>>()?;
    let number = match (sitting.action, summaries.last()) {
        (Some(_), None) => return Err(no_sitting()),
        (Some(action), Some(_)) => {
            let number = chosen(&summaries, sitting)?;
            act(&mut desk, sitting, action, number)?;
            number
        }
        // One that is over but was never shown its code gets that, and no second exam by accident.
        (None, Some(last)) if last.open || !last.exported => desk.kiosk.sittings(),
        (None, _) => start(&mut desk, sitting).map(|()| desk.kiosk.sittings())?,
    };
    let summary = desk.kiosk.summary(number)?;
    if summary.open {
        if sitting.extra_seconds > summary.extra_seconds {
            desk.apply(Command::AddTime(sitting.extra_seconds - summary.extra_seconds))?;
        }
        desk.sit(&summary, keyboard())?;
    }
    desk.export(number)
}

/// The number of the sitting that the proctor means.
fn chosen(summaries: &[Summary], Sitting { examinee, which, .. }: &Sitting<'_>) -> Result<u16> {
    let Some(which) = which.map(str::trim) else { return Ok(summaries.len() as u16) };
    let numbered = || (1..).zip(summaries);
    let is_meant = |(number, summary): &(u16, &Summary)| {
        which == number.to_string() || which.eq_ignore_ascii_case(&summary.id.to_string())
    };
    numbered().find(is_meant).map(|(number, _)| number).ok_or_else(|| {
        let list: String = numbered()
            .map(|(number, it)| format!("\n  {number}: {}, with {} answers", it.id, it.answered))
            .collect();
        Error::NoSuchSitting { examinee: (*examinee).into(), which: which.into(), sittings: list }
    })
}

/// Refuses what no passphrase would help with, so that nobody types one in vain.
pub fn check(bank: &Bank<'_>, sitting: &Sitting<'_>) -> Result<()> {
    HostKiosk::<MemoryStore>::check(bank, usize::MAX)?;
    let with_media = some_of(bank.questions_with_media());
    if !with_media.is_empty() {
        return Err(Error::NoTextForm(with_media));
    }
    bank.check_text_only()?;
    if Admission::check_examinee(sitting.examinee).is_err() {
        return Err(Error::BadId);
    }
    // Each draw must be as long as any other, since all are graded alike.
    let (left, needed) = if bank.form().varies() && !sitting.excluded.is_empty() {
        let mut session = HostSession::start(bank, Default::default())?;
        let needed = session.clone().play_out().count() as u16;
        sitting.excluded.iter().for_each(|&item| session.exclude(item));
        (session.play_out().count(), needed)
    } else {
        (bank.scored_items().filter(|item| !sitting.excluded.contains(item)).count(), bank.rules().min_items)
    };
    if left < needed.into() {
        return Err(Error::TooFewNew { left, needed });
    }
    Ok(())
}

fn start(desk: &mut Desk<'_, impl Write>, sitting: &Sitting<'_>) -> Result<()> {
    let mut excluded = sitting.excluded.clone();
    excluded.sort();
    excluded.dedup();
    desk.apply(Command::Start(Admission {
        examinee: sitting.examinee,
        entropy: &seal::random::<16>()?,
        extra_seconds: sitting.extra_seconds,
        unix_time: desk::unix_time(),
        excluded: &excluded,
    }))
}

fn act(
    desk: &mut Desk<'_, impl Write>,
    sitting: &Sitting<'_>,
    action: Action<'_>,
    number: u16,
) -> Result<()> {
    let summary = desk.kiosk.summary(number)?;
    match action {
        Action::Export if summary.open => Err(Error::NotOver),
        Action::End if summary.open => desk.apply(Command::End),
        Action::Export | Action::End => Ok(()),
        Action::Void => desk.apply(Command::Void { sitting: number }),
        Action::CorrectId(examinee) => {
            let path = FileStore::path(sitting.journals, desk.bank, examinee);
            if !summary.void && !correction::is_same_id(&summary.examinee, examinee) {
                correction::check_is_free(desk, sitting, examinee)?;
            }
            desk.apply(Command::CorrectId { sitting: number, examinee })?;
            // If the right id has a journal of its own, or this one has later sittings, it stays where it is.
            if path.exists() || number < desk.kiosk.sittings() {
                Ok(())
            } else {
                desk.kiosk.store().rename(path)
            }
        }
    }
}
