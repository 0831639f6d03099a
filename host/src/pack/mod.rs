//! From a model, questions and rules to the bank that devices read.

mod bands;
mod blueprint;
mod codebook;
mod draft;
mod entries;
mod entry;
mod exam;
mod exposure;
mod options;
mod rules;
mod scale;
mod sections;
mod spelling;
mod wording;
mod written;

use blueprint::Blueprint;
pub(crate) use codebook::Codebook;
pub use codebook::read_responses;
use draft::{Contents, Draft};
pub(crate) use entries::{OwnedEntries, framed};
pub use exam::{Choosing, Exam, Exposure, ReportingScale, Scoring, Share, Stop, Writing};
pub(crate) use options::shown as shown_option;
use scale::Grades;
use thetabox_core::Bank;
use thetabox_core::format::Selection;
use wording::Wording;
use written::WrittenPart;

use crate::model::Model;
use crate::tables::ItemSheet;
use crate::{Error, Progress, Result};

/// A bank, and what its maker should know about it.
#[derive(Debug, Clone, PartialEq)]
pub struct Packed {
    /// The contents of the bank's file.
    pub bytes: Vec<u8>,
    /// Items that were left out and rules that were filled in, in plain sentences.
    pub notes: Vec<String>,
}

/// Packs an exam, or refuses rules that its items cannot meet. The same input always gives the same bytes.
///
/// Without a `sheet` the bank has no wording, and serves only simulation. Without a `model` it is a fixed form,
/// scored by number right. The bank is not yet [sealed](crate::seal).
///
/// ```
/// use thetabox::model::Parameters;
/// use thetabox::pack::{Exam, pack};
/// use thetabox_core::{Bank, ModelKind};
///
/// let items = [-1.0, 0.0, 1.0].map(|difficulty| Parameters::two_pl(1.5, difficulty));
/// let model = thetabox::synthetic::model(ModelKind::TwoPl, items);
/// let packed = pack(Some(&model), None, &Exam::default(), thetabox::Progress::Hidden)?;
/// assert_eq!(Bank::open(&packed.bytes)?.rules().max_items, 3);
/// # Ok::<(), thetabox::Error>(())
/// ```
pub fn pack(
    model: Option<&Model>,
    sheet: Option<&ItemSheet>,
    exam: &Exam,
    progress: Progress,
) -> Result<Packed> {
    let mut notes = Vec::new();
    let selection = rules::selection(exam, model)?;
    let mut written = WrittenPart::gather(sheet)?;
    let is_all_written =
        sheet.is_some_and(|sheet| (1..=written.questions.len()).contains(&sheet.items.len()));
    if is_all_written && model.is_some() {
        return refuse("every question is written, so a model has nothing to choose or score; leave it out");
    }
    let mut entries = entry::gather(model, sheet, &mut notes)?;
    let blueprint = Blueprint::settle(exam, &mut entries, &mut notes)?;
    if selection == Selection::Fixed {
        entry::part_enemies(&mut entries, &mut notes);
    }
    entries.sort_by_key(|entry| entry.is_pretest());
    let scored = entries.partition_point(|entry| !entry.is_pretest());
    if (scored == 0 && !is_all_written) || entries.len() > usize::from(u16::MAX) {
        let why = notes.iter().map(|note| format!("\n  {note}")).collect::<String>();
        return refuse(format!(
            "a bank needs 1 to 65,535 items that can be scored, and there are {scored}{why}"
        ));
    }
    let bands =
        if selection == Selection::Fixed { Vec::new() } else { bands::arrange(&mut entries[..scored]) };
    let mut rules = rules::settle(exam, model, &entries, &blueprint, &mut notes)?;
    written.keep_time(exam, &mut rules, &mut notes)?;
    let grades = Grades::settle(exam, model, &rules)?;
    let rows = entries.iter().filter_map(|entry| entry.wording).chain(written.rows());
    let wording = Wording::gather(rows, options::shuffles(exam, &mut notes), &mut notes)?;
    let contents =
        Contents { entries: &entries, bands, blueprint: &blueprint, wording: &wording, written: &written };
    let mut draft = Draft::new(exam, model, rules, &grades, contents);
    if model.is_some() {
        exposure::control(&mut draft, exam, progress, &mut notes)?;
    }
    if model.is_some_and(Model::is_provisional) {
        notes.push("the model is provisional: most items were calibrated on few answers".into());
    }
    let bytes = draft.bytes()?;
    Bank::open(&bytes)?;
    Ok(Packed { bytes, notes })
}

fn refuse<T>(message: impl Into<String>) -> Result<T> {
    Err(Error::Refused(message.into()))
}

/// The first few of many names.
fn some_of<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 8;
    let names: Vec<&str> = names.into_iter().collect();
    match names.split_at_checked(SHOWN) {
        Some((first, rest)) if !rest.is_empty() => format!("{} and {} more", first.join(", "), rest.len()),
        _ => names.join(", "),
    }
}
