//! The kinds of marked-up text, and the formulas and gaps within them.

use super::reader::Remarks;
use crate::content::maths::Dollars;
use html5gum::{Token, Tokenizer};
use pulldown_cmark::{Options, Parser};
use quick_xml::escape::partial_escape;
use thetabox_core::format::MAX_PARTS;

use super::elements::{LITERAL_SIGNS, Walk, is_known};
use super::reader::Reader;
use crate::content::element::{Element, VOID};
use crate::content::maths::{Piece, pieces};
use crate::content::tidy::{KEPT_SPACE, merged};
use crate::content::{Content, Formula, Node, Role};

/// Gaps, and formulas on their way through Markdown, stand in the text as characters of a private plane.
const FIRST_GAP: u32 = 0xf_0000;
const FIRST_FORMULA: u32 = 0x10_0000;

const END: &str = "\\end{";

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Markup {
    /// Text with its line breaks, which may have TeX and HTML in it.
    Unmarked,
    Html,
    Markdown,
    /// Text alone, but for its gaps.
    Plain,
}

/// How markup starts that only a filter of Moodle's would draw.
const UNRENDERED: [(&str, &str); 2] = [
    ("«math", "a formula is in MathType's own form; write it as TeX or MathML"),
    ("{mlang ", "the text is in several languages, marked {mlang}; keep one"),
];

/// Why `text` cannot be shown. A `\begin` that nothing ends is only spoken of.
fn unrendered(text: &str, has_end: bool) -> Option<&'static str> {
    let environment = ("\\begin{", "TeX with \\begin stands outside a formula; put \\[ and \\] round it");
    UNRENDERED.into_iter().chain(has_end.then_some(environment)).find(|it| text.contains(it.0)).map(|it| it.1)
}

fn ends_environment(node: &Node) -> bool {
    match node {
        Node::Text(text) => text.contains(END),
        Node::Group(_, children) => children.iter().any(ends_environment),
        _ => false,
    }
}

/// What an importer puts in a text in place of the gap with this number, from 0.
pub(crate) fn gap_mark(number: usize) -> char {
    char::from_u32(FIRST_GAP + number.min(MAX_PARTS) as u32).expect("the private plane has room")
}

impl Content {
    /// Whether a bank that holds `text` asked this. Version 0.1 packed TeX, and a table's HTML, as they were typed.
    pub(crate) fn was_packed_as(&self, text: &str) -> bool {
        let (files, remarks) = (|_: &str| Err(String::new()), Remarks::default());
        let reads_so = |dollars| {
            let reader = Reader { dollars, files: &files, remarks: &remarks };
            [reader.read(text, Markup::Unmarked), reader.read_option(text, Markup::Unmarked)].contains(self)
        };
        self == text
            || self.as_typed() == text
            || [Dollars::Always, Dollars::IfPlainlyTex].into_iter().any(reads_so)
    }
}

