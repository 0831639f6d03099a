//! Moodle's GIFT format: questions parted by empty lines, each with its answers in braces.

mod answers;
mod escapes;

pub(super) use answers::part;
pub(super) use escapes::escape_formulas;
use escapes::{find, split_markup, split_once, unescape};
use regex_lite::Regex;
use thetabox_core::Arrangement;
use thetabox_files::text::fold;

use super::found::{Answer, Found};
use super::listing::Listing;
use super::settle::BLANK;
use super::{SheetItem, cloze, names, topics};
use crate::content::{Markup, Reader, gap_mark};
use crate::limits;

const CATEGORY: &str = "$CATEGORY:";
const PATH_BYTES: usize = 1000;

/// Whether a line starts as only GIFT's do.
pub(super) fn is_label(line: &str) -> bool {
    line.starts_with("::") || line.starts_with(CATEGORY)
}

pub(super) fn read(text: &str, reader: &Reader<'_>, listing: &mut Listing) {
    let category = |line: &str| line.trim().strip_prefix(CATEGORY).map(unescape);
    let topics = topics::of_categories(
        text.lines().filter(|line| line.len() <= PATH_BYTES).filter_map(category).take(limits::ITEMS),
    );
    let (mut topic, mut block, mut categories) = (None, Block::default(), 0);
    let mut lines = text.lines().chain([""]).zip(1..).peekable();
    while let Some((line, number)) = lines.next().filter(|_| !listing.is_full()) {
        let trimmed = line.trim();
        if let Some(category) = category(line) {
            std::mem::take(&mut block).add_to(listing, topic, reader);
            listing.end_description();
            topic = topics.get(&category);
            categories += 1;
            if line.len() > PATH_BYTES || categories > limits::ITEMS {
                let limit = format!("a file can have 65,535 categories, each of {PATH_BYTES} bytes");
                return listing.refuse(format!("line {number}"), line, limit);
            }
        } else if trimmed.is_empty() {
            while lines.next_if(|(next, _)| next.trim().is_empty()).is_some() {}
            if !lines.peek().is_some_and(|(next, _)| block.goes_on_with(next.trim())) {
                std::mem::take(&mut block).add_to(listing, topic, reader);
            }
        } else if let Some(comment) = trimmed.strip_prefix("//") {
            let labels = comment.split('[').filter_map(|rest| rest.split_once(']')?.0.split_once(':'));
            block.tags.extend(labels.filter(|(kind, _)| fold(kind) == "tag").map(|(_, tag)| tag.into()));
        } else {
            block.start.get_or_insert(number);
            block.text.extend([line.trim_end(), "\n"]);
        }
    }
}

/// The lines of one question, without its comments.
#[derive(Default)]
struct Block {
    start: Option<usize>,
    text: String,
    /// What its comments hold as `[tag:…]`, which is how Moodle exports tags.
    tags: Vec<String>,
}

impl Block {
    /// People leave an empty line before a question's answers, or among them.
    fn goes_on_with(&self, line: &str) -> bool {
        let text = Some(&*self.text).filter(|text| !text.is_empty() && text.len() <= limits::CELL_BYTES);
        text.is_some_and(|text| match (find(text, "{"), find(text, "}")) {
            (None, _) => line.starts_with('{'),
            (Some(_), None) => line.starts_with(['=', '~', '}']),
            (Some(_), Some(_)) => false,
        })
    }

