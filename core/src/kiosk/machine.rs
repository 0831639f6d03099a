//! The kiosk itself: opening it, applying a command, and the screen that follows.

use super::live::{Hold, Live};
use super::scratch::Scratch;
use super::{Asking, Command, Screen};
use crate::bank::{CAN_WRITE, HAS_PARTS};
use crate::encoding::Code;
use crate::journal::{Drafts, Event, Journal, write_result};
use crate::{Bank, Error, FileKind, Key, Marks, Outcome, Session, SittingId, Store, Summary};

/// The type of a [`Kiosk`] on this store, with the capacities that [`session!`](crate::session!) describes.
///
/// ```
/// type Kiosk<'a, S> = thetabox_core::kiosk!('a, S, questions: 30, items: 500, width: 0);
/// ```
#[macro_export]
macro_rules! kiosk {
    ($bank:lifetime, $store:ty, questions: $questions:expr, items: $items:expr, width: $width:expr $(,)?) => {
        $crate::Kiosk<$bank, $store, { $questions }, { $crate::words_for_items($items) }, { $width }>
    };
}

/// Gives an exam to one examinee after another, and loses nothing when the power fails.
///
/// Every command is stored before it takes effect, so a question is on the screen only once the answer before it is
/// durable. The [crate's example](crate) runs one with the default capacities of a [`Session`], and
/// [`kiosk!`](crate::kiosk!) names one with others.
pub struct Kiosk<'a, S, const QUESTIONS: usize = 64, const ITEM_WORDS: usize = 32, const WIDTH: usize = 64> {
    pub(super) bank: &'a Bank<'a>,
    pub(super) journal: Journal<'a, S>,
    pub(super) scratch: Scratch<'a>,
    /// The open sitting's written answers.
    pub(super) drafts: Drafts<'a>,
    pub(super) live: Option<Live<'a, QUESTIONS, ITEM_WORDS, WIDTH>>,
    /// How the last sitting came out, until that is dismissed.
    pub(super) done: Option<Outcome>,
    pub(super) last_reading_ms: u64,
    pub(super) unix_time: Option<u32>,
}

