//! An answer to a scored question, typed key by key, so that what is on the screen is saved before Enter is pressed.

use std::io::Write;
use std::sync::mpsc::RecvTimeoutError;

use thetabox_core::{Command, Entry, Input, Screen};
use unicode_width::UnicodeWidthStr;

use super::desk::Desk;
use super::error::Result;
use super::keyboard::{Key, Keys};
use super::parts::Layout;
use super::screen::{self, place_of};

impl<W: Write> Desk<'_, W> {
    /// The line, which starts as what was last saved, unless the question leaves the screen first.
    pub(super) fn edit_answer(&mut self, keys: &mut Keys, parts: Option<&Layout>) -> Result<Option<String>> {
        let (number, input, options, mut line) = match self.kiosk.screen()? {
            Screen::Question(asking) => {
                let saved = asking.entry.map_or_else(String::new, |entry| match entry {
                    Entry::Choice(place) => screen::letter(place.into()).into(),
                    Entry::Text(text) => screen::plain(&parts.map_or(text.into(), |parts| parts.line(text))),
                });
                (asking.number, asking.input, asking.options.len(), saved)
            }
            _ => return Ok(None),
        };
        self.show(&line)?;
        while self.kiosk.is_asking() && !self.kiosk.is_writing() {
            let before = line.clone();
            match keys.key() {
                Ok(Key::Character('\n')) => return self.show("\n").map(|()| Some(line)),
                Ok(Key::Character(letter)) => line.push(letter),
                Ok(Key::Backspace) => _ = line.pop(),
                Ok(Key::Control('U')) => line.clear(),
                Ok(Key::Control('C' | 'D')) | Err(RecvTimeoutError::Disconnected) => self.pause()?,
                Ok(_) | Err(RecvTimeoutError::Timeout) => {}
            }
            if line == before {
                self.apply(Command::Tick)?;
                continue;
            }
            let place = place_of(line.trim());
            let is_choice = input == Input::Choice && usize::from(place) < options;
            let reply = parts.map_or(line.clone(), |parts| parts.reply(&line));
            let entry = if is_choice { Entry::Choice(place) } else { Entry::Text(&reply) };
            self.apply(Command::Enter { number, entry })?;
            match line.strip_prefix(&before) {
                Some(added) => self.show(added)?,
                None => self.show(&"\x08 \x08".repeat(before.width().saturating_sub(line.width())))?,
            }
        }
        Ok(None)
    }
}
