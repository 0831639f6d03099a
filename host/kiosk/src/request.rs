//! What the page may ask.

use serde::Deserialize;
use thetabox_core::{Admission, Command, Entry, Place};

use crate::exam::Contents;
use crate::journal::Journal;
use crate::link::{Claim, PublicKey, Secret};
use crate::pin::Pin;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Request {
    Load(Contents),
    Plays {
        sound: u16,
    },
    /// With no passphrase, the key is the one that the hub sent.
    Unlock {
        passphrase: Option<String>,
        journal: Journal,
    },
    /// `digits` is the same text, with any script's digits as ASCII.
    Verify {
        passphrase: String,
        digits: String,
    },
    Pin,
    RestorePin(Pin),
    ChangePin {
        digits: String,
    },
    Apply {
        milliseconds: u64,
        unix_time: Option<u32>,
        action: Action,
    },
    Screen,
    CheckEntry,
    Sittings,
    Roster,
    CheckId {
        examinee: String,
    },
    Export {
        sitting: u16,
    },
    /// One of a code's frames, or with none all of it.
    Qr {
        code: String,
        frame: Option<usize>,
    },
    Handover {
        sitting: u16,
    },
    Leave,
    TakeOver {
        code: String,
        entropy: Vec<u8>,
    },
    Connect {
        secret: Secret,
        hub: PublicKey,
    },
    Claim(Claim),
    Report {
        entropy: Secret,
    },
    Hear {
        body: String,
    },
    Standing,
    Obey {
        milliseconds: u64,
        unix_time: u32,
    },
}

/// A [`Command`] that owns its text.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Action {
    Tick,
    Start { examinee: String, entropy: Vec<u8>, extra_seconds: u32, unix_time: u32 },
    Choose(u8),
    Type(String),
    Enter { number: usize, entry: Entered },
    Write { place: u8, text: String },
    Turn(u8),
    Visit(Place),
    Flag { place: Place, is_on: bool },
    Check,
    Play(u16),
    HandIn,
    Dismiss,
    Pause,
    Resume,
    Linger,
    AddTime(u32),
    Entitle(u32),
    End,
    CorrectId { sitting: u16, examinee: String },
    Void { sitting: u16 },
    ConfirmExport { sitting: u16, revision: u16 },
    RetractExport { sitting: u16 },
    Erase,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum Entered {
    Choice(u8),
    Text(String),
}

impl Action {
    pub fn command(&self) -> Command<'_> {
        match *self {
            Self::Tick => Command::Tick,
            Self::Start { ref examinee, ref entropy, extra_seconds, unix_time } => {
                Command::Start(Admission { examinee, entropy, extra_seconds, unix_time, excluded: &[] })
            }
            Self::Choose(place) => Command::Choose(place),
            Self::Type(ref text) => Command::Type(text),
            Self::Enter { number, entry: Entered::Choice(place) } => {
                Command::Enter { number, entry: Entry::Choice(place) }
            }
            Self::Enter { number, entry: Entered::Text(ref text) } => {
                Command::Enter { number, entry: Entry::Text(text) }
            }
            Self::Write { place, ref text } => Command::Write { place, text },
            Self::Turn(place) => Command::Turn(place),
            Self::Visit(place) => Command::Visit(place),
            Self::Flag { place, is_on } => Command::Flag { place, is_on },
            Self::Check => Command::Check,
            Self::Play(sound) => Command::Play(sound),
            Self::HandIn => Command::HandIn,
            Self::Dismiss => Command::Dismiss,
            Self::Pause => Command::Pause,
            Self::Resume => Command::Resume,
            Self::AddTime(seconds) => Command::AddTime(seconds),
            Self::Linger => Command::Linger,
            Self::Entitle(seconds) => Command::Entitle(seconds),
            Self::End => Command::End,
            Self::CorrectId { sitting, ref examinee } => Command::CorrectId { sitting, examinee },
            Self::Void { sitting } => Command::Void { sitting },
            Self::ConfirmExport { sitting, revision } => Command::ConfirmExport { sitting, revision },
            Self::RetractExport { sitting } => Command::RetractExport { sitting },
            Self::Erase => Command::Erase,
        }
    }
}
