//! The tables that other tools export, described as data. Another tool is one more entry in [`EXPORTS`].

use std::collections::BTreeSet;
use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use regex_lite::{Captures, Regex};
use thetabox_files::tables::Header;
use thetabox_files::text::{self, fold};
use thetabox_stats::responses::Coding;

use super::item_column::{Holds, ItemColumn};
use super::request::Request;
use super::sample::Sample;
use crate::error::ResponsesError;
use crate::{Error, Result, limits};

pub struct Export {
    pub tool: &'static str,
    /// The heading of a column of responses. It may capture the item's `name`, which is otherwise the whole heading,
    /// the question's `wording` and `number`, and the `most` marks that it has.
    heading: &'static str,
    /// The heading just before that one, which may capture the same.
    before: &'static str,
    /// The column's first cell, which may capture the same.
    cell: &'static str,
    /// A heading that the table must have.
    needs: &'static str,
    holds: Holds,
    /// What stands before a question's number in the headings of its wording and of its right answer.
    beside: Option<[&'static str; 2]>,
    /// The headings of ids that are one person's, the best first. [`EMAIL`] is any column of addresses.
    pub ids: &'static [&'static str],
    /// A heading that names the form in this tool alone.
    pub form: Option<&'static str>,
}

pub const EMAIL: &str = "@";
const MOODLE_IDS: &[&str] = &["idnumber", "username", EMAIL];
const ANY: Export = Export {
    tool: "",
    heading: "",
    before: "",
    cell: "",
    needs: "",
    holds: Holds::Points,
    beside: None,
    ids: &[],
    form: None,
};

const EXPORTS: [Export; 7] = [
    Export {
        tool: "Moodle's grades",
        heading: r"^\D*\d+ ?/(?<most>\d+([.,]\d+)?)$",
        needs: r"/\d+[.,]\d+$",
        holds: Holds::PointsOutOf(None),
        ids: MOODLE_IDS,
        ..ANY
    },
    Export {
        tool: "Moodle's responses",
        heading: r"^Response (?<number>\d+)$",
        holds: Holds::Codes,
        beside: Some(["Question", "Right answer"]),
        ids: MOODLE_IDS,
        ..ANY
    },
    Export {
        tool: "Google Forms",
        heading: r"(?s)^(?<name>.+?)\s*\[[^\[]+\]$",
        cell: r"^(--|[\d.,]+) / (?<most>\d+)$",
        holds: Holds::PointsOutOf(None),
        ids: &[EMAIL],
        ..ANY
    },
    Export {
        tool: "Microsoft Forms",
        heading: r"(?s)^(Points|Punkte|点数) ?[-–:] (?<name>.+)$",
        ids: &[EMAIL],
        ..ANY
    },
    Export {
        tool: "Canvas",
        heading: r"^(?<most>\d+([.,]\d+)?)$",
        before: r"(?s)^(?<name>\d+:(?<wording>.*))$",
        holds: Holds::PointsOutOf(None),
        ids: &["id"],
        ..ANY
    },
    Export { tool: "ZipGrade", heading: r"^Points\d+$", before: r"^(PriKey|Stu)\d+$", ..ANY },
    Export { tool: "ZipGrade", heading: r"^Q\d+$", needs: r"(?i)^ZipGrade ?ID$", form: Some("key"), ..ANY },
];

static PATTERNS: LazyLock<[[Regex; 4]; EXPORTS.len()]> = LazyLock::new(|| {
    let compiled = |pattern| Regex::new(pattern).expect("the patterns are valid");
    EXPORTS.each_ref().map(|export| [export.heading, export.before, export.cell, export.needs].map(compiled))
});

/// Every tool has a question among its first columns.
const FIRST_COLUMNS: usize = 64;

/// An export's columns of responses.
#[derive(Default)]
pub struct Exported {
    pub export: Option<&'static Export>,
    pub items: Vec<ItemColumn>,
    pub ignored_items: Vec<String>,
    /// The columns of ignored items, and of questions that carry no marks.
    pub unused: Vec<usize>,
    /// Each column of answers, with that of its right answers.
    pub answers: Vec<(usize, usize)>,
}

/// What the patterns captured for one column.
struct Found<'h>(Vec<Captures<'h>>);

impl<'h> Found<'h> {
    fn get(&self, group: &str) -> Option<&'h str> {
        self.0.iter().find_map(|captures| captures.name(group)).map(|found| found.as_str())
    }
}

/// What the patterns capture for `column`, if it holds responses.
fn find<'h>(
    patterns: &[Regex; 4],
    column: usize,
    headings: &'h [String],
    sample: &Sample<'h>,
) -> Option<Found<'h>> {
    let before = column.checked_sub(1).map_or("", |before| &headings[before]);
    let texts = [&headings[column], before, sample.cells(column).next().unwrap_or_default()];
    patterns.iter().zip(texts).map(|(pattern, text)| pattern.captures(text)).collect::<Option<_>>().map(Found)
}

