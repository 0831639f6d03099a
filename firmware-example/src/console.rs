//! Text on a serial terminal: output that cannot drive the terminal, and a line editor.

use core::fmt;

use heapless::{String, Vec};

use crate::board::Board;

/// The longest line that can be typed, in bytes.
pub const LINE_BYTES: usize = 64;

/// Why no line was read.
pub enum NoLine {
    /// It was longer than [`LINE_BYTES`], or was not UTF-8.
    Unreadable,
    /// The deadline came first.
    TimeUp,
}

/// A board's serial port, for `write!` and [`read_line`](Self::read_line), and the time spent at it.
pub struct Console<B> {
    /// The board.
    pub board: B,
    keys: Keys,
    last_reading: u32,
    microseconds: u64,
}

impl<B: Board> Console<B> {
    /// Takes over the board's serial port.
    pub fn new(mut board: B) -> Self {
        Self { last_reading: board.microseconds(), microseconds: 0, keys: Keys::default(), board }
    }

    /// Microseconds since [`new`](Self::new). Waiting for a line reads the clock often enough to see each wrap.
    pub fn now(&mut self) -> u64 {
        let reading = self.board.microseconds();
        self.microseconds += u64::from(reading.wrapping_sub(self.last_reading));
        self.last_reading = reading;
        self.microseconds
    }

    /// What `write!` calls. A serial port cannot fail, so there is no result to check.
    pub fn write_fmt(&mut self, text: fmt::Arguments<'_>) {
        let _ = fmt::write(self, text);
    }

    /// Reads and echoes a line, unless [`now`](Self::now) reaches `deadline` first.
    pub fn read_line(&mut self, deadline: Option<u64>) -> Result<String<LINE_BYTES>, NoLine> {
        let (mut line, mut intact) = (String::new(), true);
        let ended = loop {
            let now = self.now();
            if deadline.is_some_and(|deadline| now >= deadline) {
                break Err(NoLine::TimeUp);
            }
            let Some(byte) = self.board.receive() else {
                self.board.sleep();
                continue;
            };
            match self.keys.decode(byte) {
                Some(Key::Enter) => break if intact { Ok(line) } else { Err(NoLine::Unreadable) },
                Some(Key::Backspace) if line.pop().is_some() => self.send(b"\x08 \x08"),
                Some(Key::Character(character)) if line.push(character).is_ok() => self.show(character),
                Some(Key::Character(_) | Key::Garbled) => intact = false,
                Some(Key::Backspace) | None => {}
            }
        };
        self.show('\n');
        ended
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

impl<B: Board> fmt::Write for Console<B> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.chars().for_each(|character| self.show(character));
        Ok(())
    }
}

enum Key {
    Character(char),
    Backspace,
    Enter,
    Garbled,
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
