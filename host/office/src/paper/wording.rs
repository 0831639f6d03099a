//! A bank's presentations as HTML for paper.

use indexmap::IndexMap;
use serde_json::Value;
use thetabox_core::{Bank, Error, FileKind, Image};

use crate::Result;
use crate::content::{Child, Element, Media, data_address};
use crate::languages::{Direction, Words};

/// A formula whose text form is longer than this may not fit a line, and browsers never break one.
const UNBROKEN_FORMULA: usize = 40;
const BREAKING_SIGNS: &str = "=≠<>≤≥≈≡→⇒⇔+−±";
/// The elements that have a direction of their own. A whole text is a `bdi`.
const BLOCKS: [&str; 8] = ["bdi", "p", "h2", "blockquote", "li", "caption", "th", "td"];

/// The presentation of an item, a written question or a passage. It is null for plain text.
pub(super) fn presentation(bank: &Bank<'_>, index: usize) -> Result<Value> {
    let bytes = bank.presentation(index, &bank.open_key().ok_or(Error::Sealed)?)?;
    let json = if bytes.is_empty() { b"null" } else { &bytes[..] };
    Ok(serde_json::from_slice(json).map_err(|_| Error::Altered { kind: FileKind::Bank })?)
}

/// The position of the presentation of a question's passage.
pub(super) fn passage_of(presentation: &Value) -> Option<usize> {
    presentation["passage"].as_u64().map(|index| index as usize)
}

/// What comes with an item.
pub(super) struct Setting {
    pub passage: Option<usize>,
    pub has_recording: bool,
}

impl Setting {
    /// One for each scored item.
    pub fn of_items(bank: &Bank<'_>) -> Result<Vec<Self>> {
        let (mut settings, mut passages) = (Vec::new(), IndexMap::<usize, bool>::new());
        for item in bank.scored_items() {
            let own = presentation(bank, item.index())?;
            let passage = passage_of(&own);
            if let Some(index) = passage.filter(|index| !passages.contains_key(index)) {
                passages.insert(index, has_recording(&presentation(bank, index)?));
            }
            let has_recording = has_recording(&own) || passage.is_some_and(|index| passages[&index]);
            settings.push(Self { passage, has_recording });
        }
        Ok(settings)
    }
}

fn has_recording(tree: &Value) -> bool {
    match tree {
        Value::Array(nodes) => (tree[0] == "audio" && tree[1].is_object()) || nodes.iter().any(has_recording),
        Value::Object(fields) => fields.values().any(has_recording),
        _ => false,
    }
}

/// A recording that the proctor plays.
pub(crate) struct Recording {
    pub file: u16,
    /// The number of the question where it first comes.
    pub question: usize,
    /// How often a tablet would play it, if there is a limit.
    pub plays: Option<u8>,
}

/// Writes the wording of one form, and numbers its recordings.
pub(super) struct Typesetter<'a> {
    bank: &'a Bank<'a>,
    pub words: &'a Words<'a>,
    pub recordings: Vec<Recording>,
    /// The number of the question in hand, and whether it has several parts.
    pub question: (usize, bool),
}

impl<'a> Typesetter<'a> {
    pub fn new(bank: &'a Bank<'a>, words: &'a Words<'a>) -> Self {
        Self { bank, words, recordings: Vec::new(), question: (0, false) }
    }

    /// `tree` as HTML, or `text` if there is no tree.
    pub fn html(&mut self, tree: &Value, text: &str) -> Result<String> {
        let children = Child::from_trees(tree).unwrap_or_else(|| vec![Child::Text(text.into())]);
        let exam = self.words.exam_direction();
        let whole = directed(Element::new("bdi").holding(children), exam, exam);
        let children = if whole.attributes.is_empty() { whole.children } else { vec![whole.into()] };
        Ok(self.all(children)?.iter().map(Child::to_string).collect())
    }

