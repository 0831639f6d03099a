//! Seals facts into numbered records, and reads them back.

use super::{Event, Fact, Opening, Store};
use crate::bank::HAS_PARTS;
use crate::encoding::{Record, Writer, record};
use crate::seal::{Cipher, TAG_LEN};
use crate::{Error, FileKind, Key, SittingId};

/// What a record holds beside its fact. The sitting's number is in the clear, so that one sitting can be read
/// without decrypting the others.
pub(crate) const RECORD_OVERHEAD: usize = size_of::<u16>() + TAG_LEN + Header::WIDTH;
const MOST_SUPERSEDED: usize = 4;
pub(super) const TOO_LONG: Error = Error::Storage("a record is too long");

record! {
    /// The start of a record's encrypted part, which shows if records are lost, reordered or moved.
    pub struct Header {
        /// Its number in the journal. A clock mark has that of the next record.
        pub number: u32,
        /// The first four bytes of its sitting's id, so that it cannot pass for part of another sitting.
        pub owner: u32,
        /// Its number among its sitting's facts, less clock marks and confirmations.
        pub step: u16,
    }
}

/// Where a sitting's next fact goes.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Cursor {
    pub sitting: u16,
    /// The next record's [`Header::owner`].
    pub owner: u32,
    /// The next record's [`Header::step`].
    pub step: u16,
    /// The sum of its facts' [`Fact::action_len`].
    pub action_bytes: usize,
}

pub(crate) struct Journal<'a, S> {
    pub store: S,
    pub key: Key,
    pub cipher: Cipher,
    /// See [`Opening::journal`].
    pub id: u32,
    pub records: u32,
    pub lost: u32,
    pub sittings: u16,
    /// The [`mark_of`] each record that is followed by another of the same number. A torn write can fail to read at
    /// one boot, and read well at a later one; its successor is the record that took effect.
    superseded: heapless::Vec<u64, MOST_SUPERSEDED>,
    /// A failed write may or may not have stored its record, so every later call repeats its error.
    failure: Option<Error>,
    buffer: &'a mut [u8],
}

impl<'a, S: Store> Journal<'a, S> {
    pub fn open(mut store: S, key: Key, buffer: &'a mut [u8]) -> Result<Self, Error> {
        let (mut id, mut records, mut lost, mut sittings, mut unreadable) = (0, 0_u32, 0_u32, 0, 0_u32);
        let (mut cipher, mut superseded, mut latest) = (key.cipher(), heapless::Vec::new(), 0);
        let mut sittings_before_latest = 0;
        store.scan(buffer, &mut |record| {
            let mark = mark_of(record);
            let Some((sitting, header, fact)) = unseal(&mut cipher, record) else {
                unreadable = unreadable.saturating_add(1);
                return;
            };
            let is_numbered = !matches!(fact.event, Event::Tick);
            if let Some(missing) = header.number.checked_sub(records) {
                lost = lost.saturating_add(missing);
                (records, latest, unreadable) = (header.number.saturating_add(is_numbered.into()), mark, 0);
                sittings_before_latest = sittings;
            } else if is_numbered && header.number == records - 1 && mark != latest {
                let _ = superseded.push(core::mem::replace(&mut latest, mark));
                sittings = sittings_before_latest;
            }
            if let Event::Start(opening) = fact.event {
                id = opening.journal;
            } else if HAS_PARTS && let Event::Moved { journal, .. } = fact.event {
                id = journal;
            }
            sittings = sittings.max(sitting);
        })?;
        if sittings == 0 && unreadable > 0 {
            return Err(Error::OtherBank { kind: FileKind::Journal });
        }
        // Unreadable records at the end leave no gap in the numbers. Skipping theirs makes one, so that they still
        // count as lost after more are appended.
        let (records, lost) = (records.saturating_add(unreadable), lost.saturating_add(unreadable));
        Ok(Self { store, key, cipher, id, records, lost, sittings, superseded, failure: None, buffer })
    }

    pub fn check(&self) -> Result<(), Error> {
        self.failure.map_or(Ok(()), Err)
    }

