//! The sitting that is under way: its start, its clock, its answers, its end, and its return after a power cut.

use super::live::{Hold, Live};
use super::{Admission, Kiosk};
use crate::bank::{CAN_WRITE, checked_text};
use crate::encoding::{Record, Table, Writer};
use crate::exam::ENGINE_VERSION;
use crate::journal::{Cursor, Event, Fact, Opening};
use crate::{Error, FileKind, Reply, Session, SittingId, Step, Store};

/// How often the elapsed time is stored, and so the most time that an examinee can gain from a power cut.
const SAVE_EVERY_SECONDS: u32 = 10;

impl<S: Store, const QUESTIONS: usize, const ITEM_WORDS: usize, const WIDTH: usize>
    Kiosk<'_, S, QUESTIONS, ITEM_WORDS, WIDTH>
{
    /// Brings back the last sitting, unless it was finished.
    pub(super) fn recover(&mut self) -> Result<(), Error> {
        let sitting = self.sittings();
        let Some(last) = (sitting > 0).then(|| self.summary(sitting)).transpose()? else { return Ok(()) };
        let written = self.bank.written_questions();
        let is_over = if written > 0 { last.closing.is_some() } else { last.outcome.is_some() };
        if is_over || last.exported {
            return Ok(());
        }
        self.seat(last.id, Cursor::default())?;
        let (live, mut absorbed) = (self.live.as_mut().ok_or(Error::NoQuestionPending)?, Ok(()));
        live.cursor = self.journal.read(sitting, &mut |fact| {
            #[cfg(feature = "parts")]
            if !matches!(fact.event, Event::Start(_) | Event::Exclude(_) | Event::Lost(_)) {
                live.lay_out(self.bank);
            }
            absorbed = absorbed.and_then(|()| live.absorb(fact));
            if CAN_WRITE && let Event::Edit(edit) = fact.event {
                self.drafts.apply(edit);
            }
        })?;
        #[cfg(feature = "parts")]
        live.lay_out(self.bank);
        live.hold = Some(Hold::Interrupted);
        absorbed
    }

    #[inline(never)]
    pub(super) fn start(&mut self, admission: Admission<'_>) -> Result<(), Error> {
        let Admission { entropy, extra_seconds, unix_time, excluded, .. } = admission;
        let examinee = checked_text(admission.examinee)?;
        let (needed, found) = (self.bank.result_len(excluded.len()), self.scratch.len());
        if self.live.is_some() {
            return Err(Error::Busy);
        } else if needed > found {
            return Err(Error::BufferTooSmall { kind: FileKind::Result, found, needed });
        } else if !self.has_room_to_start(excluded.len())? {
            return Err(Error::JournalFull);
        }
        let journal = &mut self.journal;
        let id = journal.key.tag(&[
            b"sitting",
            entropy,
            examinee.as_bytes(),
            &unix_time.to_le_bytes(),
            &self.last_reading_ms.to_le_bytes(),
            &journal.id.to_le_bytes(),
            &journal.records.to_le_bytes(),
        ]);
        let (sitting, owner) = (journal.sittings + 1, u128::from_le_bytes(id) as u32);
        if sitting == 1 {
            journal.id = owner;
        }
        let (id, engine, journal) = (SittingId(id), ENGINE_VERSION, journal.id);
        self.seat(id, Cursor { sitting, owner, ..Cursor::default() })?;
        self.record(Event::Start(Opening {
            id,
            engine,
            journal,
            sitting,
            unix_time,
            extra_seconds,
            examinee,
        }))?;
        excluded.iter().try_for_each(|&item| self.record(Event::Exclude(item)))?;
        #[cfg(feature = "parts")]
        self.record_form(id)?;
        Ok(())
    }

    pub(super) fn has_room_to_start(&mut self, excluded: usize) -> Result<bool, Error> {
        let sittings = self.sittings();
        Ok(sittings < u16::MAX && self.journal.store.has_room(self.bank.need_to_start(sittings, excluded))?)
    }

    /// Not inlined, so that the copy of the session is off the stack again before anything else runs.
    #[inline(never)]
    fn seat(&mut self, id: SittingId, cursor: Cursor) -> Result<(), Error> {
        self.live = Some(Live::new(Session::start(self.bank, id)?, cursor));
        self.done = None;
        Ok(())
    }

    /// Advances the sitting's time. A reading earlier than the last counts as no time passed.
    pub(super) fn run_clock(&mut self, now_ms: u64, may_run_out: bool) -> Result<(), Error> {
        let passed = now_ms.saturating_sub(core::mem::replace(&mut self.last_reading_ms, now_ms));
        let (passed, left) = (passed.try_into().unwrap_or(u32::MAX), self.seconds_left());
        let Some(live) = &mut self.live else { return Ok(()) };
        if live.hold.is_some() {
            live.held_ms = if CAN_WRITE { live.held_ms.saturating_add(passed) } else { 0 };
            return Ok(());
        }
        let before = live.seconds();
        let latest = match left {
            Some(left @ 1..) if CAN_WRITE && !may_run_out => {
                before.saturating_add(left).saturating_mul(1000) - 1
            }
            _ => u32::MAX,
        };
        live.elapsed_ms = live.elapsed_ms.saturating_add(passed).min(latest);
        live.session.tick(live.seconds());
        let is_due = live.seconds() / SAVE_EVERY_SECONDS > before / SAVE_EVERY_SECONDS;
        if is_due { self.record(Event::Tick) } else { Ok(()) }
    }

    #[inline(never)]
    pub(super) fn answer(&mut self, place: u8, typed: Option<&str>) -> Result<(), Error> {
        let item = self.live.as_mut().ok_or(Error::NoQuestionPending)?.pending()?;
        #[cfg(feature = "parts")]
        if self.is_final() {
            return self.confirm_checked(item);
        } else if let Some(text) = typed {
            let (answer, score) =
                self.marked(super::entered::Entered::new(item, Reply::Typed(text)), true)?;
            return self.record(Event::Answer { item, reply: answer.reply(), score });
        }
        let live = self.live.as_ref().ok_or(Error::NoQuestionPending)?;
        let question = self.scratch.question(self.bank, item, &mut self.journal.cipher)?;
        let option = live.session.option_order(item, &question).get(usize::from(place)).copied();
        let reply = typed.map_or(Reply::Option(option.unwrap_or(u8::MAX)), |text| Reply::Typed(text.trim()));
        let score = question.score(reply)?;
        drop(question);
        self.record(Event::Answer { item, reply, score })
    }

    /// Stores an event of the open sitting, and only then lets it take effect.
    pub(super) fn record(&mut self, event: Event<'_>) -> Result<(), Error> {
        let seconds = self.live()?.seconds();
        self.record_fact(Fact { seconds, event })
    }

    #[inline(always)]
    pub(super) fn record_fact(&mut self, fact: Fact<'_>) -> Result<(), Error> {
        let live = self.live.as_mut().ok_or(Error::NoQuestionPending)?;
        self.journal.write(&mut live.cursor, fact)?;
        live.absorb(fact)
    }

    pub(super) fn finish_if_over(&mut self) -> Result<(), Error> {
        #[cfg(feature = "parts")]
        if self.sheet().is_some() {
            return self.finish_form_if_over();
        }
        let is_over = |live: &mut Live<'_, _, _, _>| {
            !live.is_writing() && (live.ended || matches!(live.session.step(), Step::Stop(_)))
        };
        if self.live.as_mut().is_some_and(is_over) {
            if CAN_WRITE && let Some(entry) = self.live()?.entered.clone() {
                let seconds = self.live()?.seconds();
                self.count_entry(entry, seconds)?;
            }
            self.finish()?;
        }
        if CAN_WRITE { self.close_if_over() } else { Ok(()) }
    }

    #[inline(never)]
    pub(super) fn finish(&mut self) -> Result<(), Error> {
        let live = self.live.as_mut().ok_or(Error::NoQuestionPending)?;
        let (seconds, given) = (live.seconds(), live.session.answers().len());
        #[cfg(feature = "parts")]
        let outcome = match &live.sheet {
            Some(sheet) => sheet.conclude(self.bank, &mut live.session)?,
            None => live.session.conclude()?,
        };
        #[cfg(not(feature = "parts"))]
        let outcome = live.session.conclude()?;
        let mut forfeited = Writer::new(self.scratch.vacated());
        live.session.forfeited_after(given).for_each(|item| item.0.put(&mut forfeited));
        let event = Event::Finish { outcome, forfeited: Table::new(forfeited.finish().unwrap_or_default()) };
        self.journal.write(&mut live.cursor, Fact { seconds, event })?;
        if self.bank.written_questions() > 0 {
            live.begin_writing(outcome);
        } else {
            // As a pair, this would put an empty sitting on the stack.
            self.live = None;
            self.done = Some(outcome);
        }
        Ok(())
    }
}
