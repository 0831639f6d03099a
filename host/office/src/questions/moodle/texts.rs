//! The texts of one question in Moodle XML, each in its own format and with its own files.

use crate::content::{Child, Content, Element, Markup, Node, Reader};

pub(super) struct Texts<'t> {
    pub question: &'t Element,
    pub reader: &'t Reader<'t>,
}

/// What an element such as `questiontext` or `answer` says. Files that were written by hand may lack its `text`,
/// or leave its HTML unescaped.
pub(super) fn source(element: &Element) -> String {
    let has_markup = element.child("text").is_some_and(|text| text.elements().next().is_some());
    let piece = |child: &Child| match child {
        _ if has_markup => child.to_string(),
        Child::Text(text) => text.clone(),
        Child::Element(_) => String::new(),
    };
    element.child("text").unwrap_or(element).children.iter().map(piece).collect::<String>().trim().into()
}

impl Texts<'_> {
    /// An answer that states no format has that of its question.
    pub fn markup(&self, element: &Element) -> Markup {
        let of_question = self.question.child("questiontext").map_or("", |text| text.attribute("format"));
        match Some(element.attribute("format")).filter(|own| !own.is_empty()).unwrap_or(of_question) {
            "html" => Markup::Html,
            "markdown" => Markup::Markdown,
            "plain_text" => Markup::Plain,
            _ => Markup::Unmarked,
        }
    }

    /// Calls `read` with a reader that finds the files of `element`, and else those anywhere in the question.
    pub fn with_files<T>(&self, element: &Element, read: impl FnOnce(&Reader<'_>) -> T) -> T {
        let files = |name: &str| {
            let is_meant = |file: &&Element| {
                let path = format!("{}{}", file.attribute("path"), file.attribute("name"));
                path.trim_start_matches('/') == name || file.attribute("name") == name
            };
            let embedded = element.all("file").chain(self.question.find("file")).find(is_meant);
            embedded.map_or_else(|| (self.reader.files)(name), |file| Reader::from_base64(&file.text()))
        };
        read(&Reader { files: &files, ..*self.reader })
    }

    pub fn content(&self, element: &Element) -> Content {
        self.with_files(element, |reader| reader.read(&source(element), self.markup(element)))
    }

    /// The question's own text, from `source`, with the picture that Moodle 1.9 kept apart.
    pub fn question(&self, source: &str) -> Content {
        let element = self.question.child("questiontext").unwrap_or(self.question);
        let text = self.with_files(element, |reader| reader.read(source, self.markup(element)));
        let embedded = self.question.find("image_base64").map(|image| image.text().trim().to_owned());
        let embedded = embedded.filter(|data| !data.is_empty()).map(|data| match data.starts_with("data:") {
            true => data,
            false => format!("data:;base64,{data}"),
        });
        let address = embedded.chain([self.question.text_of("image")]).find(|address| !address.is_empty());
        text.followed_by(address.map(|address| Node::image(self.reader.image(&address), "", None)))
    }

    /// A setting that is `true`, `1`, `false` or `0`. Of several, the last holds.
    pub fn is_set(&self, name: &str, usually: bool) -> bool {
        self.question
            .all(name)
            .next_back()
            .map_or(usually, |setting| matches!(setting.text().trim(), "1" | "true"))
    }
}
