//! Questions as Moodle XML.

use data_encoding::BASE64;
use indexmap::IndexSet;
use thetabox_core::Arrangement;

use crate::content::{Child, Content, Dialect, Element, Media, gap_mark, to_html};
use crate::questions::comment::said;
use crate::questions::composite::percent;
use crate::questions::feedback::listed;
use crate::questions::moodle::OF_THE_WHOLE;
use crate::questions::{Composite, FULL_CREDIT, Occasion, Options, PartKey, SheetItem, cloze};

pub(super) fn quiz(items: &[SheetItem]) -> String {
    let (mut quiz, mut before) = (Element::new("quiz"), (&None, &None));
    let typed = |kind: &str| Element::new("question").with("type", kind);
    for item in items {
        // A description goes with the questions after it, up to the next category.
        if (&item.topic, &item.passage) != before {
            let topic = item.topic.iter().map(|topic| format!("/{}", topic.replace('/', "//")));
            let category = text("category", format!("$course$/top{}", topic.collect::<String>()));
            let description = item.passage.iter().map(|passage| {
                typed("description").holding([
                    text("name", format!("Passage for {}", item.name)),
                    rich("questiontext", passage, &[]),
                ])
            });
            quiz = quiz.holding([typed("category").holding([category])]).holding(description);
            before = (&item.topic, &item.passage);
        }
        quiz = quiz.holding([question(item)]);
    }
    let questions: String = quiz.children.iter().map(|question| format!("{question}\n")).collect();
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<quiz>\n{questions}</quiz>\n")
}

fn question(item: &SheetItem) -> Element {
    let (key, mut tags) = (item.as_composite(), item.tags());
    let (kind, settings) = key.as_ref().map_or(("essay", vec![setting("responseformat", "plain")]), answers);
    let gaps =
        key.as_ref().filter(|key| key.arrangement == Arrangement::Gaps).map_or(&[][..], |key| &key.parts);
    let marks = match item.written {
        Some(terms) => terms.marks.map(|marks| marks.to_string()),
        None => Some(item.weight.map_or("1".into(), |marks| marks.to_string())),
    };
    tags.extend(key.iter().flat_map(Composite::tags));
    // Moodle makes a cloze worth the sum of its gaps' weights.
    tags.extend(marks.iter().filter(|_| !gaps.is_empty()).map(|marks| format!("marks={marks}")));
    Element::new("question")
        .with("type", kind)
        .holding([
            text("name", &item.name),
            setting("idnumber", &item.name),
            rich("questiontext", &item.question, gaps),
        ])
        .holding(marks.map(|marks| setting("defaultgrade", marks)))
        .holding(
            OF_THE_WHOLE.iter().filter_map(|(occasion, name)| comment(name, &said(&item.feedback, occasion))),
        )
        .holding(settings)
        .holding(
            (!tags.is_empty()).then(|| Element::new("tags").holding(tags.iter().map(|tag| text("tag", tag)))),
        )
}

