//! Connects a kiosk to lines of input, a screen and the clock.

use std::io::{self, BufRead, Write};
use std::path::Path;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Instant, SystemTime};

use thetabox_core::{Bank, Command, Entry, Error as CoreError, Input, Screen, Summary};

use super::answering::place_of;
use super::keyboard::{KeyByKey, Keyboard};
use super::{FileStore, HostKiosk, HostReceipt, read_result, screen};
use crate::model::Drm;
use crate::tables::printable;
use crate::{Error, Result};

pub(super) struct Desk<'a, W> {
    pub bank: &'a Bank<'a>,
    pub kiosk: HostKiosk<'a, FileStore>,
    pub screen: W,
    pub interactive: bool,
    opened: Instant,
    lines_read: usize,
}

impl<'a, W: Write> Desk<'a, W> {
    pub fn new(bank: &'a Bank<'a>, kiosk: HostKiosk<'a, FileStore>, screen: W, interactive: bool) -> Self {
        Self { bank, kiosk, screen, interactive, opened: Instant::now(), lines_read: 0 }
    }

    pub fn apply(&mut self, command: Command<'_>) -> Result<()> {
        let now = self.opened.elapsed().as_millis() as u64;
        self.kiosk.set_unix_time(unix_time());
        self.kiosk.apply(now, command).map_err(|error| self.kiosk.store().explain(error))
    }

    /// Asks questions until the open sitting is over. Whoever opened the kiosk has allowed it to resume.
    pub fn sit(&mut self, sitting: &Summary, input: impl BufRead + Send + 'static) -> Result<()> {
        let (mut keyboard, resumed) = (Keyboard::new(input), !self.kiosk.is_asking());
        let (interactive, is_writing) = (self.interactive, self.kiosk.is_writing());
        let welcome = screen::Welcome { sitting, resumed, interactive, is_writing };
        welcome.write(&mut self.screen, self.bank, self.kiosk.seconds_left()).map_err(unwritable)?;
        self.apply(Command::Resume)?;
        self.ask(&mut keyboard)?;
        self.write(&mut keyboard)
    }

    /// Asks the questions that the kiosk scores.
    fn ask(&mut self, keyboard: &mut Keyboard) -> Result<()> {
        let (terminal, mut again) = (self.interactive.then(KeyByKey::begin).flatten(), false);
        while let Some((input, options)) = self.show_question(again)? {
            if self.interactive {
                screen::prompt(&mut self.screen, input, options, again).map_err(unwritable)?;
            }
            let line = if terminal.is_some() { self.edit_answer(keyboard) } else { self.wait_for(keyboard) };
            let Some(line) = line? else { break };
            let line = line.trim_start();
            let command =
                if input == Input::Choice { Command::Choose(place_of(line)) } else { Command::Type(line) };
            again = match self.apply(command) {
                Err(Error::Core(
                    CoreError::NoSuchOption { .. } | CoreError::NotANumber | CoreError::BadText,
                )) => true,
                applied => applied.map(|()| false)?,
            };
            if again && terminal.is_some() {
                let number = usize::from(self.kiosk.summary(self.kiosk.sittings())?.answered) + 1;
                self.apply(Command::Enter { number, entry: Entry::Text("") })?;
            } else if again {
                let line: String = printable(line).chars().take(40).collect();
                self.refuse_line(&format!(
                    "is `{line}`, but that question needs {}",
                    screen::wanted(input, options)
                ))?;
            }
        }
        Ok(())
    }

    /// A person can be asked again, and a script cannot.
    pub fn refuse_line(&self, fault: &str) -> Result<()> {
        if self.interactive {
            return Ok(());
        }
        let line = self.lines_read;
        Err(Error::Refused(format!(
            "line {line} of the input {fault}; the same command resumes the exam there"
        )))
    }

    /// Leaves the sitting to be resumed, unless it has just ended.
    pub fn pause(&mut self) -> Result<()> {
        if !self.kiosk.is_asking() {
            return Ok(());
        }
        self.apply(Command::Pause)?;
        Err(Error::Refused("the exam is paused; the same command resumes it".into()))
    }

    /// Returns how the question is answered and its number of options, unless the exam is over.
    fn show_question(&mut self, already_shown: bool) -> Result<Option<(Input, usize)>> {
        let Screen::Question(asking) = self.kiosk.screen()? else { return Ok(None) };
        if !already_shown {
            screen::question(&mut self.screen, &asking).map_err(unwritable)?;
        }
        Ok(Some((asking.input, asking.options.len())))
    }

    /// The next line, unless this part of the exam ends first.
    pub fn wait_for(&mut self, keyboard: &mut Keyboard) -> Result<Option<String>> {
        let was_writing = self.kiosk.is_writing();
        while self.kiosk.is_asking() && self.kiosk.is_writing() == was_writing {
            match keyboard.line() {
                Ok(line) => {
                    self.lines_read += 1;
                    return Ok(Some(line));
                }
                Err(RecvTimeoutError::Timeout) => self.apply(Command::Tick)?,
                Err(RecvTimeoutError::Disconnected) if self.interactive => self.pause()?,
                Err(RecvTimeoutError::Disconnected) => self.apply(Command::End)?,
            }
        }
        Ok(None)
    }

    pub fn show(&mut self, text: &str) -> Result<()> {
        self.screen.write_all(text.as_bytes()).and_then(|()| self.screen.flush()).map_err(unwritable)
    }

    /// Shows how a sitting came out, and its code.
    pub fn export(mut self, sitting: u16) -> Result<String> {
        let code = self.kiosk.result_code(sitting)?.to_string();
        let mut buffer = Vec::new();
        let transcript = read_result(code.as_bytes(), self.bank, self.kiosk.key(), &mut buffer)?;
        let (receipt, summary): (HostReceipt<'_>, _) = (transcript.receipt()?, transcript.summary());
        let report = receipt.report::<{ Drm::MAX_WIDTH }>(self.bank)?;
        screen::report(&mut self.screen, self.bank, &summary, &report, self.kiosk.out_of(), &code)
            .map_err(unwritable)?;
        self.apply(Command::ConfirmExport { sitting, revision: summary.revision })?;
        Ok(code)
    }
}

pub(super) fn unix_time() -> u32 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs().try_into().unwrap_or(0))
}

pub(super) fn unwritable(cause: io::Error) -> Error {
    Error::io(Path::new("standard output"), cause)
}
