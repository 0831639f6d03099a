//! A proof sheet: every question as a tablet shows it, with its key.

use serde::Serialize;
use thetabox_core::Arrangement;
use thetabox_files::Result;
use thetabox_files::page::render;

use crate::content::{Child, Content, Dialect, Element, Node, data_address, page_style, to_html};
use crate::questions::composite::percent;
use crate::questions::{FULL_CREDIT, Part, PartKey, SheetItem, TypedKey};

/// A question with its key, for a template. Every text in it is HTML that was written from content, and so is escaped.
#[derive(Serialize)]
pub struct Proof<'p> {
    name: &'p str,
    facts: Vec<String>,
    passage: Option<String>,
    question: String,
    parts: Vec<PartProof>,
}

#[derive(Serialize)]
struct PartProof {
    label: String,
    /// Each answer, what it earns in words, and whether it is right.
    answers: Vec<(String, String, bool)>,
}

pub(super) fn page(items: &[SheetItem], title: &str) -> Result<String> {
    let before = [None].into_iter().chain(items.iter().map(|item| item.passage.as_ref()));
    let questions: Vec<_> = items.iter().zip(before).map(|(item, before)| proof(item, before)).collect();
    let template = concat!(
        include_str!("../../../assets/report/proof.html"),
        include_str!("../../../assets/report/proof-question.html")
    );
    let content_style = proof_style(items);
    render(
        template,
        &minijinja::context! { title, content_style, questions => minijinja::value::Serde(questions) },
    )
}

/// The style that `proof-question.html` needs for these items.
pub(crate) fn proof_style(items: &[SheetItem]) -> String {
    let mut nodes = items.iter().flat_map(SheetItem::contents).flat_map(Content::descendants);
    page_style(nodes.any(|it| matches!(it, Node::Formula(_))))
        + include_str!("../../../assets/report/proof.css")
}

impl<'p> Proof<'p> {
    /// A question with its passage. Any `image` is left out.
    pub fn of(item: &'p SheetItem) -> Self {
        proof(item, None)
    }
}

fn html(content: &Content) -> String {
    let mut gap = |number: u8| Element::new("span").with("class", "gap").saying(number + 1).into();
    with_plays(to_html(content, Dialect::Page, &mut data_address, &mut gap))
        .iter()
        .map(Child::to_string)
        .collect()
}

/// Says after each recording how often it may be played.
fn with_plays(children: Vec<Child>) -> Vec<Child> {
    let noted = |child| {
        let Child::Element(mut element) = child else { return vec![child] };
        element.children = with_plays(element.children);
        let limit = match element.attribute("data-plays") {
            _ if element.name != "audio" => return vec![element.into()],
            "" => "no limit on plays".into(),
            "1" => "1 play".into(),
            plays => format!("up to {plays} plays"),
        };
        let note = Element::new("span").with("class", "plays muted").saying(format!("Recording: {limit}"));
        vec![element.into(), note.into()]
    };
    children.into_iter().flat_map(noted).collect()
}

fn proof<'p>(item: &'p SheetItem, passage_before: Option<&Content>) -> Proof<'p> {
    let key = item.as_composite();
    let kind = match (&key, item.written) {
        (_, Some(terms)) => format!("written, up to {} characters", terms.limit),
        (None, _) => "no key".into(),
        (Some(key), _) => match (key.arrangement, key.parts[0].options()) {
            (Arrangement::Single, None) => "typed".into(),
            (Arrangement::Single, Some(options)) if options.most == 1 => "choose one".into(),
            (Arrangement::Single, Some(options)) if usize::from(options.most) < options.options.len() => {
                format!("choose up to {}", options.most)
            }
            (Arrangement::Single, _) => "choose all that apply".into(),
            (Arrangement::Match, _) => "match".into(),
            (Arrangement::Order, _) => "put in order".into(),
            (Arrangement::Gaps, _) => "gaps".into(),
        },
    };
    let marks =
        item.written.map_or(Some(item.weight.map_or(1.0, f64::from)), |terms| terms.marks.map(f64::from));
    let is_repeated = item.passage.is_some() && item.passage.as_ref() == passage_before;
    let facts = [
        Some(kind),
        marks.map(|marks| format!("{marks} mark{}", if marks == 1.0 { "" } else { "s" })),
        key.as_ref().filter(|key| key.is_all_or_nothing).map(|_| "all or nothing".into()),
        is_repeated.then(|| "with the passage above".into()),
        item.pretest.then(|| "pretest".into()),
        item.topic.clone(),
    ];
    let parts = key.iter().flat_map(|key| {
        let is_weighted = key.parts.iter().any(|part| part.weight != 1);
        let weight =
            move |part: &Part| if is_weighted { format!(" (weight {})", part.weight) } else { String::new() };
        let right = |content: &Content| vec![(html(content), String::new(), true)];
        let pairs = if key.arrangement == Arrangement::Single || key.arrangement == Arrangement::Gaps {
            Vec::new()
        } else {
            key.pairs()
        };
        let rows = pairs.iter().enumerate().map(|(number, (prompt, answer))| match key.parts.get(number) {
            Some(part) if key.arrangement == Arrangement::Order => {
                PartProof { label: format!("{}{}", number + 1, weight(part)), answers: right(answer) }
            }
            Some(part) => PartProof { label: html(prompt) + &weight(part), answers: right(answer) },
            None => PartProof {
                label: "also offered".into(),
                answers: vec![(html(answer), String::new(), false)],
            },
        });
        let label = |number: usize, part| {
            if key.arrangement == Arrangement::Gaps {
                format!("gap {}{}", number + 1, weight(part))
            } else {
                String::new()
            }
        };
        let own = key.parts.iter().enumerate().filter(|_| pairs.is_empty());
        rows.chain(own.map(|(number, part)| PartProof {
            label: label(number, part),
            answers: answers(part, key.is_all_or_nothing),
        }))
        .collect::<Vec<_>>()
    });
    let unkeyed =
        item.options.iter().filter(|_| key.is_none()).map(|option| (html(option), String::new(), false));
    let unkeyed = Some(PartProof { label: String::new(), answers: unkeyed.collect() })
        .filter(|it| !it.answers.is_empty());
    Proof {
        name: &item.name,
        facts: facts.into_iter().flatten().collect(),
        passage: item.passage.as_ref().filter(|_| !is_repeated).map(html),
        question: html(&item.question),
        parts: parts.chain(unkeyed).collect(),
    }
}

fn answers(part: &Part, is_all_or_nothing: bool) -> Vec<(String, String, bool)> {
    let earned = |credit: i32| match credit {
        _ if is_all_or_nothing || credit == 0 || credit == FULL_CREDIT => String::new(),
        _ => format!("{:.0}%", percent(credit)).replace('-', "−"),
    };
    let typed = |key: &TypedKey| {
        let text = match key {
            TypedKey::Number { low, high } if low == high => low.clone(),
            TypedKey::Number { low, high } => format!("{low} to {high}"),
            TypedKey::Text { accepted, .. } => accepted.replace('\n', " | "),
            TypedKey::Pattern { pattern, .. } => format!("{pattern} (* is any text)"),
        };
        html(&(text + if key.match_case() == Some(true) { " (capitals matter)" } else { "" }).into())
    };
    match &part.key {
        PartKey::Options(it) => it
            .options
            .iter()
            .zip(&it.credits)
            .map(|(option, &credit)| (html(option), earned(credit), credit > 0))
            .collect(),
        PartKey::Typed(keys) => {
            keys.iter().map(|(key, credit)| (typed(key), earned(*credit), *credit > 0)).collect()
        }
    }
}