impl<'a, S: Store, const QUESTIONS: usize, const ITEM_WORDS: usize, const WIDTH: usize>
    Kiosk<'a, S, QUESTIONS, ITEM_WORDS, WIDTH>
{
    /// Checks that this kiosk can give `bank`. It needs no key, so a device can refuse at boot.
    pub fn check(bank: &Bank<'_>, workspace_len: usize) -> Result<(), Error> {
        Session::<QUESTIONS, ITEM_WORDS, WIDTH>::check(bank)?;
        let needed = bank.workspace_len();
        if !bank.has_wording() {
            Err(Error::NoWording)
        } else if !CAN_WRITE && !bank.layout.written.is_empty() {
            Err(Error::CannotWrite)
        } else if workspace_len < needed {
            Err(Error::BufferTooSmall { kind: FileKind::Bank, found: workspace_len, needed })
        } else {
            Ok(())
        }
    }

    /// Reads the journal in `store`. A sitting that was under way is [held](Screen::Held) for the proctor.
    ///
    /// `workspace` has at least [`Bank::workspace_len`] bytes.
    // If this were inlined, its temporary copies of the kiosk would take the caller's stack for as long as that runs.
    #[inline(never)]
    pub fn open(bank: &'a Bank<'a>, key: Key, store: S, workspace: &'a mut [u8]) -> Result<Self, Error> {
        Self::check(bank, workspace.len())?;
        bank.check_key(&key)?;
        let (record, buffer) = workspace.split_at_mut_checked(bank.record_len()).unwrap_or_default();
        let (buffer, drafts) = Drafts::split_off(bank.written_limits(), buffer);
        let journal = Journal::open(store, key, record)?;
        let mut kiosk = Self {
            bank,
            journal,
            scratch: Scratch::new(buffer),
            drafts,
            live: None,
            done: None,
            last_reading_ms: 0,
            unix_time: None,
        };
        kiosk.recover()?;
        kiosk.finish_if_over()?;
        Ok(kiosk)
    }

    /// Runs the clock to `now_ms`, a reading of any steady clock, and carries out `command`.
    ///
    /// A refused command changes nothing. An answer that comes too late is dropped. After [`Error::Storage`] the
    /// kiosk refuses everything, and has to be opened again.
    pub fn apply(&mut self, now_ms: u64, command: Command<'_>) -> Result<(), Error> {
        self.journal.check()?;
        let stage = |kiosk: &Self| (kiosk.is_asking(), kiosk.is_writing());
        let before = stage(self);
        let written = match command {
            Command::Write { place, text } if CAN_WRITE => self.write(place, text),
            Command::Enter { number, entry } if CAN_WRITE => self.enter(number, entry),
            _ => Ok(()),
        };
        self.run_clock(now_ms, !matches!(command, Command::Linger | Command::AddTime(_)))?;
        self.finish_if_over()?;
        match command {
            Command::Tick | Command::Linger => {}
            Command::Write { .. }
            | Command::Enter { .. }
            | Command::Turn(_)
            | Command::HandIn
            | Command::Entitle(_)
            | Command::RetractExport { .. }
                if !CAN_WRITE =>
            {
                return Err(Error::NoQuestionPending);
            }
            Command::Write { .. } | Command::Enter { .. } => written?,
            Command::Start(admission) => self.start(admission)?,
            Command::Choose(_)
            | Command::Type(_)
            | Command::Turn(_)
            | Command::HandIn
            | Command::Visit(_)
            | Command::Flag { .. }
            | Command::Check
                if stage(self) != before => {}
            Command::Choose(place) => self.answer(place, None)?,
            Command::Type(text) => self.answer(0, Some(text))?,
            Command::Play(sound) if HAS_PARTS && self.is_asking() => {
                self.record_if_room(Event::Play(sound), 0)?
            }
            #[cfg(feature = "parts")]
            Command::Visit(place) => self.record_at_place(place, Event::Visit(place))?,
            #[cfg(feature = "parts")]
            Command::Flag { place, is_on } => self.record_at_place(place, Event::Flag { place, is_on })?,
            #[cfg(feature = "parts")]
            Command::Check => self.check_answer()?,
            #[cfg(not(feature = "parts"))]
            Command::Visit(_) | Command::Flag { .. } | Command::Check => {
                return Err(Error::NoQuestionPending);
            }
            Command::Play(_) => return Err(Error::NoQuestionPending),
            Command::Turn(place) => self.turn(place)?,
            Command::HandIn => self.hand_in()?,
            Command::Dismiss => self.done = None,
            Command::Pause => self.pause()?,
            Command::Resume => self.resume()?,
            Command::AddTime(seconds) => self.grant(Event::AddTime(seconds))?,
            Command::Entitle(seconds) => self.grant(Event::Entitle(seconds))?,
            Command::End => self.live()?.ended = true,
            Command::CorrectId { sitting, examinee } => self.correct_id(sitting, examinee)?,
            Command::Void { sitting } => self.void(sitting)?,
            Command::ConfirmExport { sitting, revision } => self.confirm_export(sitting, revision)?,
            Command::RetractExport { sitting } => self.act(sitting, Event::Unexported)?,
            Command::Erase => self.erase()?,
        }
        self.finish_if_over()
    }

    /// Gives the date and time, in seconds since 1970, for the commands that follow. It never times an exam: with the
    /// feature `written`, it measures pauses, through sleep and power cuts too.
    pub fn set_unix_time(&mut self, unix_time: u32) {
        self.unix_time = Some(unix_time);
    }

    /// What to draw now.
    pub fn screen(&mut self) -> Result<Screen<'_>, Error> {
        self.journal.check()?;
        let (sitting, seconds_left) = (self.sittings(), self.seconds_left());
        let Some(live) = &mut self.live else {
            return Ok(self.done.map_or(Screen::Idle, |outcome| Screen::Done { sitting, outcome }));
        };
        let answered = live.answered();
        if let Some(hold) = live.hold {
            return Ok(Screen::Held {
                sitting,
                interrupted: hold == Hold::Interrupted,
                answered,
                seconds_left,
            });
        }
        if live.is_writing() {
            let place = live.place;
            return self.writing(place).map(Screen::Writing);
        }
        let item = live.pending()?;
        let live = self.live.as_ref().ok_or(Error::NoQuestionPending)?;
        let question = self.scratch.question(self.bank, item, &mut self.journal.cipher)?;
        let mut options = question.options.clone();
        let order = live.session.option_order(item, &question);
        for (shown, &option) in options.iter_mut().zip(&order) {
            *shown = question.options.get(usize::from(option)).copied().unwrap_or_default();
        }
        let (text, input, image) = (question.text, question.input(), question.image);
        Ok(Screen::Question(Asking {
            sitting,
            number: live.number(),
            item,
            text,
            options,
            input,
            entry: live.entry(item).and_then(|entry| entry.shown(&order)),
            #[cfg(feature = "parts")]
            positions: order,
            image,
            seconds_left,
        }))
    }

    /// Whether the screen is a question of either kind, and the clock is running.
    pub fn is_asking(&self) -> bool {
        self.live.as_ref().is_some_and(|live| live.hold.is_none())
    }

    /// The time left in the open sitting's present part, if the exam is timed.
    pub fn seconds_left(&self) -> Option<u32> {
        let session = &self.live.as_ref()?.session;
        if self.is_writing() {
            session.seconds_left_with(self.bank.written_seconds())
        } else {
            session.seconds_left()
        }
    }

    /// What a score is out of, if the bank has no model: the marks of the scored questions in its form.
    pub fn out_of(&self) -> Option<Marks> {
        let session = Session::<QUESTIONS, ITEM_WORDS, WIDTH>::start(self.bank, SittingId::default());
        Some(
            session
                .ok()
                .filter(|_| self.bank.model().is_none())?
                .play_out()
                .map(|item| self.bank.full_marks(item))
                .sum(),
        )
    }

    /// The number of sittings since the last erasure. They are numbered from 1.
    pub fn sittings(&self) -> u16 {
        self.journal.sittings
    }

    /// The number of records that were stored and can no longer be read.
    pub fn lost_records(&self) -> u32 {
        self.journal.lost
    }

    /// Whether one more sitting would fit. If not, and there are no [`sittings`](Self::sittings), the store is too
    /// small.
    pub fn has_room(&mut self) -> Result<bool, Error> {
        self.has_room_to_start(0)
    }

    /// A sitting at a glance. One of which every record is lost has nothing left to export, and counts as exported.
    pub fn summary(&mut self, sitting: u16) -> Result<Summary, Error> {
        let mut summary = Summary { exported: true, open: self.is_open(sitting), ..Summary::default() };
        self.journal.read(sitting, &mut |fact| summary.include(fact))?;
        if let Some(live) = self.live.as_ref().filter(|_| summary.open && self.bank.is_free()) {
            summary.answered = live.answered() as u16;
        }
        Ok(summary)
    }

    /// The line of text that carries a sitting to the office. It is the same every time, until the proctor amends it.
    pub fn result_code(&mut self, sitting: u16) -> Result<Code<&[u8]>, Error> {
        if self.is_open(sitting) {
            return Err(Error::Busy);
        }
        write_result(&mut self.journal, sitting, self.bank, self.scratch.vacated())
    }

    /// Whether `key` is the one that opened this kiosk, so that whoever produced it is the proctor.
    pub fn is_key(&self, key: &Key) -> bool {
        self.journal.key == *key
    }

    /// The bank's key, as for [`Bank::reveal_image`].
    pub fn key(&self) -> &Key {
        &self.journal.key
    }

    /// The store.
    pub fn store(&mut self) -> &mut S {
        &mut self.journal.store
    }

    /// Locks the kiosk: wipes the key, the last question and any written answers, and gives the store back.
    pub fn into_store(mut self) -> S {
        self.drafts.clear();
        self.scratch.vacated().fill(0);
        self.journal.store
    }

    pub(super) fn is_open(&self, sitting: u16) -> bool {
        self.live.is_some() && sitting == self.sittings()
    }
}
