//! The result of one sitting, and the line of text that carries it from a device to the office.

use core::fmt;

use data_encoding::BASE32_NOPAD;
use serde::{Deserialize, Serialize};

use super::{FileKind, open, seal};
use crate::{Answer, Error, ItemId, Outcome, SittingId};

/// The facts of one sitting.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Receipt<'a, const QUESTIONS: usize> {
    /// [`Bank::fingerprint`](crate::Bank::fingerprint) of the bank that was sat.
    pub bank: u64,
    /// The version of the selection and scoring rules that ran.
    pub engine: u16,
    /// The sitting.
    pub sitting: SittingId,
    /// The examinee's id, as typed.
    pub examinee: &'a str,
    /// The score given, and why the exam ended.
    pub outcome: Outcome,
    /// Each item shown and its answer, in order.
    pub answers: heapless::Vec<Answer, QUESTIONS>,
    /// The items that an unfinished exam would have gone on to ask, and that count as answered wrongly.
    pub forfeited: heapless::Vec<ItemId, QUESTIONS>,
    /// How long the sitting took, if the device has a clock.
    pub seconds: u32,
}

impl<'a, const QUESTIONS: usize> Receipt<'a, QUESTIONS> {
    /// Decodes a result code into `buffer`, for which the code's own length is always enough.
    pub fn from_code(code: &str, buffer: &'a mut [u8]) -> Result<Self, Error> {
        let kind = FileKind::Result;
        let garbled = kind.malformed("a character of the code is missing or wrong");
        let code = code.trim().as_bytes();
        let needed = BASE32_NOPAD.decode_len(code.len()).map_err(|_| garbled)?;
        let too_small = Error::BufferTooSmall { kind, found: buffer.len(), needed };
        let bytes = buffer.get_mut(..needed).ok_or(too_small)?;
        BASE32_NOPAD.decode_mut(code, bytes).map_err(|_| garbled)?;
        open(kind, bytes).map(|(receipt, _)| receipt)
    }

    /// The result code: capital letters and digits, which survive any serial line and suit QR codes.
    pub fn code<'b>(&self, buffer: &'b mut [u8]) -> Result<impl fmt::Display + use<'b, QUESTIONS>, Error> {
        Ok(BASE32_NOPAD.encode_display(seal(FileKind::Result, self, buffer)?))
    }
}
