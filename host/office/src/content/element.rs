//! XML and HTML as trees of elements, which are written with everything escaped.

use std::fmt;

use quick_xml::escape::{escape, partial_escape};
use serde::ser::{Serialize, SerializeSeq, Serializer};
use serde_json::Value;

/// The elements of HTML that hold nothing.
pub(super) const VOID: [&str; 13] =
    ["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "wbr"];

/// Names are read without their prefix, hyphens and capitals, and without QTI 3's `qti-`. So every version of QTI
/// reads alike: `choiceInteraction` and `qti-choice-interaction` are both `choiceinteraction`.
#[derive(Debug, Clone, Default)]
pub(crate) struct Element {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Child>,
    /// Where it starts in an XML file, from 1.
    pub line: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Child {
    Text(String),
    Element(Element),
}

impl Element {
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub fn with(mut self, name: &str, value: impl ToString) -> Self {
        self.attributes.push((name.into(), value.to_string()));
        self
    }

    pub fn with_some(self, name: &str, value: Option<impl ToString>) -> Self {
        value.into_iter().fold(self, |element, value| element.with(name, value))
    }

    pub fn holding(mut self, children: impl IntoIterator<Item = impl Into<Child>>) -> Self {
        self.children.extend(children.into_iter().map(Into::into));
        self
    }

    pub fn saying(self, text: impl ToString) -> Self {
        self.holding([Child::Text(text.to_string())])
    }

    /// Empty if there is none.
    pub fn attribute(&self, name: &str) -> &str {
        self.attributes.iter().find(|(known, _)| known == name).map_or("", |(_, value)| value.trim())
    }

    pub fn has_class(&self, class: &str) -> bool {
        self.attribute("class").split_whitespace().any(|known| known == class)
    }

    pub fn elements(&self) -> impl DoubleEndedIterator<Item = &Self> + Clone {
        self.children
            .iter()
            .filter_map(|child| if let Child::Element(element) = child { Some(element) } else { None })
    }

    pub fn all<'e>(&'e self, name: &str) -> impl DoubleEndedIterator<Item = &'e Self> + Clone {
        self.elements().filter(move |element| element.name == name)
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.all(name).next()
    }

    /// The elements within this one at any depth, each before those within it.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut waiting: Vec<&Self> = self.elements().rev().collect();
        std::iter::from_fn(move || waiting.pop().inspect(|element| waiting.extend(element.elements().rev())))
    }

    pub fn find<'e>(&'e self, name: &str) -> impl Iterator<Item = &'e Self> {
        self.descendants().filter(move |element| element.name == name)
    }

    /// All the text within it.
    pub fn text(&self) -> String {
        let text = |child: &Child| match child {
            Child::Text(text) => text.clone(),
            Child::Element(element) => element.text(),
        };
        self.children.iter().map(text).collect()
    }

    /// The trimmed text of a child; empty if there is none.
    pub fn text_of(&self, name: &str) -> String {
        self.child(name).map(|child| child.text().trim().to_owned()).unwrap_or_default()
    }
}

impl PartialEq for Element {
    fn eq(&self, other: &Self) -> bool {
        let has_attributes = self.attributes.iter().all(|attribute| other.attributes.contains(attribute));
        (&self.name, &self.children, self.attributes.len())
            == (&other.name, &other.children, other.attributes.len())
            && has_attributes
    }
}

impl From<Element> for Child {
    fn from(element: Element) -> Self {
        Self::Element(element)
    }
}

/// Markup that is both XML and HTML.
impl fmt::Display for Element {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "<{}", self.name)?;
        for (name, value) in &self.attributes {
            write!(out, " {name}=\"{}\"", escape(value).replace(is_forbidden, "").replace('\n', "&#10;"))?;
        }
        if self.children.is_empty() && VOID.contains(&&*self.name) {
            return out.write_str("/>");
        }
        out.write_str(">")?;
        self.children.iter().try_for_each(|child| child.fmt(out))?;
        write!(out, "</{}>", self.name)
    }
}

impl fmt::Display for Child {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            // A bare no-break space would be trimmed off the start of a cell.
            Self::Text(text) => {
                out.write_str(&partial_escape(text).replace(is_forbidden, "").replace('\u{a0}', "&#160;"))
            }
            Self::Element(element) => element.fmt(out),
        }
    }
}

/// XML cannot hold most control characters, even escaped.
fn is_forbidden(letter: char) -> bool {
    matches!(letter, '\0'..='\x08' | '\x0b'..='\x1f' | '\u{fffe}' | '\u{ffff}')
}

impl Child {
    /// Reads a list in JsonML. A bank may come from anywhere, so only the elements that content has are kept as such.
    pub fn from_trees(trees: &Value) -> Option<Vec<Self>> {
        Some(trees.as_array()?.iter().filter_map(Self::from_tree).collect())
    }

    fn from_tree(tree: &Value) -> Option<Self> {
        const TAGS: &str = "p h2 blockquote pre ul ol li table caption tbody tr th td strong em u s code sup sub ruby \
                            rt img audio gap none";
        let is_word = |name: &str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        let Some([Value::String(name), Value::Object(attributes), children @ ..]) =
            tree.as_array().map(Vec::as_slice)
        else {
            return tree.as_str().map(|text| Self::Text(text.into()));
        };
        // MathML's names start with m, as `mark` does.
        let is_known = TAGS.split(' ').any(|tag| tag == name)
            || (name.starts_with('m') && is_word(name) && !name.eq_ignore_ascii_case("meta"));
        let kept = attributes.iter().filter(|(name, _)| is_word(name) && !name.starts_with("on"));
        let element = Element::new(if is_known { name } else { "span" });
        let element = kept.fold(element, |element, (name, value)| element.with_some(name, value.as_str()));
        Some(element.holding(children.iter().filter_map(Self::from_tree)).into())
    }
}

/// JsonML: text is a string, and an element is a list of its name, its attributes and its children.
impl Serialize for Child {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let element = match self {
            Self::Text(text) => return text.serialize(serializer),
            Self::Element(element) => element,
        };
        let mut list = serializer.serialize_seq(None)?;
        list.serialize_element(&element.name)?;
        let attributes = element.attributes.iter().map(|(name, value)| (name, value));
        list.serialize_element(&attributes.collect::<std::collections::BTreeMap<_, _>>())?;
        element.children.iter().try_for_each(|child| list.serialize_element(child))?;
        list.end()
    }
}
