//! A kiosk with a clock that a test winds by hand.

use thetabox::seal::{RecoveryKey, seal, unlock};
use thetabox::take::{HostReceipt, MemoryStore, read_result};
use thetabox_core::{Admission, Bank, Command, Error, Key, Kiosk, Screen, Store, Stretch, Transcript};

use crate::exams::fixtures::{sheet, try_pack, typical};
use crate::support::{PASSPHRASE, Scratch};

/// A sealed bank and its key. Its passphrase is not stretched, so commands open it at once.
pub struct Exam {
    pub bytes: &'static [u8],
    pub bank: &'static Bank<'static>,
    pub key: Key,
}

impl Exam {
    /// Of 2PL items whose key is the option `right`.
    pub fn new(items: usize, rules: &str) -> Self {
        Self::sealing(&try_pack(Some(&typical(items)), Some(&sheet(items, 3)), rules).unwrap().bytes)
    }

    pub fn unlocking(bytes: &'static [u8]) -> Self {
        let bank = Box::leak(Box::new(Bank::open(bytes).unwrap()));
        Self { bytes, key: thetabox::seal::unlock(bank, PASSPHRASE).unwrap(), bank }
    }

    pub fn sealing(plain: &[u8]) -> Self {
        // A fixed key makes every sitting id, and so every test, repeatable.
        let body = thetabox_core::FileKind::RecoveryKey;
        let line =
            thetabox_core::Code(thetabox_core::format::write(body, &[7_u8; 32], &mut [0; 64]).unwrap())
                .to_string();
        let recovery = RecoveryKey::parse(line.as_bytes()).unwrap();
        let bytes = seal(plain, PASSPHRASE, &recovery, Stretch::LEAST).unwrap().leak();
        let bank = Box::leak(Box::new(Bank::open(bytes).unwrap()));
        Self { bytes, key: unlock(bank, PASSPHRASE).unwrap(), bank }
    }

    /// A folder that holds it as `bank`.
    pub fn scratch(&self) -> Scratch {
        let scratch = Scratch::new();
        scratch.write("bank", self.bytes);
        scratch
    }

    /// Switches a kiosk on, with the least workspace that it accepts.
    pub fn boot<S: Store>(&self, store: S) -> Result<Desk<S>, Error> {
        let workspace = vec![0; self.bank.workspace_len()].leak();
        Ok(Desk { kiosk: Kiosk::open(self.bank, self.key.clone(), store, workspace)?, now_ms: 0 })
    }

    pub fn desk(&self) -> Desk<MemoryStore> {
        self.boot(MemoryStore::default()).unwrap()
    }

    pub fn transcript(&self, code: &str) -> Transcript<'static> {
        read_result(code.as_bytes(), self.bank, &self.key, Box::leak(Box::default())).unwrap()
    }

    pub fn receipt(&self, code: &str) -> HostReceipt<'static> {
        self.transcript(code).receipt().unwrap()
    }
}

pub struct Desk<S> {
    pub kiosk: Kiosk<'static, S>,
    pub now_ms: u64,
}

pub fn admit(examinee: &str) -> Command<'_> {
    Command::Start(Admission { examinee, entropy: &[1; 16], ..Admission::default() })
}

impl<S: Store> Desk<S> {
    pub fn send(&mut self, command: Command<'_>) -> Result<(), Error> {
        self.kiosk.apply(self.now_ms, command)
    }

    #[track_caller]
    pub fn does(&mut self, command: Command<'_>) -> &mut Self {
        self.send(command).unwrap();
        self
    }

    pub fn waits(&mut self, seconds: u64) -> &mut Self {
        for _ in 0..seconds {
            self.now_ms += 1000;
            self.does(Command::Tick);
        }
        self
    }

    /// The question on the screen: its number, its text and its options.
    #[track_caller]
    pub fn question(&mut self) -> (usize, String, Vec<String>) {
        let Screen::Question(asking) = self.kiosk.screen().unwrap() else { panic!("no question is showing") };
        (asking.number, asking.text.into(), asking.options.iter().map(|&option| option.into()).collect())
    }

    pub fn answers(&mut self, rightly: bool) -> &mut Self {
        let place = self.question().2.iter().position(|option| (option == "right") == rightly).unwrap();
        self.does(Command::Choose(place as u8))
    }

    /// Answers to the end, and returns the result code. `is_right` gets each question's number.
    pub fn finishes(&mut self, is_right: impl Fn(usize) -> bool) -> String {
        while self.kiosk.is_asking() {
            let rightly = is_right(self.question().0);
            self.answers(rightly);
        }
        self.code(self.kiosk.sittings())
    }

    pub fn code(&mut self, sitting: u16) -> String {
        self.kiosk.result_code(sitting).unwrap().to_string()
    }

    pub fn confirm(&mut self, sitting: u16) -> Result<(), Error> {
        let revision = self.kiosk.summary(sitting)?.revision;
        self.send(Command::ConfirmExport { sitting, revision })
    }
}
