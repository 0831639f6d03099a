//! One sitting, from the examinee's id to the result code.

use heapless::String;
use thetabox_core::{Bank, Question, SittingId, Step, words_for_items};

use crate::board::Board;
use crate::console::{Console, LINE_BYTES};

const MAX_QUESTIONS: usize = 100;
const MAX_ITEMS: usize = 2048;
const MAX_NETWORK_WIDTH: usize = 64;
/// Room for the longest exam's result: its answers, the examinee's id, and the fixed fields.
const RESULT_BYTES: usize = 8 * MAX_QUESTIONS + LINE_BYTES + 96;

/// A session with this firmware's capacities.
pub type Session<'a> =
    thetabox_core::Session<'a, MAX_QUESTIONS, { words_for_items(MAX_ITEMS) }, MAX_NETWORK_WIDTH>;

/// Why the kiosk cannot go on.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum Fault {
    #[error(transparent)]
    Core(#[from] thetabox_core::Error),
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
    while let Step::Ask(item) = session.step() {
        let question = bank.question(item).ok_or(thetabox_core::Error::NoQuestionPending)?;
        let option = ask(console, session.answers().len() + 1, &question);
        session.choose(option)?;
    }
    let receipt = session.finish(examinee.trim())?;
    let mut buffer = [0; RESULT_BYTES];
    writeln!(console, "\nThe exam is over. Result code:\n{}", receipt.code(&mut buffer)?);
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

/// Shows a question until it is answered, and returns the position of the option chosen.
fn ask(console: &mut Console<impl Board>, number: usize, question: &Question<'_>) -> u8 {
    writeln!(console, "\nQuestion {number}\n{}", question.text);
    let mut last = b'A';
    for (option, letter) in question.options.iter().zip(b'A'..=b'Z') {
        writeln!(console, "  {}) {option}", char::from(letter));
        last = letter;
    }
    loop {
        write!(console, "Answer: ");
        let line = console.read_line(None).unwrap_or_default();
        match line.trim().as_bytes() {
            [letter] if (b'A'..=last).contains(&letter.to_ascii_uppercase()) => {
                return letter.to_ascii_uppercase() - b'A';
            }
            _ => writeln!(console, "Type one letter from A to {}, then Enter.", char::from(last)),
        }
    }
}
