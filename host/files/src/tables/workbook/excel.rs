//! How the cells of an .xlsx sheet look.

use std::io::Cursor;

use anyhow::Result;
use calamine::{Data, Reader, Style, Xlsx};
use foldhash::HashMap;
use quick_xml::events::{BytesStart, Event};
use ssfmt::{DateSystem, FormatOptions};

use super::look::{Look, format_code, shown};
use super::looks::{Formatting, Looks, Run, Shown};
use super::parts::{Archive, attribute, each_event, find_attribute, text_of};

/// The built-in short date, whose order of day and month depends on the computer.
const LOCAL_DATE: u32 = 14;

pub(super) fn looks(book: &mut Xlsx<Cursor<&[u8]>>, sheet: &str, archive: &mut Archive<'_>) -> Result<Looks> {
    let (mut looks, mut rich) = (Looks::default(), rich_texts(archive, sheet)?);
    for picture in book.pictures_with_metadata().into_iter().filter(|picture| picture.sheet_name == sheet) {
        looks
            .entry((u64::from(picture.row) + 1, picture.col as usize))
            .or_default()
            .pictures
            .push(picture.data);
    }
    let date_system = if book.has_1904_epoch() { DateSystem::Date1904 } else { DateSystem::Date1900 };
    let (mut cells, options) =
        (book.worksheet_cells_reader(sheet)?, FormatOptions { date_system, ..FormatOptions::default() });
    for position in 0.. {
        let Some((cell, style)) = cells.next_cell_with_style_id()? else { break };
        let ((row, column), value) = (cell.get_position(), Data::from(cell.get_value().clone()));
        let style = cells.styles().get(style).cloned().unwrap_or_default();
        let (read, of_cell) = (shown(&value, Look::of(&style)), of_font(&style));
        let text = displayed(&value, &style, &options).unwrap_or(Ok(read.clone()));
        let is_unreadable = text.is_err();
        let whole = Run { text: text.unwrap_or_default(), formatting: of_cell.clone(), reading: None };
        let runs = match rich.remove(&position) {
            Some(text) => text.runs(&of_cell),
            None if read.is_empty() || (whole.text == read && of_cell.is_empty()) => continue,
            None => vec![whole],
        };
        let look = looks.entry((u64::from(row) + 1, column as usize)).or_default();
        *look =
            Shown { runs, is_number: matches!(value, Data::Float(_)), is_unreadable, ..std::mem::take(look) };
    }
    Ok(looks)
}

/// A number, date or time in its format, unless it has none.
fn displayed(value: &Data, style: &Style, options: &FormatOptions) -> Option<Result<String, ()>> {
    let number = match value {
        Data::Float(number) => *number,
        Data::DateTime(time) => time.as_f64(),
        _ => return None,
    };
    let is_local = style.number_format.as_ref().is_some_and(|format| format.format_id == Some(LOCAL_DATE));
    let code = Some(format_code(style))
        .filter(|code| !is_local && !matches!(&*code.to_lowercase(), "" | "general" | "@"))?;
    // The formatter knows no Japanese eras, and would print their `g` as it stands.
    let text = ssfmt::format(number, code, options)
        .map_err(drop)
        .and_then(|it| if has_era(code) { Err(()) } else { Ok(it) });
    // Formats pad with spaces, to line up a column.
    Some(text.map(|text| text.split_whitespace().collect::<Vec<_>>().join(" ")))
}

/// Quoted text, colours, currencies and `General` may have the letters of an era too.
fn has_era(code: &str) -> bool {
    let code = code.to_lowercase().replace("general", " ");
    let unquoted = code.split('"').step_by(2);
    unquoted.flat_map(|part| part.split(['[', ']']).step_by(2)).any(|part| part.contains("ge"))
}

fn of_font(style: &Style) -> Vec<Formatting> {
    let formatting = style.font.iter().flat_map(|font| {
        [
            font.has_underline().then_some(Formatting::Underline),
            font.has_strikethrough().then_some(Formatting::Strike),
            font.is_bold().then_some(Formatting::Bold),
            font.is_italic().then_some(Formatting::Italic),
        ]
    });
    formatting.flatten().collect()
}

#[derive(Default, Clone)]
struct RichText {
    /// A run with no formatting of its own has the cell's.
    runs: Vec<(String, Option<Vec<Formatting>>)>,
    /// Each reading, with the UTF-16 units of the text that it stands over.
    readings: Vec<(std::ops::Range<usize>, String)>,
    /// Whether text goes to the last reading, or to the last run, or nowhere.
    is_reading: bool,
    is_in_text: bool,
}

