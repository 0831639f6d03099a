//! Reads tables of responses.
//!
//! Each file's [cells] first become [tokens](token) under its own [columns], and its [blanks] are settled by the
//! [forms] that its rows sat. Once all are read, [combine] decides which columns are one item, and [coding] what each
//! token scores. Tables of [marks] for written answers join last.

mod account;
mod attempts;
mod blanks;
mod cells;
mod coding;
mod columns;
mod combine;
mod export;
mod forms;
pub(super) mod headings;
mod item_columns;
mod item_map;
mod keys;
mod long;
mod marks;
mod moment;
mod part;
mod request;
mod sample;
mod scale;
mod token;
mod versions;
mod wide;

use std::path::{Path, PathBuf};

pub(super) use account::Account;
pub use attempts::Attempt;
pub use cells::Cells;
use foldhash::HashSet;
pub(super) use item_columns::would_keep_items;
use item_map::ItemMap;
use marks::MarkColumns;
pub(crate) use marks::{Given, Marks};
use part::Part;
use request::Request;
pub(super) use token::FORFEITED_CELL;

use super::source::{Sought, Source};
use super::stream::Stream;
use super::text::{fold, quoted};
use super::{Item, ItemSheet, Reading, Responses};
use crate::{Error, Progress, Result};

/// How to read tables of responses.
#[derive(Debug, Clone, Default)]
pub struct ReadOptions {
    /// What empty cells mean, and which other cells mean wrong or not given.
    pub reading: Reading,
    /// How a model's own responses were read. It holds wherever `reading` says nothing.
    pub remembered: Reading,
    /// The column of examinees' ids, where its name is not a usual one.
    pub id: Option<String>,
    /// The column that names each examinee's form, where its name is not a usual one.
    pub form: Option<String>,
    /// Which of the rows with one id counts. In another tool's export the first does; elsewhere they are an error.
    pub count: Option<Attempt>,
    /// Columns, or items of a long table, to leave out.
    pub ignore: Vec<String>,
    /// Columns that are items, whatever their headings suggest.
    pub keep: Vec<String>,
    /// The sheet of a workbook.
    pub sheet: Option<String>,
    /// Columns to keep as [attributes](Responses::attribute). A column named `group` always is one.
    pub attributes: Vec<String>,
    /// Keys, for cells that are chosen options.
    pub items: Option<ItemSheet>,
    /// What the cells of questions with options hold, where the file cannot show it.
    pub cells: Option<Cells>,
    /// Whether the cells of numeric and short-answer questions hold what examinees typed, and not marks.
    pub typed_answers: bool,
    /// A table `form,position,item` that says which item each file's columns hold.
    pub map: Option<PathBuf>,
    /// Whether headings are the items' own names, even those that are remembered as [positions](Reading::positions).
    pub item_names: bool,
    /// Whether columns of the same name in several files are the same item.
    pub same_items: bool,
    /// Whether rows with the same id in several files are the same examinee.
    pub same_examinees: bool,
    /// Whether items may have scores other than 0 and 1.
    pub partial_credit: bool,
    /// Where to report progress.
    pub progress: Progress,
}

impl ReadOptions {
    /// These options, with the `remembered` choices wherever they say nothing.
    pub(crate) fn remembering(&self, remembered: &Reading) -> Self {
        Self { remembered: remembered.clone(), ..self.clone() }
    }
}

impl Responses {
    /// Reads wide or long tables, and works out each item's coding from its cells. `-` is standard input. Tables of
    /// marks for written answers, `id,question,mark`, add items to the examinees with those ids.
    ///
    /// ```
    /// use thetabox::tables::{ReadOptions, Responses};
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let file = folder.path().join("class.csv");
    ///
    /// thetabox::write_file(&file, b"id,q1,q2,total\n007,1,0,1\n008,1,NA,1\n")?;
    /// let responses = Responses::read(&[file], &ReadOptions::default())?;
    /// assert_eq!((responses.examinees(), responses.items().len(), responses.count()), (2, 2, 3));
    /// # Ok::<(), thetabox::Error>(())
    /// ```
    pub fn read(paths: &[impl AsRef<Path>], options: &ReadOptions) -> Result<Self> {
        Self::read_anchored(paths, &[], options)
    }

    /// Reads against known items. The result has exactly these, in this order; any other is an error.
    #[doc(hidden)]
    pub fn read_coded(paths: &[impl AsRef<Path>], items: &[Item], options: &ReadOptions) -> Result<Self> {
        read(&paths.iter().map(AsRef::as_ref).collect::<Vec<_>>(), &Request::new(items, true, options))
    }

    /// Like [`read`](Self::read), but an item that `known` has keeps that coding. The result has the files' items.
    #[doc(hidden)]
    pub fn read_anchored(paths: &[impl AsRef<Path>], known: &[Item], options: &ReadOptions) -> Result<Self> {
        read(&paths.iter().map(AsRef::as_ref).collect::<Vec<_>>(), &Request::new(known, false, options))
    }
}

fn read(paths: &[&Path], request: &Request<'_>) -> Result<Responses> {
    if paths.is_empty() {
        return Err(Error::Refused("no file of responses was given".into()));
    }
    request.check()?;
    let (options, mut files) = (request.options, HashSet::default());
    if let Some(path) = paths.iter().find(|path| !files.insert(path.canonicalize().unwrap_or(path.into()))) {
        return Err(Error::file(path, "this file is given twice"));
    }
    let map = options.map.as_deref().map(ItemMap::read).transpose()?;
    let (mut account, mut parts, mut marks) = (Account::default(), Vec::new(), Marks::default());
    let sought = Sought {
        sheet: options.sheet.as_deref(),
        headings: headings::ID,
        is_wording: false,
        responses: Some(&request.reading),
    };
    for path in paths {
        let (stream, header, sample) = Stream::start(Source::open(path, sought)?, sought)?;
        if let Some(columns) = MarkColumns::find(&header, &sample, request)? {
            marks.read(stream, header, columns, request, &mut account)?;
            continue;
        }
        let mut part = Part::read(stream, header, sample, request, &mut account)?;
        request.refuse_positions(&part)?;
        let mapping = map.as_ref().map(|map| map.find(&part, options.item_names)).transpose()?.flatten();
        blanks::settle(&mut part, mapping.as_ref().map(|mapping| &mapping.placement), request, &mut account)?;
        if let Some(mapping) = mapping {
            account.positions.extend(mapping.rename(&mut part)?);
        }
        parts.push(part);
    }
    // A misspelt name would leave in the very column that was meant to go.
    let left_out: HashSet<String> = account.left_out.iter().map(|name| fold(name)).collect();
    match options.ignore.iter().find(|name| !left_out.contains(&fold(name.trim()))) {
        Some(name) => Err(Error::Refused(format!("there is no column or item {} to --ignore", quoted(name)))),
        None => marks.join(combine::combine(parts, request, account)?, request),
    }
}
