//! Finds result codes in whatever a kiosk printed or a scanner typed.

use std::borrow::Cow;

use thetabox_core::{Bank, Code, FileKind, Key, Provision, SealedResult, Transcript, format};
use thetabox_kiosk::frames::Joiner;

use crate::Result;
use crate::error::ResultsError;

/// How every result code starts: its magic number in base 32.
const RESULT_START: &str = "KRBFQUQB";
/// The same for a board's provisioning, which a serial log echoes.
pub(crate) const PROVISION_START: &str = "KRBFQUAB";
/// The same for a recovery key.
pub(crate) const RECOVERY_KEY_START: &str = "KRBFQSYB";
/// No code is shorter, and no word or unlock code so long.
const SHORTEST_CODE: usize = 48;

/// Each result code in `text`, with the number of its line. That includes what is left of a damaged one.
pub(crate) fn codes_in(text: &str) -> impl Iterator<Item = (usize, Cow<'_, str>)> {
    let words = text.lines().zip(1..).flat_map(|(line, number)| {
        line.split(|character: char| !character.is_ascii_alphanumeric()).map(move |word| (number, word))
    });
    let mut words = words.filter(|(_, word)| !word.is_empty()).peekable();
    std::iter::from_fn(move || {
        let (line, start) =
            words.find(|(_, word)| word.starts_with(RESULT_START) || resembles_a_code(word))?;
        // A terminal or an e-mail may have wrapped it.
        let (mut code, length) = (Cow::Borrowed(start), announced_length(start).unwrap_or(0));
        for next_line in line + 1.. {
            let goes_on = |&(line, word): &(usize, &str)| {
                line == next_line && !word.starts_with(RESULT_START) && code.len() + word.len() <= length
            };
            let Some((_, word)) = words.next_if(goes_on) else { break };
            code.to_mut().push_str(word);
        }
        Some((line, code))
    })
}

/// `text` with each code that was scanned in frames on the line that completed it. Also says which are not whole.
pub(crate) fn with_frames_joined(text: &str) -> (Cow<'_, str>, Vec<ResultsError>) {
    if !text.lines().any(|line| Joiner::default().add(line).is_some()) {
        return (text.into(), Vec::new());
    }
    let mut joiner = Joiner::default();
    let line = |line: &str| joiner.add(line).map_or(line.into(), |it| it.code.unwrap_or_default()) + "\n";
    let joined = String::from_iter(text.lines().map(line));
    (
        joined.into(),
        joiner.unfinished().map(|(seen, count)| ResultsError::FramesMissing { seen, count }).collect(),
    )
}

/// The number of characters that a code's first sixteen, which are its frame's header, say that it has.
fn announced_length(code: &str) -> Option<usize> {
    let mut header = [0; 10];
    match format::unframe(
        FileKind::Result,
        Code::decode(FileKind::Result, code.get(..16)?, &mut header).ok()?,
    ) {
        Err(thetabox_core::Error::Truncated { expected, .. }) => Some(expected.saturating_mul(8).div_ceil(5)),
        _ => None,
    }
}

fn resembles_a_code(word: &str) -> bool {
    let is_provision = word.starts_with(PROVISION_START) && word.len() <= (Provision::LEN * 8).div_ceil(5);
    if word.len() < SHORTEST_CODE || is_provision || word.starts_with(RECOVERY_KEY_START) {
        return false;
    }
    // A stray character or two is damage. More of them mark hexadecimal or base 64, and no digit at all a gene.
    let count = |class: fn(&u8) -> bool| word.bytes().filter(class).count();
    count(|byte| b"0189".contains(byte)) < 3
        && count(u8::is_ascii_lowercase).min(count(u8::is_ascii_uppercase)) < 3
        && count(u8::is_ascii_digit) > 0
}

/// Decodes the last result code in `text`, which may be all that `take` or a device printed.
pub fn find_result<'a>(text: &[u8], buffer: &'a mut Vec<u8>) -> Result<SealedResult<'a>> {
    let (text, ..) = encoding_rs::UTF_8.decode(text);
    let (_, code) = codes_in(&text).last().ok_or(ResultsError::NoCode)?;
    buffer.resize(code.len(), 0);
    Ok(SealedResult::from_code(&code, buffer)?)
}

/// Verifies and decrypts the last result code in `text`.
pub fn read_result<'a>(
    text: &[u8],
    bank: &Bank<'_>,
    key: &Key,
    buffer: &'a mut Vec<u8>,
) -> Result<Transcript<'a>> {
    Ok(find_result(text, buffer)?.open(bank, key)?)
}
