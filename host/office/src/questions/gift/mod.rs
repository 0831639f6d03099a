//! Moodle's GIFT format: questions parted by empty lines, each with its answers in braces.

mod answers;
mod escapes;

use escapes::{find, split_once, unescape};
use foldhash::HashMap;
use thetabox_files::text::fold;

use super::listing::Listing;
use super::markup::{Markup, Wording};
use super::{SheetItem, Written};
use crate::limits;

const CATEGORY: &str = "$CATEGORY:";
const PATH_BYTES: usize = 1000;
/// What stands for the answers of a missing-word question.
const GAP: &str = "_____";

/// Whether a line starts as only GIFT's do.
pub(super) fn is_label(line: &str) -> bool {
    line.starts_with("::") || line.starts_with(CATEGORY)
}

pub(super) fn read(text: &str) -> Listing {
    let mut listing = Listing::default();
    let topics = topics(text, &mut listing);
    let (mut topic, mut block) = (None, Block::default());
    for (line, number) in text.lines().chain([""]).zip(1..) {
        let trimmed = line.trim();
        let category = trimmed.strip_prefix(CATEGORY);
        if trimmed.is_empty() || category.is_some() {
            std::mem::take(&mut block).add_to(&mut listing, topic);
            topic = category.map_or(topic, |category| topics.get(category));
        } else if let Some(comment) = trimmed.strip_prefix("//") {
            let comment = fold(comment);
            block.tags.extend(
                comment.split("[tag:").skip(1).filter_map(|rest| Some(rest.split_once(']')?.0.into())),
            );
        } else {
            block.start.get_or_insert(number);
            block.text.extend([line.trim_end(), "\n"]);
        }
        if listing.is_full() {
            break;
        }
    }
    listing
}

/// The topic of each category: the last part of its path, or the whole path where two end alike.
fn topics<'t>(text: &'t str, listing: &mut Listing) -> HashMap<&'t str, String> {
    let path = |category: &str| -> Vec<String> {
        // Moodle doubles a slash within a name.
        let category = category.replace("//", "\0");
        let parts = category.split('/').map(|part| unescape(part.trim()).replace('\0', "/"));
        let is_root = |part: &String| part == "top" || (part.starts_with('$') && part.ends_with('$'));
        parts.filter(|part| !part.is_empty()).skip_while(is_root).collect()
    };
    let mut paths = Vec::new();
    for (line, number) in text.lines().zip(1..) {
        let Some(category) = line.trim().strip_prefix(CATEGORY) else { continue };
        if category.len() > PATH_BYTES || paths.len() == limits::ITEMS {
            listing.refuse(
                number,
                line,
                &format!("a file can have 65,535 categories, each of {PATH_BYTES} bytes"),
            );
            break;
        }
        paths.extend(Some((category, path(category))).filter(|(_, path)| !path.is_empty()));
    }
    let (mut only_path, mut spellings) = (HashMap::default(), HashMap::default());
    for (_, path) in &paths {
        let whole = Some(fold(&path.join("/")));
        let only = only_path.entry(fold(&path[path.len() - 1])).or_insert_with(|| whole.clone());
        only.take_if(|only| Some(&*only) != whole.as_ref());
    }
    let mut topic = |path: &[String]| {
        let last = &path[path.len() - 1];
        let topic = if only_path[&fold(last)].is_some() { last.clone() } else { path.join("/") };
        spellings.entry(fold(&topic)).or_insert(topic).clone()
    };
    paths.iter().map(|(category, path)| (*category, topic(path))).collect()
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
    fn add_to(self, listing: &mut Listing, topic: Option<&String>) {
        let Some(start) = self.start else { return };
        let text = self.text.trim();
        if text.len() > limits::CELL_BYTES {
            return listing.refuse(
                start,
                text,
                &limits::passed(limits::CELL_BYTES, "bytes in this question"),
            );
        }
        let (title, body) = match text.strip_prefix("::").map(|rest| split_once(rest, "::")) {
            Some(Some((title, body))) => (unescape(title.trim()), body.trim()),
            Some(None) => return listing.refuse(start, text, "the title has no `::` at its end"),
            None => (String::new(), text),
        };
        match question(body, &self.tags) {
            Ok(item) => {
                let name = if is_wording(&title, body, &item.question) { String::new() } else { title };
                listing.add(start, SheetItem { name, topic: topic.cloned(), ..item });
            }
            Err(fault) => listing.refuse(start, if title.is_empty() { body } else { &title }, &fault),
        }
    }
}

/// Moodle titles an untitled question with its first words, which a sealed bank's names must not give away.
fn is_wording(title: &str, body: &str, question: &str) -> bool {
    const LONGEST_LABEL: usize = 20;
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let (title, question) = (squeezed(title), squeezed(question));
    let start = title.trim_end_matches(['.', '…']);
    title == question
        || (start.len() > LONGEST_LABEL
            && (question.starts_with(start) || squeezed(&unescape(body)).contains(start)))
}

fn question(body: &str, tags: &[String]) -> Result<SheetItem, String> {
    let Some((before, rest)) = split_once(body, "{") else {
        return Err("this text has no answers in { }. A description cannot be asked: put it in its question, with no \
                    empty line between, or start its lines with //"
            .into());
    };
    let (answers, after) = split_once(rest, "}")
        .ok_or("the { has no } before the next empty line; a question must have no empty line")?;
    if [(before, "}"), (answers, "{"), (after, "{"), (after, "}")]
        .iter()
        .any(|(text, it)| find(text, it).is_some())
    {
        return Err(
            "there is more than one { or }. A question has one set of answers, and an empty line before the \
                    next; write \\{ and \\} for braces in text"
                .into(),
        );
    }
    let (markup, before) = Markup::split(before, Markup::Unmarked);
    let stem = if after.is_empty() { before.to_owned() } else { format!("{before}{GAP}{after}") };
    let Wording { text, image } = markup.render(&unescape(&stem))?;
    let pretest = tags.iter().any(|tag| tag == "pretest");
    let mut item = SheetItem { question: text, image, pretest, ..SheetItem::default() };
    answers::read(answers, markup, &mut item)?;
    item.written = item.written.map(|_| Written::tagged(tags)).transpose()?;
    Ok(item)
}
