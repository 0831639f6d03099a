//! From HTML's elements to nodes. What is not known is a fault, and never passed on.

use crate::limits;
use thetabox_files::text::{fold, quoted};

use super::reader::Reader;
use super::styles;
use crate::content::element::{Child, Element};
use crate::content::tidy::{KEPT_SPACE, flow, merged, styled, trimmed};
use crate::content::{Formula, Media, Node, Package, Role};

#[rustfmt::skip]
const BLOCKS: [&str; 20] = [
    "p", "div", "center", "section", "article", "aside", "header", "footer", "main", "address", "figure", "figcaption",
    "dl", "dt", "dd", "details", "summary", "body", "html", "hr",
];
/// Elements that mean no more than their [styles](styles::roles) and contents.
#[rustfmt::skip]
const INLINES: [&str; 36] = [
    "span", "font", "small", "big", "abbr", "acronym", "label", "nobr", "wbr", "bdi", "bdo", "time", "picture", "rb",
    "thead", "tbody", "tfoot", "code", "tt", "kbd", "samp", "sup", "sub", "i", "em", "var", "cite", "dfn", "b", "strong",
    "u", "ins", "s", "strike", "del", "mark",
];
const UNSEEN: [&str; 10] =
    ["style", "meta", "link", "head", "title", "rp", "col", "colgroup", "source", "xml"];
#[rustfmt::skip]
const OTHERS: [&str; 25] = [
    "br", "img", "audio", "object", "a", "q", "math", "ruby", "rt", "pre", "blockquote", "ul", "ol", "li", "table",
    "caption", "tr", "td", "th", "h1", "h2", "h3", "h4", "h5", "h6",
];
/// Stand-ins for `$` and `\` in text that must not be taken for TeX.
pub(super) const LITERAL_SIGNS: [(char, char); 2] = [('$', '\u{f0100}'), ('\\', '\u{f0101}')];

fn is_bare(tex: &str) -> bool {
    !tex.trim().is_empty() && !["$", "\\(", "\\["].iter().any(|open| tex.trim_start().starts_with(open))
}

pub(super) fn is_known(name: &str) -> bool {
    [&BLOCKS[..], &INLINES, &OTHERS].iter().any(|names| names.contains(&name))
        || matches!(name, "rp" | "source")
}

#[derive(Clone, Copy)]
pub(super) struct Walk<'w> {
    reader: &'w Reader<'w>,
    keeps_spaces: bool,
    is_literal: bool,
    speaks_of_colour: bool,
}

impl<'w> Walk<'w> {
    pub fn nodes(reader: &'w Reader<'w>, root: &Element, keeps_spaces: bool) -> Vec<Node> {
        if root.find("img").nth(limits::PICTURES).is_some() {
            return vec![Node::fault(limits::passed(limits::PICTURES, "pictures in one text"))];
        }
        let speaks_of_colour = root.descendants().any(styles::is_coloured) && {
            let text = fold(&root.text());
            let has = |word: &&str| {
                text.split(|it: char| !it.is_alphabetic())
                    .any(|it| it == *word || (!word.is_ascii() && it.contains(word)))
            };
            styles::COLOUR_WORDS.iter().any(has)
        };
        flow(Self { reader, keeps_spaces, is_literal: false, speaks_of_colour }.children(root))
    }

    fn children(self, parent: &Element) -> Vec<Node> {
        let (mut nodes, mut languages) = (Vec::new(), Vec::new());
        for child in &parent.children {
            match child {
                Child::Text(text) => {
                    languages.retain(|_| text.trim().is_empty());
                    nodes.push(Node::Text(self.text(text)));
                }
                // Moodle shows one of a run of these, in the reader's language.
                Child::Element(span)
                    if span.has_class("multilang")
                        && !languages.is_empty()
                        && !languages.contains(&span.attribute("lang")) =>
                {
                    self.reader.remark("the text is in several languages, and the first is shown");
                }
                Child::Element(element) => {
                    languages =
                        Vec::from_iter(element.has_class("multilang").then(|| element.attribute("lang")));
                    nodes.extend(self.element(element));
                }
            }
        }
        merged(nodes)
    }

