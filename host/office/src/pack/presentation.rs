//! What a tablet shows of each question beyond its text form, and the files that go with it.

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;
use serde_json::{Value, json};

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
pub(super) fn presentations<'r>(
    rows: impl ExactSizeIterator<Item = Option<&'r SheetItem>>,
    media: &MediaList,
) -> Vec<Vec<u8>> {
    let tree = |content: &Content| tree(content, media);
    let trees = |contents: &mut dyn Iterator<Item = &Content>| Value::from_iter(contents.map(tree));
    let (count, mut passages, mut alike) =
        (rows.len(), Vec::new(), HashMap::<&str, Vec<(&Content, usize)>>::default());
    let mut of_row = |row: &'r SheetItem| {
        let passage = row.passage.as_ref().map(|passage| {
            let known = alike.entry(passage).or_default();
            known.iter().find(|it| it.0 == passage).map(|it| it.1).unwrap_or_else(|| {
                known.push((passage, count + passages.len()));
                passages.push(tree(passage).to_string().into_bytes());
                count + passages.len() - 1
            })
        });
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
    let own: Vec<Vec<u8>> =
        rows.map(|row| row.filter(is_rich).map(&mut of_row).unwrap_or_default()).collect();
    if own.iter().all(Vec::is_empty) { Vec::new() } else { [own, passages].concat() }
}
