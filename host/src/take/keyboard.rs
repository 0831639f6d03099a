//! What the examinee types: a line at a time, or in a terminal key by key.

use std::io::{BufRead, ErrorKind};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

/// How long to wait for input before the clock is run.
const TICK: Duration = Duration::from_millis(250);
const ESCAPE: u8 = 0x1b;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Key {
    Character(char),
    /// A letter with Ctrl.
    Control(char),
    Backspace,
    Delete,
    Left,
    Right,
    Up,
    Down,
    Home,
    End,
    Unknown,
}

pub(super) struct Keyboard {
    chunks: Receiver<Vec<u8>>,
    unread: Vec<u8>,
}

impl Keyboard {
    /// Reads on a thread of its own, so that the clock runs while nobody types.
    pub fn new(mut input: impl BufRead + Send + 'static) -> Self {
        let (sender, chunks) = mpsc::sync_channel(0);
        std::thread::spawn(move || {
            loop {
                let chunk = match input.fill_buf() {
                    Err(cause) if cause.kind() == ErrorKind::Interrupted => continue,
                    Ok([]) | Err(_) => return,
                    Ok(chunk) => chunk.to_vec(),
                };
                input.consume(chunk.len());
                if sender.send(chunk).is_err() {
                    return;
                }
            }
        });
        Self { chunks, unread: Vec::new() }
    }

    /// The next line, with its indent.
    pub fn line(&mut self) -> Result<String, RecvTimeoutError> {
        let mut searched = 0;
        let end = loop {
            if let Some(feed) = memchr::memchr(b'\n', &self.unread[searched..]) {
                break searched + feed + 1;
            }
            searched = self.unread.len();
            match self.chunks.recv_timeout(TICK) {
                Ok(chunk) => self.unread.extend(chunk),
                Err(RecvTimeoutError::Disconnected) if searched > 0 => break searched,
                Err(cause) => return Err(cause),
            }
        };
        let line: Vec<u8> = self.unread.drain(..end).collect();
        Ok(String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim_end().to_owned())
    }

    /// The next key.
    pub fn key(&mut self) -> Result<Key, RecvTimeoutError> {
        loop {
            if let Some(key) = self.unread_key() {
                return Ok(key);
            }
            // If nothing follows an escape, it was that key and not the start of a sequence.
            let chunk =
                self.chunks.recv_timeout(TICK).inspect_err(|_| self.unread.retain(|&byte| byte != ESCAPE))?;
            self.unread.extend(chunk);
        }
    }

    /// The keys that have been pressed since the last call.
    pub fn keys(&mut self) -> Result<Vec<Key>, RecvTimeoutError> {
        Ok([self.key()?].into_iter().chain(std::iter::from_fn(|| self.unread_key())).collect())
    }

    fn unread_key(&mut self) -> Option<Key> {
        let (key, length) = first_key(&self.unread)?;
        self.unread.drain(..length);
        Some(key)
    }
}

/// A key and the number of its bytes, as xterm sends them, once they have all come.
fn first_key(bytes: &[u8]) -> Option<(Key, usize)> {
    Some(match *bytes {
        [] | [ESCAPE] => return None,
        [ESCAPE, b'[' | b'O', ref rest @ ..] => {
            let length = 1 + rest.iter().position(|byte| (b'@'..=b'~').contains(byte))?;
            let key = match &rest[..length] {
                [.., b'A'] => Key::Up,
                [.., b'B'] => Key::Down,
                [.., b'C'] => Key::Right,
                [.., b'D'] => Key::Left,
                [.., b'H'] | b"1~" | b"7~" => Key::Home,
                [.., b'F'] | b"4~" | b"8~" => Key::End,
                b"3~" => Key::Delete,
                _ => Key::Unknown,
            };
            (key, 2 + length)
        }
        [b'\r' | b'\n', ..] => (Key::Character('\n'), 1),
        [b'\t', ..] => (Key::Character(' '), 1),
        [0x08 | 0x7f, ..] => (Key::Backspace, 1),
        [letter @ 1..=26, ..] => (Key::Control((b'A' - 1 + letter).into()), 1),
        _ => {
            let start = &bytes[..bytes.len().min(4)];
            match start.utf8_chunks().next()?.valid().chars().next() {
                Some(letter) if letter.is_control() => (Key::Unknown, letter.len_utf8()),
                Some(letter) => (Key::Character(letter), letter.len_utf8()),
                None => (Key::Unknown, str::from_utf8(start).err()?.error_len()?),
            }
        }
    })
}

/// While this lasts, the terminal on standard input hands over each key at once, and shows none.
pub(super) struct KeyByKey {
    #[cfg(unix)]
    before: rustix::termios::Termios,
}

#[cfg(unix)]
impl KeyByKey {
    /// None where there is no terminal that can move its cursor.
    pub fn begin() -> Option<Self> {
        use rustix::termios::{
            InputModes, LocalModes, OptionalActions, SpecialCodeIndex, tcgetattr, tcsetattr,
        };
        let before = tcgetattr(std::io::stdin()).ok();
        let before = before.filter(|_| std::env::var_os("TERM").is_none_or(|name| name != "dumb"))?;
        let mut raw = before.clone();
        raw.local_modes -= LocalModes::ICANON | LocalModes::ECHO | LocalModes::ISIG | LocalModes::IEXTEN;
        // Or Ctrl-S, pressed to save, would freeze the screen.
        raw.input_modes -= InputModes::IXON;
        (raw.special_codes[SpecialCodeIndex::VMIN], raw.special_codes[SpecialCodeIndex::VTIME]) = (1, 0);
        tcsetattr(std::io::stdin(), OptionalActions::Now, &raw).ok().map(|()| Self { before })
    }

    /// The terminal's columns and rows.
    pub fn size(&self) -> Option<(usize, usize)> {
        let size = rustix::termios::tcgetwinsize(std::io::stdin()).ok().filter(|size| size.ws_col > 0)?;
        Some((size.ws_col.into(), size.ws_row.into()))
    }
}

#[cfg(unix)]
impl Drop for KeyByKey {
    /// What is typed after the time has run out must not reach the shell.
    fn drop(&mut self) {
        rustix::termios::tcsetattr(std::io::stdin(), rustix::termios::OptionalActions::Flush, &self.before)
            .ok();
    }
}

#[cfg(not(unix))]
impl KeyByKey {
    pub fn begin() -> Option<Self> {
        None
    }

    pub fn size(&self) -> Option<(usize, usize)> {
        None
    }
}
