//! What the examinee types: a line at a time, or in a terminal key by key.
//!
//! A read gives up after a moment, so that the clock runs while nobody types.

use std::io::{self, BufRead, ErrorKind, IsTerminal};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use crossterm::terminal;

/// How long to wait for input before the clock is run.
const TICK: Duration = Duration::from_millis(250);
/// How long to wait for keys that are already on their way. With no wait at all, crossterm reads none.
const MOMENT: Duration = Duration::from_millis(1);

pub(super) enum Keyboard {
    Lines(Lines),
    Keys(Keys),
}

pub(super) struct Lines {
    chunks: Receiver<Vec<u8>>,
    unread: Vec<u8>,
}

impl Lines {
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
}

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
}

/// While this lasts, the terminal hands over each key at once, shows none, and needs `\r\n` to end a line.
pub(super) struct Keys {
    /// The keys that are down, where the terminal reports releases.
    held: Vec<KeyCode>,
}

impl Keys {
    /// None where standard input is no terminal that can move its cursor.
    pub fn begin() -> Option<Self> {
        #[cfg(windows)]
        let can_draw = crossterm::ansi_support::supports_ansi();
        #[cfg(not(windows))]
        let can_draw = std::env::var_os("TERM").is_none_or(|name| name != "dumb");
        (can_draw && io::stdin().is_terminal()).then(terminal::enable_raw_mode)?.ok()?;
        Some(Self { held: Vec::new() })
    }

    /// The next key.
    pub fn key(&mut self) -> Result<Key, RecvTimeoutError> {
        self.key_within(TICK)
    }

    /// The keys that have been pressed since the last call.
    pub fn keys(&mut self) -> Result<Vec<Key>, RecvTimeoutError> {
        Ok([self.key()?].into_iter().chain(std::iter::from_fn(|| self.key_within(MOMENT).ok())).collect())
    }

    fn key_within(&mut self, patience: Duration) -> Result<Key, RecvTimeoutError> {
        // A terminal that has been closed gives neither a key nor an error.
        while io::stdin().is_terminal() {
            match event::poll(patience).and_then(|is_ready| is_ready.then(event::read).transpose()) {
                Ok(None) => return Err(RecvTimeoutError::Timeout),
                Ok(Some(Event::Key(event)))
                    if self.types(event)
                        && let Some(key) = Key::of(event) =>
                {
                    return Ok(key);
                }
                Ok(Some(_)) => {}
                Err(_) => break,
            }
        }
        Err(RecvTimeoutError::Disconnected)
    }

    /// Windows reports a letter that is typed by its Alt code as the release of a key that was never pressed.
    fn types(&mut self, event: KeyEvent) -> bool {
        let KeyCode::Char(letter) = event.code else { return !event.is_release() };
        let code = KeyCode::Char(letter.to_lowercase().next().unwrap_or(letter));
        let was_held = self.held.contains(&code);
        self.held.retain(|&held| held != code);
        self.held.extend((cfg!(windows) && !event.is_release()).then_some(code));
        !event.is_release() || !(was_held || letter.is_ascii())
    }
}

impl Drop for Keys {
    fn drop(&mut self) {
        // What is typed after the time has run out must not reach the shell.
        while self.key_within(MOMENT).is_ok() {}
        terminal::disable_raw_mode().ok();
    }
}

impl Key {
    fn of(KeyEvent { code, modifiers, .. }: KeyEvent) -> Option<Self> {
        // Windows reports AltGr, which types letters such as € and @, as Ctrl with Alt.
        let is_control = modifiers.contains(KeyModifiers::CONTROL) && !modifiers.contains(KeyModifiers::ALT);
        Some(match code {
            KeyCode::Char(letter) if is_control => match letter.to_ascii_uppercase() {
                'J' => Self::Character('\n'),
                'H' => Self::Backspace,
                letter => Self::Control(letter),
            },
            KeyCode::Char(letter) if !letter.is_control() => Self::Character(letter),
            KeyCode::Enter => Self::Character('\n'),
            KeyCode::Tab => Self::Character(' '),
            KeyCode::Backspace => Self::Backspace,
            KeyCode::Delete => Self::Delete,
            KeyCode::Left => Self::Left,
            KeyCode::Right => Self::Right,
            KeyCode::Up => Self::Up,
            KeyCode::Down => Self::Down,
            KeyCode::Home => Self::Home,
            KeyCode::End => Self::End,
            _ => return None,
        })
    }
}
