//! From a model, questions and rules to the bank that devices read.

mod bands;
mod blueprint;
mod codebook;
mod draft;
mod entries;
mod entry;
mod exposure;
mod feedback;
mod form;
mod options;
mod parts;
mod passages;
mod presentation;
mod rules;
mod scores;
mod sections;
mod usual_cap;
mod wording;
mod written;

use blueprint::Blueprint;
pub(crate) use codebook::Codebook;
pub use codebook::read_responses;
use draft::{Contents, Draft};
pub(crate) use entries::{OwnedEntries, encoded, framed};
use feedback::Practice;
use form::Form;
pub(crate) use options::Shuffling;
use passages::Passages;
pub(crate) use passages::names_by_passage;
pub(crate) use scores::Scores;
pub(crate) use sections::marks_table;
use thetabox_core::Bank;
use thetabox_core::format::Selection;
use thetabox_files::Progress;
use thetabox_stats::model::Model;
use wording::Wording;
use written::WrittenPart;

use crate::Result;
use crate::error::BankError;
use crate::exam::{Exam, Grades};
use crate::questions::ItemSheet;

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
/// scored by its marks. The bank is not yet [sealed](crate::seal).
///
/// ```
/// use thetabox_stats::model::Parameters;
/// use thetabox_office::{exam::Exam, pack::pack};
/// use thetabox_core::{Bank, ModelKind};
///
/// let items = [-1.0, 0.0, 1.0].map(|difficulty| Parameters::two_pl(1.5, difficulty));
/// let model = thetabox_stats::synthetic::model(ModelKind::TwoPl, items);
/// let packed = pack(Some(&model), None, &Exam::default(), thetabox_files::Progress::Hidden)?;
/// assert_eq!(Bank::open(&packed.bytes)?.rules().max_items, 3);
/// # Ok::<(), thetabox_office::Error>(())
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
        return Err(BankError::OnlyWritten.into());
    }
    let mut entries = entry::gather(model, sheet, &mut notes, progress)?;
    let blueprint = Blueprint::settle(exam, &mut entries, &mut notes)?;
    if selection == Selection::Fixed {
        entry::part_enemies(&mut entries, &mut notes);
    }
    entries.sort_by_key(|entry| entry.is_pretest());
    let scored = entries.partition_point(|entry| !entry.is_pretest());
    if (scored == 0 && !is_all_written) || entries.len() > usize::from(u16::MAX) {
        return Err(BankError::ItemCount { scored, notes }.into());
    }
    let bands =
        if selection == Selection::Fixed { Vec::new() } else { bands::arrange(&mut entries[..scored]) };
    let mut form = Form::draw(exam, selection, &entries[..scored], &blueprint, &mut notes)?;
    let mut passages = Passages::find(model, &entries, &mut notes, progress);
    let mut rules = rules::settle(exam, model, &entries, &blueprint, form.length, &mut passages, &mut notes)?;
    if model.is_none() {
        form.check_marks(&entries[..scored], &blueprint, &rules)?;
    }
    form.settle_navigation(exam, &rules, sheet, &entries[..scored], &mut notes)?;
    written.keep_time(exam, &mut rules, form.is_free, &mut notes, progress)?;
    let grades =
        Grades::of(exam, model.is_none().then(|| entry::most_marks(&entries[..scored], rules.max_items)))?;
    if grades.cuts.is_empty() && (rules.selection == Selection::CutScore || rules.confidence > 0.0) {
        let fault = "confidence and the rule \"cut-score\" need grades; add a [grades] section";
        return Err(BankError::rule("grades", fault).into());
    };
    let rows = entries.iter().filter_map(|entry| entry.wording).chain(written.rows());
    let mut wording = Wording::gather(rows, options::shuffling(exam, &mut notes), &mut notes)?;
    if exam.practice {
        wording.practice = Some(Practice::gather(&entries, &written, &mut wording.media, &mut notes)?);
    }
    let contents = Contents {
        entries: &entries,
        bands,
        form: &form,
        passages: &passages,
        blueprint: &blueprint,
        wording: &wording,
        written: &written,
    };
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