    fn add_to(self, listing: &mut Listing, topic: Option<&String>, reader: &Reader<'_>) {
        let Some(place) = self.start.map(|start| format!("line {start}")) else { return };
        let text = self.text.trim();
        if text.len() > limits::CELL_BYTES {
            return listing.refuse(place, text, limits::passed(limits::CELL_BYTES, "bytes in this question"));
        }
        let (title, body) = match text.strip_prefix("::").map(|rest| split_once(rest, "::")) {
            Some(Some((title, body))) => (unescape(title.trim()), body.trim()),
            Some(None) => return listing.refuse(place, text, "the title has no `::` at its end".into()),
            None => (String::new(), text),
        };
        let (label, body) = (if title.is_empty() { body } else { &title }, &escape_formulas(body));
        if find(body, "{").or(find(body, "}")).is_none() {
            let (markup, text) = split_markup(body, Markup::Unmarked);
            return listing.describe(label, reader.read(&unescape(text), markup));
        }
        let added = question(body, &self.tags, reader).and_then(|item| {
            let name = if names::is_wording(&title, &unescape(body), &item.question) {
                String::new()
            } else {
                title.clone()
            };
            let namesake =
                body.contains("[markdown]").then(|| question(&as_typed(body), &self.tags, reader).ok());
            listing.take(SheetItem { name, topic: item.topic.or(topic.cloned()), ..item }, namesake.flatten())
        });
        added.unwrap_or_else(|reason| listing.refuse(place, label, reason));
    }
}

/// A name is a digest of Markdown as it was typed, but for its images.
fn as_typed(body: &str) -> String {
    let image = Regex::new(r#"!\[[^\]]*\]\(([^)]*?)( "[^)]*)?\)"#).expect("the pattern is sound");
    image.replace_all(&body.replace("[markdown]", "[moodle]"), r#"<img src\="$1">"#).into()
}

fn question(body: &str, tags: &[String], reader: &Reader<'_>) -> Result<SheetItem, String> {
    let (markup, mut rest) = split_markup(body, Markup::Unmarked);
    let (mut texts, mut groups) = (Vec::new(), Vec::new());
    while let Some((before, after)) = split_once(rest, "{") {
        let (answers, after) = split_once(after, "}").ok_or("the { has no } before the next question")?;
        (rest, _, _) = (after, texts.push(before), groups.push(answers));
    }
    texts.push(rest);
    if texts.iter().any(|text| find(text, "}").is_some())
        || groups.iter().any(|group| find(group, "{").is_some())
    {
        return Err("a { or } has no partner; write \\{ and \\} for braces in text".into());
    }
    let is_cloze = |group: &str| cloze::length_at(&format!("{{{group}}}")).is_some();
    let mut feedback = Vec::new();
    let (question, answer) = match (&texts[..], &groups[..]) {
        (&[before, after], &[only]) if !is_cloze(only) => {
            let stem = if after.is_empty() { before.to_owned() } else { format!("{before}{BLANK}{after}") };
            let question = reader.read(&unescape(&stem), markup);
            let answer = answers::read(only, &question, markup, reader)?;
            feedback.extend(answers::general_feedback(only, markup, reader));
            (question, answer)
        }
        _ => {
            let is_gap = |group: &&str| is_cloze(group) || group.trim_start().starts_with(['=', '~', '#']);
            let is_question = |text: &&str| {
                text.lines().any(|line| is_label(line.trim())) || text.trim_end().ends_with(['?', '？'])
            };
            if !groups.iter().all(is_gap)
                || (!is_cloze(groups[0]) && texts[1..groups.len()].iter().any(is_question))
            {
                return Err("there is more than one { }, and not each is a gap that starts with =, ~ or #. Put an empty \
                            line between questions, and write \\{ and \\} for braces in text"
                    .into());
            }
            let gap = |&group: &&str| {
                if is_cloze(group) { cloze::part(group, markup, reader) } else { part(group, markup, reader) }
            };
            let parts = groups.iter().map(gap).collect::<Result<_, _>>()?;
            let marked = texts
                .iter()
                .enumerate()
                .map(|(at, text)| String::from_iter(at.checked_sub(1).map(gap_mark)) + &unescape(text));
            (reader.read(&marked.collect::<String>(), markup), Answer::of(Arrangement::Gaps, parts))
        }
    };
    if question.nodes().is_empty() {
        return Err("the question has no text".into());
    }
    Found { question, answer, marks: None, tags: tags.into(), feedback }.into_item(reader.remarks)
}
