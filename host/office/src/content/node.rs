//! The nodes of the content tree.

use super::maths::Formula;
use super::media::Media;

/// A piece of content.
#[derive(Debug, Clone, PartialEq)]
pub enum Node {
    /// Text, whose spaces and line breaks all show.
    Text(String),
    /// Nodes that have a role together.
    Group(Role, Vec<Node>),
    /// Mathematics.
    Formula(Formula),
    /// A picture.
    Image(Image),
    /// A recording.
    Sound(Sound),
    /// The place of a question's part, by its number from 0.
    Gap(u8),
    /// Something that no kiosk could show. Its question can still give a key, but cannot be packed.
    Fault {
        /// What the author typed, if it is text.
        typed: String,
        /// What is wrong, and how to mend it.
        cause: String,
    },
}

/// What a [group](Node::Group) is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "most are named as in HTML")]
pub enum Role {
    Paragraph,
    Heading,
    Quotation,
    Preformatted,
    BulletedList,
    /// `numerals` is `1`, `a`, `A`, `i` or `I`.
    NumberedList {
        numerals: char,
        start: u16,
    },
    ListItem,
    Table,
    Caption,
    Row,
    Cell {
        is_heading: bool,
        columns: u8,
        rows: u8,
    },
    Strong,
    Emphasis,
    Underline,
    Strike,
    Highlight,
    Code,
    Superscript,
    Subscript,
    /// Text, each run of which is followed by its [`Reading`](Self::Reading).
    Ruby,
    Reading,
}

/// A picture in its place.
#[derive(Debug, Clone, PartialEq)]
pub struct Image {
    /// The file.
    pub media: Media,
    /// What a screen reader says for it; may be empty.
    pub alt: String,
    /// Its width in CSS pixels, if the author gave one.
    pub width: Option<u16>,
}

/// A recording in its place.
#[derive(Debug, Clone, PartialEq)]
pub struct Sound {
    /// The file.
    pub media: Media,
    /// How often it may be played in one sitting.
    pub plays: Option<u8>,
}

impl Role {
    /// Whether it takes lines of its own.
    pub const fn is_block(self) -> bool {
        use Role::*;
        !matches!(
            self,
            Strong
                | Emphasis
                | Underline
                | Strike
                | Highlight
                | Code
                | Superscript
                | Subscript
                | Ruby
                | Reading
        )
    }
}

impl Node {
    /// A [`Fault`](Self::Fault) with no text.
    pub(crate) fn fault(cause: impl Into<String>) -> Self {
        Self::Fault { typed: String::new(), cause: cause.into() }
    }

    /// A picture, or the reason that there is none.
    pub(crate) fn image(media: Result<Media, String>, alt: &str, width: Option<u16>) -> Self {
        media.map_or_else(Self::fault, |media| Self::Image(Image { media, alt: alt.trim().into(), width }))
    }

    /// A recording, or the reason that there is none.
    pub(crate) fn sound(media: Result<Media, String>, plays: Option<u8>) -> Self {
        media.map_or_else(Self::fault, |media| Self::Sound(Sound { media, plays }))
    }

    pub(super) fn is_block(&self) -> bool {
        matches!(self, Self::Group(role, _) if role.is_block())
    }
}

/// Every node, each before those within it.
pub(super) fn descendants(nodes: &[Node]) -> impl Iterator<Item = &Node> {
    let mut levels = vec![nodes.iter()];
    std::iter::from_fn(move || {
        loop {
            let Some(node) = levels.last_mut()?.next() else {
                levels.pop();
                continue;
            };
            if let Node::Group(_, children) = node {
                levels.push(children.iter());
            }
            return Some(node);
        }
    })
}
