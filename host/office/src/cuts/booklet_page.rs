//! The booklet as one page to print: what to do, the item map, and a sheet for each step of each item.

use foldhash::HashMap;
use minijinja::value::Serde;
use serde::Serialize;
use thetabox_files::page::plot::{Axis, Plot};
use thetabox_files::page::render;
use thetabox_files::text::fixed;
use thetabox_stats::model::Model;
use thetabox_stats::responses::Coding;

use super::rated::marks_of;
use super::standard::Metric;
use super::{Booklet, Page};
use crate::Result;
use crate::exam::Exam;
use crate::questions::{ItemSheet, Proof, SheetItem, proof_style, self_contained};

/// Enough of a question to tell it in the item map.
const EXCERPT_CHARACTERS: usize = 70;

#[derive(Serialize)]
struct Leaf<'l> {
    item: &'l str,
    /// What counts as success, if the item has several steps.
    step: Option<String>,
    /// The pages of its other steps.
    siblings: Vec<usize>,
    location: f64,
    topic: Option<&'l str>,
    excerpt: String,
    question: Option<Proof<'l>>,
}

pub(crate) fn booklet_page(
    booklet: &Booklet,
    model: &Model,
    sheet: Option<&ItemSheet>,
    exam: &Exam,
    grades: &[String],
) -> Result<String> {
    let (metric, known) = (Metric::of(model, exam)?, model.items_by_name());
    let mut numbers = HashMap::<&str, Vec<usize>>::default();
    booklet
        .pages
        .iter()
        .zip(1..)
        .for_each(|(page, number)| numbers.entry(&page.item).or_default().push(number));
    let shown = sheet.iter().flat_map(|sheet| &sheet.items).filter(|row| numbers.contains_key(&*row.name));
    let questions = shown.map(self_contained).collect::<Result<Vec<_>, _>>()?;
    let by_name: HashMap<&str, &SheetItem> = questions.iter().map(|row| (&*row.name, row)).collect();
    let leaves = booklet.pages.iter().zip(1..).map(|(Page { item, score, theta }, number)| {
        let question = by_name.get(&**item).copied();
        Leaf {
            item,
            step: step(&known[&**item].item.coding, *score),
            siblings: numbers[&**item].iter().copied().filter(|&other| other != number).collect(),
            location: metric.score(*theta),
            topic: question.and_then(|row| row.topic.as_deref()),
            excerpt: question.map(excerpt).unwrap_or_default(),
            question: question.map(Proof::of),
        }
    });
    let leaves: Vec<Leaf<'_>> = leaves.collect();
    let (pages, locations) = (1.0..leaves.len() as f64, metric.axis(leaves.iter().map(|leaf| leaf.location)));
    let map = Plot::new(Plot::WIDE, Axis("Page", pages), locations)
        .dots(0, leaves.iter().zip(1..).map(|(leaf, number)| (f64::from(number), leaf.location)))
        .finish("The scale score at which each page is mastered")?;
    let context = minijinja::context! {
        title => &exam.title,
        language => exam.language.as_deref().unwrap_or("en"),
        label => booklet.label(),
        code => booklet.code(),
        chance => format!("{}%", (1e4 * booklet.probability).round() / 100.0),
        items => numbers.len(),
        decimals => metric.decimals(),
        content_style => proof_style(&questions),
        has_topics => leaves.iter().any(|leaf| leaf.topic.is_some()),
        grades => Serde(grades),
        map => Serde(map),
        pages => Serde(&leaves),
    };
    let template = concat!(
        include_str!("../../assets/report/booklet.html"),
        include_str!("../../assets/report/proof-question.html")
    );
    Ok(render(template, &context)?)
}

fn step(coding: &Coding, score: u8) -> Option<String> {
    let marks = marks_of(coding);
    let (least, full) = (marks[usize::from(score)], marks[marks.len() - 1]);
    let or_more = if least < full { " or more" } else { "" };
    // `collect` writes an answer in parts as a share of its marks.
    (marks.len() > 2).then(|| match full {
        ..=1.0 => format!("{}% of the marks{or_more}", fixed(100.0 * least, 0)),
        _ => format!("a score of {least}{or_more}, out of {full}"),
    })
}

fn excerpt(row: &SheetItem) -> String {
    let text = Vec::from_iter(row.question.split_whitespace()).join(" ");
    match text.char_indices().nth(EXCERPT_CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}
