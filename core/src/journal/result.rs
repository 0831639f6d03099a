//! One sitting's facts, sealed for the journey to the office.

#[cfg(feature = "parts")]
use alloc::{string::String, string::ToString, vec::Vec};

use super::{Drafts, Event, Fact, Journal, Opening, Store, Summary};
use crate::bank::{CAN_WRITE, HAS_PARTS};
use crate::encoding::{self, Code, FRAME_LEN, Record, Writer};
use crate::seal::TAG_LEN;
use crate::{Answer, Bank, Error, Estimate, FileKind, ItemId, Key, Outcome, Receipt, Reply, StopReason};

const KIND: FileKind = FileKind::Result;
/// What a result holds beside its facts.
pub(crate) const RESULT_OVERHEAD: usize = FRAME_LEN + size_of::<u64>() + TAG_LEN;

/// Reads a sitting from the journal and seals it in `buffer`.
pub(crate) fn write_result<'b>(
    journal: &mut Journal<'_, impl Store>,
    sitting: u16,
    bank: &'b Bank<'b>,
    buffer: &'b mut [u8],
) -> Result<Code<&'b [u8]>, Error> {
    let (buffer, mut drafts) = Drafts::split_off(bank.written_limits(), buffer);
    let (found, mut typed_at) = (buffer.len(), None);
    let mut out = Writer::new(encoding::body_of(buffer));
    bank.fingerprint().put(&mut out);
    [0; TAG_LEN].put(&mut out);
    let put_answers = |drafts: &Drafts<'_>, typed_at: Option<u32>, out: &mut Writer<'_>| {
        let Some(seconds) = typed_at else { return };
        for (place, text) in (0..bank.written_questions()).map(|place| (place, drafts.text(place))) {
            if !text.is_empty() {
                Fact { seconds, event: Event::Written { place, text } }.put(out);
            }
        }
    };
    let cursor = journal.read(sitting, &mut |fact| match fact.event {
        Event::Tick | Event::Exported | Event::Unexported => {}
        Event::Turn(_) | Event::PausedAt(_) | Event::Enter { .. } | Event::Play(_) => {}
        Event::Visit(_) | Event::Flag { .. } | Event::Check(_) | Event::HandIn(_) | Event::Form { .. } => {}
        Event::Obeyed(_) if HAS_PARTS => {}
        Event::Edit(edit) if CAN_WRITE => typed_at = drafts.apply(edit).map(|()| fact.seconds).or(typed_at),
        Event::Close(_) if CAN_WRITE => {
            put_answers(&drafts, typed_at.take(), &mut out);
            fact.put(&mut out);
        }
        _ => fact.put(&mut out),
    })?;
    if CAN_WRITE {
        // If the record that closed the written part was lost, its answers still go into the result.
        put_answers(&drafts, typed_at, &mut out);
        drafts.clear();
    }
    if cursor.step == 0 {
        return Err(Error::NoSuchSitting(sitting));
    }
    let length = out.len();
    let too_small = Error::BufferTooSmall { kind: KIND, found, needed: length.saturating_add(FRAME_LEN) };
    let SealedResult { bank, tag, facts } = out.finish().and_then(SealedResult::split).ok_or(too_small)?;
    *tag = journal.key.encrypt(&[b"result", &bank], facts);
    encoding::frame(KIND, buffer, length).map(Code)
}

/// The code of these encoded facts.
#[cfg(feature = "parts")]
pub(super) fn sealed(bank: &Bank<'_>, key: &Key, mut facts: Vec<u8>) -> Result<String, Error> {
    let fingerprint = bank.fingerprint().to_le_bytes();
    let tag = key.encrypt(&[b"result", &fingerprint], &mut facts);
    let body = [&fingerprint[..], &tag, &facts].concat();
    let mut buffer = alloc::vec![0; FRAME_LEN + body.len()];
    encoding::body_of(&mut buffer).iter_mut().zip(&body).for_each(|(place, &byte)| *place = byte);
    Ok(Code(encoding::frame(KIND, &mut buffer, body.len())?).to_string())
}

/// An undamaged result code, not yet known to be authentic.
#[derive(Debug)]
pub struct SealedResult<'a> {
    bank: [u8; 8],
    tag: &'a mut [u8; TAG_LEN],
    facts: &'a mut [u8],
}

impl<'a> SealedResult<'a> {
    /// Decodes a result code into `buffer`, for which the code's own length is always enough.
    pub fn from_code(code: &str, buffer: &'a mut [u8]) -> Result<Self, Error> {
        let file = Code::decode(KIND, code, buffer)?;
        encoding::unframe(KIND, file)?;
        Self::split(encoding::body_of(file)).ok_or(KIND.garbled())
    }

