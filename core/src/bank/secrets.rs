//! The part of a bank that sealing hides: questions, keys and images. Each is decrypted alone, when it is needed.

use super::{Bank, BankFile, CAN_WRITE, ItemId, Question, Secret};
use crate::encoding;
use crate::seal::{Cipher, Seal};
use crate::{Error, FileKind, Key};

impl<'a> Bank<'a> {
    /// The parts of its file.
    #[doc(hidden)]
    pub fn file(&self) -> &BankFile<'a> {
        &self.file
    }

    /// Its seal, if it has one.
    #[doc(hidden)]
    pub fn seal(&self) -> Option<Seal> {
        self.file.seal.get(0)
    }

    /// Whether its questions and keys are encrypted.
    pub fn is_sealed(&self) -> bool {
        !self.file.seal.is_empty()
    }

    /// The key of an unsealed bank. Anyone who has the bank has this, and can read or forge its results.
    pub fn open_key(&self) -> Option<Key> {
        let public = || Key::from_bytes([0; 32]).derive(&[b"open bank", &self.fingerprint.to_le_bytes()]);
        (!self.is_sealed()).then(public)
    }

    /// Checks that `key` is this bank's, and that nobody without it has changed the rules or parameters.
    pub fn check_key(&self, key: &Key) -> Result<(), Error> {
        let fits = match self.seal() {
            Some(seal) => key.decrypt(&[b"layout", self.file.layout], &mut [], &seal.tag),
            None => self.open_key().as_ref() == Some(key),
        };
        if fits { Ok(()) } else { Err(Error::Altered { kind: FileKind::Bank }) }
    }

    /// An item's name in response files.
    pub fn name(&self, item: ItemId) -> Option<&'a str> {
        self.item_secret(item).map(|secret| secret.name)
    }

    /// An item's wording and key, if it has any and the bank is not sealed.
    pub fn question(&self, item: ItemId) -> Option<Question<'a>> {
        self.decode_question(item, self.item_secret(item).filter(|_| !self.is_sealed())?.body).ok()
    }

    /// An item's wording and key, in a `buffer` of [`longest_question`](Self::longest_question) bytes.
    pub fn reveal<'b>(&self, item: ItemId, key: &Key, buffer: &'b mut [u8]) -> Result<Question<'b>, Error> {
        if item.index() >= self.items().len() {
            return Err(Error::NoSuchItem(item.0));
        }
        self.decode_question(item, self.reveal_secret(item.index(), key, buffer)?)
    }

    /// The bytes of buffer that any question needs.
    pub fn longest_question(&self) -> usize {
        let mut longest = self.items().map(|item| self.secret_len(item.index())).max().unwrap_or(0);
        if CAN_WRITE {
            let written = (0..self.written_questions()).flat_map(|place| self.written_position(place));
            longest = written.map(|index| self.secret_len(index)).fold(longest, usize::max);
        }
        longest
    }

    /// Whether every item has a question, so that a person can sit the exam.
    pub fn has_wording(&self) -> bool {
        self.items().all(|item| self.secret_len(item.index()) > 0)
    }

    /// Whether any question has a picture.
    pub fn has_images(&self) -> bool {
        #[cfg(feature = "parts")]
        if let Some(feedback) = self.feedback_section() {
            return self.layout.images > feedback.media;
        }
        self.layout.images > 0
    }

    /// The bytes of buffer that an image needs.
    pub fn image_len(&self, index: u16) -> usize {
        self.secret_len(self.image_position(index))
    }

    /// The contents of an image's file.
    pub fn reveal_image<'b>(&self, index: u16, key: &Key, buffer: &'b mut [u8]) -> Result<&'b [u8], Error> {
        // Other secrets follow the images.
        let position = if index < self.layout.images { self.image_position(index) } else { usize::MAX };
        self.reveal_secret(position, key, buffer)
    }

    /// The bytes with which the host reads tables of responses to these items. They hold keys, so a sealed bank has
    /// none.
    #[doc(hidden)]
    pub fn codebook(&self) -> Result<&'a [u8], Error> {
        let codebook = self.secret(self.items().len()).filter(|_| !self.is_sealed());
        codebook.map(|secret| secret.body).ok_or(Error::Sealed)
    }

    /// An entry of [`BankFile::secrets`], as it is stored.
    #[doc(hidden)]
    pub fn secret(&self, index: usize) -> Option<Secret<'a>> {
        let (name, body) = postcard::take_from_bytes(self.file.secrets.get(index)?).ok()?;
        Some(Secret { name, body })
    }

    /// The body of an entry of [`BankFile::secrets`], decrypted into `buffer`.
    #[doc(hidden)]
    pub fn reveal_secret<'b>(
        &self,
        index: usize,
        key: &Key,
        buffer: &'b mut [u8],
    ) -> Result<&'b [u8], Error> {
        self.decrypt_secret(index, &mut key.cipher(), buffer)
    }

    pub(crate) fn decrypt_secret<'b>(
        &self,
        index: usize,
        cipher: &mut Cipher,
        buffer: &'b mut [u8],
    ) -> Result<&'b [u8], Error> {
        let kind = FileKind::Bank;
        let secret = self.secret(index).ok_or(kind.garbled())?;
        let (tag, body) = match secret.body.split_first_chunk() {
            _ if !self.is_sealed() => (None, secret.body),
            Some((tag, ciphertext)) => (Some(tag), ciphertext),
            None => return Err(kind.garbled()),
        };
        let too_small = Error::BufferTooSmall { kind, found: buffer.len(), needed: body.len() };
        let copy = buffer.get_mut(..body.len()).ok_or(too_small)?;
        copy.copy_from_slice(body);
        let authentic =
            tag.is_none_or(|tag| secret.in_context(index, |context| cipher.decrypt(context, copy, tag)));
        if authentic { Ok(copy) } else { Err(Error::Altered { kind }) }
    }

    /// What cannot be checked without the key is checked as each question is revealed.
    pub(super) fn check_secrets(&self) -> Result<(), Error> {
        let count = self.image_position(self.layout.images) + self.layout.written.len();
        let is_sound = |item| {
            self.item_secret(item).is_some_and(|secret| {
                self.is_sealed() || secret.body.is_empty() || self.decode_question(item, secret.body).is_ok()
            })
        };
        let sound = self.file.secrets.ends.len() >= count && self.items().all(is_sound);
        Error::unless(sound, "one of its questions is unsound")?;
        let sound = self.file.seal.len() <= 1 && self.seal().is_none_or(|seal| seal.stretch.is_sound());
        Error::unless(sound, "its seal is unsound")
    }

    pub(crate) fn decode_question<'b>(&self, item: ItemId, bytes: &'b [u8]) -> Result<Question<'b>, Error> {
        let question: Question<'b> = encoding::decode(FileKind::Bank, bytes)?;
        let sound = self.highest_score(item).is_some_and(|highest| question.suits(highest))
            && question.image.is_none_or(|image| image.index < self.layout.images)
            && (self.layout.typed > 0 || !question.options.is_empty());
        Error::unless(sound, "one of its questions is unsound").map(|()| question)
    }

    fn item_secret(&self, item: ItemId) -> Option<Secret<'a>> {
        self.secret(item.index()).filter(|_| item.index() < self.items().len())
    }

    fn secret_len(&self, index: usize) -> usize {
        self.secret(index).map_or(0, |secret| secret.body.len())
    }

    pub(super) fn image_position(&self, index: u16) -> usize {
        self.items().len() + 1 + usize::from(index)
    }
}
