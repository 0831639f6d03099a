//! The XML within a workbook, where calamine does not give all that it holds.

use std::io::{BufReader, Cursor};

use anyhow::{Context, Result};
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

pub(super) type Archive<'a> = zip::ZipArchive<Cursor<&'a [u8]>>;

/// An attribute's value, whatever its namespace.
pub(super) fn attribute(tag: &BytesStart<'_>, name: &str) -> Option<String> {
    let found = tag.attributes().flatten().find(|attribute| attribute.key.local_name().as_ref() == name)?;
    Some(unescape(&found.value).ok()?.into_owned())
}

/// The text that an event stands for, if any.
pub(super) fn text_of(event: &Event<'_>) -> Option<String> {
    match event {
        Event::Text(text) => Some(text.to_string()),
        Event::GeneralRef(name) => Some(unescape(&format!("&{};", &**name)).ok()?.into()),
        _ => None,
    }
}

/// The `wanted` attribute of the first element of `part` whose attribute `name` is `value`.
pub(super) fn find_attribute(
    archive: &mut Archive<'_>,
    part: &str,
    (name, value): (&str, &str),
    wanted: &str,
) -> Result<String> {
    let mut found = None;
    each_event(archive, part, |event| match event {
        Event::Start(tag) if found.is_none() && attribute(tag, name).is_some_and(|it| it == value) => {
            found = attribute(tag, wanted);
        }
        _ => {}
    })?;
    found.context("its list of sheets is damaged; save the workbook again")
}

/// Visits the XML of the part whose path ends in `part`, if there is one. Each element has a start and an end.
pub(super) fn each_event(
    archive: &mut Archive<'_>,
    part: &str,
    mut visit: impl FnMut(&Event<'_>),
) -> Result<()> {
    let ending = format!("/{}", part.trim_start_matches(['.', '/'])).to_lowercase();
    let paths = archive.file_names().enumerate().filter_map(|(index, path)| Some((index, path.ok()?)));
    let matching =
        paths.filter(|(_, path)| format!("/{path}").replace('\\', "/").to_lowercase().ends_with(&ending));
    let Some((index, _)) = matching.min_by_key(|(_, path)| path.len()) else { return Ok(()) };
    let mut xml = quick_xml::Reader::from_reader(BufReader::new(archive.by_index(index)?));
    xml.config_mut().expand_empty_elements = true;
    let mut buffer = Vec::new();
    loop {
        match xml.read_event_into(&mut buffer)? {
            Event::Eof => return Ok(()),
            event => visit(&event),
        }
        buffer.clear();
    }
}
