//! Gives an exam on a terminal, or to a script, with a journal on disk.

mod answering;
mod correction;
mod desk;
mod editor;
mod journal;
mod keyboard;
pub(crate) mod result;
mod screen;
mod writing;

use std::io::{BufRead, Write};
use std::path::Path;

use desk::Desk;
use journal::FileStore;
pub use journal::MemoryStore;
pub use result::{find_result, read_result};
use thetabox_core::{Admission, Bank, Command, ItemId, Key, MAX_TYPED, Summary};

pub use crate::capacity::{HostKiosk, HostReceipt, HostSession, MAX_QUESTIONS};
use crate::{Error, Result, seal};

/// The workspace of a [`HostKiosk`], with room for any number of excluded items.
pub fn workspace_for(bank: &Bank<'_>) -> Vec<u8> {
    vec![0; bank.workspace_len() + 8 * bank.items().len()]
}

/// Who sits the exam, and how.
#[derive(Debug, Clone)]
pub struct Sitting<'a> {
    /// The examinee's id.
    pub examinee: &'a str,
    /// The folder of journals, in which each examinee has a file.
    pub journals: &'a Path,
    /// Items that the examinee has seen before.
    pub excluded: Vec<ItemId>,
    /// The time granted on top of the exam's, in all. A resumed sitting gets what it lacks of that.
    pub extra_seconds: u32,
    /// Whether a person is typing, who can be asked again. From a script, a bad line is an error.
    pub interactive: bool,
    /// What the proctor does to one of the examinee's sittings, in place of starting one.
    pub action: Option<Action<'a>>,
    /// Which that is, by its number from 1 or its id. Otherwise it is the last.
    pub which: Option<&'a str>,
}

/// Something that a proctor does to a sitting.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action<'a> {
    /// Prints its result code again.
    Export,
    /// Ends it as unfinished.
    End,
    /// Rules that it does not count.
    Void,
    /// Puts it under this id, and resumes it if it was under way. The id must have no other sitting that counts.
    CorrectId(&'a str),
}

/// Shows each question on `screen` and reads an answer from each line of `input`. Returns the result code, which is
/// also the last line written. If `input` is the terminal, written answers are edited on it and saved key by key.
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
    check(bank, sitting)?;
    let path = FileStore::path(sitting.journals, bank, sitting.examinee);
    let no_sitting =
        || Error::Refused(format!("{} has no sitting of {}", sitting.journals.display(), sitting.examinee));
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
        desk.sit(&summary, input)?;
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
        Error::Refused(format!("{examinee} has no sitting {which}, only these:{list}"))
    })
}

/// Refuses what no passphrase would help with, so that nobody types one in vain.
pub fn check(bank: &Bank<'_>, sitting: &Sitting<'_>) -> Result<()> {
    HostKiosk::<MemoryStore>::check(bank, usize::MAX)?;
    bank.check_text_only()?;
    if Admission::check_examinee(sitting.examinee).is_err() {
        return Err(Error::Refused(format!(
            "an examinee's id needs 1 to {MAX_TYPED} bytes of printable text"
        )));
    }
    let left = bank.scored_items().filter(|item| !sitting.excluded.contains(item)).count();
    let min_items = bank.rules().min_items;
    if left < min_items.into() {
        return Err(Error::Refused(format!(
            "only {left} items are new to this examinee, and the exam needs {min_items}"
        )));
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
        Action::Export if summary.open => {
            Err(Error::Refused("that sitting is not over; resume it, or end it with --end".into()))
        }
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
