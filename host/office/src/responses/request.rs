//! The options and known items of one reading, ready to be looked up by name.

use std::path::Path;

use foldhash::{HashMap, HashSet};
use thetabox_files::text::{fold, listed};
use thetabox_stats::responses::{Blank, Coding, Item, Known, Reading};

use super::item_column::{Holds, ItemColumn};
use super::same_text::loosely;
use super::token::Tokeniser;
use super::{Cells, ReadOptions};
use crate::error::ResponsesError;
use crate::questions::SheetItem;
use crate::{Error, Note, Result};

pub struct Request<'a> {
    pub options: &'a ReadOptions<'a>,
    /// The user's choices, and the remembered ones wherever those say nothing.
    pub reading: Reading,
    pub known: &'a [Item],
    /// Whether the known items are the only ones allowed, as in scoring.
    pub is_closed: bool,
    pub ignored: HashSet<String>,
    pub tokeniser: Tokeniser,
    known_by_name: HashMap<String, usize>,
    sheet_by_name: HashMap<String, &'a SheetItem>,
    /// None for a wording that several questions have.
    sheet_by_wording: HashMap<String, Option<&'a SheetItem>>,
    kept: HashSet<String>,
}

impl<'a> Request<'a> {
    pub fn new(Known { items: known, is_closed, reading }: Known<'a>, options: &'a ReadOptions<'a>) -> Self {
        let folded = |names: &[String]| names.iter().map(|name| fold(name.trim())).collect();
        let names = || known.iter().map(|item| &item.name).zip(0..);
        // A name as typed comes last, so that it wins if two differ only in case.
        let spellings =
            names().map(|(name, at)| (fold(name), at)).chain(names().map(|(name, at)| (name.clone(), at)));
        let sheet = || options.items.iter().flat_map(|sheet| &sheet.items);
        let mut sheet_by_wording = HashMap::default();
        for item in sheet().filter(|item| !item.question.is_empty()) {
            sheet_by_wording
                .entry(loosely(&item.question))
                .and_modify(|only| *only = None)
                .or_insert(Some(item));
        }
        let reading = options.reading.or(reading);
        Self {
            options,
            known,
            is_closed,
            ignored: folded(&options.ignore),
            tokeniser: Tokeniser::new(&reading),
            reading,
            known_by_name: spellings.collect(),
            sheet_by_name: sheet().map(|item| (fold(&item.name), item)).collect(),
            sheet_by_wording,
            kept: folded(&options.keep),
        }
    }

    /// Refuses options that contradict each other.
    pub fn check(&self) -> Result<()> {
        let (options, questions) = (self.options, || self.sheet_by_name.values());
        let Reading { wrong, missing, .. } = &options.reading;
        let fault =
            if options.typed_answers && (options.map.is_some() || questions().all(|it| it.typed.is_none())) {
                ResponsesError::TypedWithoutQuestions
            } else if options.cells == Some(Cells::Text)
                && (options.map.is_some() || questions().all(|it| it.options.is_empty()))
            {
                ResponsesError::TextWithoutOptions
            } else if wrong.iter().any(|value| missing.contains(value)) {
                ResponsesError::WrongAndMissing
            } else {
                return Ok(());
            };
        Err(fault.into())
    }

    /// A note as the front end words it.
    pub fn word(&self, note: Note) -> String {
        self.options.progress.word(&note)
    }

    /// The remembered positions, unless the user has said what the headings are.
    fn positions(&self) -> &[String] {
        let is_settled = self.options.item_names || self.options.map.is_some();
        if is_settled { &[] } else { &self.reading.positions }
    }

    /// Refuses a file that is headed like the forms that needed a map. Where positions and items are spelt alike,
    /// only an item that was never a position shows that the headings are items.
    pub fn refuse_positions(&self, path: &Path, columns: &[ItemColumn]) -> Result<()> {
        let positions: HashSet<&str> = self.positions().iter().map(String::as_str).collect();
        let (placed, others): (Vec<_>, Vec<_>) =
            columns.iter().map(|column| &*column.item).partition(|name| positions.contains(name));
        let is_item = |name: &&str| self.known_position(name).is_some_and(|at| self.known[at].name == *name);
        match placed.first() {
            Some(name) if !(placed.iter().all(is_item) && others.iter().any(is_item)) => {
                Err(Error::in_file(path, ResponsesError::NeedsMap((*name).into())))
            }
            _ => Ok(()),
        }
    }

