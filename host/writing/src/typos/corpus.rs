//! Sound text to learn from, read a piece at a time.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use liblzma::read::XzDecoder;
use rayon::prelude::*;
use thetabox_files::Task;
use thetabox_files::tables::{Sought, Source};
use thetabox_files::{Error, Progress, Result};

use super::documents::refuse_archive;
use super::sentence::{is_japanese, normalised, spans};

const BATCH_BYTES: usize = 1 << 20;
/// The magic number of any compressed file is within this many bytes.
const MAGIC_BYTES: u64 = 5;

/// Files of Japanese text: plain, or compressed with gzip, xz, bzip2 or zstd. They can be read many times, and
/// are never held whole.
#[derive(Debug, Clone)]
pub struct Corpus {
    parts: Vec<Part>,
    characters: OnceLock<u64>,
}

#[derive(Debug, Clone)]
enum Part {
    File { path: PathBuf, bytes: u64 },
    Text(String),
}

/// About a megabyte of the sentences that have Japanese in them, spelled as a check spells them.
type Batch = Vec<String>;

impl Corpus {
    /// A corpus of these files.
    pub fn open(paths: &[impl AsRef<Path>]) -> Result<Self> {
        let part = |path: &Path| match fs::metadata(path) {
            Ok(file) if file.is_file() => Ok(Part::File { path: path.to_owned(), bytes: file.len() }),
            Ok(file) if file.is_dir() => Err(Error::file(path, "this is a folder; name the files in it")),
            Err(cause) if path != "-" => Err(Error::io(path, cause)),
            _ => Err(Error::file(path, "a corpus is read more than once, so save it as a file first")),
        };
        let parts = paths.iter().map(|path| part(path.as_ref())).collect::<Result<_>>()?;
        Ok(Self { parts, characters: OnceLock::new() })
    }

    /// A corpus of text that is already in memory.
    pub fn from_text(text: impl Into<String>) -> Self {
        Self { parts: vec![Part::Text(text.into())], characters: OnceLock::new() }
    }

    /// The characters in its Japanese sentences; 0 until it has been read through.
    pub fn characters(&self) -> u64 {
        self.characters.get().copied().unwrap_or(0)
    }

    /// Reads the corpus once, in order, as a stage called `name`. A file with no Japanese is an error.
    pub(super) fn each_batch(
        &self,
        progress: Progress<'_>,
        name: &str,
        mut visit: impl FnMut(Batch) -> Result<()>,
    ) -> Result<()> {
        let task = progress.task(name, Some(self.parts.iter().map(Part::bytes).sum()));
        let mut characters = 0;
        for part in &self.parts {
            let mut reader = part.reader(&task, progress).map_err(explained)?;
            let (mut pending, mut more, mut is_empty) = (String::new(), true, true);
            while more {
                more = reader.read_into(&mut pending).map_err(explained)?;
                if more && pending.len() < BATCH_BYTES {
                    continue;
                }
                progress.check()?;
                let sentences = take_sentences(&mut pending, more);
                if !sentences.is_empty() {
                    is_empty = false;
                    characters +=
                        sentences.iter().map(|sentence| sentence.chars().count() as u64).sum::<u64>();
                    visit(sentences)?;
                }
            }
            if is_empty {
                return Err(Error::file(part.name(), "there is no Japanese text in it to learn from"));
            }
        }
        self.characters.get_or_init(|| characters);
        Ok(())
    }
}

fn explained(error: Error) -> Error {
    match error {
        Error::Io { path, cause } if cause.kind() == ErrorKind::UnexpectedEof => {
            Error::file(&path, "this compressed file is truncated; copy it again")
        }
        other => other,
    }
}

/// Leaves in `pending` what the next piece may go on with, if there is `more`.
fn take_sentences(pending: &mut String, more: bool) -> Vec<String> {
    let mut spans: Vec<_> = spans(pending).collect();
    let last = spans.pop_if(|last| more && pending.len() - last.start < BATCH_BYTES / 2);
    let sentences = spans
        .into_par_iter()
        .map(|bytes| normalised(&pending[bytes]))
        .filter(|text| is_japanese(text))
        .collect();
    pending.drain(..last.map_or(pending.len(), |last| last.start));
    sentences
}

impl Part {
    fn name(&self) -> &Path {
        match self {
            Self::File { path, .. } => path,
            Self::Text(_) => Path::new("the corpus"),
        }
    }

    fn bytes(&self) -> u64 {
        match self {
            Self::File { bytes, .. } => *bytes,
            Self::Text(text) => text.len() as u64,
        }
    }

    fn reader<'a>(&'a self, task: &'a Task<'a>, progress: Progress<'a>) -> Result<Source<'a>> {
        let name = self.name();
        let mut bytes: Box<dyn Read + Send> = match self {
            Self::File { path, .. } => Box::new(File::open(path).map_err(|cause| Error::io(path, cause))?),
            Self::Text(text) => Box::new(text.as_bytes()),
        };
        let mut buffered = BufReader::with_capacity(1 << 16, Reported { bytes, task });
        refuse_archive(name, buffered.fill_buf().map_err(|cause| Error::io(name, cause))?)?;
        bytes = Box::new(buffered);
        if self.bytes() >= MAGIC_BYTES {
            bytes = unpacked(bytes).map_err(|cause| Error::file(name, cause))?;
        }
        Source::new(name, bytes, Sought::noting(progress))
    }
}

fn unpacked<'a>(bytes: Box<dyn Read + Send + 'a>) -> Result<Box<dyn Read + Send + 'a>, niffler::Error> {
    Ok(match niffler::send::sniff(bytes)? {
        // niffler's own reader would stop, with no error, after the first of several xz files joined by `cat`.
        (bytes, niffler::send::compression::Format::Lzma) => Box::new(XzDecoder::new_multi_decoder(bytes)),
        (bytes, _) => niffler::send::get_reader(bytes)?.0,
    })
}

/// Advances a task as it is read.
struct Reported<'t, R> {
    bytes: R,
    task: &'t Task<'t>,
}

impl<R: Read> Read for Reported<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // An error here would pass for the file's, so `each_batch` is what notices a cancellation.
        self.bytes.read(buffer).inspect(|&count| drop(self.task.advance(count as u64)))
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use niffler::compression::Format;

    use super::*;

    #[test]
    fn every_compression_gives_the_same_sentences_in_small_batches() {
        let folder = tempfile::tempdir().unwrap();
        let formats = [Format::No, Format::Gzip, Format::Lzma, Format::Bzip, Format::Zstd];
        let paths = formats.map(|format| {
            let path = folder.path().join(format!("{format:?}"));
            let text = "改行のない文が続く。".repeat(if format == Format::No { 100_000 } else { 100 });
            niffler::to_path(&path, format, niffler::Level::One).unwrap().write_all(text.as_bytes()).unwrap();
            // Two files joined are one file, in every format.
            fs::write(&path, fs::read(&path).unwrap().repeat(2)).unwrap();
            path
        });
        let mut total = 0;
        let count = |batch: Batch| {
            assert!(batch.len() < 50_000);
            assert!(batch.iter().all(|sentence| sentence == "改行のない文が続く。"));
            total += batch.len();
            Ok(())
        };
        Corpus::open(&paths).unwrap().each_batch(Progress::Hidden, "", count).unwrap();
        assert_eq!(total, 2 * (100_000 + 4 * 100));
    }
}
