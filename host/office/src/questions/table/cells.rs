//! The cells that examinees read, as their authors see them.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use data_encoding::BASE64;
use thetabox_files::Result;
use thetabox_files::tables::{Formatting, Looks, Run, Shown, TableRow};
use thetabox_files::text::{self, fold, heading_key, quoted};

use super::columns::{Columns, cell};
use crate::content::{Content, Markup, Node, Reader, is_html, speaks_of_emphasis};
use crate::questions::SheetImage;

type Files = Vec<Vec<u8>>;

pub(super) struct Cells<'c> {
    pub columns: &'c Columns,
    pub reader: &'c Reader<'c>,
    looks: Looks,
    /// The pictures that no question has taken yet, by row and then by column.
    pictures: RefCell<BTreeMap<(u64, usize), Files>>,
    /// The cells that had any.
    with_pictures: BTreeSet<(u64, usize)>,
}

impl<'c> Cells<'c> {
    pub fn new(columns: &'c Columns, reader: &'c Reader<'c>, mut looks: Looks) -> Self {
        let pictures = looks.iter_mut().map(|(&place, shown)| (place, std::mem::take(&mut shown.pictures)));
        let pictures: BTreeMap<_, _> = pictures.filter(|(_, files)| !files.is_empty()).collect();
        let with_pictures = pictures.keys().copied().collect();
        Self { columns, reader, looks, pictures: pictures.into(), with_pictures }
    }

    pub fn had_pictures(&self, row: TableRow<'_>, column: usize) -> bool {
        self.with_pictures.contains(&(row.line(), column))
    }

    pub fn markup(&self, row: TableRow<'_>) -> Result<Markup> {
        match cell(row, self.columns.format).map(|(column, name)| (column, name, heading_key(name))) {
            Some((.., name)) if name == "plain" || name == "text" => Ok(Markup::Plain),
            Some((.., name)) if name == "markdown" => Ok(Markup::Markdown),
            Some((.., name)) if name == "html" => Ok(Markup::Html),
            Some((column, name, _)) if !text::is_absent(&fold(name)) => {
                Err(row.error(column, format!("{} is not plain, markdown or html", quoted(name))))
            }
            _ => Ok(Markup::Unmarked),
        }
    }

    fn look(&self, row: TableRow<'_>, column: usize) -> Result<Option<&Shown>> {
        match self.looks.get(&(row.line(), column)) {
            Some(shown) if shown.is_unreadable => Err(row.error(
                column,
                "its number format cannot be followed; format the cell as text, and type it again",
            )),
            shown => Ok(shown.filter(|shown| !shown.runs.is_empty())),
        }
    }

    /// A cell with its formatting and pictures as HTML, if it has any, and how to read that.
    pub fn source(&self, row: TableRow<'_>, column: usize) -> Result<(String, Markup)> {
        let (markup, pictures) =
            (self.markup(row)?, self.pictures.borrow_mut().remove(&(row.line(), column)));
        let as_read = [Run { text: row.text(column).into(), ..Run::default() }];
        let runs = self.look(row, column)?.map_or(&as_read[..], |shown| &shown.runs);
        // A cell that is all bold is a style of the sheet, or its author's note of the right option.
        let question = cell(row, self.columns.question).map_or("", |(_, question)| question);
        let is_meant = |formatting: &&Formatting| {
            !matches!(formatting, Formatting::Bold | Formatting::Italic)
                || runs.iter().any(|run| !run.formatting.contains(formatting) && !run.text.trim().is_empty())
                || speaks_of_emphasis(question)
        };
        if pictures.is_none()
            && runs.iter().all(|run| run.reading.is_none() && !run.formatting.iter().any(|it| is_meant(&it)))
        {
            return Ok((runs.iter().map(|run| &*run.text).collect::<String>().trim().into(), markup));
        }
        let is_markup = matches!(markup, Markup::Html | Markup::Markdown);
        let has_tags = is_markup || (markup == Markup::Unmarked && is_html(row.text(column)));
        let escaped = |text: &str| match text.replace('&', "&amp;").replace('<', "&lt;") {
            _ if has_tags => text.into(),
            text if markup == Markup::Plain && text.contains(['$', '\\']) => {
                format!("<span class=tex2jax_ignore>{text}</span>")
            }
            text => text,
        };
        let run = |run: &Run| {
            let text = escaped(&run.text);
            let text = run
                .reading
                .as_ref()
                .map_or(text.clone(), |it| format!("<ruby>{text}<rt>{}</rt></ruby>", escaped(it)));
            run.formatting
                .iter()
                .filter(is_meant)
                .fold(text, |text, &formatting| format!("<{0}>{text}</{0}>", tag(formatting)))
        };
        let picture = |file: &Vec<u8>| format!("<img src=\"{}\">", embedded(file));
        let html = runs.iter().map(run).chain(pictures.iter().flatten().map(picture)).collect();
        Ok((html, if is_markup { markup } else { Markup::Unmarked }))
    }

