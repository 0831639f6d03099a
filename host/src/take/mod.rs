//! Gives an exam on a terminal, or to a script.

use std::io::{BufRead, Write};
use std::path::Path;

use thetabox_core::format::Receipt;
use thetabox_core::{Bank, Session, SittingId, Step, words_for_items};

use crate::model::Drm;
use crate::{Error, Result};

/// The most questions that one exam can ask.
pub const MAX_QUESTIONS: usize = 1000;

/// A session with room for any bank that `pack` writes.
pub type HostSession<'a> = Session<'a, MAX_QUESTIONS, { words_for_items(1 << 16) }, { Drm::MAX_WIDTH }>;

/// The result of a [`HostSession`].
pub type HostReceipt<'a> = Receipt<'a, MAX_QUESTIONS>;

/// A sitting id from the system's random source.
pub fn fresh_sitting() -> Result<SittingId> {
    let mut id = [0; 16];
    getrandom::fill(&mut id).map_err(|cause| Error::Refused(format!("no random source: {cause}")))?;
    Ok(SittingId(id))
}

/// A receipt's result code.
pub fn result_code(receipt: &HostReceipt<'_>) -> Result<String> {
    let mut buffer =
        vec![0; thetabox_core::format::sealed_len(thetabox_core::format::FileKind::Result, receipt)?];
    Ok(receipt.code(&mut buffer)?.to_string())
}

/// Gives the exam.
pub fn take(bank: &Bank<'_>, examinee: &str, input: impl BufRead, mut screen: impl Write) -> Result<String> {
    let mut session = HostSession::start(bank, fresh_sitting()?)?;
    let mut lines = input.lines();
    while let Step::Ask(item) = session.step() {
        let question = bank.question(item).expect("the session chose it");
        writeln!(screen, "{}", question.name)
            .map_err(|cause| Error::io(Path::new("standard output"), cause))?;
        let Some(Ok(line)) = lines.next() else { break };
        session.choose(line.trim().to_uppercase().bytes().next().unwrap_or(0).wrapping_sub(b'A'))?;
    }
    result_code(&session.finish(examinee)?)
}
