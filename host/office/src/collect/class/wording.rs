//! The questions as HTML, with their formulas and pictures.

use foldhash::HashMap;
use indexmap::IndexMap;
use serde_json::Value;
use thetabox_core::{Error, FileKind};
use thetabox_files::text::printable;

use super::context::Class;
use crate::Result;
use crate::collect::catalogue::{Kind, Origin};
use crate::collect::marker::OpenBank;
use crate::content::{Child, Element, Media, data_address};

const ALTERED: Error = Error::Altered { kind: FileKind::Bank };

/// All of it is HTML that was written from content, and so is escaped.
#[derive(Default)]
pub(super) struct Wording {
    pub text: String,
    /// The number of its passage on the page.
    pub passage: Option<usize>,
    pub prompts: Vec<String>,
    pub lists: Vec<Vec<String>>,
}

/// Writes each question once, and keeps the passages and pictures that they share.
#[derive(Default)]
pub(super) struct Wordings {
    known: HashMap<usize, Wording>,
    passages: indexmap::IndexSet<String>,
    /// The address of each, by its bank's fingerprint and its position there.
    pictures: IndexMap<(u64, u16), String>,
}

impl Wordings {
    pub fn of(&mut self, class: &Class<'_>, entry: usize) -> Result<&Wording> {
        if !self.known.contains_key(&entry) {
            let Origin { bank, index } = class.catalogue.origins[entry];
            let wording =
                self.write(class.collection.banks[bank].open, index, &class.catalogue.entries[entry].kind)?;
            self.known.insert(entry, wording);
        }
        Ok(&self.known[&entry])
    }

    /// The passages of one exam. The next exam's are numbered afresh.
    pub fn take_passages(&mut self) -> Vec<String> {
        self.known.clear();
        self.passages.drain(..).collect()
    }

    pub fn picture_style(&self) -> String {
        let rule = |(number, address)| format!(".picture-{number}{{content:url({address})}}");
        self.pictures.values().enumerate().map(rule).collect()
    }

    fn write(&mut self, open: &OpenBank<'_>, index: usize, kind: &Kind<'_>) -> Result<Wording> {
        let (own, mut wording) = (presentation(open, index)?, Wording::default());
        if let Some(index) = own["passage"].as_u64() {
            let passage = self.html(open, &presentation(open, index as usize)?, "")?;
            wording.passage = Some(self.passages.insert_full(passage).0 + 1);
        }
        let (question, parts) = match kind {
            Kind::Written { text } => {
                return Ok(Wording { text: self.html(open, &own["text"], text)?, ..wording });
            }
            Kind::Item { question, parts, .. } => (question, parts),
        };
        wording.text = self.html(open, &own["text"], question.text)?;
        if let Some(image) = question.image {
            wording.text += &format!("<p>{}</p>", self.picture(open, image.index, image.alt)?);
        }
        for (at, (prompt, _)) in parts.parts.iter().enumerate() {
            wording.prompts.push(self.html(open, &own["prompts"][at], prompt)?);
        }
        for (at, list) in parts.lists.iter().enumerate() {
            let options = list.options.iter().enumerate();
            let options = options.map(|(option, text)| self.html(open, &own["lists"][at][option], text));
            wording.lists.push(options.collect::<Result<_>>()?);
        }
        Ok(wording)
    }

    /// `tree` as HTML, or `text` if there is no tree.
    fn html(&mut self, open: &OpenBank<'_>, tree: &Value, text: &str) -> Result<String> {
        let Some(children) = Child::from_trees(tree) else { return Ok(text_html(text)) };
        children.into_iter().map(|child| Ok(self.shown(open, child)?.to_string())).collect()
    }

    fn shown(&mut self, open: &OpenBank<'_>, child: Child) -> Result<Child> {
        let Child::Element(element) = child else { return Ok(child) };
        let boxed = |text: String| Element::new("span").with("class", "gap").saying(text);
        let shown = match &*element.name {
            "gap" => boxed(
                element.attribute("part").parse::<u8>().map_or(1, |part| usize::from(part) + 1).to_string(),
            ),
            "audio" => boxed("♪ recording".into()),
            "img" => self.picture(
                open,
                element.attribute("src").parse().map_err(|_| ALTERED)?,
                element.attribute("alt"),
            )?,
            _ => {
                let children = element.children.into_iter().map(|child| self.shown(open, child));
                Element { children: children.collect::<Result<_>>()?, ..element }
            }
        };
        Ok(shown.into())
    }

    fn picture(&mut self, open: &OpenBank<'_>, file: u16, alt: &str) -> Result<Element> {
        let key = (open.bank.fingerprint(), file);
        if !self.pictures.contains_key(&key) {
            let mut buffer = vec![0; open.bank.image_len(file)];
            let bytes = open.bank.reveal_image(file, &open.key, &mut buffer)?;
            self.pictures.insert(key, data_address(&Media::image("", bytes.into()).map_err(|_| ALTERED)?));
        }
        let number = self.pictures.get_index_of(&key).unwrap_or_default();
        Ok(Element::new("img").with("class", format!("picture-{number}")).with("alt", alt))
    }
}

pub(super) fn text_html(text: &str) -> String {
    Child::Text(printable(text).into()).to_string()
}

/// It is null for plain text.
fn presentation(open: &OpenBank<'_>, index: usize) -> Result<Value> {
    let bytes = open.bank.presentation(index, &open.key)?;
    Ok(if bytes.is_empty() { Value::Null } else { serde_json::from_slice(&bytes).map_err(|_| ALTERED)? })
}
