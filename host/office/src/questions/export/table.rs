//! Questions as an items table.

use std::fs;
use std::path::Path;

use indexmap::{IndexMap, IndexSet};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use thetabox_core::Arrangement;
use thetabox_files::disk::create_file;
use thetabox_files::tables::{Row, Rows};
use thetabox_files::{Error, Result};
use thetabox_stats::responses::{Mark, option_letter};

use super::moodle::with_cloze;
use crate::content::{Content, Media, Node};
use crate::questions::comment::said;
use crate::questions::composite::percent;
use crate::questions::found::PINNED;
use crate::questions::table::{MOST_ANSWERS, OF_THE_WHOLE};
use crate::questions::{
    FULL_CREDIT, ItemSheet, Occasion, Options, Part, PartKey, SheetItem, TypedKey, cloze,
};

#[rustfmt::skip]
const AFTER_OPTIONS: [&str; 14] = [
    "key", "type", "match_case", "limit", "marks", "partial", "weights", "passage", "format", "topic", "image",
    "image_alt", "enemies", "pretest",
];
/// What an address would take for something other than part of a folder's name.
const IN_ADDRESS: &AsciiSet = &CONTROLS.add(b'%').add(b'#').add(b'?');

pub(super) fn write(sheet: &ItemSheet, file: Option<&Path>) -> Result<()> {
    let file = file.filter(|&file| file != "-");
    rows_for(sheet, file)?.write(file)
}

/// The rows of a table that is to be `file`. Their pictures and recordings are saved beside that.
pub(in crate::questions) fn rows_for(sheet: &ItemSheet, file: Option<&Path>) -> Result<Rows> {
    let folder = file.and_then(Path::parent).unwrap_or(Path::new(""));
    let stem = file
        .and_then(Path::file_stem)
        .map(|stem| format!("{}-media/", stem.to_string_lossy()))
        .unwrap_or_default();
    let mut writer = Writer {
        folder,
        media_folder: utf8_percent_encode(&stem, IN_ADDRESS).to_string(),
        media: IndexSet::new(),
    };
    let (mut rows, mut passages) = (Vec::new(), IndexMap::<&str, Vec<(&Content, String)>>::new());
    for item in &sheet.items {
        let mut row = writer.row(item);
        if let Some(passage) = &item.passage {
            let (count, alike) = (rows.len() + 1, passages.entry(passage).or_default());
            if alike.iter().all(|(known, _)| *known != passage) {
                alike.push((passage, format!("passage-{count}")));
                let mut own = writer.row(&SheetItem {
                    name: format!("passage-{count}"),
                    question: passage.clone(),
                    ..SheetItem::default()
                });
                own.insert("type".into(), "passage".into());
                rows.push(own);
            }
            row.extend(
                alike
                    .iter()
                    .find(|(known, _)| *known == passage)
                    .map(|(_, name)| ("passage".into(), name.clone())),
            );
        }
        rows.push(row);
    }
    for media in writer.media.iter().filter(|_| file.is_some()) {
        fs::create_dir_all(folder.join(&stem)).map_err(|cause| Error::io(&folder.join(&stem), cause))?;
        create_file(&folder.join(&stem).join(media.file_name()), &media.bytes)?;
    }
    let options = (0..2 * 26).map(|position| heading("option", position));
    let headings = ["item", "question"]
        .map(String::from)
        .into_iter()
        .chain(options)
        .chain(AFTER_OPTIONS.map(String::from))
        .chain(OF_THE_WHOLE.map(|(_, names)| names[0].into()))
        .chain((0..MOST_ANSWERS).map(|position| heading("feedback", position)));
    let headings = headings
        .filter(|heading| rows.iter().any(|row| row.get(heading).is_some_and(|cell| !cell.is_empty())))
        .collect();
    Ok(Rows { headings, rows })
}

/// A match may have more pairs than there are letters.
pub(in crate::questions) fn heading(of: &str, position: usize) -> String {
    format!(
        "{of}_{}",
        if position < 26 { option_letter(position as u8).to_lowercase() } else { (position + 1).to_string() }
    )
}

struct Writer<'w> {
    folder: &'w Path,
    media_folder: String,
    media: IndexSet<Media>,
}

/// The plainest way in which all the texts of a row read back as they are.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
enum Format {
    Usual,
    Plain,
    Html,
}

