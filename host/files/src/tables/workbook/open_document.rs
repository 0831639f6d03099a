//! How the cells of an .ods sheet look. It stores the text that each shows.

use crate::limits;
use std::io::Read;

use anyhow::Result;
use foldhash::HashMap;
use quick_xml::events::{BytesStart, Event};

use super::looks::{Formatting, Looks, Run, Shown};
use super::parts::{Archive, attribute, each_event, text_of};
use super::size::repeats;

/// More than any picture that a question can show, so that one cut to this is refused as too large.
const MOST_PICTURE_BYTES: u64 = 8 << 20;

#[derive(Default)]
struct Cell {
    shown: Shown,
    has_value: bool,
    pictures: Vec<String>,
    /// The formatting of each element that is open within it.
    open: Vec<Vec<Formatting>>,
    /// How deep the comment or drawing is whose text is being passed over.
    aside_at: Option<usize>,
    paragraphs: usize,
}

pub(super) fn looks(sheet: &str, archive: &mut Archive<'_>) -> Result<Looks> {
    let (mut styles, mut style) = (HashMap::<String, Vec<Formatting>>::default(), String::new());
    let (mut rows, mut columns, mut is_sought) = (0..0, 0..0, false);
    let (mut cell, mut looks, mut pictures) = (None::<Cell>, Looks::default(), Vec::new());
    each_event(archive, "content.xml", |event| {
        if let Event::Start(tag) = event {
            match tag.name().into_inner() {
                "style:style" => style = attribute(tag, "name").unwrap_or_default(),
                "style:text-properties" => drop(styles.insert(style.clone(), of_text_properties(tag))),
                "table:table" => {
                    (rows, is_sought) = (0..0, attribute(tag, "name").is_some_and(|it| it == sheet))
                }
                "table:table-row" => {
                    (rows, columns) = (rows.end..rows.end + repeats(tag, "table:number-rows-repeated"), 0..0)
                }
                "table:table-cell" | "table:covered-table-cell" => {
                    columns = columns.end..columns.end + repeats(tag, "table:number-columns-repeated");
                    let kind = attribute(tag, "value-type");
                    let shown = Shown {
                        is_number: matches!(kind.as_deref(), Some("float" | "percentage" | "currency")),
                        ..Shown::default()
                    };
                    cell = is_sought.then(|| Cell { shown, has_value: kind.is_some(), ..Cell::default() });
                }
                _ => {}
            }
        }
        cell.iter_mut().for_each(|cell| cell.take(event, &styles));
        if let Some(cell) = cell.take_if(|cell| cell.open.is_empty()) {
            let places =
                rows.clone().flat_map(|row| columns.clone().map(move |column| (row as u64 + 1, column)));
            pictures
                .extend(cell.pictures.into_iter().map(|file| ((rows.start as u64 + 1, columns.start), file)));
            if cell.has_value {
                looks.extend(places.map(|place| (place, cell.shown.clone())));
            }
        }
    })?;
    let mut total = 0;
    for (place, file) in pictures {
        let mut bytes = Vec::new();
        // A picture that is only linked stays empty, and is refused as no image.
        archive
            .by_name(&file)
            .ok()
            .map(|file| file.take(MOST_PICTURE_BYTES).read_to_end(&mut bytes))
            .transpose()?;
        total += bytes.len();
        anyhow::ensure!(
            total <= limits::UNPACKED_BYTES,
            limits::passed(limits::UNPACKED_BYTES, "bytes of pictures")
        );
        looks.entry(place).or_default().pictures.push(bytes);
    }
    Ok(looks)
}

impl Cell {
    fn take(&mut self, event: &Event<'_>, styles: &HashMap<String, Vec<Formatting>>) {
        match event {
            Event::Start(tag) => {
                let own = attribute(tag, "style-name").and_then(|name| styles.get(&name));
                self.open.push(own.cloned().unwrap_or_default());
                match tag.name().into_inner() {
                    "office:annotation" => self.aside_at = self.aside_at.or(Some(self.open.len())),
                    // A frame lists the same picture again in other formats.
                    "draw:image" if self.aside_at.is_none() => {
                        self.pictures.extend(attribute(tag, "href"));
                        self.aside_at = Some(self.open.len() - 1);
                    }
                    name if name.starts_with("draw:") && name != "draw:frame" => {
                        self.aside_at = self.aside_at.or(Some(self.open.len()))
                    }
                    "text:p" if self.aside_at.is_none() => {
                        self.paragraphs += 1;
                        self.write(if self.paragraphs > 1 { "\n" } else { "" });
                    }
                    "text:line-break" => self.write("\n"),
                    "text:s" => self.write(&" ".repeat(repeats(tag, "text:c").min(100))),
                    _ => {}
                }
            }
            Event::End(_) => {
                self.aside_at.take_if(|depth| *depth == self.open.len());
                self.open.pop();
            }
            _ if self.open.len() > 1 && self.paragraphs > 0 => {
                self.write(&text_of(event).unwrap_or_default())
            }
            _ => {}
        }
    }

    fn write(&mut self, text: &str) {
        let formatting = self.open.concat();
        match self.shown.runs.last_mut() {
            _ if text.is_empty() || self.aside_at.is_some() => {}
            Some(run) if run.formatting == formatting => run.text += text,
            _ => self.shown.runs.push(Run { text: text.into(), formatting, reading: None }),
        }
    }
}

fn of_text_properties(tag: &BytesStart<'_>) -> Vec<Formatting> {
    let is_set = |name, unset| attribute(tag, name).is_some_and(|value| !value.starts_with(unset));
    let is_lowered =
        attribute(tag, "text-position").is_some_and(|it| it.starts_with("sub") || it.starts_with('-'));
    let properties = [
        ("text-position", "0", if is_lowered { Formatting::Subscript } else { Formatting::Superscript }),
        ("text-underline-style", "none", Formatting::Underline),
        ("text-line-through-style", "none", Formatting::Strike),
        ("font-weight", "normal", Formatting::Bold),
        ("font-style", "normal", Formatting::Italic),
    ];
    properties
        .into_iter()
        .filter(|&(name, unset, _)| is_set(name, unset))
        .map(|(.., formatting)| formatting)
        .collect()
}
