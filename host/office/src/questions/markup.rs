//! From Moodle's marked-up text to the plain text that every kiosk can show.

use html5gum::{StartTag, Token, Tokenizer};
use percent_encoding::percent_decode_str;
use thetabox_files::text::{fold, quoted};

use super::SheetImage;

const BLOCKS: &[&str] = &[
    "p",
    "div",
    "pre",
    "blockquote",
    "ul",
    "ol",
    "li",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "figure",
    "figcaption",
];
const EMPHASES: &[&str] = &["b", "strong", "i", "em", "mark"];
const INLINES: &[&str] = &[
    "span", "font", "a", "code", "tt", "kbd", "var", "small", "big", "abbr", "cite", "o:p", "ruby", "rb",
    "rt", "rp", "u", "sup", "sub",
];
/// A question with one of these words points at its own emphasis, which must then stay visible.
const EMPHASIS_WORDS: [&str; 5] = ["bold", "italic", "highlight", "太字", "斜体"];
const SUPERSCRIPTS: (&str, &str) = ("0123456789+-−=()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿ");
const SUBSCRIPTS: (&str, &str) = ("0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎");
const DEEPEST: usize = 32;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Markup {
    /// Moodle's default: text with its line breaks, which may have HTML in it.
    Unmarked,
    Html,
    Markdown,
    Plain,
}

#[derive(Default)]
pub(super) struct Wording {
    pub text: String,
    pub image: Option<SheetImage>,
}

impl Markup {
    /// Takes a marker such as `[html]` off the front of `text`.
    pub fn split(text: &str, default: Self) -> (Self, &str) {
        [
            ("[html]", Self::Html),
            ("[markdown]", Self::Markdown),
            ("[plain]", Self::Plain),
            ("[moodle]", Self::Unmarked),
        ]
        .into_iter()
        .find_map(|(marker, markup)| Some((markup, text.strip_prefix(marker)?)))
        .unwrap_or((default, text))
    }

    pub fn render(self, text: &str) -> Result<Wording, String> {
        let mut wording = match self {
            Self::Html => Page::render(text, false)?,
            Self::Unmarked | Self::Markdown if is_html(text) => Page::render(text, true)?,
            _ => Wording { text: text.to_owned(), image: None },
        };
        // The rest of Markdown reads well as it is, and `2*3*4` keeps its stars.
        while self == Self::Markdown
            && let Some((before, rest)) = wording.text.clone().split_once("![")
            && let Some((alt, rest)) = rest.split_once("](")
            && let Some((target, after)) = rest.split_once(')')
        {
            wording.set_image(target.split(" \"").next().unwrap_or(target), alt)?;
            wording.text = format!("{before}{after}");
        }
        wording.text = wording.text.trim().to_owned();
        Ok(wording)
    }
}

impl Wording {
    fn set_image(&mut self, source: &str, alt: &str) -> Result<(), String> {
        let source = source.trim().trim_start_matches("@@PLUGINFILE@@/");
        let file = percent_decode_str(source.split('?').next().unwrap_or(source)).decode_utf8_lossy();
        match self.image.replace(SheetImage::new(&file, alt)?) {
            Some(_) => Err("a question can have one image; join the pictures into one".into()),
            None => Ok(()),
        }
    }
}

pub(super) fn speaks_of_emphasis(question: &str) -> bool {
    let question = fold(question);
    EMPHASIS_WORDS.iter().any(|word| question.contains(word))
}

/// Whether unmarked text is meant as HTML: each tag is closed. In `a<b and b>c`, one is not.
fn is_html(text: &str) -> bool {
    let mut open = Vec::new();
    let is_balanced = Tokenizer::new(text).flatten().all(|token| match token {
        Token::StartTag(tag) if matches!(&tag.name[..], b"br" | b"hr") => true,
        Token::StartTag(tag) if &tag.name[..] == b"img" => tag.attributes.contains_key(&b"src"[..]),
        Token::StartTag(tag) => {
            let is_code = matches!(&tag.name[..], b"script" | b"style");
            open.push(tag.name);
            !is_code
        }
        Token::EndTag(tag) => open.pop() == Some(tag.name),
        Token::String(_) | Token::Error(_) => true,
        _ => false,
    });
    is_balanced && open.is_empty() && !is_cut_short(text)
}

/// A tokenizer drops a tag that never ends, and with it the rest of `x<y`.
fn is_cut_short(text: &str) -> bool {
    Tokenizer::new(text)
        .flatten()
        .any(|token| matches!(token, Token::Error(it) if *it == html5gum::Error::EofInTag))
}

struct Element {
    name: String,
    /// Where its text starts.
    start: usize,
    is_marked: bool,
    /// An ordered list's way of numbering, and its next number.
    numbering: Option<(String, u32)>,
}

/// HTML on its way to text.
#[derive(Default)]
struct Page {
    wording: Wording,
    open: Vec<Element>,
    keeps_lines: bool,
    marks_emphasis: bool,
}