impl Format {
    fn of(item: &SheetItem) -> Self {
        let nodes = || {
            item.contents()
                .skip(item.passage.is_some().into())
                .chain(item.shown_feedback())
                .flat_map(Content::nodes)
        };
        let is_match = item.composite.as_ref().is_some_and(|key| key.arrangement == Arrangement::Match);
        let of_node = |node: &Node| match node {
            Node::Text(text) if is_match && (text.contains("->") || text.contains('→')) => Self::Html,
            Node::Text(text)
                if text.contains(['$', '\\'])
                    || text.contains("^{")
                    || (text.contains('&') && text.contains(';')) =>
            {
                Self::Plain
            }
            Node::Text(text) if text.split('<').skip(1).any(|rest| rest.contains('>')) => Self::Plain,
            Node::Text(_) | Node::Gap(_) => Self::Usual,
            Node::Formula(formula) if formula.tex.as_ref().is_some_and(|tex| !tex.contains(['>', '&'])) => {
                Self::Usual
            }
            _ => Self::Html,
        };
        match nodes().map(of_node).max().unwrap_or(Self::Usual) {
            Self::Plain if nodes().any(|node| matches!(node, Node::Formula(_))) => Self::Html,
            format => format,
        }
    }
}

impl Writer<'_> {
    fn text(&mut self, content: &Content, gaps: &[Part], format: Format) -> String {
        if format == Format::Html {
            return with_cloze(content, gaps, &mut |media| {
                self.media.insert(media.clone());
                self.media_folder.clone() + &media.file_name()
            });
        }
        let mut node = |node: &Node| match node {
            Node::Formula(formula) if formula.is_display() => {
                format!("\\[{}\\]", formula.tex.as_deref().unwrap_or_default())
            }
            Node::Formula(formula) => format!("\\({}\\)", formula.tex.as_deref().unwrap_or_default()),
            Node::Gap(number) => {
                cloze::written(&gaps[usize::from(*number)], &mut |option| self.text(option, &[], format))
            }
            Node::Text(text) => text.clone(),
            _ => String::new(),
        };
        content.nodes().iter().map(&mut node).collect()
    }

    /// The cells of feedback. Gaps hold their own.
    fn feedback(&mut self, item: &SheetItem, format: Format) -> Row {
        let mut row = Row::new();
        for (occasion, names) in OF_THE_WHOLE {
            row.insert(names[0].into(), self.text(&said(&item.feedback, &occasion), &[], format));
        }
        let has_gaps = item.composite.as_ref().is_some_and(|key| key.arrangement == Arrangement::Gaps);
        for (number, (part, comment)) in item.comments().enumerate().filter(|_| !has_gaps) {
            let (position, answer) = match &comment.occasion {
                &Occasion::Chosen(option) => (option, String::new()),
                Occasion::Missed => (part, String::new()),
                Occasion::Typed(TypedKey::Number { low, high }) if low == high => {
                    (number, format!("{low} -> "))
                }
                Occasion::Typed(TypedKey::Number { low, high }) => (number, format!("{low}..{high} -> ")),
                Occasion::Typed(key) => (number, key.as_moodle().concat() + " -> "),
                _ => continue,
            };
            row.insert(heading("feedback", position), answer + &self.text(&comment.text, &[], format));
        }
        row
    }

    fn row(&mut self, item: &SheetItem) -> Row {
        let (format, key) = (Format::of(item), item.composite.as_ref());
        let gaps = key.filter(|key| key.arrangement == Arrangement::Gaps).map_or(&[][..], |key| &key.parts);
        let mut row = Row::from([("question".into(), self.text(&item.question, gaps, format))]);
        let chosen = key.filter(|_| gaps.is_empty()).and_then(|key| key.parts[0].options());
        let (options, pinned) = chosen.map_or((&item.options, item.pinned), |it| (&it.options, it.pinned));
        let mut texts = Vec::new();
        if let Some(key) = key.filter(|key| key.arrangement == Arrangement::Match) {
            for (prompt, answer) in key.pairs() {
                texts.push(
                    format!("{} -> {}", self.text(&prompt, &[], format), self.text(answer, &[], format))
                        .trim()
                        .into(),
                );
            }
        } else {
            let mark = |position: usize| {
                if pinned >> position & 1 == 1 { format!(" {PINNED}") } else { String::new() }
            };
            texts.extend(
                options
                    .iter()
                    .enumerate()
                    .map(|(position, option)| self.text(option, &[], format) + &mark(position)),
            );
        }
        row.extend(texts.into_iter().enumerate().map(|(position, text)| (heading("option", position), text)));
        row.extend(self.feedback(item, format));

        let image = item.image.as_ref().map(|image| match image.path.strip_prefix(self.folder) {
            Ok(relative) => relative.to_owned(),
            Err(_) => std::path::absolute(&image.path).unwrap_or_else(|_| image.path.clone()),
        });
        let (kind, answer, match_case) = kind_and_key(item);
        let most = chosen.map(|it| it.most).filter(|&most| (2..options.len()).contains(&most.into()));
        let weights = key.filter(|key| gaps.is_empty() && key.parts.iter().any(|part| part.weight != 1));
        let marks = item.weight.or(item.written.and_then(|terms| Some(Mark::whole(terms.marks?.into()))));
        let word = |is_so: bool, word: &str| is_so.then(|| word.to_owned());
        let cells = [
            ("item", Some(item.name.clone())),
            ("key", Some(answer)),
            ("type", Some(kind.into())),
            ("match_case", word(match_case, "yes")),
            (
                "limit",
                item.written.map(|terms| terms.limit).or(most.map(u16::from)).map(|limit| limit.to_string()),
            ),
            ("marks", marks.map(|marks| marks.to_string())),
            ("partial", word(key.is_some_and(|key| key.is_all_or_nothing), "no")),
            (
                "weights",
                weights.map(|key| {
                    key.parts.iter().map(|part| part.weight.to_string()).collect::<Vec<_>>().join(" ")
                }),
            ),
            ("format", word(format == Format::Plain, "plain").or(word(format == Format::Html, "html"))),
            ("topic", item.topic.clone()),
            ("image", image.map(|path| path.display().to_string())),
            ("image_alt", item.image.as_ref().map(|image| image.alt.clone())),
            ("enemies", Some(item.enemies.join(";"))),
            ("pretest", word(item.pretest, "yes")),
        ];
        row.extend(cells.into_iter().filter_map(|(heading, cell)| Some((heading.into(), cell?))));
        row
    }
}

