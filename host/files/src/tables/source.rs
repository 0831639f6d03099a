//! From a file of any kind to delimited text, a piece at a time.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, Encoding, IBM866, SHIFT_JIS, UTF_8};
use flate2::read::MultiGzDecoder;

use super::{Sought, spss, workbook};
use crate::text::listed;
use crate::{Error, Progress, Result, limits};

const PIECE_BYTES: usize = 256 << 10;
/// How much text the encoding is guessed from, starting where it first matters. The detector is slow.
const EVIDENCE_BYTES: usize = 32 << 10;

type Bytes<'a> = Box<dyn Read + Send + 'a>;

/// A file as text, whatever its format and encoding.
pub struct Source<'a> {
    /// The file, as errors name it.
    pub path: PathBuf,
    /// The sheet that was read, if the file is a workbook.
    pub sheet: Option<String>,
    /// What that sheet shows and the text lacks, if people will read it.
    pub looks: workbook::Looks,
    /// The length of the text, where it is known beforehand.
    pub length: Option<u64>,
    bytes: Bytes<'a>,
    pub(super) progress: Progress<'a>,
    /// How much more a compressed file may unpack to.
    allowance: usize,
    decoder: Decoder,
    /// Whether the decoder is settled.
    has_encoding: bool,
    piece: Vec<u8>,
    /// Text that was looked at and is still to be read, and whether more may follow it.
    peeked: Option<(String, bool)>,
}

