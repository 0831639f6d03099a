//! From the kiosks' result codes to the office's scores.
//!
//! The outcome depends only on which results are given: not on their order, their files, or how often each comes.

mod audit;
mod counting;
mod exams;
mod gather;
mod grades;
mod keys;
mod marks;
mod replacing;
mod responses;
mod roster;
mod sitting;
mod slips;
mod tables;
mod topics;
mod typed;
mod written;

use std::collections::BTreeSet;
use std::fmt;
use std::path::PathBuf;

pub use counting::Counting;
use foldhash::{HashMap, HashSet};
use gather::{Found, Gathered};
pub use gather::{Source, is_bank};
pub use marks::WrittenResult;
use rayon::prelude::*;
pub use roster::{Person, Roster};
pub use sitting::{Flag, Sitting};
pub(crate) use tables::COLUMNS;
use thetabox_core::{Bank, ItemId, Key};
pub use topics::TopicResult;
pub(crate) use written::WRITTEN_COLUMNS;

use crate::tables::text::{fold, listed};
use crate::tables::{ItemSheet, Marks};
use crate::{Error, Progress, Result, seal};

/// A bank whose results are to be collected.
pub struct OpenBank<'a> {
    name: String,
    bank: Bank<'a>,
    key: Key,
    /// The bank's file without its seal.
    plain: Vec<u8>,
}

impl<'a> OpenBank<'a> {
    /// Checks `key`, and every question under it. Messages call the bank `name`.
    pub fn new(name: impl Into<String>, bank: Bank<'a>, key: Key) -> Result<Self> {
        Ok(Self { name: name.into(), plain: seal::unseal(&bank, &key)?, bank, key })
    }
}

/// What the office decides.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// Who was expected.
    pub roster: Option<Roster>,
    /// Which of an examinee's sittings counts.
    pub counting: Counting,
    /// The names of faulty items. Every sitting is scored as if they had not been asked.
    pub dropped: Vec<String>,
    /// The questions again. Where a key differs from the bank's, answers are marked by this one.
    pub items: Option<ItemSheet>,
    /// Tables of marks for the written answers.
    pub marks: Vec<PathBuf>,
}

/// A result that could not be accepted.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct Refusal {
    /// Its file, and its line.
    pub source: String,
    /// What is wrong with it.
    pub reason: String,
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.source, self.reason)
    }
}

/// Every sitting that was found, verified and scored again.
pub struct Collection<'a> {
    /// Each sitting once, by examinee and then in the order sat.
    pub sittings: Vec<Sitting>,
    /// The results that are damaged, altered or from another bank.
    pub refused: Vec<Refusal>,
    /// The number of codes that repeated a sitting.
    pub repeats: usize,
    /// Those on the roster who have no sitting.
    pub absent: Vec<String>,
    /// What the office should know, in plain sentences.
    pub notes: Vec<String>,
    banks: Vec<Marker<'a>>,
    roster: Option<&'a Roster>,
    has_marks: bool,
}

/// All that scores one bank's sittings.
struct Marker<'a> {
    open: &'a OpenBank<'a>,
    plain: Bank<'a>,
    dropped: Vec<ItemId>,
    /// With no model: the number of questions in the form, and how many of them are not dropped.
    form_length: (usize, usize),
    corrected: keys::Corrections<'a>,
    /// The same for all versions of one exam.
    exam: usize,
}

/// Verifies, audits and scores every result in `sources`. One that fails is named, and the rest go through.
pub fn collect<'a>(
    banks: &'a [OpenBank<'a>],
    sources: &[Source],
    options: &'a Options,
    progress: Progress,
) -> Result<Collection<'a>> {
    let banks = markers(banks, options)?;
    let has_marks = !options.marks.is_empty();
    let marks = has_marks.then(|| Marks::read_all(&options.marks)).transpose()?;
    let Gathered { found, under_way, mut refused, skipped } = gather::gather(sources, &banks);
    let task = progress.task("Verifying", Some(found.len() as u64));
    let verified: Vec<_> = (found.par_iter())
        .map_init(Vec::new, |buffer, found| Sitting::verify(&found.code, &banks, buffer))
        .inspect(|_| task.advance(1))
        .collect();
    let mut sittings = Vec::with_capacity(found.len());
    for (Found { place, .. }, verified) in found.iter().zip(verified) {
        match verified {
            Ok(sitting) => sittings.push(sitting),
            Err(error) => refused.push(Refusal { source: place.to_string(), reason: error.to_string() }),
        }
    }
    let repeats = sittings.len() - keep_latest_exports(&mut sittings);
    let arrived: HashSet<_> = sittings.iter().map(|sitting| sitting.id).collect();
    refused.extend(under_way.into_iter().filter(|(id, _)| !arrived.contains(id)).map(|(_, refusal)| refusal));
    // A character that turns into a space leaves two halves of one code.
    refused.dedup_by(|later, earlier| later.source == earlier.source);

    let roster = options.roster.as_ref();
    let absent = roster.map(|roster| roster.call(&mut sittings)).unwrap_or_default();
    counting::choose(&mut sittings, options.counting, |sitting| banks[sitting.bank].exam);
    let mut collection =
        Collection { sittings, refused, repeats, absent, notes: Vec::new(), banks, roster, has_marks };
    collection.notes = collection.doubtful_keys();
    collection.notes.extend(collection.wrong_typed_answers());
    marks.iter().try_for_each(|marks| collection.add_marks(marks))?;
    collection.notes.splice(..0, collection.remarks(options, &skipped));
    Ok(collection)
}

