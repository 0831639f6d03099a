//! XML and HTML to trees of elements. No entity of a file's own is expanded.

use html5gum::{DefaultEmitter, Token, Tokenizer};
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use thetabox_files::text::quoted;

use super::element::{Child, Element, VOID};
use crate::limits;

impl Element {
    /// The root of an XML document. A DOCTYPE is passed over, so nothing that it declares or names is read.
    pub fn from_xml(xml: &str) -> Result<Self, String> {
        let mut reader = quick_xml::Reader::from_str(xml);
        reader.config_mut().expand_empty_elements = true;
        let (mut tree, mut line, mut counted) = (Builder::new(), 1, 0);
        loop {
            let event = reader.read_event();
            let reached = (reader.buffer_position() as usize).min(xml.len());
            line += xml.as_bytes()[counted..reached].iter().filter(|&&byte| byte == b'\n').count();
            counted = reached;
            let at_line = |cause: String| format!("line {line}: {cause}");
            match event.map_err(|cause| at_line(format!("this is not well-formed XML: {cause}")))? {
                Event::Start(tag) => {
                    started(&tag, line).and_then(|element| tree.open(element)).map_err(at_line)?
                }
                Event::End(_) => tree.close_from(tree.open.len() - 1),
                Event::Text(text) => tree.write(&text),
                Event::CData(text) => tree.write(&text),
                Event::GeneralRef(name) => tree.write(&character(&name).map_err(at_line)?),
                Event::Eof if tree.open.len() > 1 => {
                    return Err(at_line("the XML is cut short; copy it again".into()));
                }
                Event::Eof => break,
                _ => {}
            }
        }
        let root = |child| if let Child::Element(root) = child { Some(root) } else { None };
        tree.finish().children.into_iter().find_map(root).ok_or("the XML has no element".into())
    }

    /// An element that holds a piece of HTML. Tags that are left open end where a browser would end them.
    pub fn from_html(html: &str) -> Result<Self, String> {
        let (mut tree, mut emitter) = (Builder::new(), DefaultEmitter::default());
        emitter.naively_switch_states(true);
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        for token in Tokenizer::new_with_emitter(html, emitter).flatten() {
            match token {
                Token::StartTag(tag) => {
                    let name = html_name(&text(&tag.name));
                    tree.end_implied(&name);
                    let attributes =
                        tag.attributes.iter().map(|(name, value)| (plain_name(&text(name)), text(value)));
                    let is_empty =
                        VOID.contains(&&*name) || (tag.self_closing && name.starts_with(['m', 'n']));
                    tree.open(Self { name, attributes: attributes.collect(), ..Self::default() })?;
                    tree.close_from(tree.open.len() - usize::from(is_empty));
                }
                Token::EndTag(tag) => {
                    let name = html_name(&text(&tag.name));
                    tree.close_from(
                        tree.open.iter().rposition(|open| open.name == name).unwrap_or(tree.open.len()),
                    );
                }
                Token::String(words) => tree.write(&text(&words)),
                // A tokenizer drops a tag that never ends, and with it the rest of `x<y`.
                Token::Error(error) if *error == html5gum::Error::EofInTag => {
                    return Err("a < starts an HTML tag that never ends; write &lt; for the sign".into());
                }
                _ => {}
            }
        }
        Ok(tree.finish())
    }
}

/// The elements that have begun and not ended, under a nameless root.
struct Builder {
    open: Vec<Element>,
    count: usize,
}

impl Builder {
    fn new() -> Self {
        Self { open: vec![Element::default()], count: 0 }
    }

    fn open(&mut self, element: Element) -> Result<(), String> {
        self.count += 1;
        if self.open.len() > limits::NESTING {
            return Err(format!("the markup is nested more than {} deep", limits::NESTING));
        } else if self.count > limits::ELEMENTS {
            return Err(limits::passed(limits::ELEMENTS, "elements"));
        }
        self.open.push(element);
        Ok(())
    }

    fn write(&mut self, text: &str) {
        let children = &mut self.open.last_mut().expect("the root stays open").children;
        match children.last_mut() {
            Some(Child::Text(before)) => before.push_str(text),
            _ => children.push(Child::Text(text.into())),
        }
    }

    fn close_from(&mut self, depth: usize) {
        while self.open.len() > depth.max(1) {
            let closed = self.open.pop().map(Child::Element);
            self.open.last_mut().expect("the root stays open").children.extend(closed);
        }
    }

    /// A paragraph, item, row or cell ends where the next one begins.
    fn end_implied(&mut self, next: &str) {
        let (ended, barriers): (&[&str], &[&str]) = match next {
            "li" => (&["li"], &["ol", "ul"]),
            "dt" | "dd" => (&["dt", "dd"], &["dl"]),
            "td" | "th" => (&["td", "th"], &["table"]),
            "tr" => (&["tr"], &["table"]),
            "rt" | "rp" | "rb" => (&["rt", "rp", "rb"], &["ruby"]),
            "p" => (&["p"], &["td", "th", "li", "div", "blockquote"]),
            _ => return,
        };
        let nearest =
            self.open.iter().rposition(|open| ended.iter().chain(barriers).any(|name| open.name == *name));
        nearest
            .filter(|&at| ended.contains(&&*self.open[at].name))
            .into_iter()
            .for_each(|at| self.close_from(at));
    }

    fn finish(mut self) -> Element {
        self.close_from(1);
        self.open.remove(0)
    }
}

fn started(tag: &BytesStart<'_>, line: usize) -> Result<Element, String> {
    let mut element = Element { name: plain_name(tag.name().as_ref()), line, ..Element::default() };
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute.map_err(|cause| format!("this is not well-formed XML: {cause}"))?;
        let value = unescape(&attribute.value).map_or_else(|_| decoded(&attribute.value), Into::into);
        element.attributes.push((plain_name(attribute.key.as_ref()), value));
    }
    Ok(element)
}

/// What `&name;` stands for. Exports often use HTML's names without declaring them.
fn character(name: &str) -> Result<String, String> {
    let reference = format!("&{name};");
    let character = unescape(&reference).map_or_else(|_| decoded(&reference), Into::into);
    match character.chars().count() {
        1 | 2 => Ok(character),
        _ => Err(format!("the entity {} is not expanded; write out what it stands for", quoted(&reference))),
    }
}

fn decoded(text: &str) -> String {
    Element::from_html(text).map_or_else(|_| text.into(), |element| element.text())
}

fn plain_name(name: &str) -> String {
    let local = name.rsplit(':').next().unwrap_or(name);
    let letters = local.strip_prefix("qti-").unwrap_or(local).chars().filter(|&letter| letter != '-');
    letters.map(|letter| letter.to_ascii_lowercase()).collect()
}

/// Word's own tags, such as `o:p`, keep their prefix, and MathML's lose it.
fn html_name(name: &str) -> String {
    name.strip_prefix("m:").or(name.strip_prefix("mml:")).unwrap_or(name).into()
}
