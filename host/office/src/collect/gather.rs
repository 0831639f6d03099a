//! Finds result codes in files, folders, journals and scanned lines, and tables of answers from paper.

use std::borrow::Cow;
use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use thetabox_core::{FileKind, SittingId};
use thetabox_files::Progress;
use thetabox_files::disk::{has_ending, is_page};
use thetabox_files::outputs::stored_kind;
use thetabox_files::tables::{self, Sought, Table};

use super::marker::{Marker, bank_with};
use crate::capacity::{HostKiosk, workspace_for};
use crate::error::ResultsError;
use crate::paper::{AnswerTable, FormCode};
use crate::results::{MemoryStore, PROVISION_START, RECOVERY_KEY_START, codes_in, with_frames_joined};
use crate::{Error, Result};

/// A million results in one file take less.
const LARGEST_FILE: u64 = 1 << 30;
/// In a folder, a file with one of these endings and no code is a damaged result. Others are the office's own.
const RESULT_ENDINGS: [&str; 5] = ["", "txt", "log", "result", "journal"];
const TABLE_ENDINGS: [&str; 4] = ["csv", "tsv", "xlsx", "ods"];

/// Where results come from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Source {
    /// A file of any text with codes in it, a journal of `take`'s, or a folder of those at any depth. Or a table of
    /// answers from paper, or the key page of its forms.
    Path(PathBuf),
    /// Text that is already in memory, as from a scanner.
    Text {
        /// What messages call it.
        name: String,
        /// The text.
        contents: Vec<u8>,
    },
}

/// Whether the file at `path` begins as a bank does. A pipe is left unread.
pub fn is_bank(path: &Path) -> bool {
    let mut magic = [0; 4];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && FileKind::of(&magic) == Some(FileKind::Bank)
}

pub(super) struct Found {
    pub place: Place,
    pub code: String,
}

pub(super) struct Place {
    file: Arc<str>,
    unit: &'static str,
    number: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}, {} {}", self.file, self.unit, self.number)
    }
}

#[derive(Default)]
pub(super) struct Gathered {
    pub found: Vec<Found>,
    /// Sittings that are open in a journal. A later copy of it may have seen them to the end.
    pub under_way: Vec<(SittingId, (String, Error))>,
    /// Each with its source.
    pub refused: Vec<(String, Error)>,
    pub skipped: Vec<String>,
    /// Tables of answers from paper that were only in a folder, and so were not read.
    pub unnamed_tables: Vec<String>,
    /// Tables of answers from paper.
    pub tables: Vec<Table>,
    /// The code of each printed form with its file, or none for a damaged one.
    pub forms: Vec<(String, Option<FormCode>)>,
}