impl Reader<'_> {
    pub fn read(&self, text: &str, markup: Markup) -> Content {
        let parsed = |html: &str, keeps_spaces| match Element::from_html(html) {
            Ok(root) => self.finish(Walk::nodes(self, &root, keeps_spaces)),
            Err(cause) => Content::new(vec![Node::Fault { typed: text.into(), cause }]),
        };
        let text = &text.replace("\r\n", "\n");
        let as_typed = || Content::new(self.within(text.trim(), markup != Markup::Plain, text.contains(END)));
        match markup {
            Markup::Html => parsed(text, false),
            Markup::Markdown => parsed(&self.markdown_as_html(text), false),
            // An option that is only `<br>` asks about that tag.
            Markup::Unmarked if is_html(text) => {
                Some(parsed(text.trim(), true)).filter(|it| !it.is_empty()).unwrap_or_else(as_typed)
            }
            Markup::Unmarked | Markup::Plain => as_typed(),
        }
    }

    /// The same for an option, which may be a formula with no delimiters.
    pub fn read_option(&self, text: &str, markup: Markup) -> Content {
        // An option such as `> 3` or `- 5` is no quotation or list.
        if markup == Markup::Markdown
            && !text.contains('\n')
            && ["> ", "- ", "+ ", "* ", "# "].iter().any(|sign| text.starts_with(sign))
        {
            return self.read(&format!("\\{text}"), markup);
        }
        let is_bare =
            markup == Markup::Unmarked && text.contains(['\\', '^']) && pieces(text, self.dollars).len() == 1;
        let formula = is_bare.then(|| Formula::from_bare_tex(text.trim())).flatten();
        formula.map_or_else(|| self.read(text, markup), |formula| Content::new(vec![Node::Formula(formula)]))
    }

    /// What an element of a file that is itself XHTML holds.
    pub fn read_element(&self, root: &Element) -> Content {
        self.finish(Walk::nodes(self, root, false))
    }

    /// Markdown would take the `_` and `\` of TeX for its own, so formulas wait outside.
    fn markdown_as_html(&self, markdown: &str) -> String {
        let (mut formulas, mut source, mut html) = (Vec::new(), String::new(), String::new());
        for piece in pieces(markdown, self.dollars) {
            match piece {
                Piece::Text(text) => source += text,
                Piece::Dollar | Piece::Tex { .. } => {
                    source.extend(char::from_u32(FIRST_FORMULA + formulas.len() as u32));
                    formulas.push(if let Piece::Tex { typed, .. } = piece { typed } else { "\\$" });
                }
            }
        }
        let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
        pulldown_cmark::html::push_html(&mut html, Parser::new_ext(&source, options));
        let formula = |letter| formulas.get(u32::from(letter).checked_sub(FIRST_FORMULA)? as usize);
        html.chars()
            .map(|letter| formula(letter).map_or(letter.into(), |tex| partial_escape(*tex).into_owned()))
            .collect()
    }

    fn finish(&self, nodes: Vec<Node>) -> Content {
        let has_end = nodes.iter().any(ends_environment);
        Content::new(self.settled(nodes, true, has_end))
    }

    /// Collapses spaces as a browser does, and then finds the formulas and gaps.
    fn settled(&self, nodes: Vec<Node>, starts_line: bool, has_end: bool) -> Vec<Node> {
        let mut settled = Vec::new();
        for (place, node) in nodes.into_iter().enumerate() {
            match node {
                Node::Text(text) => {
                    settled.extend(self.within(&collapsed(&text, starts_line && place == 0), true, has_end))
                }
                // Code within a block of code adds nothing.
                Node::Group(Role::Preformatted, children) => {
                    let plain =
                        |node| if let Node::Group(Role::Code, inner) = node { inner } else { vec![node] };
                    let children = merged(children.into_iter().flat_map(plain).collect());
                    settled.push(Node::Group(Role::Preformatted, self.settled(children, true, has_end)));
                }
                Node::Group(role, children) => {
                    settled.push(Node::Group(role, self.settled(children, role.is_block(), has_end)))
                }
                other => settled.push(other),
            }
        }
        settled
    }

    fn within(&self, text: &str, may_have_tex: bool, has_end: bool) -> Vec<Node> {
        let gap =
            |letter: char| u32::from(letter).checked_sub(FIRST_GAP).filter(|&it| it <= MAX_PARTS as u32);
        let mut nodes = Vec::new();
        for piece in if may_have_tex { pieces(text, self.dollars) } else { vec![Piece::Text(text)] } {
            match piece {
                Piece::Dollar => nodes.push(Node::Text("$".into())),
                Piece::Text(text) if may_have_tex && let Some(cause) = unrendered(text, has_end) => {
                    nodes.push(Node::Fault { typed: text.into(), cause: cause.into() });
                }
                Piece::Text(text) => {
                    for run in text.split_inclusive(|letter| gap(letter).is_some()) {
                        let restored =
                            |letter| LITERAL_SIGNS.iter().find(|it| it.1 == letter).map_or(letter, |it| it.0);
                        nodes.push(Node::Text(
                            run.chars().filter(|&it| gap(it).is_none()).map(restored).collect(),
                        ));
                        nodes.extend(run.chars().last().and_then(gap).map(|number| Node::Gap(number as u8)));
                    }
                }
                Piece::Tex { typed, .. } if typed.contains(|letter| gap(letter).is_some()) => {
                    nodes.push(Node::fault(
                        "a gap is inside a formula; end the formula before it, and start another after",
                    ));
                }
                Piece::Tex { typed, tex, is_display } => {
                    nodes.push(match Formula::from_tex(tex, is_display) {
                        Ok(formula) => Node::Formula(Formula { typed: typed.into(), ..formula }),
                        Err(cause) => Node::Fault { typed: typed.into(), cause },
                    })
                }
            }
        }
        merged(nodes)
    }
}

fn collapsed(text: &str, starts_line: bool) -> String {
    let mut kept = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            ' ' if kept.ends_with([' ', '\n']) || (starts_line && kept.is_empty()) => {}
            '\n' => {
                kept.truncate(kept.trim_end_matches([' ', KEPT_SPACE]).len());
                kept.push('\n');
            }
            _ => kept.push(letter),
        }
    }
    kept.replace(KEPT_SPACE, " ")
}

/// Whether unmarked text is meant as HTML: it has a tag or an entity, and each tag is known and closed. In
/// `a<b and b>c`, one is not.
pub(crate) fn is_html(text: &str) -> bool {
    if !text.contains('<') && !text.split('&').skip(1).any(|rest| rest.contains(';')) {
        return false;
    }
    let (mut open, mut is_in_formula) = (Vec::new(), false);
    let is_balanced = Tokenizer::new(text).flatten().all(|token| match token {
        Token::StartTag(tag) => {
            let name = String::from_utf8_lossy(&tag.name).into_owned();
            is_in_formula |= name == "math";
            let has_source = name != "img" || tag.attributes.contains_key(&b"src"[..]);
            let is_sound = (is_in_formula || is_known(&name) || name.contains(':')) && has_source;
            open.extend((!VOID.contains(&&*name) && !tag.self_closing).then_some(tag.name));
            is_sound
        }
        Token::EndTag(tag) => open.pop() == Some(tag.name),
        Token::Error(error) => *error != html5gum::Error::EofInTag,
        Token::String(_) => true,
        _ => false,
    });
    is_balanced && open.is_empty()
}