    /// Makes `fact` durable.
    #[inline(never)]
    pub fn write(&mut self, cursor: &mut Cursor, fact: Fact<'_>) -> Result<(), Error> {
        self.check()?;
        self.store_record(cursor, &fact).inspect_err(|&failure| self.failure = Some(failure))?;
        self.sittings = self.sittings.max(cursor.sitting);
        cursor.follow(&fact);
        Ok(())
    }

    fn store_record(&mut self, cursor: &Cursor, fact: &Fact<'_>) -> Result<(), Error> {
        let mut out = Writer::new(self.buffer);
        cursor.sitting.put(&mut out);
        [0; TAG_LEN].put(&mut out);
        Header { number: self.records, owner: cursor.owner, step: cursor.step }.put(&mut out);
        fact.put(&mut out);
        let record = out.finish().ok_or(TOO_LONG)?;
        let (sitting, tag, body) = split(record).ok_or(TOO_LONG)?;
        *tag = self.cipher.encrypt(&[b"record", &sitting], body);
        if matches!(fact.event, Event::Tick) {
            self.store.save_clock(record)?;
        } else {
            self.store.append(record)?;
            self.records = self.records.saturating_add(1);
        }
        Ok(())
    }

    /// Visits one sitting's facts in order. The first is always a start, and a gap becomes [`Event::Lost`].
    #[inline(never)]
    pub fn read(&mut self, sitting: u16, visit: &mut dyn FnMut(Fact<'_>)) -> Result<Cursor, Error> {
        if !(1..=self.sittings).contains(&sitting) {
            return Err(Error::NoSuchSitting(sitting));
        }
        let (cipher, journal, mut cursor) =
            (&mut self.cipher, self.id, Cursor { sitting, ..Cursor::default() });
        self.store.scan(self.buffer, &mut |record| {
            let ours = record.first_chunk() == Some(&sitting.to_le_bytes())
                && !self.superseded.contains(&mark_of(record));
            let Some((_, header, fact)) = ours.then(|| unseal(cipher, record)).flatten() else { return };

            if cursor.step == 0 {
                cursor.owner = header.owner;
                if header.step > 0 {
                    let id = SittingId(u128::from(header.owner).to_le_bytes());
                    let opening = Opening { id, journal, sitting, examinee: "?", ..Opening::default() };
                    visit(Fact { seconds: 0, event: Event::Start(opening) });
                }
            }
            if header.owner == cursor.owner && header.step >= cursor.step {
                if header.step > cursor.step {
                    visit(Fact { event: Event::Lost(header.step - cursor.step), ..fact });
                }
                cursor.step = header.step;
                cursor.follow(&fact);
                visit(fact);
            }
        })?;
        Ok(cursor)
    }

    pub fn erase(&mut self) -> Result<(), Error> {
        self.store.erase().inspect_err(|&failure| self.failure = Some(failure))?;
        (self.records, self.lost, self.sittings) = (0, 0, 0);
        self.superseded.clear();
        Ok(())
    }
}

impl Cursor {
    fn follow(&mut self, fact: &Fact<'_>) {
        let is_step = !matches!(fact.event, Event::Tick | Event::Exported | Event::Unexported);
        self.step = self.step.saturating_add(is_step.into());
        self.action_bytes = self.action_bytes.saturating_add(fact.action_len());
    }
}

/// Tells one sealed record from another: its sitting, and the start of its tag.
fn mark_of(record: &[u8]) -> u64 {
    record.first_chunk().copied().map_or(0, u64::from_le_bytes)
}

fn split(record: &mut [u8]) -> Option<([u8; 2], &mut [u8; TAG_LEN], &mut [u8])> {
    let (sitting, rest) = record.split_first_chunk_mut()?;
    let (tag, body) = rest.split_first_chunk_mut()?;
    Some((*sitting, tag, body))
}

fn unseal<'r>(cipher: &mut Cipher, record: &'r mut [u8]) -> Option<(u16, Header, Fact<'r>)> {
    let (sitting, tag, body) = split(record)?;
    let mut body = cipher.decrypt(&[b"record", &sitting], body, tag).then_some(&*body)?;
    Some((u16::from_le_bytes(sitting), Header::take(&mut body)?, Fact::take(&mut body)?))
}