impl<'a> Source<'a> {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path, sought: Sought<'a>) -> Result<Self> {
        if path == "-" {
            return Self::new(Path::new("standard input"), io::stdin(), sought);
        }
        if path.is_dir() {
            return Err(Error::file(path, "this is a folder; name the files in it"));
        }
        let file = File::open(path).map_err(|cause| Error::io(path, cause))?;
        let length = file.metadata().ok().map(|metadata| metadata.len()).filter(|&length| length > 0);
        Self::start(path, Box::new(file), length, sought)
    }

    /// Reads `bytes`, which errors call `name`.
    pub fn new(name: &Path, bytes: impl Read + Send + 'a, sought: Sought<'a>) -> Result<Self> {
        Self::start(name, Box::new(bytes), None, sought)
    }

    fn start(path: &Path, bytes: Bytes<'a>, length: Option<u64>, sought: Sought<'a>) -> Result<Self> {
        let path = path.to_owned();
        let mut source = Self {
            path,
            sheet: None,
            looks: workbook::Looks::default(),
            length,
            bytes,
            progress: sought.progress,
            allowance: usize::MAX,
            decoder: UTF_8.new_decoder(),
            has_encoding: false,
            piece: Vec::new(),
            peeked: None,
        };
        source.fetch(4)?;
        if source.piece.starts_with(b"\x1f\x8b") {
            let packed = Cursor::new(std::mem::take(&mut source.piece)).chain(source.bytes);
            source.bytes = Box::new(MultiGzDecoder::new(packed));
            (source.allowance, source.length) = (limits::UNPACKED_BYTES, None);
            source.fetch(4)?;
        }
        match &source.piece[..] {
            b"PK\x03\x04" => source.unpack_workbook(sought)?,
            b"$FL2" | b"$FL3" => {
                let csv = spss::as_csv(&source.whole()?, sought.explained);
                source.replace(csv.map_err(|cause| source.error(cause))?);
            }
            b"\xd0\xcf\x11\xe0" => {
                return Err(
                    source.error("this is an .xls workbook, or has a password; save it as a plain .xlsx")
                );
            }
            _ => {}
        }
        Ok(source)
    }

    fn unpack_workbook(&mut self, sought: Sought<'_>) -> Result<()> {
        let sheet = workbook::sheet_as_csv(&self.whole()?, &self.path, sought)
            .map_err(|cause| cause.downcast().unwrap_or_else(|cause| self.error(cause)))?;
        (self.sheet, self.looks) = (Some(sheet.name), sheet.looks);
        self.replace(sheet.csv);
        Ok(())
    }

    /// All the bytes of a file that is no text.
    fn whole(&mut self) -> Result<Vec<u8>> {
        self.allowance = self.allowance.min(limits::UNPACKED_BYTES);
        while self.fetch(PIECE_BYTES)? {}
        Ok(std::mem::take(&mut self.piece))
    }

    /// Goes on with what such a file holds, as UTF-8.
    fn replace(&mut self, csv: Vec<u8>) {
        (self.length, self.allowance, self.has_encoding) = (Some(csv.len() as u64), usize::MAX, true);
        self.bytes = Box::new(Cursor::new(csv));
    }

    /// All of the text, if it has at most `most` bytes, with a line feed for each line end.
    pub fn text(mut self, most: usize) -> Result<String> {
        let mut text = String::new();
        while self.read_into(&mut text)? && text.len() <= most {}
        if text.len() > most {
            return Err(self.error(limits::passed(most, "bytes")));
        }
        // Files that were joined have a byte-order mark at each seam.
        Ok(text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{feff}', ""))
    }

    /// The next piece of text, which is left to be read.
    pub fn peek(&mut self) -> Result<&str> {
        let mut text = String::new();
        let more = self.read_into(&mut text)?;
        Ok(&self.peeked.insert((text, more)).0)
    }

    /// Appends the next piece of text, and says whether more may follow.
    pub fn read_into(&mut self, text: &mut String) -> Result<bool> {
        if let Some((peeked, more)) = self.peeked.take() {
            text.push_str(&peeked);
            return Ok(more);
        }
        let (more, start) = (self.fetch(PIECE_BYTES)?, text.len());
        // Every encoding reads ASCII alike, so the detector has nothing to go on until the first other byte.
        let detects = !self.has_encoding && !self.piece.is_ascii();
        if detects {
            (self.decoder, self.has_encoding) = (detect(&self.piece, !more).new_decoder(), true);
        }
        text.reserve(self.decoder.max_utf8_buffer_length(self.piece.len()).unwrap_or_default());
        let (_, _, damaged) = self.decoder.decode_to_string(&self.piece, text, !more);
        self.piece.clear();
        if damaged || memchr::memchr(0, &text.as_bytes()[start..]).is_some() {
            return Err(self.error("this is not text in one encoding; save it as UTF-8, or a table as .xlsx"));
        }
        if detects {
            self.note_guess(&text[start..]);
        }
        Ok(more)
    }

    /// Only Unicode is known for sure. Anything else is a guess, which the user can check against a sample.
    fn note_guess(&self, text: &str) {
        let encoding = self.decoder.encoding();
        if encoding.output_encoding() != UTF_8 {
            let sample = text.split([',', ';', '\t', '\r', '\n']).filter(|cell| !cell.is_ascii()).take(3);
            self.progress.note(&format!(
                "{} is not UTF-8, so its encoding was guessed: as {} it has {}. If that is garbled, save it as \
                 UTF-8, or a table as .xlsx",
                self.path.display(),
                encoding.name(),
                listed(sample)));
        }
    }

    /// An error that names the file.
    pub fn error(&self, message: impl ToString) -> Error {
        Error::file(&self.path, message)
    }

    /// Adds up to `count` bytes to the piece, and says whether there were that many.
    fn fetch(&mut self, count: usize) -> Result<bool> {
        self.piece.reserve(count);
        let fetched = self.bytes.by_ref().take(count as u64).read_to_end(&mut self.piece);
        let fetched = fetched.map_err(|cause| Error::io(&self.path, cause))?;
        self.allowance =
            self.allowance.checked_sub(fetched).ok_or_else(|| self.error(workbook::too_large()))?;
        Ok(fetched == count)
    }
}

/// The detector's guess. A decoder lets a byte-order mark overrule it.
fn detect(piece: &[u8], is_last: bool) -> &'static Encoding {
    let evidence = &piece[..piece.len().min(Encoding::ascii_valid_up_to(piece) + EVIDENCE_BYTES)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(evidence, is_last && evidence.len() == piece.len());
    let guess = detector.guess(None, Utf8Detection::Allow);
    // A mark sheet of ○ and × in Shift_JIS looks like DOS Cyrillic, which no spreadsheet writes. The detector's own
    // hint for Japan would mend that, but would then take names such as Müller in Windows-1252 for Shift_JIS.
    if guess == IBM866 { SHIFT_JIS } else { guess }
}