    fn text(self, text: &str) -> String {
        let letter = |letter: char| match letter {
            ' ' if self.keeps_spaces => KEPT_SPACE,
            _ if letter.is_ascii_whitespace() && !self.keeps_spaces => ' ',
            _ => LITERAL_SIGNS.iter().find(|it| self.is_literal && it.0 == letter).map_or(letter, |it| it.1),
        };
        text.chars().map(letter).collect()
    }

    fn element(mut self, element: &Element) -> Vec<Node> {
        let name = &*element.name;
        if UNSEEN.contains(&name) || styles::is_hidden(element) {
            return Vec::new();
        } else if let Some(cause) = styles::unshown_meaning(element) {
            return vec![Node::fault(cause)];
        }
        let mut roles: Vec<Role> =
            styles::roles(element).filter(|&role| name != "pre" || role != Role::Code).collect();
        if self.speaks_of_colour && styles::is_coloured(element) {
            self.reader
                .remark("the text speaks of colours, and its coloured words are all highlighted alike");
            roles.push(Role::Highlight);
        }
        self.keeps_spaces |= name == "pre" || styles::declared(element, "white-space").starts_with("pre");
        self.is_literal |= matches!(name, "pre" | "code" | "tt") || element.has_class("tex2jax_ignore");
        let block =
            |role, nodes: Vec<Node>| Vec::from_iter((!nodes.is_empty()).then_some(Node::Group(role, nodes)));
        let nodes = match name {
            "br" => vec![Node::Text("\n".into())],
            "img" => vec![self.image(element, element.attribute("src"))],
            "audio" => vec![self.sound(element)],
            "object" => vec![self.object(element)],
            "a" => self.link(element),
            "q" => {
                [vec![Node::Text("“".into())], self.children(element), vec![Node::Text("”".into())]].concat()
            }
            "math" => vec![Formula::from_mathml(element).map_or_else(Node::fault, Node::Formula)],
            // OpenOLAT keeps TeX so, with no delimiters. Pandoc adds a class, and has delimiters or plain text.
            "span"
                if element.has_class("math")
                    && !element.has_class("inline")
                    && !element.has_class("display")
                    && element.elements().next().is_none()
                    && is_bare(&element.text()) =>
            {
                vec![Formula::from_tex(element.text().trim(), false).map_or_else(Node::fault, Node::Formula)]
            }
            // Canvas adds a school's own scripts to every text that it exports.
            "script" if !element.attribute("src").is_empty() && element.text().trim().is_empty() => {
                self.reader.remark("a script that it loads is left out");
                Vec::new()
            }
            "ruby" => block(Role::Ruby, inline(self.children(element))),
            "rt" => block(Role::Reading, inline(self.children(element))),
            "pre" => block(Role::Preformatted, trimmed(inline(self.children(element)))),
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
                block(Role::Heading, trimmed(inline(self.children(element))))
            }
            "blockquote" => block(Role::Quotation, flow(self.children(element))),
            "caption" => block(Role::Caption, flow(self.children(element))),
            "ul" => block(Role::BulletedList, members(self.children(element), Role::ListItem)),
            "ol" => block(styles::numbering(element), members(self.children(element), Role::ListItem)),
            "table" => block(Role::Table, members(self.children(element), Role::Row)),
            "tr" => block(Role::Row, members(self.children(element), PLAIN_CELL)),
            "li" => vec![Node::Group(Role::ListItem, flow(self.children(element)))],
            "td" | "th" => {
                let span = |name| element.attribute(name).parse::<u8>().map_or(1, |span| span.clamp(1, 50));
                let role =
                    Role::Cell { is_heading: name == "th", columns: span("colspan"), rows: span("rowspan") };
                vec![Node::Group(role, flow(self.children(element)))]
            }
            _ if BLOCKS.contains(&name) => vec![Node::Group(Role::Paragraph, self.children(element))],
            _ if INLINES.contains(&name) || name.contains(':') => self.children(element),
            "video" | "iframe" | "embed" | "script" | "canvas" | "svg" | "input" | "select" | "textarea" => {
                vec![Node::fault(format!(
                    "an exam cannot show the HTML {}; use words, an image or a recording",
                    quoted(&format!("<{name}>"))
                ))]
            }
            _ => vec![Node::fault(format!(
                "{} is not HTML that an exam can show; write &lt; if the < is a sign",
                quoted(&format!("<{name}>"))
            ))],
        };
        let has_text = !matches!(name, "img" | "audio" | "object" | "math");
        roles.into_iter().filter(|_| has_text).fold(nodes, |nodes, role| styled(role, nodes))
    }

    fn image(self, element: &Element, address: &str) -> Node {
        // Canvas exports a formula as a picture on its server, with the TeX beside it.
        let tex = [element.attribute("dataequationcontent"), element.attribute("title")];
        if let Some(tex) = tex.into_iter().find(|tex| element.has_class("equation_image") && !tex.is_empty())
        {
            return Formula::from_tex(tex, false).map_or_else(Node::fault, Node::Formula);
        }
        let width = element.attribute("width").trim_end_matches("px").parse().ok().filter(|&width| width > 0);
        let alt = [element.attribute("alt").into(), element.text()].concat();
        Node::image(self.reader.image(address), &alt, width)
    }

    fn sound(self, element: &Element) -> Node {
        let sources = [element].into_iter().chain(element.all("source")).map(|it| it.attribute("src"));
        let mut sounds: Vec<_> =
            sources.filter(|it| !it.is_empty()).map(|it| self.reader.sound(it)).collect();
        sounds.sort_by_key(Result::is_err);
        Node::sound(
            sounds.into_iter().next().unwrap_or(Err("a recording names no file".into())),
            plays(element),
        )
    }

    fn object(self, element: &Element) -> Node {
        let address = element.attribute("data");
        match element.attribute("type").split('/').next() {
            Some("image") => self.image(element, address),
            Some("audio") => Node::sound(self.reader.sound(address), plays(element)),
            _ => Node::fault(format!(
                "an exam cannot show {}; use words, an image or a recording",
                quoted(address)
            )),
        }
    }

    /// Moodle shows a player for a link to a recording.
    fn link(self, element: &Element) -> Vec<Node> {
        let (address, mut nodes) = (element.attribute("href"), self.children(element));
        if Media::names_sound(address) {
            nodes.push(Node::sound(self.reader.sound(address), None));
        } else if address.contains("@@PLUGINFILE@@") || address.contains("FILEBASE") {
            let file = quoted(&Package::file_in(address));
            nodes.push(Node::fault(format!("it links to the file {file}, which an exam cannot open; put what is needed of it in the question")));
        } else if !address.is_empty() && !address.starts_with('#') {
            self.reader.remark("a link is shown as its text, and leads nowhere");
        }
        nodes
    }
}

