//! Content as elements, for a tablet's page, a proof sheet or another program.

use data_encoding::BASE64;
use thetabox_kiosk::page::{CONTENT_STYLE, maths_font};

use super::element::{Child, Element};
use super::media::Media;
use super::node::{Node, Role};
use super::tidy::KEPT_SPACE;
use super::tree::Content;

/// Who reads the elements.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Dialect {
    /// A page of ours, whose style sheet keeps spaces and line breaks.
    Page,
    /// Moodle or a table's cell, which take formulas as TeX.
    Moodle,
    /// QTI 2.1, which lacks some of HTML. Classes say what it cannot.
    Qti,
}

/// `address` says where each file is, and `gap` what stands in a gap.
pub(crate) fn to_html(
    content: &Content,
    dialect: Dialect,
    address: &mut dyn FnMut(&Media) -> String,
    gap: &mut dyn FnMut(u8) -> Child,
) -> Vec<Child> {
    Writer { dialect, address, gap }.all(content.nodes(), false)
}

/// An address that holds the file itself.
pub(crate) fn data_address(media: &Media) -> String {
    format!("data:{};base64,{}", media.media_type, BASE64.encode(&media.bytes))
}

/// The style of content in a page that has no script and may be printed.
pub(crate) fn page_style(has_formulas: bool) -> String {
    let font = has_formulas.then(maths_font).unwrap_or_default();
    [CONTENT_STYLE, include_str!("../../assets/report/printed-tables.css"), &font].concat()
}

struct Writer<'w> {
    dialect: Dialect,
    address: &'w mut dyn FnMut(&Media) -> String,
    gap: &'w mut dyn FnMut(u8) -> Child,
}

impl Writer<'_> {
    fn all(&mut self, nodes: &[Node], is_preformatted: bool) -> Vec<Child> {
        let mut children = Vec::new();
        for (place, node) in nodes.iter().enumerate() {
            match node {
                Node::Text(text) | Node::Fault { typed: text, .. }
                    if is_preformatted || self.dialect == Dialect::Page =>
                {
                    children.push(Child::Text(text.clone()));
                }
                Node::Text(text) | Node::Fault { typed: text, .. } => {
                    children.extend(lines(text, place == 0))
                }
                Node::Group(role, inner) => {
                    let mut inner = self.all(inner, is_preformatted || *role == Role::Preformatted);
                    if *role == Role::Table {
                        let is_caption =
                            |child: &Child| matches!(child, Child::Element(it) if it.name == "caption");
                        let (caption, rows): (Vec<_>, Vec<_>) = inner.into_iter().partition(is_caption);
                        inner = [caption, vec![Element::new("tbody").holding(rows).into()]].concat();
                    }
                    children.push(self.group(*role).holding(inner).into());
                }
                Node::Formula(formula) => {
                    children.push(match (&formula.tex, formula.is_display(), self.dialect) {
                        (Some(tex), false, Dialect::Moodle) => Child::Text(format!("\\({tex}\\)")),
                        (Some(tex), true, Dialect::Moodle) => Child::Text(format!("\\[{tex}\\]")),
                        (.., Dialect::Page) => {
                            formula.mathml.clone().with("alttext", formula.text_form()).into()
                        }
                        _ => formula.annotated().into(),
                    })
                }
                Node::Image(image) => {
                    let element =
                        Element::new("img").with("src", (self.address)(&image.media)).with("alt", &image.alt);
                    children.push(element.with_some("width", image.width).into());
                }
                Node::Sound(sound) => {
                    let address = (self.address)(&sound.media);
                    children.push(Child::Element(match self.dialect {
                        Dialect::Qti => Element::new("object")
                            .with("data", address)
                            .with("type", sound.media.media_type)
                            .with_some("class", sound.plays.map(|plays| format!("plays-{plays}"))),
                        _ => Element::new("audio")
                            .with("src", address)
                            .with("controls", "")
                            .with_some("data-plays", sound.plays),
                    }));
                }
                Node::Gap(number) => children.push((self.gap)(*number)),
            }
        }
        children
    }

    fn group(&self, role: Role) -> Element {
        let is_qti = self.dialect == Dialect::Qti;
        let or_class =
            |name, class| if is_qti { Element::new("span").with("class", class) } else { Element::new(name) };
        let several = |count: u8| (count > 1).then_some(count);
        Element::new(match role {
            Role::Paragraph => "p",
            Role::Heading => "h2",
            Role::Quotation => "blockquote",
            Role::Preformatted => "pre",
            Role::BulletedList => "ul",
            Role::NumberedList { numerals, start } if is_qti => {
                let styles =
                    [('a', "lower-alpha"), ('A', "upper-alpha"), ('i', "lower-roman"), ('I', "upper-roman")];
                let style = styles.iter().find(|it| it.0 == numerals).map_or("decimal", |it| it.1);
                return Element::new("ol").with("class", format!("{style} start-{start}"));
            }
            Role::NumberedList { numerals, start } => {
                return Element::new("ol").with("type", numerals).with("start", start);
            }
            Role::ListItem => "li",
            Role::Table => "table",
            Role::Caption => "caption",
            Role::Row => "tr",
            Role::Cell { is_heading, columns, rows } => {
                let cell = Element::new(if is_heading { "th" } else { "td" });
                return cell.with_some("colspan", several(columns)).with_some("rowspan", several(rows));
            }
            Role::Strong => "strong",
            Role::Emphasis => "em",
            Role::Underline => return or_class("u", "underline"),
            Role::Strike => return or_class("s", "strike"),
            Role::Highlight => return or_class("mark", "highlighted"),
            Role::Code => "code",
            Role::Superscript => "sup",
            Role::Subscript => "sub",
            Role::Ruby => "ruby",
            Role::Reading => "rt",
        })
    }
}

/// Text in the form that keeps its spaces and lines in any page, and in which nothing is taken for TeX.
fn lines(text: &str, starts_line: bool) -> Vec<Child> {
    let mut children = Vec::new();
    for (number, line) in text.split('\n').enumerate() {
        let mut follows_space = starts_line || number > 0;
        let kept = |letter| match std::mem::replace(&mut follows_space, letter == ' ') {
            true if letter == ' ' => KEPT_SPACE,
            _ => letter,
        };
        children.extend((number > 0).then(|| Element::new("br").into()));
        children.push(Child::Text(line.chars().map(kept).collect()));
    }
    let may_be_tex = text.contains(['$', '\\']);
    if may_be_tex {
        vec![Element::new("span").with("class", "tex2jax_ignore").holding(children).into()]
    } else {
        children
    }
}
