//! The examinee's side of the kiosk, from their id to the result code.

use core::convert::Infallible;

use thetabox_core::{Admission, Bank, Command, Error, Input, Provision, Screen, StopReason};

use crate::board::Board;
use crate::capacity::Kiosk;
use crate::console::{Console, Echo, Line};
use crate::fault::Fault;

/// Typed in place of an id or an answer.
const CALL_PROCTOR: &str = "/proctor";

/// An unlocked kiosk and its terminal.
pub struct Desk<'d, 'a> {
    pub console: &'d mut Console,
    pub bank: &'a Bank<'a>,
    pub kiosk: &'d mut Kiosk<'a>,
    pub provision: &'d Provision,
}

/// What the screen waits for.
enum Due {
    Examinee,
    Answer(Input),
    Proctor,
    Export { timed_out: bool },
}

impl Desk<'_, '_> {
    #[inline(never)]
    pub fn serve(&mut self) -> Result<Infallible, Fault> {
        self.console.print(&["For the proctor's menu, type ", CALL_PROCTOR, " as an id or an answer.\n"]);
        loop {
            match self.draw()? {
                Due::Examinee => self.admit()?,
                Due::Answer(input) => self.take_answer(input)?,
                Due::Proctor => self.menu()?,
                Due::Export { timed_out } => {
                    self.print_result(self.kiosk.sittings())?;
                    self.apply(Command::Dismiss)?;
                    if timed_out {
                        // An answer that comes just too late must not become the next examinee's id.
                        self.console.ask("Press Enter: ", Echo::Plain);
                    }
                }
            }
        }
    }

    pub fn apply(&mut self, command: Command<'_>) -> Result<(), Error> {
        self.kiosk.apply(self.console.now_ms(), command)
    }

    /// Reads a line while the exam's clock runs. There is none if the exam ends first.
    pub fn ask(&mut self, prompt: &str, echo: Echo) -> Result<Option<Line>, Error> {
        let (was_asking, mut ticked) = (self.kiosk.is_asking(), Ok(()));
        let line = self.console.ask_while(prompt, echo, &mut |now_ms| {
            ticked = self.kiosk.apply(now_ms, Command::Tick);
            ticked.is_ok() && self.kiosk.is_asking() == was_asking
        });
        ticked.map(|()| line)
    }

    /// Whether a command was carried out. A refusal is printed and the exam goes on; only a storage error is returned.
    pub fn accepted(&mut self, outcome: Result<(), Error>) -> Result<bool, Error> {
        match outcome {
            Err(failure @ Error::Storage(_)) => return Err(failure),
            Err(error) => self.console.refuse(error),
            Ok(()) => {}
        }
        Ok(outcome.is_ok())
    }

    pub fn print_result(&mut self, sitting: u16) -> Result<(), Error> {
        writeln!(self.console, "Result code:\n{}", self.kiosk.result_code(sitting)?);
        Ok(())
    }

    #[inline(never)]
    fn draw(&mut self) -> Result<Due, Error> {
        let console = &mut *self.console;
        Ok(match &self.kiosk.screen()? {
            Screen::Idle => {
                console.print(&["\n", self.bank.title(), "\n"]);
                Due::Examinee
            }
            Screen::Question(asking) => {
                write!(console, "\nQuestion {}", asking.number);
                if let Some(seconds) = asking.seconds_left {
                    write!(console, " ({}:{:02} left)", seconds / 60, seconds % 60);
                }
                console.print(&["\n", asking.text, "\n"]);
                for (place, option) in asking.options.iter().enumerate() {
                    console.print(&["  ", letter(place), ") ", option, "\n"]);
                }
                Due::Answer(asking.input)
            }
            // This firmware leaves out the core's feature `written`, so it has refused such a bank.
            Screen::Writing(_) => return Err(Error::CannotWrite),
            Screen::Held { answered, .. } => {
                writeln!(console, "\nThe exam was interrupted at question {}.", answered + 1);
                Due::Proctor
            }
            Screen::Done { outcome, .. } => {
                let timed_out = outcome.stop_reason == StopReason::Time;
                console.print(&[if timed_out { "\nThe time is up. " } else { "\nThe exam is over. " }]);
                Due::Export { timed_out }
            }
        })
    }

    /// A line from the examinee. There is none if the screen has to be drawn again.
    fn ask_examinee(&mut self, prompt: &str) -> Result<Option<Line>, Error> {
        let line = self.ask(prompt, Echo::Plain)?;
        if line.as_deref() == Some(CALL_PROCTOR) { self.call_proctor().map(|()| None) } else { Ok(line) }
    }

    #[inline(never)]
    fn admit(&mut self) -> Result<(), Fault> {
        let Some(examinee) = &self.ask_examinee("Examinee id: ")? else { return Ok(()) };
        let mut entropy = self.provision.entropy;
        let fresh = self.console.board.random().ok_or(Fault::NoRandomness)?;
        entropy[..fresh.len()].copy_from_slice(&fresh);
        let started =
            self.apply(Command::Start(Admission { examinee, entropy: &entropy, ..Admission::default() }));
        self.accepted(started)?;
        Ok(())
    }

    #[inline(never)]
    fn take_answer(&mut self, input: Input) -> Result<(), Error> {
        let prompt = match input {
            Input::Choice => "Answer: ",
            Input::Number => "Answer (a number): ",
            Input::Text | Input::Parts => "Answer (in words): ",
        };
        while let Some(line) = &self.ask_examinee(prompt)? {
            let command =
                if input == Input::Choice { Command::Choose(place_of(line)) } else { Command::Type(line) };
            match self.apply(command) {
                Err(Error::NoSuchOption { options }) => {
                    self.console.print(&[
                        "Type one letter from A to ",
                        letter(options - 1),
                        ", then Enter.\n",
                    ]);
                }
                answered if self.accepted(answered)? => break,
                _ => {}
            }
        }
        Ok(())
    }
}

/// A question has at most ten options.
fn letter(place: usize) -> &'static str {
    "ABCDEFGHIJ".get(place..=place).unwrap_or_default()
}

/// The place of the option that a line names, or one that no question has.
fn place_of(line: &str) -> u8 {
    match line.trim().as_bytes() {
        [letter] => letter.to_ascii_uppercase().wrapping_sub(b'A'),
        _ => u8::MAX,
    }
}