const PLAIN_CELL: Role = Role::Cell { is_heading: false, columns: 1, rows: 1 };

fn plays(element: &Element) -> Option<u8> {
    let of_class = element.attribute("class").split(' ').find_map(|class| class.strip_prefix("plays-"));
    of_class.unwrap_or(element.attribute("dataplays")).parse().ok().filter(|&plays| plays > 0)
}

/// The items of a list, the rows of a table or the cells of a row. Anything else among them is made one.
fn members(nodes: Vec<Node>, role: Role) -> Vec<Node> {
    let member = |node| match node {
        Node::Group(own, _) if std::mem::discriminant(&own) == std::mem::discriminant(&role) => Some(node),
        Node::Group(Role::Caption, _) if role == Role::Row => Some(node),
        _ if role == Role::Row => {
            Some(members(vec![node], PLAIN_CELL)).filter(|it| !it.is_empty()).map(|it| Node::Group(role, it))
        }
        _ => Some(flow(vec![node])).filter(|it| !it.is_empty()).map(|it| Node::Group(role, it)),
    };
    let mut members: Vec<Node> = Vec::new();
    for node in nodes {
        match (members.last_mut(), &node) {
            // Editors put an inner list beside its item, where it takes no number of its own.
            (
                Some(Node::Group(Role::ListItem, before)),
                Node::Group(Role::BulletedList | Role::NumberedList { .. }, _),
            ) => {
                *before = flow([std::mem::take(before), vec![node]].concat());
            }
            _ => members.extend(member(node)),
        }
    }
    members
}

/// Where no block may stand, each becomes a line.
fn inline(nodes: Vec<Node>) -> Vec<Node> {
    let line = |node| match node {
        Node::Group(role, children) if role.is_block() => {
            [inline(children), vec![Node::Text("\n".into())]].concat()
        }
        other => vec![other],
    };
    merged(nodes.into_iter().flat_map(line).collect())
}
