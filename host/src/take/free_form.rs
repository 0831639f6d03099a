//! A free form in a terminal: keys move among the questions, and a review comes before handing in.

use std::io::Write;
use std::sync::mpsc::RecvTimeoutError;

use thetabox_core::{Command, Completion, Listed};
use unicode_normalization::UnicodeNormalization;

use super::desk::Desk;
use super::error::Result;
use super::keyboard::{Key, Keys};

/// What the examinee does on leaving a question.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Move {
    Next,
    Previous,
    Flag,
    Review,
}

impl<W: Write> Desk<'_, W> {
    /// What `key` does, if the examinee is moving freely.
    pub(super) fn move_of(&self, key: Key) -> Option<Move> {
        match key {
            _ if !self.is_free => None,
            Key::Control('N') => Some(Move::Next),
            Key::Control('P') => Some(Move::Previous),
            Key::Control('F') => Some(Move::Flag),
            Key::Control('D') => Some(Move::Review),
            _ => None,
        }
    }

    /// How a free form's question is headed, such as `Question 3 of 12, flagged`.
    pub(super) fn listed_heading(&mut self) -> Option<String> {
        let list = self.is_free.then(|| self.kiosk.list())?;
        let shown = list.iter().position(|it| it.is_shown)?;
        let flag = if list[shown].is_flagged { ", flagged" } else { "" };
        Some(format!("Question {} of {}{flag}", shown + 1, list.len()))
    }

    pub(super) fn make_move(&mut self, step: Move, keys: &mut Keys) -> Result<()> {
        let list = self.kiosk.list();
        let Some(shown) = list.iter().position(|it| it.is_shown) else { return Ok(()) };
        let Listed { place, is_flagged, .. } = list[shown];
        let command = match step {
            Move::Next if shown + 1 < list.len() => Command::Visit(list[shown + 1].place),
            Move::Previous => Command::Visit(list[shown.saturating_sub(1)].place),
            Move::Flag => Command::Flag { place, is_on: !is_flagged },
            Move::Next | Move::Review => self.review(&list, keys)?,
        };
        self.apply_while_asking(command)
    }

    /// Says what is unanswered, and asks where to go.
    fn review(&mut self, list: &[Listed], keys: &mut Keys) -> Result<Command<'static>> {
        self.show(&format!(
            "\n{}Once you hand in, nothing can be changed.\nType a question's number to go to it, or y to hand in, and press Enter: ",
            standing(list)
        ))?;
        let mut line = String::new();
        while self.kiosk.is_asking() {
            match keys.key() {
                Ok(Key::Character('\n')) => break,
                Ok(Key::Character(letter)) if letter.is_alphanumeric() => {
                    let plain: String = letter.nfkc().filter(char::is_ascii).collect();
                    self.show(&plain)?;
                    line += &plain;
                }
                Ok(Key::Backspace) if line.pop().is_some() => self.show("\x08 \x08")?,
                Ok(Key::Control('C')) | Err(RecvTimeoutError::Disconnected) => self.pause()?,
                _ => {}
            }
            self.apply(Command::Tick)?;
        }
        self.show("\n")?;
        let numbered = line.parse::<usize>().ok().and_then(|number| list.get(number.checked_sub(1)?));
        Ok(match &*line.to_lowercase() {
            "y" | "yes" => Command::HandIn,
            _ => numbered.map_or(Command::Tick, |it| Command::Visit(it.place)),
        })
    }
}

/// A line for each kind of question that may want another look.
fn standing(list: &[Listed]) -> String {
    let line = |label: &str, applies: fn(&Listed) -> bool| {
        let numbers: Vec<_> =
            (1_usize..).zip(list).filter(|(_, it)| applies(it)).map(|(it, _)| it.to_string()).collect();
        if numbers.is_empty() { String::new() } else { format!("{label}: {}.\n", numbers.join(", ")) }
    };
    line("No answer yet", |it| it.completion == Completion::Blank)
        + &line("Incomplete", |it| it.completion == Completion::Incomplete)
        + &line("Flagged", |it| it.is_flagged)
}
