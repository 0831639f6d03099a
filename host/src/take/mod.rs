//! Gives an exam on a terminal, or to a script.

mod result;
mod screen;

use std::io::{self, BufRead, Write};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

pub use result::{read_result, result_code};
use thetabox_core::format::Receipt;
use thetabox_core::{Bank, ItemId, Session, SittingId, Step, words_for_items};
use unicode_normalization::UnicodeNormalization;

use crate::model::Drm;
use crate::tables::printable;
use crate::{Error, Result};

/// The most questions that one exam can ask.
pub const MAX_QUESTIONS: usize = 1000;
/// The longest examinee's id, in characters.
const LONGEST_ID: usize = 64;

/// A session with room for any bank that `pack` writes.
pub type HostSession<'a> = Session<'a, MAX_QUESTIONS, { words_for_items(1 << 16) }, { Drm::MAX_WIDTH }>;

/// The result of a [`HostSession`].
pub type HostReceipt<'a> = Receipt<'a, MAX_QUESTIONS>;

/// A sitting id from the system's random source.
pub fn fresh_sitting() -> Result<SittingId> {
    let mut id = [0; 16];
    getrandom::fill(&mut id)
        .map_err(|cause| Error::Refused(format!("there is no random source: {cause}")))?;
    Ok(SittingId(id))
}

/// Who sits the exam, and how.
#[derive(Debug, Clone)]
pub struct Sitting<'a> {
    /// The sitting's id; see [`fresh_sitting`].
    pub id: SittingId,
    /// The examinee's id.
    pub examinee: &'a str,
    /// Items that the examinee has seen before.
    pub excluded: Vec<ItemId>,
    /// Time granted on top of the exam's.
    pub extra_time: Duration,
    /// Whether a person is typing, who can be asked again. From a script, a bad line is an error.
    pub interactive: bool,
}

/// Shows each question on `screen` and reads an option's letter from each line of `input`.
///
/// The end of the input ends the exam as unfinished. The last line written is the result code.
pub fn take<'a>(
    bank: &Bank<'_>,
    sitting: &Sitting<'a>,
    input: impl BufRead + Send + 'static,
    screen: &mut impl Write,
) -> Result<HostReceipt<'a>> {
    let mut session = start(bank, sitting)?;
    let lines = lines_of(input);
    let unwritable = |cause| Error::io(Path::new("standard output"), cause);
    screen::welcome(screen, bank, &session, sitting).map_err(unwritable)?;
    let started = Instant::now();
    let deadline = session.seconds_left().map(|seconds| started + Duration::from_secs(seconds.into()));
    let mut asking_again = false;
    while let Step::Ask(item) = session.step() {
        let order = session.option_order(item);
        if !asking_again {
            screen::question(screen, bank, &session, item).map_err(unwritable)?;
        }
        if sitting.interactive {
            screen::prompt(screen, order.len(), asking_again).map_err(unwritable)?;
        }
        let line = lines.recv_timeout(deadline.map_or(Duration::MAX, |deadline| deadline - Instant::now()));
        session.tick(started.elapsed().as_secs() as u32);
        let line = match line {
            Err(RecvTimeoutError::Disconnected) => break,
            Ok(line) if session.seconds_left() != Some(0) => line,
            _ => continue,
        };
        let option = place_of(&line).and_then(|place| order.get(place));
        asking_again = option.is_none();
        match option {
            Some(&option) => session.choose(option)?,
            None if sitting.interactive => {}
            None => {
                return Err(Error::Refused(format!(
                    "line {} of the input is `{}`, but that question needs one letter from A to {}",
                    session.answers().len() + 1,
                    printable(line.trim()).chars().take(40).collect::<String>(),
                    screen::letter(order.len() - 1)
                )));
            }
        }
    }
    let receipt = session.finish(sitting.examinee)?;
    screen::report(screen, bank, &receipt.report::<{ Drm::MAX_WIDTH }>(bank)?, &result_code(&receipt)?)
        .map_err(unwritable)?;
    Ok(receipt)
}

fn start<'b>(bank: &'b Bank<'b>, sitting: &Sitting<'_>) -> Result<HostSession<'b>> {
    let refuse = |message: String| Err(Error::Refused(message));
    if !bank.has_wording() {
        return refuse("the bank has no questions to show; pack it again with --items".into());
    }
    let id = sitting.examinee;
    if id.trim().is_empty() || id.chars().count() > LONGEST_ID || id.contains(char::is_control) {
        return refuse(format!("an examinee's id needs 1 to {LONGEST_ID} printable characters"));
    }
    let left = bank.scored_items().filter(|item| !sitting.excluded.contains(item)).count();
    let min_items = bank.rules().min_items;
    if left < min_items.into() {
        return refuse(format!("only {left} items are new to this examinee, and the exam needs {min_items}"));
    }
    let mut session = HostSession::start(bank, sitting.id)?;
    sitting.excluded.iter().for_each(|&item| session.exclude(item));
    session.add_time(sitting.extra_time.as_secs().try_into().unwrap_or(u32::MAX));
    Ok(session)
}

/// Reads on a thread of its own, so that the time can run out while nobody types.
fn lines_of(input: impl BufRead + Send + 'static) -> Receiver<String> {
    let (sender, lines) = mpsc::sync_channel(0);
    std::thread::spawn(move || {
        let mut lines = input.split(b'\n').map_while(io::Result::ok);
        lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).into_owned()))
    });
    lines
}

/// The place of the option that a line names. A Japanese keyboard types full-width letters.
fn place_of(line: &str) -> Option<usize> {
    let plain: String = line.trim_start_matches('\u{feff}').trim().nfkc().collect();
    match plain.to_ascii_uppercase().as_bytes() {
        [letter @ b'A'..=b'Z'] => Some(usize::from(letter - b'A')),
        _ => None,
    }
}
