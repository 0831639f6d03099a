//! How every subcommand comes by a sealed bank's key.

use std::io::{IsTerminal, stdin};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use thetabox::seal::{Keyholder, RecoveryKey, unlock};
use thetabox_core::{Bank, Key};

const VARIABLE: &str = "THETABOX_PASSPHRASE";
const TRIES: usize = 3;

#[derive(clap::Args)]
pub struct Unlocking {
    /// Open a sealed bank with the office's recovery key, and not with THETABOX_PASSPHRASE or a prompt
    #[arg(long, value_name = "FILE")]
    recovery_key: Option<PathBuf>,
    /// Passphrases that have been typed, which may open the next bank too.
    #[arg(skip)]
    typed: Vec<String>,
}

impl Keyholder for Unlocking {
    fn unlock(&mut self, bank: &Bank<'_>, path: &Path) -> thetabox::Result<Key> {
        match &self.recovery_key {
            Some(recovery_key) => RecoveryKey::read(recovery_key)?.unlock(bank),
            None => self.try_passphrases(bank, path).map_err(for_job),
        }
    }
}

impl Unlocking {
    fn try_passphrases(&mut self, bank: &Bank<'_>, path: &Path) -> Result<Key> {
        let (given, mut tried) = (from_environment()?, 0);
        let mut known = given.iter().chain(&self.typed).cloned().collect::<Vec<_>>().into_iter();
        loop {
            let passphrase = match known.next() {
                Some(passphrase) => passphrase,
                None if tried < TRIES && stdin().is_terminal() => {
                    let wrong = if tried > 0 { "That is not it. " } else { "" };
                    tried += 1;
                    self.typed
                        .push_mut(prompt(&format!("{wrong}Passphrase of {}: ", path.display()))?)
                        .clone()
                }
                None if given.is_none() && tried == 0 => {
                    bail!("the bank is sealed; set {VARIABLE}, or run this in a terminal to be asked for it")
                }
                None => {
                    bail!("the passphrase is wrong; if it is forgotten, give --recovery-key{}", usual_key())
                }
            };
            match unlock(bank, &passphrase) {
                Err(thetabox::Error::Core(thetabox_core::Error::WrongSecret)) => {}
                unlocked => return Ok(unlocked?),
            }
        }
    }
}

/// The passphrase to seal a bank under.
pub fn new_passphrase() -> thetabox::Result<String> {
    choose_passphrase().map_err(for_job)
}

fn for_job(error: anyhow::Error) -> thetabox::Error {
    thetabox::Error::FrontEnd(format!("{error:#}").into())
}

fn choose_passphrase() -> Result<String> {
    if let Some(passphrase) = from_environment()? {
        return Ok(passphrase);
    }
    ensure!(
        stdin().is_terminal(),
        "questions are sealed under a passphrase: set {VARIABLE}, or run this in a terminal to be asked for one; \
         for a practice bank that anyone may read, give --unsealed"
    );
    let passphrase = prompt("Passphrase to seal the bank with: ")?;
    ensure!(!passphrase.trim().is_empty(), "the passphrase is empty; for a practice bank, give --unsealed");
    ensure!(passphrase == prompt("The same again: ")?, "the two passphrases differ, so nothing was written");
    Ok(passphrase)
}

fn from_environment() -> Result<Option<String>> {
    let value = std::env::var_os(VARIABLE).filter(|value| !value.is_empty());
    value.map(|value| value.into_string().ok().context(format!("{VARIABLE} is not Unicode text"))).transpose()
}

fn prompt(words: &str) -> Result<String> {
    rpassword::prompt_password(words).context("the passphrase could not be read")
}

fn usual_key() -> String {
    let path = RecoveryKey::default_path().filter(|path| path.exists());
    path.map_or(" with the file that `pack` made".into(), |path| format!(" {}", path.display()))
}