    /// The [fingerprint](Bank::fingerprint) of the bank that was sat.
    pub fn bank(&self) -> u64 {
        u64::from_le_bytes(self.bank)
    }

    /// Checks that someone with the bank's key wrote it, and decrypts it.
    pub fn open(self, bank: &Bank<'_>, key: &Key) -> Result<Transcript<'a>, Error> {
        if self.bank() != bank.fingerprint() {
            return Err(Error::OtherBank { kind: KIND });
        }
        if !key.decrypt(&[b"result", &self.bank], self.facts, self.tag) {
            return Err(Error::Altered { kind: KIND });
        }
        Transcript::from_bytes(self.bank(), self.facts)
    }

    fn split(body: &'a mut [u8]) -> Option<Self> {
        let (bank, rest) = body.split_first_chunk_mut()?;
        let (tag, facts) = rest.split_first_chunk_mut()?;
        Some(Self { bank: *bank, tag, facts })
    }
}

/// All that happened in one sitting.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Transcript<'a> {
    bank: u64,
    opening: Opening<'a>,
    bytes: &'a [u8],
}

impl<'a> Transcript<'a> {
    /// Reads the [`bytes`](Self::bytes) of a transcript from this bank.
    #[doc(hidden)]
    pub fn from_bytes(bank: u64, bytes: &'a [u8]) -> Result<Self, Error> {
        let mut rest = bytes;
        let Some(Fact { event: Event::Start(opening), .. }) = Fact::take(&mut rest) else {
            return Err(KIND.garbled());
        };
        while !rest.is_empty() {
            Fact::take(&mut rest)
                .ok_or(KIND.malformed("it holds an event that this release does not know"))?;
        }
        Ok(Self { bank, opening, bytes })
    }

    /// Its facts in postcard. An earlier export of the same sitting is a prefix of a later one.
    #[doc(hidden)]
    pub fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// How it began.
    #[doc(hidden)]
    pub fn opening(&self) -> &Opening<'a> {
        &self.opening
    }

    /// Every fact, in order.
    #[doc(hidden)]
    pub fn facts(&self) -> impl Iterator<Item = Fact<'a>> + Clone + use<'a> {
        let mut rest = self.bytes;
        core::iter::from_fn(move || Fact::take(&mut rest))
    }

    /// Each written answer that is not empty, with its question's place.
    pub fn written(&self) -> impl Iterator<Item = (u8, &'a str)> + use<'a> {
        self.facts().filter_map(|fact| match fact.event {
            Event::Written { place, text } => Some((place, text)),
            _ => None,
        })
    }

    /// Whether it is no result, but a sitting on its way to another kiosk.
    pub fn is_handover(&self) -> bool {
        self.facts().last().is_some_and(|fact| fact.event == Event::Left)
    }

    /// The sitting at a glance.
    pub fn summary(&self) -> Summary {
        let mut summary = Summary::default();
        self.facts().for_each(|fact| summary.include(fact));
        summary
    }

    /// The facts that its score rests on. If the record of its end was lost, the outcome is a blank, unfinished one.
    pub fn receipt<const QUESTIONS: usize>(&self) -> Result<Receipt<'a, QUESTIONS>, Error> {
        let too_long = KIND.malformed("it has more answers than there is room for");
        let mut receipt = Receipt {
            bank: self.bank,
            engine: self.opening.engine,
            sitting: self.opening.id,
            examinee: self.opening.examinee,
            outcome: Outcome {
                estimate: Estimate { theta: 0.0, se: 0.0 },
                stop_reason: StopReason::Unfinished,
            },
            answers: heapless::Vec::new(),
            forfeited: heapless::Vec::new(),
            seconds: 0,
        };
        for Fact { seconds, event } in self.facts() {
            receipt.seconds = receipt.seconds.max(seconds);
            match event {
                Event::Answer { item, reply, score } => {
                    receipt.answers.push(Answer::of(item, reply, score)).map_err(|_| too_long)?;
                }
                Event::Finish { outcome, forfeited } => {
                    receipt.outcome = outcome;
                    forfeited
                        .iter()
                        .try_for_each(|item| receipt.forfeited.push(ItemId(item)))
                        .map_err(|_| too_long)?;
                }
                Event::CorrectId(examinee) => receipt.examinee = examinee,
                _ => {}
            }
        }
        Ok(receipt)
    }
}

impl Answer {
    /// The answer that an [`Event::Answer`] records.
    #[doc(hidden)]
    pub fn of(item: ItemId, reply: Reply<'_>, score: u8) -> Self {
        let option = if let Reply::Option(option) = reply { Some(option) } else { None };
        Self { item, option, score }
    }
}
