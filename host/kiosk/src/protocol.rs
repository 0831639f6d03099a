//! What the page may ask, and the shape of a reply.

use data_encoding::BASE64;
use serde::Deserialize;
use serde_json::{Value, json};
use thetabox_core::{Admission, Command, Entry, Place};

use crate::exam::{Contents, Exam, Unlocked};
use crate::journal::Journal;
use crate::refusal::Refusal;
use crate::views;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Request {
    Load(Contents),
    Plays { sound: u16 },
    Unlock { passphrase: String, journal: Journal },
    Verify { passphrase: String },
    Apply { milliseconds: u64, unix_time: Option<u32>, action: Action },
    Screen,
    CheckEntry,
    Sittings,
    Roster,
    CheckId { examinee: String },
    Export { sitting: u16 },
    Qr { code: String },
}

/// A [`Command`] that owns its text.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Action {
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
enum Entered {
    Choice(u8),
    Text(String),
}

impl Action {
    fn command(&self) -> Command<'_> {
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

/// All that the module remembers between calls.
#[derive(Default)]
pub struct Tablet {
    /// The bank's bytes, until they are loaded.
    bank: Vec<u8>,
    exam: Option<Exam>,
    unlocked: Option<Unlocked>,
}

impl Tablet {
    /// `{ value, changes }` or `{ refusal, changes }`. Two requests are no JSON: `+` and a piece of the bank in base 64,
    /// which has no reply, and `#` and a file's position, whose reply is the file, or empty.
    pub fn reply_to(&mut self, request: &[u8]) -> Vec<u8> {
        match request {
            [b'+', piece @ ..] => return self.add_to_bank(piece),
            [b'#', position @ ..] => return self.file(position).unwrap_or_default(),
            _ => {}
        }
        let outcome = serde_json::from_slice(request).map_err(Refusal::saying).and_then(|it| self.serve(it));
        let changes = self.unlocked.as_mut().map(|it| std::mem::take(&mut it.kiosk.store().changes));
        let changes = changes.unwrap_or_default();
        let reply = match outcome {
            Ok(value) => json!({ "value": value, "changes": changes }),
            Err(refusal) => json!({ "refusal": refusal, "changes": changes }),
        };
        serde_json::to_vec(&reply).unwrap_or_default()
    }

    fn add_to_bank(&mut self, piece: &[u8]) -> Vec<u8> {
        self.bank.extend(BASE64.decode(piece).unwrap_or_default());
        Vec::new()
    }

    fn file(&self, position: &[u8]) -> Option<Vec<u8>> {
        let (bank, position) = (self.exam.as_ref()?.bank, str::from_utf8(position).ok()?.parse().ok()?);
        let mut file = vec![0; bank.image_len(position)];
        let length = bank.reveal_image(position, self.unlocked.as_ref()?.kiosk.key(), &mut file).ok()?.len();
        file.truncate(length);
        Some(file)
    }

    fn serve(&mut self, request: Request) -> Result<Value, Refusal> {
        Ok(match (request, &self.exam, &mut self.unlocked) {
            (Request::Load(contents), None, _) => {
                views::about(self.exam.insert(Exam::load(std::mem::take(&mut self.bank), contents)?).bank)
            }
            (Request::Unlock { passphrase, journal }, Some(exam), None) => {
                self.unlocked = Some(exam.unlock(&passphrase, journal)?);
                Value::Null
            }
            (Request::Verify { passphrase }, Some(exam), _) => exam.key(&passphrase).map(|_| Value::Null)?,
            (Request::Apply { milliseconds, unix_time, action }, _, Some(Unlocked { kiosk, .. })) => {
                unix_time.into_iter().for_each(|now| kiosk.set_unix_time(now));
                kiosk.apply(milliseconds, action.command())?;
                json!({ "asking": kiosk.is_asking(), "writing": kiosk.is_writing(), "secondsLeft": kiosk.seconds_left() })
            }
            (Request::Screen, Some(exam), Some(Unlocked { kiosk, .. })) => views::screen(exam, kiosk)?,
            (Request::CheckEntry, _, Some(Unlocked { kiosk, .. })) => {
                kiosk.check_entry().map(|()| Value::Null)?
            }
            (Request::Sittings, _, Some(Unlocked { kiosk, .. })) => views::sittings(kiosk)?,
            (Request::Plays { sound }, _, Some(Unlocked { kiosk, .. })) => kiosk.plays(sound).into(),
            (Request::Roster, _, Some(Unlocked { roster, .. })) => roster.clone(),
            (Request::CheckId { examinee }, ..) => Admission::check_examinee(&examinee)?.into(),
            (Request::Export { sitting }, _, Some(Unlocked { kiosk, .. })) => {
                kiosk.result_code(sitting)?.to_string().into()
            }
            (Request::Qr { code }, ..) => json!(crate::qr::Qr::of(&code)),
            _ => return Err(Refusal::saying("the request came out of turn")),
        })
    }
}