impl Page {
    fn render(html: &str, keeps_lines: bool) -> Result<Wording, String> {
        if is_cut_short(html) {
            return Err("a < starts an HTML tag that never ends; write &lt; for the sign".into());
        }
        let mut page = Self { keeps_lines, ..Self::default() };
        let says = |token| matches!(token, Token::String(words) if speaks_of_emphasis(&text(&words)));
        page.marks_emphasis = Tokenizer::new(html).flatten().any(says);
        for token in Tokenizer::new(html).flatten() {
            match token {
                Token::StartTag(tag) => page.start(&tag)?,
                Token::EndTag(tag) => page.end(&text(&tag.name)),
                Token::String(words) => page.write(&text(&words)),
                _ => {}
            }
        }
        page.close_from(0);
        let lines: Vec<_> = page.wording.text.lines().map(str::trim_end).collect();
        Ok(Wording { text: lines.join("\n"), image: page.wording.image })
    }

    fn write(&mut self, words: &str) {
        let keeps_spaces = self.keeps_lines || self.open.iter().any(|element| element.name == "pre");
        let text = &mut self.wording.text;
        for letter in words.chars() {
            if keeps_spaces || !letter.is_ascii_whitespace() {
                text.push(if letter == '\u{a0}' { ' ' } else { letter });
            } else if !text.ends_with([' ', '\n']) {
                text.push(' ');
            }
        }
    }

    fn end_line(&mut self) {
        if !self.wording.text.ends_with('\n') {
            self.wording.text.push('\n');
        }
    }

    fn start(&mut self, tag: &StartTag<()>) -> Result<(), String> {
        let name = text(&tag.name);
        let attribute =
            |name: &str| tag.attributes.get(name.as_bytes()).map(|it| text(it)).unwrap_or_default();
        match &*name {
            "img" => return self.wording.set_image(&attribute("src"), &attribute("alt")),
            "br" | "hr" => {
                self.wording.text.push('\n');
                return Ok(());
            }
            name if BLOCKS.contains(&name) => self.end_line(),
            name if EMPHASES.contains(&name) || INLINES.contains(&name) => {}
            _ => {
                let remedy = "use words or an image, or write &lt; if the < is a sign";
                return Err(format!(
                    "the HTML {} cannot be shown as text; {remedy}",
                    quoted(&format!("<{name}>"))
                ));
            }
        }
        if name == "li" {
            let list = self.open.iter_mut().rev().find(|element| matches!(&*element.name, "ol" | "ul"));
            let label = list.and_then(|list| list.numbering.as_mut()).map(|(style, next)| {
                *next = next.saturating_add(1);
                list_label(style, *next - 1)
            });
            self.wording.text += &label.unwrap_or("• ".into());
        }
        if self.open.len() == DEEPEST {
            return Err(format!("the HTML is nested more than {DEEPEST} deep"));
        }
        let style = attribute("style");
        let is_emphasis = EMPHASES.contains(&&*name) || style.contains("bold") || style.contains("italic");
        self.open.push(Element {
            start: self.wording.text.len(),
            is_marked: name == "u" || style.contains("underline") || (is_emphasis && self.marks_emphasis),
            numbering: (name == "ol").then(|| (attribute("type"), attribute("start").parse().unwrap_or(1))),
            name,
        });
        Ok(())
    }

    fn end(&mut self, name: &str) {
        self.close_from(
            self.open.iter().rposition(|element| element.name == name).unwrap_or(self.open.len()),
        );
    }

    fn close_from(&mut self, depth: usize) {
        for element in self.open.split_off(depth).into_iter().rev() {
            let inner = self.wording.text.split_off(element.start);
            self.wording.text += &match &*element.name {
                _ if inner.trim().is_empty() => inner,
                "sup" => shifted(&inner, SUPERSCRIPTS, '^'),
                "sub" => shifted(&inner, SUBSCRIPTS, '_'),
                "rt" => format!("（{inner}）"),
                "rp" => String::new(),
                _ if element.is_marked => format!("_{inner}_"),
                _ => inner,
            };
            if BLOCKS.contains(&&*element.name) {
                self.end_line();
            }
        }
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// Options may cite a list's labels, so they are kept as a browser shows them.
fn list_label(style: &str, number: u32) -> String {
    const ROMAN: [&str; 12] = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii"];
    let label = match (style, number) {
        ("a" | "A", 1..=26) => char::from(b'a' + number as u8 - 1).to_string(),
        ("i" | "I", 1..=12) => ROMAN[number as usize - 1].to_owned(),
        _ => number.to_string(),
    };
    format!("{}. ", if matches!(style, "A" | "I") { label.to_uppercase() } else { label })
}

/// Raised or lowered text, in Unicode's own characters where it has them all.
fn shifted(text: &str, (plain, small): (&str, &str), sign: char) -> String {
    let shift = |letter| small.chars().nth(plain.chars().position(|it| it == letter)?);
    text.chars().map(shift).collect::<Option<_>>().unwrap_or_else(|| match text {
        "st" | "nd" | "rd" | "th" => text.to_owned(),
        _ => format!("{sign}({text})"),
    })
}
