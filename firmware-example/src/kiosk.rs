//! One sitting, from the examinee's id to the result code.

use heapless::String;
use thetabox_core::format::Receipt;
use thetabox_core::{Bank, Error, Question, SittingId, Step, StopReason, words_for_items};

use crate::board::Board;
use crate::console::{Console, LINE_BYTES, NoLine};

const MAX_QUESTIONS: usize = 100;
const MAX_ITEMS: usize = 2048;
const MAX_NETWORK_WIDTH: usize = 64;
/// Room for the longest exam's result: its answers, the examinee's id, and the fixed fields.
const RESULT_BYTES: usize = 8 * MAX_QUESTIONS + LINE_BYTES + 96;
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
pub fn open(bytes: &[u8]) -> Result<Bank<'_>, Fault> {
    let bank = Bank::open(bytes)?;
    Session::check(&bank)?;
    if bank.has_wording() { Ok(bank) } else { Err(Fault::NoWording { items: bank.items().len() }) }
}

/// Gives the exam to one examinee.
pub fn sit(console: &mut Console<impl Board>, bank: &Bank<'_>) -> Result<(), Fault> {
    writeln!(console, "\n{}", bank.title());
    let examinee = ask_id(console);
    let sitting = SittingId(console.board.random().ok_or(Fault::NoRandomness)?);
    let mut session = Session::start(bank, sitting)?;
    let began = console.now();
    let deadline = session.seconds_left().map(|seconds| began + u64::from(seconds) * SECOND);
    while let Step::Ask(item) = session.step() {
        let question = bank.question(item).ok_or(Error::NoSuchItem(item.0))?;
        let order = session.option_order(item);
        show(console, &session, &question, &order);
        if let Some(option) = ask_option(console, &order, deadline) {
            session.choose(option)?;
        }
        session.tick(((console.now() - began) / SECOND) as u32);
    }
    // Said first, because fold-in keeps a slow chip busy for a while.
    let timed_out = session.step() == Step::Stop(StopReason::Time);
    writeln!(console, "\n{} Result code:", if timed_out { "The time is up." } else { "The exam is over." });
    print_code(console, &session.finish(examinee.trim())?)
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

fn show(console: &mut Console<impl Board>, session: &Session<'_>, question: &Question<'_>, order: &[u8]) {
    write!(console, "\nQuestion {}", session.answers().len() + 1);
    if let Some(seconds) = session.seconds_left() {
        write!(console, " ({}:{:02} left)", seconds / 60, seconds % 60);
    }
    writeln!(console, "\n{}", question.text);
    let options = order.iter().filter_map(|&option| question.options.get(usize::from(option)));
    for (option, letter) in options.zip('A'..='Z') {
        writeln!(console, "  {letter}) {option}");
    }
}

/// The option chosen, as its position in the bank, unless the time runs out first.
fn ask_option(console: &mut Console<impl Board>, order: &[u8], deadline: Option<u64>) -> Option<u8> {
    loop {
        write!(console, "Answer: ");
        let line = match console.read_line(deadline) {
            Err(NoLine::TimeUp) => return None,
            line => line.unwrap_or_default(),
        };
        if let [letter] = line.trim().as_bytes()
            && let Some(&option) = order.get(usize::from(letter.to_ascii_uppercase().wrapping_sub(b'A')))
        {
            return Some(option);
        }
        let last = char::from(b'A' + order.len() as u8 - 1);
        writeln!(console, "Type one letter from A to {last}, then Enter.");
    }
}

/// Not inlined, so that the buffer is off the stack while a score is computed.
#[inline(never)]
fn print_code(console: &mut Console<impl Board>, receipt: &Receipt<'_, MAX_QUESTIONS>) -> Result<(), Fault> {
    writeln!(console, "{}", receipt.code(&mut [0; RESULT_BYTES])?);
    Ok(())
}
