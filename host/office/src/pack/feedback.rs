//! What a practice shows of each item once its answer is checked.

use indexmap::IndexMap;
use thetabox_core::format::{self, FeedbackSection, ItemFeedback, Section};
use thetabox_core::{Arrangement, Capability, Remark, Verdict};
use thetabox_files::text::some_of;

use super::entries::{OwnedEntries, encoded};
use super::entry::Entry;
use super::presentation::{MediaList, check_media, tree};
use super::sections::Sections;
use super::written::WrittenPart;
use crate::Result;
use crate::content::{Content, Node, Role};
use crate::questions::{Comment, Composite, Occasion, SheetItem};

/// The keys in words and the feedback of a bank's items.
pub(super) struct Practice {
    secrets: Vec<Vec<u8>>,
    has_formulas: bool,
    /// How many files were added to those of the questions.
    media: u16,
}

impl Practice {
    /// Adds the feedback's files to `media`, and notes the feedback that is left out.
    pub fn gather(
        entries: &[Entry<'_>],
        written: &WrittenPart<'_>,
        media: &mut MediaList,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        notes.push("this is a practice: the bank shows its keys to whoever sits it".into());
        note_left_out(entries, written, notes);
        let (of_questions, mut has_formulas, mut secrets) = (media.len(), false, Vec::new());
        let mut bytes = media.iter().map(|file| file.bytes.len()).sum();
        for entry in entries {
            let key = entry.wording.and_then(SheetItem::as_composite);
            let mut remark = |content: &Content| {
                for file in content.media().filter(|&file| media.insert(file.clone())) {
                    bytes += file.bytes.len();
                }
                has_formulas |= content.descendants().any(|node| matches!(node, Node::Formula(_)));
                let tree = if content.is_plain() { String::new() } else { tree(content, media).to_string() };
                Remark { text: content.to_string(), tree }
            };
            let comments = entry.wording.into_iter().flat_map(SheetItem::comments);
            let remarks = comments.filter_map(|(part, comment)| {
                let occasion = stored(&comment.occasion, part, key.as_ref())?;
                Some((occasion, remark(&labelled(comment, part, key.as_ref()))))
            });
            let remarks = remarks.collect();
            secrets.push(encoded(&ItemFeedback { key: key.map(|key| remark(&key.in_words())), remarks }));
            check_media(entry.name, bytes, media)?;
        }
        Ok(Self { secrets, has_formulas, media: (media.len() - of_questions) as u16 })
    }

    /// Appends its secrets, and says where they start.
    pub fn store(&self, secrets: &mut OwnedEntries, sections: &mut Sections) {
        let section = FeedbackSection { first: secrets.view().ends.len() as u32, media: self.media };
        self.secrets.iter().for_each(|secret| secrets.push_secret("", secret));
        let lacks_formulas = sections.list.iter().all(|(tag, _)| *tag != Section::FORMULAS);
        sections.list.extend((self.has_formulas && lacks_formulas).then(|| (Section::FORMULAS, Vec::new())));
        sections.list.push((Section::FEEDBACK, encoded(&section)));
        sections.needs.push(Capability::Practice);
    }
}

fn note_left_out(entries: &[Entry<'_>], written: &WrittenPart<'_>, notes: &mut Vec<String>) {
    let mut causes = IndexMap::<&str, Vec<&str>>::new();
    for row in entries.iter().filter_map(|entry| entry.wording) {
        for comment in &row.feedback {
            if let Occasion::Never(cause) = &comment.occasion {
                causes.entry(cause).or_default().push(&row.name);
            }
        }
    }
    for row in written.rows().filter(|row| !row.feedback.is_empty()) {
        causes.entry("a written answer is not checked").or_default().push(&row.name);
    }
    notes.extend(
        causes.into_iter().map(|(cause, names)| format!("{}: feedback is left out: {cause}", some_of(names))),
    );
}

fn stored<'o>(occasion: &'o Occasion, part: usize, key: Option<&Composite>) -> Option<format::Occasion<'o>> {
    let right = || key?.parts[part].options()?.right().first().copied();
    let part = part as u8;
    Some(match occasion {
        &Occasion::Chosen(option) => format::Occasion::Chosen { part, option: option as u8 },
        Occasion::Typed(key) => format::Occasion::Typed { part, key: key.marking() },
        Occasion::Missed => format::Occasion::NotChosen { part, option: right()? as u8 },
        Occasion::Right => format::Occasion::Verdict(Verdict::Right),
        Occasion::PartlyRight => format::Occasion::Verdict(Verdict::PartlyRight),
        Occasion::Wrong => format::Occasion::Verdict(Verdict::Wrong),
        Occasion::Always => format::Occasion::Always,
        Occasion::Never(_) => return None,
    })
}

/// Where one answer can draw several remarks, each starts with the gap, row or option that it is about.
fn labelled(comment: &Comment, part: usize, key: Option<&Composite>) -> Content {
    let Some(key) = key.filter(|_| comment.occasion.is_of_part() && !comment.text.is_empty()) else {
        return comment.text.clone();
    };
    let about = match (&comment.occasion, key.parts[part].options()) {
        (Occasion::Missed, _) => Some(&key.parts[part].prompt),
        (&Occasion::Chosen(option), Some(list)) if list.most > 1 => list.options.get(option),
        _ => None,
    };
    let is_numbered = key.arrangement == Arrangement::Gaps && key.parts.len() > 1;
    let number = is_numbered.then(|| Node::Text(format!("({}) ", part + 1)));
    let about =
        about.into_iter().flat_map(|about| about.nodes().iter().cloned().chain([Node::Text(" — ".into())]));
    let label = number.into_iter().chain(about);
    Content::new(match comment.text.nodes() {
        [Node::Group(Role::Paragraph, first), rest @ ..] => {
            label.chain(first.iter().chain(rest).cloned()).collect()
        }
        nodes => label.chain(nodes.iter().cloned()).collect(),
    })
}
