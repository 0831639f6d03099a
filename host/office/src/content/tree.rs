//! The wording of a question, an option or a passage.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use super::media::Media;
use super::node::{Node, Role, descendants};
use super::text_form::{Purpose, text_form};
use super::tidy::{flow, merged};

/// A tree of [`Node`]s. As a `str` it is its text form, which terminals and boards show.
///
/// ```
/// use thetabox_office::questions::ItemSheet;
///
/// let table = "item,question,key\nq1,Solve $\\frac{x-1}{3}=2$.,7";
/// let question = &ItemSheet::parse("items.csv", table.as_bytes())?.items[0].question;
/// assert_eq!(question, "Solve (x − 1)/3 = 2.");
/// assert!(!question.is_plain());
/// # Ok::<(), thetabox_office::Error>(())
/// ```
#[derive(Clone, Default, PartialEq)]
pub struct Content {
    nodes: Arc<[Node]>,
    text: Arc<str>,
}

impl Content {
    /// Content of these nodes, with any text between blocks made a paragraph.
    pub fn new(nodes: Vec<Node>) -> Self {
        let nodes = flow(nodes);
        Self { text: text_form(&nodes, Purpose::Reading).into(), nodes: nodes.into() }
    }

    /// Its nodes.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// Whether there is nothing to show, and nothing that could not be shown.
    pub fn is_empty(&self) -> bool {
        self.text.is_empty() && self.fault().is_none()
    }

    /// Every node, each before those within it.
    pub fn descendants(&self) -> impl Iterator<Item = &Node> {
        descendants(&self.nodes)
    }

    /// Whether its text form is all that there is to show.
    pub fn is_plain(&self) -> bool {
        self.descendants().all(|node| matches!(node, Node::Text(_) | Node::Group(Role::Paragraph, _)))
    }

    /// Its pictures and recordings.
    pub fn media(&self) -> impl Iterator<Item = &Media> {
        self.descendants().filter_map(|node| match node {
            Node::Image(image) => Some(&image.media),
            Node::Sound(sound) => Some(&sound.media),
            _ => None,
        })
    }

    /// Why no kiosk could show it, if none could.
    pub fn fault(&self) -> Option<&str> {
        self.descendants()
            .find_map(|node| if let Node::Fault { cause, .. } = node { Some(&**cause) } else { None })
    }

    /// The text form with formulas as they were typed, and with no word of pictures. Names are digests of this.
    pub(crate) fn as_typed(&self) -> String {
        text_form(&self.nodes, Purpose::Naming)
    }

    /// This, and then `more` on lines of their own.
    pub(crate) fn followed_by(&self, more: impl IntoIterator<Item = Node>) -> Self {
        let more = Vec::from_iter(more);
        if more.is_empty() {
            return self.clone();
        }
        Self::new(self.nodes.iter().cloned().chain([Node::Group(Role::Paragraph, more)]).collect())
    }

    /// The same without `ending`, if it has that, in capitals or not.
    pub(crate) fn without_ending(&self, ending: &str) -> Option<Self> {
        let strip = |text: &str| {
            let (before, end) =
                text.trim_end().split_at_checked(text.trim_end().len().checked_sub(ending.len())?)?;
            end.eq_ignore_ascii_case(ending).then(|| before.trim_end().to_owned())
        };
        strip(self)?;
        Some(self.changed(&|node| {
            if let Node::Text(text) = node
                && let Some(before) = strip(text)
            {
                *text = before;
            }
        }))
    }

    /// The same with `change` made to every node.
    pub(crate) fn changed(&self, change: &impl Fn(&mut Node)) -> Self {
        fn visit(nodes: &mut [Node], change: &impl Fn(&mut Node)) {
            for node in nodes {
                change(node);
                if let Node::Group(_, children) = node {
                    visit(children, change);
                    *children = merged(std::mem::take(children));
                }
            }
        }
        let mut nodes = self.nodes.to_vec();
        visit(&mut nodes, change);
        Self::new(nodes)
    }
}

/// Plain text, which is shown exactly as it is.
impl From<&str> for Content {
    fn from(text: &str) -> Self {
        Self {
            nodes: (!text.is_empty()).then(|| Node::Text(text.into())).into_iter().collect(),
            text: text.into(),
        }
    }
}

impl From<String> for Content {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl Deref for Content {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl PartialEq<str> for Content {
    fn eq(&self, text: &str) -> bool {
        **self == *text
    }
}

impl PartialEq<&str> for Content {
    fn eq(&self, text: &&str) -> bool {
        **self == **text
    }
}

impl fmt::Display for Content {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(formatter)
    }
}

impl fmt::Debug for Content {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.nodes.fmt(formatter)
    }
}
