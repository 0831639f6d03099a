//! What goes into a kiosk, and what comes out to be drawn.

use crate::bank::{MAX_OPTIONS, MAX_WRITTEN_QUESTIONS, checked_text};
use crate::{Error, Image, Input, ItemId, Outcome, Place, WrittenQuestion};

/// Something that the clock, the examinee or the proctor does.
///
/// [`Enter`](Self::Enter), [`Linger`](Self::Linger), [`Entitle`](Self::Entitle),
/// [`RetractExport`](Self::RetractExport) and those for written questions need the feature `written`.
/// [`Visit`](Self::Visit), [`Flag`](Self::Flag) and [`Check`](Self::Check) need the feature `parts`.
///
/// From [`Pause`](Self::Pause) on they are the proctor's, and the front end first asks for the passphrase or unlock
/// code; see [`Kiosk::is_key`](crate::Kiosk::is_key).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Command<'c> {
    /// Lets the clock run. Send it about once a second.
    Tick,
    /// Begins a sitting, if there is room to store all of it.
    Start(Admission<'c>),
    /// Answers with the option at this place on the screen, from 0, and goes on. The answer is final in any form, so a
    /// front end that knows only this and [`Type`](Self::Type) gives a free form forward only.
    Choose(u8),
    /// Answers with this text. A question in parts takes a line for each.
    Type(&'c str),
    /// Saves what is ticked or typed but not confirmed. It comes back after a pause or a power cut, and is the answer
    /// if the time runs out, the proctor ends the exam or a free form is handed in. Like [`Write`](Self::Write), it is saved before the clock
    /// runs.
    Enter {
        /// The question's [`number`](Asking::number). An entry for one that has left the screen is dropped.
        number: usize,
        /// What the screen holds.
        entry: Entry<'c>,
    },
    /// Saves a written answer as it now stands. Send it about once a second in place of a tick while the text
    /// changes, and before any other command. It is saved before the clock runs, so it counts even if the time then
    /// runs out.
    Write {
        /// The question's place among the written ones, from 0.
        place: u8,
        /// All of the answer. Only what changed is stored.
        text: &'c str,
    },
    /// Counts one play of the sound at this position among the bank's media. It needs the feature `parts`.
    Play(u16),
    /// Shows the written question at this place.
    Turn(u8),
    /// Shows this question of a [free](crate::Bank::is_free) form.
    Visit(Place),
    /// Flags a question of a free form to come back to, or takes the flag off.
    Flag {
        /// The question.
        place: Place,
        /// Whether it is flagged from now on.
        is_on: bool,
    },
    /// In a practice, makes the entry on the screen final, so that its feedback can be shown.
    Check,
    /// Ends a free form or the written part, and with it the exam. The front end first asks whether the examinee means to.
    HandIn,
    /// Leaves [`Screen::Done`].
    Dismiss,
    /// Stops the clock and hides the question.
    Pause,
    /// Goes on after a pause or an interruption.
    Resume,
    /// Lets the clock run, but holds it in its last second. Send it in place of a tick while the proctor decides on
    /// more time.
    Linger,
    /// Grants this many seconds more, with the clock run as by [`Linger`](Self::Linger).
    AddTime(u32),
    /// Replaces the open sitting's [`Admission::extra_seconds`].
    Entitle(u32),
    /// Ends the exam as unfinished.
    End,
    /// Replaces the examinee's id, in the open sitting or an earlier one.
    CorrectId {
        /// The sitting's number.
        sitting: u16,
        /// The right id.
        examinee: &'c str,
    },
    /// Rules that a sitting does not count, and ends it if it is open. Its result is still exported.
    Void {
        /// The sitting's number.
        sitting: u16,
    },
    /// Records that a result code is safe elsewhere.
    ConfirmExport {
        /// The sitting's number.
        sitting: u16,
        /// Its [`revision`](crate::Summary::revision) when the code was written.
        revision: u16,
    },
    /// Takes back a [`ConfirmExport`](Self::ConfirmExport).
    RetractExport {
        /// The sitting's number.
        sitting: u16,
    },
    /// Empties the journal, once every export is confirmed.
    Erase,
}

/// An answer as it stands on the screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Entry<'e> {
    /// The option at this place on the screen, from 0.
    Choice(u8),
    /// This text.
    Text(&'e str),
}

/// Who sits the exam, and on what terms.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Admission<'c> {
    /// The examinee's id, of up to [`MAX_TYPED`](crate::MAX_TYPED) bytes.
    pub examinee: &'c str,
    /// Fresh random bytes. The sitting's id is a keyed hash of these, the examinee's id, both clocks and the place
    /// in the journal, so it differs between copies of one device even if their random source fails.
    pub entropy: &'c [u8],
    /// Time granted beyond the exam's.
    pub extra_seconds: u32,
    /// Seconds since 1970, or 0 with no calendar. It orders sittings, and never times one.
    pub unix_time: u32,
    /// Items that the examinee has seen before. Each needs eight more bytes of workspace.
    pub excluded: &'c [ItemId],
}

impl Admission<'_> {
    /// The id as [`Command::Start`] would store it, or the reason that it would be refused.
    pub fn check_examinee(examinee: &str) -> Result<&str, Error> {
        checked_text(examinee)
    }
}

/// What to draw.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "parts", allow(clippy::large_enum_variant, reason = "one screen exists at a time"))]
pub enum Screen<'s> {
    /// Nobody is sitting.
    Idle,
    /// A question waits for its answer.
    Question(Asking<'s>),
    /// A written question is being answered.
    Writing(Writing<'s>),
    /// The clock stands still until the proctor resumes.
    Held {
        /// The sitting's number.
        sitting: u16,
        /// Whether the kiosk was off, as opposed to paused.
        interrupted: bool,
        /// The number of answers so far.
        answered: usize,
        /// The time left, if the exam is timed.
        seconds_left: Option<u32>,
    },
    /// The exam is over, and its result is stored.
    Done {
        /// The sitting's number.
        sitting: u16,
        /// How it came out. The reason is that of the written part, if there is one.
        outcome: Outcome,
    },
}

/// A question as the examinee sees it. It holds no key.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Asking<'s> {
    /// The sitting's number.
    pub sitting: u16,
    /// The question's number, from 1.
    pub number: usize,
    /// The item.
    pub item: ItemId,
    /// The question.
    pub text: &'s str,
    /// The options, in the order to show them.
    pub options: heapless::Vec<&'s str, MAX_OPTIONS>,
    /// The position in the bank of each of those, which the examinee must not see.
    #[cfg(feature = "parts")]
    pub positions: heapless::Vec<u8, MAX_OPTIONS>,
    /// How it is answered.
    pub input: Input,
    /// What was last [entered](Command::Enter) for it.
    pub entry: Option<Entry<'s>>,
    /// A picture to show with it.
    pub image: Option<Image<'s>>,
    /// The time left, if the exam is timed.
    pub seconds_left: Option<u32>,
}

/// A written question and its answer so far. The examinee may go from any of them to any other.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Writing<'s> {
    /// The sitting's number.
    pub sitting: u16,
    /// The question's place among the written ones, from 0.
    pub place: u8,
    /// The question.
    pub question: WrittenQuestion<'s>,
    /// The most characters that the answer can have.
    pub limit: u16,
    /// The answer as last saved.
    pub answer: &'s str,
    /// The places of the questions that have no answer yet.
    pub blank: heapless::Vec<u8, MAX_WRITTEN_QUESTIONS>,
    /// The time left, if the exam is timed.
    pub seconds_left: Option<u32>,
}
