//! The tables that other tools export, described as data. Another tool is one more entry in [`EXPORTS`].

use std::sync::LazyLock;

use foldhash::HashSet;
use regex_lite::{Captures, Regex};

use super::Request;
use super::cells::Holds;
use super::part::ItemColumn;
use super::sample::Sample;
use crate::tables::text::{self, fold, heading_key};
use crate::tables::{Coding, limits};

pub struct Export {
    pub tool: &'static str,
    /// The heading of a column of responses. It may capture the item's `name`, which is otherwise the whole heading,
    /// the question's `number`, and the `most` marks that it has.
    heading: &'static str,
    /// The heading just before that one, which may capture the same.
    before: &'static str,
    /// The column's first cell, which may capture the same.
    cell: &'static str,
    /// A heading that the table must have, as [`heading_key`] has it.
    needs: Option<&'static str>,
    holds: Holds,
    /// The heading of the right answers to a question's `$number`.
    right_answer: Option<&'static str>,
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
    needs: None,
    holds: Holds::Points,
    right_answer: None,
    ids: &[],
    form: None,
};

const EXPORTS: [Export; 7] = [
    Export {
        tool: "Moodle's grades",
        heading: r"^\D*\d+ ?/(?<most>\d+[.,]\d+)$",
        holds: Holds::PointsOutOf(None),
        ids: MOODLE_IDS,
        ..ANY
    },
    Export {
        tool: "Moodle's responses",
        heading: r"^Response (?<number>\d+)$",
        holds: Holds::Codes,
        right_answer: Some("Right answer $number"),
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
        before: r"(?s)^(?<name>\d+:.*)$",
        holds: Holds::PointsOutOf(None),
        ids: &["id"],
        ..ANY
    },
    Export { tool: "ZipGrade", heading: r"^Points\d+$", before: r"^(PriKey|Stu)\d+$", ..ANY },
    Export { tool: "ZipGrade", heading: r"^Q\d+$", needs: Some("zipgradeid"), form: Some("key"), ..ANY },
];

static PATTERNS: LazyLock<[[Regex; 3]; EXPORTS.len()]> = LazyLock::new(|| {
    let compiled = |pattern| Regex::new(pattern).expect("the patterns are valid");
    EXPORTS.each_ref().map(|export| [export.heading, export.before, export.cell].map(compiled))
});

/// Every tool has a question among its first columns.
const FIRST_COLUMNS: usize = 64;

/// An export's columns of responses.
#[derive(Default)]
pub struct Exported {
    pub export: Option<&'static Export>,
    pub items: Vec<ItemColumn>,
    pub ignored_items: Vec<String>,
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

pub fn recognise(headings: &[String], sample: &Sample<'_>, request: &Request<'_>) -> Option<Exported> {
    let find = |patterns: &[Regex; 3], column: usize| {
        let before = column.checked_sub(1).map_or("", |before| &headings[before]);
        let texts = [&headings[column], before, sample.cells(column).next().unwrap_or_default()];
        patterns
            .iter()
            .zip(texts)
            .map(|(pattern, text)| pattern.captures(text))
            .collect::<Option<_>>()
            .map(Found)
    };
    let (export, patterns) = EXPORTS.iter().zip(&*PATTERNS).find(|(export, patterns)| {
        let first = || headings.iter().take(FIRST_COLUMNS);
        export.needs.is_none_or(|needed| first().any(|heading| heading_key(heading) == needed))
            && (0..first().len()).any(|column| find(patterns, column).is_some())
    })?;
    let found: Vec<_> =
        (0..headings.len()).filter_map(|column| Some((column, find(patterns, column)?))).collect();
    let is_ignored = |name: &str| request.ignored.contains(&fold(name));
    // Where the answers stand under the bare names, ignoring all of those means the answers and not their marks.
    let ignores_answers = found.iter().all(|(_, found)| found.get("name").is_some_and(is_ignored));

    let (mut exported, mut names) =
        (Exported { export: Some(export), ..Exported::default() }, HashSet::default());
    for (origin, found) in found {
        let (heading, number) = (&headings[origin], found.get("number"));
        let most = found.get("most").and_then(text::number);
        let right = export.right_answer.zip(number).and_then(|(right, number)| {
            headings.iter().position(|heading| *heading == right.replace("$number", number))
        });
        exported.answers.extend(right.map(|right| (origin, right)));
        let bare = found.get("name").unwrap_or(heading);
        let item = request.item_called(heading).or_else(|| request.item_called(bare));
        let item = item
            .or_else(|| request.item_numbered(number?))
            .map_or_else(|| unique(bare, &mut names), Into::into);
        // Such tools give a column to questions that carry no marks too, as one that asks for the pupil's name.
        let is_unmarked =
            most == Some(0.0) || (export.holds == Holds::Points && sample.cells(origin).next().is_none());
        if let Some(name) = [bare, &item].into_iter().find(|name| is_ignored(name) && !ignores_answers) {
            exported.ignored_items.push(name.to_owned());
            continue;
        } else if is_unmarked || is_ignored(heading) {
            continue;
        }
        let has_own_scores =
            matches!(request.coding(&item), Some(Coding::Scores(values)) if values[..] != [0, 1]);
        let question = request.sheet_item(&item);
        let holds = match (export.holds, right) {
            (Holds::PointsOutOf(_), _) if has_own_scores => Holds::Points,
            (Holds::PointsOutOf(_), _) => Holds::PointsOutOf(most),
            (Holds::Codes, _) if question.is_some_and(|question| question.typed.is_some()) => Holds::Typed,
            (Holds::Codes, _) if question.is_some_and(|question| !question.options.is_empty()) => {
                Holds::OptionText
            }
            (Holds::Codes, Some(right)) => Holds::Answers { right },
            (holds, _) => holds,
        };
        exported.items.push(ItemColumn { item, origin, holds });
    }
    Some(exported)
}

/// A question's wording may be long, and another's may be the same.
fn unique(wording: &str, taken: &mut HashSet<String>) -> String {
    let name = &wording[..wording.floor_char_boundary(limits::NAME_BYTES - 10)];
    let numbered = (2..).map(|number| format!("{name} ({number})"));
    [name.to_owned()].into_iter().chain(numbered).find(|name| taken.insert(fold(name))).unwrap_or_default()
}
