//! A board has too little RAM for Argon2id, so it holds the bank's key under a random code and not a passphrase.

use core::fmt::{self, Write};

use crate::encoding::{self, Code, FRAME_LEN, Record, record};
use crate::seal::WrappedKey;
use crate::{Bank, Error, FileKind, Key};

/// Crockford's base 32, which leaves out the letters that look like digits.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const CODE_LEN: usize = 24;

/// The 120 random bits that unlock one board, shown in six groups of four characters.
#[derive(Clone, PartialEq, Eq)]
pub struct UnlockCode([u8; CODE_LEN]);

impl UnlockCode {
    /// The code of these random bytes.
    pub fn new(random: [u8; 15]) -> Self {
        let mut code = [0; CODE_LEN];
        for (character, digit) in code.iter_mut().zip(encoding::base32_digits(&random)) {
            *character = ALPHABET.get(usize::from(digit)).copied().unwrap_or_default();
        }
        Self(code)
    }

    /// Ignores case, dashes and spaces, and reads O as 0, and I and L as 1.
    fn parse(typed: &str) -> Option<Self> {
        let mut characters = typed.bytes().filter(u8::is_ascii_alphanumeric);
        let mut code = [0; CODE_LEN];
        for character in &mut code {
            *character = match characters.next()?.to_ascii_uppercase() {
                b'O' => b'0',
                b'I' | b'L' => b'1',
                other => other,
            };
        }
        characters.next().is_none().then_some(Self(code))
    }

    /// Derives a key from the code, by a CMAC that is keyed with the salt, as in NIST SP 800-56C.
    fn key(&self, salt: [u8; 32]) -> Key {
        Key::from_bytes(salt).derive(&[b"unlock code", &self.0])
    }
}

impl fmt::Display for UnlockCode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (at, &character) in self.0.iter().enumerate() {
            if at > 0 && at % 4 == 0 {
                formatter.write_char('-')?;
            }
            formatter.write_char(character.into())?;
        }
        Ok(())
    }
}

record! {
    /// What one board is given before the day. Without its unlock code it opens nothing.
    ///
    /// ```
    /// use thetabox_core::{Bank, Error, Provision, UnlockCode};
    ///
    /// # let bank = Bank::open(include_bytes!("../sample.bank"))?;
    /// # let key = bank.open_key().unwrap();
    /// // At the office, `thetabox provision` does this with random bytes.
    /// let code = UnlockCode::new([1; 15]);
    /// let line = Provision::new(&bank, &key, [2; 32], &code).code().to_string();
    ///
    /// // On the board:
    /// let provision = Provision::from_code(&line)?;
    /// assert_eq!(provision.unlock(&bank, &code.to_string())?, key);
    /// assert_eq!(provision.unlock(&bank, "a guess"), Err(Error::WrongSecret));
    /// # Ok::<(), Error>(())
    /// ```
    pub struct Provision {
        /// The bank's [fingerprint](Bank::fingerprint).
        pub bank: u64,
        /// Random bytes of this board's own, for its sitting ids.
        pub entropy: [u8; 32],
        /// The bank's key, under the unlock code.
        pub key: WrappedKey,
    }
}

impl Provision {
    /// The length of [`to_bytes`](Self::to_bytes).
    pub const LEN: usize = Self::WIDTH + FRAME_LEN;

    /// Wraps a bank's key for one board. Draw `entropy` and `code` afresh for each.
    #[doc(hidden)]
    pub fn new(bank: &Bank<'_>, key: &Key, entropy: [u8; 32], code: &UnlockCode) -> Self {
        Self { bank: bank.fingerprint(), entropy, key: code.key(entropy).wrap(key) }
    }

    /// The bank's key, if `code` is this board's.
    pub fn unlock(&self, bank: &Bank<'_>, code: &str) -> Result<Key, Error> {
        if self.bank != bank.fingerprint() {
            return Err(Error::OtherBank { kind: FileKind::Provision });
        }
        UnlockCode::parse(code).ok_or(Error::WrongSecret)?.key(self.entropy).unwrapped(&self.key)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let (mut body, _) = encoding::unframe(FileKind::Provision, bytes)?;
        Self::take(&mut body).filter(|_| body.is_empty()).ok_or(FileKind::Provision.garbled())
    }

    /// Reads the line that [`code`](Self::code) wrote.
    pub fn from_code(line: &str) -> Result<Self, Error> {
        Self::from_bytes(Code::decode(FileKind::Provision, line, &mut [0; Self::LEN])?)
    }

    /// Its framed bytes.
    pub fn to_bytes(&self) -> [u8; Self::LEN] {
        let mut bytes = [0; Self::LEN];
        let mut body = encoding::Writer::new(encoding::body_of(&mut bytes));
        self.put(&mut body);
        // The array has room for exactly this.
        let _ = encoding::frame(FileKind::Provision, &mut bytes, Self::WIDTH);
        bytes
    }

    /// The line to paste into a board's serial port.
    pub fn code(&self) -> Code<[u8; Self::LEN]> {
        Code(self.to_bytes())
    }
}
