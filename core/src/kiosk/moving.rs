//! A sitting that goes from one kiosk to another, and the orders of a hub, which follow it there.

use alloc::string::String;
use alloc::vec;

use super::Kiosk;
use super::live::Hold;
use crate::journal::{Cursor, Event, Fact, write_handover};
use crate::{Error, FileKind, SealedResult, Store};

const MOST_MOVES: usize = 50;
/// The most bytes that a move adds to a result.
const MOVE: usize = 20;
/// The bytes of workspace, beyond [`Bank::workspace_len`](crate::Bank::workspace_len), for a kiosk that takes over sittings.
pub const WORKSPACE_FOR_MOVES: usize = MOVE * (MOST_MOVES + 1);

impl<S: Store, const QUESTIONS: usize, const ITEM_WORDS: usize, const WIDTH: usize>
    Kiosk<'_, S, QUESTIONS, ITEM_WORDS, WIDTH>
{
    /// The code with which another kiosk [takes over](Self::take_over) a sitting that is open, or that has
    /// [left](Self::leave) this one. It changes nothing here, so pause an open sitting first.
    pub fn handover(&mut self, sitting: u16) -> Result<String, Error> {
        let seconds = match self.is_open(sitting) {
            true => self.live()?.seconds(),
            false if self.summary(sitting)?.has_left => 0,
            false => return Err(Error::NoQuestionPending),
        };
        write_handover(&mut self.journal, sitting, self.bank, seconds)
    }

    /// Ends the open sitting, as one that goes on elsewhere. Its result counts unless the examinee did go on there.
    pub fn leave(&mut self) -> Result<(), Error> {
        self.live()?;
        match self.act(self.sittings(), Event::Left) {
            Err(Error::JournalFull) => self.live()?.ended = true,
            noted => noted?,
        }
        self.finish_if_over()
    }

    /// Copies the sitting of a [handover](Self::handover) into this journal, and holds it for the proctor to resume.
    ///
    /// `entropy` is fresh random bytes. The copy is several records, so the store must keep all of them or none.
    pub fn take_over(&mut self, code: &str, entropy: &[u8]) -> Result<(), Error> {
        self.journal.check()?;
        let mut buffer = vec![0; code.len()];
        let transcript = SealedResult::from_code(code, &mut buffer)?.open(self.bank, &self.journal.key)?;
        let theirs = transcript.summary();
        if self.live.is_some() {
            return Err(Error::Busy);
        } else if !transcript.is_handover() {
            return Err(FileKind::Result.malformed("its sitting is over"));
        } else if usize::from(theirs.moves) >= MOST_MOVES {
            return Err(Error::TooManyActions);
        }
        for sitting in 1..=self.sittings() {
            if self.summary(sitting).is_ok_and(|own| own.id == theirs.id && own.moves > theirs.moves) {
                return Err(FileKind::Result.malformed("its sitting has already gone on here"));
            }
        }
        let excluded = transcript.facts().filter(|fact| matches!(fact.event, Event::Exclude(_))).count();
        let (needed, found) = (self.bank.result_len(excluded) + WORKSPACE_FOR_MOVES, self.scratch.len());
        if needed > found {
            return Err(Error::BufferTooSmall { kind: FileKind::Result, found, needed });
        } else if !self.has_room_to_start(excluded)? {
            return Err(Error::JournalFull);
        }
        let (sitting, unix_time) = (self.sittings() + 1, self.unix_time.unwrap_or(0));
        let fresh = u128::from_le_bytes(self.journal.key.tag(&[b"journal", entropy])) as u32;
        let journal = if sitting == 1 { fresh } else { self.journal.id };
        let mut copies = transcript.facts().map(|fact| match fact.event {
            Event::Left => Fact { event: Event::Moved { journal, sitting, unix_time }, ..fact },
            _ => fact,
        });
        let mut cursor =
            Cursor { sitting, owner: u128::from_le_bytes(theirs.id.0) as u32, ..Cursor::default() };
        copies.try_for_each(|fact| self.journal.write(&mut cursor, fact))?;
        self.journal.id = journal;
        self.recover()?;
        self.live()?.hold = Some(Hold::Paused);
        self.finish_if_over()
    }

    /// The number of the open sitting's answers, which in a free form are its entries.
    pub fn answered(&self) -> Option<usize> {
        self.live.as_ref().map(|live| live.answered())
    }

    /// The number of the last order that the open sitting has [obeyed](Self::note_order), or 0.
    pub fn last_order(&self) -> Option<u32> {
        self.live.as_ref().map(|live| live.obeyed)
    }

    /// Stores that the open sitting obeys the order with this number, so that it is carried out once, on any kiosk.
    pub fn note_order(&mut self, order: u32) -> Result<(), Error> {
        self.record_if_room(Event::Obeyed(order), 0)
    }
}
