//! The written part: key by key in a terminal, and otherwise a line for each answer.

use std::io::Write;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

use thetabox_core::{Command, Error as CoreError, Screen};

use super::desk::Desk;
use super::editor::Editor;
use super::error::Result;
use super::free_form::Move;
use super::keyboard::{Key, Keyboard, Keys, Lines};
use super::{Error, screen};

/// A power cut costs an examinee no more typing than this, and a tick.
const SAVE_EVERY: Duration = Duration::from_secs(1);
const USUAL_SIZE: (u16, u16) = (80, 24);
/// The rows that the heading and the foot take.
const MARGINS: usize = 5;
/// The terminal's second screen, which leaves no answer for the next examinee to scroll back to.
const ENTER_PAGE: &str = "\x1b[?1049h";
const LEAVE_PAGE: &str = "\x1b[2J\x1b[?1049l\n";

const WRITING_KEYS: &str = "Ctrl-N next question   Ctrl-P previous   Ctrl-D hand in";

/// The written question on the screen.
struct Page {
    place: u8,
    heading: String,
    editor: Editor,
    keys: &'static str,
    /// What handing in now would leave unanswered, if the examinee is being asked whether they mean to.
    doubt: Option<String>,
}

impl<W: Write> Desk<'_, W> {
    /// Asks the written questions until they are handed in or the time is up.
    pub(super) fn write(&mut self, keyboard: &mut Keyboard) -> Result<()> {
        if !self.kiosk.is_writing() {
            return Ok(());
        }
        let keys = match keyboard {
            Keyboard::Keys(keys) => keys,
            Keyboard::Lines(lines) => return self.write_by_line(lines),
        };
        self.show(ENTER_PAGE)?;
        let step = self.write_by_key(keys);
        let left = self.show(LEAVE_PAGE);
        step?.map_or(left, |step| self.make_move(step, keys))
    }

    /// Returns the move that left the question, in a free form.
    fn write_by_key(&mut self, keys: &mut Keys) -> Result<Option<Move>> {
        let (mut saved, mut drawn) = (Instant::now(), String::new());
        let Some(mut page) = self.page()? else { return Ok(None) };
        while self.kiosk.is_asking() {
            let (columns, rows) =
                crossterm::terminal::size().ok().filter(|size| size.0 > 0).unwrap_or(USUAL_SIZE);
            let (columns, rows) = (columns.into(), rows.into());
            let frame = page.frame(self.kiosk.seconds_left(), columns, rows);
            if frame != drawn {
                self.show(&frame)?;
                drawn = frame;
            }
            let pressed = match keys.keys() {
                Err(RecvTimeoutError::Disconnected) => vec![Key::Control('C')],
                keys => keys.unwrap_or_default(),
            };
            for key in pressed {
                if let Some(step) = self.move_of(key) {
                    return self.save(&page).map(|()| Some(step));
                }
                self.press(&mut page, key, columns)?;
            }
            // Save at every tick of the last seconds, since any of them may end the exam.
            if saved.elapsed() >= SAVE_EVERY || self.kiosk.seconds_left().is_some_and(|left| left <= 2) {
                self.save(&page)?;
                saved = Instant::now();
            }
        }
        Ok(None)
    }

    fn press(&mut self, page: &mut Page, key: Key, columns: usize) -> Result<()> {
        let (last, was_asked) = (self.bank.written_questions() - 1, page.doubt.take().is_some());
        let command = match key {
            Key::Control('C') => return self.save(page).and_then(|()| self.pause()),
            Key::Character('y' | 'Y' | 'ｙ' | 'Ｙ') if was_asked => Command::HandIn,
            _ if was_asked => return Ok(()),
            Key::Control('N') => Command::Turn(last.min(page.place + 1)),
            Key::Control('P') => Command::Turn(page.place.saturating_sub(1)),
            Key::Control('D') => {
                self.save(page)?;
                page.doubt = self.doubt()?;
                return Ok(());
            }
            _ => {
                page.editor.press(key, columns);
                return Ok(());
            }
        };
        self.save(page)?;
        self.apply_while_asking(command)?;
        if let Some(next) = self.page()? {
            *page = next;
        }
        Ok(())
    }

    /// An answer is one line, in which `\n` is a line break. A script's last answer hands them all in.
    fn write_by_line(&mut self, lines: &mut Lines) -> Result<()> {
        while let Some(Page { place, heading, editor, .. }) = self.page()? {
            let time = screen::time_left(self.kiosk.seconds_left());
            self.show(&format!("\n{heading}{time}\n{}\n", editor.question))?;
            if self.interactive {
                let kept = if editor.text.is_empty() { "" } else { "\nAn empty line keeps it." };
                self.show(&format!("{}{kept}\nYour answer, on one line: ", editor.text))?;
            }
            let Some(line) = self.wait_for(lines)? else { break };
            let text = &if line.is_empty() { editor.text } else { unescaped(&line) };
            match self.apply(Command::Write { place, text }) {
                Err(Error::Core(CoreError::TooLong { limit })) => {
                    let fault = format!("has {} characters, and the limit is {limit}", text.chars().count());
                    self.refuse_line(&fault)?;
                    self.show(&format!("That {fault}.\n"))?;
                    continue;
                }
                written => written?,
            }
            let command = if place + 1 < self.bank.written_questions() {
                Command::Turn(place + 1)
            } else if self.interactive && !self.is_sure(lines)? {
                Command::Turn(0)
            } else {
                Command::HandIn
            };
            self.apply_while_asking(command)?;
        }
        Ok(())
    }

    fn is_sure(&mut self, lines: &mut Lines) -> Result<bool> {
        let Some(doubt) = self.doubt()? else { return Ok(true) };
        self.show(&format!("\n{doubt} Type y to hand in, or press Enter to look through your answers: "))?;
        Ok(self.wait_for(lines)?.is_some_and(|line| line.trim_start().starts_with(['y', 'Y', 'ｙ', 'Ｙ'])))
    }

    fn doubt(&mut self) -> Result<Option<String>> {
        let Screen::Writing(writing) = self.kiosk.screen()? else { return Ok(None) };
        Ok(Some(screen::handing_in(&writing)))
    }

    fn page(&mut self) -> Result<Option<Page>> {
        let shortfall = screen::shortfall(self.bank, &self.kiosk.summary(self.kiosk.sittings())?);
        let (heading, count) = (self.listed_heading(), self.bank.written_questions());
        let Screen::Writing(writing) = self.kiosk.screen()? else { return Ok(None) };
        let heading = heading.unwrap_or_else(|| format!("Written question {} of {count}", writing.place + 1));
        let (question, answer) = (screen::plain(writing.question.text), screen::plain(writing.answer));
        let note = shortfall.filter(|_| writing.place == 0).map(|note| note + "\n\n").unwrap_or_default();
        Ok(Some(Page {
            place: writing.place,
            heading: screen::written_heading(&heading, &writing),
            keys: if self.is_free { screen::MOVING_KEYS } else { WRITING_KEYS },
            editor: Editor::new(note + &question.replace('\t', " "), answer, writing.limit.into()),
            doubt: None,
        }))
    }

    fn save(&mut self, page: &Page) -> Result<()> {
        self.apply_while_asking(Command::Write { place: page.place, text: &page.editor.text })
    }
}

