//! Who gets a sheet, and in which order.

use std::fmt::Write;

use foldhash::{HashMap, HashSet};
use indexmap::{IndexMap, IndexSet};
use thetabox_files::Progress;
use thetabox_files::text::{fold, listed};
use thetabox_stats::responses::Attribute;

use super::subject::{PupilResult, Subject};
use crate::error::FamilyError;
use crate::roster::Roster;
use crate::{Note, Result};

/// The usual headings of a school and of a class. A roster's other columns may be private.
#[rustfmt::skip]
const PLACES: [&str; 17] = [
    "school", "escuela", "école", "المدرسة", "学校", "学年",
    "class", "classroom", "homeroom", "clase", "classe", "الصف", "الفصل", "クラス", "組", "学級", "group",
];
/// File systems allow 255 bytes.
const LONGEST_STEM: usize = 200;

pub(crate) struct Pupils<'s> {
    pub(super) all: Vec<Pupil<'s>>,
}

pub(super) struct Pupil<'s> {
    pub id: &'s str,
    pub name: Option<&'s str>,
    /// The roster's headings that are shown, each with this pupil's cell.
    pub details: Vec<(&'s str, &'s str)>,
    pub results: Vec<(&'s Subject, &'s PupilResult)>,
}

impl<'s> Pupils<'s> {
    /// Everyone who sat any of the `subjects`, class by class in the roster's order. `shown` names its columns to show.
    pub fn new(
        subjects: &'s [Subject],
        roster: Option<&'s Roster>,
        shown: &[String],
        progress: Progress<'_>,
    ) -> Result<Self> {
        let mut results = IndexMap::<&str, Vec<_>>::new();
        for subject in subjects {
            for result in subject.results.iter().filter(|result| result.has_sat()) {
                results.entry(&result.id).or_default().push((subject, result));
            }
        }
        note_gaps(subjects, &results, roster, progress);
        let columns = roster.map_or(Ok(Vec::new()), |roster| shown_columns(roster, shown, progress))?;
        let row = |id: &str| roster?.position(id);
        let pupil = |(id, results): (&'s str, Vec<(&'s Subject, &'s PupilResult)>)| Pupil {
            id,
            name: results
                .iter()
                .map(|(_, result)| &*result.name)
                .find(|&name| !name.is_empty() && name != id),
            details: (columns.iter().filter_map(|&it| Some((&*it.name, it.value(row(id)?)))))
                .filter(|(_, cell)| !cell.is_empty())
                .collect(),
            results,
        };
        let mut all: Vec<_> = results.into_iter().map(pupil).collect();
        all.sort_by_cached_key(|pupil| {
            let place =
                row(pupil.id).map(|row| (Vec::from_iter(columns.iter().map(|it| it.of_row[row])), row));
            (place.is_none(), place)
        });
        Ok(Self { all })
    }

    /// Keeps only those with these ids. Case and width are forgiven where that leaves no doubt.
    pub fn keep(&mut self, ids: &[String]) -> Result<()> {
        let find = |id: &String| {
            let alike = Vec::from_iter(self.ids().filter(|known| fold(known) == fold(id.trim())));
            let found = alike.iter().find(|&&known| known == id || alike.len() == 1);
            found.copied().ok_or_else(|| FamilyError::UnknownPupil(id.clone()))
        };
        let kept = ids.iter().map(find).collect::<Result<HashSet<_>, _>>()?;
        self.all.retain(|pupil| kept.contains(pupil.id));
        Ok(())
    }

    pub fn ids(&self) -> impl ExactSizeIterator<Item = &'s str> {
        self.all.iter().map(|pupil| pupil.id)
    }

    /// What each sheet holds, which a later one of the same id must not lose: its pupil's name and its subjects.
    pub fn contents(&self) -> impl Iterator<Item = Vec<(&'s str, &'s str)>> {
        self.all.iter().map(|pupil| {
            let titles = pupil.results.iter().map(|(subject, _)| &*subject.title);
            pupil.name.into_iter().chain(titles).map(|part| (pupil.id, part)).collect()
        })
    }

    /// A file name for each, which every system allows and tells from the others, even one that ignores case.
    pub fn file_names(&self) -> HashMap<&'s str, String> {
        let mut uses = HashMap::<String, usize>::default();
        let name = |id: &'s str| {
            let mut stem = String::from("family-");
            for letter in id.chars() {
                match letter {
                    _ if stem.len() > LONGEST_STEM => break,
                    _ if letter.is_alphanumeric() || "-_.@".contains(letter) => stem.push(letter),
                    _ => _ = write!(stem, "%{:02X}", u32::from(letter)),
                }
            }
            match uses.entry(fold(&stem)).and_modify(|uses| *uses += 1).or_insert(1) {
                1 => (id, format!("{stem}.html")),
                number => (id, format!("{stem}~{number}.html")),
            }
        };
        self.ids().map(name).collect()
    }
}

fn shown_columns<'r>(
    roster: &'r Roster,
    named: &[String],
    progress: Progress<'_>,
) -> Result<Vec<&'r Attribute>> {
    let shown: Vec<_> = match named {
        [] => PLACES.into_iter().filter_map(|name| roster.column(name).ok()).collect(),
        _ => named.iter().map(|name| roster.column(name)).collect::<Result<_, _>>()?,
    };
    let names = roster.attributes().iter().map(|column| &column.name);
    let hidden: Vec<_> = names.filter(|&name| shown.iter().all(|it| it.name != *name)).cloned().collect();
    if !hidden.is_empty() {
        progress.note(&Note::ColumnsNotShown(hidden));
    }
    Ok(shown)
}

/// Names those with no sheet, no name, or no result in a subject.
fn note_gaps(
    subjects: &[Subject],
    results: &IndexMap<&str, Vec<(&Subject, &PupilResult)>>,
    roster: Option<&Roster>,
    progress: Progress<'_>,
) {
    let note = |what: &str, ids: IndexSet<&str>| {
        if !ids.is_empty() {
            progress.note(&format!("{what}: {}", listed(ids)));
        }
    };
    let read = subjects.iter().flat_map(|subject| &subject.results).map(|result| &*result.id);
    let expected = roster.iter().flat_map(|roster| roster.people()).map(|person| &*person.id);
    note(
        "with no answers, so no sheet",
        read.chain(expected).filter(|id| !results.contains_key(id)).collect(),
    );
    let is_stranger = |id: &&str| roster.is_some_and(|roster| !roster.contains(id));
    note("not on the roster", results.keys().copied().filter(is_stranger).collect());
    for title in IndexSet::<_>::from_iter(subjects.iter().map(|subject| &subject.title)) {
        let lacking =
            results.iter().filter(|(_, own)| own.iter().all(|(subject, _)| subject.title != *title));
        note(
            &format!("{title}: no result, so it is not on their sheets"),
            lacking.map(|(&id, _)| id).collect(),
        );
    }
}
