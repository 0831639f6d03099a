//! One examinee's exam, and the flags on it.

use thetabox_core::{Answer, Estimate, ItemId, ScaleScore, SittingId, StopReason};

use super::TopicResult;
use super::history::History;

/// One examinee's exam, as the office has scored it.
#[derive(Debug, Clone, PartialEq)]
pub struct Sitting {
    /// The examinee's id; with a roster, as the roster spells it.
    pub examinee: String,
    /// The sitting's id.
    pub id: SittingId,
    /// The ability, unless nothing was answered, the sitting is void, or the bank has no model.
    pub estimate: Option<Estimate>,
    /// The scale score or the marks, unless nothing was answered or the sitting is void.
    pub score: Option<ScaleScore>,
    /// The grade, if the exam has grades and enough was answered.
    pub grade: Option<String>,
    /// The number of scored questions answered.
    pub answered: usize,
    /// Why the exam ended, or went on to its written questions.
    pub stop_reason: StopReason,
    /// Whether this is the examinee's sitting that counts.
    pub counts: bool,
    /// What the office should know about it.
    pub flags: Vec<Flag>,
    /// The time that it took.
    pub seconds: u32,
    /// When it began, in seconds since 1970, if the kiosk has a calendar.
    pub unix_time: Option<u32>,
    /// Each answer in order, less those to dropped items.
    pub answers: Vec<Answer>,
    /// The questions that the kiosk counted as wrong because they were never reached, or the blanks that were handed in,
    /// less dropped ones.
    pub forfeited: Vec<ItemId>,
    /// The answer to each of the bank's written questions, which may be empty.
    pub written: Vec<String>,
    /// The marks for those, once all are given. With no model, the score includes them.
    pub marks: Option<WrittenResult>,
    /// The topics that were asked about.
    pub topics: Vec<TopicResult>,
    /// The places of the written answers that the tables of marks lack.
    pub(super) unmarked: Vec<u8>,
    /// The forfeited questions, or with no model all that were not reached: marks are out of the whole form.
    pub(super) unreached: Vec<ItemId>,
    /// Why its written part ended.
    pub(super) closing: Option<StopReason>,
    /// The dropped questions that it would otherwise have been scored on.
    pub(super) dropped: Vec<ItemId>,
    /// The ids that it had before the proctor corrected them.
    pub(super) former_ids: Vec<String>,
    /// The answers that were typed or are in parts.
    pub(super) texts: Vec<(ItemId, String)>,
    /// One for each answer, or none if it was on paper.
    pub(super) timings: Vec<Timing>,
    /// The mark of each written answer that has one, once marks are given.
    pub(super) written_marks: Vec<Option<f64>>,
    pub(super) history: History,
    pub(super) bank: usize,
    pub(super) journal: u32,
    pub(super) number: u16,
    pub(super) facts: Vec<u8>,
}

impl Sitting {
    /// A sitting of the bank at position `bank`, with no answers or score yet.
    pub(super) fn unscored(examinee: &str, id: SittingId, bank: usize, stop_reason: StopReason) -> Self {
        Self {
            examinee: examinee.into(),
            id,
            estimate: None,
            score: None,
            grade: None,
            answered: 0,
            stop_reason,
            counts: false,
            flags: Vec::new(),
            seconds: 0,
            unix_time: None,
            answers: Vec::new(),
            forfeited: Vec::new(),
            written: Vec::new(),
            marks: None,
            topics: Vec::new(),
            unmarked: Vec::new(),
            unreached: Vec::new(),
            closing: None,
            dropped: Vec::new(),
            former_ids: Vec::new(),
            texts: Vec::new(),
            timings: Vec::new(),
            written_marks: Vec::new(),
            bank,
            history: History::default(),
            journal: 0,
            number: 0,
            facts: Vec::new(),
        }
    }
}

macro_rules! flags {
    ($($flag:ident $name:literal $meaning:literal,)*) => {
        /// Something about a sitting that the office should know. None of them keeps it out of the table.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Flag { $(#[doc = $meaning] $flag,)* }

        impl Flag {
            /// Every flag.
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$flag),*];

            /// Its name in tables.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$flag => $name,)* }
            }

            /// What it says of a sitting.
            pub const fn meaning(self) -> &'static str {
                match self { $(Self::$flag => $meaning,)* }
            }
        }
    };
}

flags! {
    Unknown "unknown" "not on the roster",
    Unfinished "unfinished" "left unfinished",
    Incomplete "incomplete" "too few answers for a grade",
    Repeated "repeated" "sat more than once",
    OrderUnknown "order-unknown" "sat on several kiosks with no calendar, so which came first is a guess",
    Void "void" "voided by the proctor",
    Interrupted "interrupted" "resumed after the kiosk had been off",
    Paused "paused" "the clock was stopped, by the proctor, by sleep or by Ctrl-C",
    ExtraTime "extra-time" "given extra time",
    IdCorrected "id-corrected" "id corrected by the proctor",
    LostRecords "lost-records" "the kiosk's storage lost records, so answers may be missing",
    Forked "forked" "exported in versions that disagree, as when a kiosk is copied during an exam",
    ScoreDiffers "score-differs" "the kiosk gave another score than the one here",
    SelectionDiffers "selection-differs" "a replay asks other questions than the kiosk did",
    NotAudited "not-audited" "sat on another version of the engine, so the selection was not replayed",
    Unmarked "unmarked" "a written answer has no mark yet",
    Paper "paper" "sat on paper",
    Moved "moved" "went on at another kiosk",
    Abandoned "abandoned" "ran out of time on a kiosk that the examinee had left",
}

/// When an answer was given, by the examinee's clock, which stands still in a pause.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Timing {
    /// Seconds since the start. In a free form it is the answer's last change.
    pub at: u32,
    /// The time on the question. A free form's result does not hold it, and lost records would inflate it.
    pub seconds: Option<u32>,
}

/// The marks for one examinee's written answers.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct WrittenResult {
    /// The marks earned.
    pub marks: f32,
    /// The marks available, if every question says.
    pub possible: Option<usize>,
}