/// The question's type, and the elements that are its own.
fn answers(key: &Composite) -> (&'static str, Vec<Element>) {
    let graded = |answer: Element, credit: i32| answer.with("fraction", percent(credit));
    let feedback =
        |part: usize, occasion| comment("feedback", &said(&key.parts.get(part)?.feedback, &occasion));
    match (key.arrangement, &key.parts[0].key) {
        (Arrangement::Gaps, _) => ("cloze", Vec::new()),
        (_, PartKey::Typed(keys)) => {
            let match_case = keys.iter().map(|(key, _)| key.match_case()).max().flatten();
            let answer = |(answer, credit): (String, i32)| match answer
                .rsplit_once(':')
                .filter(|_| match_case.is_none())
            {
                Some((value, tolerance)) => {
                    graded(text("answer", value), credit).holding([setting("tolerance", tolerance)])
                }
                None => graded(text("answer", answer), credit),
            };
            let answers = listed(keys, &key.parts[0].feedback).into_iter().map(|(key, credit, text)| {
                answer((key.as_moodle().concat(), credit)).holding(comment("feedback", &text))
            });
            let case = match_case.map(|match_case| setting("usecase", u8::from(match_case)));
            (
                if match_case.is_some() { "shortanswer" } else { "numerical" },
                case.into_iter().chain(answers).collect(),
            )
        }
        (Arrangement::Single, PartKey::Options(Options { options, credits, most, pinned })) => {
            let is_shuffled = pinned.count_ones() < options.len() as u32;
            let answers = options.iter().zip(credits).enumerate().map(|(at, (option, &credit))| {
                graded(rich("answer", option, &[]), credit).holding(feedback(0, Occasion::Chosen(at)))
            });
            (
                "multichoice",
                [setting("single", *most == 1), setting("shuffleanswers", is_shuffled)]
                    .into_iter()
                    .chain(answers)
                    .collect(),
            )
        }
        (Arrangement::Order, PartKey::Options(Options { options, .. })) => {
            let grading = if key.is_all_or_nothing { "ALL_OR_NOTHING" } else { "ABSOLUTE_POSITION" };
            let things = options
                .iter()
                .zip(1..)
                .map(|(thing, place)| rich("answer", thing, &[]).with("fraction", place));
            (
                "ordering",
                [setting("selecttype", "ALL"), setting("gradingtype", grading)]
                    .into_iter()
                    .chain(things)
                    .collect(),
            )
        }
        (Arrangement::Match, PartKey::Options(Options { options, .. })) => {
            // Moodle's own matching type shows its answers as text, so others need the drag-and-drop plug-in's.
            let is_plain = options
                .iter()
                .all(|option| option.is_plain() && !option.contains(['<', '&', '$', '\\', '\n']));
            let answer = |option: &Content| {
                if is_plain { text("answer", option) } else { rich("answer", option, &[]) }
            };
            let rows = key.pairs().into_iter().enumerate().map(|(row, (prompt, option))| {
                rich("subquestion", &prompt, &[])
                    .holding([answer(option)])
                    .holding(feedback(row, Occasion::Missed))
            });
            (
                if is_plain { "matching" } else { "ddmatch" },
                [setting("shuffleanswers", true)].into_iter().chain(rows).collect(),
            )
        }
    }
}

impl Composite {
    /// Each row of a match with its answer, and then each answer of no row with an empty prompt.
    pub(super) fn pairs(&self) -> Vec<(Content, &Content)> {
        let rows = || self.parts.iter().filter_map(|part| Some((&part.prompt, part.options()?)));
        let pairs = rows().flat_map(|(prompt, it)| {
            it.right().into_iter().map(|right| (prompt.clone(), &it.options[right]))
        });
        let is_spare =
            |&(position, _): &(usize, &Content)| rows().all(|(_, it)| it.credits[position] < FULL_CREDIT);
        let spares = rows().take(1).flat_map(|(_, it)| it.options.iter().enumerate()).filter(is_spare);
        pairs.chain(spares.map(|(_, option)| (Content::default(), option))).collect()
    }
}

fn setting(name: &str, value: impl ToString) -> Element {
    Element::new(name).saying(value)
}

fn text(name: &str, text: impl ToString) -> Element {
    Element::new(name).holding([setting("text", text)])
}

fn comment(name: &str, text: &Content) -> Option<Element> {
    (!text.is_empty()).then(|| rich(name, text, &[]))
}

/// HTML with its files.
fn rich(name: &str, content: &Content, gaps: &[crate::questions::Part]) -> Element {
    let mut files = IndexSet::new();
    let html = with_cloze(content, gaps, &mut |media| {
        files.insert(media.clone());
        format!("@@PLUGINFILE@@/{}", media.file_name())
    });
    let file = |media: &Media| {
        Element::new("file")
            .with("name", media.file_name())
            .with("path", "/")
            .with("encoding", "base64")
            .saying(BASE64.encode(&media.bytes))
    };
    text(name, html).with("format", "html").holding(files.iter().map(file))
}

/// Content as HTML, with an embedded answer in each of its `gaps`.
pub(super) fn with_cloze(
    content: &Content,
    gaps: &[crate::questions::Part],
    address: &mut dyn FnMut(&Media) -> String,
) -> String {
    let mut html = |content: &Content| -> String {
        let children = to_html(content, Dialect::Moodle, address, &mut |number| {
            Child::Text(gap_mark(number.into()).into())
        });
        children.iter().map(Child::to_string).collect()
    };
    let text = html(content);
    gaps.iter()
        .enumerate()
        .fold(text, |text, (number, gap)| text.replace(gap_mark(number), &cloze::written(gap, &mut html)))
}