    pub fn known_position(&self, name: &str) -> Option<usize> {
        self.known_by_name.get(name).or_else(|| self.known_by_name.get(&fold(name))).copied()
    }

    pub fn coding(&self, name: &str) -> Option<&'a Coding> {
        self.known_position(name).map(|position| &self.known[position].coding)
    }

    pub fn sheet_item(&self, name: &str) -> Option<&'a SheetItem> {
        self.sheet_by_name.get(&fold(name)).copied()
    }

    pub fn is_typed(&self, name: &str) -> bool {
        self.sheet_item(name).is_some_and(|item| item.typed.is_some())
    }

    /// What an item's cells hold in a table that no tool exported.
    pub fn holds(&self, name: &str, has_option_text: bool) -> Holds {
        match self.sheet_item(name) {
            Some(item) if self.options.typed_answers && item.typed.is_some() => {
                Holds::Typed { is_as_saved: false }
            }
            Some(item) if has_option_text && !item.options.is_empty() => Holds::OptionText,
            _ => Holds::Codes,
        }
    }

    /// Whether the model, the questions or the user say that `name` is an item.
    pub fn knows(&self, name: &str) -> bool {
        self.known_position(name).is_some()
            || self.sheet_item(name).is_some()
            || self.kept.contains(&fold(name))
    }

    /// The known item that a heading is the name or the wording of.
    pub fn item_called<'n>(&'n self, heading: &'n str) -> Option<&'n str> {
        let by_wording = || Some(&*(*self.sheet_by_wording.get(&loosely(heading))?)?.name);
        self.knows(heading).then_some(heading).or_else(by_wording)
    }

    /// The one question that a tool shows with this `wording`, which its options may follow. Where either has no
    /// wording, it is the one with this `number` in its name, such as `q3`.
    pub fn question(&self, wording: Option<&str>, number: Option<&str>) -> Option<&'a str> {
        let digits =
            |name: &str| name.trim_matches(|letter: char| !letter.is_ascii_digit()).parse::<u32>().ok();
        let (shown, number) = (wording.map(loosely), number.and_then(digits));
        let ends = shown
            .iter()
            .flat_map(|shown| shown.match_indices(':').map(|(end, _)| &shown[..end]).chain([&**shown]));
        let by_wording = ends.rev().find_map(|start| *self.sheet_by_wording.get(start.trim_end())?);
        let by_number = || {
            let open = self.sheet_by_name.values().filter(|item| shown.is_none() || item.question.is_empty());
            let mut numbered = open.filter(|item| number.is_some() && digits(&item.name) == number);
            numbered.next().filter(|_| numbered.next().is_none()).copied()
        };
        by_wording.or_else(by_number).filter(|_| self.options.map.is_none()).map(|item| &*item.name)
    }

    /// Whether empty cells are not given only because that was said of a sparse file, such as an adaptive exam's.
    pub fn doubts_blank(&self) -> bool {
        self.options.reading.blank.is_none()
            && self.reading.blank == Some(Blank::NotGiven)
            && self.reading.is_sparse
    }

    /// Whether a heading must be an item of the model, and is not.
    pub fn refuses_item(&self, name: &str) -> bool {
        self.is_closed && self.options.map.is_none() && self.known_position(name).is_none()
    }

    pub fn unknown_item(&self, name: &str) -> ResponsesError {
        if self.positions().iter().any(|position| position == name) {
            return ResponsesError::NeedsMap(name.into());
        }
        ResponsesError::UnknownItem {
            item: name.into(),
            calibrated: listed(self.known.iter().map(|item| &item.name)),
        }
    }
}
