//! The questions of a file so far, and all that is wrong with it, so that one run shows what to mend.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use serde::Serialize;
use thetabox_core::Arrangement;
use thetabox_files::disk::is_within;
use thetabox_files::text::{counted, fold, grouped, quoted, some_of};
use thetabox_files::{Error, Place, Progress, Result};

use super::found::PINNED;
use super::{ItemSheet, PartKey, SheetItem, names};
use crate::content::{Content, Media, Node, Remarks};
use crate::limits;

/// A copy of a question is an enemy of this many earlier ones, so that their pairs stay few.
const MOST_COPIES: usize = 20;

const FAULTS_SHOWN: usize = 1000;

/// What a question file holds.
#[derive(Debug, Clone, PartialEq)]
pub struct Survey {
    /// The file.
    pub path: PathBuf,
    /// The questions that can be asked.
    pub sheet: ItemSheet,
    /// Those that cannot.
    pub left_out: Vec<LeftOut>,
}

/// A question that cannot be asked as it stands.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct LeftOut {
    /// Its title, or else how it starts.
    pub name: String,
    /// What is wrong, and how to mend it.
    pub reason: String,
    /// Where it is, such as `line 12` or `row 3, column key`.
    pub place: String,
    #[serde(skip)]
    pub(super) cell: Option<(u64, String)>,
    #[serde(skip)]
    pub(super) row: Option<u64>,
}

impl std::fmt::Display for LeftOut {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}, {}: {}", self.place, quoted(&self.name), self.reason)
    }
}

impl Survey {
    /// The questions, unless any had to be left out. The error then names each.
    pub fn whole(self) -> Result<ItemSheet> {
        let message = match &self.left_out[..] {
            [] => return Ok(self.sheet),
            [LeftOut { cell: cell @ Some(_), reason, .. }] => {
                return Err(Place { path: self.path, cell: cell.clone() }.error(reason));
            }
            [only] => only.to_string(),
            all => {
                let lines: String =
                    all.iter().take(FAULTS_SHOWN).map(|fault| format!("\n  {fault}")).collect();
                let rest = all
                    .len()
                    .checked_sub(FAULTS_SHOWN + 1)
                    .map(|more| format!("\n  and {} more", grouped(more + 1)));
                format!("these questions cannot be asked as they stand:{lines}{}", rest.unwrap_or_default())
            }
        };
        Err(Error::file(&self.path, message))
    }
}

#[derive(Default)]
pub(super) struct Listing {
    /// Whether a question that could give its key, but could not be shown, is left out.
    must_show: bool,
    /// The folder that a row's picture must be in, if it may not be just anywhere.
    confined_to: Option<PathBuf>,
    /// The table's row that is being read.
    pub row: Option<u64>,
    /// Whether a program wrote the file, whose titles and names of pictures then say little.
    pub is_export: bool,
    /// What is said of the question that is being read.
    pub remarks: std::rc::Rc<Remarks>,
    /// Each item, with its name by its wording.
    items: Vec<(SheetItem, String)>,
    left_out: Vec<LeftOut>,
    remarked: IndexMap<&'static str, Vec<usize>>,
    /// A description, with its label, which goes with the questions that follow it.
    description: Option<(String, Content, usize)>,
    notes: Vec<String>,
    /// The length of all the passages, each of which a bank holds once for each of its questions.
    passage_bytes: usize,
}

impl Listing {
    pub fn showing(confined_to: Option<&Path>) -> Self {
        Self { must_show: true, confined_to: confined_to.map(Into::into), ..Self::default() }
    }

    /// Adds the question at `place`, or notes why it cannot be asked. `label` helps to find it.
    pub fn add(&mut self, place: impl ToString, label: &str, item: Result<SheetItem, String>) {
        if let Err(reason) = item.and_then(|item| self.take(item, None)) {
            self.refuse(place, label, reason);
        }
    }

    /// The same, for a question whose name by its wording is that of `namesake`.
    pub fn take(&mut self, mut item: SheetItem, namesake: Option<SheetItem>) -> Result<(), String> {
        if let Some((_, passage, uses)) = self.description.as_mut().filter(|_| item.passage.is_none()) {
            (item.passage, *uses) = (Some(passage.clone()), *uses + 1);
        }
        self.passage_bytes += item.passage.as_ref().map_or(0, |passage| passage.len());
        let gaps = item
            .composite
            .as_ref()
            .filter(|key| key.arrangement == Arrangement::Gaps)
            .map_or(0, |key| key.parts.len());
        if item.contents().flat_map(Content::descendants).filter(|node| matches!(node, Node::Gap(_))).count()
            > gaps
        {
            return Err("it has a character for private use, from U+F0000 on; remove it".into());
        }
        let file = if self.is_export { Media::file_name } else { |media: &Media| media.address.clone() };
        let by_wording = names::from_wording(namesake.as_ref().unwrap_or(&item), file);
        unpin(&mut item);
        item.settle_feedback();
        if item
            .image
            .as_ref()
            .zip(self.confined_to.as_ref())
            .is_some_and(|(it, folder)| !is_within(&it.path, folder))
        {
            return Err("the image is outside the folder of the questions".into());
        } else if let Some(fault) = self.must_show.then(|| item.fault()).flatten() {
            return Err(fault);
        } else if item.name.len() > limits::NAME_BYTES && !self.is_export {
            return Err(limits::passed(limits::NAME_BYTES, "bytes in the title"));
        } else if item.name.len() > limits::NAME_BYTES {
            item.name.clear();
        }
        for remark in self.remarks.take() {
            self.remarked.entry(remark).or_default().push(self.items.len());
        }
        self.items.push((item, by_wording));
        Ok(())
    }

