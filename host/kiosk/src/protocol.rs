//! Carries out the page's requests.

use data_encoding::BASE64;
use serde_json::{Value, json};
use thetabox_core::{Admission, Error};

use crate::exam::{Exam, Unlocked};
use crate::frames::{Joiner, split};
use crate::link::{Link, code_of, public_key};
use crate::qr::{Qr, codes_in};
use crate::refusal::Refusal;
use crate::request::Request;
use crate::views;

/// All that the module remembers between calls.
#[derive(Default)]
pub struct Tablet {
    /// The bank's bytes, until they are loaded.
    bank: Vec<u8>,
    exam: Option<Exam>,
    unlocked: Option<Unlocked>,
    link: Option<Link>,
    /// The frames that the camera has seen.
    frames: Joiner,
}

impl Tablet {
    /// `{ value, changes }` or `{ refusal, changes }`. Three requests are no JSON:
    ///
    /// - `+` and a piece of the bank in base 64, which has no reply;
    /// - `#` and a file's position, whose reply is the file, or empty;
    /// - `*`, a width in two bytes and a picture's brightness, whose reply says how far a code in it has come.
    pub fn reply_to(&mut self, request: &[u8]) -> Vec<u8> {
        match request {
            [b'+', piece @ ..] => return self.add_to_bank(piece),
            [b'#', position @ ..] => return self.file(position).unwrap_or_default(),
            [b'*', low, high, pixels @ ..] => {
                let codes = codes_in(pixels, u16::from_le_bytes([*low, *high]).into());
                return json!(codes.first().map(|code| self.frames.add_any(code))).to_string().into();
            }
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
                let sent = || self.link.as_ref().and_then(Link::key).ok_or(Error::WrongSecret);
                self.unlocked =
                    Some(exam.unlock(passphrase.map_or_else(sent, |it| exam.key(&it))?, journal)?);
                Value::Null
            }
            (Request::Verify { passphrase, .. }, Some(exam), None) => {
                exam.key(&passphrase).map(|_| Value::Null)?
            }
            (Request::Verify { passphrase, digits }, Some(exam), Some(Unlocked { pin, .. })) => {
                if !pin.opens(digits.trim()) && exam.key(&passphrase).is_err() {
                    return Err(Refusal::because(if pin.is_blocked() { "pinBlocked" } else { "wrongPin" }));
                }
                pin.unblock();
                Value::Null
            }
            (Request::Pin, _, Some(Unlocked { pin, .. })) => json!(pin),
            (Request::RestorePin(kept), _, Some(Unlocked { pin, .. })) => {
                *pin = kept;
                Value::Null
            }
            (Request::ChangePin { digits }, _, Some(Unlocked { pin, .. })) => {
                json!(pin.change(digits.trim()).ok_or(Refusal::because("badPin"))?)
            }
            (Request::Apply { milliseconds, unix_time, action }, _, Some(Unlocked { kiosk, .. })) => {
                unix_time.into_iter().for_each(|now| kiosk.set_unix_time(now));
                kiosk.apply(milliseconds, action.command())?;
                self.link
                    .iter_mut()
                    .try_for_each(|link| link.follow(action.command(), kiosk, milliseconds))?;
                views::clock(kiosk)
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
            (Request::Qr { code, frame }, ..) => {
                let frames = if frame.is_some() { split(&code) } else { vec![code] };
                json!({ "count": frames.len(), "qr": Qr::of(&frames[frame.unwrap_or(0) % frames.len()]) })
            }
            (Request::Handover { sitting }, _, Some(Unlocked { kiosk, .. })) => {
                kiosk.handover(sitting)?.into()
            }
            (Request::Leave, _, Some(Unlocked { kiosk, .. })) => {
                kiosk.leave().map(|()| views::clock(kiosk))?
            }
            (Request::TakeOver { code, entropy }, _, Some(Unlocked { kiosk, .. })) => {
                match kiosk.take_over(&String::from_iter(code.split_whitespace()), &entropy) {
                    Ok(()) => views::clock(kiosk),
                    Err(error @ (Error::JournalFull | Error::TooManyActions)) => return Err(error.into()),
                    Err(_) => return Err(Refusal::because("notAHandover")),
                }
            }
            (Request::Connect { secret, hub }, ..) => {
                self.link = Some(Link::new(secret, hub));
                code_of(&public_key(&secret)).into()
            }
            (request, ..) => self.serve_link(request)?,
        })
    }

    fn serve_link(&mut self, request: Request) -> Result<Value, Refusal> {
        Ok(match (request, &mut self.link, self.unlocked.as_mut().map(|it| &mut it.kiosk)) {
            (Request::Claim(claim), Some(link), _) => {
                link.claim(claim);
                Value::Null
            }
            (Request::Report { entropy }, Some(link), kiosk) => link.report(kiosk, entropy)?.into(),
            (Request::Hear { body }, Some(link), kiosk) => json!(link.hear(body.as_bytes(), kiosk)),
            (Request::Standing, Some(link), kiosk) => views::standing(link, kiosk.as_deref()),
            (Request::Obey { milliseconds, unix_time }, Some(link), Some(kiosk)) => {
                kiosk.set_unix_time(unix_time);
                link.obey(kiosk, milliseconds).map(|()| views::clock(kiosk))?
            }
            _ => return Err(Refusal::saying("the request came out of turn")),
        })
    }
}
