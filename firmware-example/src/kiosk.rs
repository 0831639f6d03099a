//! One sitting, from the examinee's id to the result code.

use heapless::{String, Vec};
use thetabox_core::{
    Admission, Asking, Bank, Command, Error, Kiosk, Need, Screen, StopReason, Store, words_for_items,
};

use crate::board::Board;
use crate::console::{Console, LINE_BYTES, NoLine};

const MAX_QUESTIONS: usize = 100;
const MAX_ITEMS: usize = 2048;
const MAX_NETWORK_WIDTH: usize = 64;
const WORKSPACE_BYTES: usize = 2048;
/// In the console's microseconds.
const SECOND: u64 = 1_000_000;

/// A session with this firmware's capacities.
pub type Session<'a> =
    thetabox_core::Session<'a, MAX_QUESTIONS, { words_for_items(MAX_ITEMS) }, MAX_NETWORK_WIDTH>;

/// Why the kiosk cannot go on.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum Fault {
    #[error(transparent)]
    Core(#[from] Error),
    #[error("there is no bank in flash; write one to the bank's partition")]
    NoBank,
    #[error("the bank has no wording for its {items} items; pack it again with --items")]
    NoWording { items: usize },
    #[error("the random source has failed, so the sitting can have no id")]
    NoRandomness,
}

/// Opens a bank and checks that this kiosk can give it, before anyone sits down.
#[inline(never)]
pub fn open(bytes: &[u8]) -> Result<Bank<'_>, Fault> {
    let bank = Bank::open(bytes)?;
    Session::check(&bank)?;
    if bank.has_wording() { Ok(bank) } else { Err(Fault::NoWording { items: bank.items().len() }) }
}

/// One sitting's records, each after its length, in RAM.
struct Records(Vec<u8, { 36 * MAX_QUESTIONS + 200 }>);

impl Store for Records {
    fn append(&mut self, record: &[u8]) -> Result<(), Error> {
        self.0.push(record.len() as u8).map_err(|_| Error::Storage)?;
        self.0.extend_from_slice(record).map_err(|_| Error::Storage)
    }

    fn save_clock(&mut self, _: &[u8]) -> Result<(), Error> {
        Ok(())
    }

    fn scan(&mut self, buffer: &mut [u8], visit: &mut dyn FnMut(&mut [u8])) -> Result<(), Error> {
        let mut rest = &self.0[..];
        while let Some((&length, after)) = rest.split_first() {
            let record;
            (record, rest) = after.split_at(length.into());
            buffer[..record.len()].copy_from_slice(record);
            visit(&mut buffer[..record.len()]);
        }
        Ok(())
    }

    fn has_room(&mut self, _: Need) -> Result<bool, Error> {
        Ok(true)
    }

    fn erase(&mut self) -> Result<(), Error> {
        self.0.clear();
        Ok(())
    }
}

/// Gives the exam to one examinee.
pub fn sit(console: &mut Console<impl Board>, bank: &Bank<'_>) -> Result<(), Fault> {
    let mut records = const { Records(Vec::new()) };
    let mut workspace = [0; WORKSPACE_BYTES];
    let mut kiosk: Kiosk<'_, _, MAX_QUESTIONS, { words_for_items(MAX_ITEMS) }, MAX_NETWORK_WIDTH> =
        Kiosk::open(bank, bank.open_key().ok_or(Error::Sealed)?, &mut records, &mut workspace)?;
    writeln!(console, "\n{}", bank.title());
    let examinee = ask_id(console);
    let entropy = console.board.random().ok_or(Fault::NoRandomness)?;
    let admission = Admission { examinee: &examinee, entropy: &entropy, ..Admission::default() };
    let began = console.now();
    kiosk.apply(began / 1000, Command::Start(admission))?;
    let deadline = kiosk.seconds_left().map(|seconds| began + u64::from(seconds) * SECOND);
    let timed_out = loop {
        let options = match kiosk.screen()? {
            Screen::Question(asking) => show(console, &asking),
            Screen::Done { outcome, .. } => break outcome.stop_reason == StopReason::Time,
            _ => break false,
        };
        let command = ask_place(console, options, deadline).map_or(Command::Tick, Command::Choose);
        kiosk.apply(console.now() / 1000, command)?;
    };
    writeln!(console, "\n{} Result code:", if timed_out { "The time is up." } else { "The exam is over." });
    writeln!(console, "{}", kiosk.result_code(1)?);
    Ok(())
}

fn ask_id(console: &mut Console<impl Board>) -> String<LINE_BYTES> {
    loop {
        write!(console, "Examinee id: ");
        match console.read_line(None) {
            Ok(line) if !line.trim().is_empty() => return line,
            Ok(_) => {}
            Err(_) => writeln!(console, "An id is at most {LINE_BYTES} bytes of UTF-8 text."),
        }
    }
}

/// Returns the number of options.
#[inline(never)]
fn show(console: &mut Console<impl Board>, asking: &Asking<'_>) -> u8 {
    write!(console, "\nQuestion {}", asking.number);
    if let Some(seconds) = asking.seconds_left {
        write!(console, " ({}:{:02} left)", seconds / 60, seconds % 60);
    }
    writeln!(console, "\n{}", asking.text);
    for (option, letter) in asking.options.iter().zip('A'..='Z') {
        writeln!(console, "  {letter}) {option}");
    }
    asking.options.len() as u8
}

/// The place of the option chosen, unless the time runs out first.
fn ask_place(console: &mut Console<impl Board>, options: u8, deadline: Option<u64>) -> Option<u8> {
    loop {
        write!(console, "Answer: ");
        let line = match console.read_line(deadline) {
            Err(NoLine::TimeUp) => return None,
            line => line.unwrap_or_default(),
        };
        if let [letter] = line.trim().as_bytes()
            && let place = letter.to_ascii_uppercase().wrapping_sub(b'A')
            && place < options
        {
            return Some(place);
        }
        let last = char::from(b'A' + options - 1);
        writeln!(console, "Type one letter from A to {last}, then Enter.");
    }
}