/// The cells `type`, `key` and `match_case`.
fn kind_and_key(item: &SheetItem) -> (&'static str, String, bool) {
    let Some(key) = &item.composite else {
        let written = item.written.map_or("", |terms| if terms.is_essay { "essay" } else { "written" });
        return match &item.typed {
            Some(TypedKey::Number { low, high }) if low == high => ("number", low.clone(), false),
            Some(TypedKey::Number { low, high }) => ("number", format!("{low}..{high}"), false),
            Some(TypedKey::Text { accepted, match_case }) => {
                ("text", accepted.replace('|', "\\|").replace('\n', " | "), *match_case)
            }
            _ => (written, item.key.map_or("", option_letter).into(), false),
        };
    };
    let (kind, answer) = match (key.arrangement, &key.parts[0].key) {
        (Arrangement::Gaps, _) => ("gaps", String::new()),
        (Arrangement::Match, _) => ("match", String::new()),
        (Arrangement::Order, _) => ("order", String::new()),
        (_, PartKey::Typed(keys)) => (
            if keys[0].0.range().is_some() { "number" } else { "text" },
            cloze::written(&key.parts[0].clone().with_feedback(Vec::new()), &mut Content::to_string),
        ),
        (_, PartKey::Options(own @ Options { options, credits, most, .. })) => {
            let is_usual = *most > 1
                && (key.is_all_or_nothing
                    || Options::several_right(options.clone(), &own.right()).credits == *credits);
            let named = |(position, &credit): (u8, &i32)| match option_letter(position) {
                _ if credit == 0 || (is_usual && credit < 0) => None,
                letter if is_usual || (*most == 1 && credit == FULL_CREDIT) => Some(letter.to_owned()),
                letter => Some(format!("%{}%{letter}", percent(credit))),
            };
            let named: Vec<_> = (0..).zip(credits).filter_map(named).collect();
            if *most > 1 { ("multiple", named.join(", ")) } else { ("choice", named.join(" | ")) }
        }
    };
    (kind, answer, false)
}