pub fn recognise(header: &Header, sample: &Sample<'_>, request: &Request<'_>) -> Result<Option<Exported>> {
    let headings = &header.headings;
    let first = &headings[..headings.len().min(FIRST_COLUMNS)];
    let Some((export, patterns)) = EXPORTS.iter().zip(&*PATTERNS).find(|(_, patterns @ [.., needs])| {
        first.iter().any(|heading| needs.is_match(heading))
            && (0..first.len()).any(|column| find(patterns, column, headings, sample).is_some())
    }) else {
        return Ok(None);
    };
    let found =
        (0..headings.len()).filter_map(|column| Some((column, find(patterns, column, headings, sample)?)));
    let found: Vec<_> = found.collect();
    let columns: HashMap<&String, usize> = headings.iter().zip(0..).collect();
    let is_ignored = |name: &str| request.ignored.contains(&fold(name));
    // Where the answers stand under the bare names, ignoring all of those means the answers and not their marks.
    let ignores_answers = found.iter().all(|(_, found)| found.get("name").is_some_and(is_ignored));

    let (mut exported, mut names) =
        (Exported { export: Some(export), ..Exported::default() }, HashSet::default());
    for (origin, found) in found {
        let (heading, number) = (&headings[origin], found.get("number"));
        let [asked, right] = export.beside.zip(number).map_or([None; 2], |(starts, number)| {
            starts.map(|start| columns.get(&format!("{start} {number}")).copied())
        });
        exported.answers.extend(right.map(|right| (origin, right)));
        let (bare, wordings) = (found.get("name").unwrap_or(heading), || {
            asked.into_iter().flat_map(|it| sample.cells(it)).filter(|cell| !text::is_dash(cell))
        });
        let wording = found.get("wording").or(wordings().next());
        let item = request.item_called(heading).or_else(|| request.item_called(bare));
        let item = item
            .or_else(|| request.question(wording, number))
            .map_or_else(|| unique(bare, &mut names), Into::into);
        // Such tools give a column to questions that carry no marks too, as one that asks for the pupil's name.
        let most = found.get("most").and_then(text::number);
        let is_unmarked = match most {
            Some(0.0) => sample.cells(origin).all(|cell| text::number(cell).is_none_or(|marks| marks == 0.0)),
            _ => export.holds == Holds::Points && sample.cells(origin).next().is_none(),
        };
        let ignored = [bare, &item].into_iter().find(|name| is_ignored(name) && !ignores_answers);
        if ignored.is_some() || is_unmarked || is_ignored(heading) {
            exported.ignored_items.extend(ignored.map(Into::into));
            exported.unused.push(origin);
            continue;
        }
        let first_words = wording.map(words);
        if !request.options.same_items
            && let Some(other) = wordings().find(|other| Some(words(other)) != first_words)
        {
            let fault = ResponsesError::DrawnQuestions(other.into());
            return Err(Error::at(header.place(header.line, origin), fault));
        }
        let holds = holds(export.holds, &item, most, right, request);
        exported.items.push(ItemColumn { item, origin, holds });
    }
    Ok(Some(exported))
}

/// What an item's cells hold, where the tool's `usual` kind leaves that open.
fn holds(usual: Holds, item: &str, most: Option<f64>, right: Option<usize>, request: &Request<'_>) -> Holds {
    let has_own_scores = matches!(request.coding(item), Some(Coding::Scores(values)) if values[..] != [0, 1]);
    match (usual, request.sheet_item(item), right) {
        (Holds::PointsOutOf(_), ..) if has_own_scores || most == Some(0.0) => Holds::Points,
        (Holds::PointsOutOf(_), ..) => Holds::PointsOutOf(most),
        (Holds::Codes, Some(question), _) if question.typed.is_some() => Holds::Typed { is_as_saved: true },
        (Holds::Codes, Some(question), _) if !question.options.is_empty() => Holds::OptionText,
        (Holds::Codes, _, Some(right)) => Holds::Answers { right },
        _ => usual,
    }
}

/// What stays of a question when its options are shuffled and its numbers drawn afresh.
fn words(wording: &str) -> BTreeSet<&str> {
    wording.split(|letter: char| !letter.is_alphabetic()).collect()
}

/// A question's wording may be long, and another's may be the same.
fn unique(wording: &str, taken: &mut HashSet<String>) -> String {
    let name = &wording[..wording.floor_char_boundary(limits::NAME_BYTES - 10)];
    let numbered = (2..).map(|number| format!("{name} ({number})"));
    [name.to_owned()].into_iter().chain(numbered).find(|name| taken.insert(fold(name))).unwrap_or_default()
}
