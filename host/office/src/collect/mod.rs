//! From the kiosks' result codes, and answers typed from paper, to the office's scores.
//!
//! The outcome depends only on which results are given: not on their order, their files, or how often each comes.

mod answers;
mod audit;
mod branches;
mod catalogue;
mod class;
mod collection;
mod corrections;
mod counting;
mod exams;
mod gather;
mod gradebook;
mod grades;
mod grid;
mod history;
mod keys;
mod marker;
mod marks;
mod overview;
mod paper;
mod remarks;
mod replacing;
mod replies;
mod responses;
mod verify;

mod sitting;
mod slips;
mod tables;
mod topics;
mod typed;
mod written;

pub(crate) use answers::is_answers_header;
pub(crate) use class::section_columns;
pub use collection::{Collection, Options, Refusal};
pub use counting::Counting;
use foldhash::HashSet;
use gather::{Found, Gathered};
pub use gather::{Source, is_bank};
pub(crate) use gradebook::is_gradebook_header;
pub(crate) use grades::least_hundredths;
pub(crate) use grid::is_grid_header;
use marker::Marker;
pub use marker::OpenBank;
pub use overview::{Overview, Standing, WrittenQuestion};
use paper::Papers;
use rayon::prelude::*;
pub use sitting::{Flag, Sitting, WrittenResult};
pub(crate) use tables::is_scores_header;
use thetabox_core::{Bank, ItemId};
use thetabox_files::Progress;
pub use topics::TopicResult;

use self::verify::Verified;
use crate::Result;
use crate::error::ResultsError;
use crate::responses::Marks;
pub use crate::roster::{Person, Roster};

/// Verifies, audits and scores every result in `sources`. One that fails is named, and the rest go through.
pub fn collect<'a>(
    banks: &'a [OpenBank<'a>],
    sources: &[Source],
    options: &'a Options,
    progress: Progress,
) -> Result<Collection<'a>> {
    let (banks, roster) = (markers(banks, options)?, options.roster.as_ref());
    let mut marks =
        (!options.marks.is_empty()).then(|| Marks::read_all(&options.marks, progress)).transpose()?;
    let Gathered { found, mut under_way, mut refused, skipped, unnamed_tables, tables, forms } =
        gather::gather(sources, &banks, progress);
    let mut papers = Papers::read(&tables, &forms, &banks, roster, progress)?;
    let task = progress.task("Verifying", Some(found.len() as u64));
    let verified: Vec<_> = (found.par_iter())
        .map_init(Vec::new, |buffer, found| {
            task.advance(1).map(|()| Sitting::verify(&found.code, &banks, buffer))
        })
        .collect::<Result<_, _>>()?;
    drop(task);
    let mut sittings = Vec::with_capacity(found.len());
    for (Found { place, .. }, verified) in found.iter().zip(verified) {
        match verified {
            Ok(Verified::Over(sitting)) => sittings.push(sitting),
            Ok(Verified::Moving(id, cause)) => under_way.push((id, (place.to_string(), cause.into()))),
            Err(error) => refused.push((place.to_string(), error)),
        }
    }
    sittings.append(&mut papers.sittings);
    refused.append(&mut papers.refused);
    let exports = sittings.len();
    branches::keep_latest_exports(&mut sittings);
    let repeats = exports - sittings.len();
    let arrived: HashSet<_> = sittings.iter().map(|sitting| sitting.id).collect();
    refused.extend(under_way.into_iter().filter(|(id, _)| !arrived.contains(id)).map(|(_, refusal)| refusal));
    // A character that turns into a space leaves two halves of one code.
    refused.dedup_by(|later, earlier| later.0 == earlier.0);
    let refused = refused
        .into_iter()
        .map(|(source, error)| Refusal { source, reason: progress.word(&error) })
        .collect();

    let absent = roster
        .map(|roster| counting::call_roll(roster, &mut sittings, &papers.refused_ids))
        .unwrap_or_default();
    counting::choose(&mut sittings, options.counting, |sitting| banks[sitting.bank].exam);
    let marked_tables = papers.add_marks(&mut marks, &sittings, &banks)?;
    let has_marks = marks.is_some();
    let mut collection =
        Collection { sittings, refused, repeats, absent, notes: Vec::new(), banks, roster, has_marks };
    collection.notes = collection.doubtful_keys(progress);
    collection.notes.extend(collection.wrong_typed_answers().map(|note| progress.word(&note)));
    marks.iter().try_for_each(|marks| collection.add_marks(marks))?;
    collection.notes.extend(collection.paper_marks_remark(marked_tables).map(|note| progress.word(&note)));
    collection.notes.splice(..0, collection.remarks(options, &skipped, &unnamed_tables, progress));
    Ok(collection)
}

fn markers<'a>(banks: &'a [OpenBank<'a>], options: &'a Options) -> Result<Vec<Marker<'a>>> {
    let (mut markers, dropped) = (Vec::new(), &options.dropped);
    let names = keys::item_names(banks.iter().map(|open| &open.bank));
    for open in banks {
        let is_dropped = |&item: &ItemId| dropped.iter().any(|name| open.bank.name(item) == Some(name));
        let dropped = open.bank.items().filter(is_dropped).collect();
        let plain = Bank::open(&open.plain)?;
        let form = if plain.model().is_none() { audit::fixed_form(&plain) } else { Vec::new() };

        let corrected =
            options.items.as_ref().map(|sheet| keys::corrections(&plain, sheet, &options.dropped, &names));
        let corrected = corrected.transpose()?.unwrap_or_default();
        markers.push(Marker::new(open, plain, dropped, form, corrected));
    }
    exams::number(&mut markers)?;
    exams::check_names(&markers, true, |name| dropped.iter().any(|dropped| dropped == name))?;
    let is_known = |name: &&String| {
        markers.iter().any(|marker| marker.dropped.iter().any(|&item| marker.plain.name(item) == Some(name)))
    };
    match dropped.iter().find(|name| !is_known(name)) {
        Some(name) => Err(ResultsError::UnknownDropped(name.clone()).into()),
        None => Ok(markers),
    }
}