    pub fn content(&self, row: TableRow<'_>, column: Option<usize>) -> Result<Content> {
        let source = column.map(|column| self.source(row, column)).transpose()?;
        Ok(source.map(|(text, markup)| self.reader.read(&text, markup)).unwrap_or_default())
    }

    /// The source of each option, up to the last that is filled.
    pub fn options(&self, row: TableRow<'_>) -> Result<Vec<(String, Markup)>> {
        let mut options = self
            .columns
            .options
            .iter()
            .map(|&column| self.source(row, column))
            .collect::<Result<Vec<_>>>()?;
        options.truncate(options.iter().rposition(|(text, _)| !text.is_empty()).map_or(0, |last| last + 1));
        match options.iter().position(|(text, _)| text.is_empty()) {
            Some(gap) => Err(row.error(
                self.columns.options[gap],
                "this option is empty, but a later one is not; close the gap",
            )),
            None => Ok(options),
        }
    }

    /// A key as it shows. Unless it `is_text`, a number leaves its unit and its marks between thousands behind.
    pub fn key(&self, row: TableRow<'_>, column: usize, is_text: bool) -> Result<String> {
        let Some(shown) = self.look(row, column)? else { return Ok(row.text(column).into()) };
        let is_shifted = |it: &Formatting| matches!(it, Formatting::Superscript | Formatting::Subscript);
        if shown.runs.iter().any(|run| run.formatting.contains(&Formatting::Strike)) {
            return Err(
                row.error(column, "part of the key is struck out; delete that, or the line through it")
            );
        }
        let run = |run: &Run| match run.formatting.iter().copied().find(is_shifted) {
            Some(shift) => {
                self.reader.read(&format!("<{0}>{1}</{0}>", tag(shift), run.text), Markup::Html).to_string()
            }
            None => run.text.clone(),
        };
        let text = shown.runs.iter().map(run).collect::<String>().trim().to_owned();
        let digits = text.trim_matches(|it: char| !it.is_ascii_digit() && it != '-' && it != '.');
        let stored = text::number(row.text(column));
        let is_stored = |digits: String| text::number(&digits) == stored;
        Ok(match stored.filter(|_| shown.is_number && !is_text && !text.contains(['%', '/'])) {
            None => text,
            // One that shows rounded is the key as its author sees it.
            Some(stored)
                if !is_stored(digits.replace(',', ""))
                    && text::number(digits)
                        .is_some_and(|it| (it - stored).abs() <= 0.5 && it * stored >= 0.0) =>
            {
                digits.into()
            }
            Some(_) => row.text(column).into(),
        })
    }

    /// The one picture that the row names, or else all that it names and holds, and then its recording.
    pub fn media(&self, row: TableRow<'_>) -> Result<(Option<SheetImage>, Vec<Node>)> {
        let named = |column| cell(row, column).filter(|(_, file)| !text::is_absent(&fold(file)));
        let alts = cell(row, self.columns.image_alt).map_or("", |(_, alt)| alt);
        let files: Vec<&str> =
            named(self.columns.image).into_iter().flat_map(|(_, files)| files.split([';', '\n'])).collect();
        let line = row.line();
        let placed: Vec<_> = self
            .pictures
            .borrow_mut()
            .extract_if((line, 0)..(line + 1, 0), |_, _| true)
            .flat_map(|it| it.1)
            .collect();
        let (mut image, mut nodes) = (None, Vec::new());
        if let (Some((column, file)), [_], []) = (named(self.columns.image), &files[..], &placed[..]) {
            image = Some(SheetImage::new(file, alts).map_err(|fault| row.error(column, fault))?);
        } else {
            let addresses: Vec<String> = files
                .iter()
                .map(|file| file.trim().into())
                .chain(placed.iter().map(|it| embedded(it)))
                .collect();
            let mut alts = alts.splitn(addresses.len().max(1), [';', '\n']);
            nodes.extend(addresses.iter().map(|address| {
                Node::image(self.reader.image(address), alts.next().unwrap_or_default(), None)
            }));
        }
        let plays = named(self.columns.plays).map(|(column, plays)| {
            let count =
                text::number(plays).filter(|count| count.fract() == 0.0 && (1.0..=255.0).contains(count));
            count.map(|count| count as u8).ok_or_else(|| {
                row.error(column, format!("{} is not a number of plays from 1 to 255", quoted(plays)))
            })
        });
        let plays = plays.transpose()?;
        nodes.extend(named(self.columns.audio).map(|(_, file)| Node::sound(self.reader.sound(file), plays)));
        Ok((image, nodes))
    }

    /// The rows that have a picture which no question has taken.
    pub fn rows_of_stray_pictures(&self) -> Vec<u64> {
        self.pictures.borrow().keys().map(|&(row, _)| row).collect()
    }
}

fn embedded(file: &[u8]) -> String {
    format!("data:;base64,{}", BASE64.encode(file))
}

fn tag(formatting: Formatting) -> &'static str {
    match formatting {
        Formatting::Superscript => "sup",
        Formatting::Subscript => "sub",
        Formatting::Underline => "u",
        Formatting::Strike => "s",
        Formatting::Bold => "b",
        Formatting::Italic => "i",
    }
}