fn markers<'a>(banks: &'a [OpenBank<'a>], options: &'a Options) -> Result<Vec<Marker<'a>>> {
    let (mut markers, dropped) = (Vec::new(), &options.dropped);
    for open in banks {
        let is_dropped = |&item: &ItemId| dropped.iter().any(|name| open.bank.name(item) == Some(name));
        let dropped = open.bank.items().filter(is_dropped).collect();
        let plain = Bank::open(&open.plain)?;
        let form = if plain.model().is_none() { audit::fixed_form(&plain) } else { Vec::new() };
        let form_length = (form.len(), form.iter().filter(|item| !is_dropped(item)).count());
        let corrected =
            options.items.as_ref().map(|sheet| keys::corrections(&plain, sheet, &options.dropped));
        let corrected = corrected.transpose()?.unwrap_or_default();
        markers.push(Marker { open, plain, dropped, form_length, corrected, exam: 0 });
    }
    exams::number(&mut markers)?;
    exams::check_names(&markers, "--drop", |name| dropped.iter().any(|dropped| dropped == name))?;
    let is_known = |name: &&String| {
        markers.iter().any(|marker| marker.dropped.iter().any(|&item| marker.plain.name(item) == Some(name)))
    };
    match dropped.iter().find(|name| !is_known(name)) {
        Some(name) => {
            Err(Error::Refused(format!("there is no item {name} to drop; give its name in the items table")))
        }
        None => Ok(markers),
    }
}

/// An export after the proctor amended a sitting begins with the one before, and replaces it. Returns how many are left.
fn keep_latest_exports(sittings: &mut Vec<Sitting>) -> usize {
    sittings.par_sort_unstable_by(|one, other| (one.id.0, &other.facts).cmp(&(other.id.0, &one.facts)));
    sittings.dedup_by(|shorter, longer| longer.facts.starts_with(&shorter.facts));
    for copies in sittings.chunk_by_mut(|one, other| one.id == other.id).filter(|copies| copies.len() > 1) {
        copies.iter_mut().for_each(|sitting| sitting.flags.push(Flag::Forked));
    }
    sittings.len()
}

impl Collection<'_> {
    /// The examinees who have a sitting with this flag, each once.
    pub fn flagged(&self, flag: Flag) -> Vec<&str> {
        let flagged = self.sittings.iter().filter(|sitting| sitting.flags.contains(&flag));
        let mut examinees: Vec<&str> = flagged.map(|sitting| &*sitting.examinee).collect();
        examinees.dedup();
        examinees
    }

    fn remarks(&self, options: &Options, skipped: &[String]) -> Vec<String> {
        let mut notes = Vec::new();
        let mut note = |what: &str, names: Vec<&str>| {
            notes
                .extend((!names.is_empty()).then(|| format!("{what} ({}): {}", names.len(), listed(&names))));
        };
        note("passed over, with no result code", skipped.iter().map(String::as_str).collect());
        note("absent", self.absent.iter().map(String::as_str).collect());
        for flag in Flag::ALL {
            let rule =
                if flag == Flag::Repeated { format!("; {}", options.counting.rule()) } else { String::new() };
            note(&format!("{}{rule}", flag.meaning()), self.flagged(flag));
        }
        note("scored without", options.dropped.iter().map(String::as_str).collect());
        let corrected = self.banks.iter().flat_map(|marker| {
            let items = marker.plain.items().filter(|item| marker.corrected.contains_key(&item.index()));
            items.filter_map(|item| marker.plain.name(item))
        });
        note("marked by a corrected key", corrected.collect());
        if let Some(sheet) = &options.items {
            note("in --items, but not in the bank, so not used", self.rows_in_no_bank(sheet));
            note("not in --items, so marked by the bank's key", self.questions_without(sheet));
            note("worded differently in --items, with the same key, so marked as sat", self.reworded(sheet));
        }
        if options.items.is_some() && self.banks.iter().all(|marker| marker.corrected.is_empty()) {
            notes.push("--items changes none of the bank's keys".into());
        }
        if self.banks.iter().any(|marker| marker.plain.model().is_none() && !marker.dropped.is_empty()) {
            notes.push(
                "scores count the questions that are left, and each grade needs the same share of them"
                    .into(),
            );
        }
        notes.extend(self.exam_remarks());
        notes.extend(self.lookalike_ids());
        notes.extend(self.gaps());
        notes.extend(self.written_remark());
        notes
    }

    /// A keyboard may have typed one examinee's id in two widths, on two kiosks.
    fn lookalike_ids(&self) -> Option<String> {
        let mut first = HashMap::default();
        let ids = self.sittings.iter().map(|sitting| &sitting.examinee);
        let others: BTreeSet<_> = ids.filter(|&id| *first.entry(fold(id)).or_insert(id) != id).collect();
        let advice = "they are taken for other people unless --roster lists only one spelling";
        (!others.is_empty()).then(|| {
            format!("ids that differ from another only in case or width: {}; {advice}", listed(others))
        })
    }

    /// Kiosks number their sittings, so a result that never arrived shows between two that did.
    fn gaps(&self) -> Vec<String> {
        let mut journals = HashMap::<_, Vec<&Sitting>>::default();
        for sitting in &self.sittings {
            journals.entry((sitting.bank, sitting.journal)).or_default().push(sitting);
        }
        let mut gaps = Vec::new();
        for sittings in journals.values_mut() {
            sittings.sort_by_key(|sitting| sitting.number);
            let mut expected = 1;
            for Sitting { number, examinee, .. } in sittings {
                if let missing @ 1.. = number.saturating_sub(expected) {
                    gaps.push(format!("the kiosk that {examinee} used gave {missing} sitting(s) just before, with no result here"));
                }
                expected = number.saturating_add(1);
            }
        }
        gaps.sort();
        gaps
    }
}
