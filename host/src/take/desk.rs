//! Connects a kiosk to lines of input, a screen and the clock.

use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Instant, SystemTime};

use thetabox_core::{Bank, Command, Place, Summary};
use thetabox_office::capacity::{HostKiosk, HostReceipt};
use thetabox_office::results::read_result;
use thetabox_stats::model::Drm;

use super::Error;
use super::error::Result;
use super::journal::FileStore;
use super::keyboard::{Keyboard, Lines};
use super::screen;

pub(super) struct Desk<'a, W> {
    pub bank: &'a Bank<'a>,
    pub kiosk: HostKiosk<'a, FileStore>,
    pub screen: W,
    pub interactive: bool,
    opened: Instant,
    lines_read: usize,
    /// Whether the terminal is handing over single keys, and so needs `\r\n` to end a line.
    pub is_raw: bool,
    /// Whether keys move among the questions. With only lines to read, a free form is given forward.
    pub is_free: bool,
}

impl<'a, W: Write> Desk<'a, W> {
    pub fn new(bank: &'a Bank<'a>, kiosk: HostKiosk<'a, FileStore>, screen: W, interactive: bool) -> Self {
        Self {
            bank,
            kiosk,
            screen,
            interactive,
            opened: Instant::now(),
            lines_read: 0,
            is_raw: false,
            is_free: false,
        }
    }

    pub fn apply(&mut self, command: Command<'_>) -> Result<()> {
        let now = self.opened.elapsed().as_millis() as u64;
        self.kiosk.set_unix_time(unix_time());
        self.kiosk.apply(now, command).map_err(|error| self.kiosk.store().explain(error))
    }

    /// Asks questions until the open sitting is over. Whoever opened the kiosk has allowed it to resume.
    pub fn sit(&mut self, sitting: &Summary, mut keyboard: Keyboard) -> Result<()> {
        let resumed = !self.kiosk.is_asking();
        self.is_raw = matches!(keyboard, Keyboard::Keys(_));
        self.is_free = self.is_raw && self.bank.is_free();
        let is_free = self.is_free;
        // A desk that cannot move starts at the first question that is still open, or it would never come back to it.
        let list = self.kiosk.list();
        let mut items = list.iter().filter(|it| matches!(it.place, Place::Item(_)));
        let first =
            if is_free { list.first().filter(|_| !resumed) } else { items.find(|it| !it.is_confirmed) };
        let number = match first.map(|it| it.place) {
            Some(Place::Item(number)) => Some(number),
            _ => (!self.kiosk.is_writing()).then_some(sitting.answered + 1),
        };
        let welcome = screen::Welcome { sitting, resumed, interactive: self.interactive, number, is_free };
        self.show(&written(|out| welcome.write(out, self.bank, self.kiosk.seconds_left()))?)?;
        self.apply(Command::Resume)?;
        if let Some(first) = first.filter(|it| !it.is_shown) {
            self.apply_while_asking(Command::Visit(first.place))?;
        }
        while self.kiosk.is_asking() {
            self.ask(&mut keyboard)?;
            self.write(&mut keyboard)?;
        }
        Ok(())
    }

    /// A person can be asked again, and a script cannot.
    pub fn refuse_line(&self, fault: &str) -> Result<()> {
        if self.interactive {
            return Ok(());
        }
        Err(Error::BadLine { line: self.lines_read, fault: fault.into() })
    }

    /// Leaves the sitting to be resumed, unless it has just ended.
    pub fn pause(&mut self) -> Result<()> {
        if !self.kiosk.is_asking() {
            return Ok(());
        }
        self.apply(Command::Pause)?;
        // A terminal that has been closed takes no line break, and the pause is still what matters.
        self.show(if self.is_raw { "\n" } else { "" }).ok();
        Err(Error::Paused)
    }

    /// The time may have run out at the command before.
    pub fn apply_while_asking(&mut self, command: Command<'_>) -> Result<()> {
        if self.kiosk.is_asking() { self.apply(command) } else { Ok(()) }
    }

    /// The next line, unless this part of the exam ends first.
    pub fn wait_for(&mut self, lines: &mut Lines) -> Result<Option<String>> {
        let was_writing = self.kiosk.is_writing();
        while self.kiosk.is_asking() && self.kiosk.is_writing() == was_writing {
            match lines.line() {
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
        let text = if self.is_raw { &text.replace('\n', "\r\n") } else { text };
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

pub(super) fn written(write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> Result<String> {
    let mut text = Vec::new();
    write(&mut text).map_err(unwritable)?;
    Ok(String::from_utf8_lossy(&text).into())
}

fn unwritable(cause: io::Error) -> Error {
    Error::io(Path::new("standard output"), cause)
}
