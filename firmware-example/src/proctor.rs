//! The proctor's menu.

use thetabox_core::{Command, Error};

use crate::board::stack;
use crate::console::Echo;
use crate::desk::Desk;

const MENU: &str = "  resume        leave this menu
  list          show the sittings
  time MINUTES  add time
  end           end the exam as unfinished
  id N NEW-ID   correct the id of sitting N
  void N        rule that it does not count
  export        print every result code
  erase         delete all, once exported
";

impl Desk<'_, '_> {
    /// Opens the menu to whoever has the unlock code. The clock runs until they have typed it.
    pub fn call_proctor(&mut self) -> Result<(), Error> {
        if self.is_proctor()? { self.menu() } else { Ok(()) }
    }

    #[inline(never)]
    fn is_proctor(&mut self) -> Result<bool, Error> {
        if !self.bank.is_sealed() {
            return Ok(true);
        }
        let Some(code) = &self.ask("Unlock code: ", Echo::Masked)? else { return Ok(false) };
        self.accepted(self.provision.unlock(self.bank, code).map(drop))
    }

    /// Pauses the exam, if one is under way, and takes commands until the proctor lets it go on.
    #[inline(never)]
    pub fn menu(&mut self) -> Result<(), Error> {
        if self.kiosk.is_asking() {
            let paused = self.apply(Command::Pause);
            self.accepted(paused)?;
        }
        self.list()?;
        self.console.print(&[MENU]);
        while let Some(line) = &self.ask("Proctor: ", Echo::Plain)? {
            let (word, rest) = first_word(line);
            let (number, examinee) = first_word(rest);
            let outcome = match (word, number.parse::<u16>()) {
                ("resume", _) => break,
                ("list", _) => self.list(),
                ("time", Ok(minutes)) => self.act(Command::AddTime(60 * u32::from(minutes))),
                ("end", _) if rest.is_empty() => self.act(Command::End),
                ("id", Ok(sitting)) => self.act(Command::CorrectId { sitting, examinee }),
                ("void", Ok(sitting)) => self.act(Command::Void { sitting }),
                ("export", _) => self.export(),
                ("erase", _) if rest.is_empty() => self.act(Command::Erase),
                _ => {
                    self.console.print(&[MENU]);
                    Ok(())
                }
            };
            self.accepted(outcome)?;
        }
        // If the exam was ended or never begun, there is nothing to resume.
        self.apply(Command::Resume)
            .or_else(|error| if error == Error::NoQuestionPending { Ok(()) } else { Err(error) })
    }

    fn act(&mut self, command: Command<'_>) -> Result<(), Error> {
        self.apply(command)?;
        writeln!(self.console, "Done.");
        self.list()
    }

    #[inline(never)]
    fn list(&mut self) -> Result<(), Error> {
        for sitting in (0..self.kiosk.sittings()).map(|index| index + 1) {
            let summary = &self.kiosk.summary(sitting)?;
            let void = if summary.void { "void, " } else { "" };
            let state = match summary {
                _ if summary.open => "under way",
                _ if summary.exported => "exported",
                _ => "NOT exported",
            };
            write!(self.console, "{}. ", u32::from(sitting));
            self.console.print(&[&summary.examinee]);
            write!(self.console, ": {} answered, ", u32::from(summary.answered));
            self.console.print(&[void, state, "\n"]);
        }
        if let Some(seconds) = self.kiosk.seconds_left() {
            writeln!(self.console, "Time left: {}:{:02}", seconds / 60, seconds % 60);
        }
        let room = if self.kiosk.has_room()? { "yes" } else { "NO" };
        let (lost, (peak, size)) = (self.kiosk.lost_records(), stack::peak());
        self.console.print(&["Room for a sitting: ", room]);
        writeln!(self.console, ". Lost records: {lost}. Peak stack: {peak} of {size}.");
        Ok(())
    }

    /// Prints the code of each sitting that is over, and asks whether they have arrived.
    #[inline(never)]
    fn export(&mut self) -> Result<(), Error> {
        let last = self.kiosk.sittings();
        let is_open = last > 0 && self.kiosk.summary(last)?.open;
        let sittings = (0..last - u16::from(is_open)).map(|index| index + 1);
        for sitting in sittings.clone() {
            let printed = self.print_result(sitting);
            if !self.accepted(printed)? && !self.kiosk.summary(sitting)?.exported {
                return Err(Error::NotExported(sitting));
            }
        }
        let reply = self.ask("Type yes if `thetabox collect` has read them all: ", Echo::Plain)?;
        if reply.as_deref() == Some("yes") {
            for sitting in sittings {
                let revision = self.kiosk.summary(sitting)?.revision;
                self.apply(Command::ConfirmExport { sitting, revision })?;
            }
        }
        self.list()
    }
}

fn first_word(line: &str) -> (&str, &str) {
    let line = line.trim();
    line.split_at_checked(line.bytes().take_while(|&byte| byte != b' ').count()).unwrap_or_default()
}