    pub fn refuse(&mut self, place: impl ToString, label: &str, reason: String) {
        self.remarks.take();
        self.description.iter_mut().for_each(|(.., uses)| *uses += 1);
        let name =
            label.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(limits::NAME_BYTES).collect();
        self.left_out.push(LeftOut { name, reason, place: place.to_string(), cell: None, row: self.row });
    }

    /// Notes an error in a table's row.
    pub fn refuse_cell(&mut self, label: &str, error: Error) -> Result<()> {
        let Error::Invalid { place: Place { cell: Some((row, column)), .. }, message } = error else {
            return Err(error);
        };
        self.row = Some(row);
        self.refuse(format!("row {row}, column {column}"), label, message);
        self.left_out.last_mut().into_iter().for_each(|last| last.cell = Some((row, column.clone())));
        Ok(())
    }

    /// Makes `text` the passage of the questions that follow. One description straight after another adds to it.
    pub fn describe(&mut self, label: &str, text: Content) {
        match &mut self.description {
            Some((_, earlier, 0)) if earlier.fault().is_some() => {}
            Some((_, earlier, 0)) if earlier.nodes().len() > limits::PARAGRAPHS => {
                *earlier = Content::new(vec![Node::fault(limits::passed(
                    limits::PARAGRAPHS,
                    "paragraphs in its passage",
                ))]);
            }
            Some((_, earlier, 0)) => *earlier = earlier.followed_by(text.nodes().iter().cloned()),
            _ => {
                self.end_description();
                self.description =
                    Some((label.into(), text, 0)).filter(|(_, text, _)| !text.nodes().is_empty());
            }
        }
    }

    /// How many questions have the present description, if there is one.
    pub fn description_uses(&self) -> Option<usize> {
        self.description.as_ref().map(|&(.., uses)| uses)
    }

    pub fn end_description(&mut self) {
        self.notes.extend(self.description.take().map(|(label, _, uses)| match uses {
            0 => format!("the description {} has no question after it, and is not used", quoted(&label)),
            _ => format!(
                "the description {} is the passage of the {} after it",
                quoted(&label),
                counted(uses, "question")
            ),
        }));
    }

    pub fn note(&mut self, note: String) {
        self.notes.push(note);
    }

    /// Whether the file is past a limit, so that reading can stop.
    pub fn is_full(&self) -> bool {
        self.items.len() + self.left_out.len() + self.notes.len() > limits::ITEMS
            || self.passage_bytes > limits::PASSAGE_BYTES
    }

    pub fn finish(mut self, path: &Path, progress: Progress<'_>) -> Result<Survey> {
        if self.passage_bytes > limits::PASSAGE_BYTES {
            return Err(Error::file(
                path,
                limits::passed(limits::PASSAGE_BYTES, "bytes in its questions' passages"),
            ));
        } else if self.is_full() {
            return Err(Error::file(path, limits::passed(limits::ITEMS, "items")));
        }
        self.end_description();
        if self.items.is_empty() && self.left_out.is_empty() {
            return Err(Error::file(path, "there are no questions"));
        }
        self.name();
        for (remark, mut positions) in self.remarked {
            positions.dedup();
            progress
                .note(&format!("{}: {remark}", some_of(positions.iter().map(|&at| &*self.items[at].0.name))));
        }
        self.notes.iter().for_each(|note| progress.note(note));
        let mut items: Vec<SheetItem> = self.items.into_iter().map(|(item, _)| item).collect();
        let gone: HashSet<&str> = self.left_out.iter().map(|it| &*it.name).collect();
        items.iter_mut().for_each(|item| item.enemies.retain(|enemy| !gone.contains(&**enemy)));
        Ok(Survey { path: path.into(), sheet: ItemSheet { items }, left_out: self.left_out })
    }

    /// A title is a name only if no other question has it.
    fn name(&mut self) {
        let mut uses = HashMap::<String, usize>::default();
        self.items.iter().for_each(|(item, _)| *uses.entry(fold(&item.name)).or_default() += 1);
        let mut first_of = HashMap::<String, (usize, usize)>::default();
        for (position, (item, by_wording)) in self.items.iter_mut().enumerate() {
            let mut remark = |remark| self.remarked.entry(remark).or_default().push(position);
            if !item.name.is_empty() && uses[&fold(&item.name)] == 1 {
                continue;
            } else if !item.name.is_empty() {
                remark("several questions have one title, so they are named after their wording");
            }
            let earlier = usize::from(uses.get(by_wording) == Some(&1));
            let (_, count) = first_of.entry(by_wording.clone()).or_insert((position, earlier));
            *count += 1;
            item.name = if *count == 1 { by_wording.clone() } else { format!("{by_wording}-{count}") };
            if *count > 1 {
                remark("an earlier question has the same wording; remove one, or give each a title");
                let copy =
                    |count| if count == 1 { by_wording.clone() } else { format!("{by_wording}-{count}") };
                let copies = (1 + earlier..*count).take(MOST_COPIES).map(copy);
                item.enemies.extend(copies.filter(|_| item.written.is_none()));
            }
        }
    }
}

/// Takes the mark off each option that is to stay in its place.
fn unpin(item: &mut SheetItem) {
    let unpin = |options: &mut Vec<Content>, pinned: &mut u32| {
        for (position, option) in options.iter_mut().enumerate().take(32) {
            if let Some(shown) = option.without_ending(PINNED) {
                (*option, *pinned) = (shown, *pinned | 1 << position);
            }
        }
    };
    unpin(&mut item.options, &mut item.pinned);
    for part in item.composite.iter_mut().flat_map(|key| &mut key.parts) {
        if let PartKey::Options(options) = &mut part.key {
            unpin(&mut options.options, &mut options.pinned);
        }
    }
}
