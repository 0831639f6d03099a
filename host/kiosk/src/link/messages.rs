//! What a tablet and a hub tell each other, in postcard.

use serde::{Deserialize, Serialize};
use thetabox_core::Summary;

/// A tablet's request.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Report {
    /// That of the hub's last answer. Each is taken once, so a request that is repeated or late changes nothing.
    pub ticket: u64,
    /// Who wants to sit at the tablet.
    pub claim: Claim,
    /// None while the tablet is locked.
    pub journal: Option<JournalPart>,
}

/// Who wants to sit at a tablet.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Claim {
    /// Nobody has asked to join, so the teacher is not troubled.
    #[default]
    Silent,
    /// Whoever has been given it, if anyone.
    Keep,
    /// The examinee with this id.
    Wants(String),
    /// Not the one who was given it.
    Nobody,
}

/// Some of a tablet's sealed records, and what its sittings come to.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct JournalPart {
    /// The position of the first of `records`.
    pub from: usize,
    /// As many as fit in a request.
    pub records: Vec<Vec<u8>>,
    /// The number of records in the journal.
    pub total: usize,
    /// The latest clock mark.
    pub clock: Option<Vec<u8>>,
    /// A few sittings that are not exported, and then the last one.
    pub sittings: Vec<Progress>,
}

/// How far a sitting is.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    /// Its number on the tablet.
    pub number: u16,
    /// Its id, which it keeps when it moves.
    pub id: [u8; 16],
    /// Whose it is.
    pub examinee: String,
    /// Whether it is under way.
    pub stage: Stage,
    /// The number of answers, less written ones.
    pub answered: usize,
    /// The time left, if it is open and timed.
    pub seconds_left: Option<u32>,
    /// The number of the last order that it has carried out, if it is open.
    pub last_order: u32,
    /// See [`Summary::moves`].
    pub moves: u16,
    /// See [`Summary::revision`].
    pub revision: u16,
    /// See [`Summary::exported`].
    pub is_exported: bool,
}

impl Progress {
    /// As it is stored. An open sitting is [interrupted](Stage::Interrupted) until its kiosk says more.
    pub fn of(number: u16, summary: &Summary) -> Self {
        Self {
            number,
            id: summary.id.0,
            examinee: summary.examinee.as_str().into(),
            stage: match summary {
                Summary { open: true, .. } => Stage::Interrupted,
                Summary { void: true, .. } => Stage::Void,
                Summary { has_left: true, .. } => Stage::Left,
                _ => Stage::Over,
            },
            answered: summary.answered.into(),
            seconds_left: None,
            last_order: 0,
            moves: summary.moves,
            revision: summary.revision,
            is_exported: summary.exported,
        }
    }

    /// Whether it is under way.
    pub fn is_open(&self) -> bool {
        !matches!(self.stage, Stage::Over | Stage::Left | Stage::Void)
    }
}

/// Where a sitting stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    /// At a question.
    Answering,
    /// At a written question.
    Writing,
    /// Paused.
    Paused,
    /// Held, because the page was closed.
    Interrupted,
    /// Finished, out of time or ended.
    Over,
    /// Gone on at another tablet.
    Left,
    /// Voided.
    Void,
}

/// A hub's answer.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Answer {
    /// The teacher has not admitted the tablet.
    Waiting,
    /// Nothing was done. Ask again with this ticket.
    Stale(u64),
    /// The report was taken.
    Admitted(Guidance),
}

/// What an admitted tablet is told.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Guidance {
    /// For the next report.
    pub ticket: u64,
    /// The bank's key, for a tablet that is locked.
    pub key: Option<[u8; 32]>,
    /// The number of the tablet's records that are known to be on the hub's disk.
    pub held: usize,
    /// The number and revision of each sitting whose result is on the hub's disk.
    pub saved: Vec<(u16, u16)>,
    /// Where the room stands.
    pub phase: Phase,
    /// Who may begin at the tablet.
    pub seat: Seat,
    /// The teacher's orders for the tablet's sitting, with numbers that rise.
    pub orders: Vec<(u32, Order)>,
}

/// Where a room stands. A sitting can begin only while it is running.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Phase {
    /// Not yet started.
    #[default]
    Gathering,
    /// Started.
    Running,
    /// Paused for all.
    Paused,
    /// Ended for all.
    Ended,
}

/// Who may begin at a tablet.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Seat {
    /// Nobody.
    #[default]
    Open,
    /// Not the one who asked, whom the roster lacks, unless the teacher allows it.
    Unlisted,
    /// The one who asked, if the teacher allows it.
    Asked,
    /// This examinee.
    Granted(String),
    /// The sitting of this handover, which goes on from another tablet.
    Moving(String),
}

/// What a teacher can do to a sitting.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Order {
    /// Stops its clock.
    Pause,
    /// Lets it go on.
    Resume,
    /// Grants these seconds.
    AddTime(u32),
    /// Ends it.
    End,
    /// Ends it on this tablet, since it goes on at another.
    Leave,
}
