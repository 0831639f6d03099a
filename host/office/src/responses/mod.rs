//! Reads tables of responses.
//!
//! Each file's `cells` first become `token`s under its own `columns`, and its `blanks` are settled by the
//! `forms` that its rows sat. Once all are read, `combine` decides which columns are one item, and `coding` what each
//! token scores. Tables of `marks` for written answers join last.

mod attempts;
mod blanks;
mod cells;
mod coding;
mod columns;
mod combine;
mod export;
mod file;
mod forms;
pub(crate) mod headings;
mod item_column;
mod item_columns;
mod item_map;
mod keys;
mod long;
mod marks;
mod moment;
mod options;
mod part;
mod patterns;
mod request;
mod same_text;
mod sample;
mod scale;
mod tally;
mod token;
mod versions;
mod wide;
mod write;

use std::path::Path;

use foldhash::HashSet;
use item_map::ItemMap;
use marks::MarkColumns;
pub(crate) use marks::{Given, Marks};
pub use options::{Attempt, Cells, ReadOptions};
use request::Request;
use thetabox_files::tables::{Sought, Source, Stream};
use thetabox_files::text::fold;
use thetabox_stats::responses::{Account, Known, Parts, Reader, Responses};
pub use write::write_responses;

use crate::error::ResponsesError;
use crate::{Error, Result};

impl<P: AsRef<Path>> Reader<P> for ReadOptions<'_> {
    type Error = Error;

    fn read(&self, paths: &[P], known: Known<'_>) -> Result<Responses> {
        read(&paths.iter().map(AsRef::as_ref).collect::<Vec<_>>(), &Request::new(known, self)).map(Into::into)
    }
}

fn read(paths: &[&Path], request: &Request<'_>) -> Result<Parts> {
    if paths.is_empty() {
        return Err(ResponsesError::NoFiles.into());
    }
    request.check()?;
    let (options, mut files) = (request.options, HashSet::default());
    if let Some(path) = paths.iter().find(|path| !files.insert(path.canonicalize().unwrap_or(path.into()))) {
        return Err(Error::file(path, "this file is given twice"));
    }
    let map = options.map.as_deref().map(|path| ItemMap::read(path, options.progress)).transpose()?;
    let (mut account, mut parts, mut marks) = (Account::default(), Vec::new(), Marks::default());
    let explained = &[&request.reading.missing[..], &request.reading.wrong].concat();
    let sought = Sought {
        sheet: options.sheet.as_deref(),
        headings: headings::ID,
        is_wording: false,
        may_be_spaced: true,
        explained,
        progress: options.progress,
    };
    for path in paths {
        let (stream, header, sample) = Stream::start(Source::open(path, sought)?, sought)?;
        if let Some(columns) = MarkColumns::find(&header, &sample, request)? {
            marks.read(stream, header, columns, request, &mut account)?;
            continue;
        }
        let mut part = file::read(stream, header, sample, request, &mut account)?;
        request.refuse_positions(&part.header.path, &part.columns)?;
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
        Some(name) => Err(ResponsesError::UnknownIgnored(name.clone()).into()),
        None => marks.join(combine::combine(parts, request, account)?, request),
    }
}
