//! Moodle XML, with the files that are embedded in it.

mod answers;
mod feedback;
mod texts;

pub(super) use feedback::OF_THE_WHOLE;
use texts::Texts;
use thetabox_stats::responses::Mark;

use super::found::Found;
use super::listing::Listing;
use super::{SheetItem, names, topics};
use crate::content::{Element, Reader};

pub(super) fn read(quiz: &Element, reader: &Reader<'_>, listing: &mut Listing) {
    let category =
        |question: &Element| (question.attribute("type") == "category").then(|| question.text_of("category"));
    let topics = topics::of_categories(quiz.all("question").filter_map(category));
    let mut topic = None;
    for question in quiz.all("question") {
        if listing.is_full() {
            break;
        } else if let Some(category) = category(question) {
            listing.end_description();
            topic = topics.get(&category);
            continue;
        }
        let (texts, title) = (Texts { question, reader }, question.text_of("name"));
        let source = question.child("questiontext").map(texts::source).unwrap_or_default();
        let label = if title.is_empty() { &source } else { &title };
        if question.attribute("type") == "description" {
            listing.describe(label, texts.question(&source));
            continue;
        }
        let item = item(&texts, &source).map(|item| {
            let is_private =
                names::is_wording(&title, &source, &item.question) || names::gives_away(&title, &item);
            let name = Some(question.text_of("idnumber"))
                .filter(|id| !id.is_empty())
                .or((!is_private).then(|| title.clone()));
            SheetItem { name: name.unwrap_or_default(), topic: item.topic.or(topic.cloned()), ..item }
        });
        listing.add(format!("line {}", question.line), label, item);
    }
}

fn item(texts: &Texts<'_>, source: &str) -> Result<SheetItem, String> {
    let (question, answer, usual_marks) = answers::read(texts, source)?;
    if question.nodes().is_empty() {
        return Err("the question has no text".into());
    }
    let tags =
        texts.question.all("tags").flat_map(|tags| tags.all("tag")).map(|tag| tag.text().trim().to_owned());
    let stated = texts.question.text_of("defaultgrade").parse::<f64>().ok().and_then(Mark::nearest);
    Found {
        question,
        answer,
        marks: usual_marks.or(stated),
        tags: tags.collect(),
        feedback: texts.feedback(),
    }
    .into_item(texts.reader.remarks)
}