    pub fn picture(&self, image: Option<Image<'_>>) -> Result<Option<String>> {
        let element = |image: Image<'_>| {
            Ok(Element::new("img")
                .with("src", address(self.bank, image.index)?)
                .with("alt", image.alt)
                .to_string())
        };
        image.map(element).transpose()
    }

    fn all(&mut self, children: Vec<Child>) -> Result<Vec<Child>> {
        let set = |child| match child {
            Child::Element(element) => self.element(element).map(Child::from),
            text => Ok(text),
        };
        children.into_iter().map(set).collect()
    }

    fn element(&mut self, mut element: Element) -> Result<Element> {
        let file = element.attribute("src").parse().unwrap_or(u16::MAX);
        let span = |class| Element::new("span").with("class", class);
        Ok(match (&*element.name, self.question) {
            ("gap", (number, true)) => {
                let part = element.attribute("part").parse::<u8>().map_or(1, |part| usize::from(part) + 1);
                span("gap").saying(format!("({number}.{part})"))
            }
            ("gap", (number, false)) => span("gap").saying(format!("({number})")),
            ("audio", (question, _)) => {
                let known = self.recordings.iter().position(|recording| recording.file == file);
                let (plays, next) = (element.attribute("data-plays").parse().ok(), self.recordings.len());
                self.recordings.extend(known.is_none().then_some(Recording { file, question, plays }));
                span("recording")
                    .saying(self.words.say("paper.recording", &[("number", &(known.unwrap_or(next) + 1))]))
            }
            ("img", _) => {
                element.attributes.retain(|(name, _)| name != "src");
                element.with("src", address(self.bank, file)?)
            }
            ("math", _) if element.attribute("display") == "block" => {
                span("formula displayed").with("dir", "ltr").holding(breakable(element))
            }
            ("math", _) => span("formula").with("dir", "ltr").holding(breakable(element)),
            _ => Element { children: self.all(element.children)?, ..element },
        })
    }
}

/// Gives a `dir` to each block that runs against the text `around` it, such as `-2` or a quotation in an Arabic exam.
fn directed(mut element: Element, exam: Direction, around: Direction) -> Element {
    let own = if BLOCKS.contains(&&*element.name) { exam.of_text(&element.text()) } else { around };
    let inner = |child| match child {
        Child::Element(element) => directed(element, exam, own).into(),
        text => text,
    };
    element.children = element.children.into_iter().map(inner).collect();
    element.with_some(
        "dir",
        (own != around).then_some(if own == Direction::RightToLeft { "rtl" } else { "ltr" }),
    )
}

/// A picture or a recording of the bank, as an address that holds it.
pub(super) fn address(bank: &Bank<'_>, file: u16) -> Result<String> {
    let mut buffer = vec![0; bank.image_len(file)];
    let bytes = bank.reveal_image(file, &bank.open_key().ok_or(Error::Sealed)?, &mut buffer)?;
    let media = Media::image("", bytes.into()).or_else(|_| Media::sound("", bytes.into()));
    Ok(data_address(&media.map_err(|_| Error::Altered { kind: FileKind::Bank })?))
}

/// A formula in pieces between which a line can break. Each but the first starts with a sign.
fn breakable(math: Element) -> Vec<Element> {
    let mut row = &math;
    while let [Child::Element(only)] = &row.children[..]
        && only.name == "mrow"
        && only.attributes.is_empty()
    {
        row = only;
    }
    let is_long = math.attribute("alttext").chars().count() > UNBROKEN_FORMULA;
    let start = Element::new("math").with("displaystyle", math.attribute("display") == "block");
    let (mut pieces, mut follows_term) = (vec![start.clone()], false);
    for term in row.elements() {
        let is_sign = term.name == "mo" && term.text().chars().all(|sign| BREAKING_SIGNS.contains(sign));
        if is_long && is_sign && follows_term && term.attribute("form").is_empty() {
            pieces.extend([Element::new("wbr"), start.clone().holding([term.clone().with("form", "infix")])]);
        } else if let Some(piece) = pieces.last_mut() {
            piece.children.push(term.clone().into());
        }
        follows_term = term.name != "mo" || term.text().ends_with([')', ']']);
    }
    if pieces.len() > 1 { pieces } else { vec![math] }
}
