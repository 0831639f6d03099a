//! Takes the body of a QTI 2 or 3 item apart: its wording, its passages, and the interactions that stood among them.

use crate::content::{Child, Content, Element, Reader, gap_mark};

/// What only a marker or a finished attempt would see.
const UNSHOWN: [&str; 6] = [
    "feedbackblock",
    "feedbackinline",
    "modalfeedback",
    "stylesheet",
    "infocontrol",
    "endattemptinteraction",
];

/// Reads the file at an address as a passage.
pub(super) type Shared<'s> = &'s dyn Fn(&str) -> Result<Content, String>;

pub(super) struct Body<'b> {
    pub wording: Element,
    pub passage: Content,
    /// Each interaction that takes an answer, or each `gap` with the interaction that holds it.
    pub interactions: Vec<(&'b Element, Option<&'b Element>)>,
    /// Whether the answers are given within the wording.
    pub has_gaps: bool,
}

impl<'b> Body<'b> {
    pub fn of(item: &'b Element, reader: &Reader<'_>, shared: Shared<'_>) -> Result<Self, String> {
        let body = item.child("itembody").ok_or("it has no body")?;
        let takes_answer = |it: &&Element| {
            it.name.ends_with("interaction")
                && !matches!(&*it.name, "mediainteraction" | "endattemptinteraction")
        };
        let names: Vec<&str> = body.descendants().filter(takes_answer).map(|it| &*it.name).collect();
        let has_gaps = names.len() > 1
            || body.find("choiceinteraction").any(|it| it.has_class("gap"))
            || matches!(
                names[..],
                ["textentryinteraction" | "inlinechoiceinteraction" | "gapmatchinteraction"]
            );
        let mut taken = Self {
            wording: Element::default(),
            passage: Content::default(),
            interactions: Vec::new(),
            has_gaps,
        };
        for reference in item.all("assessmentstimulusref") {
            taken.add_passage(&shared(reference.attribute("href"))?);
        }
        taken.wording.children = taken.children(body, None, reader, shared)?;
        Ok(taken)
    }

    fn add_passage(&mut self, more: &Content) {
        self.passage = self.passage.followed_by(more.nodes().iter().cloned());
    }

    fn children(
        &mut self,
        parent: &'b Element,
        within: Option<&'b Element>,
        reader: &Reader<'_>,
        shared: Shared<'_>,
    ) -> Result<Vec<Child>, String> {
        let mut children = Vec::new();
        for child in &parent.children {
            let Child::Element(element) = child else {
                children.push(child.clone());
                continue;
            };
            let (name, mut renamed) = (&*element.name, |name: &str, within| {
                Ok::<Child, String>(
                    Element {
                        name: name.into(),
                        attributes: element.attributes.clone(),
                        ..Element::default()
                    }
                    .holding(self.children(element, within, reader, shared)?)
                    .into(),
                )
            });
            match name {
                "math" => children.push(child.clone()),
                _ if UNSHOWN.contains(&name) || !element.attribute("datastimulusidref").is_empty() => {}
                "rubricblock" if !element.attribute("view").contains("candidate") => {}
                "simplechoice"
                | "inlinechoice"
                | "simplematchset"
                | "simpleassociablechoice"
                | "gaptext"
                | "gapimg" => {}
                "prompt" | "rubricblock" | "contentbody" | "label" => children.push(renamed("div", within)?),
                "hottext" => children.push(renamed("u", within)?),
                "gapmatchinteraction" => children.push(renamed("div", Some(element))?),
                "mediainteraction" => {
                    let Child::Element(mut media) = renamed("div", within)? else { continue };
                    for child in &mut media.children {
                        if let Child::Element(sound) = child {
                            sound.attributes.push(("dataplays".into(), element.attribute("maxplays").into()));
                        }
                    }
                    children.push(media.into());
                }
                _ if name.ends_with("interaction") || name == "gap" => {
                    let is_inline =
                        matches!(name, "gap" | "textentryinteraction" | "inlinechoiceinteraction")
                            || element.has_class("gap");
                    children.extend((!is_inline).then(|| renamed("div", within)).transpose()?);
                    let gap = Child::Text(gap_mark(self.interactions.len()).into());
                    children.extend(
                        self.has_gaps
                            .then(|| if is_inline { gap } else { Element::new("p").holding([gap]).into() }),
                    );
                    self.interactions.push(
                        within
                            .filter(|_| name == "gap")
                            .map_or((element, None), |whole| (whole, Some(element))),
                    );
                }
                "div" if element.has_class("passage") => self.add_passage(&reader.read_element(element)),
                "include" => self.add_passage(&shared(element.attribute("href"))?),
                "object"
                    if matches!(element.attribute("type"), "text/html" | "application/xhtml+xml")
                        && !element.attribute("data").contains("//") =>
                {
                    self.add_passage(&shared(element.attribute("data"))?);
                }
                _ => children.push(renamed(name, within)?),
            }
        }
        Ok(children)
    }
}

/// An option, without the feedback that it may hold.
pub(super) fn option(element: &Element, reader: &Reader<'_>) -> Content {
    fn shown(element: &Element) -> Element {
        let child = |child: &Child| match child {
            Child::Element(inner) => (!UNSHOWN.contains(&&*inner.name)).then(|| shown(inner).into()),
            Child::Text(_) => Some(child.clone()),
        };
        let bare = Element {
            name: element.name.clone(),
            attributes: element.attributes.clone(),
            ..Element::default()
        };
        bare.holding(element.children.iter().filter_map(child))
    }
    reader.read_element(&shown(element))
}