impl Page {
    /// What draws the whole screen. Each row is overwritten and not cleared first, so that nothing flickers.
    fn frame(&mut self, seconds_left: Option<u32>, columns: usize, rows: usize) -> String {
        let (height, count) =
            (rows.saturating_sub(MARGINS).max(1), (self.editor.length(), self.editor.limit));
        let foot = match &self.doubt {
            Some(doubt) => [doubt.clone(), "Press Y to hand in, or any other key to go on writing.".into()],
            None => {
                [format!("{} of {} characters. It is saved as you type.", count.0, count.1), self.keys.into()]
            }
        };
        let heading = format!("\x1b[1m{}{}\x1b[m", self.heading, screen::time_left(seconds_left));
        let (mut body, (row, column)) = self.editor.view(columns, height);
        body.resize(height + 1, "");
        let lines = [&*heading, ""].into_iter().chain(body).chain(foot.iter().map(String::as_str));
        // With wrapping off, a heading that is too wide cannot push the rest down.
        let lines = lines.collect::<Vec<_>>().join("\x1b[K\n");
        format!("\x1b[?7l\x1b[H{lines}\x1b[J\x1b[?7h\x1b[{};{}H", row + 3, column + 1)
    }
}

fn unescaped(line: &str) -> String {
    line.split("\\\\").map(|part| part.replace("\\n", "\n")).collect::<Vec<_>>().join("\\")
}
