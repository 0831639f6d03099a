//! Text on a serial terminal: output that cannot drive the terminal, and a line editor.

use core::fmt;

use heapless::{String, Vec};
use thetabox_core::Error;

use crate::board::{Board, Hardware, LOST};

/// A typed line, with room for a provisioning line. One that is too long, has lost bytes or is not UTF-8 is read as empty.
pub type Line = String<192>;

/// How typing is shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Echo {
    /// As it is.
    Plain,
    /// As stars, so that a secret stays off the screen and out of the terminal's log.
    Masked,
}

/// A board's serial port, for `write!` and [`ask`](Self::ask), and the time spent at it.
pub struct Console {
    /// The board.
    pub board: Hardware,
    keys: Keys,
    /// The board's clock at the last whole millisecond.
    counted_to: u32,
    milliseconds: u64,
}

impl Console {
    /// Takes over the board's serial port.
    pub fn new(mut board: Hardware) -> Self {
        Self { counted_to: board.microseconds(), milliseconds: 0, keys: Keys::default(), board }
    }

    /// Milliseconds since [`new`](Self::new). The board's clock wraps, but waiting for a line reads it often enough.
    pub fn now_ms(&mut self) -> u64 {
        let passed = self.board.microseconds().wrapping_sub(self.counted_to) / 1000;
        self.counted_to = self.counted_to.wrapping_add(passed * 1000);
        self.milliseconds += u64::from(passed);
        self.milliseconds
    }

    /// What `write!` calls. A serial port cannot fail, so there is no result to check.
    ///
    /// Give it numbers as `u32` or `usize`: each other width links 200 bytes more.
    pub fn write_fmt(&mut self, text: fmt::Arguments<'_>) {
        let _ = fmt::write(self, text);
    }

    /// Writes these texts in turn. `write!` would link some 700 bytes of code to pad a `str` or `char`.
    pub fn print(&mut self, texts: &[&str]) {
        for text in texts {
            text.chars().for_each(|character| self.show(character));
        }
    }

    /// Says why something was not done.
    pub fn refuse(&mut self, error: Error) {
        writeln!(self, "Refused: {error}.");
    }

    /// Reads a line.
    pub fn ask(&mut self, prompt: &str, echo: Echo) -> Line {
        self.ask_while(prompt, echo, &mut |_| true).unwrap_or_default()
    }

    /// Reads a line, unless `waiting` returns false first. That is called with the time whenever the line is idle.
    #[inline(never)]
    pub fn ask_while(
        &mut self,
        prompt: &str,
        echo: Echo,
        waiting: &mut dyn FnMut(u64) -> bool,
    ) -> Option<Line> {
        self.print(&[prompt]);
        let (mut line, mut intact, mut warned) = (Line::new(), true, false);
        let entered = loop {
            let Some(byte) = self.board.receive() else {
                if !waiting(self.now_ms()) {
                    break false;
                }
                self.board.sleep();
                continue;
            };
            match self.keys.decode(byte) {
                Some(Key::Enter) => break true,
                Some(Key::Backspace) if line.pop().is_some() => self.send(b"\x08 \x08"),
                Some(Key::Character(character)) if line.push(character).is_ok() => {
                    self.show(if echo == Echo::Masked { '*' } else { character });
                }
                Some(Key::Lost) if !warned => {
                    self.print(&["\nSome input was lost. Press Enter, and type the line again.\n"]);
                    (intact, warned) = (false, true);
                }
                Some(Key::Character(_) | Key::Garbled | Key::Lost) => intact = false,
                Some(Key::Backspace) | None => {}
            }
        };
        self.show('\n');
        if !intact {
            line.clear();
        }
        entered.then_some(line)
    }

    fn show(&mut self, character: char) {
        match character {
            '\n' => self.send(b"\r\n"),
            '\r' => {}
            '\t' => self.send(b" "),
            _ if character.is_control() => self.send("\u{FFFD}".as_bytes()),
            _ => self.send(character.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }

    fn send(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.board.send(byte));
    }
}

impl fmt::Write for Console {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.print(&[text]);
        Ok(())
    }
}

enum Key {
    Character(char),
    Backspace,
    Enter,
    Garbled,
    Lost,
}

/// Turns a terminal's bytes into keys. Enter is CR, LF or both; arrows and other escape sequences are dropped.
#[derive(Default)]
struct Keys {
    previous: u8,
    in_sequence: bool,
    unfinished: Vec<u8, 4>,
}

impl Keys {
    fn decode(&mut self, byte: u8) -> Option<Key> {
        const ESCAPE: u8 = 0x1B;
        let previous = core::mem::replace(&mut self.previous, byte);
        let in_sequence = core::mem::take(&mut self.in_sequence);
        match byte {
            LOST => Some(Key::Lost),
            b'\n' if previous == b'\r' => None,
            b'\r' | b'\n' => {
                self.unfinished.clear();
                Some(Key::Enter)
            }
            b'[' | b'O' if previous == ESCAPE => {
                self.in_sequence = true;
                None
            }
            _ if in_sequence => {
                self.in_sequence = byte < b'@';
                None
            }
            0x08 | 0x7F => Some(Key::Backspace),
            _ => self.decode_utf8(byte),
        }
    }

    fn decode_utf8(&mut self, byte: u8) -> Option<Key> {
        // Four bytes are always a character or an error, so there is room.
        let _ = self.unfinished.push(byte);
        let key = match core::str::from_utf8(&self.unfinished) {
            Ok(text) => text.chars().find(|character| !character.is_control()).map(Key::Character),
            Err(error) if error.error_len().is_none() => return None,
            Err(_) => Some(Key::Garbled),
        };
        self.unfinished.clear();
        key
    }
}