impl RichText {
    fn take(&mut self, event: &Event<'_>) {
        let number = |tag, name| attribute(tag, name).and_then(|it| it.parse().ok()).unwrap_or(0);
        match event {
            Event::Start(tag) => match (tag.local_name().as_ref(), self.runs.last_mut()) {
                ("r", Some(run)) if run.0.is_empty() => run.1 = None,
                ("r", _) => self.runs.push((String::new(), None)),
                ("rPr", Some(run)) => run.1 = Some(Vec::new()),
                ("rPh", _) => {
                    (self.is_reading, ()) =
                        (true, self.readings.push((number(tag, "sb")..number(tag, "eb"), String::new())))
                }
                ("t", Some(_)) => self.is_in_text = true,
                ("t", None) => (self.is_in_text, self.runs) = (true, vec![(String::new(), None)]),
                (_, Some((_, Some(formatting)))) => formatting.extend(of_run(tag)),
                _ => {}
            },
            Event::End(_) => self.is_in_text = false,
            _ if self.is_in_text
                && let Some(text) = text_of(event) =>
            {
                let last = if self.is_reading {
                    self.readings.last_mut().map(|it| &mut it.1)
                } else {
                    self.runs.last_mut().map(|it| &mut it.0)
                };
                last.into_iter().for_each(|last| *last += &text);
            }
            _ => {}
        }
    }

    fn runs(&self, of_cell: &[Formatting]) -> Vec<Run> {
        let (mut runs, mut unit, mut before) = (Vec::<Run>::new(), 0, None);
        for (number, (text, formatting)) in self.runs.iter().enumerate() {
            for letter in text.replace("_x000D_", "").chars() {
                let reading = self.readings.iter().position(|(over, _)| over.contains(&unit));
                let place = Some(reading.ok_or(number));
                if std::mem::replace(&mut before, place) != place {
                    let (formatting, reading) = (
                        formatting.clone().unwrap_or(of_cell.into()),
                        reading.map(|it| self.readings[it].1.clone()),
                    );
                    runs.push(Run { text: String::new(), formatting, reading });
                }
                runs.last_mut().into_iter().for_each(|run| run.text.push(letter));
                unit += letter.len_utf16();
            }
        }
        runs
    }
}

fn of_run(tag: &BytesStart<'_>) -> Option<Formatting> {
    match (tag.local_name().as_ref(), attribute(tag, "val").as_deref()) {
        (_, Some("0" | "false" | "none")) => None,
        ("vertAlign", Some("superscript")) => Some(Formatting::Superscript),
        ("vertAlign", Some("subscript")) => Some(Formatting::Subscript),
        ("u", _) => Some(Formatting::Underline),
        ("strike", _) => Some(Formatting::Strike),
        ("b", _) => Some(Formatting::Bold),
        ("i", _) => Some(Formatting::Italic),
        _ => None,
    }
}

/// The texts with runs or furigana, by their cell's position among all of the sheet's `<c>` elements.
fn rich_texts(archive: &mut Archive<'_>, sheet: &str) -> Result<HashMap<usize, RichText>> {
    let id = find_attribute(archive, "workbook.xml", ("name", sheet), "id")?;
    let part = find_attribute(archive, "workbook.xml.rels", ("Id", &id), "Target")?;
    let (mut shared, mut cells) = (Vec::<RichText>::new(), HashMap::default());
    each_event(archive, "sharedStrings.xml", |event| match event {
        Event::Start(tag) if tag.local_name().as_ref() == "si" => shared.push(RichText::default()),
        _ => shared.last_mut().into_iter().for_each(|text| text.take(event)),
    })?;
    let (mut count, mut text, mut is_shared, mut shows_readings) = (0, RichText::default(), false, false);
    each_event(archive, &part, |event| match event {
        Event::Start(tag) if tag.local_name().as_ref() == "c" => {
            is_shared = attribute(tag, "t").is_some_and(|kind| kind == "s");
            // Excel keeps a reading for whatever an input method typed, and shows it only where it is asked to.
            shows_readings = attribute(tag, "ph").is_some_and(|it| it == "1" || it == "true");
        }
        Event::Text(index) if is_shared && let Ok(index) = index.trim().parse::<usize>() => {
            text = shared.get(index).cloned().unwrap_or_default();
        }
        Event::End(tag) if tag.local_name().as_ref() == "c" => {
            let mut own = std::mem::take(&mut text);
            own.readings.retain(|_| shows_readings);
            cells.extend(
                (!own.readings.is_empty() || own.runs.iter().any(|run| run.1.is_some()))
                    .then_some((count, own)),
            );
            (count, is_shared) = (count + 1, false);
        }
        _ => text.take(event),
    })?;
    Ok(cells)
}
