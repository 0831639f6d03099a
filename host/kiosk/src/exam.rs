//! The exam that a page carries, before and after the proctor unlocks it.

use serde::Deserialize;
use serde_json::Value;
use thetabox_core::{Bank, Error, Key, StretchBlock, WORKSPACE_FOR_MOVES, kiosk};

use crate::bytes::Bytes;
use crate::journal::Journal;
use crate::pin::Pin;
use crate::refusal::Refusal;

// These capacities fit any bank that `pack` writes.
pub const QUESTIONS: usize = 1000;
pub const WIDTH: usize = 1024;
/// The kiosk of a page.
pub type TabletKiosk<'b> = kiosk!('b, Journal, questions: QUESTIONS, items: 1 << 16, width: WIDTH);

/// What `thetabox kiosk` wrote into the page beside the bank.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Contents {
    /// JSON, sealed under the bank's key.
    roster: Option<Bytes>,
    show_score: bool,
}

pub struct Exam {
    pub bank: &'static Bank<'static>,
    pub show_score: bool,
    roster: Option<Bytes>,
}

pub struct Unlocked {
    pub kiosk: TabletKiosk<'static>,
    pub pin: Pin,
    pub roster: Value,
}

// A page loads one bank and unlocks it once, so what the kiosk borrows is leaked: it lasts until the page closes.
impl Exam {
    pub fn load(bank: Vec<u8>, Contents { roster, show_score }: Contents) -> Result<Self, Error> {
        let bank = Box::leak(Box::new(Bank::open(bank.leak())?));
        TabletKiosk::check(bank, bank.workspace_len())?;
        Ok(Self { bank, show_score, roster })
    }

    pub fn key(&self, passphrase: &str) -> Result<Key, Error> {
        match self.bank.open_key() {
            Some(key) => Ok(key),
            None => {
                self.bank.unlock(passphrase, &mut vec![StretchBlock::default(); self.bank.stretch_blocks()])
            }
        }
    }

    pub fn unlock(&self, key: Key, journal: Journal) -> Result<Unlocked, Refusal> {
        let roster = match &self.roster {
            Some(Bytes(sealed)) => {
                serde_json::from_slice(key.open_attachment(&mut sealed.clone())?).map_err(Refusal::saying)?
            }
            None => Value::Null,
        };
        let workspace = vec![0; self.bank.workspace_len() + WORKSPACE_FOR_MOVES].leak();
        Ok(Unlocked {
            pin: Pin::of(&key),
            kiosk: TabletKiosk::open(self.bank, key, journal, workspace)?,
            roster,
        })
    }
}
