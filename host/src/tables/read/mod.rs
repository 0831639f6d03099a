//! Reads tables of responses.
//!
//! Each file's cells first become [tokens](token) under its own [columns]. Once all are read, [combine] decides
//! which columns are one item, and [coding] what each token scores. Tables of [marks] for written answers join last.

mod account;
mod blanks;
mod coding;
mod columns;
mod combine;
mod design;
pub(super) mod headings;
mod item_map;
mod long;
mod marks;
mod part;
mod token;
mod wide;

use std::path::{Path, PathBuf};

pub(super) use account::Account;
use foldhash::{HashMap, HashSet};
use item_map::ItemMap;
use marks::MarkColumns;
pub(crate) use marks::{Given, Marks};
use part::Part;
use token::Tokeniser;

use super::source::{Sought, Source};
use super::stream::Stream;
use super::text::{fold, quoted};
use super::{Coding, Item, ItemSheet, Reading, Responses, SheetItem, TypedKey};
use crate::{Error, Progress, Result};

/// How to read tables of responses.
#[derive(Debug, Clone, Default)]
pub struct ReadOptions {
    /// What empty cells mean, and which other cells mean not given.
    pub reading: Reading,
    /// The column of examinees' ids, where its name is not a usual one.
    pub id: Option<String>,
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
        let pick = |own: bool| if own { &self.reading } else { remembered };
        let reading = Reading {
            blank: self.reading.blank.or(remembered.blank),
            missing: pick(!self.reading.missing.is_empty()).missing.clone(),
            forms: pick(!self.reading.forms.is_empty()).forms.clone(),
            positions: pick(!self.reading.positions.is_empty()).positions.clone(),
        };
        Self { reading, ..self.clone() }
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
        Request::new(items, true, options).read(&paths.iter().map(AsRef::as_ref).collect::<Vec<_>>())
    }

    /// Like [`read`](Self::read), but an item that `known` has keeps that coding. The result has the files' items.
    #[doc(hidden)]
    pub fn read_anchored(paths: &[impl AsRef<Path>], known: &[Item], options: &ReadOptions) -> Result<Self> {
        Request::new(known, false, options).read(&paths.iter().map(AsRef::as_ref).collect::<Vec<_>>())
    }
}

/// The options and known items, ready to be looked up by folded name.
struct Request<'a> {
    options: &'a ReadOptions,
    known: &'a [Item],
    /// Whether the known items are the only ones allowed.
    is_closed: bool,
    known_by_name: HashMap<String, usize>,
    sheet_by_name: HashMap<String, &'a SheetItem>,
    ignored: HashSet<String>,
    kept: HashSet<String>,
    tokeniser: Tokeniser<'a>,
}

impl<'a> Request<'a> {
    fn new(known: &'a [Item], is_closed: bool, options: &'a ReadOptions) -> Self {
        let folded = |names: &[String]| names.iter().map(|name| fold(name.trim())).collect();
        let names = || known.iter().map(|item| &item.name).zip(0..);
        // A name as typed comes last, so that it wins if two differ only in case.
        let spellings =
            names().map(|(name, at)| (fold(name), at)).chain(names().map(|(name, at)| (name.clone(), at)));
        let sheet = options.items.iter().flat_map(|sheet| &sheet.items);
        Self {
            options,
            known,
            is_closed,
            known_by_name: spellings.collect(),
            sheet_by_name: sheet.map(|item| (fold(&item.name), item)).collect(),
            ignored: folded(&options.ignore),
            kept: folded(&options.keep),
            tokeniser: Tokeniser::new(&options.reading.missing),
        }
    }

