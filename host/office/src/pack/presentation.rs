//! What a tablet shows of each question beyond its text form, and the files that go with it.

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use serde_json::{Value, json};

use super::passages::grouped;
use crate::content::{Child, Content, Dialect, Element, Media, to_html};
use crate::error::BankError;
use crate::questions::SheetItem;
use crate::{Result, limits};

/// Each file once, however many questions show it.
pub(super) type MediaList = IndexSet<Media, RandomState>;

/// Refuses a bank whose files, which have so many `bytes`, pass a limit at this item.
pub(super) fn check_media(name: &str, bytes: usize, media: &MediaList) -> Result<()> {
    if bytes > limits::BANK_MEDIA_BYTES || media.len() > u16::MAX.into() {
        let fault = limits::passed(limits::BANK_MEDIA_BYTES, "bytes of images and recordings")
            + ", or over 65,535 of them; save them smaller";
        return Err(BankError::questions([name], fault).into());
    }
    Ok(())
}

/// Content as a tablet draws it, with each file named by its position in `media`.
pub(super) fn tree(content: &Content, media: &MediaList) -> Value {
    let mut address = |file: &Media| media.get_index_of(file).unwrap_or_default().to_string();
    let mut gap = |number: u8| Child::from(Element::new("gap").with("part", number));
    json!(to_html(content, Dialect::Page, &mut address, &mut gap))
}

/// The presentation of each question in turn, and then of each passage. There are none if every question is plain.
pub(super) fn presentations(rows: &[Option<&SheetItem>], media: &MediaList) -> Vec<Vec<u8>> {
    let tree = |content: &Content| tree(content, media);
    let trees = |contents: &mut dyn Iterator<Item = &Content>| Value::from_iter(contents.map(tree));
    let passage_of = |at: usize| rows[at]?.passage.as_ref();
    let (mut places, mut passages) = (vec![None; rows.len()], Vec::new());
    for items in grouped((0..rows.len()).map(passage_of)) {
        items.iter().for_each(|&at| places[at] = Some(rows.len() + passages.len()));
        passages.extend(passage_of(items[0]).map(|passage| tree(passage).to_string().into_bytes()));
    }
    let of_row = |row: &SheetItem, passage: Option<usize>| {
        let (lists, prompts) = match &row.composite {
            Some(key) => (
                key.lists().0.into_iter().map(|list| &list.options).collect(),
                trees(&mut key.parts.iter().map(|it| &it.prompt)),
            ),
            None => (vec![&row.options], json!([])),
        };
        let lists = Value::from_iter(lists.into_iter().map(|list| trees(&mut list.iter())));
        json!({ "passage": passage, "text": tree(&row.question), "lists": lists, "prompts": prompts })
            .to_string()
            .into_bytes()
    };
    let is_rich = |row: &&SheetItem| row.passage.is_some() || !row.contents().all(Content::is_plain);
    let presentation = |(row, place): (&Option<&SheetItem>, _)| {
        row.filter(is_rich).map(|row| of_row(row, place)).unwrap_or_default()
    };
    let own: Vec<Vec<u8>> = rows.iter().zip(places).map(presentation).collect();
    if own.iter().all(Vec::is_empty) { Vec::new() } else { [own, passages].concat() }
}
