//! The one rule for writing where a file already is: only an earlier output of the same kind may be replaced, and only
//! if no examinee and no person's work is lost with it.

mod earlier;
mod signatures;
mod workbook;

use std::fs::File;
use std::io::Read;
use std::path::Path;

pub use earlier::Earlier;
pub use signatures::{PageKind, stored_kind};
use signatures::{contents, marks_in};

use crate::disk::{folder_of, has_ending, is_page, read_file};
use crate::tables::{Table, TableWriter};
use crate::{Error, Result};

/// Enough to reach the result code below a whole exam's questions.
const TOP_BYTES: u64 = 1 << 20;

/// Something that a job writes, described by how an earlier one can be told.
#[derive(Clone, Copy)]
pub enum Output<'a> {
    /// A binary file with this magic number.
    Stored([u8; 4]),
    /// A file that replaces none.
    New,
    /// A page. It may also replace a [report](PageKind::Report).
    Page(PageKind),
    /// A table with exactly these headings.
    Table(&'a [&'a str]),
    /// A table whose headings pass this test.
    TableWith(fn(&[String]) -> bool),
    /// Written answers for a marker, which replace only such a table with no mark in it.
    ForMarker,
}

/// Refuses an output that is misnamed, is named twice, or would replace an input or anything but an earlier output of
/// its kind. A job calls this before any work, so that a mistyped name costs none, and later checks the examinees in
/// what is returned.
pub fn check_outputs(
    outputs: &[(Option<&Path>, Output<'_>)],
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<Earlier> {
    // `-` may be a file that the shell has opened.
    let whole = |input: &Path| if input == "-" { Path::new("/dev/stdin") } else { input }.canonicalize().ok();
    let inputs: Vec<_> = inputs.into_iter().filter_map(|input| whole(input.as_ref())).collect();
    let (mut earlier, mut taken) = (Earlier::default(), Vec::new());
    let files = outputs.iter().filter_map(|&(path, output)| Some((path?, output)));
    let (printed, files): (Vec<_>, Vec<_>) =
        files.partition(|&(path, output)| output.is_table() && path == "-");
    if printed.len() > 1 {
        return Err(Error::NamedTwice("standard output".into()));
    }
    for (path, output) in files {
        let existing = path.canonicalize().ok();
        if existing.as_ref().is_some_and(|existing| inputs.contains(existing)) {
            return Err(Error::IsInput(path.into()));
        }
        output.check_replaces(path, &mut earlier)?;
        output.check_name(path)?;
        let folder = folder_of(path).canonicalize().ok().filter(|folder| folder.is_dir());
        let folder = folder.ok_or_else(|| Error::file(path, "its folder does not exist"))?;
        let file = existing.unwrap_or(folder.join(path.file_name().unwrap_or_default()));
        if taken.contains(&file) {
            return Err(Error::NamedTwice(path.into()));
        }
        taken.push(file);
    }
    Ok(earlier)
}

impl Output<'_> {
    /// Refuses a file at `path`, and says what it holds, unless it is empty or an earlier output of this kind to which
    /// nobody has added. Devices and pipes hold nothing to lose.
    fn check_replaces(self, path: &Path, earlier: &mut Earlier) -> Result<()> {
        let mut top = Vec::new();
        if path.is_file() {
            let read = File::open(path).and_then(|file| file.take(TOP_BYTES).read_to_end(&mut top));
            read.map_err(|cause| Error::io(path, cause))?;
        }
        let would_lose = |contents: String| Error::WouldLose { path: path.into(), contents };
        let is_own = match self {
            _ if top.is_empty() => return Ok(()),
            Self::New => false,
            Self::Stored(magic) => top.starts_with(&magic),
            Self::Page(own) => match PageKind::of(&top) {
                Some(PageKind::Report) => return Ok(()),
                kind => kind == Some(own),
            },
            _ if let Some(added) = workbook::additions(path) => return Err(would_lose(added)),
            Self::ForMarker => match marks_in(path) {
                Some(1..) => {
                    return Err(Error::WouldLoseMarks { path: path.into(), contents: contents(path, &top) });
                }
                marks => marks.is_some(),
            },
            Self::Table(columns) => Table::read_header(path).is_ok_and(|header| header == columns),
            Self::TableWith(is_header) => Table::read_header(path).is_ok_and(|header| is_header(&header)),
        };
        if !is_own {
            return Err(would_lose(contents(path, &top)));
        } else if self.is_table() {
            // The reader refuses a cell that has no heading.
            let table = Table::read(path).ok().filter(|_| !workbook::is_edited(path));
            earlier
                .tables
                .push(table.ok_or_else(|| would_lose("cells that were added or changed by hand".into()))?);
        } else if let Self::Page(_) = self {
            earlier.pages.push((path.into(), String::from_utf8_lossy(&read_file(path)?).into()));
        }
        Ok(())
    }

    /// Refuses a name whose ending promises another format.
    fn check_name(self, path: &Path) -> Result<()> {
        let fault = match self {
            _ if self.is_table() => return TableWriter::check_name(path),
            Self::Page(_) if !is_page(path) => {
                "a browser opens this as a page only if its name ends in .html"
            }
            Self::Stored(_) if is_page(path) || has_ending(path, &["csv", "tsv", "xlsx", "json"]) => {
                "only thetabox can open this output; end its name in .model, .bank or the like"
            }
            _ => return Ok(()),
        };
        Err(Error::file(path, fault))
    }

    fn is_table(self) -> bool {
        !matches!(self, Self::New | Self::Stored(_) | Self::Page(_))
    }
}
