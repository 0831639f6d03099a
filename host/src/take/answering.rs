//! The questions that the kiosk scores. In a terminal an answer is saved key by key, before Enter is pressed.

use std::io::Write;
use std::sync::mpsc::RecvTimeoutError;

use thetabox_core::{Command, Entry, Error as CoreError, Input, Screen};
use thetabox_files::text::printable;
use unicode_width::UnicodeWidthStr;

use super::desk::{Desk, written};
use super::error::{Error, Result};
use super::free_form::Move;
use super::keyboard::{Key, Keyboard, Keys};
use super::parts::{self, Layout};
use super::screen::{self, place_of};

/// The question on the screen, kept once its wording has left the kiosk's buffer.
struct Shown {
    number: usize,
    input: Input,
    options: usize,
    parts: Option<Layout>,
    /// The line that gives its saved entry.
    saved: String,
}

enum Typed {
    Line(String),
    Move(Move),
    /// The question left the screen first.
    Nothing,
}

/// What has become of the question since it was written out.
#[derive(Clone, Copy, PartialEq)]
enum Since {
    Left,
    Refused,
    Checked,
}

impl<W: Write> Desk<'_, W> {
    /// Asks until the exam is over, or a written question is due.
    pub(super) fn ask(&mut self, keyboard: &mut Keyboard) -> Result<()> {
        let mut since = Since::Left;
        while let Some(shown) = self.show_question(since == Since::Left)? {
            let is_final = self.kiosk.is_final();
            if is_final {
                let feedback = self.kiosk.feedback()?;
                self.show(&screen::final_answer(&shown.saved, feedback.as_ref(), self.interactive))?;
            } else if self.interactive {
                self.show(&shown.prompt(since == Since::Refused)?)?;
            }
            let typed = match keyboard {
                Keyboard::Keys(keys) => self.edit_answer(keys, &shown, is_final)?,
                Keyboard::Lines(_) if is_final && !self.interactive => Typed::Line(String::new()),
                Keyboard::Lines(lines) => self.wait_for(lines)?.map_or(Typed::Nothing, Typed::Line),
            };
            since = match (typed, &mut *keyboard) {
                (Typed::Move(step), Keyboard::Keys(keys)) => {
                    self.make_move(step, keys).map(|()| Since::Left)?
                }
                (Typed::Line(line), _) => self.take_line(&shown, line.trim_start(), keyboard)?,
                _ => break,
            };
        }
        Ok(())
    }

    /// Nothing is shown once the exam is over.
    fn show_question(&mut self, is_new: bool) -> Result<Option<Shown>> {
        let heading = self.listed_heading();
        let Screen::Question(asking) = self.kiosk.screen()? else { return Ok(None) };
        let heading = heading.unwrap_or_else(|| format!("Question {}", asking.number));
        let text = written(|out| screen::question(out, self.bank, &heading, &asking))?;
        let (number, input, options) = (asking.number, asking.input, asking.options.len());
        let entry = asking.entry.map_or_else(String::new, |entry| match entry {
            Entry::Choice(place) => screen::letter(place.into()).into(),
            Entry::Text(text) => text.into(),
        });
        drop(asking);
        let (parts, listing) =
            self.kiosk.parts()?.map(|shown| (Layout::of(&shown), parts::listing(&shown))).unzip();
        if is_new {
            self.show(&(text + &listing.unwrap_or_default()))?;
        }
        let saved = screen::plain(&parts.as_ref().map_or(entry.clone(), |parts| parts.line(&entry)));
        Ok(Some(Shown { number, input, options, parts, saved }))
    }

    /// The line starts as what was last saved.
    fn edit_answer(&mut self, keys: &mut Keys, shown: &Shown, is_final: bool) -> Result<Typed> {
        let mut line = if is_final { String::new() } else { shown.saved.clone() };
        self.show(&line)?;
        while self.kiosk.is_asking() && !self.kiosk.is_writing() {
            let before = line.clone();
            match keys.key() {
                Ok(key) if let Some(step) = self.move_of(key) => {
                    return self.show("\n").map(|()| Typed::Move(step));
                }
                Ok(Key::Character('\n')) => return self.show("\n").map(|()| Typed::Line(line)),
                Ok(Key::Character(letter)) if !is_final => line.push(letter),
                Ok(Key::Backspace) => _ = line.pop(),
                Ok(Key::Control('U')) => line.clear(),
                Ok(Key::Control('C' | 'D')) | Err(RecvTimeoutError::Disconnected) => self.pause()?,
                Ok(_) | Err(RecvTimeoutError::Timeout) => {}
            }
            if line == before {
                self.apply(Command::Tick)?;
                continue;
            }
            self.enter(shown, &line)?;
            match line.strip_prefix(&before) {
                Some(added) => self.show(added)?,
                None => self.show(&"\x08 \x08".repeat(before.width().saturating_sub(line.width())))?,
            }
        }
        Ok(Typed::Nothing)
    }

    fn enter(&mut self, shown: &Shown, line: &str) -> Result<()> {
        let (place, reply) = (place_of(line.trim()), shown.reply(line));
        let is_choice = shown.input == Input::Choice && usize::from(place) < shown.options;
        let entry = if is_choice { Entry::Choice(place) } else { Entry::Text(&reply) };
        self.apply(Command::Enter { number: shown.number, entry })
    }

    fn take_line(&mut self, shown: &Shown, line: &str, keyboard: &mut Keyboard) -> Result<Since> {
        match self.confirm(shown, line, keyboard) {
            Err(Error::Core(
                CoreError::NoSuchOption { .. }
                | CoreError::NotANumber
                | CoreError::BadText
                | CoreError::NotEveryPart { .. }
                | CoreError::TooManyTicked { .. },
            )) => {}
            confirmed => return confirmed,
        }
        // A free form keeps the line to be put right, since it may be an earlier answer with one slip.
        if self.is_raw && !self.is_free {
            self.enter(shown, "")?;
        } else if !self.is_raw {
            let line: String = printable(line).chars().take(40).collect();
            self.refuse_line(&format!("is `{line}`, but that question needs {}", shown.wanted()))?;
        }
        Ok(Since::Refused)
    }

    fn confirm(&mut self, shown: &Shown, line: &str, keyboard: &mut Keyboard) -> Result<Since> {
        if self.bank.is_practice() && !shown.reply(line).trim().is_empty() && !self.kiosk.is_final() {
            self.enter(shown, line)?;
            let is_still_shown = self.kiosk.is_asking() && !self.kiosk.is_writing();
            return self
                .apply(if is_still_shown { Command::Check } else { Command::Tick })
                .map(|()| Since::Checked);
        }
        match keyboard {
            Keyboard::Keys(keys) if self.is_free => {
                self.kiosk.check_entry()?;
                self.make_move(Move::Next, keys)
            }
            _ if shown.input == Input::Choice => self.apply(Command::Choose(place_of(line))),
            _ => self.apply(Command::Type(&shown.reply(line))),
        }?;
        Ok(Since::Left)
    }
}

impl Shown {
    /// A line as the kiosk takes it.
    fn reply(&self, line: &str) -> String {
        self.parts.as_ref().map_or(line.into(), |parts| parts.reply(line))
    }

    fn wanted(&self) -> String {
        self.parts.as_ref().map_or_else(|| screen::wanted(self.input, self.options), Layout::wanted)
    }

    fn prompt(&self, again: bool) -> Result<String> {
        match self.parts {
            Some(_) => Ok(format!("{} {}: ", if again { "Please type" } else { "Type" }, self.wanted())),
            None => written(|out| screen::prompt(out, self.input, self.options, again)),
        }
    }
}
