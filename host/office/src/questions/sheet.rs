//! Questions as every importer gives them.

use thetabox_core::Marking;
use thetabox_stats::responses::Mark;

use super::{SheetImage, TypedKey, Written};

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

/// One question of an [`ItemSheet`].
#[derive(Debug, Clone, Default, PartialEq)]
pub struct SheetItem {
    /// The item's name in response files.
    pub name: String,
    /// The question; empty in a sheet of keys alone.
    pub question: String,
    /// The options, in order.
    pub options: Vec<String>,
    /// The position of the right option, from 0.
    pub key: Option<u8>,
    /// What is right, if the answer is typed and not chosen.
    pub typed: Option<TypedKey>,
    /// Its length limit and marks, if a person marks it.
    pub written: Option<Written>,
    /// What a table says that it is worth, if a kiosk marks it and that is not one mark.
    pub weight: Option<Mark>,
    /// A picture shown with the question.
    pub image: Option<SheetImage>,
    /// The topic that the blueprint counts it under.
    pub topic: Option<String>,
    /// Items that must not appear in the same exam.
    pub enemies: Vec<String>,
    /// Whether it is asked only to collect answers, and never scored.
    pub pretest: bool,
}

impl SheetItem {
    /// Its key as a bank holds it, if it has one.
    pub(crate) fn marking(&self) -> Option<Marking<'_>> {
        self.typed.as_ref().map(TypedKey::marking).or(self.key.map(Marking::Key))
    }
}
