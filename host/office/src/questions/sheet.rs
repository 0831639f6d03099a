//! Questions as every importer gives them.

use thetabox_core::Marking;
use thetabox_stats::responses::Mark;

use super::{Comment, Composite, SheetImage, TypedKey, Written};
use crate::content::Content;

/// The questions of an exam, as their authors wrote them.
///
/// ```
/// use thetabox_office::questions::ItemSheet;
///
/// let sheet = ItemSheet::parse("quiz.txt", b"::q1:: Which is prime? {~4 =5 ~6}")?;
/// assert_eq!((&*sheet.items[0].name, sheet.items[0].key), ("q1", Some(1)));
/// # Ok::<(), thetabox_office::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ItemSheet {
    /// One entry for each question, in order.
    pub items: Vec<SheetItem>,
}

/// One question of an [`ItemSheet`]. It has at most one of `key`, `typed`, `composite` and `written`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct SheetItem {
    /// The item's name in response files.
    pub name: String,
    /// What it shares with other questions, and is shown with. Equal passages are one passage.
    pub passage: Option<Content>,
    /// The question; empty in a sheet of keys alone.
    pub question: Content,
    /// The options, in order, if one is chosen and only one earns anything.
    pub options: Vec<Content>,
    /// A bit for each of those that the author keeps in its place, the first option's lowest.
    pub pinned: u32,
    /// The position of the right option, from 0.
    pub key: Option<u8>,
    /// What is right, if the answer is typed and is either right or wrong.
    pub typed: Option<TypedKey>,
    /// The parts of the answer, if it has several or can be partly right.
    pub composite: Option<Composite>,
    /// Its length limit and marks, if a person marks it.
    pub written: Option<Written>,
    /// What it is worth in a form with no model, if a kiosk marks it and that is not one mark.
    pub weight: Option<Mark>,
    /// A picture that a table names, which is shown below the question.
    pub image: Option<SheetImage>,
    /// Its author's feedback, but for that on the parts of a `composite`, which they hold.
    pub feedback: Vec<Comment>,
    /// The topic that the blueprint counts it under.
    pub topic: Option<String>,
    /// Items that must not appear in the same exam.
    pub enemies: Vec<String>,
    /// Whether it is asked only to collect answers, and never scored.
    pub pretest: bool,
}

impl SheetItem {
    /// Its key as a bank holds it, if it is one option or typed.
    pub(crate) fn marking(&self) -> Option<Marking<'_>> {
        self.typed.as_ref().map(TypedKey::marking).or(self.key.map(Marking::Key))
    }

    /// All that is shown of it, but for its `image` and its feedback.
    pub fn contents(&self) -> impl Iterator<Item = &Content> {
        let parts = self.composite.iter().flat_map(Composite::contents);
        self.passage.iter().chain([&self.question]).chain(&self.options).chain(parts)
    }

    /// Why no kiosk could show it, if none could. This reads its `image`.
    pub fn fault(&self) -> Option<String> {
        let of_image = || self.image.as_ref()?.load().err().map(|error| format!("the image {error}"));
        self.contents().find_map(Content::fault).or(self.unfair_options()).map(Into::into).or_else(of_image)
    }

    /// What a terminal shows above the options: any passage, and then the question.
    pub(crate) fn asked_text(&self) -> String {
        self.passage
            .as_ref()
            .map_or_else(|| self.question.to_string(), |passage| format!("{passage}\n\n{}", self.question))
    }
}