pub(super) fn gather(sources: &[Source], banks: &[Marker<'_>], progress: Progress<'_>) -> Gathered {
    let of_source = |source: &Source| match source {
        Source::Path(path) => of_path(path, true, banks, progress),
        Source::Text { name, contents } => Gathered::of_named(name, contents, banks, progress),
    };
    let mut gathered = sources.par_iter().map(of_source).reduce(Gathered::default, Gathered::and);
    let named = Vec::from_iter(gathered.tables.iter().filter_map(|table| table.path().canonicalize().ok()));
    gathered.unnamed_tables.retain(|name| !fs::canonicalize(name).is_ok_and(|path| named.contains(&path)));
    gathered
}

fn of_path(path: &Path, named: bool, banks: &[Marker<'_>], progress: Progress<'_>) -> Gathered {
    let name = path.display().to_string();
    let read = || -> io::Result<Gathered> {
        let metadata = fs::metadata(path)?;
        // A link to a folder may lead in a circle, and a pipe that nobody named may never end.
        if !named && !metadata.is_file() && (path.is_symlink() || !metadata.is_dir()) {
            return Ok(Gathered { skipped: vec![name.clone()], ..Gathered::default() });
        }
        if metadata.is_dir() {
            let mut entries =
                fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
            entries.retain(|entry| {
                !entry.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
            });
            entries.par_sort_unstable();
            return Ok(entries
                .par_iter()
                .map(|entry| of_path(entry, false, banks, progress))
                .reduce(Gathered::default, Gathered::and));
        }
        let mut contents = Vec::with_capacity(metadata.len().min(LARGEST_FILE) as usize);
        if metadata.len() >= LARGEST_FILE
            || File::open(path)?.take(LARGEST_FILE).read_to_end(&mut contents)? as u64 == LARGEST_FILE
        {
            return Err(io::Error::other("it is larger than 1 GiB; split it"));
        }
        if named {
            return Ok(Gathered::of_named(&name, &contents, banks, progress));
        }
        if has_ending(path, &TABLE_ENDINGS) {
            let Gathered { tables, .. } = Gathered::of_named(&name, &contents, banks, Progress::Hidden);
            if tables.iter().any(|table| table.rows().len() > 0) {
                return Ok(Gathered { unnamed_tables: vec![name.clone()], ..Gathered::default() });
            }
        }
        let expected = has_ending(path, &RESULT_ENDINGS) && !is_our_own(&contents);
        Ok(Gathered::of_contents(&name, &contents, expected, banks))
    };
    read().unwrap_or_else(|cause| Gathered::refusing(&name, ResultsError::Unreadable(cause.to_string())))
}

/// Banks, models, keys and provisioning lines often share a folder with results.
fn is_our_own(contents: &[u8]) -> bool {
    let mut lines = contents.split(|&byte| byte == b'\n');
    stored_kind(contents).is_some()
        || lines.any(|line| {
            [PROVISION_START, RECOVERY_KEY_START].iter().any(|start| line.starts_with(start.as_bytes()))
        })
}

impl Gathered {
    fn refusing(name: &str, cause: impl Into<Error>) -> Self {
        Self { refused: vec![(name.into(), cause.into())], ..Self::default() }
    }

    fn and(mut self, other: Self) -> Self {
        self.found.extend(other.found);
        self.under_way.extend(other.under_way);
        self.refused.extend(other.refused);
        self.skipped.extend(other.skipped);
        self.unnamed_tables.extend(other.unnamed_tables);
        self.tables.extend(other.tables);
        self.forms.extend(other.forms);
        self
    }

    /// A file that the user named may also be from paper. One in a folder may be an old copy, or still being typed.
    fn of_named(name: &str, contents: &[u8], banks: &[Marker<'_>], progress: Progress<'_>) -> Self {
        let (path, results) = (Path::new(name), Self::of_contents(name, contents, true, banks));
        if !results.found.is_empty() || stored_kind(contents).is_some() {
            return results;
        }
        let forms_in = |text: &str| Vec::from_iter(FormCode::all_in(text).map(|code| (name.into(), code)));
        let (forms, sought) = (
            forms_in(&String::from_utf8_lossy(contents)),
            Sought { headings: &["id", "form"], ..Sought::noting(progress) },
        );
        if is_page(path) {
            return if forms.is_empty() { results } else { Self { forms, ..Self::default() } };
        }
        match tables::Source::new(path, contents, sought)
            .and_then(|source| Table::from_source(source, sought))
        {
            Ok(table) if AnswerTable::resembles(&table) => {
                Self { forms: forms_in(&table.header().join(" ")), tables: vec![table], ..Self::default() }
            }
            Err(cause) if !forms.is_empty() || has_ending(path, &["xlsx", "ods"]) => {
                Self::refusing(name, cause)
            }
            _ => results,
        }
    }

    fn of_contents(name: &str, contents: &[u8], expected: bool, banks: &[Marker<'_>]) -> Self {
        let (file, kind) = (Arc::<str>::from(name), FileKind::of(contents));
        if kind == Some(FileKind::Journal) {
            return Self::of_journal(&file, contents, banks)
                .unwrap_or_else(|error| Self::refusing(name, error));
        }
        let (text, ..) =
            encoding_rs::UTF_8.decode(if stored_kind(contents).is_some() { &[] } else { contents });
        let found = |(number, code): (usize, Cow<'_, str>)| {
            // A scanner types in small letters when Caps Lock is on.
            let is_inverted = !code.contains(|character: char| character.is_ascii_uppercase());
            let code = if is_inverted { code.to_ascii_uppercase() } else { code.into() };
            Found { place: Place { file: file.clone(), unit: "line", number }, code }
        };
        let (text, unfinished) = with_frames_joined(&text);
        let refused = Vec::from_iter(unfinished.into_iter().map(|cause| (name.into(), cause.into())));
        match codes_in(&text).map(found).collect::<Vec<_>>() {
            found if !found.is_empty() || !refused.is_empty() => Self { found, refused, ..Self::default() },
            _ if expected && [".xlsx", ".csv"].iter().any(|ending| name.ends_with(ending)) => {
                Self::refusing(name, ResultsError::TableAsResults)
            }
            _ if expected => Self::refusing(name, ResultsError::NoCode),
            _ => Self { skipped: vec![name.into()], ..Self::default() },
        }
    }

    /// Reads a copy, so the journal itself stays as it is.
    fn of_journal(file: &Arc<str>, contents: &[u8], banks: &[Marker<'_>]) -> Result<Self> {
        let (store, fingerprint) = MemoryStore::parse(contents)?;
        let open = banks[bank_with(fingerprint, banks)?].open;
        let (mut workspace, mut gathered) = (workspace_for(&open.bank), Self::default());
        let mut kiosk = HostKiosk::open(&open.bank, open.key.clone(), store, &mut workspace)?;
        for sitting in 1..=kiosk.sittings() {
            let (summary, place) = (
                kiosk.summary(sitting)?,
                Place { file: file.clone(), unit: "sitting", number: sitting.into() },
            );
            let refusal = |cause: ResultsError| (place.to_string(), cause.into());
            match kiosk.result_code(sitting) {
                Ok(code) => gathered.found.push(Found { place, code: code.to_string() }),
                Err(_) if summary.open => {
                    let (examinee, answered) = (summary.examinee.to_string(), summary.answered.into());
                    gathered
                        .under_way
                        .push((summary.id, refusal(ResultsError::UnderWay { examinee, answered })));
                }
                Err(_) => gathered.refused.push(refusal(ResultsError::RecordsLost)),
            }
        }
        Ok(gathered)
    }
}