    fn read(&self, paths: &[&Path]) -> Result<Responses> {
        if paths.is_empty() {
            return Err(Error::Refused("no file of responses was given".into()));
        }
        let has_typed_keys = self.sheet_by_name.values().any(|item| item.typed.is_some());
        if self.options.typed_answers && (!has_typed_keys || self.options.map.is_some()) {
            let rule = "--typed-answers needs --items with numeric or short-answer questions, under the names \
                        that the responses use, and no --map";
            return Err(Error::Refused(rule.into()));
        }
        let mut files = HashSet::default();
        if let Some(path) =
            paths.iter().find(|path| !files.insert(path.canonicalize().unwrap_or(path.into())))
        {
            return Err(Error::file(path, "this file is given twice"));
        }
        let map = self.options.map.as_deref().map(ItemMap::read).transpose()?;
        let (mut account, mut parts, mut marks) = (Account::default(), Vec::new(), Marks::default());
        let sought =
            Sought { sheet: self.options.sheet.as_deref(), headings: headings::ID, is_wording: false };
        for path in paths {
            let (stream, header, sample) = Stream::start(Source::open(path, sought)?, sought)?;
            if let Some(columns) = MarkColumns::find(&header, &sample, self)? {
                marks.read(stream, header, columns, self, &mut account)?;
                continue;
            }
            let mut part = Part::read(stream, header, sample, self, &mut account)?;
            match &map {
                Some(map) => account.positions.extend(map.apply(&mut part, self.options.item_names)?),
                None => self.refuse_positions(&part)?,
            }
            parts.push(part);
        }
        // A misspelt name would leave in the very column that was meant to go.
        let left_out: HashSet<String> = account.left_out.iter().map(|name| fold(name)).collect();
        match self.options.ignore.iter().find(|name| !left_out.contains(&fold(name.trim()))) {
            Some(name) => {
                Err(Error::Refused(format!("there is no column or item {} to --ignore", quoted(name))))
            }
            None => marks.join(combine::combine(parts, self, account)?, self),
        }
    }

    /// The remembered positions, unless the user has said what the headings are.
    fn positions(&self) -> &[String] {
        let is_settled = self.options.item_names || self.options.map.is_some();
        if is_settled { &[] } else { &self.options.reading.positions }
    }

    /// Refuses a file that is headed like the forms that needed a map. Where positions and items are spelt alike,
    /// only an item that was never a position shows that the headings are items.
    fn refuse_positions(&self, part: &Part) -> Result<()> {
        let positions: HashSet<&str> = self.positions().iter().map(String::as_str).collect();
        let (placed, others): (Vec<_>, Vec<_>) =
            part.columns.iter().map(|column| &*column.item).partition(|name| positions.contains(name));
        let is_item = |name: &&str| self.known_position(name).is_some_and(|at| self.known[at].name == *name);
        match placed.first() {
            Some(name) if !(placed.iter().all(is_item) && others.iter().any(is_item)) => {
                Err(Error::file(&part.header.path, item_map::needed(name)))
            }
            _ => Ok(()),
        }
    }

    /// The columns to keep as attributes, and whether each must be there.
    fn attributes(&self) -> impl Iterator<Item = (&str, bool)> {
        let asked = self.options.attributes.iter().map(|name| (name.as_str(), true));
        asked.chain([("group", false)]).chain(self.options.map.as_ref().map(|_| ("form", false)))
    }

    fn known_position(&self, name: &str) -> Option<usize> {
        self.known_by_name.get(name).or_else(|| self.known_by_name.get(&fold(name))).copied()
    }

    fn is_known_item(&self, name: &str) -> bool {
        self.known_position(name).is_some()
    }

    fn coding(&self, name: &str) -> Option<&'a Coding> {
        self.known_position(name).map(|position| &self.known[position].coding)
    }

    fn sheet_item(&self, name: &str) -> Option<&'a SheetItem> {
        self.sheet_by_name.get(&fold(name)).copied()
    }

    /// The key that an item's cells are marked against, if they are typed answers.
    #[inline]
    fn typed_key(&self, name: &str) -> Option<&'a TypedKey> {
        if self.options.typed_answers { self.sheet_item(name)?.typed.as_ref() } else { None }
    }

    fn is_typed(&self, name: &str) -> bool {
        self.sheet_item(name).is_some_and(|item| item.typed.is_some())
    }

    /// The message for an item's cell whose token is unknown.
    fn unknown_cell(&self, name: &str, cell: &str) -> String {
        match self.typed_key(name) {
            Some(_) => token::doubtful_answer(cell),
            None if self.is_typed(name) => token::not_a_mark(&quoted(cell.trim())),
            None => token::unknown(cell),
        }
    }

    /// Whether the model, the questions or the user say that `name` is an item.
    fn knows(&self, name: &str) -> bool {
        self.is_known_item(name) || self.sheet_item(name).is_some() || self.kept.contains(&fold(name))
    }

    fn unknown_item(&self, name: &str) -> String {
        if self.positions().iter().any(|position| position == name) {
            return item_map::needed(name);
        }
        let examples = super::text::listed(self.known.iter().map(|item| &item.name));
        format!(
            "there is no item named {} among the calibrated ones ({examples}); correct it or --ignore it",
            quoted(name)
        )
    }
}
