//! Connects a kiosk to lines of input, a screen and the clock.

use std::io::{self, BufRead, Write};
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use thetabox_core::{Bank, Command, Error as CoreError, Input, Screen, Summary};
use unicode_normalization::UnicodeNormalization;

use super::{FileStore, HostKiosk, HostReceipt, read_result, screen};
use crate::model::Drm;
use crate::tables::printable;
use crate::{Error, Result};

const TICK: Duration = Duration::from_millis(250);

pub(super) struct Desk<'a, W> {
    pub bank: &'a Bank<'a>,
    pub kiosk: HostKiosk<'a, FileStore>,
    screen: W,
    interactive: bool,
    opened: Instant,
}

impl<'a, W: Write> Desk<'a, W> {
    pub fn new(bank: &'a Bank<'a>, kiosk: HostKiosk<'a, FileStore>, screen: W, interactive: bool) -> Self {
        Self { bank, kiosk, screen, interactive, opened: Instant::now() }
    }

    pub fn apply(&mut self, command: Command<'_>) -> Result<()> {
        let now = self.opened.elapsed().as_millis() as u64;
        self.kiosk.apply(now, command).map_err(|error| self.kiosk.store().explain(error))
    }

    pub fn last_sitting(&mut self) -> Result<Option<Summary>> {
        let number = self.kiosk.sittings();
        Ok((number > 0).then(|| self.kiosk.summary(number)).transpose()?)
    }

    /// Asks questions until the open sitting is over. Whoever opened the kiosk has allowed it to resume.
    pub fn sit(&mut self, sitting: &Summary, input: impl BufRead + Send + 'static) -> Result<()> {
        let (lines, resumed) = (lines_of(input), !self.kiosk.is_asking());
        let welcome = screen::Welcome { sitting, resumed, interactive: self.interactive };
        welcome.write(&mut self.screen, self.bank, self.kiosk.seconds_left()).map_err(unwritable)?;
        self.apply(Command::Resume)?;
        let (mut lines_read, mut again) = (0, false);
        while let Some((input, options)) = self.show_question(again)? {
            if self.interactive {
                screen::prompt(&mut self.screen, input, options, again).map_err(unwritable)?;
            }
            let Some(line) = self.wait_for(&lines)? else { break };
            let line = line.trim_start_matches('\u{feff}').trim();
            let command =
                if input == Input::Choice { Command::Choose(place_of(line)) } else { Command::Type(line) };
            lines_read += 1;
            again = match self.apply(command) {
                Err(Error::Core(
                    CoreError::NoSuchOption { .. } | CoreError::NotANumber | CoreError::BadText,
                )) => true,
                applied => applied.map(|()| false)?,
            };
            if again && !self.interactive {
                return Err(Error::Refused(format!(
                    "line {lines_read} of the input is `{}`, but that question needs {}; the same command resumes the exam there",
                    printable(line).chars().take(40).collect::<String>(),
                    screen::wanted(input, options)
                )));
            }
        }
        Ok(())
    }

    /// Returns how the question is answered and its number of options, unless the exam is over.
    fn show_question(&mut self, already_shown: bool) -> Result<Option<(Input, usize)>> {
        let Screen::Question(asking) = self.kiosk.screen()? else { return Ok(None) };
        if !already_shown {
            screen::question(&mut self.screen, &asking).map_err(unwritable)?;
        }
        Ok(Some((asking.input, asking.options.len())))
    }

    /// The next line, unless the exam ends first.
    fn wait_for(&mut self, lines: &Receiver<String>) -> Result<Option<String>> {
        while self.kiosk.is_asking() {
            match lines.recv_timeout(TICK) {
                Ok(line) => return Ok(Some(line)),
                Err(RecvTimeoutError::Timeout) => self.apply(Command::Tick)?,
                Err(RecvTimeoutError::Disconnected) if self.interactive => {
                    self.apply(Command::Pause)?;
                    return Err(Error::Refused("the exam is paused; the same command resumes it".into()));
                }
                Err(RecvTimeoutError::Disconnected) => self.apply(Command::End)?,
            }
        }
        Ok(None)
    }

    /// Shows how the last sitting came out, and its code.
    pub fn export(mut self) -> Result<String> {
        let sitting = self.kiosk.sittings();
        let code = self.kiosk.result_code(sitting)?.to_string();
        let mut buffer = Vec::new();
        let transcript = read_result(code.as_bytes(), self.bank, self.kiosk.key(), &mut buffer)?;
        let (receipt, summary): (HostReceipt<'_>, _) = (transcript.receipt()?, transcript.summary());
        let report = receipt.report::<{ Drm::MAX_WIDTH }>(self.bank)?;
        screen::report(&mut self.screen, self.bank, (!summary.void).then_some(&report), &code)
            .map_err(unwritable)?;
        self.apply(Command::ConfirmExport { sitting, revision: summary.revision })?;
        Ok(code)
    }
}

fn unwritable(cause: io::Error) -> Error {
    Error::io(Path::new("standard output"), cause)
}

/// Reads on a thread of its own, so that the clock runs while nobody types.
fn lines_of(input: impl BufRead + Send + 'static) -> Receiver<String> {
    let (sender, lines) = mpsc::sync_channel(0);
    std::thread::spawn(move || {
        let mut lines = input.split(b'\n').map_while(io::Result::ok);
        lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).into_owned()))
    });
    lines
}

/// The place of the option that a line names, or one that no question has. A Japanese keyboard types full-width letters.
fn place_of(line: &str) -> u8 {
    match line.nfkc().collect::<String>().to_ascii_uppercase().as_bytes() {
        [letter @ b'A'..=b'Z'] => letter - b'A',
        _ => u8::MAX,
    }
}
